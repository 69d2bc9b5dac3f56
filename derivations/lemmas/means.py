"""Means and convexity"""

from typing import Any

from sympy import Lambda, Sum

from gtproofs.derive import ForAll, Le, Proof, claim, integers, real_functions, reals, sequences

FOR_THE_PROVER = True

i, k, m, n = integers("i k m n")
a, b, c, p, q, s, t, u = reals("a b c p q s t u")
w, x, y = sequences("w x y")
f = real_functions("f")
EACH = "m <= i <= n"
WEIGHTS = [f"w[i] >= 0 for {EACH}", "sum(w[i], i, m, n) > 0"]


def _mean(term: str) -> str:
    return f"(sum(w[i]*{term}, i, m, n)/sum(w[i], i, m, n))"


am_gm = claim(
    "lemma.am_gm",
    "The weighted arithmetic and geometric means",
    f"prod(x[i]^w[i], i, m, n) <= {_mean('x[i]')}^sum(w[i], i, m, n)",
    [f"x[i] > 0 for {EACH}", *WEIGHTS],
)

geometric_harmonic = claim(
    "lemma.geometric_harmonic",
    "The geometric and harmonic means",
    "(n - m + 1)/sum(1/x[i], i, m, n) <= prod(x[i], i, m, n)^(1/(n - m + 1))",
    ["m <= n", f"x[i] > 0 for {EACH}"],
)

power_means = claim(
    "lemma.power_means",
    "Power means grow with the exponent",
    f"{_mean('x[i]^p')}^(1/p) <= {_mean('x[i]^q')}^(1/q)",
    ["0 < p <= q", f"x[i] >= 0 for {EACH}", *WEIGHTS],
)


@power_means.proof
def _(proof: Proof) -> None:
    low, high = _mean("x[i]^p"), _mean("x[i]^q")
    tangent = proof.have("c^s + s*c^(s-1)*(t - c) <= t^s", where=["t >= 0", "c > 0", "s >= 1"])
    with proof.given("c > 0"):
        each = proof.have(
            "c^(q/p) + q/p*c^(q/p - 1)*(u^p - c) <= u^q",
            by=tangent.at({s: q / p, t: u**p}),
            where="u >= 0",
        )
        total = proof.have(
            f"c^(q/p) + q/p*c^(q/p - 1)*({low} - c) <= {high}", by=each.at({u: x[i]})
        )
    powers = proof.have(f"{low}^(q/p) <= {high}", by=total.at({c: low}), where=f"{low} > 0")
    roots = proof.have("a^(1/p) <= b^(1/q)", where=["a >= 0", "a^(q/p) <= b"])
    whole = proof.have(f"{low}^(q/p) <= {high}", by=powers)
    proof.have(f"{low}^(1/p) <= {high}^(1/q)", by=[whole, roots.at({a: low, b: high})])


negative_power_means = claim(
    "lemma.negative_power_means",
    "Power means grow with the exponent, where that is negative",
    f"{_mean('x[i]^p')}^(1/p) <= {_mean('x[i]^q')}^(1/q)",
    ["p <= q < 0", f"x[i] > 0 for {EACH}", *WEIGHTS],
)


@negative_power_means.proof
def _(proof: Proof) -> None:
    low, high = _mean("x[i]^p"), _mean("x[i]^q")
    positive = [proof.have(f"{mean} > 0") for mean in (low, high)]
    inverse = proof.have(
        f"{high}^(-1/q) <= {low}^(-1/p)",
        "the means of the reciprocals",
        by=power_means.at({x: Lambda(i, 1 / x[i]), p: -q, q: -p}),
    )
    proof.have(f"{low}^(1/p) <= {high}^(1/q)", by=[inverse, *positive])


_BETWEEN = [c > 0, s > 0, *Le(a, t, b), *Le(a, u, b)]
_CONVEX = Le(f((c * t + s * u) / (c + s)), (c * f(t) + s * f(u)) / (c + s))


def _totals(last: Any) -> list[Any]:
    return [Sum(w[i] * term, (i, m, last)) for term in (1, x[i], f(x[i]))]


