"""Tails of the exponential series, and of the Poisson law"""

from gtproofs.derive import Proof, claim, integers, reals

FOR_THE_PROVER = True

d = integers("d")
a, z = reals("a z")
_TERM, _TILTED = "a^k/factorial(k)", "(a*z)^k/factorial(k)"
_TAIL = f"sum({_TERM}, k, d, inf)"

remainder = claim(
    "lemma.exp_remainder",
    "The remainder of the exponential series",
    f"{_TAIL} <= a^d*exp(a)/factorial(d)",
    ["d >= 0", "a >= 0"],
)


@remainder.proof
def _(proof: Proof) -> None:
    shifted = "sum(a^d*a^(k-d)/(factorial(d)*factorial(k-d)), k, d, inf)"
    with proof.given("k >= d"):
        apart = proof.have("factorial(d)*factorial(k-d) <= factorial(k)")
        each = proof.have(f"{_TERM} <= a^d*a^(k-d)/(factorial(d)*factorial(k-d))", by=apart)
    total = proof.have(f"{shifted} = a^d*exp(a)/factorial(d)")
    proof.have(f"{_TAIL} <= {shifted}", "term by term", by=[each, total])


upper_tail = claim(
    "lemma.poisson_upper_tail",
    "Chernoff's bound on the last terms of the exponential series",
    f"{_TAIL} <= (e*a/d)^d",
    "0 < a <= d",
)


@upper_tail.proof
def _(proof: Proof) -> None:
    with proof.given("z >= 1"):
        whole = proof.have(f"sum({_TILTED}, k, d, inf) <= exp(a*z)")
        each = proof.have(f"z^d*{_TAIL} <= sum({_TILTED}, k, d, inf)", "term by term")
        tilted = proof.have(f"z^d*{_TAIL} <= exp(a*z)", by=[each, whole])
    proof.have(upper_tail.statement[0], "the best tilt", by=tilted.at({z: d / a}))


lower_tail = claim(
    "lemma.poisson_lower_tail",
    "Chernoff's bound on the first terms of the exponential series",
    f"sum({_TERM}, k, 0, d) <= (e*a/d)^d",
    "1 <= d <= a",
)


@lower_tail.proof
def _(proof: Proof) -> None:
    head = f"sum({_TERM}, k, 0, d)"
    with proof.given("0 < z <= 1"):
        whole = proof.have(f"sum({_TILTED}, k, 0, d) <= exp(a*z)")
        each = proof.have(f"z^d*{head} <= sum({_TILTED}, k, 0, d)", "term by term")
        tilted = proof.have(f"z^d*{head} <= exp(a*z)", by=[each, whole])
    proof.have(lower_tail.statement[0], "the best tilt", by=tilted.at({z: d / a}))
