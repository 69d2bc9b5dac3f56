"""The empirical distribution"""

from typing import Any

from sympy import Abs, Expr, Sum, binomial, log, sqrt

from gtproofs.derivations.field._shared import A_SYMBOL, AT_MOST_M, H, j, m, n, size, x
from gtproofs.derivations.lemmas.elementary import log_tangent
from gtproofs.derive import (
    Count,
    Eq,
    IsDefined,
    Le,
    Mean,
    Phi,
    Proof,
    SymbolSum,
    at_most,
    claim,
    define,
    equals,
    pu,
)

H_hat = define("H_hat", [n], Sum(Phi(n, j) * j / n * log(n / j), (j, 1, n)), r"H(\hat{p}_{#1})")


def _averaged(term: Any, start: int = 1) -> Expr:
    return Sum(binomial(n, j) * pu**j * (1 - pu) ** (n - j) * term, (j, start, n))


plug_in = claim(
    "field.plug_in",
    "The bias of its entropy (Paninski, 2003)",
    Le(0, H() - Mean(H_hat(n)), log(1 + (m - 1) / n)),
    [n >= 1, m >= 1, AT_MOST_M],
)


@plug_in.proof
def _(proof: Proof) -> None:
    share, c = j / n, 1 + (m - 1) / n
    term, first, second = share * log(n / j), _averaged(share), _averaged(share**2)
    with proof.given(*A_SYMBOL):
        moments = [
            proof.have(Le(_averaged(1), 1), "the binomial theorem"),
            proof.have(Eq(first, pu), "the binomial mean"),
            proof.have(Eq(second, pu**2 + pu * (1 - pu) / n), "the binomial variance"),
        ]
        with proof.given(Le(1, j, n)):
            above = proof.have(
                Le(term, pu - share * (1 + log(pu))), by=log_tangent.at({x: pu / share})
            )
            below = proof.have(
                Le(share * (1 - log(pu) - log(c)) - share**2 / (pu * c), term),
                by=log_tangent.at({x: share / (pu * c)}),
            )
        upper = proof.chain(
            _averaged(term),
            at_most(pu * _averaged(1) - (1 + log(pu)) * first, "term by term", by=above),
            at_most(-pu * log(pu), by=moments),
        )
        lower = proof.chain(
            pu * (1 - log(pu) - log(c)) - (pu + (1 - pu) / n) / c,
            equals((1 - log(pu) - log(c)) * first - second / (pu * c), by=moments),
            at_most(_averaged(term), "term by term", by=below),
        )
    proof.have(Le(Mean(H_hat(n)), H()), "Jensen's inequality", by=upper)
    proof.chain(
        H() - Mean(H_hat(n)),
        at_most(log(c) - 1 + (1 + (size() - 1) / n) / c, "the chi-squared divergence", by=lower),
        at_most(log(c)),
    )


distance = define("distance", [n], SymbolSum(Abs(Count(n) / n - pu)), r"\| \hat{p}_{#1} - p \|_1")
_roots = SymbolSum(sqrt(pu))

l1 = claim(
    "field.l1",
    "Its distance from the truth (folklore; Devroye, 1983)",
    Le(Mean(distance(n)), _roots / sqrt(n)),
    [n >= 1, IsDefined(_roots)],
)


@l1.proof
def _(proof: Proof) -> None:
    error, scale = j / n - pu, sqrt(pu / n)
    with proof.given(*A_SYMBOL):
        parabola = proof.have(Le(Abs(error), scale / 2 + error**2 / (2 * scale)))
        moments = [
            proof.have(Eq(_averaged(1, 0), 1), "the binomial theorem"),
            proof.have(Eq(_averaged(error**2, 0), pu * (1 - pu) / n), "the binomial variance"),
        ]
        each = proof.chain(
            _averaged(Abs(error), 0),
            at_most(
                scale * _averaged(1, 0) / 2 + _averaged(error**2, 0) / (2 * scale), by=parabola
            ),
            at_most(sqrt(pu) / sqrt(n), by=moments),
        )
    proof.have(l1.statement[0], "the binomial law", by=each)


l1_support = claim(
    "field.l1.support",
    "The same, with at most m symbols",
    Le(_roots / sqrt(n), sqrt(m / n)),
    [n >= 1, AT_MOST_M],
)


@l1_support.proof
def _(proof: Proof) -> None:
    whole = proof.have(Eq(SymbolSum(pu), 1))
    square = proof.chain(
        _roots**2, at_most(size() * SymbolSum(pu), "Cauchy-Schwarz"), at_most(m, by=whole)
    )
    proof.have(l1_support.statement[0], "take roots", by=square)
