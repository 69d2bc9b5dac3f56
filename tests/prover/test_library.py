import gzip
import json
import subprocess
import sys

import pytest

import gtproofs
from gtproofs.checking import shipping
from gtproofs.kernel.theorems import Refused
from gtproofs.prover import library


def test_the_shipped_certificates_are_current():
    assert not list(shipping.stale()), "run python -m gtproofs.checking.shipping"


def test_a_certificate_of_something_else_is_refused(tmp_path):
    gibbs, log_sum = library.find("lemma.gibbs"), library.find("lemma.log_sum")
    with pytest.raises(Refused, match="something else"):
        library.replayed(gibbs._replace(file=log_sum.file))
    table = json.loads(gzip.decompress(gibbs.file.read_bytes()))
    index = json.loads((gibbs.file.parent / "index.json").read_bytes())
    (goal,) = next(entry["goals"] for entry in index["lemmas"] if entry["id"] == gibbs.id)
    table |= {
        "terms": index["terms"],
        "steps": [["postulate", "x", {"term": goal}]],
        "theorems": [0],
    }
    (tmp_path / "forged").write_bytes(gzip.compress(json.dumps(table).encode()))
    with pytest.raises(Refused, match="something else"):
        library.replayed(gibbs._replace(file=tmp_path / "forged"))


def test_a_lemma_is_not_at_hand_in_its_own_proof():
    with library.proving("lemma.gibbs"):
        assert not library.about(frozenset(["sum"]))
        with pytest.raises(Refused):
            library.theorems("lemma.gibbs")
    assert library.about(frozenset(["sum"]))


def test_only_the_lemma_that_is_used_is_replayed_and_sympy_is_not_imported():
    program = """
import sys
from gtproofs.prover import library
from gtproofs.prover.tactics.engine import prove
from gtproofs.syntax.parsing import parse_statement
claim = "sum(a[i]*b[i], i, 0, 99)^2 <= sum(a[i]^2, i, 0, 99)*sum(b[i]^2, i, 0, 99)"
stated = parse_statement(claim)
prove(*stated.goals, [], 60)
print(*[lemma.id for lemma in library.REPLAYED.values()], "sympy" in sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout == "lemma.cauchy_schwarz False\n", done.stderr


def test_lemmas_are_found_by_name_or_subject(cli):
    spellings = [{x.id for x in gtproofs.lemmas(word)} for word in ("Hölder", "holder", "HOELDER")]
    assert all("lemma.hoelder" in found for found in spellings)
    listed = json.loads(cli("lemmas", "entropy", "pinsker", "--json").stdout)["lemmas"]
    assert [(x["id"], x["automatic"]) for x in listed] == [("lemma.pinsker", True)]
    assert "No lemma" in cli("lemmas", "riemann", "hypothesis").stdout
    assert all(lemma.id in cli("lemmas").stdout for lemma in gtproofs.lemmas("means"))
    with pytest.raises(gtproofs.InputError):
        gtproofs.lemmas(3)
