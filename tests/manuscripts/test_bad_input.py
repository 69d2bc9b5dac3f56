"""Whatever a manuscript holds, there is a message with a line, and the rest is still read."""

import random
from contextlib import suppress

import pytest

from gtproofs import InputError
from gtproofs.manuscripts.links import links_in
from gtproofs.syntax.latex.items import Unreadable
from gtproofs.syntax.latex.pasting import as_typed
from gtproofs.syntax.latex.readings import read


def read_from(path):
    problems = []
    return [link.shown.statement for link in links_in(path, problems)], problems


@pytest.mark.parametrize(
    ("trouble", "message"),
    [
        (r"\def\a{\a}\a", "without end"),
        (r"\def\a{x\a\a}$\a$", "without end"),
        (r"\def\a#1{\a{#1#1}}\a x", "without end"),
        (r"\input{paper}", "loop"),
        (r"\input{absent}", "no such file"),
        (r"$\frac{a}{b = c$", "braces"),
        (r"$a} = c$", "braces"),
        (r"\newcommand{\a}{x", "braces"),
        (r"\[ a = b", "no closing"),
        (r"\iffalse", r"no \fi"),
        ("$" + "(" * 500 + "x$", "too deeply"),
        ("$" + r"\sqrt[" * 500 + "]" * 500 + "$", "too deeply"),
        ("% gtproofs: ignore", "begins with one of"),
        ("% gtproofs: where positive", "needs a relation"),
    ],
    ids=lambda text: text[:25],
)
def test_trouble_is_reported_at_its_line(written, trouble, message):
    statements, problems = read_from(written(f"$u = v$\n{trouble}\n\n$x = y$"))
    assert (statements[0], statements[-1]) == ("u = v", "x = y")
    assert [(problem.line, message in problem.message) for problem in problems] == [(2, True)]


@pytest.mark.parametrize(
    "command",
    [
        r"\input{../outside}",
        r"\input ../outside.tex ",
        r"\include{FOLDER/outside}",
        r"\input{link}",
        r"\input{door/outside}",
        r"\usepackage{../outside}",
    ],
)
def test_no_file_outside_the_folder_is_read(written, tmp_path, command):
    for name in ("outside.tex", "outside.sty"):
        (tmp_path / name).write_text(r"\def\a{s} $s = t$")
    path = written(command.replace("FOLDER", str(tmp_path)) + r"$\a = y$")
    (path.parent / "link.tex").symlink_to(tmp_path / "outside.tex")
    (path.parent / "door").symlink_to(tmp_path)
    statements, (problem,) = read_from(path)
    assert statements == [r"\a = y"]
    assert "outside the manuscript's folder" in problem.message


def test_endless_trouble_is_cut_short(written):
    _, problems = read_from(written("\\( a\n" * 20_000))
    assert len(problems) <= 101
    assert "too many" in problems[-1].message


WORDS = r"""$ $ $$ { } { } ( ) [ ] | \| = = \le < + - / ^ _ ' ! , . & \\ % # #1 1 2 0.5 x y n i X f
e d \frac \sqrt \sum \prod \int \lim \log \exp \binom \left \right \infty \to \in \dots \cdot
\mathrm \text \mathbb{E} \Gamma \hat \over \choose \overset \underbrace \def \newcommand \let \a
\input \iffalse \fi \else \ifx \ifnum \begin \end \begin{align} \end{align} \begin{cases} \[ \]
\verb \usepackage <!-- --> ``` \ é ² gtproofs: where define \max \langle \rangle \partial :="""
PIECES = [*WORDS.split(), "\n", "\n\n"]
SEEDS = [
    r"\def\a#1{\frac{#1}{2}} $\sum_{i=1}^n \a{x_i} \le \int_0^1 e^{t} \, dt + \lim_{n \to 0} n$",
    r"\begin{align} f(x) &:= \binom{n}{k} |x| \\ &= \frac{d}{dx} [x^2]_0^1 \end{align} $f'(y) = 2$",
    r"for all $x \in (0,1)$, \[ \mathbb{E}[\log X] < 1 + 2 + \dots + n \text{ if } n > 0 \]",
]


def mutated(generator):
    text = generator.choice(SEEDS)
    for _ in range(generator.randint(1, 4)):
        at = generator.randrange(len(text) + 1)
        text = f"{text[:at]} {generator.choice(PIECES)}{text[at + generator.randint(0, 3) :]}"
    return text


def test_the_reader_survives_mutations(written):
    generator, claims = random.Random(0), 0
    for _ in range(400):
        text = mutated(generator)
        for link in links_in(written(text, generator.choice(["paper.tex", "paper.md"])), []):
            with suppress(Unreadable):
                claims += bool(read([link.left, link.right], "=", link.notation).goal)
        with suppress(InputError):
            as_typed(text.split("$")[-2] if "$" in text else text, [], [], [])
    assert claims > 200
