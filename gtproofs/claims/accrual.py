"""Notation for the features and laws of `kernel.accrual`, which says what each one means."""

from collections.abc import Callable
from typing import Any

from gtproofs.errors import InputError
from gtproofs.kernel import accrual
from gtproofs.kernel.terms import Term
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic import accrual as features
from gtproofs.syntax.notation import Indicator, Notation, define, reals, to_term
from gtproofs.syntax.sampling import SymbolSum, pu

_RULES = (
    (accrual.RATE_LAWS, accrual.rate_law),
    (accrual.RANKING_LAWS, accrual.ranking_law),
    (accrual.GEOMETRIC_LAWS, accrual.geometric_series),
    (accrual.POWER_LAWS, accrual.zeta_series),
)


def by_definition(name: str, *formulas: Any) -> tuple[Theorem, ...]:
    """All that a law of `kernel.accrual` says of these formulas. Cite it with `by=`.

    >>> by_definition("whole mass")
    (for every distribution |- tail(1) = 1,)
    """
    terms = [to_term(formula) for formula in formulas]
    for laws, rule in _RULES:
        if name in laws:
            rule(name, 0, *terms)  # refuses the wrong number of formulas
            count = len(laws[name](*terms)[1])
            return tuple(rule(name, which, *terms) for which in range(count))
    known = ", ".join(repr(name) for laws, _ in _RULES for name in laws)
    raise InputError(f"there is no definition {name!r}; choose from {known}")


def _notation(name: str, count: int, meaning: Callable[..., Term], latex: str) -> Any:
    members = {"nargs": count, "template": latex, "meaning": staticmethod(meaning)}
    return type(name, (Notation,), members | {"is_number": False})


_x = reals("x")
F = define("F", [_x], SymbolSum(pu * Indicator(pu <= _x)), r"F\left(#1\right)")

lower_rate = _notation("lower_rate", 0, lambda: features.LOWER_RATE, r"\underline{\rho}")()
upper_rate = _notation("upper_rate", 0, lambda: features.UPPER_RATE, r"\overline{\rho}")()
p_min = _notation("p_min", 0, lambda: features.LEAST, r"p_{\min}")()
capped_rate = _notation(
    "capped_rate", 1, features.capped_rate, r"\min\left(\underline{\rho}, #1\right)"
)
above_until = _notation("x_1", 1, features.above_until, r"x_1\left(#1\right)")
below_until = _notation("x_2", 1, features.below_until, r"x_2\left(#1\right)")
breach = _notation("breach", 4, features.breach, r"x^{*}\left(#1, #2, #3, #4\right)")
negligible = _notation("y_0", 1, features.negligible, r"y_0\left(#1\right)")
ranked = _notation("p", 1, features.ranked, r"p_{#1}")
tail = _notation("tail", 1, features.tail, r"T_{#1}")
rank = _notation("rank", 1, features.rank, r"i\left(#1\right)")

Geometric = _notation("Geometric", 1, features.geometric, r"\mathrm{Geometric}\left(#1\right)")
PowerLaw = _notation("PowerLaw", 1, features.power_law, r"\mathrm{PowerLaw}\left(#1\right)")
Weibull = _notation("Weibull", 1, features.weibull, r"\mathrm{Weibull}\left(#1\right)")
