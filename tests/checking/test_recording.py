import pytest

import gtproofs

PAPER = """
    given = assumption("given", "", Le(x, exp(x)), source="A book")
    lemma = claim("lemma", "", Le(1, exp(x)), x >= 0)
    claim("cites", "", Le(0, exp(x) - 1), x >= 1, proof=lambda proof: proof.cite(lemma))
    claim("trusts", "", Le(x - 1, exp(x)), proof=lambda proof: proof.cite(given))
    erratum("slip", "", Le(x, x**2), x > 0, finding=found)
    claim("slip.corrected", "", Le(x, x**2), x > 1)
    claim("partly", "", Le(x, exp(x)), within=x > 0)
"""


@pytest.mark.parametrize("jobs", [0, 2])
def test_a_paper_replays_without_its_python(derivation, cli, tmp_path, jobs):
    file, saved = derivation(PAPER), tmp_path / "paper.json"
    assert cli("check", file, "--certificate", saved, "--jobs", jobs).exit_code == 0
    file.unlink()
    replay = gtproofs.replay(saved)
    assert (replay.verdict, replay.assumes) == ("checked", ("given",))
    assert [(claim.id, claim.verdict, claim.assumes) for claim in replay.claims] == [
        ("given", "unchecked", ()),
        ("lemma", "proved", ()),
        ("cites", "proved", ()),
        ("trusts", "proved", ("given",)),
        ("slip", "refuted", ()),
        ("slip.corrected", "proved", ()),
        ("partly", "certified", ()),
    ]
    assert "trusts proved, assuming given: " in cli("replay", saved).stdout


def test_the_steps_of_a_proof_about_distributions_replay(derivation, tmp_path):
    file = derivation('claim("mass", "", Le(0, Mean(Mass(n, 0))), n >= 1)')
    gtproofs.check(file, jobs=0, certificate=tmp_path / "paper.json")
    (mass,) = gtproofs.replay(tmp_path / "paper.json").claims
    assert mass.verdict == "proved"
    assert "M_0" in str(mass.statement) and not mass.definitions
