import subprocess
from dataclasses import replace

import pytest

import gtproofs
from gtproofs.claims.results import Results
from gtproofs.errors import InputError
from tests.reporting.compiling import faults

PAPER = r"""
def slip(id, statement=Le(x, x**2), where=x > 0, flaw=Flaw.MISPRINT, **more):
    finding = Finding(flaw, f"Amiss {id}.", f"Rest {id}.", **more)
    erratum(f"p.{id}", f"Title {id}", statement, where, finding=finding)
    claim(f"p.{id}.corrected", "Mended", Le(x, x**2), x >= 1)

slip("late", place="p. 10", printed="$4k$ here", should_read="$4nk$ there")
slip("again", same_as="p.late")
slip("early", place="p. 9", printed="$a < b$", should_read=r"$\input{x}$", depends_on="a scan")
slip("tiny", pedantic=True, place="p. 1")
slip("pole", Le(0, 1 / x), x >= 0, Flaw.FALSE)
slip("second", flaw=Flaw.FALSE, headline=True)
slip("first", flaw=Flaw.FALSE, headline=True, rank=1)
book = assumption("p.book", "A cited bound", Le(exp(-x), 1 / (1 + x)), x >= 0, source="A book")
weaker = claim("p.thm", "Theorem 1", Le(exp(-x), 1 / x), x > 0)
weaker.proof(lambda proof: proof.chain(exp(-x), at_most(1 / (1 + x), by=book), at_most(1 / x)))
PAPER = Paper("Mine", [Main("Theorem 1", "p.thm")])
"""
MANUSCRIPT = r"""\documentclass{article}
\begin{document}
For every real $x$,
\begin{align}
(x+1)^2 - 1 &= x^2 + 2x + 1 - 1 \\
&= x^2 + 3x \\
&= x(x+2).
\end{align}
\end{document}
"""


@pytest.fixture
def sent(program, tmp_path):
    """The words of the one letter of a report, which must compile cleanly to four pages or less."""

    def read(*targets):
        program("pdflatex")
        report = gtproofs.report(*targets, out=tmp_path / "out", jobs=0)
        [letter] = [path for path in report.files if path.name.startswith("letter")]
        assert faults(letter, tmp_path) == []
        command = ["pdftotext", "-layout", tmp_path / f"{letter.stem}.pdf", "-"]
        return " ".join(subprocess.check_output(command, text=True).split())

    return read


def test_a_letter_weighs_its_findings(sent, derivation, tmp_path):
    text = sent(derivation(PAPER))
    order = ["1. Title first", "Witness At x = ", "Rest first.", "2. Title second", "Should read"]
    order += ["p. 9 a<b", "p. 10 4k here 4nk there", "found to hold", "Amiss tiny."]
    places = [text.replace("a < b", "a<b").index(words) for words in order]
    assert places == sorted(places)
    assert "2 main points, 3 smaller corrections and 1 slight remark" in text
    assert "again" not in text and "This depends on a scan." in text and r"\input{x}" in text
    assert "Undefined at a point. Amiss pole." in text
    assert "Proved, assuming “A cited bound”: Theorem 1." in text
    page = (tmp_path / "out" / "index.html").read_text()
    row = page.partition("<table class=main>")[2].partition("</tr>")[0]
    assert 'assuming <a href="#p.book">A cited bound</a>' in row


def test_findings_without_metadata_and_undeclared_refutations(sent, written):
    text = sent(written.results)
    assert "1. Theorem 3 (mine.py, line" in text and "It holds from 1 on." in text
    assert "2. A wrong guess" in text and "the left side is" in text


@pytest.mark.parametrize("is_headline", [False, True])
def test_however_much_is_amiss_it_has_four_pages(sent, written, hostile, is_headline):
    square, long = written.results["mine.square"], written.results["mine.long"]
    finding = replace(square.finding, amiss=hostile * 40, headline=is_headline)
    slight = replace(finding, headline=False, pedantic=True)
    claims = [
        replace(square, id=f"c{i}", title=hostile * 5, finding=slight if i % 3 == 2 else finding)
        for i in range(60)
    ]
    claims[0] = replace(claims[0], statement=long.statement, definitions=long.definitions)
    text = sent(Results((*claims, written.results["mine.square.corrected"]), 0))
    assert "did not fit here" in text and "found to hold" in text


def test_a_slip_in_a_manuscripts_chain_is_one_finding(sent, tmp_path):
    (tmp_path / "note.tex").write_text(MANUSCRIPT)
    text = sent(tmp_path / "note.tex")
    assert "We found 1 place" in text and "line 6" in text and "the left side is" in text
    assert "should read" in text
    assert faults(tmp_path / "out" / "report.tex", tmp_path) == []


def test_a_letter_goes_with_its_findings_unless_it_was_edited(written, tmp_path):
    sound = Results((written.results["mine.tangent"],), 0)
    letter = tmp_path / "letter-mine.tex"
    assert letter in gtproofs.report(written.results, out=tmp_path).files
    gtproofs.report(sound, out=tmp_path)
    assert not letter.exists()
    gtproofs.report(written.results, out=tmp_path)
    letter.write_text("signed")
    gtproofs.report(sound, out=tmp_path)
    assert letter.read_text() == "signed"


@pytest.mark.parametrize(
    ("declaration", "cause"),
    [
        ("Finding('wrong', 'a', 'b')", "starts with a Flaw"),
        ("Finding(Flaw.GAP, 'a', 'b', place=3)", "`place` of a Finding"),
        ("Finding(Flaw.GAP, 'a', 'b', printed='x')", "both `printed` and `should_read`"),
        ("Finding(Flaw.GAP, 'a', 'b', True, pedantic=True)", "both a headline and pedantic"),
        ("Paper(main=['p.thm'])", "must list Main"),
        ("Main('Theorem 1', [])", "needs the ids"),
    ],
)
def test_a_bad_declaration_names_its_line(derivation, declaration, cause):
    with pytest.raises(InputError, match=f"mine.py:3: .*{cause}"):
        gtproofs.check(derivation(declaration))
