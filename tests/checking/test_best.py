"""`prove` with `best`."""

import math

import pytest

from gtproofs import InputError, prove, replay


def best(claim, *where, **options):
    return prove(claim, where, ["n"] * ("n >= 1" in where), 60, best="C", **options)


@pytest.mark.parametrize(
    ("claim", "where", "closed_form", "value"),
    [
        ("x*exp(-x) <= C", [], "1/e", 1 / math.e),
        ("sin(x) >= C*x", ["0 <= x <= pi/2"], "2/pi", 2 / math.pi),
        ("cosh(x) <= exp(C*x^2)", [], "1/2", 0.5),
        ("(a+b)^2 <= C*(a^2+b^2)", [], "2", 2),
        ("n^2 <= C*2^n", ["n >= 1"], "9/8", 9 / 8),
        ("log(1+x) >= x/2", ["0 <= x <= C"], None, 2.5128624172523),
    ],
)
def test_the_best_constant_is_enclosed(claim, where, closed_form, value):
    decision = best(claim, *where)
    assert decision.verdict == "proved"
    low, high = map(float, decision.to_json()["best"].values())
    assert low <= value <= high <= low + 3e-6 * value
    assert decision.closed_form == (closed_form and closed_form.replace("/e", "/exp(1)"))


def test_the_ends_agree_with_plain_proofs_and_the_certificate_replays(tmp_path):
    found = best("log(1+x) <= C*sqrt(x)", "x > 0", certificate=tmp_path / "best.json").best
    for end, verdict in ((found.lower, "refuted"), (found.upper, "proved")):
        assert prove(f"log(1+x) <= {end}*sqrt(x)", "x > 0", timeout=60).verdict == verdict
    claims = replay(tmp_path / "best.json").claims
    assert [(c.id, c.verdict) for c in claims] == [("holds", "proved"), ("is_sharp", "proved")]


def test_where_no_constant_serves_the_claim_is_refuted():
    decision = best("-x*log(x) <= C*x", "0 < x < 1")
    assert (decision.verdict, decision.witness, decision.best) == ("refuted", {"x": "1/j"}, None)


def test_a_claim_that_fails_whatever_the_constant_is_not_proved():
    assert best("x <= C and x <= 1/2", "0 <= x <= 1").verdict != "proved"


def test_negative_constants_are_not_ruled_out_unless_they_fail():
    assert "least positive C" in best("x <= C^2", "0 <= x <= 4").reason


@pytest.mark.parametrize(
    ("claim", "integers", "cause"),
    [("x <= D", [], "no variable"), ("x <= C", ["C"], "integer"), ("x = C", [], "inequality")],
)
def test_a_name_with_no_best_value_is_refused(claim, integers, cause):
    with pytest.raises(InputError, match=cause):
        prove(claim, "x <= 1", integers, best="C")


def test_a_negative_constant_that_serves_is_not_ruled_out():
    assert prove("x^2/C <= 1", best="C", timeout=60).verdict == "undecided"
    assert prove("x^2/C <= 1", "C > 0", best="C", timeout=60).verdict == "refuted"
