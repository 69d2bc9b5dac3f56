import subprocess
import sys

import pytest

import gtproofs
from gtproofs import InputError
from gtproofs.checking import targets
from gtproofs.checking.discovery import built_in_files, built_in_folder
from gtproofs.checking.targets import select


def ids(*wanted):
    return [item.entry.id for item in select(wanted).items]


def test_a_file_holds_all_that_it_declares_and_nothing_that_it_imports(derivation):
    helper = """
        theirs = claim("theirs", "", Le(0, x**2))
        def square(id): return claim(id, "", Le(0, y**2))
    """
    derivation(helper, "helper_beside.py")
    file = derivation("""
        from helper_beside import square, theirs
        from gtproofs.derivations.painsky.averages import *
        z = claim("named", "", Le(0, x**2))
        again = z
        claim("unnamed", "", Le(0, x**2))
        listed = [square(f"listed.{i}") for i in (1, 2)]
        note("note", "", "")
    """)
    assert ids(file) == ids(file, file) == ["named", "unnamed", "listed.1", "listed.2", "note"]


def test_ids_prefixes_and_corrections(derivation):
    file = derivation("""
        for name in ("thm1", "thm1.a", "thm10", "thm2.a", "thm2.b", "thm20.a"):
            claim(f"mine.{name}", "", Le(0, x**2))
        erratum("mine.slip", "", Le(x, 0), finding=found)
        claim("mine.slip.corrected", "", Le(0, x**2))
    """)
    assert ids(file, "mine.thm1") == ["mine.thm1"]
    assert ids(file, "mine.thm1.") == ["mine.thm1.a"]
    assert ids("mine.thm2", file) == ["mine.thm2.a", "mine.thm2.b"]
    assert len(ids(file, "mine.th")) == 6
    assert ids(file, "mine.slip") == ["mine.slip", "mine.slip.corrected"]


def test_built_in_claims_by_id_prefix_and_file():
    assert ids("painsky.prop2") == ["painsky.prop2", "painsky.prop2.corrected"]
    assert {"od.lemma.lower", "od.rate.le1"} <= set(ids("od"))
    (item, _) = select([built_in_folder() / "painsky" / "averages.py", "painsky.prop2"]).items[:2]
    assert item.group == "painsky" and item.passage().location.startswith("derivations/painsky/")


def test_one_claim_loads_few_files():
    program = (
        "import sys; from gtproofs.checking.targets import select; select(['painsky.prop2']);"
        "print(sum(name.startswith('gtproofs.derivations.') for name in sys.modules))"
    )
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert int(loaded.stdout) < len(built_in_files()) / 2


def test_a_broken_built_in_file_fails_only_the_checks_that_need_it(derivation, monkeypatch):
    sound = derivation('claim("paper.sound", "", Le(0, x**2))', "sound.py")
    broken = derivation('claim("paper.broken", "", Le(0, z))', "broken.py")
    monkeypatch.setattr(targets, "built_in_files", lambda: [broken, sound])
    assert gtproofs.check("paper.sound", jobs=0).ok
    for results in (gtproofs.check(jobs=0), gtproofs.check("paper", jobs=0)):
        assert [result.verdict for result in results] == ["proved", "undecided"]
        assert "broken.py:3: NameError" in results.failures[0].reason
    with pytest.raises(InputError, match="broken.py:3"):
        select(["paper.broken"])


@pytest.mark.parametrize(
    ("name", "near"), [("painsky.porp2", "painsky.prop2"), ("Prop2", "painsky.prop2")]
)
def test_an_unknown_id_suggests_near_ones(name, near):
    with pytest.raises(InputError, match=f"did you mean.* {near}"):
        select([name])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\nclaim('a', '', Le(0, x)", "mine.py:3: SyntaxError"),
        ("x = 1\nclaim('a', '', Le(0, z))", "mine.py:4: NameError"),
        ("claim('a', '', Le(0.1, x))", "mine.py:3: 0.1 is a float"),
        ("claim('a', '', x == x)", "mine.py:3: a comparison became True"),
        ("claim('a', Le(0, x))", "mine.py:3: TypeError"),
        ("claim('a', Le(0, x), x > 0)", "mine.py:3: .*title"),
        ("erratum('a', '', Le(0, x), finding='wrong')", "mine.py:3: .*Finding"),
        ("import absent_module", "mine.py:3: ModuleNotFoundError"),
        ("raise SystemExit(0)", "mine.py:3: SystemExit"),
        ("claim('a', '', Le(0, x))\nclaim('a', '', Le(0, y))", "mine.py:4: the id a .*mine.py:3"),
        ("", "declares no claims"),
    ],
)
def test_a_mistake_in_a_file_names_its_line(derivation, text, message):
    with pytest.raises(InputError, match=message):
        select([derivation(text)])


def test_a_file_as_windows_saves_it_and_after_an_edit(derivation):
    file = derivation("claim('first', 'Café', Le(0, x))")
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert select([file]).items[0].entry.title == "Café"
    assert ids(derivation("claim('other', 'Café', Le(0, x))")) == ["other"]


def test_an_empty_target_is_not_the_start_of_every_id():
    with pytest.raises(InputError, match="not an id"):
        select([""])


def test_a_file_that_is_not_python_is_never_run(derivation):
    with pytest.raises(InputError, match="not a derivation file"):
        select([derivation("claim('a', '', Le(0, x))", name="counts.csv")])


def test_a_folder_is_found_by_its_bare_name(derivation, monkeypatch):
    folder = derivation("claim('a', '', Le(0, x))").parent
    monkeypatch.chdir(folder.parent)
    assert [item.entry.id for item in select([folder.name]).items] == ["a"]
