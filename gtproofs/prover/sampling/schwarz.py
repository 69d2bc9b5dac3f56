"""The Cauchy-Schwarz inequality, for sums over symbols or pairs and for means."""

from gtproofs.kernel.algebra import combination
from gtproofs.kernel.connectives import forall
from gtproofs.kernel.logic import absurd, cases
from gtproofs.kernel.terms import ONE, Term, defined, eq, le, lt, ne, variable
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import at, clash, resting_on, using
from gtproofs.logic.sampling import kind
from gtproofs.prover.forward import abbreviated, applied, hence, meeting, shown
from gtproofs.prover.lemmas import proved_once
from gtproofs.prover.sampling.ranges import NAMES, RANGES, body_variable, throughout
from gtproofs.prover.sampling.weighted import arbitrary, combined

a, b, c, t = map(variable, "abct")


def _parabola(place: Term) -> Term:
    return le(0, place**2 * a - 2 * place * b + c)


@proved_once
def _not_negative() -> Theorem:
    goal, given = _parabola(t), le(b**2, a * c)
    scaled = combination(le(0, a * goal.args[1]), ((a * t - b) ** 2,), (given,))
    square = hence(lt(0, b**2), ne(b, 0))
    never = clash(square, hence(le(b**2, 0), given, le(a, 0), le(0, c)))
    flat = cases(eq(b, 0), hence(goal, eq(b, 0), le(0, a), le(0, c)), using(absurd(goal), never))
    return cases(lt(0, a), hence(goal, scaled, lt(0, a)), flat)


@proved_once
def _discriminant() -> Theorem:
    """A parabola that is nowhere negative: at its vertex, or if it is a line, beyond its root."""
    goal, everywhere = le(b**2, a * c), assume(forall(t, _parabola(t)))

    def there(place: Term, *known: Term) -> Theorem:
        return hence(goal, shown(applied(everywhere, place), *known), *known)

    line = [le(0, a), le(a, 0)]
    flat = cases(eq(b, 0), hence(goal, eq(b, 0), *line), there((c + 1) / (2 * b), ne(b, 0), *line))
    return cases(lt(0, a), there(b / a, lt(0, a)), flat)


@proved_once
def _schwarz(name: str) -> Theorem:
    span = RANGES[name]
    f, g, h = (arbitrary(each, span.places) for each in "fgh")
    given = [throughout(name, relation) for relation in (le(0, f), le(0, h), le(g**2, f * h))]
    bodies = dict(zip((a, b, c), map(span.at_values, (f, g, h)), strict=True))
    parts = list(zip((t**2, -2 * t, ONE), bodies.values(), strict=True))
    each = resting_on(at(_not_negative(), bodies), *given)
    linear = span.total.expand(combined(parts), parts, each)
    summed = resting_on(span.total.not_negative(combined(parts), each), linear)
    theorem = at(_discriminant(), {key: span.total.of(body) for key, body in bodies.items()})
    theorem = using(
        meeting(theorem, (t,), summed, linear), span.total.not_negative(bodies[a], given[0])
    )
    first, middle, last = map(span.written, (f, g, h))
    stated = le(middle**2, first * last), *map(defined, (first, middle, last))
    return abbreviated(theorem, NAMES, *stated)


def schwarz(first: Term, middle: Term, last: Term) -> Theorem:
    """middle^2 <= first*last, assuming so of their terms, and that no outer term is negative."""
    pairs = zip("fgh", (first, middle, last), strict=True)
    return at(_schwarz(kind(first)), {body_variable(name, x): x.args[-1] for name, x in pairs})
