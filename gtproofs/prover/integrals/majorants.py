"""Simpler terms that may bound a term over a range. These are proposals."""

from collections.abc import Iterator, Sequence

from gtproofs.kernel.fractions import rank
from gtproofs.kernel.terms import (
    ONE,
    ZERO,
    Term,
    add,
    defined,
    is_natural,
    substitute,
    subterms,
)
from gtproofs.prover import forms
from gtproofs.prover.calculus import known_bounds
from gtproofs.prover.context import attempt, need
from gtproofs.prover.integrals.antiderivatives import slope_of
from gtproofs.prover.integrals.bounding import ordered
from gtproofs.prover.integrals.products import seems, simplified
from gtproofs.prover.tactics.scope import Scope

_MOST_PARTS = 14


def bounds(
    inner: Scope, body: Term, x: Term, ends: Sequence[Term], is_upper: bool
) -> Iterator[Term]:
    """The term with one of its parts made simpler. `inner` says that x is within the ends."""
    parts = [part for part in subterms(body) if x in part.free and part.args and not part.loose]
    parts = [part for part in parts if part.sort == "real"][::-1][:_MOST_PARTS]
    seen = {body, ZERO}
    if seems(inner, ordered(body, ZERO, is_upper)):
        yield ZERO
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
    if part.op == "pow" and is_natural(part.args[1]):
        yield from (value * part / part.args[0] for _, value in _at(inner, part.args[0], x, ends))
    if part.op == "floor":
        yield from (part.args[0], part.args[0] - 1)


def _lines(inner: Scope, part: Term, x: Term, ends: Sequence[Term]) -> Iterator[Term]:
    """The chord, and the tangents in the middle, at the ends, and at each parameter."""
    need(part.op not in ("add", "mul"))
    if len(values := _at(inner, part, x, ends)) == 2:
        (low, start), (high, end) = values
        yield start + (end - start) * (x - low) / (high - low)
    middle = [forms.collected((ends[0] + ends[1]) / 2)] if len(ends) == 2 else []
    names = frozenset().union(*[stated.variables for stated in inner.home().hypotheses])
    centres = sorted((name for name in names if name.op == "real"), key=rank)[:2]
    for point, slope in _at(inner, slope_of(part, x), x, [*middle, *ends, *centres]):
        yield substitute(part, {x: point}) + slope * (x - point)


def _standard(inner: Scope, part: Term, x: Term, ends: Sequence[Term]) -> Iterator[Term]:
    places = dict(zip((known_bounds.u, known_bounds.v), part.args, strict=False))
    for bound in known_bounds.BOUNDS.get(part.op, ()):
        yield substitute(bound.value, places)
