"""Removing roots, logs and exponentials by applying their inverses to both sides."""

from gtproofs.kernel.algebra import combination, gap
from gtproofs.kernel.fractions import is_root, leaves
from gtproofs.kernel.laws import law
from gtproofs.kernel.operators import log
from gtproofs.kernel.terms import (
    ONE,
    ZERO,
    Term,
    add,
    build,
    eq,
    le,
    lt,
    mul,
    number,
)
from gtproofs.kernel.theorems import Theorem
from gtproofs.prover import forms
from gtproofs.prover.algebra.normal_forms import normalised
from gtproofs.prover.algebra.splitting import is_open, split
from gtproofs.prover.context import SIDE_EFFORT, Context, Failed, Superseded, attempt, need

_LARGEST_CASE = 150
_WORSE_IN_LOGS = ("log", "sin", "cos", "atan", "erfc", "uppergamma", "zeta", "floor")


def _strictly(goal: Term) -> str:
    return " strictly" * (goal.op == "lt")


def _from_sides(
    context: Context, goal: Term, step: Theorem, effort: int, *lemmas: Theorem
) -> Theorem:
    """The goal, from a theorem whose conclusion has the same gap."""
    need(not any(map(context.counterexample, step.hypotheses - context.hypotheses)))
    proof = context.close(step, *lemmas, effort=effort)
    return context.close(combination(goal, (proof.conclusion,)), proof)


def squaring(context: Context, goal: Term, effort: int) -> Theorem:
    """Isolate a root, and raise both sides to the power that removes it."""
    polynomial = goal.args[1]
    roots = [atom for atom in forms.atoms(polynomial) if is_root(atom) and atom.args[0].op != "exp"]
    root = max(need(roots), key=lambda atom: not forms.is_constant(atom))
    functions = [a for a in forms.atoms(polynomial) if a.args and a.variables and not is_root(a)]
    need(not any(forms.occurs(root, function) for function in functions))
    need(sum(function.op == "log" for function in functions) < 4)  # their products swamp it
    # Squaring a transcendental function makes the later work harder, so it waits.
    need(not functions or effort > (2 if not root.variables else len(goal.variables) == 1))
    unit, parts = forms.unit_of(polynomial, root), forms.powers_of(polynomial, root)
    order = unit.args[1].data.q
    classes = [
        add(*[c * unit**j for j, c in enumerate(parts) if j % order == r and c is not ZERO])
        for r in range(order)
    ]
    plain, rooted = map(
        forms.collected, (classes[0], need([c for c in classes[1:] if c is not ZERO])[0])
    )
    need(sum(c is not ZERO for c in classes[1:]) == 1)
    signs = [context.sign(part, effort - 1) for part in (plain, rooted)]
    if all(sign and sign.conclusion.args[0] is ZERO for sign in signs):
        step = combination(goal, *[(sign.conclusion,) for sign in filter(None, signs)])
        return context.close(step, *filter(None, signs))
    for high, low, sign in ((plain, rooted, signs[0]), (rooted, plain, signs[1])):
        if sign and sign.conclusion.args[0] is ZERO:
            step = law("roots increase" + _strictly(goal), -low, high, number(order))
            if theorem := attempt(_from_sides, context, goal, step, effort):
                return theorem
    for part, sign in zip((plain, rooted / unit), signs, strict=True):
        if not sign and forms.size(part) < _LARGEST_CASE:
            return split(context, le(0, forms.collected(part)), goal, effort - 1)
    raise Failed


def taking_logs(context: Context, goal: Term, effort: int) -> Theorem:
    """Compare a positive product with the rest by their logarithms."""
    kinds = forms.kinds(goal.args[1])
    need(2 <= len(kinds) <= 2 * effort)
    varying = [atom for atom in forms.atoms(*kinds) if atom.variables and not is_root(atom)]
    need(not any(atom.op in _WORSE_IN_LOGS for atom in varying))
    for kind in kinds[: 1 if len(kinds) == 2 else None]:
        rest = [other for other in kinds if other is not kind]
        for side in (1, -1):
            if not all(context.find(le(side * other, 0), 1) for other in rest):
                continue
            high, low = (kind, -add(*rest)) if side > 0 else (add(*rest), -kind)
            if all(context.find(lt(0, part), min(effort, SIDE_EFFORT)) for part in (high, low)):
                step = law("compare logs" + _strictly(goal), low, high)
                logs = build(goal.op, log(low), log(high))
                steps = normalised(context, gap(logs))
                proof = context.find(build(goal.op, 0, forms.collected(steps.term)), effort)
                if not proof:
                    is_final = len(goal.variables) > 1 and _is_gaussian(goal.args[1])
                    raise Superseded if is_final else Failed
                return _from_sides(context, goal, step, effort, steps.conclude(logs, proof))
            for base, _ in forms.factors(high * low)[1] if len(goal.variables) > 1 else ():
                face = lt(0, base) if context.find(le(0, base)) else lt(base, 0)
                if effort > 1 and forms.is_linear(base) and is_open(context, face):
                    return split(context, face, goal, effort)  # a side vanishes on this face
    raise Failed


