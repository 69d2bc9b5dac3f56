"""Functions of independent random variables"""

from typing import Any

from sympy import Abs, Add, Sum, exp

from gtproofs.derive import (
    Claim,
    Eq,
    ForAll,
    Independent,
    Le,
    Mean,
    Ne,
    Probability,
    Proof,
    Variance,
    claim,
    functionals,
    integers,
    random_sequences,
    reals,
    sequences,
    shipped_lemma,
)

f, g = functionals("f g")
X = random_sequences("X")
c, x, y = sequences("c x y")
i, k, n = integers("i k n")
a, b, M, s, t = reals("a b M s t")
_SQUARES = Sum(c[k] ** 2, (k, 1, n))
_INDEX, _INDICES = Le(1, k, n), Le(1, i, n)
_AGREE = ForAll(i, Eq(x[i], y[i]), _INDICES)
_AGREE_ELSEWHERE = ForAll(i, Eq(x[i], y[i]), [_INDICES, Ne(i, k)])


def _less(first: Any, second: Any) -> Any:
    """In this order, which is that of the shipped proofs."""
    return Add(first, -second, evaluate=False)


def _anywhere(*terms: Any) -> list[Any]:
    return []


def _between(*terms: Any) -> list[Any]:
    return [ForAll(i, [Le(a, each[i], b) for each in terms], _INDICES)]


def _of_independent(domain: Any) -> list[Any]:
    """f depends on the first n terms alone."""
    ends = [a <= b] * (domain is _between)
    reads = ForAll([x, y], Eq(f(x), f(y)), [*domain(x, y), _AGREE])
    return [Independent(X[i]), n >= 0, *ends, *domain(X), reads]


def _mcdiarmid(suffix: str, remark: str, domain: Any) -> Claim:
    changes = ForAll(
        [k, x, y], _less(f(x), f(y)) <= c[k], [_INDEX, *domain(x, y), _AGREE_ELSEWHERE]
    )
    events = _less(f(X), Mean(f(X))) >= t, _less(Mean(f(X)), f(X)) >= t
    stated = claim(
        f"lemma.mcdiarmid{suffix}",
        f"McDiarmid's bounded differences inequality{remark}",
        [Le(Probability(event), exp(-2 * t**2 / _SQUARES)) for event in events],
        [*_of_independent(domain), changes, _SQUARES > 0, t > 0],
    )

    @stated.proof
    def _(proof: Proof) -> None:
        reason = "Hoeffding's lemma for one variable at a time, and Chernoff's method"
        for tail in stated.statement[:2]:
            proof.have(tail, reason, by=shipped_lemma(f"functions.mcdiarmid{suffix}"))

    return stated


def _efron_stein(suffix: str, remark: str, domain: Any) -> Claim:
    ignores = ForAll([k, x, y], Eq(g(k, x), g(k, y)), [_INDEX, *domain(x, y), _AGREE_ELSEWHERE])
    bounds = [
        ForAll(x, Abs(f(x)) <= M, domain(x)),
        ForAll([k, x], Abs(g(k, x)) <= M, [_INDEX, *domain(x)]),
    ]
    errors = Mean(Sum(_less(f(X), g(k, X)) ** 2, (k, 1, n)))
    stated = claim(
        f"lemma.efron_stein{suffix}",
        f"The Efron-Stein inequality{remark}",
        Le(Variance(f(X)), errors),
        [*_of_independent(domain), ignores, *bounds],
        remark="g(k, x) is any guess at f(x) that does not look at the k-th term.",
    )

    @stated.proof
    def _(proof: Proof) -> None:
        proof.have(
            stated.statement[0],
            "the law of total variance, for one variable at a time",
            by=shipped_lemma(f"functions.efron_stein{suffix}"),
        )

    return stated


one_term = claim(
    "lemma.one_term",
    "Sums that differ in one term",
    Eq(Sum(x[i], (i, 1, n)) - Sum(y[i], (i, 1, n)), x[k] - y[k]),
    [_INDEX, _AGREE_ELSEWHERE],
)


@one_term.proof
def _(proof: Proof) -> None:
    before = proof.have("sum(x[i], i, 1, k - 1) = sum(y[i], i, 1, k - 1)", "term by term")
    after = proof.have("sum(x[i], i, k + 1, n) = sum(y[i], i, k + 1, n)", "term by term")
    proof.have(one_term.statement[0], by=[before, after])


mcdiarmid = _mcdiarmid("", "", _anywhere)
mcdiarmid_within = _mcdiarmid("_within", ", for variables in an interval", _between)
efron_stein = _efron_stein("", "", _anywhere)
efron_stein_within = _efron_stein("_within", ", for variables in an interval", _between)
