"""`check`, `report` and `prove` as an author runs them."""

import json

import pytest

import gtproofs
from gtproofs.prover.tactics import engine

PAPER = r"""Put $y = x + 1$.
\begin{align}
  (x + 1)^2 - 1 &= x^2 + 2x \\
                &= x(x + 3)
\end{align}
"""


def test_refuted_links_come_first_as_an_editor_wants_them(cli, written):
    path = written(PAPER + r"\input{absent}")
    done = cli("check", path, "-j", 0)
    assert done.exit_code == 1
    assert done.stdout.startswith(f"{path}:4: refuted: ")
    assert f"{path}:6: not read: absent: no such file" in done.stdout
    assert "3 links: 1 refuted, 1 proved, 1 unchecked" in done.stdout


def test_only_a_refuted_link_fails_the_check(cli, written):
    path = written(r"$\ln x \le C \sqrt{x}$ $a \pm b = c$ \input{absent} $1 + 1 = 2$")
    assert cli("check", path, "-j", 0).exit_code == 0
    assert cli("check", path.with_name("absent.tex")).exit_code == 2


def test_json_and_workers(cli, written):
    path = written(PAPER)
    claims = json.loads(cli("check", path.parent / "paper.tex", "--json", "-j", 2).stdout)["claims"]
    assert [(c["location"], c["verdict"], c["witness"]) for c in claims] == [
        (f"{path}:1", "unchecked", None),
        (f"{path}:3", "proved", None),
        (f"{path}:4", "refuted", {"x": "1"}),
    ]
    assert claims[2]["mend"]["statement"] == "x^2 + 2 x = x(x + 2)"


def test_a_folder_stands_for_its_whole_documents(written):
    written("$1 = 1$", "part.tex")
    written("$2 = 2$", "notes.md")
    path = written(r"\documentclass{article} \input{part}")
    found = gtproofs.check(path.parent, jobs=0).links
    assert [link.location for link in found] == [
        f"{path.with_name(name)}:1" for name in ("notes.md", "part.tex")
    ]


def test_a_second_run_makes_no_search(written, tmp_path, monkeypatch):
    monkeypatch.setenv("GTPROOFS_CACHE", str(tmp_path / "cache"))
    path, steps = written(PAPER + r"$\ln x \le C \sqrt{x}$"), []
    first = gtproofs.check(path, jobs=0, progress=lambda *step: steps.append(step))
    monkeypatch.delattr(engine, "prove")
    assert gtproofs.check(path, jobs=0).links == first.links
    assert steps[-1] == (3, 3)
    steps.clear()
    gtproofs.check(written("\n" + path.read_text()), jobs=0, progress=lambda *s: steps.append(s))
    assert (1, 3) in steps[:2]  # the link that has no proof is not tried again


def test_the_certificate_replays(cli, written, tmp_path):
    cli("check", written(PAPER), "-j", 0, "--certificate", tmp_path / "proofs.json")
    done = cli("replay", tmp_path / "proofs.json")
    assert done.exit_code == 0
    assert "proved" in done.stdout and "refuted" in done.stdout


def test_a_manuscripts_text_stays_text(cli, written, tmp_path):
    hostile = r"\text{<script>alert(1)</script> " + "\x1b[2J" + r"} \write18{x} \href{a}{b}"
    unknown = rf"\Pr({hostile})"
    source = rf"$({unknown} + 1)^2 = {unknown}^2 + 3 {unknown} + 1$ \input{{<b>}}"
    done = cli("report", written(source, "a<i>&_.tex"), "--out", tmp_path / "out", "-j", 0)
    assert done.exit_code == 1
    assert "\x1b" not in done.stdout
    page = (tmp_path / "out" / "index.html").read_text(encoding="utf-8")
    assert "<math" in page or "<code>" in page
    assert not [tag for tag in ("<script>alert", "<b>", "<i>", "\x1b") if tag in page]
    for file in (tmp_path / "out").glob("*.tex"):
        assert r"\write18" not in file.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("pasted", "where", "verdict"),
    [
        (r"\ln(1+x) \le x \quad \text{for } x > -1", [], "proved"),
        (r"$\sqrt{ab} \leq \frac{a+b}{2}$", [r"a, b \geq 0"], "proved"),
        (r"\[ \sum_{i=1}^n i = \frac{n^2}{2} \]", ["n >= 1"], "refuted"),
        (r"\mathbb{E}[X]^2 \le \mathbb{E}[X^2]", [], "proved"),
        (r"\frac{x}{x} = 1", [], "refuted"),
    ],
)
def test_prove_takes_latex(pasted, where, verdict):
    assert gtproofs.prove(pasted, where).verdict == verdict


@pytest.mark.parametrize(
    ("pasted", "cause"),
    [
        (r"1/2x \le 1", "ambiguous"),
        (r"f(x) \le 1", "no known meaning"),
        (r"log(x) \le x", "product of letters"),
        (r"x > 1 \implies x^2 > 1", "--where"),
        (r"\frac{1}{2", "braces"),
    ],
)
def test_prove_does_not_guess(pasted, cause):
    with pytest.raises(gtproofs.InputError, match=cause):
        gtproofs.prove(pasted)
