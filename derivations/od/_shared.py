"""The paper's variables, and citations that several sections use."""

from typing import Any

from gtproofs.derive import (
    Lt,
    Mass,
    Mean,
    Phi,
    Probability,
    breach,
    by_definition,
    capped_rate,
    define,
    integers,
    reals,
)

n, i, j, m, u = integers("n i j m u")
x, y, z, q, r, s, t, k, c, a, b = reals("x y z q r s t k c a b")
alpha, beta, gamma, delta, epsilon = reals("alpha beta gamma delta epsilon")
C, estimate, rho = reals("C M_hat rho")

missing, singletons = Mass(n, 0), Phi(n, 1)
mean = Mean(missing)
G = define("G", [n], singletons / n, r"G_{#1}")
# The lower rate may be infinite, so it is capped before it is compared.
lower_rate_exceeds = define(
    "lower_rate_exceeds", [r], Lt(r, capped_rate(r + 1)), r"#1 < \underline{\rho} \leq \infty"
)


def by_ceiling(ceiling: Any, factor: Any, power: Any, reach: Any, cap: Any) -> tuple[Any, ...]:
    """Citations for power <= min(lower rate, cap), given F(x) <= factor x^power on (0, reach)."""
    rate = by_definition("rate from a ceiling", factor, power, reach, cap)
    return (*_everywhere(ceiling, 1, factor, power, reach), *rate)


def by_floor(floor: Any, factor: Any, power: Any, reach: Any) -> tuple[Any, ...]:
    """Citations for upper rate <= power, given factor x^power <= F(x) on (0, reach)."""
    rate = by_definition("rate from a floor", factor, power, reach)
    return (*_everywhere(floor, -1, factor, power, reach), *rate)


def _everywhere(bound: Any, *envelope: Any) -> tuple[Any, ...]:
    return (*by_definition("breach", *envelope), bound.at({x: breach(*envelope)}))


def shortfall(estimate: Any) -> Any:
    """The probability that the estimate is more than epsilon below the missing mass."""
    return Probability(Lt(estimate, missing - epsilon))
