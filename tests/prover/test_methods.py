import subprocess
import sys

from gtproofs.prover.methods import FIRST_METHODS, LAST_METHODS, POLYNOMIAL_METHODS


def test_every_method_is_where_its_name_says():
    for method in (*FIRST_METHODS, *LAST_METHODS, *POLYNOMIAL_METHODS):
        assert callable(method.prove)


def test_methods_load_only_when_a_search_reaches_them():
    script = "import gtproofs.prover.search, sys; print(*sys.modules)"
    assert "prover.calculus" not in subprocess.check_output(
        [sys.executable, "-c", script], text=True
    )
