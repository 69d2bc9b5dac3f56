"""Sympy notation for the features and laws that `logic.accrual` defines."""

from collections.abc import Callable
from typing import Any

import sympy

from gtproofs.errors import InputError
from gtproofs.kernel.connectives import exists
from gtproofs.kernel.terms import Term, function_of
from gtproofs.logic import accrual, extrema, sampling
from gtproofs.syntax.general import Proposition
from gtproofs.syntax.notation import Indicator, Notation, define, reals
from gtproofs.syntax.sampling import SymbolSum, pu


def _notation(
    name: str, count: Any, meaning: Callable[..., Term], latex: str = "", base: type = Notation
) -> Any:
    members = {"nargs": count, "template": latex, "meaning": staticmethod(meaning)}
    return type(name, (base,), members | {"is_number": False})


_x = reals("x")
F = define("F", [_x], SymbolSum(pu * Indicator(pu <= _x)), r"F\left(#1\right)")

lower_rate = _notation("lower_rate", 0, lambda: accrual.LOWER_RATE, r"\underline{\rho}")()
upper_rate = _notation("upper_rate", 0, lambda: accrual.UPPER_RATE, r"\overline{\rho}")()
p_min = _notation("p_min", 0, lambda: accrual.LEAST, r"p_{\min}")()
capped_rate = _notation(
    "capped_rate", 1, accrual.capped_rate, r"\min\left(\underline{\rho}, #1\right)"
)
above_until = _notation("x_1", 1, accrual.above_until, r"x_1\left(#1\right)")
below_until = _notation("x_2", 1, accrual.below_until, r"x_2\left(#1\right)")
breach = _notation("breach", 4, accrual.breach, r"x^{*}\left(#1, #2, #3, #4\right)")
breach_place = _notation(
    "breach_place", 4, accrual.breach_place, r"i^{*}\left(#1, #2, #3, #4\right)"
)
negligible = _notation("y_0", 1, accrual.negligible, r"y_0\left(#1\right)")
ranked = _notation("p", 1, accrual.ranked, r"p_{#1}")
tail = _notation("tail", 1, accrual.tail, r"T_{#1}")
rank = _notation("rank", 1, accrual.rank, r"i\left(#1\right)")


def _some_distribution(*conditions: Term) -> Term:
    return exists([sampling.PROBABILITIES, sampling.DRAWS], sampling.SAMPLING, *conditions)


SomeDistribution = _notation("SomeDistribution", None, _some_distribution, base=Proposition)
"""Some distribution, with independent draws from it, meets these conditions."""


def _worst_case(loss: Term) -> Term:
    if sampling.is_random(loss):
        raise InputError("a worst case is of a number: put each random variable inside a Mean")
    return extrema.worst_case(function_of(extrema.STANDING, loss))


WorstCase = _notation("WorstCase", 1, _worst_case)
"""The supremum over all distributions."""

Sampling = _notation("Sampling", 0, lambda: sampling.SAMPLING, base=Proposition)()
"""For a step about any distribution, in the proof of a claim that is about none."""

Occurs = _notation("Occurs", 1, sampling.occurs, r"\mathrm{Occurs}\left(#1\right)", Proposition)
"""Some symbol has this probability, which is positive."""

probabilities = sympy.IndexedBase(sympy.Symbol(sampling.PROBABILITIES.data[0], real=True))
"""The sequence itself, whose terms from 1 on are those of `ranked`."""

Geometric = _notation("Geometric", 1, accrual.geometric, r"\mathrm{Geometric}\left(#1\right)")
PowerLaw = _notation("PowerLaw", 1, accrual.power_law, r"\mathrm{PowerLaw}\left(#1\right)")
Weibull = _notation("Weibull", 1, accrual.weibull, r"\mathrm{Weibull}\left(#1\right)")
