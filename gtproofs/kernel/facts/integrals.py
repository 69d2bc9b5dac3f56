"""Integrals over intervals. An end that is None is infinite."""

from gtproofs.kernel import terms
from gtproofs.kernel.connectives import all_of, forall, implies
from gtproofs.kernel.definitions import derivative_at, mean
from gtproofs.kernel.facts.limits import to
from gtproofs.kernel.facts.symbols import A, B, F, G, Table, Tables, a, b, c, f, g, x, y
from gtproofs.kernel.operators import absolute, exp, gamma, log
from gtproofs.kernel.terms import ONE, ZERO, Term, as_argument, bind, build, defined, eq, le, lt
from gtproofs.kernel.theorems import Fact

INTEGRATION = Fact(
    "The integral",
    "The fundamental theorem of calculus, with limits at the ends; additivity; substitution,"
    " also in a mean with a density; the beta integral; and the derivative of the gamma integral",
    "R. Bartle, A Modern Theory of Integration; NIST Digital Library of Mathematical Functions,"
    " chapter 5; P. Billingsley, Probability and Measure, 3rd edition, section 16",
)


def between(at: Term, low: Term | None, high: Term | None) -> list[Term]:
    return [*([lt(low, at)] if low else []), *([lt(at, high)] if high else [])]


def integral(at: Term, body: Term, low: Term | None, high: Term | None) -> Term:
    return bind("integral", (at,), body, terms.function_of(at, all_of(*between(at, low, high))))


def approaches(at: Term, low: Term | None, high: Term | None) -> tuple[Term, Term]:
    """Points of the interval, for `at` > 1, that go to its lower and upper end as `at` grows."""
    width, start = high - low if low and high else ONE, low or high or ZERO
    return low + width / at if low else start - at, high - width / at if high else start + at


def _over(low: Term | None, high: Term | None) -> Table:
    name = f"integral from {'a' if low else '-inf'} to {'b' if high else 'inf'}"
    whole, inside = integral(x, f(x), low, high), between(x, low, high)
    proper, (start, end) = [lt(low, high)] if low and high else [], approaches(x, low, high)
    primitive = forall(x, eq(_slope, f(x)), *inside), to(F(start), c), to(F(end), y)
    parts, sides = integral(x, f(x), low, c) + integral(x, f(x), c, high), between(c, low, high)
    cut, joint = [le(*side.args) for side in sides], implies(all_of(*sides), defined(f(c)))
    # F maps the interval onto B, and G maps B back.
    forth = forall(x, all_of(eq(absolute(_slope), g(x)), B(F(x)), eq(G(F(x)), x)), *inside)
    back = forall(x, all_of(defined(G(x)), *between(G(x), low, high), eq(F(G(x)), x)), B(x))
    moved, positive = integral(x, f(F(x)) * g(x), low, high), forall(x, lt(0, f(x)), *inside)
    return {
        f"{name} by an antiderivative": lambda: [*proper, *primitive, eq(whole, y - c)],
        f"{name} in two parts": lambda: [*cut, defined(whole), eq(whole, parts)],
        f"{name} from two parts": lambda: [*cut, defined(parts), joint, eq(whole, parts)],
        f"{name} by substitution": lambda: [forth, back, defined(_on_b), eq(moved, _on_b)],
        f"{name} of positive terms": lambda: [*proper, positive, defined(whole), lt(0, whole)],
    }


_slope, _same = derivative_at(x, as_argument(F)), [forall(x, A(x), B(x)), forall(x, B(x), A(x))]
_speed = derivative_at(x, as_argument(G))
_locally = forall(x, eq(G(x), F(x)), lt(a, x), lt(x, b)), defined(_slope)
_on_a, _on_b = (bind("integral", (x,), f(x), as_argument(within)) for within in (A, B))
_beta = integral(x, x ** (a - 1) * (1 - x) ** (b - 1), ZERO, ONE)
_of_log = integral(x, x ** (a - 1) * exp(-x) * log(x), ZERO, None)
_below = bind("integral", (x,), f(x), terms.function_of(x, all_of(A(x), lt(x, y))))
_density = forall(y, eq(mean(terms.function_of(x, build("indicator", lt(F(x), y)))), _below))
_weighted = bind("integral", (x,), g(x) * f(x), as_argument(A))
TABLES: Tables = {
    INTEGRATION: {
        **(_over(a, b) | _over(a, None) | _over(None, b) | _over(None, None)),
        "integral over the same set": lambda: [*_same, defined(_on_b), eq(_on_a, _on_b)],
        "derivative of equal terms": lambda: [lt(a, x), lt(x, b), *_locally, eq(_speed, _slope)],
        "mean from a density": lambda: [
            *(forall(x, defined(F(x))), forall(x, A(F(x))), forall(x, le(0, g(x)), A(x))),
            *(_density, defined(_weighted), eq(mean(terms.function_of(x, g(F(x)))), _weighted)),
        ],
        "beta integral": lambda: [
            lt(0, a),
            lt(0, b),
            eq(_beta, gamma(a) * gamma(b) / gamma(a + b)),
        ],
        "log-gamma integral": lambda: [lt(0, a), eq(_of_log, gamma(a) * build("polygamma", 0, a))],
    },
}
