"""Claims about distributions, from their statement to a theorem for the verdict."""

import pytest
from sympy import Function, Rational, Sum, exp, log, sqrt

import gtproofs
from gtproofs.checking.discovery import Item
from gtproofs.checking.verdicts import verdict_on
from gtproofs.claims.runs import Run
from gtproofs.derive import (
    Count,
    Eq,
    Family,
    Finding,
    Flaw,
    IsDefined,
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
    Variance,
    Witness,
    at_most,
    claim,
    define,
    equals,
    erratum,
    integers,
    pu,
    pv,
    real_functions,
    reals,
)
from gtproofs.errors import InputError

n, k, j, m = integers("n k j m")
x, y, t, C = reals("x y t C")
f, HALF = Function("f"), Rational(1, 2)
M0, FOUND = Mass(n, 0), Finding(Flaw.FALSE, "amiss", "survives")
g = real_functions("g")


def checked(entry):
    """Its result. A proof or a refutation must come with a theorem about a point."""
    run = Run()
    result = verdict_on(Item(entry), run, 0)
    if result.verdict in ("proved", "refuted") and entry.hypotheses:
        assert not run.points[entry][1].hypotheses
    return result


def verdict(statement, *where, **options):
    return checked(claim("mine", "", statement, list(where), **options)).verdict


@pytest.mark.parametrize(
    ("statement", "where"),
    [
        (Le(SymbolSum(pu**2), HALF), [pu <= HALF]),
        (Le(0, Sum(f(j), (j, 1, n))), [f(j) >= 0]),
        (Le(Phi(n, 0), m), [n >= 0, Le(SymbolSum(1), m)]),
        (Eq(Mean(Phi(n, 0)), SymbolSum((1 - pu) ** n)), [n >= 0, IsDefined(SymbolSum(1))]),
        (Le(0, SymbolSum(-pu * log(pu))), [IsDefined(SymbolSum(1))]),
        (Eq(SymbolSum(1), m), [Uniform(m), m >= 1]),
        (Le(SymbolSum(pu * g(pu)), C), [IsDefined(SymbolSum(pu * g(pu))), Le(g(pu), C)]),
        (Lt(0, Mean(exp(M0))), [n >= 0]),
        (Eq(Sum(j * Phi(n, j), (j, 1, n)), n), [n >= 0]),
        (Eq(Sum(Phi(n, j) * j / n, (j, 1, n)), Sum(Mass(n, k), (k, 0, n))), [n >= 1]),
        (Le(PairSum(pu * pv * (pu - pv)), 0), []),
        (Le(SymbolSum(pu**2) ** 2, SymbolSum(pu**3) * SymbolSum(pu)), []),
        (Eq(SymbolSum(pu**2) ** 2, PairSum(pu**2 * pv**2) + SymbolSum(pu**4)), []),
        (Eq(Mean(SymbolSum(pu * Count(n))), n * SymbolSum(pu**2)), [n >= 0]),
    ],
)
def test_what_is_proved(statement, where):
    assert verdict(statement, *where) == "proved"


@pytest.mark.parametrize(
    ("statement", "where"),
    [
        (Le(SymbolSum(pu**2), Rational(1, 3)), [pu <= HALF]),
        (Le(Phi(n, 0), 1), [n >= 1]),
        (Le(Mean(Phi(n, 1) ** 3), 1), [n >= 1]),
        (Le(Mean(Phi(n, 1) ** 2), 500), [n >= 1]),
        (Le(SymbolSum(sqrt(pu)), 3), []),
        (Le(SymbolSum(pu * sqrt(pu)), Sup(x * (1 - x) * exp(x), x, 0, 1)), []),
        (Le(Sup(Sup(x * y, y, 0, 1 - x), x, 0, 1), SymbolSum(pu**2)), []),
        (Le(SymbolSum(pu * f(pu)), f(0)), []),
        (Eq(Sum(Mass(n, j), (j, 1, n)), 1), [n >= 1]),
        (Le(Probability(Mean(M0) - t > M0), exp(-7 * n * t**2)), [n >= 1, t > 0]),
        (Le(SymbolSum(pu * Count(n)), 1), [n >= 1]),
        (Le(Variance(Phi(n, 1)), HALF), [n >= 1]),
        # Each of these fails only where a side has no value.
        (Le(0, Mean(1 / Phi(n, 1))), [n >= 1]),
        (Le(0, Mass(n, k)), [n >= 0]),
        (Le(0, SymbolSum(pu / (1 - pu))), []),
        (Le(0, PairSum(pu * pv / (1 - pu - pv))), []),
        (Le(0, Sup(x**2, x, 0, t)), []),
        (Le(0, Sum(Mean(M0) / j, (j, 0, 2))), [n >= 0]),
    ],
)
def test_what_is_refuted(statement, where):
    entry = erratum("mine", "", statement, where, finding=FOUND)
    assert checked(entry).verdict == "refuted"


