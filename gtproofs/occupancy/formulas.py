"""The formulas of Painsky (2022), each written once: proofs and printed numbers both use these.

Arguments come in the order (n, k, probabilities), except in `Bin` and `Pois`, which follow the
paper. A name ending in `_printed` is the paper's display, undefined at some edges. The name
without it has the same value wherever that is defined, and is sound for every 0 <= k <= n.
"""

from sympy import E, Eq, Max, Piecewise, Rational, binomial, exp, factorial, log, pi, sqrt

from gtproofs.syntax.notation import define, integers, reals

n, k, m = integers("n k m")
q, q1, q2, a, x, f1, f2 = reals("q q_1 q_2 a x f_1 f_2")
HALF = Rational(1, 2)

Bin = define(
    "Bin", [k, n, q], binomial(n, k) * q**k * (1 - q) ** (n - k), r"\mathrm{Bin}(#1; #2, #3)"
)
Pois = define("Pois", [k, x], x**k * exp(-x) / factorial(k), r"\mathrm{Pois}(#1; #2)")
KL = define(
    "KL",
    [a, q],
    a * log(a / q) + (1 - a) * log((1 - a) / (1 - q)),
    r"D_{KL}\left(#1 \,\|\, #2\right)",
)
# n!/(k! k! (n-2k)!), and 0 for 2k > n.
trinomial = define(
    "trinomial", [n, k], binomial(n, 2 * k) * binomial(2 * k, k), r"\binom{#1}{#2 \; #2}"
)

# (18) and (28): the Good-Turing risk is
#   PairSum(pu pv gt_pair_kernel(n, k, pu, pv)) + SymbolSum(pu gt_diagonal(n, k, pu)).

rho_printed = define(
    "rho_printed",
    [n, k, q1, q2],
    q1**k
    * q2**k
    * (1 - q1 - q2) ** (n - 2 * k - 2)
    * (2 * k * (2 * k + 1) - n - 4 * k * n * (q1 + q2) + n**2 * (q1 + q2) ** 2),
    r"\rho(#3, #4)",
)
rho = define(
    "rho",
    [n, k, q1, q2],
    Piecewise(
        (rho_printed(n, k, q1, q2), 2 * k + 2 <= n),
        (n * q1**k * q2**k * (2 * k - 1 - n * (q1 + q2)), Eq(n, 2 * k + 1)),
        (n**2 * q1**k * q2**k, Eq(n, 2 * k)),
        (0, True),
    ),
    r"\rho(#3, #4)",
)
eta_printed = define(
    "eta_printed",
    [n, k, q],
    q**k * (1 - q) ** (n - k - 1) * ((n - k) * (k + 1) + n**2 * q * (1 - q)),
    r"\eta(#3)",
)
eta_1 = define("eta_1", [n, k, q], (n - k) * (k + 1) * q**k * (1 - q) ** (n - k - 1), r"\eta_1(#3)")
eta_2 = define("eta_2", [n, k, q], n**2 * q ** (k + 1) * (1 - q) ** (n - k), r"\eta_2(#3)")
eta = define(
    "eta", [n, k, q], Piecewise((eta_printed(n, k, q), k < n), (eta_2(n, k, q), True)), r"\eta(#3)"
)
gt_pair_kernel = define(
    "gt_pair_kernel",
    [n, k, q1, q2],
    trinomial(n, k) * rho(n, k, q1, q2) / n**2,
    r"K^{GT}_{#2}(#3, #4)",
)
gt_diagonal = define(
    "gt_diagonal", [n, k, q], binomial(n, k) * eta(n, k, q) / n**2, r"h^{GT}_{#2}(#3)"
)

# (37): the same for maximum likelihood. The paper's Phi(q) is `varphi`, as Phi counts symbols.

psi_printed = define(
    "psi_printed",
    [n, k, q1, q2],
    (q1 - k / n) * (q2 - k / n) * q1 ** (k - 1) * q2 ** (k - 1) * (1 - q1 - q2) ** (n - 2 * k),
    r"\psi(#3, #4)",
)
psi = define(
    "psi",
    [n, k, q1, q2],
    Piecewise(((1 - q1 - q2) ** n, Eq(k, 0)), (psi_printed(n, k, q1, q2), 2 * k <= n), (0, True)),
    r"\psi(#3, #4)",
)
varphi_printed = define(
    "varphi_printed", [n, k, q], (q - k / n) ** 2 * q ** (k - 1) * (1 - q) ** (n - k), r"\Phi(#3)"
)
varphi = define(
    "varphi",
    [n, k, q],
    Piecewise((q * (1 - q) ** n, Eq(k, 0)), (varphi_printed(n, k, q), True)),
    r"\Phi(#3)",
)
ml_pair_kernel = define(
    "ml_pair_kernel", [n, k, q1, q2], trinomial(n, k) * psi(n, k, q1, q2), r"K^{ML}_{#2}(#3, #4)"
)
ml_diagonal = define("ml_diagonal", [n, k, q], binomial(n, k) * varphi(n, k, q), r"h^{ML}_{#2}(#3)")

