import importlib
import os
import sys

import pytest

import gtproofs
from gtproofs import InputError

USER = "from {} import bound\nclaim('mine', '', Le(bound, x**2))"


@pytest.mark.parametrize("jobs", [0, 1])
@pytest.mark.parametrize("name", ["edited_helper", "edited_folder.helper"])
def test_an_edit_to_an_imported_file_shows_at_once(derivation, tmp_path, monkeypatch, name, jobs):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path)])
    file, helper = derivation(USER.format(name)), tmp_path / f"{name.replace('.', '/')}.py"
    helper.parent.mkdir(exist_ok=True)
    verdicts = []
    for bound in (0, 1):
        helper.write_text(f"bound = {bound}")
        os.utime(helper, (1e9, 1e9))  # as two edits within a second look to Python
        callers = importlib.import_module(name)
        verdicts.append(gtproofs.check(file, jobs=jobs)["mine"].verdict)
        assert sys.modules[name] is callers
    for imported in {name, name.partition(".")[0]}:
        del sys.modules[imported]
    assert verdicts == ["proved", "refuted"]


def test_each_folder_has_its_own_helpers(derivation, tmp_path):
    for name, bound in (("a", 0), ("b", 1)):
        (tmp_path / name).mkdir()
        (tmp_path / name / "helper.py").write_text(f"bound = {bound}")
        derivation(USER.format("helper").replace("mine", name), f"{name}/mine.py")
    results = gtproofs.check(tmp_path / "a", tmp_path / "b", jobs=0)
    assert [result.verdict for result in results] == ["proved", "refuted"]


@pytest.mark.parametrize("name", ["random.py", "sympy.py", "my-file.py", "this.py", "v1.2.py"])
def test_a_file_may_have_any_name(derivation, name):
    assert gtproofs.check(derivation("claim('a', '', Le(0, x**2))", name), jobs=0)["a"].ok


def test_a_users_folder_is_a_paper_as_a_built_in_one_is(derivation, tmp_path):
    (paper := tmp_path / "robbins").mkdir()
    (paper / "__init__.py").write_text('"""Robbins (1968)."""\nSECTIONS = ("tools", "main")')
    derivation("square = claim('square', '', Le(0, x**2))", "robbins/tools.py")
    derivation("claim('extra', '', Le(0, x**2))", "robbins/appendix.py")
    main = """
        from .tools import square
        from robbins.tools import square as again
        assert square is again
        claim('main', '', Le(0, x**2), proof=lambda proof: proof.cite(square))
    """
    derivation(main, "robbins/main.py")
    results = gtproofs.check(paper)
    assert results.ok and [result.id for result in results] == ["square", "main", "extra"]
    assert {(result.group, result.paper) for result in results} == {("robbins", "Robbins (1968)")}
    (paper / "tools.py").unlink()
    with pytest.raises(InputError, match="SECTIONS"):
        gtproofs.check(paper)
