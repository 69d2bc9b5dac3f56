"""The four kinds of total that formulas write, and the places that each runs over."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from gtproofs.kernel import connectives
from gtproofs.kernel.algebra import identity
from gtproofs.kernel.connectives import forall
from gtproofs.kernel.terms import (
    ZERO,
    Term,
    add,
    le,
    lt,
    substitute,
    variable,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import (
    at,
    using,
    witnessed,
)
from gtproofs.logic.sampling import (
    OUTCOME,
    expectation,
    kind,
    occurs,
    over_pairs,
    over_symbols,
)
from gtproofs.logic.totals import Span
from gtproofs.prover.forward import (
    applied,
)
from gtproofs.prover.lemmas import proved_once
from gtproofs.prover.sampling.distribution import (
    AVERAGE,
    PAIRS,
    P,
    at_most_whole,
    u,
    v,
)
from gtproofs.prover.sampling.weighted import (
    MEAN,
    Basic,
    Total,
    arbitrary,
)

x, y, b = map(variable, "xyb")
j, low, high = (variable(name, integer=True) for name in ("j", "low", "high"))
NAMES = ("symbol_sum", "pair_sum")


class _Range(NamedTuple):
    """A kind of total as formulas write it, over `places`, and as it is defined."""

    total: Total
    places: tuple[Term, ...]
    values: tuple[Term, ...]  # of the places, in the variables of `total`
    written: Callable[[Term], Term]

    def at_values(self, term: Term) -> Term:
        return substitute(term, dict(zip(self.places, self.values, strict=True)))


FINITE = Basic(Span("sum", (low, high)), j)
RANGES = {
    "symbols": _Range(AVERAGE, (x,), (P(u),), lambda body: over_symbols(x, body)),
    "pairs": _Range(PAIRS, (x, y), (P(u), P(v)), lambda body: over_pairs((x, y), body)),
    "mean": _Range(MEAN, (OUTCOME,), (OUTCOME,), expectation),
    "sum": _Range(FINITE, (j,), (j,), FINITE.of),
}


def range_of(binder: Term, places: Sequence[Term]) -> list[Term]:
    """What is known of the places where a total or a supremum reads its body."""
    if kind(binder) in ("sum", "sup"):
        return [le(binder.args[0], places[0]), le(places[0], binder.args[1])]
    if kind(binder) == "mean":
        return []
    return [*[lt(0, each) for each in places], le(add(*places), 1), *map(occurs, places)]


@proved_once
def _occurs() -> Theorem:
    stated = occurs(P(u))
    exists = witnessed(connectives.unfolded(stated, ["occurs"]), u)
    return using(connectives.fold(stated, "occurs"), using(exists, identity(P(u), P(u))))


def throughout(name: str, relation: Term) -> Theorem:
    """The relation in the total's own variables, assuming it on the whole range."""
    _, places, values, written = RANGES[name]
    theorem = applied(assume(forall(places, relation, *range_of(written(ZERO), places))), *values)
    if name not in ("symbols", "pairs"):
        return theorem
    return using(theorem, at_most_whole(len(places)), _occurs(), at(_occurs(), {u: v}))


def limits_of(total: Term) -> dict[Term, Term]:
    return dict(zip((low, high), total.args, strict=False)) if total.op == "sum" else {}


def body_variable(name: str, total: Term) -> Term:
    return arbitrary(name, RANGES[kind(total)].places).args[0]
