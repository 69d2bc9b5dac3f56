"""Two infinite alphabets"""

from typing import Any

from sympy import Expr, Rational, exp, sqrt

from gtproofs.derivations.field._shared import A_SYMBOL, M0, j, n
from gtproofs.derivations.od import geometric, lemma, power_laws
from gtproofs.derivations.od._shared import q, s, x
from gtproofs.derive import (
    BigTheta,
    F,
    Geometric,
    Indicator,
    Le,
    Mean,
    PowerLaw,
    Proof,
    SymbolSum,
    at_most,
    claim,
    equals,
    pu,
)

zipf_bounds = claim(
    "field.zipf.bounds",
    "The power law of exponent 2, with explicit constants",
    Le(1 / (12 * sqrt(n)), Mean(M0), 5 / sqrt(n)),
    [n >= 1, PowerLaw(2)],
)


def _below(level: Any) -> Expr:
    """The part of the expected missing mass that is due to probabilities up to level/n."""
    return SymbolSum(pu * (1 - pu) ** n * Indicator(pu <= level / n))


@zipf_bounds.proof
def _(proof: Proof) -> None:
    half, envelope = 1 / (2 * n), power_laws.envelope.at({s: 2})
    proof.chain(
        1 / (12 * sqrt(n)),
        at_most((1 - half) ** n * sqrt(half) / 4, "Bernoulli's inequality"),
        at_most((1 - half) ** n * F(half), by=power_laws.envelope.at({s: 2, x: half})),
        at_most(Mean(M0), by=lemma.lower.at({x: half})),
    )
    accrued = proof.have(Le(F(x), 2 * sqrt(x)), by=envelope, where=x > 0)
    bound = Le(_below(j), (5 - 3 / j) / sqrt(n))
    first = proof.chain(
        _below(1), at_most(F(1 / n)), at_most(2 / sqrt(n), by=accrued.at({x: 1 / n}))
    )
    with proof.given(j >= 1, bound):
        missed = proof.have(Le((1 - pu) ** n, exp(-j)), where=[*A_SYMBOL, j / n < pu])
        step = proof.chain(
            _below(j + 1),
            at_most(_below(j) + exp(-j) * F((j + 1) / n), "the next layer", by=missed),
            at_most(
                _below(j) + 2 * exp(-j) * sqrt(j + 1) / sqrt(n), by=accrued.at({x: (j + 1) / n})
            ),
            at_most(
                (5 - 3 / (j + 1)) / sqrt(n),
                by=proof.have(Le(2 * exp(-j) * sqrt(j + 1), 3 / j - 3 / (j + 1))),
            ),
        )
    layers = proof.induction(bound, j, 1, first, step)
    proof.chain(Mean(M0), equals(_below(n)), at_most(5 / sqrt(n), by=layers.at({j: n})))


zipf = claim(
    "field.zipf",
    "The power law of exponent 2 (Karlin, 1967)",
    BigTheta(Mean(M0), 1 / sqrt(n), n),
    PowerLaw(2),
)


@zipf.proof
def _(proof: Proof) -> None:
    proof.have(zipf.statement[0], by=zipf_bounds)


halving = claim(
    "field.geometric",
    "Probabilities that halve: the missing mass is not o(1/n)",
    Le(1 / (4 * n), Mean(M0)),
    [n >= 1, Geometric(Rational(1, 2))],
)


@halving.proof
def _(proof: Proof) -> None:
    half = 1 / (2 * n)
    proof.chain(
        1 / (4 * n),
        at_most((1 - half) ** n * half, "Bernoulli's inequality"),
        at_most((1 - half) ** n * F(half), by=geometric.floor.at({q: Rational(1, 2), x: half})),
        at_most(Mean(M0), by=lemma.lower.at({x: half})),
    )
