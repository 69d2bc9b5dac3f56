"""Summation"""

from gtproofs.derive import Proof, claim, integers, reals, sequences

FOR_THE_PROVER = True

i, k, m, n = integers("i k m n")
a, b, c, p, t, u = reals("a b c p t u")
x, y = sequences("x y")

telescoping = claim(
    "lemma.telescoping",
    "A telescoping sum",
    "sum(x[i], i, m, n) = y[n+1] - y[m]",
    ["m <= n + 1", "x[i] = y[i+1] - y[i] for m <= i <= n"],
)


_SQUARES = "(sum(x[i], i, m, n)^2 - sum(x[i]^2, i, m, n))/2"

earlier_pairs = claim(
    "lemma.pairs_below",
    "The products of pairs of terms, below the diagonal",
    f"sum(sum(x[i]*x[j], j, m, i - 1), i, m, n) = {_SQUARES}",
    "m <= n + 1",
)

later_pairs = claim(
    "lemma.pairs_above",
    "The products of pairs of terms, above the diagonal",
    f"sum(sum(x[i]*x[j], j, i + 1, n), i, m, n) = {_SQUARES}",
    "m <= n + 1",
)


@later_pairs.proof
def _(proof: Proof) -> None:
    whole, running = "sum(x[j], j, m, n)", "sum(x[i]*sum(x[j], j, m, i), i, m, n)"
    with proof.given("m <= i <= n"):
        common = proof.have("sum(x[i]*x[j], j, i + 1, n) = x[i]*sum(x[j], j, i + 1, n)")
        rest = proof.have(
            f"sum(x[i]*x[j], j, i + 1, n) = x[i]*{whole} - x[i]*sum(x[j], j, m, i)", by=common
        )
    proof.have(
        f"sum(sum(x[i]*x[j], j, i + 1, n), i, m, n) = {whole}^2 - {running}",
        "term by term",
        by=rest,
    )
    proof.have(f"2*{running} = {whole}^2 + sum(x[i]^2, i, m, n)", "by induction")


_PARTIAL = "sum(x[j], j, m, i)"
_FALLING = ["m <= n", "y[i+1] <= y[i] for m <= i <= n - 1", "y[n] >= 0"]

abel_upper = claim(
    "lemma.abel",
    "Abel's inequality",
    "sum(x[i]*y[i], i, m, n) <= c*y[m]",
    [*_FALLING, f"{_PARTIAL} <= c for m <= i <= n"],
)


@abel_upper.proof
def _(proof: Proof) -> None:
    with proof.given("m <= k <= n"):
        parts = proof.have(
            "sum(x[i]*y[i], i, m, k) <= c*y[m] + y[k]*(sum(x[i], i, m, k) - c)", "by induction"
        )
    proof.have("sum(x[i]*y[i], i, m, n) <= c*y[m]", by=parts.at({k: n}))


abel_lower = claim(
    "lemma.abel_lower",
    "Abel's inequality, from below",
    "c*y[m] <= sum(x[i]*y[i], i, m, n)",
    [*_FALLING, f"c <= {_PARTIAL} for m <= i <= n"],
)


@abel_lower.proof
def _(proof: Proof) -> None:
    with proof.given("m <= k <= n"):
        parts = proof.have(
            "c*y[m] + y[k]*(sum(x[i], i, m, k) - c) <= sum(x[i]*y[i], i, m, k)", "by induction"
        )
    proof.have("c*y[m] <= sum(x[i]*y[i], i, m, n)", by=parts.at({k: n}))


product_difference = claim(
    "lemma.product_difference",
    "Products differ by no more than their factors do",
    "abs(prod(x[i], i, m, n) - prod(y[i], i, m, n)) <= sum(abs(x[i] - y[i]), i, m, n)",
    ["m <= n", "abs(x[i]) <= 1 for m <= i <= n", "abs(y[i]) <= 1 for m <= i <= n"],
)


@product_difference.proof
def _(proof: Proof) -> None:
    first, second = "prod(x[i], i, m, k)", "prod(y[i], i, m, k)"
    shrinks = proof.have("abs(a*u) <= abs(a)", where="abs(u) <= 1")
    step = proof.have(
        "abs(a*u - b*t) <= abs(a - b) + abs(u - t)",
        "change one factor at a time",
        by=[
            proof.have("abs(a + b) <= abs(a) + abs(b)").at({a: (a - b) * u, b: (u - t) * b}),
            shrinks.at({a: a - b}),
            shrinks.at({a: u - t, u: b}),
        ],
        where=["abs(u) <= 1", "abs(b) <= 1"],
    )
    with proof.given("m <= k <= n"):
        small = proof.have(f"abs({second}) <= 1", by=shrinks.at({a: second, u: y[k + 1]}))
        every = proof.have(
            f"abs({first} - {second}) <= sum(abs(x[i] - y[i]), i, m, k)",
            "by induction",
            by=[small, step.at({a: first, b: second, u: x[k + 1], t: y[k + 1]})],
        )
    proof.have(product_difference.statement[0], by=every.at({k: n}))


