"""Citing what a definition says, and the lemmas that follow from the definitions at once."""

from typing import Any

import sympy

from gtproofs.claims.stating import exact
from gtproofs.errors import InputError
from gtproofs.kernel.terms import Term, function_of
from gtproofs.kernel.theorems import Refused, Theorem
from gtproofs.logic.sampling import kind
from gtproofs.prover import library
from gtproofs.prover.sampling.populations import is_distribution, with_probabilities
from gtproofs.prover.steps.meanings import meaning_of, of_extremum, with_witnesses
from gtproofs.refuter.sampling.named_laws import some_with_law
from gtproofs.syntax.notation import to_term

LAWS = {
    # By name: a shipped lemma of derivations/od/, and the variables that the formulas replace.
    "whole mass": ("od.tail.whole", ""),
    "tail": ("od.tail.step", "i"),
    "accrued": ("od.accrual.counted", "i x"),
    "not accrued": ("od.accrual.uncounted", "i x"),
    "rank": ("od.rank", "x"),
    "before the rank": ("od.rank.before", "x"),
    "least probability": ("od.support.least", ""),
    "infinite support": ("od.support.infinite", "i"),
    "negligible": ("od.accrual.negligible", "epsilon"),
    "below a power": ("od.until.below", "x b"),
    "above a power": ("od.until.above", "x a"),
    "cap not reached": ("od.cap.unreached", "c"),
    "cap of a finite rate": ("od.cap.finite", "c"),
    "under the lower rate": ("od.rate.under", "b c"),
    "over the upper rate": ("od.rate.over", "a"),
    "order of rates": ("od.rate.order", ""),
    "breach": ("od.breach", "s c b t"),
    "rate from a ceiling": ("od.breach.ceiling", "c b t r"),
    "rate from a floor": ("od.breach.floor", "c a t"),
    "geometric": ("od.law.geometric", "q i"),
    "weibull": ("od.law.weibull", "k i"),
    "power law": ("od.law.power", "s i"),
    "integral test": ("od.law.power.tail", "s i"),
    "Basel": ("od.law.power.basel", "s"),
}


def _terms(formulas: tuple[Any, ...]) -> list[Term]:
    return [to_term(exact(formula)) for formula in formulas]


def by_definition(name: str, *formulas: Any) -> tuple[Theorem, ...]:
    """All that one of the `LAWS` says of these formulas. Cite it with `by=`.

    >>> by_definition("whole mass")
    (for every distribution |- tail(1) = 1,)
    """
    if name not in LAWS:
        known = ", ".join(map(repr, LAWS))
        raise InputError(f"there is no definition {name!r}; choose from {known}")
    id, names = LAWS[name][0], LAWS[name][1].split()
    if len(names) != len(formulas):
        raise InputError(
            f"the definition {name!r} takes formulas for: {', '.join(names) or 'none'}"
        )
    values = dict(zip(names, _terms(formulas), strict=True))
    try:
        count = len(library.theorems(id))
        return tuple(library.lemma(id, place, **values) for place in range(count))
    except Refused as refusal:
        raise InputError(f"the definition {name!r} does not apply ({refusal})") from None


def by_meaning(formula: Any) -> tuple[Theorem, ...]:
    """The parts of a named condition, such as a law or an order, or the formula for a number."""
    try:
        return tuple(meaning_of(*_terms((formula,))))
    except Refused as refusal:
        raise InputError(f"{formula}: {refusal}") from None


def by_witness(statement: Any, *values: Any) -> Theorem:
    """An `Exists` or an order, if these values serve: for O(), its constant and its threshold."""
    term, *given = _terms((statement, *values))
    try:
        return with_witnesses(term, *given)
    except Refused as refusal:
        raise InputError(f"those are no witnesses ({refusal})") from None


def by_extremum(feature: Any, name: str, *formulas: Any) -> Theorem:
    """That a supremum, infimum or first index "exists", "is a bound", and so on."""
    term, *given = _terms((feature, *formulas))
    try:
        return of_extremum(term, name, *given)
    except Refused as refusal:
        raise InputError(f"{feature} {name}: {refusal}") from None


def by_distribution(formula: Any = None, index: sympy.Symbol | None = None) -> tuple[Theorem, ...]:
    """The probabilities are not negative, decrease, and add up to 1.

    Conversely, given a formula in an index that does so, some distribution has those probabilities.
    Given a named law, some distribution has it.
    """
    if formula is None:
        return is_distribution()
    if index is None:
        (law,) = _terms((formula,))
        if kind(law) != "law":
            raise InputError(f"{formula} is no named law, so give the index of its terms too")
        return (some_with_law(law),)
    place, value = _terms((index, formula))
    return (with_probabilities(function_of(place, value)),)
