from dataclasses import replace

import pytest
import sympy
from sympy import Rational, log

from gtproofs.claims.describing import counterexample
from gtproofs.claims.hints import case_of
from gtproofs.claims.model import standing
from gtproofs.derive import (
    Eq,
    Le,
    Lt,
    Mass,
    Mean,
    PairSum,
    Phi,
    Probability,
    Sup,
    SymbolSum,
    Uniform,
    Witness,
    integers,
    pu,
    pv,
    reals,
)
from gtproofs.kernel import terms
from gtproofs.logic import accrual as features
from gtproofs.refuter.testing import BRIEF, SAFETY_NET, THOROUGH, Outcome, Tester
from gtproofs.syntax.notation import to_term

n, k, m = integers("n k m")
x, y, c = reals("x y c")
f = sympy.Function("f")
RISK = Mean(((k + 1) * Phi(n, k + 1) / n - Mass(n, k)) ** 2)
QUICK = replace(BRIEF, seconds=0)


def is_sympy(formula):
    return isinstance(formula, sympy.Basic)


def about(goal, *where, seed=0):
    return Tester(
        [to_term(goal)], [*map(to_term, where), *standing(*filter(is_sympy, (goal, *where)))], seed
    )


def witness(goal, *where):
    tester = about(goal, *where)
    return counterexample(tester.run(THOROUGH).failure, [goal], tester.hypotheses).to_json()


@pytest.mark.parametrize(
    ("goal", "where", "expected"),
    [
        (Le(x, x**2), [x > 0], {"x": "1/2"}),
        (Le(n**2, 50 * n), [n >= 0], {"n": "51"}),
        (Le(0, 1 / (n - 2 * k) ** 2), [k >= 3, n >= k], {"k": "3", "n": "6"}),
        (Le(SymbolSum(pu**2), Rational(1, 2)), [], {"p": "(1)"}),
        (Le(Mean(Phi(n, 2)), 1), [n >= 1], {"n": "5", "p": "(1/4, 1/4, 1/4, 1/4)"}),
        (Eq(Phi(n, 1), n), [n >= 1], {"n": "2", "p": "(1)", "counts": "(2,)"}),
        (Le(PairSum(pu * pv * f(pu)), Sup(f(x), x, 0, 1)), [], {"f(x)": "-1", "p": "(1)"}),
    ],
)
def test_witnesses_are_small(goal, where, expected):
    assert witness(goal, *where) == expected


def test_a_risk_bound_that_fails_only_at_large_n_is_caught():
    # n times the worst risk tends to 0.60804, so this holds up to some thousands of draws.
    found = witness(Le(RISK.subs(k, 0), Rational(607, 1000) / n + 5 / n**2), n >= 1)
    assert 1000 < int(found["n"]) < 10**5 and found["p"].startswith("uniform on")


def test_a_true_risk_bound_passes_the_same_cases_on_every_run():
    bound = (Le(RISK, (k + 1) / n), n >= 1, k >= 0, k <= n)
    first, again = (about(*bound).run(QUICK) for _ in range(2))
    assert first == again and not first.failure and first.passed > QUICK.cases / 2


def test_the_cases_reach_every_edge():
    cases = about(Le(RISK, 1), n >= 1, k >= 0, k <= n).cases.drawn()
    pairs = [
        [next_case.integers[to_term(v)] for v in (n, k)]
        for next_case, _ in zip(cases, range(300), strict=False)
    ]
    inside = [(size, index) for size, index in pairs if size >= max(index, 6)]
    assert {0, 1, 2} <= {size - 2 * index for size, index in inside}
    assert {0, 1} <= {size - index for size, index in inside} & {index for _, index in inside}


def test_cases_that_cannot_be_settled_are_not_passes():
    trial = about(Eq(log(x * y), log(x) + log(y)), x > 1, y > 1).run(QUICK)
    assert trial.passed == 0 and trial.outcomes[Outcome.UNSETTLED] == QUICK.cases


@pytest.mark.parametrize(
    "where",
    [
        [Uniform(m), m >= 40],
        [Eq(c, Mean(Mass(n, 0))), n >= 3],
        [Lt(Probability(Mass(n, 0) > 0), c), c < 2, n >= 1],
        [Eq(Phi(n, 1), 0), n >= 3],
        [Le(Sup(f(x), x, 0, 1), c)],
        [log(n) >= 15],
    ],
)
def test_narrow_hypotheses_are_met(where):
    assert about(Le(0, n**2), *where).run(SAFETY_NET).passed >= 2


def test_fitting_a_hypothesis_never_writes_out_a_vast_number():
    cases = about(Le(0, c), Le(SymbolSum(pu) * 3**n, c)).cases
    assert cases.fitted(case_of(Witness({n: 10**9, c: 0}))).values[to_term(c)] is terms.ZERO


RATE = features.LOWER_RATE


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ([x > 1, x < 0], False),
        ([2 * n > 1, 3 * n < 2], False),
        ([SymbolSum(pu**2) > 1], False),
        ([Uniform(2), Uniform(3)], False),
        ([terms.lt(RATE, 1), terms.lt(2, RATE)], False),
        ([terms.lt(RATE, 1)], True),
        ([Uniform(n), terms.lt(RATE, terms.HALF)], False),
        ([terms.lt(1, RATE)], False),  # no finite lower rate exceeds 1
        ([Eq(x**2, 2)], True),
    ],
)
def test_whether_a_domain_has_a_point(where, expected):
    assert bool(about(Le(0, x**2), *where).example()) is expected


def test_a_hint_is_only_a_hint():
    tester = about(Le(Mean(Mass(n, 0)), 1 / n), n >= 1)

    def follow(values, p=()):
        return tester.follow(case_of(Witness(values, p)), bool(p))

    assert follow({n: 2}, [1] * 10).sides == (
        terms.number(81).data / 100,
        terms.HALF.data,
    )
    assert follow({n: 7}).example.point == {to_term(n): terms.number(7)}
    assert follow({n: 2}, [1, 1]) is None
    assert follow({n: 0}, [1, 1]) is None
