import subprocess

import pytest

from tests.reporting.compiling import faults

# A list's label moves with \leftskip, and lands on the formula with nothing in the log.
OVERPRINT = r"""\begin{enumerate}\item{\leavevmode\leftskip2.5em\hspace*{-2.5em}$%s$\par}
\end{enumerate}"""


@pytest.fixture(scope="module")
def build(program, written, tmp_path_factory):
    program("pdflatex")
    folder = tmp_path_factory.mktemp("build")
    return folder, faults(written.files[1], folder)


def test_it_compiles_with_nothing_overfull_or_overprinted(build):
    assert build[1] == []


def test_users_words_stay_text(build, program):
    command = [program("pdftotext"), build[0] / "report.pdf", "-"]
    text = "".join(subprocess.run(command, capture_output=True, check=True).stdout.decode().split())
    assert r"<script>alert(1)</script>50%a_b\input{/none}$x$" in text
    assert "[U+4E2D][U+6587]" in text


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        (r"a \rule{1000pt}{1pt}", "Overfull"),
        (OVERPRINT % r"MMMMMM", "overprint on page 1"),
        (r"a\newpage one line\par\vspace{-11pt}on another", "overprint on page 2"),
        (r"a\newpage " * 5, "too many pages"),
    ],
)
def test_each_fault_is_noticed(program, tmp_path, body, fault):
    program("pdflatex")
    source = tmp_path / "letter.tex"
    source.write_text(rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}")
    assert fault in faults(source, tmp_path)[0]
