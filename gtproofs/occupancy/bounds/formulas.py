"""The formulas behind this project's bracket on the worst-case risk; see `worst_case`.

The pair kernels satisfy K(q1, q2) <= u(q1) u(q2) - v(q1) v(q2), with u a majorant and v the
minorant (0 for ML), for any points of tangency 0 <= c < 1/2 and any shift s > 0.
"""

from sympy import Eq, Max, Piecewise, exp, sqrt

from gtproofs.occupancy.formulas import HALF, k, n, q, trinomial
from gtproofs.syntax.notation import Indicator, define, integers, reals

j = integers("j")
c, c1, c2, s = reals("c c_1 c_2 s")

# (1 - q1 - q2)^j is at most the product of this at q1 and q2, and equals it if q1 + q2 = 2c.
tangent = define(
    "tangent",
    [j, c, q],
    (1 - 2 * c) ** (j / 2) * exp(-j * (q - c) / (1 - 2 * c)),
    r"w_{#1, #2}(#3)",
)
gt_majorant = define(
    "gt_majorant",
    [n, k, c, s, q],
    sqrt(trinomial(n, k)) * q**k * tangent(n - 2 * k - 2, c, q) * ((q - k / n) ** 2 + s) / sqrt(s),
    r"u^{GT}_{#2}(#5)",
)
gt_minorant = define(
    "gt_minorant",
    [n, k, q],
    Indicator(q <= HALF)
    * sqrt(trinomial(n, k))
    * sqrt(n - 2 * k)
    / n
    * q**k
    * Max(0, 1 - 2 * q, evaluate=False) ** (n / 2 - k - 1),
    r"v^{GT}_{#2}(#3)",
)
# One side of the ML majorant, with its sign.
ml_side = define(
    "ml_side",
    [n, k, c, q],
    sqrt(trinomial(n, k)) * (q - k / n) * q ** (k - 1) * tangent(n - 2 * k, c, q),
    r"u_{#2, #3}(#4)",
)
ml_majorant = define(
    "ml_majorant",
    [n, k, c1, c2, q],
    Piecewise(
        (tangent(n, c1, q), Eq(k, 0)),
        (
            Indicator(q > k / n) * Indicator(q <= 1 - k / n) * ml_side(n, k, c2, q)
            - Indicator(q <= k / n) * ml_side(n, k, c1, q),
            True,
        ),
    ),
    r"u^{ML}_{#2}(#5)",
)
