"""What a paper's folder brings to its report."""

import json
import re
from pathlib import Path

import pytest

import gtproofs
from gtproofs.checking.targets import select
from gtproofs.errors import InputError
from gtproofs.reporting.contents import Contents
from gtproofs.reporting.prose import with_latex

INIT = r'''
"""Robbins (1968)"""
from gtproofs.derive import Main, Paper

says = r"For all $x$, $$x^2 \ge 0$$"
PAPER = Paper("Robbins", [Main("The theorem", ["r.thm.a", "r.thm.b"], "p. 3", says)], typeset=True)
'''
CLAIMS = '''
"""Section 1"""
from gtproofs.derive import *
x = reals("x")
claim("r.thm.a", "Its first half", Le(0, x**2), remark="Of order n^(-1/2); see r.thm.b.")
claim("r.thm.b", "Its second half", Le(-1, x**2))
claim("r.aside", "Lemma 7", Le(-2, x**2))
'''
EXHIBITS = """
from gtproofs.exhibits import Table, exhibit, figure

@figure("r.thm.a", "Figure 1")
def parabola(drawing):
    drawing.subplots().plot([0, 1, 4])
    return "It reproduces."

@exhibit("r.aside")
def squares(report):
    yield Table("Squares", "", ["x", "<b>"], [[12, 144]])
"""


@pytest.fixture
def paper(tmp_path):
    (folder := tmp_path / "robbins").mkdir()
    for name, text in (("__init__", INIT), ("one", CLAIMS), ("_exhibits", EXHIBITS)):
        (folder / f"{name}.py").write_text(text)
    return folder


def test_a_users_paper_has_main_results_figures_and_tables(paper, tmp_path):
    files = gtproofs.report(paper, "lemma.gibbs", out=tmp_path / "out", jobs=0).files
    page, latex = files[0].read_text(), files[1].read_text()
    assert files[-1].name == "robbins-figure-1.pdf" and files[-1].name in latex
    assert "<th>&lt;b&gt;</th>" in page and "<td>144</td>" in page and "12 & 144" in latex
    assert "The main result that was checked is proved. We encoded it in 3 claims" in latex
    assert latex.index("Lemma 7") < latex.index("lemma.gibbs}{")
    assert '<sup>−1/2</sup>; see <a href="#r.thm.b">Its second half</a>' in page
    assert page.count("<dt>In the paper</dt>") == 1


def test_groundwork_stays_out_of_the_papers_counts(paper):
    (paper / "__init__.py").write_text(INIT.replace("typeset=True", "groundwork=['basics']"))
    (paper / "basics.py").write_text(CLAIMS.replace('"r.', '"basic.'))
    contents = Contents(gtproofs.check(paper, jobs=0))
    counts = [(part.name, len(part.claims)) for part in contents.parts]
    assert counts == [("Robbins", 3), ("Groundwork for Robbins", 3)] and len(contents.papers) == 1


def test_exhibits_come_only_with_their_claims(paper, tmp_path):
    files = gtproofs.report(paper, "r.aside", out=tmp_path / "out", jobs=0).files
    assert "Squares" in files[0].read_text() and not any(p.suffix == ".pdf" for p in files)


def test_a_mistake_in_an_exhibit_names_its_line(paper, tmp_path):
    (paper / "_exhibits.py").write_text(EXHIBITS.replace("[[12, 144]]", "[[12]]"))
    with pytest.raises(InputError, match=r"_exhibits.py:11: each row"):
        gtproofs.report(paper, "r.aside", out=tmp_path / "out", jobs=0)
    assert not (tmp_path / "out").exists()


def test_a_built_in_figure_is_recomputed(tmp_path):
    page = gtproofs.report("painsky.fig2", out=tmp_path, jobs=0).files[0].read_text()
    assert "It reproduces: 4 of 4 values" in page and "= 1800." in page


def test_what_the_built_in_papers_declare_refers_to_claims_and_can_be_typeset():
    items = select([]).items
    entries = {item.entry.id: item.entry for item in items}
    papers = {item.filing.paper for item in items}
    mains = [main for paper in papers for main in paper.main]
    findings = [e.finding for e in entries.values() if getattr(e, "finding", None)]
    ids = [id for main in mains for id in main.claims]
    ids += [id for paper in papers for id in paper.noteworthy]
    assert {*ids, *[f.same_as for f in findings if f.same_as]} <= entries.keys()
    assert sorted(len(paper.main) for paper in papers if not paper.supporting) == [5, 12]
    assert all(f.place and (f.printed or f.pedantic or f.same_as) for f in findings)
    texts = [main.says for main in mains] + [f"{f.printed} {f.should_read}" for f in findings]
    assert not [s.text for text in texts for s in with_latex(text) if s.kind == "code"]


def test_the_machinery_knows_no_paper():
    package = Path(gtproofs.__file__).parent
    files = [*package.glob("reporting/*.py"), *package.glob("reporting/templates/*")]
    files += package.glob("checking/*.py")
    assert not [p.name for p in files if re.search(r"(?i)painsky|\bod\.", p.read_text())]


def test_every_caption_of_the_committed_report_says_whether_it_reproduces():
    reports = Path(__file__).parents[2] / "reports"
    captions = re.findall(r"\\includegraphics.*\n(.*)", (reports / "report.tex").read_text())
    saved = json.loads((reports / "experiment" / "summary.json").read_text())
    assert len(captions) > len(saved["figures"]) == 4
    assert all("reproduce" in caption for caption in captions)
