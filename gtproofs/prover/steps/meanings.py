"""What a derivation may read off a definition."""

from functools import cache

from gtproofs.kernel import connectives
from gtproofs.kernel.algebra import identity
from gtproofs.kernel.connectives import exists, forall, negation, unfolded
from gtproofs.kernel.definitions import supremum
from gtproofs.kernel.logic import cases
from gtproofs.kernel.terms import (
    FALSE,
    INTEGER,
    ONE,
    PROPOSITION,
    SET,
    Signature,
    Term,
    as_argument,
    body_at,
    defined,
    eq,
    function_of,
    is_proposition,
    le,
    lt,
    variable,
    variable_of,
)
from gtproofs.kernel.theorems import Refused, Theorem, assume, require
from gtproofs.logic.deduction import (
    at,
    conjunction,
    conjuncts,
    consequence,
    defined_by,
    for_all,
    restated,
    resting_on,
    supposing,
    textbook,
    using,
    witnessed,
    written_out,
)
from gtproofs.logic.extrema import ITSELF, first
from gtproofs.logic.matching import match
from gtproofs.logic.sampling import kind
from gtproofs.logic.vocabulary import infimum
from gtproofs.prover.forward import (
    applied,
    characterised,
    described_as,
    folded,
    hence,
    is_defined,
    meeting,
    obtained,
)

A, B = variable_of("A", SET), variable_of("B", Signature((INTEGER,), PROPOSITION))
value, x, c, z = map(variable, "vxcz")
i, j = (variable(name, integer=True) for name in "ij")
Laws = dict[str, tuple[Theorem, tuple[Term, ...]]]  # each with the variables that a citation gives


def meaning_of(term: Term) -> list[Theorem]:
    """The parts of a named proposition, or the formula for a named number."""
    require(term.op == "named", "it has no definition")
    if is_proposition(term):
        return conjuncts(written_out(assume(term), term.data.name))
    if kind(term) != "feature":
        return [_written(term)]
    body = unfolded(term, [term.data.name])
    if body.op != "the":
        return [folded(eq(term, body), identity(body, body), term.data.name)]
    formula, *conditions = body_at(body, value).args
    theorem = described_as(body, formula.args[1], *conditions)
    return [folded(eq(term, formula.args[1]), theorem, term.data.name)]


def with_witnesses(statement: Term, *values: Term) -> Theorem:
    """The statement, from what remains once the things that it says to exist are these."""
    if statement.op == "named" and is_proposition(statement):
        name = statement.data.name
        inner = with_witnesses(unfolded(statement, [name]), *values)
        return using(connectives.fold(statement, name), inner)
    if not values:
        return assume(statement)
    require(statement.op == "exists", "it does not say that so many things exist")
    theorem = witnessed(statement, values[0])
    rest = [h for h in theorem.hypotheses if h.op == "exists"] if values[1:] else []
    require(len(rest) == bool(values[1:]), "it does not say that so many things exist")
    return using(theorem, *[with_witnesses(h, *values[1:]) for h in rest])


def _written(term: Term) -> Theorem:
    """The term is what its definition says, if it has a value."""
    body = unfolded(term, [term.data.name])
    same = resting_on(identity(body, body), written_out(assume(defined(term)), term.data.name))
    return folded(eq(term, body), same, term.data.name)


def _extreme(side: int) -> Term:
    return (supremum if side > 0 else infimum)(as_argument(A), ITSELF)