# Sections 4.1 and 4.2: fixed k >= 1. Each bound on the risk here omits its o(1/n).

# (21), which bounds E Phi_(k+1).
f_max = define("f_max", [n, k], (n - 1) / k * Bin(k + 1, n, k / (n - 1)), r"f^{\max}_{#1, #2 + 1}")
f_star = define("f_star", [n, k], (n - 2 * k) * (n - 2 * k - 1) / (2 * n), r"f^{*}_{#1, #2 + 1}")
_vertex = (n - 2 * k) * (n - 2 * k - 1) * (k + 1) ** 2 / (4 * n**3)
# The weights of the three terms of (23) and (24).
eq23_square = (k + 1) ** 2 * (n - 1) ** 2 / (k**2 * n * (n - 2 * k) ** 2)
eq23_linear = (k + 1) ** 2 * (n - 1) / (k * n**2)
eq23_third = (k + 2) * (n - 1) / (n - k - 1) ** 2
eq22 = define(
    "eq22",
    [n, k],
    _vertex + eq23_third * Bin(k + 2, n, (k + 1) / (n - 1)),
    r"B_{(22)}(#1, #2)",
)
eq23 = define(
    "eq23",
    [n, k],
    -eq23_square * Bin(k + 1, n, k / (n - 1)) ** 2
    + eq23_linear * Bin(k + 1, n, k / (n - 1))
    + eq23_third * Bin(k + 2, n, (k + 1) / (n - 1)),
    r"B_{(23)}(#1, #2)",
)
thm4 = define(
    "thm4",
    [n, k],
    Piecewise((eq22(n, k), f_star(n, k) <= f_max(n, k)), (eq23(n, k), True)),
    r"B_{\mathrm{Thm\,4}}(#1, #2)",
)
eq24 = define(
    "eq24",
    [n, k],
    -eq23_square * Pois(k + 1, k * n / (n - 1)) ** 2
    + eq23_linear * Pois(k + 1, k * n / (n - 1))
    + eq23_third * Pois(k + 2, (k + 1) * n / (n - 1)),
    r"B_{(24)}(#1, #2)",
)
g = define(
    "g",
    [k],
    -((k / (k + 1)) ** (2 * k)) / (k + 1)
    + E
    / sqrt(2 * pi)
    * (sqrt(k + 1) * (k / (k + 1)) ** k + sqrt(k + 2) * ((k + 1) / (k + 2)) ** (k + 2)),
    r"g(#1)",
)
# The limit of n times (23), which Stirling's bounds relax to g.
L = define("L", [k], (k + 1) * (Pois(k, k) + Pois(k + 1, k + 1)) - Pois(k, k) ** 2, r"L(#1)")

# One symbol's share of f^max_(n,k,m).
sec42_summand = define(
    "sec42_summand", [n, k, q], binomial(n, k) * q**k * exp(-(n - k) * q), r"s_{#1, #2}(#3)"
)
# Over m symbols, with f1 = f^max_(n,k+1,m) and f2 = f^max_(n,k+2,m).
sec42_bound = define(
    "sec42_bound",
    [n, k, f1, f2],
    Piecewise(
        (_vertex, f_star(n, k) <= f1),
        (
            -((k + 1) ** 2) * f1**2 / (n * (n - 2 * k) * (n - 2 * k - 1))
            + (k + 1) ** 2 * f1 / n**2,
            True,
        ),
    )
    + (k + 2) * (k + 1) * f2 / ((n - k) * (n - k - 1)),
    r"B_{4.2}(#1, #2; #3, #4)",
)

# Section 4.3: Good-Turing for any k.

