"""Conclusion (section IV)"""

from sympy import Sum, log

from gtproofs.derivations.od._shared import G, j, n, singletons, x
from gtproofs.derive import (
    Eq,
    Indicator,
    Le,
    Phi,
    Proof,
    by_rule,
    claim,
    define,
    empty_sum,
    equals,
    last_term,
    note,
    split_sum,
)

precisely = note(
    "od.concl.precisely",
    "Good-Turing works precisely for heavy tails",
    "This is an interpretation, and says more than the theorems do. Good-Turing's guarantees hold"
    " for every distribution. The second corollary shows that no one trivial estimator serves all"
    " distributions of rate below 1, not that each such distribution defeats every one. Zipf's"
    " law as quoted, with exponent 1, needs a finite support, and then has an infinite rate.",
)

_term = j * Phi(n, j) / n * Indicator(j / n <= x)
empirical = define("Fhat", [n, x], Sum(_term, (j, 1, n)), r"\hat{F}_{#1}\left(#2\right)")
estimated_rate = define("rhohat", [n], -log(empirical(n, 1 / n)) / log(n), r"\hat{\rho}_{#1}")


identity = claim(
    "od.concl.identity",
    "The empirical accrual function at 1/n is Good-Turing",
    Eq(empirical(n, 1 / n), G(n)),
    n >= 1,
    remark="It holds on every sample. A symbol seen j times has empirical probability j/n.",
)


@identity.proof
def _(proof: Proof) -> None:
    term = _term.subs(x, 1 / n)
    once, more, none = (Sum(term, (j, *limits)) for limits in ((1, 1), (2, n), (1, 0)))
    first = proof.have(Eq(once, G(n)), by=[by_rule(last_term, once), by_rule(empty_sum, none)])
    rest = proof.have(Eq(more, 0), "j/n exceeds 1/n")
    proof.chain(
        empirical(n, 1 / n),
        equals(once + more, by=by_rule(split_sum, empirical(n, 1 / n), 1)),
        equals(G(n), "only the symbols seen once are counted", by=[first, rest]),
    )


plug_in = claim(
    "od.concl.identity.rate",
    "The estimated rate gives Good-Turing",
    Eq(n ** -estimated_rate(n), G(n)),
    [n >= 2, Le(1, singletons)],
    remark="The estimated rate has no value for n = 1, and is infinite if no symbol is seen once.",
)


@plug_in.proof
def _(proof: Proof) -> None:
    proof.have(Eq(n ** -estimated_rate(n), G(n)), by=identity)
