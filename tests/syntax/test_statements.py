import pytest

from gtproofs.syntax.parsing import parse_statement


def test_a_statement_reads_as_a_sentence():
    statement = parse_statement("p^n <= 1", ["0 < p", "p < 1", "n >= 1"], ["n"])
    assert str(statement) == "p^n <= 1 for all real p and integer n with 0 < p < 1 and n >= 1"


@pytest.mark.parametrize(
    ("claim", "latex"),
    [
        ("2*3^x < (x+1)!", r"2 \cdot 3^{x} < (x + 1)!"),
        ("-(x+1) != 1e-30", r"-(x + 1) \neq \frac{1}{10^{30}}"),
        ("(-2)^x*exp(x)^2 = 0", r"(-2)^{x} (e^{x})^{2} = 0"),
        ("1 <= lambda_1/sqrt(a_b_c)", r"1 \leq \frac{\lambda_{1}}{\sqrt{\text{a\_b\_c}}}"),
        ("input > |x|", r"\mathrm{input} > \lvert x\rvert"),
        ("sum(x[j]^2, j, 1, 9) > 0", r"\sum_{j = 1}^{9} x_{j}^{2} > 0"),
        ("1 = integral(t - 1, t, 0, inf)", r"1 = \int_{0}^{\infty} (t - 1)\,\mathrm{d}t"),
    ],
)
def test_latex(claim, latex):
    assert parse_statement(claim).latex == latex
