import pytest

from gtproofs.syntax.parsing import parse_statement


def test_a_statement_reads_as_a_sentence():
    statement = parse_statement("p^n <= 1", ["0 < p", "p < 1", "n >= 1"], ["n"])
    assert str(statement) == "p^n <= 1 for all real p and integer n with 0 < p < 1 and n >= 1"


@pytest.mark.parametrize(
    ("claim", "latex"),
    [
        ("2*3^x < (x+1)!", r"2 \cdot {3}^{x} < \left(x + 1\right)!"),
        ("-(x+1) != 1e-30", r"-\left(x + 1\right) \neq \frac{1}{10^{30}}"),
        ("(-2)^x*exp(x)^2 = 0", r"\left(-2\right)^{x}\,\left(e^{x}\right)^{2} = 0"),
        ("1 <= lambda_1/sqrt(a_b_c)", r"1 \leq \frac{\lambda_{1}}{\sqrt{a_{\mathit{b\_c}}}}"),
        ("input < |x|", r"\mathit{input} < \left|x\right|"),
    ],
)
def test_latex(claim, latex):
    assert parse_statement(claim).latex == latex
