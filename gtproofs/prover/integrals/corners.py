"""Where an integrand changes its formula: at abs, min, max, choices and indicators."""

from collections.abc import Iterator

from gtproofs.kernel.operators import log
from gtproofs.kernel.terms import (
    COMPARISONS,
    HALF,
    ZERO,
    E,
    Term,
    le,
    lt,
    substitute,
    subterms,
)
from gtproofs.prover import forms
from gtproofs.prover.context import attempt, need
from gtproofs.prover.integrals.antiderivatives import solved
from gtproofs.prover.integrals.products import coefficients, grouped, of_powers, simplified
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope


def switches(term: Term, x: Term) -> Iterator[tuple[Term, Term]]:
    """Each part that has two formulas, innermost first, with a term whose sign chooses."""
    if x in term.free and term.op != "lambda":
        for arg in term.args:
            yield from switches(arg, x)
        if term.op == "abs":
            yield term, term.args[0]
        elif term.op in ("min", "max", *COMPARISONS):
            yield term, term.args[1] - term.args[0]


def settled(scope: Scope, term: Term, x: Term) -> tuple[Term, list[Term]]:
    """The term with the formulas that hold throughout the scope, and the signs that say so."""
    signs = []
    while found := next(filter(None, (_choice(scope, *pair) for pair in switches(term, x))), None):
        part, value, sign = found
        term = _without_constant_conditions(substitute(term, {part: value}))
        signs.append(sign)
    return term, signs


_TRUE, _FALSE = lt(0, 1), lt(1, 0)


def _choice(scope: Scope, part: Term, gap: Term) -> tuple[Term, Term, Term] | None:
    for side in (1, -1):
        sign = (lt if part.op in COMPARISONS else le)(0, side * gap)
        if scope.find(sign, ARITHMETIC):
            if part.op in COMPARISONS:
                holds = part.op == "ne" or (side > 0 and part.op != "eq")
                return part, _TRUE if holds else _FALSE, sign
            is_first = (part.op == "min") == (side > 0)
            return part, side * gap if part.op == "abs" else part.args[not is_first], sign
    return None


def _without_constant_conditions(term: Term) -> Term:
    for part in subterms(term):
        truth = _truth(part.args[0]) if part.op in ("ite", "indicator") else None
        if truth is not None and not part.loose:
            value = part.args[2 - truth] if part.op == "ite" else ZERO + int(truth)
            return _without_constant_conditions(substitute(term, {part: value}))
    return term


def _truth(proposition: Term) -> bool | None:
    if proposition.op in ("and", "or"):
        truths = list(map(_truth, proposition.args))
        return None if None in truths else (all if proposition.op == "and" else any)(truths)
    return {_TRUE: True, _FALSE: False}.get(proposition)


def zeros(scope: Scope, term: Term, x: Term) -> list[Term]:
    """Points at which the term may vanish."""
    found: list[Term] = []
    for base, exponent in forms.factors(simplified(scope, term, x))[1]:
        if exponent > 0 and x in base.free:
            found += attempt(_zeros, scope, base, x) or []
    return [simplified(scope.home(zero), zero, x) for zero in found]


def _zeros(scope: Scope, term: Term, x: Term) -> list[Term]:
    if row := coefficients(term, x):
        if len(row) == 2:
            return [forms.collected(-row[0] / row[1])]
        if len(row) == 3:
            c, b, a = row
            scope.home(*row).prove(le(0, b**2 - 4 * a * c), ARITHMETIC)
            return [(side * (b**2 - 4 * a * c) ** HALF - b) / (2 * a) for side in (-1, 1)]
    parts = grouped(scope, term, x)
    if len(parts) == 1:
        need(term.op == "log")
        return zeros(scope, term.args[0] - 1, x)
    need(len(parts) == 2)
    (scale, powers), (other, more) = parts
    ((_, ratio),) = grouped(scope, of_powers(powers) / of_powers(more), x)
    if ratio.keys() == {E}:
        return zeros(scope, ratio[E] - log(-other / scale), x)
    return [solved(of_powers(ratio), x, -other / scale)]
