"""From LaTeX to the claim that it makes."""

import pytest

from gtproofs.manuscripts.links import links_in
from gtproofs.syntax.latex.items import Unreadable
from gtproofs.syntax.latex.quantities import Notation
from gtproofs.syntax.latex.readings import other_readings, read
from gtproofs.syntax.latex.rows import row_of
from gtproofs.syntax.latex.tokens import tokens
from gtproofs.typeset.text import text


def readings(latex):
    usual = read([row_of(tokens(latex)), row_of(tokens("0"))], "=", Notation())
    return [text(r.left, r.reader.hints) for r in (usual, *other_readings(usual, Notation()))]


@pytest.mark.parametrize(
    ("latex", "typed"),
    [
        (r"\exp\left[-x\right] \cdot -y", "-exp(-x)*y"),
        (r"\frac12 x^23", "3*x^2/2"),
        (r"\sqrt[3]{x} {n \choose k}", "x^(1/3)*binomial(n, k)"),
        (r"\left| a - |b| \right|", "Abs(a - Abs(b))"),
        (r"\sin^2 x + \ln n!", "sin(x)^2 + log(n!)"),
        (r"\sum_{i=1}^n x_i + i - c", "sum(x[i] + i, i, 1, n) - c"),
        (r"\int_0^\infty e^{-t} \, \mathrm{d}t \cdot t", "integral(exp(-t), t, 0, inf)*t"),
        (r"\sum_{0 \le i < n} 2^i", "sum(2^i, i, 0, n - 1)"),
        (r"\sum_{i,j=1}^n ij", "sum(sum(i*j, j, 1, n), i, 1, n)"),
        (r"\int_0^1 dx \, x^2 + c", "integral(x^2, x, 0, 1) + c"),
        (r"\frac{x^2}{2} \Big|_{x=a}^{x=b}", "b^2/2 - a^2/2"),
        (r"\inf_{t > 0} (t^2 - ct)", "infimum(t^2 - c*t, t, 0, inf)"),
        (r"\sup_{t \in \mathbb{R}} (t)_+", "supremum(Max(t, 0), t, -inf, inf)"),
        (r"\max_{1 \le j \le n} x_j", "maximum(x[j], j, 1, n)"),
        (r"\mathbb{E}[X]^2", "E[X]^2"),
        (r"1{,}000 \times 0.5", "500"),
        (r"1^2 + 2^2 + \dots + n^2", "sum(i^2, i, 1, n)"),
        (r"c + x_0 + \cdots + x_{n-1}", "c + sum(x[i], i, 0, n - 1)"),
    ],
)
def test_the_usual_reading(latex, typed):
    assert readings(latex)[0] == typed


@pytest.mark.parametrize(
    "latex",
    [
        r"2 + 4 + \dots + 2n",
        r"1 + 3 + \dots + (2n - 1)",
        r"1 + 2 + \dots + 2^n",
        r"1 - 2 + \dots + n",
        r"a \pm b",
        r"x + O(x^2)",
        r"\begin{cases} a & b \end{cases}",
    ],
)
def test_what_has_no_sure_reading_is_not_read(latex):
    with pytest.raises(Unreadable):
        readings(latex)


def test_open_notation_has_each_of_its_readings():
    assert len(readings(r"1/2x")) == 2
    assert len(readings(r"\frac{d}{dx} x \ln x")) == 1


def places(path):
    problems = []
    found = [(k.shown.line, k.shown.nth, k.shown.statement) for k in links_in(path, problems)]
    assert not problems
    return found


def test_a_link_is_at_the_line_of_its_relation(written):
    source = r"""\begin{align}
      a &= b \label{first} \\ % c = d
        &\quad + c \nonumber \\
        &\overset{(i)}{\le} d
        < e, \qquad f = g.
    \end{align}"""
    expected = [(2, 1, "a = b + c"), (4, 1, r"b + c \leq d"), (5, 1, "d < e"), (5, 2, "f = g")]
    assert places(written(source)) == expected


@pytest.mark.parametrize(
    "preamble",
    [
        r"\newcommand{\f}[2][2]{\frac{#2}{#1}}",
        r"\def\f#1{\frac{#1}{2}}",
        r"\newcommand\g[1]{\frac{#1}2}\let\f\g\renewcommand\g{}",
        r"\newif\ifa\ifa\def\f#1{#1}\else\def\f#1{\frac{#1}2}\fi",
        r"\NewDocumentCommand{\f}{O{2} m}{\frac{#2}{#1}}",
        r"\input{parts/macros}",
        r"\usepackage{amsmath,mine}",
    ],
)
def test_macros_are_expanded(written, preamble):
    for name in ("parts/macros.tex", "mine.sty"):
        written(r"\newcommand{\f}[1]{\frac{#1}{2}}", name)
    assert places(written(preamble + "\n$\\f{x} = y$")) == [(2, 1, r"\frac{x}{2} = y")]


def test_what_is_not_typeset_is_not_read(written):
    source = r"""\iffalse $a = b$ \fi \verb|$c = d$| \$5 % $e = f$
    \begin{verbatim} $g = h$ \end{verbatim} \(x = y\) \end{document} $i = j$"""
    assert places(written(source)) == [(2, 1, "x = y")]


def test_markdown(written):
    source = """---
title: $a = b$
---
It costs $5, or $6 with 10% more. `$c = d$` <!-- $e = f$ -->
```python
"$g = h$"
```
So $x_1 = y$ and
$$
u = v
$$
```math
p < q
```
"""
    expected = [(8, 1, "x_1 = y"), (10, 1, "u = v"), (13, 1, "p < q")]
    assert places(written(source, "notes.md")) == expected