def _is_gaussian(polynomial: Term) -> bool:
    """Whether it has an exponential of a square, which differentiation never simplifies."""
    exponents = [
        forms.fraction(atom.args[0])[0] for atom in forms.atoms(polynomial) if atom.op == "exp"
    ]
    return any(len(forms.powers_of(e, x)) > 2 for e in exponents for x in e.variables & leaves(e))


def common_exponent(context: Context, goal: Term, effort: int) -> Theorem:
    """Compare two products of powers with one exponent by their bases."""
    need(goal.op == "le")
    need(len(kinds := forms.kinds(goal.args[1])) == 2)
    first, second = kinds
    exponents = [a.args[1] for a in forms.atoms(first, second) if a.op == "pow" and not is_root(a)]
    exponent = need(exponents)[0]
    for high, low in ((first, -second), (second, -first)):
        (top_rest, top), (bottom_rest, bottom) = (_as_power(side, exponent) for side in (high, low))
        order = attempt(
            context.close, law("powers increase", bottom, top, exponent), effort=effort - 1
        )
        if order:
            same = eq(goal.args[1], top_rest * top**exponent - bottom_rest * bottom**exponent)
            terms = (
                (order.conclusion, le(0, top_rest)),
                (le(bottom_rest, top_rest), le(0, bottom**exponent)),
            )
            return context.close(combination(goal, (same, -ONE), *terms), order, effort=effort - 1)
    raise Failed


def _as_power(term: Term, exponent: Term) -> tuple[Term, Term]:
    """(c, b) such that the product is c * b^exponent."""
    constant, parts = forms.factors(term)
    weight, unit = forms.split_literal(forms.summands(exponent)[0])
    rest, bases = [number(constant)], []
    for base, count in parts:
        inner = forms.collected(base.args[0] / unit) if base.op == "exp" else ZERO
        if base.op == "pow" and base.args[1] is exponent:
            bases.append(base.args[0] ** count)
            continue
        rest.append(base**count)
        if inner.op == "log":
            bases.append(inner.args[0] ** (count / weight))
            rest.append(bases[-1] ** -exponent)
    return mul(*rest), mul(*bases)


def exponentiating(context: Context, goal: Term, effort: int) -> Theorem:
    """Compare two sums of logarithms with constant coefficients as products."""
    row = forms.coefficients(goal.args[1])
    need(len(row) > 1 and all(m.op == "log" and m.args[0].op != "gamma" for m in row))
    need(all(abs(c) <= 24 and c.q == 1 for c in row.values()))
    low, high = (
        mul(*[m.args[0] ** abs(c) for m, c in row.items() if c * side > 0]) for side in (-1, 1)
    )
    order = context.close(law("log increases" + _strictly(goal), low, high), effort=effort)
    same = eq(goal.args[1], log(high) - log(low))
    return context.close(combination(goal, (same, -ONE), (order.conclusion,)), order)


def completing_square(context: Context, goal: Term, effort: int) -> Theorem:
    """a x^2 + b x + c is a (x + b/2a)^2 plus a rest without x."""
    polynomial = goal.args[1]
    for atom in forms.atoms(polynomial):
        parts = forms.powers_of(polynomial, atom)
        if len(parts) == 3 and context.find(lt(0, parts[2])):
            low, middle, top = parts
            square = (forms.unit_of(polynomial, atom) + middle / (2 * top)) ** 2
            rest = build(goal.op, 0, low - middle**2 / (4 * top))
            if proof := context.find(rest, effort):
                return context.close(combination(goal, (lt(0, top), square), (rest,)), proof)
    raise Failed


def isolating_log(context: Context, goal: Term, effort: int) -> Theorem:
    """Compare the logarithm of a sum of exponentials with the rest, by taking exp of both."""
    row = forms.coefficients(goal.args[1])
    logs = [m for m in row if m.op == "log" and any(a.op == "exp" for a in forms.atoms(*m.args))]
    need(len(logs) == 1)
    (inner,), weight = logs[0].args, row[logs[0]]
    rest = forms.collected(logs[0] - goal.args[1] / weight)
    sides = (build("exp", rest), inner)[:: 1 if weight > 0 else -1]
    order = context.close(law("log increases" + _strictly(goal), *sides), effort=effort - 1)
    undone = law("log of exp", rest)
    terms = (order.conclusion, number(abs(weight))), (undone.conclusion, number(-weight))
    return context.close(combination(goal, *terms), order, context.close(undone))
