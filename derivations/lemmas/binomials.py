"""Binomial sums and their tails"""

from sympy import Rational

from gtproofs.derive import Proof, claim, integers, reals

FOR_THE_PROVER = True

d, n = integers("d n")
a, b, p, z = reals("a b p z")
_TERM = "binomial(n, k)*a^k*b^(n-k)"
_MASS = "binomial(n, k)*p^k*(1-p)^(n-k)"

binomial_theorem = claim(
    "lemma.binomial_theorem", "The binomial theorem", f"sum({_TERM}, k, 0, n) = (a + b)^n", "n >= 0"
)

reciprocal_moment = claim(
    "lemma.binomial_reciprocal",
    "The binomial theorem, integrated",
    f"(n + 1)*a*sum({_TERM}/(k + 1), k, 0, n) = (a + b)^(n+1) - b^(n+1)",
    "n >= 0",
)

tilted_head = claim(
    "lemma.binomial_tilt",
    "The first terms of a binomial sum, by tilting",
    f"z^d*sum({_TERM}, k, 0, d) <= (a*z + b)^n",
    ["0 <= d <= n", "a >= 0", "b >= 0", "0 < z <= 1"],
)


@tilted_head.proof
def _(proof: Proof) -> None:
    tilted = "binomial(n, k)*(a*z)^k*b^(n-k)"
    proof.have(f"z^d*sum({_TERM}, k, 0, d) <= sum({tilted}, k, 0, d)", "term by term")
    proof.have(f"sum({tilted}, k, 0, d) <= sum({tilted}, k, 0, n)", "no term is negative")
    proof.have(f"sum({tilted}, k, 0, n) = (a*z + b)^n", by=binomial_theorem.at({a: a * z}))


lower_tail = claim(
    "lemma.binomial_lower_tail",
    "Chernoff's bound on the first terms of a binomial sum",
    f"sum({_TERM}, k, 0, d) <= n^n*a^d*b^(n-d)/(d^d*(n-d)^(n-d))",
    ["n >= 1", "d >= 0", "a > 0", "b > 0", "d*(a + b) <= n*a"],
)


@lower_tail.proof
def _(proof: Proof) -> None:
    (statement,) = lower_tail.statement
    below = proof.have("d < n")
    proof.have(statement, "one term", where="d <= 0")
    with proof.given("d > 0"):
        best = d * b / ((n - d) * a)
        proof.have(statement, "the best tilt", by=[below, tilted_head.at({z: best})])


upper_tail = claim(
    "lemma.binomial_upper_tail",
    "Chernoff's bound on the last terms of a binomial sum",
    f"sum({_TERM}, k, d, n) <= n^n*a^d*b^(n-d)/(d^d*(n-d)^(n-d))",
    ["n >= 1", "d <= n", "a > 0", "b > 0", "n*a <= d*(a + b)"],
)


@upper_tail.proof
def _(proof: Proof) -> None:
    reverse = "sum(binomial(n, k)*b^k*a^(n-k), k, 0, n - d)"
    proof.have("d > 0")
    proof.have(f"sum({_TERM}, k, d, n) = {reverse}", "in reverse", by=proof.have("d >= 0"))
    proof.have(
        f"{reverse} <= n^n*a^d*b^(n-d)/(d^d*(n-d)^(n-d))", by=lower_tail.at({a: b, b: a, d: n - d})
    )


sauer = claim(
    "lemma.binomial_head",
    "The first binomial coefficients, as in the Sauer-Shelah lemma",
    "sum(binomial(n, k), k, 0, d) <= (e*n/d)^d",
    "1 <= d <= n",
)


@sauer.proof
def _(proof: Proof) -> None:
    proof.have(
        "(d/n)^d*sum(binomial(n, k), k, 0, d) <= (d/n + 1)^n",
        by=tilted_head.at({a: 1, b: 1, z: d / n}),
    )
    proof.have("(d/n + 1)^n <= exp(d)")


