"""What is assumed about gamma at infinity: Stirling's limit, and his enveloping series."""

from math import factorial

from flint import fmpq

from gtproofs.kernel.calculus import for_every
from gtproofs.kernel.definedness import needs
from gtproofs.kernel.fractions import Field, leaves
from gtproofs.kernel.operators import gamma, log
from gtproofs.kernel.terms import HALF, PI, Term, add, build, le, lt, substitute
from gtproofs.kernel.theorems import Fact, Sequent, Theorem, require, rule

STIRLING_LIMIT = Fact(
    "Stirling's limit",
    "log n! - (n + 1/2) log n + n tends to log sqrt(2 pi) as the integer n grows",
    "W. Rudin, Principles of Mathematical Analysis, 3rd edition, section 8.22",
)
STIRLING_SERIES = Fact(
    "Stirling's series",
    "For x > 0, the error in stopping the asymptotic series of log Gamma(x), or of a derivative of "
    "it, has the sign of the first term left out",
    "NIST Digital Library of Mathematical Functions, 5.11(ii); H. Alzer, On some inequalities for "
    "the gamma and psi functions, Mathematics of Computation 66 (1997), Theorem 8",
)
LONGEST_SERIES = 20


def stirling_error(n: Term) -> Term:
    """log n! less Stirling's approximation to it."""
    return log(gamma(n + 1)) - (n + HALF) * log(n) + n - log(2 * PI) / 2


@rule(STIRLING_LIMIT)
def decreasing_to_zero(n: Term, start: Term, side: int, correction: Term, step: Theorem) -> Sequent:
    """The sequence decreases, and by Stirling's limit it tends to 0.

    The sequence is a(n) = side * stirling_error(n) + correction, a rational function that tends to
    0. `step` concludes a(n+1) < a(n), or <=, from start <= n. The result is 0 < a(n), or <=.
    """
    require(n.op == "integer" and start.op == "num", "a sequence needs an integer and a start")
    require(leaves(correction) <= {n}, "the correction is not a rational function")
    above, below = Field(correction).quotient(correction)
    require(above.total_degree() < below.total_degree(), "the correction does not tend to 0")
    sequence, kind = side * stirling_error(n) + correction, step.conclusion.op
    sides = substitute(sequence, {n: n + 1}), sequence
    require(kind in ("lt", "le") and step.conclusion.args == sides, "the step is no decrease")
    return [le(start, n), *for_every(n, step, le(start, n))], build(kind, 0, sequence)


@rule(STIRLING_SERIES)
def stirling_series(order: int, x: Term, length: int) -> Sequent:
    """By Stirling's series.

    A bound on the derivative of log gamma of this order, by that many Bernoulli terms.
    """
    require(
        0 <= order <= LONGEST_SERIES and 0 <= length <= LONGEST_SERIES, "the series is too long"
    )
    if order == 0:
        value, leading = log(gamma(x)), (x - HALF) * log(x) - x + log(2 * PI) / 2
    elif order == 1:
        value, leading = -build("polygamma", 0, x), -log(x) + HALF / x
    else:
        value = (-1) ** order * build("polygamma", order - 1, x)
        leading = factorial(order - 2) * x ** (1 - order) + factorial(order - 1) * x**-order / 2
    terms = [
        x ** (1 - j - order) * (fmpq.bernoulli(j) * fmpq(factorial(j + order - 2), factorial(j)))
        for j in range(2, 2 * length + 1, 2)
    ]
    series = add(leading, *terms)
    bound = lt(value, series) if length % 2 else lt(series, value)
    return [lt(0, x), *needs(bound)], bound
