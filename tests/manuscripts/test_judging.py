"""Which links are proved, which refuted, and above all which are neither."""

import pytest


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        (r"$(a+b)^2 = a^2 + 2ab - b^2$", "a^2 + 2 ab + b^2"),
        (r"$(a+b)^2 = a^2 + b^2$", "a^2 + b^2 + 2 ab"),
        (r"$\sum_{i=1}^n i = \frac{n(n-1)}{2}$", r"\frac{n(n + 1)}{2}"),
        (r"$\frac{d}{dx} x \ln x = \ln x$", r"\ln x + 1"),
        (r"$\sin^2 x + \cos^2 x = 2$", "= 1"),
        (r"For $0 < t$, $e^{-t} \ge 1 + t$.", "1 - t"),
        (r"$\mathbb{E}[(X - \mathbb{E}X)^2] = \mathbb{E}[X^2] + \mathbb{E}[X]^2$", "[X^2] - "),
        (r"Let $f(x) = x - \ln(1+x)$. Then $f'(x) = \frac{x}{1-x}$.", r"\frac{x}{1 + x}"),
        (r"$1 - x \ge e^{-x}$", r"1 - x \leq e^{-x}"),
        (r"Let $c = 0$. $(c + y)^2 = c^2 - 2cy + y^2$", "c^2 + 2 cy"),
        (r"Define $g(t) := t^2 + 1$. So $g(2t) = 2t^2 + 1$.", "4 t^2 + 1"),
    ],
)
def test_a_slip_is_refuted_with_its_mend(checked, text, mended):
    link = checked(text)[-1]
    assert (link.verdict, link.mend.verdict) == ("refuted", "proved")
    assert mended in link.mend.statement
    assert link.witness and link.sides[0] != link.sides[1]


@pytest.mark.parametrize(
    "text",
    [
        r"For all $x \ge 0$, $e^x \le 1 + x + x^2$.",
        r"For all $x \in \mathbb{R}$, $e^x \ge 1 + x + x^2/2$.",
        r"$2^{10} = 1042$",
        r"$0.25 + 0.50 = 0.15$",
        r"$y = (a + b)^3 = a^3 + 5 a^2 b + 7 a b^2 + b^3$",
        "% gtproofs: claim\n$x = 2x^3$",
        "% gtproofs: where x > -1\n$x^3 + x \\ge 0$",
    ],
)
def test_a_claim_that_is_stated_in_full_needs_no_mend(checked, text):
    assert checked(text)[-1].verdict == "refuted"


@pytest.mark.parametrize(
    "text",
    [
        r"Let $y = x^2 + 1$. Now take $y = x^3 + 1$.",
        r"Let $f(x) = x^2$. In the other case $f(x) = x^3$.",
        r"We solve $x^2 - 3x + 2 = (x - 1)(x + 2)$.",
        r"If $(a+b)^2 = a^2 + b^2$ then $ab = 0$.",
        r"Hence $1 = 0$, a contradiction.",
        r"$2x = x + 1$",
        r"Let $Y = WX$. $m = E[(X - E[X])(Y - E[Y])] = E[XY]$",
        r"$1 + 1 = 0$ modulo 2",
        r"$m = (a + ib)(a - ib) = a^2 + b^2$",
        r"Here $0 \le \pi \le 1$, and $\ln \pi < 0$.",
        r"$E_n = 2^n E_n(1/2)$",
        r"$\sqrt{2} = 1.414$ and $1/3 = 0.33$",
        r"For $n$ large enough, $n^3 \le 2^n$.",
        r"There is $C > 0$ such that for all $x > 0$, $\ln x \le C \sqrt{x}$.",
        r"$m = 0 \cdot \Pr(X = 0) + 1 \cdot \Pr(X = 1) = 0 \cdot (1 - p) + 1 \cdot p$",
        r"$m = c \int_0^1 w(x) \, dx = c$",
        r"$m = \sum_{i=1}^n y_i + \bar{y} = (n + 1) \bar{y}$",
        r"$m = \sum_j y_j \ln y_j - \sum_j y_j \ln n = \sum_j y_j \ln y_j - n \ln n$",
        r"$m = \mathrm{Var}(p) = -p^2 + p$",
        r"$m^{\bar{0}} = x^0$",
        r"$m \ge \frac{\ln d}{2 \ln \ln d} \ge \frac{\ln d}{7 \ln \ln d}$",
        r"As $\mathbb{E}[X] = 0$, $\mathbb{E}[(1 + X)^3] = 1 + 3\mathbb{E}[X^2] + \mathbb{E}[X^3]$",
        r"$m = \mathbb{E}[X^2] - \mathbb{E}[X]^2 + c = c + \mathbb{E}[X^2]$",
        r"$m = \mathbb{E}[XY] = \mathbb{E}[X] \mathbb{E}[Y]$",
        r"$m = \ln |y \Lambda| = \ln (y^n |\Lambda|)$",
        r"$m = (AB)^T x = B^T A^T x$",
        r"$m = a + \sigma z = z + a$",
        r"The width is \[ w = \sum_{j=1}^d w_j = \sum_{j=1}^d a_j b_j. \]",
        r"In the limit the share is $s/(4s + 4) = 1/4$.",
    ],
)
def test_no_false_alarm(checked, text):
    assert {link.verdict for link in checked(text)} <= {"unchecked", "undecided"}