gronwall = claim(
    "lemma.gronwall",
    "The discrete Grönwall inequality",
    "x[n] <= c*(1 + b)^n",
    ["n >= 0", "b >= 0", "x[k] <= c + b*sum(x[j], j, 0, k - 1) for 0 <= k <= n"],
)


@gronwall.proof
def _(proof: Proof) -> None:
    whole = "c + b*sum(x[j], j, 0, k - 1) <= c*(1 + b)^k"
    every = proof.have(whole, "by induction", where="0 <= k <= n")
    proof.have("x[n] <= c*(1 + b)^n", by=every.at({k: n}))


_AVERAGE = "(sum(x[j], j, 1, i)/i)"

hardy = claim(
    "lemma.hardy",
    "Hardy's inequality",
    f"sum({_AVERAGE}^p, i, 1, n) <= (p/(p-1))^p*sum(x[i]^p, i, 1, n)",
    ["n >= 1", "p > 1", "x[i] >= 0 for 1 <= i <= n"],
)


@hardy.proof
def _(proof: Proof) -> None:
    young = proof.have("p*a*b^(p-1) <= a^p + (p-1)*b^p", "Young", where=["a >= 0", "b >= 0"])
    with proof.given("a >= 0", "b >= 0", "u >= 0", "t >= 0", "(t + 1)*b = t*a + u"):
        last = proof.have(
            "(p-1)*b^p + (t + 1)*b^p - t*a^p <= p*u*b^(p-1)",
            by=[young, proof.have("u*b^(p-1) = (t + 1)*b^p - t*a*b^(p-1)")],
        )
        split = proof.have(
            "p^2/(p-1)*u*b^(p-1) <= (p/(p-1))^p*u^p + (p-1)*b^p",
            by=young.at({a: p * u / (p - 1)}),
        )
        step = proof.have(
            "b^p + p/(p-1)*((t + 1)*b^p - t*a^p) <= (p/(p-1))^p*u^p", by=[last, split]
        )
    before, after = "sum(x[j], j, 1, k)/k", "(sum(x[j], j, 1, k) + x[k+1])/(k + 1)"
    with proof.given("1 <= k <= n"):
        stronger = proof.have(
            f"sum({_AVERAGE}^p, i, 1, k) + p/(p-1)*k*({before})^p"
            " <= (p/(p-1))^p*sum(x[i]^p, i, 1, k)",
            "by induction",
            by=[
                step.at({a: before, b: after, u: x[k + 1], t: k}),
                step.at({a: 0, b: x[1], u: x[1], t: 0}),
            ],
        )
    proof.have(hardy.statement[0], by=stronger.at({k: n}))


carleman = claim(
    "lemma.carleman",
    "Carleman's inequality",
    "sum(prod(x[j], j, 1, i)^(1/i), i, 1, n) <= e*sum(x[i], i, 1, n)",
    ["n >= 1", "x[i] > 0 for 1 <= i <= n"],
)


@carleman.proof
def _(proof: Proof) -> None:
    tangent = proof.have("exp(b)*(1 + a - b) <= exp(a)", "exp lies above its tangents")
    step = proof.have(
        "(t + 2)*exp(b) - t*exp(a) <= exp(c + 1)",
        by=[tangent, tangent.at({a: c + 1})],
        where=["t >= 0", "(t + 1)*b = t*a + c"],
    )
    logs = "sum(log(x[j]), j, 1, k)"
    before, after = f"{logs}/k", f"({logs} + log(x[k+1]))/(k + 1)"
    means = "sum(exp(sum(log(x[j]), j, 1, i)/i), i, 1, {})"
    with proof.given("1 <= k <= n"):
        stronger = proof.have(
            f"{means.format('k')} + k*exp({before}) <= e*sum(x[i], i, 1, k)",
            "by induction",
            by=step.at({a: before, b: after, c: "log(x[k+1])", t: k}),
        )
    proof.have(f"{means.format('n')} <= e*sum(x[i], i, 1, n)", by=stronger.at({k: n}))
    proof.have(f"sum(prod(x[j], j, 1, i)^(1/i), i, 1, n) = {means.format('n')}", "term by term")