@cache
def _bound_laws(side: int) -> Laws:
    """Of `value`, which is the supremum (side 1) or the infimum (side -1) of the set A."""
    top, is_value = supremum(as_argument(A), function_of(x, side * x)), eq(value, _extreme(side))
    link = assume(is_value) if side > 0 else written_out(assume(is_value), "infimum")
    upper, lowest = characterised(defined_by(link, top), "supremum")[:2]

    def ordered(low: Term, high: Term) -> Term:
        return le(*(low, high)[::side])

    bound = hence(ordered(x, value), folded(le(side * x, top), applied(upper, x), "supremum"), link)
    each = applied(assume(forall(z, ordered(z, c), A(z))), z)
    best = folded(le(top, side * c), meeting(applied(lowest, side * c), (z,), each), "supremum")
    best = hence(ordered(value, c), best, link)

    beyond = lt(*(c, z)[::side])
    some = exists(z, A(z), beyond)
    never = consequence(assume(negation(some)), witnessed(some, z))
    within = cases(beyond, hence(ordered(z, c), never), assume(ordered(z, c)))
    false = hence(FALSE, using(best, for_all(z, within, A(z))), lt(*(c, value)[::side]))
    near = using(connectives.by_contradiction(some), supposing(negation(some), false))

    fact = textbook("supremum exists", f=top.args[1], a=x, c=side * c)
    has_one = meeting(fact, (z,), each)
    if side < 0:
        has_one = folded(defined(_extreme(side)), hence(defined(-top), has_one), "infimum")
    return {
        "exists": (has_one, (x, c)),
        "is a bound": (bound, (x,)),
        "is the best bound": (best, (c,)),
        "is approached": (near, (c,)),
    }


@cache
def _first_laws() -> Laws:
    """Of `value`, which is the first index in B."""
    place = first(i, B(i))
    lowest, laws = place.args[0], _bound_laws(-1)
    members = lowest.args[0]

    def of_lowest(name: str, values: dict[Term, Term]) -> Theorem:
        if name == "exists":
            return at(laws[name][0], {A: members, **values})
        theorem = at(laws[name][0], {A: members, value: lowest, **values})
        return using(theorem, hence(eq(lowest, lowest)))

    def is_member(index: Term) -> Theorem:
        return using(witnessed(members(index), index), hence(eq(index, index)))

    def every_member(number: Term, *premises: Theorem) -> Theorem:
        """Each member z, which is some index j, is at least this number."""
        goal = le(number, z)
        each = obtained(j, assume(members(z)), lambda *known: hence(goal, *known, *premises))
        return for_all(z, each, members(z))

    has_one = using(of_lowest("exists", {x: j, c: ONE}), is_member(j), every_member(ONE))
    bound = using(of_lowest("is a bound", {x: j}), is_member(j))
    is_value = assume(eq(value, place))

    def at_index(is_x: Theorem, positive: Theorem, holds: Theorem) -> Theorem:
        before = hence(le(i, j), bound, is_x, lt(x, lowest + 1))
        best = using(of_lowest("is the best bound", {c: i}), every_member(i, before))
        same = hence(eq(i, value), best, at(bound, {j: i}), is_value)
        return conjunction(hence(le(1, value), same, positive), restated(B(value), holds, same))

    near = of_lowest("is approached", {c: lowest + 1})
    near = using(near, *[hence(h) for h in near.hypotheses if h.op == "lt"], is_defined(lowest + 1))
    attained = obtained(x, near, lambda member, _: obtained(i, member, at_index))
    return {
        "exists": (using(is_defined(place), has_one), (j,)),
        "is a bound": (resting_on(hence(le(value, j), bound, is_value), is_value), (j,)),
        "is attained": (resting_on(attained, is_value), ()),
    }


def of_extremum(term: Term, name: str, *given: Term) -> Theorem:
    """A property of a number that is defined as a supremum, an infimum or a first index."""
    require(term.op == "named", "it has no definition")
    body, shapes = unfolded(term, [term.data.name]), (_extreme(1), _extreme(-1), first(i, B(i)))
    for side, shape in zip((1, -1, 0), shapes, strict=True):
        if values := match(shape, body, (A, B)):
            laws = _bound_laws(side) if side else _first_laws()
            require(name in laws, f"choose from {', '.join(map(repr, laws))}")
            law, places = laws[name]
            require(len(given) == len(places), f"it takes {len(places)} formulas")
            values |= dict(zip(places, given, strict=True))
            if name == "exists":
                return folded(defined(term), at(law, values), term.data.name)
            return using(at(law, {**values, value: term}), _written(term))
    raise Refused("it is not defined as an extremum")
