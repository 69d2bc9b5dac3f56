"""Monotonicity from a derivative."""

from gtproofs.kernel.connectives import exists, forall
from gtproofs.kernel.definedness import needs
from gtproofs.kernel.derivatives import NotDifferentiable, derivative
from gtproofs.kernel.terms import ZERO, Term, add, build, defined, eq, le, lt, substitute, subterms
from gtproofs.kernel.theorems import Fact, Refused, Sequent, Theorem, require, rule

MEAN_VALUE = Fact(
    "Mean value theorem",
    "If f is continuous on [a,b] and differentiable on (a,b), then f(b) - f(a) = (b-a) f'(x) for "
    "some x in (a,b); the elementary functions and gamma have their usual derivatives",
    "W. Rudin, Principles of Mathematical Analysis, 3rd edition, Theorem 5.10 and chapter 8",
)
INTERMEDIATE_VALUE = Fact(
    "Intermediate value theorem",
    "A continuous function that changes sign on an interval has a zero there",
    "W. Rudin, Principles of Mathematical Analysis, 3rd edition, Theorem 4.23",
)


def continuous(function: Term, variable: Term) -> Term:
    """A relation that, holding on an interval, makes a function with a derivative continuous there.

    Each operator in the table of derivatives is continuous on its domain, except b^e at b = e = 0.
    """
    powers = (part.args for part in subterms(function) if part.op == "pow" and not part.loose)
    logs = [build("log", base) for base, exponent in powers if variable in exponent.variables]
    return defined(add(function, *logs))


def slope_of(function: Term, variable: Term) -> Term:
    require(variable.op == "real", "the variable must be real")
    try:
        return derivative(function, variable)
    except NotDifferentiable as error:
        raise Refused(str(error)) from None


def for_every(variable: Term, theorem: Theorem, *allowed: Term) -> frozenset[Term]:
    """What remains of the hypotheses, for a theorem that is used wherever `allowed` holds."""
    remaining = theorem.hypotheses - set(allowed)
    require(all(variable not in h.variables for h in remaining), "more is assumed of the variable")
    return remaining


@rule(MEAN_VALUE)
def monotone(
    function: Term, variable: Term, low: Term, high: Term, continuity: Theorem, slope: Theorem
) -> Sequent:
    """The derivative is not negative, so the function increases.

    `continuity` concludes `continuous(f, x)` from low <= x and x <= high. `slope` concludes
    0 <= derivative(f, x) from low < x and x < high (or <=). Then low <= high gives
    f(low) <= f(high). A strict slope and low < high give f(low) < f(high).
    """
    require(variable not in low.variables | high.variables, "an end depends on the variable")
    kind = slope.conclusion.op
    sides = (ZERO, slope_of(function, variable))
    require(kind in ("lt", "le") and slope.conclusion.args == sides, "not the derivative's sign")
    require(continuity.conclusion is continuous(function, variable), "continuity is not shown")
    closed = le(low, variable), le(variable, high)
    conditions = for_every(variable, continuity, *closed)
    conditions |= for_every(variable, slope, *closed, lt(low, variable), lt(variable, high))
    ends = [substitute(function, {variable: end}) for end in (low, high)]
    return [*conditions, build(kind, low, high), *needs(low), *needs(high)], build(kind, *ends)


@rule(INTERMEDIATE_VALUE)
def has_zero(function: Term, variable: Term, low: Term, high: Term) -> Sequent:
    """The function changes sign, so it has a zero."""
    slope_of(function, variable)  # refuses the operators that may jump
    require(variable not in low.variables | high.variables, "an end depends on the variable")
    between = le(low, variable), le(variable, high)
    start, end = (substitute(function, {variable: each}) for each in (low, high))
    unbroken = forall(variable, continuous(function, variable), *between)
    return [unbroken, le(low, high), le(start * end, 0)], exists(
        variable, *between, eq(function, 0)
    )