_CHERNOFF = "n^n*p^d*(1-p)^(n-d)/(d^d*(n-d)^(n-d))"

chernoff_hoeffding = claim(
    "lemma.chernoff_hoeffding",
    "Hoeffding's bound is weaker than Chernoff's",
    f"{_CHERNOFF} <= exp(-2*(d - n*p)^2/n)",
    ["n >= 1", "0 <= d <= n", "0 < p < 1"],
)


@chernoff_hoeffding.proof
def _(proof: Proof) -> None:
    (statement,) = chernoff_hoeffding.statement
    pinsker = proof.have(
        "2*(z - p)^2 <= z*log(z/p) + (1-z)*log((1-z)/(1-p))", "Pinsker", where="0 < z < 1"
    )
    proof.have(statement, by=pinsker.at({z: d / n}), where="0 < d < n")
    proof.have(statement, by=proof.have("2*p^2 <= -log(1-p)"), where="d <= 0")
    proof.have(statement, by=proof.have("2*(1-p)^2 <= -log(p)"), where="n <= d")


hoeffding_lower = claim(
    "lemma.binomial_hoeffding_lower",
    "Hoeffding's bound on the lower tail of a binomial law",
    f"sum({_MASS}, k, 0, d) <= exp(-2*(d - n*p)^2/n)",
    ["n >= 1", "0 <= d <= n*p", "0 < p < 1"],
)

hoeffding_half = claim(
    "lemma.binomial_hoeffding_half",
    "Hoeffding's bound on the first binomial coefficients",
    "sum(binomial(n, k), k, 0, d) <= 2^n*exp(-2*(d - n/2)^2/n)",
    ["n >= 1", "0 <= d <= n/2"],
)


@hoeffding_half.proof
def _(proof: Proof) -> None:
    proof.have(
        "sum(binomial(n, k), k, 0, d)/2^n <= exp(-2*(d - n/2)^2/n)",
        by=hoeffding_lower.at({p: Rational(1, 2)}),
    )


hoeffding_upper = claim(
    "lemma.binomial_hoeffding_upper",
    "Hoeffding's bound on the upper tail of a binomial law",
    f"sum({_MASS}, k, d, n) <= exp(-2*(d - n*p)^2/n)",
    ["n >= 1", "n*p <= d <= n", "0 < p < 1"],
)


@hoeffding_lower.proof
def _(proof: Proof) -> None:
    proof.have(f"sum({_MASS}, k, 0, d) <= {_CHERNOFF}", by=lower_tail.at({a: p, b: 1 - p}))
    proof.have(chernoff_hoeffding.statement[0], by=[chernoff_hoeffding, proof.have("d <= n")])


@hoeffding_upper.proof
def _(proof: Proof) -> None:
    proof.have(f"sum({_MASS}, k, d, n) <= {_CHERNOFF}", by=upper_tail.at({a: p, b: 1 - p}))
    proof.have(chernoff_hoeffding.statement[0], by=[chernoff_hoeffding, proof.have("d >= 0")])


entropy_bound = claim(
    "lemma.binomial_entropy",
    "The first binomial coefficients, by the binary entropy",
    "sum(binomial(n, k), k, 0, d) <= exp(-n*(p*log(p) + (1-p)*log(1-p)))",
    ["n >= 0", "0 <= d <= n*p", "0 < p <= 1/2"],
)


@entropy_bound.proof
def _(proof: Proof) -> None:
    head = "sum(binomial(n, k), k, 0, d)"
    tilt = [proof.have("d <= n"), tilted_head.at({a: 1, b: 1, z: p / (1 - p)})]
    tilted = proof.have(f"{head} <= (p/(1-p) + 1)^n/(p/(1-p))^d", by=tilt)
    size = proof.have("(p/(1-p) + 1)^n/(p/(1-p))^d <= exp(-n*(p*log(p) + (1-p)*log(1-p)))")
    proof.have(entropy_bound.statement[0], by=[tilted, size])
