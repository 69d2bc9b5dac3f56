"""Simpler terms that may bound a term over a range. These are proposals."""

from collections.abc import Iterator, Sequence

from gtproofs.kernel.terms import ONE, ZERO, Term, add, defined, le, substitute, subterms
from gtproofs.prover import forms
from gtproofs.prover.calculus import known_bounds
from gtproofs.prover.context import attempt
from gtproofs.prover.integrals.antiderivatives import slope_of
from gtproofs.prover.integrals.products import simplified
from gtproofs.prover.tactics.atoms import atoms
from gtproofs.prover.tactics.probing import is_plausible
from gtproofs.prover.tactics.scope import Scope

_MOST_PARTS = 14


def seems(scope: Scope, relation: Term) -> bool:
    """Whether it is defined and holds at some points of the scope, in floating point."""
    stated = [fact.conclusion for fact in scope.facts]
    return is_plausible(relation, [each for each in stated if not atoms(each)])


def ordered(body: Term, other: Term, is_upper: bool) -> Term:
    return le(body, other) if is_upper else le(other, body)


def bounds(
    inner: Scope, body: Term, x: Term, ends: Sequence[Term], is_upper: bool
) -> Iterator[Term]:
    """The term with one of its parts made simpler. `inner` says that x is within the ends."""
    parts = [part for part in subterms(body) if x in part.free and part.args and not part.loose]
    parts = [part for part in parts if part.sort == "real"][::-1][:_MOST_PARTS]
    seen = {body}
    for choices in (_constants, _lines, _standard):
        for part in parts:
            for value in attempt(list, choices(inner, part, x, ends)) or ():
                other = substitute(body, {part: value})
                if other not in seen and seems(inner, ordered(body, other, is_upper)):
                    yield other
                seen.add(other)


def _at(inner: Scope, part: Term, x: Term, points: Sequence[Term]) -> list[tuple[Term, Term]]:
    """Those of the points at which it is defined, with its values there."""
    values = ((point, substitute(part, {x: point})) for point in points)
    home = inner.home()
    return [(point, simplified(home, v, x)) for point, v in values if home.find(defined(v))]


def _constants(inner: Scope, part: Term, x: Term, ends: Sequence[Term]) -> Iterator[Term]:
    yield from (value for _, value in _at(inner, part, x, ends))
    yield from (ONE, -ONE, ZERO) if part.op not in ("add", "mul") else ()
    for dropped in part.args if part.op == "add" else ():
        yield add(*[arg for arg in part.args if arg is not dropped])
    if part.op == "floor":
        yield from (part.args[0], part.args[0] - 1)


def _lines(inner: Scope, part: Term, x: Term, ends: Sequence[Term]) -> Iterator[Term]:
    if part.op not in ("add", "mul"):
        yield from lines(inner, part, x, ends)


def lines(inner: Scope, part: Term, x: Term, ends: Sequence[Term]) -> Iterator[Term]:
    """The tangent in the middle, the chord, and the tangents at the ends."""
    if len(values := _at(inner, part, x, ends)) == 2:
        (low, start), (high, end) = values
        yield start + (end - start) * (x - low) / (high - low)
    middle = [forms.collected((ends[0] + ends[1]) / 2)] if len(ends) == 2 else []
    for point, slope in _at(inner, slope_of(part, x), x, [*middle, *ends]):
        yield substitute(part, {x: point}) + slope * (x - point)


def _standard(inner: Scope, part: Term, x: Term, ends: Sequence[Term]) -> Iterator[Term]:
    places = dict(zip((known_bounds.u, known_bounds.v), part.args, strict=False))
    for bound in known_bounds.BOUNDS.get(part.op, ()):
        yield substitute(bound.value, places)
