"""The classical inequalities for means and tails of random variables"""

from gtproofs.derive import (
    ForAll,
    Le,
    Mean,
    Proof,
    claim,
    integers,
    random_sequences,
    random_variables,
    real_functions,
    reals,
    sequences,
)

FOR_THE_PROVER = True

Y, Z = random_variables("Y Z")
X = random_sequences("X")
i, n = integers("i n")
a, b, c, d, m, s, t, v, x, y = reals("a b c d m s t v x y")
low, high = sequences("low high")
f, slope = real_functions("f slope")

markov = claim("lemma.markov", "Markov's inequality", "P[Y >= t] <= E[Y]/t", ["Y >= 0", "t > 0"])
chebyshev = claim(
    "lemma.chebyshev", "Chebyshev's inequality", "P[abs(Y - E[Y]) >= t] <= Var[Y]/t^2", "t > 0"
)
cantelli = claim(
    "lemma.cantelli",
    "Cantelli's inequality",
    "P[Y - E[Y] >= t] <= Var[Y]/(Var[Y] + t^2)",
    "t > 0",
)
paley_zygmund = claim(
    "lemma.paley_zygmund",
    "The Paley-Zygmund inequality",
    "P[Y > t*E[Y]] >= (1 - t)^2*E[Y]^2/E[Y^2]",
    ["Y >= 0", "0 <= t <= 1", "E[Y^2] > 0"],
)

jensen_for_means = claim(
    "lemma.jensen_for_means",
    "Jensen's inequality for a random variable",
    Le(f(Mean(Y)), Mean(f(Y))),
    ForAll([x, y], Le(f(x) + slope(x) * (y - x), f(y))),
    remark="A function on the line is convex just if it has a supporting line at every point."
    " For a function that is written out, the prover finds the tangent by itself.",
)


@jensen_for_means.proof
def _(proof: Proof) -> None:
    line = proof.have(Le(f(m) + slope(m) * (y - m), f(y)))
    below = proof.have(Le(f(m) + slope(m) * (Mean(Y) - m), Mean(f(Y))), by=line.at({y: Y}))
    proof.have(*jensen_for_means.statement, by=below.at({m: Mean(Y)}))


union_of_two = claim(
    "lemma.union_of_two",
    "The union bound for two events",
    "P[Y >= s or Z >= t] <= P[Y >= s] + P[Z >= t]",
)
union_bound = claim(
    "lemma.union_bound",
    "The union bound",
    "P[maximum(X[i], i, 1, n) >= t] <= sum(P[X[i] >= t], i, 1, n)",
    "n >= 1",
)

hoeffding_lemma = claim(
    "lemma.hoeffding_lemma",
    "Hoeffding's lemma",
    "E[exp(s*(Y - E[Y]))] <= exp(s^2*(c - b)^2/8)",
    "b <= Y <= c",
)
chernoff_method = claim(
    "lemma.chernoff_method",
    "Chernoff's bound, by the generating function",
    "P[Y >= t] <= exp(-s*t)*E[exp(s*Y)]",
    "s >= 0",
)

_SUM, _EACH = "sum(X[i], i, 1, n)", "for 1 <= i <= n"
_INDEPENDENT = "n >= 1", "independent(X[i])"
_CENTRED, _WIDTHS = "sum(X[i] - E[X[i]], i, 1, n)", "sum((high[i] - low[i])^2, i, 1, n)"
hoeffding = claim(
    "lemma.hoeffding",
    "Hoeffding's inequality",
    [
        f"P[{_CENTRED} >= t] <= exp(-2*t^2/{_WIDTHS})",
        f"P[abs({_CENTRED}) >= t] <= 2*exp(-2*t^2/{_WIDTHS})",
    ],
    [*_INDEPENDENT, f"low[i] <= X[i] <= high[i] {_EACH}", f"{_WIDTHS} > 0", "t >= 0"],
)

