"""The families of methods. Each is loaded when a problem first has one of its operators."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from gtproofs.kernel.terms import COMPARISONS, Term
from gtproofs.kernel.theorems import Theorem

if TYPE_CHECKING:
    from gtproofs.prover.tactics.scope import Scope

_TOTALS = ("sum", "prod", "maximum", "series", "integral", "mean")
_LAWS = ("Bernoulli", "Rademacher", "Binomial", "Poisson", "Uniform", "Exponential", "Normal")
_OF_CHANCE = ("mean", "independent", "mutually_independent", *_LAWS, "ChiSquare")
HOMES: dict[str, tuple[str, ...]] = {
    "gtproofs.prover.probability.methods": _OF_CHANCE,
    "gtproofs.prover.tactics.totals": _TOTALS,
    "gtproofs.prover.sums.methods": ("sum", "prod", "maximum", "apply"),
    "gtproofs.prover.tactics.citing": (*_TOTALS, "apply", "or_zero"),
    "gtproofs.prover.integrals.methods": ("integral", "derivative"),
    "gtproofs.prover.series.methods": ("sum", "series"),
    "gtproofs.prover.asymptotics.methods": ("O", "o", "Theta", "accumulates", "limit", "supremum"),
}
"""The module that has each `FAMILY`, with the operators and definitions that call for it.

A definition that is not named here is written out wherever it occurs.
"""


class Method(NamedTuple):
    """A function of (scope, goal, depth) that returns a theorem or raises Failed."""

    prove: Callable[[Scope, Term, int], Theorem]
    least_depth: int = 2
    heads: tuple[str, ...] = COMPARISONS  # of the goals that it takes
    order: int = 50  # lower is sooner; below 0 is before arithmetic
    as_written: bool = False  # also tried on a goal that was not proved with its atoms rewritten


class Family(NamedTuple):
    """Methods for goals, and functions that take an atom, by the atom's head.

    Any of them may raise Failed. Their theorems rest on the scope's hypotheses alone. `sight` holds
    the atoms of the goal and of the facts that are linked with it.
    """

    goals: Sequence[Method] = ()
    definedness: Mapping[str, Callable[[Scope, Term, int], Theorem]] = {}
    """(scope, atom, depth): that the atom is defined."""
    rewrites: Mapping[str, Callable[[Scope, Term], Theorem]] = {}
    """(scope, atom): atom = something simpler, which then always takes its place."""
    bounds: Mapping[str, Callable[[Scope, Term, Sequence[Term]], Iterable[Theorem | None]]] = {}
    """(scope, atom, sight): comparisons that arithmetic should know."""


def head(term: Term) -> str:
    """The operator, or the name of the definition."""
    return term.data.name if term.op == "named" else term.op


@lru_cache(maxsize=50_000)
def heads(term: Term) -> frozenset[str]:
    return frozenset([head(term)]).union(*map(heads, term.args))


@lru_cache(maxsize=1000)
def families_for(present: frozenset[str]) -> tuple[Family, ...]:
    wanted = (home for home, operators in HOMES.items() if not present.isdisjoint(operators))
    return tuple(import_module(home).FAMILY for home in wanted)


def is_claimed(name: str) -> bool:
    return any(name in operators for operators in HOMES.values())
