"""The best use we know of sympy, Z3 and triples on a statement. Each yields True, False or nothing.

triples is under the GPL and no dependency: run it from an environment of its own.
"""

from contextlib import suppress
from importlib import import_module

import sympy

from gtproofs.kernel.terms import is_natural, subterms
from gtproofs.syntax.parsing import parse_statement

_SYMPY = {
    **{op: getattr(sympy, op.capitalize()) for op in ("add", "mul", "pow", "abs", "min", "max")},
    **{op: getattr(sympy, op.capitalize()) for op in ("lt", "le", "eq", "ne")},
    "pi": lambda: sympy.pi,
}
_SMT = {"add": "+", "mul": "*", "pow": "^", "lt": "<", "le": "<=", "eq": "=", "ne": "distinct"}
_SMT |= {op: op for op in ("exp", "sin", "cos", "tan", "atan", "sinh", "cosh", "tanh", "abs")}


def loaded(name):
    """The peer, warmed up so that its times leave out its imports."""
    import_module(name)
    peer = {"sympy": by_sympy, "z3": by_z3, "triples": by_triples}[name]
    list(peer(parse_statement("x^4 + y^4 + 2 >= 4*x*y", [], [])))
    return peer


def _in_sympy(term):
    if term.op == "num":
        return sympy.Rational(str(term.data))
    if term.op in ("real", "integer"):
        return sympy.Symbol(term.data, **{term.op: True})
    return (_SYMPY.get(term.op) or getattr(sympy, term.op))(*map(_in_sympy, term.args))


def by_sympy(statement):
    """Its assumptions system, and in one variable `solveset` and `minimum` too."""
    goals, hypotheses = (list(map(_in_sympy, r)) for r in (statement.goals, statement.hypotheses))
    answers = [_sympy_answer(goal, hypotheses) for goal in goals]
    if False in answers or None not in answers:
        yield all(answers)


def _sympy_answer(goal, hypotheses):
    if goal in (sympy.true, sympy.false):
        return bool(goal)
    with suppress(Exception):
        (x,) = goal.free_symbols
        domain = sympy.And(*hypotheses).as_set() if hypotheses else sympy.Reals
        domain = domain & sympy.Integers if x.is_integer else domain
        with suppress(Exception):
            failing = sympy.solveset(~goal, x, domain)
            if failing.is_empty is not None and not failing.has(sympy.ConditionSet):
                return failing.is_empty
        least = sympy.minimum(goal.gts - goal.lts, x, domain)
        if least != 0 or isinstance(goal, sympy.LessThan):
            return bool(least >= 0)
    with suppress(Exception):
        return sympy.ask(sympy.simplify(goal), sympy.And(*hypotheses))
    return None


def by_triples(statement):
    """It only proves, and reads every inequality as a weak one."""
    from triples import sum_of_squares

    def gaps(relations, *kinds):
        return [_in_sympy(r.args[1] - r.args[0]) for r in relations if r.op in kinds]

    known = gaps(statement.hypotheses, "lt", "le"), gaps(statement.hypotheses, "eq")
    goals = gaps(statement.goals, "lt", "le")
    if goals and all(sum_of_squares(goal, *known) is not None for goal in goals):
        yield True


def by_z3(statement):
    """Ask for a point of the domain where the claim is false or undefined."""
    import z3

    lines, names, guards = [], {}, {}
    for part in subterms(*statement.goals, *statement.hypotheses):
        names[part] = name = f"t{len(names)}"
        args = [names[arg] for arg in part.args]
        formula, guard = _smt(part, args, name, lines)
        if formula is None:
            return
        sort = "Bool" if part.op in ("lt", "le", "eq", "ne") else "Real"
        lines.append(f"(define-fun {name} () {sort} {formula})")
        guards[part] = {guard}.union(*[guards[arg] for arg in part.args])

    def holding(relations):
        return (
            f"(and true {' '.join(f for r in relations for f in (names[r], *sorted(guards[r])))})"
        )

    solver = z3.Solver()
    lines += [
        f"(assert {holding(statement.hypotheses)})",
        f"(assert (not {holding(statement.goals)}))",
    ]
    solver.from_string("\n".join(lines))
    if (answer := solver.check()) != z3.unknown:
        yield answer == z3.unsat


def _smt(term, args, name, lines):
    """The term in SMT-LIB, or None if Z3 has no such function, and when it is defined."""
    op, helper = term.op, f"{name}_"
    if op == "num":
        return f"(/ {term.data.p}.0 {term.data.q}.0)", "true"
    if op in ("real", "integer"):
        lines.append(f"(declare-const {helper} {'Int' if op == 'integer' else 'Real'})")
        return f"(to_real {helper})" if op == "integer" else helper, "true"
    if op == "log":
        return f"(log {args[0]})", f"(> {args[0]} 0.0)"
    if op == "pow" and term.args[1].op == "num" and not is_natural(term.args[1]):
        base, p, q = args[0], term.args[1].data.p, term.args[1].data.q
        guard = f"(and {f'(>= {base} 0.0)' * (q > 1)} {f'(distinct {base} 0.0)' * (p < 0)} true)"
        if q > 1:
            lines.append(f"(declare-const {helper} Real)")
            lines.append(
                f"(assert (=> {guard} (and (>= {helper} 0.0) (= (^ {helper} {q}) {base}))))"
            )
        raised = f"(^ {helper if q > 1 else base} {abs(p)})"
        return f"(/ 1.0 {raised})" if p < 0 else raised, guard
    if op in ("min", "max"):
        return f"(ite ({'<' if op == 'min' else '>'} {' '.join(args)}) {' '.join(args)})", "true"
    if op == "pi":
        return "pi", "true"
    return f"({_SMT[op]} {' '.join(args)})" if op in _SMT else None, "true"