rho_envelope = define(
    "rho_envelope",
    [n, k, q],
    q ** (2 * k) * (1 - 2 * q) ** (n - 2 * k - 2) * (2 * n * q - 2 * k) ** 2,
    r"\bar{\rho}_1(#3)",
)
_q1_centre = k * (n - 1) / n**2 + 1 / (2 * n)
_q1_spread = sqrt((n - 2 * k) * (n - 2 * k + 4 * k * n)) / (2 * n**2)
q1_minus = define("q1_minus", [n, k], _q1_centre - _q1_spread, r"q_1^{-}")  # (30)
q1_plus = define("q1_plus", [n, k], _q1_centre + _q1_spread, r"q_1^{+}")
t1_star = define("t1_star", [n, k], k / (n - 1), r"t_1^{*}")
t2_star = define("t2_star", [n, k], (k + 1) / (n + 1), r"t_2^{*}")

# Upper bounds on max(0, rho), on eta_1 and on eta.
rho_peak = define(
    "rho_peak",
    [n, k],
    Piecewise(
        (
            Max(
                rho_envelope(n, k, q1_minus(n, k)),
                rho_envelope(n, k, q1_plus(n, k)),
                evaluate=False,
            ),
            2 * k + 2 <= n,
        ),
        (rho_envelope(n, k, q1_minus(n, k)), Eq(n, 2 * k + 1)),
        (n**2 * HALF ** (2 * k), Eq(n, 2 * k)),
        (0, True),
    ),
    r"\rho^{\max}",
)
eta_1_peak = define(
    "eta_1_peak",
    [n, k],
    Piecewise((n, Eq(k, 0)), (eta_1(n, k, t1_star(n, k)), k < n), (0, True)),
    r"\eta_1^{\max}",
)
eta_peak = define("eta_peak", [n, k], eta_1_peak(n, k) + eta_2(n, k, t2_star(n, k)), r"\eta^{\max}")
# Takes q for q_1^*, as does `eq35_printed`.
eq33_printed = define(
    "eq33_printed",
    [n, k, q],
    trinomial(n, k) * rho_envelope(n, k, q) / n**2
    + binomial(n, k) * (eta_1(n, k, t1_star(n, k)) + eta_2(n, k, t2_star(n, k))) / n**2,
    r"B_{(33)}(#1, #2; #3)",
)
eq33 = define(
    "eq33",
    [n, k],
    trinomial(n, k) * rho_peak(n, k) / n**2 + binomial(n, k) * eta_peak(n, k) / n**2,
    r"B_{(33)}(#1, #2)",
)

_single_root = sqrt(2 * pi * k * (1 - k / n))
_pair_root = k * sqrt(8 * pi**3 * exp(-2) * (1 - 2 * k / n))
# The right side of (34).
bin_envelope = define(
    "bin_envelope",
    [k, n, q],
    exp(-n * KL(k / n, q)) / _single_root,
    r"\overline{\mathrm{Bin}}(#1; #2, #3)",
)
_pair_envelope = exp(-n * KL(2 * k / n, 2 * q)) / _pair_root
# exp(-n KL(k/n || q)) is q^k (1-q)^(n-k) over its value at k/n, so all that (34) does is to
# enlarge the binomial coefficient, and the trinomial one, to these. Where they are singular the
# exact coefficient stays.
robbins_binomial = define(
    "robbins_binomial",
    [n, k],
    Piecewise(
        (1, Eq(k, 0)),
        (1 / (_single_root * (k / n) ** k * (1 - k / n) ** (n - k)), k < n),
        (1, True),
    ),
    r"\overline{\binom{#1}{#2}}",
)
robbins_trinomial = define(
    "robbins_trinomial",
    [n, k],
    Piecewise(
        (1, Eq(k, 0)),
        (1 / (_pair_root * (k / n) ** (2 * k) * (1 - 2 * k / n) ** (n - 2 * k)), 2 * k < n),
        (trinomial(n, k), True),
    ),
    r"\overline{\binom{#1}{#2 \; #2}}",
)
eq35_printed = define(
    "eq35_printed",
    [n, k, q],
    (q - k / n) ** 2 / (q - HALF) ** 2 * _pair_envelope
    + (1 - k / n) * (k / n + 1 / n) / (1 - t1_star(n, k)) * bin_envelope(k, n, t1_star(n, k))
    + t2_star(n, k) * bin_envelope(k, n, t2_star(n, k)),
    r"B_{(35)}(#1, #2; #3)",
)
eq35 = define(
    "eq35",
    [n, k],
    robbins_trinomial(n, k) * rho_peak(n, k) / n**2
    + robbins_binomial(n, k) * eta_peak(n, k) / n**2,
    r"B_{(35)}(#1, #2)",
)

