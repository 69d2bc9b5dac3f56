import json

import pytest

import gtproofs
from gtproofs import InputError

PAPER = """
    given = assumption("given", "", Le({}, exp(x)), x >= 0, source="A book, page 1")
    uses = claim("uses", "", Le({} - 1, exp(x)), x >= 1, proof=lambda proof: proof.cite(given))
    later = claim("later", "", Le(x - 9, exp(x)), x >= 2, proof=lambda proof: proof.cite(uses))
    again = claim("again", "", given.statement, x >= 1, proof=lambda proof: proof.cite(given))
    renamed = claim("renamed", "", given.statement[0].subs(x, y), y >= 1)
    @renamed.proof
    def _(proof):
        proof.have(renamed.statement, by=again.at({{x: y}}))
    claim("apart", "", Le(0, x**2))
"""


def test_an_assumption_is_named_beside_every_verdict_that_rests_on_it(derivation, cli):
    file = derivation(PAPER.format("x", "x"))
    claims = json.loads(cli("check", file, "--json").stdout)["claims"]
    assert {c["id"]: (c["verdict"], c["ok"], c["assumes"]) for c in claims} == {
        "given": ("tested", True, ["given"]),
        "uses": ("proved", True, ["given"]),
        "later": ("proved", True, ["given"]),
        "again": ("tested", False, ["given"]),
        "renamed": ("tested", False, ["given"]),
        "apart": ("proved", True, []),
    }
    assert "proved, assuming given" in cli("check", file, "later").stdout
    assert "PROVED, assuming given" in cli("show", "later", file).stdout


def test_a_false_assumption_fails_the_check_and_is_no_internal_error(derivation):
    results = gtproofs.check(
        derivation(PAPER.format("9**x + 9", "9**x + 9")), "given", "uses", jobs=0
    )
    assert [(result.verdict, result.ok) for result in results] == [("refuted", False)] * 2
    assert "an assumption is false" in results["uses"].reason


def test_an_assumption_needs_a_source(derivation):
    with pytest.raises(InputError, match="source"):
        gtproofs.check(derivation('assumption("a", "", Le(0, x), source="")'))
