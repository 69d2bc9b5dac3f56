import json
import pickle
from dataclasses import replace

import pytest

import gtproofs
from gtproofs import InputError
from gtproofs.claims.runs import Attempt, Run
from gtproofs.refuter.testing import THOROUGH


@pytest.fixture
def check(derivation):
    return lambda text: gtproofs.check(derivation(text), jobs=0)


def test_a_proof_with_its_steps_and_what_it_rests_on(check):
    results = check("""
        square = define("square", [x], x * x)
        first = claim("first", "Squares", Le(0, square(x)))
        def steps(proof):
            proof.chain(2 * x * y, at_most(2 * x * y + square(x - y), "add", first.at({x: x - y})),
                        equals(x**2 + y**2, "expand"))
        claim("second", "Means", Le(2 * x * y, x**2 + y**2), proof=steps)
        claim("third", "A mean", Eq(Mean(Mass(n, 0)), SymbolSum(pu * (1 - pu) ** n)), n >= 1)
    """)
    second = results["second"]
    assert results.ok and [result.verdict for result in results] == ["proved"] * 3
    assert second.rests_on == ("first",) and second.cases > 0
    assert [(s.status, s.continues) for s in second.steps] == [("proved", False), ("proved", True)]
    assert list(map(str, second.definitions)) == ["square(x) = x^2"]
    assert "independent sequences" in map(str.lower, results["third"].rests_on)
    assert pickle.loads(pickle.dumps(results)) == results
    assert json.loads(json.dumps(results.to_json()))["claims"][1]["rests_on"] == ["first"]


def test_a_false_link_is_told_from_a_false_claim(check):
    result = check("""
        def steps(proof):
            proof.chain(2 * x * y,
                        at_most(x**2 + y**2, "squares"),
                        at_most(x**2, "wrong"),
                        at_most(x**2 + 2 * y**2, "add"))
        claim("mine", "True", Le(2 * x * y, x**2 + 2 * y**2), proof=steps)
    """)["mine"]
    assert (result.verdict, result.ok, result.witness) == ("tested", False, None)
    assert [link.status for link in result.steps[:3]] == ["proved", "refuted", "proved"]
    assert result.steps[1].location.endswith("mine.py:6") and "mine.py:6" in result.reason
    assert result.steps[1].witness.to_json() == {"x": "0", "y": "1"}


def test_a_claim_is_as_weak_as_what_it_cites(check):
    results = check("""
        wrong = claim("wrong", "False", Le(x, x**2), x > 0)
        claim("mine", "True", Le(0, x**2), x > 0, proof=lambda p: p.have(Le(0, x**2), "", wrong))
    """)
    assert [(r.verdict, r.ok) for r in results] == [("refuted", False), ("tested", False)]
    assert "wrong" in results["mine"].reason


def test_a_proof_on_part_of_the_domain_is_tested_on_the_rest(check):
    results = check("""
        claim("true", "Part", Le(0, x**2 + x), x >= 0, within=x <= 1)
        claim("false", "Part", Le(x**2, x), x >= 0, within=x <= 1)
        claim("weak", "Part", Le(0, x**2 + x), x >= 0, within=x <= 1, expect="proved")
    """)
    outcomes = [(result.verdict, result.ok) for result in results]
    assert outcomes == [("certified", True), ("refuted", False), ("certified", False)]


@pytest.mark.parametrize("domain", ["[x > 1, x < 0]", "x > 1, within=x < 0"])
def test_an_empty_domain_proves_nothing(check, domain):
    assert check(f"claim('mine', 'Vacuous', Le(1, x), {domain})")["mine"].verdict == "undecided"


def test_a_few_cases_are_no_test_unless_they_may_be_all(check, monkeypatch):
    monkeypatch.setattr(Run, "attempt", lambda run, claim: Attempt(False, frozenset(), (), (), ()))
    monkeypatch.setattr(
        "gtproofs.checking.verdicts.THOROUGH", replace(THOROUGH, cases=12, seconds=0)
    )
    results = check("""
        claim("line", "", Le(x * y, Rational(1, 5)), Eq(x + y, 1), expect="tested")
        claim("rare", "", Le(n, 3), [Eq(n**2, 61 * k**2 + 1), n >= 1], expect="tested")
        claim("short", "", Le(n**2, 9), [n >= 1, n <= 3], expect="tested")
    """)
    assert [result.verdict for result in results] == ["refuted", "undecided", "tested"]
    assert "too few" in results["rare"].reason