# Section 5: maximum likelihood.

_q2_centre = k / n - k / n**2
_q2_spread = sqrt(k * (1 + k / n**2 - 2 * k / n)) / n
q2_minus = define("q2_minus", [n, k], _q2_centre - _q2_spread, r"q_2^{-}")  # (38)
q2_plus = define("q2_plus", [n, k], _q2_centre + _q2_spread, r"q_2^{+}")
_q_centre = k / n * (2 * n - 1) / (2 * n + 2) + 1 / (2 * n + 2)
_q_spread = sqrt((1 + k / n) ** 2 + 8 * k * (1 - k / n)) / (2 * n + 2)
q_minus = define("q_minus", [n, k], _q_centre - _q_spread, r"q^{-}")
q_plus = define("q_plus", [n, k], _q_centre + _q_spread, r"q^{+}")

# The maxima of psi and of Phi.
psi_peak = define(
    "psi_peak",
    [n, k],
    Piecewise(
        (
            Max(
                psi(n, k, q2_minus(n, k), q2_minus(n, k)),
                psi(n, k, q2_plus(n, k), q2_plus(n, k)),
                evaluate=False,
            ),
            2 * k <= n,
        ),
        (0, True),
    ),
    r"\psi^{\max}",
)
varphi_peak = define(
    "varphi_peak",
    [n, k],
    Max(varphi(n, k, q_minus(n, k)), varphi(n, k, q_plus(n, k)), evaluate=False),
    r"\Phi^{\max}",
)
# The display before Theorem 8.
ml_peak_bound = define(
    "ml_peak_bound",
    [n, k],
    trinomial(n, k) * psi_peak(n, k) + binomial(n, k) * varphi_peak(n, k),
    r"B_{(38)}(#1, #2)",
)
# Takes q2 for q_2^* and q for q^*.
eq39_printed = define(
    "eq39_printed",
    [n, k, q2, q],
    (1 - k / n / q2) ** 2 * _pair_envelope.xreplace({q: q2})
    + (q - k / n) ** 2 / q * bin_envelope(k, n, q),
    r"B_{(39)}(#1, #2; #3, #4)",
)
eq39 = define(
    "eq39",
    [n, k],
    robbins_trinomial(n, k) * psi_peak(n, k) + robbins_binomial(n, k) * varphi_peak(n, k),
    r"B_{(39)}(#1, #2)",
)

# Section 7: the summands of (52) and (54). Good-Turing's need 2k + 2 <= n.

gt_pair_summand = define(
    "gt_pair_summand",
    [n, k, q],
    robbins_trinomial(n, k) * rho_envelope(n, k, q) / n**2,
    r"\omega^{GT}_{#2}(#3)",
)
ml_pair_summand = define(
    "ml_pair_summand",
    [n, k, q],
    robbins_trinomial(n, k) * psi(n, k, q, q),
    r"\omega^{ML}_{#2}(#3)",
)
gt_diagonal_summand = define(
    "gt_diagonal_summand",
    [n, k, q],
    robbins_binomial(n, k) * eta(n, k, q) / n**2,
    r"\tau^{GT}_{#2}(#3)",
)
ml_diagonal_summand = define(
    "ml_diagonal_summand",
    [n, k, q],
    robbins_binomial(n, k) * varphi(n, k, q),
    r"\tau^{ML}_{#2}(#3)",
)
gt_pair_summand_printed = define(
    "gt_pair_summand_printed",
    [n, k, q],
    (q - k / n) ** 2 / (q - HALF) ** 2 * _pair_envelope,
    r"\omega^{GT}_{#2}(#3)",
)
ml_pair_summand_printed = define(
    "ml_pair_summand_printed",
    [n, k, q],
    (1 - k / n / q) ** 2 * _pair_envelope,
    r"\omega^{ML}_{#2}(#3)",
)
gt_diagonal_summand_printed = define(
    "gt_diagonal_summand_printed",
    [n, k, q],
    ((k + 1) * (n - k) / (n**2 * (1 - q)) + q) * bin_envelope(k, n, q),
    r"\tau^{GT}_{#2}(#3)",
)
ml_diagonal_summand_printed = define(
    "ml_diagonal_summand_printed",
    [n, k, q],
    (q - k / n) ** 2 / q * bin_envelope(k, n, q),
    r"\tau^{ML}_{#2}(#3)",
)