def _jensen(last: Any) -> Any:
    weight, points, values = _totals(last)
    return Le(f(points / weight), values / weight)


jensen = claim(
    "lemma.jensen",
    "Jensen's inequality",
    _jensen(n),
    [
        ForAll([c, s, t, u], _CONVEX, _BETWEEN),
        ForAll(i, [w[i] > 0, *Le(a, x[i], b)], Le(m, i, n)),
        m <= n,
    ],
    remark="For a function that is written out, the prover finds the tangent by itself.",
)


@jensen.proof
def _(proof: Proof) -> None:
    weight, points, _ = _totals(k)
    two = proof.have(_CONVEX, "f is convex", where=_BETWEEN)
    with proof.given(*Le(m, k, n)):
        low = proof.have(Le(a, points / weight), "term by term")
        high = proof.have(Le(points / weight, b), "term by term")
        more = two.at({c: weight, s: w[k + 1], t: points / weight, u: x[k + 1]})
        joined = proof.have(
            Le(
                f((points + w[k + 1] * x[k + 1]) / (weight + w[k + 1])),
                (weight * f(points / weight) + w[k + 1] * f(x[k + 1])) / (weight + w[k + 1]),
            ),
            "the mean so far, and one more point",
            by=[low, high, more],
            where=k + 1 <= n,
        )
        every = proof.have(_jensen(k), "by induction", by=joined)
    proof.have(_jensen(n), by=every.at({k: n}))


chebyshev_sum = claim(
    "lemma.chebyshev_sum",
    "Chebyshev's sum inequality",
    "sum(w[i]*x[i], i, m, n)*sum(w[i]*y[i], i, m, n)"
    " <= sum(w[i], i, m, n)*sum(w[i]*x[i]*y[i], i, m, n)",
    [
        f"w[i] >= 0 for {EACH}",
        "(x[i] - x[j])*(y[i] - y[j]) >= 0 for all i, j with m <= i <= n and m <= j <= n",
    ],
)

kantorovich = claim(
    "lemma.kantorovich",
    "Kantorovich's inequality",
    "sum(w[i]*x[i], i, m, n)*sum(w[i]/x[i], i, m, n) <= (a + b)^2/(4*a*b)*sum(w[i], i, m, n)^2",
    ["0 < a <= b", f"a <= x[i] <= b for {EACH}", f"w[i] >= 0 for {EACH}"],
)


@kantorovich.proof
def _(proof: Proof) -> None:
    proof.have(
        "sum(w[i]*x[i], i, m, n) + a*b*sum(w[i]/x[i], i, m, n) <= (a + b)*sum(w[i], i, m, n)",
        "(x - a)(b - x) is not negative",
    )


_CENTRE = "sum(x[j], j, m, n)/(n - m + 1)"

samuelson = claim(
    "lemma.samuelson",
    "Samuelson's inequality",
    f"(n - m + 1)*(x[k] - {_CENTRE})^2 <= (n - m)*sum((x[i] - {_CENTRE})^2, i, m, n)",
    "m <= k <= n",
)


@samuelson.proof
def _(proof: Proof) -> None:
    one = proof.have("(x[k] - c)^2 <= sum((x[i] - c)^2, i, m, n)", "no term is negative")
    opened = proof.have(
        "(x[k] - c)^2 <= sum(x[i]^2, i, m, n) - 2*c*sum(x[i], i, m, n) + (n - m + 1)*c^2", by=one
    )
    proof.have(
        "(n - m + 1)*(x[k] - sum(x[i], i, m, n)/(n - m + 1))^2"
        " <= (n - m)*(sum(x[i]^2, i, m, n) - sum(x[i], i, m, n)^2/(n - m + 1))",
        "at the mean of the other terms",
        by=opened.at({c: "(sum(x[j], j, m, n) - x[k])/(n - m)"}),
        where="m < n",
    )
    single = proof.have("sum(x[i], i, m, n) = x[k]", where="n <= m")
    proof.have(f"x[k] - {_CENTRE} = 0", by=single, where="n <= m")
