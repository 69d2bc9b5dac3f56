import pytest

import gtproofs


@pytest.fixture
def written(tmp_path):
    def write(text, name="paper.tex"):
        path = tmp_path / "paper" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return write


@pytest.fixture
def checked(written):
    """The links of a manuscript with this text."""
    return lambda text, name="paper.tex": gtproofs.check(written(text, name), jobs=0).links