_UNIT = *_INDEPENDENT, f"0 <= X[i] <= 1 {_EACH}", "m = sum(E[X[i]], i, 1, n)"
chernoff_upper = claim(
    "lemma.chernoff_upper",
    "Chernoff's bounds on the upper tail",
    [
        f"P[{_SUM} >= (1 + d)*m] <= (exp(d)/(1 + d)^(1 + d))^m",
        f"P[{_SUM} >= (1 + d)*m] <= exp(-d^2*m/(2 + d))",
    ],
    [*_UNIT, "d > 0"],
)
chernoff_lower = claim(
    "lemma.chernoff_lower",
    "Chernoff's bounds on the lower tail",
    [
        f"P[{_SUM} <= (1 - d)*m] <= (exp(-d)/(1 - d)^(1 - d))^m",
        f"P[{_SUM} <= (1 - d)*m] <= exp(-d^2*m/2)",
    ],
    [*_UNIT, "0 < d < 1"],
)

_SPREAD = (
    *(*_INDEPENDENT, f"X[i] <= b {_EACH}", f"E[X[i]] = 0 {_EACH}"),
    *("sum(E[X[i]^2], i, 1, n) <= v", "v > 0", "b > 0", "t > 0"),
)
bennett = claim(
    "lemma.bennett",
    "Bennett's inequality",
    f"P[{_SUM} >= t] <= exp(-v/b^2*((1 + b*t/v)*log(1 + b*t/v) - b*t/v))",
    _SPREAD,
)
bernstein = claim(
    "lemma.bernstein",
    "Bernstein's inequality",
    [
        f"P[{_SUM} >= t] <= exp(-t^2/(2*(v + b*t/3)))",
        f"P[{_SUM} >= sqrt(2*v*t) + b*t/3] <= exp(-t)",
    ],
    _SPREAD,
)

sub_gaussian_tail = claim(
    "lemma.sub_gaussian_tail",
    "The tail of a sub-Gaussian variable",
    "P[Y >= t] <= exp(-t^2/(2*v))",
    ["E[exp(s*Y)] <= exp(v*s^2/2) for all s", "v > 0", "t >= 0"],
)
sub_gaussian_maximum = claim(
    "lemma.sub_gaussian_maximum",
    "The maximum of sub-Gaussian variables",
    "E[maximum(X[i], i, 1, n)] <= sqrt(2*v*log(n))",
    ["n >= 1", "E[exp(s*X[i])] <= exp(v*s^2/2) for all s", "v > 0"],
)


sub_gaussian_moment = claim(
    "lemma.sub_gaussian_moment",
    "The second moment of a sub-Gaussian variable",
    "E[Y^2] <= v",
    ["E[exp(s*Y)] <= exp(v*s^2/2) for all s", "v > 0"],
)


@sub_gaussian_moment.proof
def _(proof: Proof) -> None:
    parabola = proof.have("2 + y^2 <= exp(y) + exp(-y)")
    given = proof.have("E[exp(s*Y)] <= exp(v*s^2/2)")
    both = proof.have(
        "2 + s^2*E[Y^2] <= E[exp(s*Y)] + E[exp(-s*Y)]",
        by=[parabola.at({y: s * Y}), given, given.at({s: -s})],
    )
    even = proof.have("2 + s^2*E[Y^2] <= 2*exp(v*s^2/2)", by=[both, given, given.at({s: -s})])
    with proof.given("E[Y^2] > v"):
        small = proof.have("exp(y) < 1 + y*a", where=["a > 1", "y = (a - 1)/(2*a)"])
        ratio = "(E[Y^2]/v)"
        half = f"({ratio} - 1)/(2*{ratio})"
        above = proof.have(
            f"1 + {half}*{ratio} <= exp({half})", by=even.at({s: f"sqrt(2*{half}/v)"})
        )
        proof.have("E[Y^2] <= v", by=[above, small.at({a: ratio, y: half})])