TAIL = Le(Probability(Mean(M0) + t < M0), exp(-3 * n * t**2)), n >= 1, t > 0


def test_a_tail_bound_is_tried_where_the_probability_jumps():
    assert verdict(*TAIL) == "refuted"


def test_a_claim_may_name_a_witness():
    coin = Witness({n: 4, t: Rational(43, 100)}, p=[1, 1])
    result = checked(claim("mine", "", TAIL[0], TAIL[1:], witness=coin))
    assert result.witness.to_json() == {"n": "4", "t": "43/100", "p": "(1/2, 1/2)"}


def test_a_failure_that_is_too_large_to_confirm_is_not_a_pass():
    statement = Le(Probability(Phi(n, 1) > 0), HALF)
    result = checked(claim("mine", "", statement, [Uniform(50), Eq(n, 5)], expect="tested"))
    assert result.verdict == "undecided" and "could not confirm" in result.reason


def test_conditions_that_nothing_meets_prove_nothing():
    chance = Probability(M0 > 0)
    entry = claim(
        "mine", "", Le(chance, -1), [n >= 10**6, chance > 1], proof=lambda p: p.have(Le(chance, 1))
    )
    assert checked(entry).verdict == "undecided"


def test_a_supremum_with_an_undefined_value_meets_no_condition():
    assert verdict(Le(1, k), k >= 0, k <= 0, Le(Sup(log(t) ** k, t, 0, 1), 2)) == "undecided"


def test_the_unseen_symbols_may_be_infinitely_many():
    assert verdict(Le(0, Phi(n, 0)), n >= 0) == "tested"


def test_a_mean_in_a_definition_averages_its_argument():
    spread = define("spread", [x], Mean(x**2) - Mean(x) ** 2)
    assert verdict(Eq(spread(M0), Mean(M0**2) - Mean(M0) ** 2), n >= 0) == "proved"


def test_a_variance_in_a_definition_is_that_of_its_argument():
    spread = define("spread", [x], Variance(x))
    assert verdict(Eq(spread(M0), 0), n >= 0) == "refuted"


def test_steps_may_speak_of_a_distribution_or_function_that_the_claim_does_not():
    def steps(proof):
        spread = SymbolSum(pu * (f(pu) - x) ** 2)
        proof.have(Le(0, spread))
        proof.chain(0, at_most(x**2 * SymbolSum(pu)), equals(x**2))

    assert verdict(Le(0, x**2), proof=steps) == "proved"


def test_a_condition_cannot_tie_two_symbols():
    with pytest.raises(InputError, match="not of both"):
        claim("mine", "", Le(PairSum(pu * pv), 1), pu < pv)


@pytest.mark.parametrize(
    "formula",
    [Count(n), SymbolSum(Count(n) - Count(k)), SymbolSum(Mean(Count(n))), PairSum(Count(n))],
)
def test_a_count_belongs_to_one_sum_and_one_sample(formula):
    with pytest.raises(InputError, match="SymbolSum"):
        claim("mine", "", Le(formula, n))


def along(family):
    return erratum("mine", "", Le(n, C), n >= 1, finding=FOUND, witness=family)


def test_a_family_refutes_that_any_constant_serves(derivation, tmp_path):
    file = derivation("""
        C, t = reals("C"), integers("t")
        grows = Family(t, {n: t + 1}, Uniform(t), constant=C)
        erratum("slip", "", Le(n * SymbolSum(pu), C), n >= 1, finding=found, witness=grows)
        claim("slip.corrected", "", Le(SymbolSum(pu), n), n >= 1)
    """)
    assert gtproofs.check(file, jobs=0, certificate=tmp_path / "slip.json").ok
    slip, corrected = gtproofs.replay(tmp_path / "slip.json").claims
    assert (slip.verdict, corrected.verdict) == ("refuted", "proved")
    assert slip.statement.goals[0].op == "exists"


def test_a_family_that_stays_below_the_constant_refutes_nothing():
    assert checked(along(Family(j, {n: 1}, constant=C))).verdict == "undecided"


@pytest.mark.parametrize(
    "family",
    [
        Family(j, {n: j + 1}, constant=C, start=j + 1),
        Family(j, {n: j, C: j - 1}, constant=C),
        Family(j, {n: j / 2}),
        Family(j, {n + 1: j}),
        Family(j, {n: -j}),
        Family(n, {}),
        Family(t, {}),
        Family(j, {n: j + 1}, constant=j + 1),
        Family(j, {n: j + 1}, law=Le(1, 0)),
        Family(j, {n: j + 1}, law=Uniform(j / 2)),
        Family(j, {n: j + 1}, law=Uniform(-j)),
        Family(j, {n: j + 1}, law=Uniform(Phi(1, 1) + 1)),
    ],
)
def test_an_unfair_family_is_refused(family):
    with pytest.raises(InputError):
        checked(along(family))
