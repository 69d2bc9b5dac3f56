import zlib

import pytest

import gtproofs
from gtproofs.checking import cache, verdicts
from gtproofs.checking.tables import Tables
from gtproofs.claims.runs import Kept
from gtproofs.derive import Le, reals
from gtproofs.kernel.theorems import postulate
from gtproofs.syntax.notation import to_term

PAPER = """
    lemma = claim("lemma", "", Le(1 + x, exp(x)))
    main = claim("main", "", Le(x - 9, exp(x)))
    @main.proof
    def _(proof):
        proof.chain(x - 9, at_most(x - 1), at_most(exp(x), by=lemma))
        proof.have(Le(0, x**2 + {}))
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("GTPROOFS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def searches(monkeypatch):
    goals, derive = [], cache.derive
    monkeypatch.setattr(cache, "derive", lambda *given: goals.append(given[0]) or derive(*given))
    return goals


def test_only_an_edited_step_is_searched_for_again(derivation, folder, searches):
    file = derivation(PAPER.format(1))
    first = gtproofs.check(file, jobs=0)
    assert first.ok and len(searches) == 4
    assert gtproofs.check(file, jobs=0) == first and len(searches) == 4
    assert gtproofs.check(derivation(PAPER.format(2)), jobs=0).ok and len(searches) == 5
    assert not gtproofs.check(derivation(PAPER.format(-2)), jobs=0).ok


@pytest.mark.parametrize("damage", ["emptied", "cut", "swapped", "not a table", "a folder"])
def test_a_damaged_cache_changes_nothing(derivation, folder, damage):
    file = derivation(PAPER.format(1))
    first = gtproofs.check(file, jobs=0)
    entries = sorted(folder.iterdir())
    contents = [entry.read_bytes() for entry in entries]
    for entry, own, other in zip(entries, contents, contents[1:] + contents[:1], strict=True):
        entry.unlink()
        if damage == "a folder":
            entry.mkdir()
        else:
            forms = {"emptied": b"", "cut": own[: len(own) // 2], "swapped": other}
            entry.write_bytes(forms.get(damage, zlib.compress(b'{"steps": 1}')))
    assert gtproofs.check(file, jobs=0) == first


def test_examples_and_counterexamples_are_kept(derivation, folder, monkeypatch):
    file = derivation("""
        claim("true", "", Le(1, exp(x)), x >= 0)
        slip = Le(Mean(Mass(n, 0)), 0)
        erratum("slip", "", slip, n >= 1, finding=found, witness=Witness({n: 1}, p=[1, 1]))
    """)
    first = gtproofs.check(file, jobs=0)
    assert [result.verdict for result in first] == ["proved", "refuted"]
    monkeypatch.setattr(verdicts, "_instance", None)
    monkeypatch.setattr(verdicts, "confirmed_case", None)
    assert gtproofs.check(file, jobs=0) == first


def test_a_kept_example_must_meet_the_conditions(derivation, folder):
    x = reals("x")
    goal, conditions = to_term(Le(1, x)), [to_term(x > 1), to_term(x < 0)]
    cache.Cache(folder).keep(Kept(None), "instance 0", [goal], conditions)
    (result,) = gtproofs.check(derivation('claim("void", "", Le(1, x), [x > 1, x < 0])'), jobs=0)
    assert result.verdict == "undecided"


def test_an_entry_cannot_assume_its_goal(derivation, folder):
    goal, tables = to_term(Le(1, reals("x"))), Tables()
    proofs = f"[{tables.step(postulate('trust me', goal))}]"
    key = cache._key(goal, [], [], [])
    entry = tables.document(key=f'"{key}"', general="[]", proofs=proofs, point="[]", cases="0")
    folder.mkdir()
    (folder / f"{key}.proof").write_bytes(zlib.compress(entry.encode()))
    (result,) = gtproofs.check(derivation('claim("false", "", Le(1, x))'), jobs=0)
    assert result.verdict == "refuted" and result.steps[0].failure


def test_a_cache_that_cannot_be_written_costs_only_time(derivation, folder):
    folder.write_text("mine")
    assert gtproofs.check(derivation(PAPER.format(1)), jobs=0).ok and folder.read_text() == "mine"


def test_the_cache_is_pruned_of_its_own_files_alone(derivation, folder, monkeypatch):
    gtproofs.check(derivation(PAPER.format(1)), jobs=0)
    (folder / "my.proof").write_text("mine")
    monkeypatch.setattr(cache, "MAX_BYTES", 0)
    cache.Cache(folder).prune()
    assert [path.name for path in folder.iterdir()] == ["my.proof"]
