import textwrap
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

import gtproofs.typeset.text  # noqa: F401  (terms print readably)
from gtproofs.cli import main
from gtproofs.runtime.workers import stop_all

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared():
    """The folder of reference data beside the checkout; it is not part of the project."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("the reference data in ../shared is absent")
    return folder


@pytest.fixture(autouse=True)
def fresh_workers():
    """A worker that an earlier test left idle would not see this test's patches."""
    yield
    stop_all()


@pytest.fixture
def cli():
    """Run a command in this process. A traceback fails the test."""

    def run(*arguments, stdin=None):
        return CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)

    return run


@pytest.fixture
def derivation(tmp_path):
    """Write a user's derivation file. Its own text starts on line 3."""

    def write(text, name="mine.py"):
        head = "from gtproofs.derive import *; from sympy import Rational, exp, sqrt\n"
        head += "n, k = integers('n k'); x, y = reals('x y'); found = Finding(Flaw.FALSE, 'a', 's')"
        (tmp_path / name).write_text(f"{head}\n{textwrap.dedent(text).lstrip()}", encoding="utf-8")
        return tmp_path / name

    return write
