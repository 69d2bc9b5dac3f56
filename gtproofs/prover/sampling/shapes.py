"""The shape of a term in its totals: the sums, means and suprema that arithmetic cannot open."""

from collections.abc import Callable

from gtproofs.kernel.terms import ONE, ZERO, Term, add, fresh, is_natural, mul, subterms
from gtproofs.logic.sampling import OUTCOME, is_random, is_sampled, kind
from gtproofs.prover.tactics.atoms import atoms, is_atom

_STEMS = {"symbols": ["p_u"], "pairs": ["p_u", "p_v"], "sum": ["j"], "sup": ["t"], "mean": []}
TOTALS, RANDOM = tuple(_STEMS), ("phi", "mass")
Linear = dict[Term, Term]  # each total's coefficient; the constant is that of ONE
Polynomial = dict[tuple[Term, ...], Term]


def places_for(total: Term, *others: Term) -> tuple[Term, ...]:
    """Variables to open the total with: the outcome, or else ones new to it and to the others."""
    stems = _STEMS[kind(total)]
    return tuple(fresh(s, total, *others, integer=total.op == "sum") for s in stems) or (OUTCOME,)


def totals(*terms: Term) -> list[Term]:
    return list(dict.fromkeys(a for term in terms for a in atoms(term) if kind(a) in TOTALS))


def has_mean(total: Term) -> bool:
    """Whether it is a mean, or a finite sum of terms with means."""
    return kind(total) == "mean" or (total.op == "sum" and "mean" in map(kind, subterms(total)))


def guarded_choice(term: Term) -> Term | None:
    """An `ite` with an atom in a branch, where alone that atom need be defined."""
    if term.op == "ite" and (any(map(atoms, term.args[1:])) or _is_arbitrary(term.args[0])):
        return term
    if is_atom(term) or not atoms(term):
        return None
    return next(filter(None, map(guarded_choice, term.args)), None)


def _is_arbitrary(condition: Term) -> bool:
    """Whether an arbitrary function decides it, so that only a case split can help."""
    return not is_random(condition) and any(kind(side) == "call" for side in condition.args)


def linear_form(relation: Term) -> Linear:
    """Right side minus left, by its totals. What is not linear in them joins the constant."""
    addends: dict[Term, list[Term]] = {ONE: []}

    def collect(term: Term, scale: Term) -> None:
        holders = [arg for arg in term.args if totals(arg)]
        if term.op == "mul" and holders[1:]:  # the others may serve as a coefficient
            holders = [arg for arg in holders if is_sampled(arg) and arg.op not in ("exp", "log")]
        if term.op == "add" and holders:
            for arg in term.args:
                collect(arg, scale)
        elif term.op == "mul" and len(holders) == 1:
            collect(holders[0], mul(scale, *[arg for arg in term.args if arg is not holders[0]]))
        else:
            key, value = (term, scale) if kind(term) in TOTALS else (ONE, scale * term)
            known = addends.setdefault(key, [])
            if -value in known:
                known.remove(-value)
            else:
                known.append(value)

    collect(relation.args[0], -ONE)
    collect(relation.args[1], ONE)
    sums = {key: add(*values) for key, values in addends.items()}
    return {key: value for key, value in sums.items() if key is ONE or value is not ZERO}


def coefficient(term: Term, part: Term) -> Term | None:
    """What multiplies `part` in `term`, going by its form alone; None if it is not in sight."""
    if term is part and part.op != "num":
        return ONE
    if term.op == "add":
        found = [c for arg in term.args if (c := coefficient(arg, part))]
        return add(*found) if found else None
    if term.op != "mul":
        return None
    rest = list(term.args)
    if part.op == "mul" and all(f in rest or (f.op == "num" and f is not ZERO) for f in part.args):
        for factor in part.args:
            rest = [*rest, 1 / factor] if factor.op == "num" else _without(rest, factor)
        return mul(*rest)
    inner = ((arg, c) for arg in rest if (c := coefficient(arg, part)))
    return next((mul(c, *_without(rest, arg)) for arg, c in inner), None)


def _without(factors: list[Term], factor: Term) -> list[Term]:
    place = factors.index(factor) if factor in factors else len(factors)
    return factors[:place] + factors[place + 1 :]


def quadratic_form(term: Term, branch: Callable[[Term], Term]) -> Polynomial | None:
    """The term as a polynomial of degree at most 2 in its counts and masses, if it is one.

    A finite sum of them counts as one more. `branch` resolves an `ite` whose condition does not
    depend on the sample.
    """
    if not is_random(term):
        return {(): term}
    if kind(term) in (*RANDOM, "sum", "counted"):
        return {(term,): ONE}
    if term.op == "ite" and not is_random(term.args[0]):
        return quadratic_form(branch(term), branch)
    if term.op == "pow" and is_natural(term.args[1]) and term.args[1].data <= 2:
        operands = term.args[:1] * int(term.args[1].data.p)
    elif term.op in ("add", "mul"):
        operands = term.args
    else:
        return None
    result: Polynomial = {} if term.op == "add" else {(): ONE}
    for operand in operands:
        if (form := quadratic_form(operand, branch)) is None:
            return None
        if term.op == "add":
            entries = [*result.items(), *form.items()]
        else:
            entries = [(a + b, x * y) for a, x in result.items() for b, y in form.items()]
        result = {}
        for factors, coefficient in entries:
            key = factors[::-1] if factors[::-1] in result else factors
            result[key] = result.get(key, ZERO) + coefficient
    return result if all(len(factors) <= 2 for factors in result) else None
