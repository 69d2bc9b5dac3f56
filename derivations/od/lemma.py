"""The Lemma (section III-A)"""

from sympy import Rational, exp

from gtproofs.derivations.lemmas.elementary import exp_tangent
from gtproofs.derivations.od._shared import (
    mean,
    n,
    x,
    y,
)
from gtproofs.derive import (
    Eq,
    F,
    Finding,
    Flaw,
    Le,
    Lt,
    Proof,
    SymbolSum,
    Witness,
    at_most,
    claim,
    equals,
    erratum,
    less_than,
    pu,
)

_unseen = SymbolSum(pu * (1 - pu) ** n)

expectation = claim(
    "od.lemma.mean",
    "The expected missing mass",
    Eq(mean, _unseen),
    n >= 1,
    remark="A symbol of probability p is missed with probability (1-p)^n.",
)

lower_printed = erratum(
    "od.lemma.lower",
    "The Lemma, lower bound",
    Lt((1 - x) ** n * F(x), mean),
    [Le(0, x, 1), n >= 1],
    finding=Finding(
        Flaw.MISPRINT,
        "The inequality is printed as strict, but its sides are equal for a uniform distribution"
        " on m symbols at x = 1/m.",
        "It holds with <=, which is what the proof shows and all that Theorem 1 uses.",
        place="Section III-A",
        printed=r"$(1-x)^n F(x) < \mathbf{E}[M_n]$",
        should_read=r"$(1-x)^n F(x) \le \mathbf{E}[M_n]$",
        depends_on="one symbol of a transcription",
        pedantic=True,
    ),
    witness=Witness({n: 1, x: Rational(1, 2)}, p=[1, 1]),
)


lower = claim(
    "od.lemma.lower.corrected",
    "The Lemma, lower bound, corrected",
    Le((1 - x) ** n * F(x), mean),
    [Le(0, x, 1), n >= 1],
)


@lower.proof
def _(proof: Proof) -> None:
    proof.chain(
        (1 - x) ** n * F(x),
        at_most(_unseen, "(1-p)^n is at least (1-x)^n for p <= x, and at least 0 for p > x"),
        equals(mean, by=expectation),
    )


upper = claim(
    "od.lemma.upper",
    "The Lemma, upper bound",
    Lt(mean, (1 - y) ** n + F(y)),
    [Le(0, y, 1), n >= 1],
    remark="The printed proof writes <=. It is strict because it is so at every symbol.",
)


@upper.proof
def _(proof: Proof) -> None:
    proof.chain(
        mean,
        equals(_unseen, by=expectation),
        less_than(
            (1 - y) ** n + F(y), "(1-p)^n is below 1 for p <= y, and below (1-y)^n for p > y"
        ),
    )


unseen = claim(
    "od.lemma.unseen",
    "The chance of missing a symbol",
    Le((1 - y) ** n, exp(-n * y), 1 / (n * y)),
    [y > 0, y <= 1, n >= 1],
)


@unseen.proof
def _(proof: Proof) -> None:
    proof.chain(
        (1 - y) ** n,
        at_most(exp(-y) ** n, "1 - y <= exp(-y)", by=exp_tangent.at({x: -y})),
        equals(exp(-n * y)),
    )
    proof.have(Le(exp(-n * y), 1 / (n * y)), "z <= exp(z)", by=exp_tangent.at({x: n * y}))
