import pytest
import sympy

from gtproofs.claims import describing
from gtproofs.derive import Mass, Mean, PairSum, Phi, Sup, define, integers, pu, pv, reals

n, k = integers("n k")
x = reals("x")


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        (define("rho", [x], x**2)(x + 1) ** 2, "rho(1 + x)^2"),
        (Mean((Phi(n, k + 1) - Mass(n, k)) ** 2), "E[(Phi_(k + 1) - M_k)^2]"),
        (Phi(n + 1, 1) - Phi(n, 1), "Phi(n + 1, 1) - Phi_1"),
        ((1 - pu - pv) ** n, "(1 - p_u - p_v)^n"),
        (PairSum(pu * pv), "sum_(u!=v)[p_u*p_v]"),
        (Sup(x, x, 0, 1), "sup_(0<=x<=1)[x]"),
        (sympy.Sum(k, (k, 1, n)), "sum(k, k, 1, n)"),
        (sympy.factorial(n - k) / sympy.factorial(k), "(n - k)!/k!"),
        (sympy.Piecewise((x, (x > 0) & (x < 1)), (0, True)), "{x if x > 0 and x < 1; 0 otherwise}"),
    ],
)
def test_formulas_read_as_written(formula, text):
    assert describing.formula(formula).text == text