@pytest.mark.parametrize(
    "text",
    [
        r"$|a + b| = |a| + |b|$",
        r"$p + q = 1$",
        r"$\frac{a + 1}{1 + a} > 1$ and $|x| + y \neq 0$",
        r"$\frac{d}{da_j} \sum_{j=1}^k a_j = k$",
        r"\begin{align} \ln 2 &\le 2 c \\ c &\ge \frac{\ln 2}{2} \end{align}",
        r"$ab > 0$ and $F_n(1) = F_n$",
        r"Put $x = 2z$. $\int_0^1 x \, \mathrm{d}x = \int_0^1 4z \, \mathrm{d}z$",
        r"$m = \frac{1}{(n-k)!} = \frac{1}{(k-n)!}$",
        r"$2y = 6x$. Hence $y = 3x$.",
        r"Let $f(x) = x^2$. \section{More} $2 f(t) = 2 t^2$",
        r"$x^T A y = y^T A x$",
        r"Weights with $\sum_{i=1}^n p_i = 1$, and $a^2 c > 0$.",
        r"Start at $t = 0$. Then $R(t) = 0$, and later $g(t) = gt$.",
        r"Let $w_0 = 0$. The modified weight has $0 \le w_0^M \le 1$.",
        r"$\mathbb{E}[X] = \lambda$. Indeed $\mathbb{E}[X] = \lambda e^{-\lambda} e^\lambda$.",
    ],
)
def test_nothing_is_proved_by_a_misreading_or_in_a_circle(checked, text):
    assert not {link.verdict for link in checked(text)} & {"proved", "tested"}


def test_a_proof_says_what_it_assumed(checked):
    first, second = checked(r"$\ln(xy) = \ln x + \ln y$ and $(x+1)^2 = x^2 + 2x + 1$")
    assert (first.verdict, set(first.where)) == ("proved", {"x > 0", "y > 0"})
    assert (second.verdict, second.where) == ("proved", ())


def test_a_proof_says_which_definitions_it_used(checked):
    _, link, _ = checked(r"Let $s = a + b$." "\n" r"Then $s^2 - t = 2ab$, where $t = a^2 + b^2$.")
    assert link.verdict == "proved"
    assert set(link.assumes) == {"s = a + b (line 1)", "t = a^2 + b^2 (line 2)"}


def test_a_proof_in_a_less_usual_reading_says_so(checked):
    (link,) = checked(r"$\log 8 + x = x + 3$")
    assert link.verdict == "proved"
    assert "base of log" in link.using[0]


def test_a_wrong_line_has_one_mend_for_both_its_links(checked):
    links = checked(r"\[ (x+1)^2 - 1 = x^2 + 3x = x(x+2) \]")
    assert [(k.mend.side, k.mend.should_read) for k in links] == [
        ("right", "x^2 + 2 x"),
        ("left", "x^2 + 2 x"),
    ]


def test_an_unknown_is_the_same_wherever_it_is_written_the_same(checked):
    (link,) = checked(r"$\ln [p(y|\theta) p(\theta)] = \ln p(y \mid \theta) + \ln p(\theta)$")
    assert link.verdict == "proved"


@pytest.mark.parametrize(
    ("condition", "formula"),
    [
        ("0 < x < y, y < 1", r"x^2 \le x"),
        ("p + q = 1", "p^2 + pq + q = 1"),
        (r"j \in \mathbb{N}", r"(j - 1)(j - 2) \ge 0"),
    ],
)
def test_the_conditions_of_an_author(checked, condition, formula):
    assert checked(f"% gtproofs: where {condition}\n${formula}$")[0].verdict == "proved"


@pytest.mark.parametrize(("name", "comment"), [("a.tex", "% {}"), ("a.md", "<!-- {} -->")])
def test_the_comments_of_an_author(checked, name, comment):
    lines = [
        comment.format("gtproofs: skip"),
        "$1 = 2$",
        comment.format("gtproofs: off"),
        "$1 = 3$ $1 = 4$",
        comment.format("gtproofs: on"),
        comment.format("gtproofs: define h(u) = u^2"),
        "$h(a) - h(b) = (a - b)(a + b)$",
        comment.format("gtproofs: where x < 0"),
        "$|x| + x = 0$",
        "$1 = 5$ " + comment.format("gtproofs: skip"),
        "$1 = 6$",
    ]
    verdicts = [link.verdict for link in checked("\n".join(lines), name)]
    assert verdicts == ["unchecked"] * 3 + ["proved"] * 2 + ["unchecked", "refuted"]
