"""The expected missing mass"""

from sympy import E, Sum, binomial, exp, log

from gtproofs.derivations.field._shared import A_SYMBOL, AT_MOST_M, M0, G, H, a, j, m, n, s, size, x
from gtproofs.derivations.lemmas.elementary import exp_tangent
from gtproofs.derive import (
    Eq,
    IsDefined,
    Le,
    Mean,
    Phi,
    Proof,
    SymbolSum,
    at_most,
    claim,
    equals,
    pu,
)

_unseen = SymbolSum(pu * (1 - pu) ** n)

support = claim(
    "field.support",
    "At most m symbols (Berend and Kontorovich, 2012)",
    Le(Mean(M0), m / (E * n)),
    [n >= 1, AT_MOST_M],
)


@support.proof
def _(proof: Proof) -> None:
    proof.chain(
        Mean(M0),
        equals(_unseen, "the binomial law"),
        at_most(size() / (E * n), "the peak of p exp(-np)"),
        at_most(m / (E * n)),
    )


tangent = claim(
    "field.small_n.tangent",
    "A tangent to x exp(-x)",
    Le(x * exp(-x), exp(-a) * (a**2 + (1 - a) * x)),
    [x >= 0, Le(0, a, 1)],
)


@tangent.proof
def _(proof: Proof) -> None:
    line = a**2 + (1 - a) * x
    proof.chain(
        x * exp(-x),
        at_most(line * (1 + x - a) * exp(-x), "the difference is a square"),
        at_most(line * exp(x - a) * exp(-x), by=exp_tangent.at({x: x - a})),
        equals(exp(-a) * line),
    )


small_n = claim(
    "field.small_n",
    "No more draws than symbols (Berend and Kontorovich, 2012)",
    Le(Mean(M0), exp(-n / m)),
    [Le(1, n, m), AT_MOST_M],
)


@small_n.proof
def _(proof: Proof) -> None:
    each = proof.chain(
        pu * (1 - pu) ** n,
        at_most(pu * exp(-n * pu)),
        at_most(exp(-n / m) * (n / m**2 + (1 - n / m) * pu), by=tangent.at({x: n * pu, a: n / m})),
        where=A_SYMBOL,
    )
    proof.chain(
        Mean(M0),
        equals(_unseen, "the binomial law"),
        at_most(exp(-n / m) * (n * size() / m**2 + 1 - n / m), "term by term", by=each),
        at_most(exp(-n / m)),
    )


_harmonic = Sum(1 / j, (j, 1, n))

entropy = claim(
    "field.entropy",
    "Finite entropy (Berend, Kontorovich and Zagdanski, 2017)",
    Le(Mean(M0), H() / _harmonic),
    [n >= 1, IsDefined(H())],
)


@entropy.proof
def _(proof: Proof) -> None:
    each = proof.chain(
        (1 - pu) ** n * _harmonic,
        at_most(Sum((1 - pu) ** j / j, (j, 1, n)), "term by term"),
        at_most(-log(pu), "the series of the logarithm"),
        where=A_SYMBOL,
    )
    proof.chain(
        Mean(M0) * _harmonic,
        equals(_unseen * _harmonic, "the binomial law"),
        at_most(H(), "term by term", by=each),
    )
    proof.have(Le(1, _harmonic))


entropy_log = claim(
    "field.entropy.log",
    "Finite entropy, with a logarithm",
    Le(Mean(M0), H() / log(n)),
    [n >= 2, IsDefined(H())],
)


@entropy_log.proof
def _(proof: Proof) -> None:
    known = [proof.have(Le(0, H())), proof.have(Le(log(n), _harmonic))]
    proof.chain(Mean(M0), at_most(H() / _harmonic, by=entropy), at_most(H() / log(n), by=known))


bias = claim(
    "field.bias",
    "The bias of Good-Turing (McAllester and Schapire, 2000)",
    Le(0, Mean(G - M0), 1 / n),
    n >= 1,
)


@bias.proof
def _(proof: Proof) -> None:
    exact = SymbolSum(pu**2 * (1 - pu) ** (n - 1))
    proof.have(Eq(Mean(G - M0), exact), "the binomial law")
    proof.have(Le(0, exact))
    proof.have(Le(exact, 1 / n), "term by term")


_signed = (-1) ** (j - 1)

alternating = claim(
    "field.alternating",
    "An alternating sum of counts (Lee and Böhme, 2024)",
    Eq(Mean(M0), Sum(_signed * Mean(Phi(n, j)) / binomial(n, j), (j, 1, n)) + (-1) ** n * s(n + 1)),
    n >= 1,
)


@alternating.proof
def _(proof: Proof) -> None:
    geometric = Sum(_signed * pu**j * (1 - pu) ** (n - j), (j, 1, n))
    each = proof.have(
        Eq(pu * (1 - pu) ** n, geometric + (-1) ** n * pu ** (n + 1)),
        "a geometric sum",
        where=A_SYMBOL,
    )
    proof.chain(
        Mean(M0),
        equals(SymbolSum(geometric) + (-1) ** n * s(n + 1), "the binomial law", by=each),
        equals(alternating.statement[0].rhs, "the binomial law again"),
    )