def test_a_failure_that_is_not_confirmed_is_no_pass(check, monkeypatch):
    monkeypatch.setattr(Run, "attempt", lambda run, claim: Attempt(False, frozenset(), (), (), ()))
    monkeypatch.setattr("gtproofs.checking.verdicts.THOROUGH", replace(THOROUGH, seconds=0.3))
    monkeypatch.setattr("gtproofs.refuter.search.confirmed", lambda *_: None)
    result = check("""
        from sympy import Integral
        claim("mine", "", Le(Integral(exp(y), (y, 0, x)), 2), x > 0, expect="tested")
    """)["mine"]
    assert result.verdict == "undecided" and result.reason.startswith("It seems to fail at x = ")


def test_a_wrong_proof_is_a_loud_error(check, monkeypatch):
    monkeypatch.setattr(Run, "attempt", lambda run, claim: Attempt(True, frozenset(), (), (), ()))
    result = check("claim('mine', 'False', Le(x, 0))")["mine"]
    assert (result.verdict, result.ok) == ("undecided", False)
    assert result.reason.startswith("INTERNAL ERROR") and result.witness


FALSE, TRUE = "Le(x, x**2), x > 0", "Le(x, x**2), x >= 1"


@pytest.mark.parametrize(
    ("printed", "hint", "corrected", "verdict", "ok"),
    [
        (FALSE, "None", TRUE, "refuted", True),
        (FALSE, "Witness({x: 5})", TRUE, "refuted", True),
        (FALSE, "None", FALSE, "refuted", False),
        (FALSE, "None", None, "refuted", False),
        ("Le(0, SymbolSum(pu**2))", "Witness(p=[1, 1])", TRUE, "tested", False),
    ],
)
def test_an_erratum_needs_a_witness_and_a_correction(check, printed, hint, corrected, verdict, ok):
    text = f"erratum('mine', 'Printed', {printed}, finding=found, witness={hint})\n"
    text += f"claim('mine.corrected', 'Mended', {corrected})" if corrected else ""
    result = check(text)["mine"]
    assert (result.verdict, result.ok, bool(result.reason)) == (verdict, ok, not ok)


def test_a_strict_inequality_fails_at_an_irrational_tie(check):
    result = check("""
        root = Witness({x: sqrt(2)})
        erratum("mine", "Strict", Lt(0, (x**2 - 2) ** 2), finding=found, witness=root)
    """)["mine"]
    assert result.verdict == "refuted" and result.witness.to_json() == {"x": "sqrt(2)"}


def test_a_family_refutes_only_with_a_proof(check):
    results = check("""
        C, i = reals("C"), integers("i")
        erratum("grows", "O(n)", Le(n**2, C * n), n >= 1, finding=found,
                witness=Family(i, {n: i + 1}, constant=C))
        erratum("stays", "O(n)", Le(n, C * n), n >= 1, finding=found,
                witness=Family(i, {n: i + 1}, constant=C))
    """)
    assert [result.verdict for result in results] == ["refuted", "undecided"]
    assert results["grows"].witness.to_json() == {"n": "i + 1"}


@pytest.mark.parametrize(
    ("cases", "rigorous", "verdict"),
    [
        ("[('one', True)]", True, "certified"),
        ("[('one', True)]", False, "tested"),
        ("[('one', True), ('two', False)]", True, "undecided"),
        ("[]", True, "undecided"),
    ],
)
def test_computations(check, cases, rigorous, verdict):
    text = (
        f"computation('mine', 'A', 'Words', scope='s', cases=lambda: {cases}, rigorous={rigorous})"
    )
    result = check(text)["mine"]
    assert (result.verdict, result.ok) == (verdict, verdict != "undecided")


def test_errata_come_most_serious_first(check):
    results = check("""
        for name, flaw in [("c", Flaw.MISPRINT), ("b", Flaw.FALSE), ("a", Flaw.GAP)]:
            claim(name, "True", Le(0, x**2), finding=Finding(flaw, "", "", headline=name == "a"))
    """)
    assert [result.id for result in results.errata] == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("witness", "cause"),
    [
        ("Witness({x: 0.5})", "not an exact"),
        ("Witness({n: Rational(1, 2)})", "integer"),
        ("Witness({x: y})", "numbers"),
        ("Witness(p=[1, -1])", "nonnegative"),
        ("Witness(p=[sqrt(2)])", "rational"),
    ],
)
def test_a_malformed_witness_is_a_mistake_at_its_line(check, witness, cause):
    with pytest.raises(InputError, match=f"mine.py:3: .*{cause}"):
        check(f"erratum('mine', 'Printed', Le(x, n), finding=found, witness={witness})")
