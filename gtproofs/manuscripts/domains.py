"""The conditions under which a link is meant: natural ones, those of the text, and usual ones."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import suppress

from gtproofs.kernel.connectives import forall
from gtproofs.kernel.definitions import mean
from gtproofs.kernel.terms import (
    FOLDS,
    INTEGER,
    TOTAL,
    Signature,
    Term,
    build,
    defined,
    eq,
    fresh,
    is_natural,
    is_whole,
    le,
    lt,
    name_of,
    ne,
    signature,
    subterms,
    variable,
)
from gtproofs.logic.sampling import OUTCOME
from gtproofs.logic.vocabulary import covariance, variance
from gtproofs.manuscripts.context import Condition
from gtproofs.syntax.latex.items import Unreadable, mentioned
from gtproofs.syntax.latex.readings import Reading, read
from gtproofs.typeset.hints import Hints

_MEANS = (mean, variance, covariance)
_ALWAYS_POSITIVE = ("exp", "gamma", "factorial", "pi", "cosh", "binomial")
_POSITIVE_ARGUMENT = ("log", "gamma", "loggamma", "polygamma", "uppergamma")
_MAY_DIVERGE = ("integral", "oriented_integral", "series", "mean", "variance", "covariance")
_SIGN_MATTERS = ("abs", "min", "max")


def _head(term: Term) -> str:
    return term.data.name if term.op == "named" else term.op


def natural(reading: Reading) -> list[Term]:
    """That each side has a value, with no negative factor in a base or under a logarithm."""
    hints = reading.reader.hints
    return list(dict.fromkeys([*_needs(reading.left, hints), *_needs(reading.right, hints)]))


def convergence(reading: Reading) -> list[Term]:
    hints = reading.reader.hints
    return list(dict.fromkeys([*_finite(reading.left, hints), *_finite(reading.right, hints)]))


def _finite(term: Term, hints: Hints) -> Iterator[Term]:
    if _head(term) in _MAY_DIVERGE:
        yield defined(term)
    for part in term.args:
        if part.op != "lambda":
            yield from _finite(part, hints)
        elif term.op in FOLDS or term.data in _MEANS:
            index, body, within = _opened(term, part, hints)
            yield from (_for_each(index, each, within, hints) for each in _finite(body, hints))


def _opened(binder: Term, function: Term, hints: Hints) -> tuple[Term, Term, list[Term]]:
    """Its variable, its body, and the range of the variable."""
    if binder.data in _MEANS:
        return OUTCOME, function(OUTCOME), []
    index = hints.variables_of(function, binder)[0]
    ends = binder.args[:-1] if binder.op in FOLDS or _head(binder) == "series" else ()
    within = [*[le(low, index) for low in ends[:1]], *[le(index, high) for high in ends[1:]]]
    return index, function(index), within


def _for_each(index: Term, condition: Term, within: Sequence[Term], hints: Hints) -> Term:
    if index not in condition.free:
        return condition
    general = forall(index, condition, *within)
    hints.names.setdefault(general.args[0], [(index.data,)])
    return general


def _needs(term: Term, hints: Hints) -> Iterator[Term]:
    op, args = term.op, term.args
    if op == "pow" and not is_natural(args[1]):
        is_power_series = is_whole(args[1]) and args[1].op != "num"
        if not is_whole(args[1]):
            yield from _positive(args[0], hints)
        elif not (is_power_series and args[1].op == INTEGER):
            yield from _not_zero(args[0])
    elif op in _POSITIVE_ARGUMENT:
        yield from _positive(args[-1], hints)
    elif op == "factorial" and args[0].free:
        yield le(0, args[0])
    elif op == "binomial":
        yield from (each for each in (le(0, args[1]), le(args[1], args[0])) if each.free)
    elif op in FOLDS and (args[0].free or args[1].free):
        yield le(args[0], args[1])
    elif op == "tan":
        yield ne(build("cos", *args), 0)
    for part in args:
        if part.op != "lambda":
            yield from _needs(part, hints)
        elif part.sort.result != "proposition" and len(part.data) == 1:  # type: ignore[union-attr]
            index, body, within = _opened(term, part, hints)
            if _head(term) == "derivative":
                yield from _needs(part(args[0]), hints)
                continue
            for each in _needs(body, hints):
                if index not in each.free or each.free - each.variables:
                    yield _for_each(index, each, within, hints)


def _positive(term: Term, hints: Hints) -> Iterator[Term]:
    op, args = term.op, term.args
    if not term.free or op in _ALWAYS_POSITIVE:
        return
    if op == "mul" and not (args[0].op == "num" and args[0].data < 0):
        yield from (each for factor in args for each in _positive(factor, hints))
    elif op == "pow" and is_natural(size := _size(args[1])) and size.data.p % 2 == 0:
        yield from _not_zero(args[0])
    elif op == "pow":
        yield from _positive(args[0], hints)
    elif op == "prod":
        index, body, within = _opened(term, args[-1], hints)
        found = (c for c in _positive(body, hints) if index not in c.free or c.free - c.variables)
        yield from (_for_each(index, each, within, hints) for each in found)
    else:
        yield lt(0, term)


def _size(exponent: Term) -> Term:
    return -exponent if exponent.op == "num" and exponent.data < 0 else exponent


def _not_zero(term: Term) -> Iterator[Term]:
    if term.op in ("mul", "pow"):
        parts = term.args if term.op == "mul" else term.args[:1]
        yield from (each for part in parts for each in _not_zero(part))
    elif term.free and term.op not in (*_ALWAYS_POSITIVE, "prod"):
        yield ne(term, 0)


def simplest(conditions: Iterable[Term]) -> list[Term]:
    """Without those that say less than another about the same quantity."""
    found = list(dict.fromkeys(conditions))
    positive = {c.args[1] for c in found if c.op == "lt" and _is_at_least(c.args[0], 0)}
    at_least_one = {c.args[1] for c in found if c.op == "le" and _is_at_least(c.args[0], 1)}
    weaker = {weak for t in positive | at_least_one for weak in (ne(t, 0), le(0, t))}
    return [
        c
        for c in found
        if c not in weaker and not (c.op == "lt" and c in {lt(0, t) for t in at_least_one})
    ]


def _is_at_least(term: Term, bound: int) -> bool:
    return term.op == "num" and term.data >= bound


def given(conditions: Sequence[Condition], reading: Reading) -> Iterator[Term]:
    """Those that bear on the link, if only through another letter, as y < 1 does with x < y."""
    letters = frozenset().union(*map(mentioned, reading.reader.sides))
    for _ in conditions:
        letters = letters.union(*[each.letters for each in conditions if each.letters & letters])
    return stated([each for each in conditions if each.letters & letters], reading, True)


def stated(
    conditions: Iterable[Condition], reading: Reading, may_add: bool = False
) -> Iterator[Term]:
    """Those that are about the link's own quantities. One with an index is about every index."""
    free = reading.left.free | reading.right.free
    for condition in conditions:
        with suppress(Unreadable):
            said = read(condition[:3:2], condition.relation, reading.reader.notation)
            reading.reader.hints.update(said.reader.hints)
            term = said.goal
            indices = [v for v in term.variables - free if v.op == INTEGER]
            has_sequence = bool(term.free - term.variables)
            indices *= has_sequence
            if term.free and (may_add or term.free - {*indices} <= free):
                yield forall(indices, term)


def positivity(reading: Reading, with_signed: bool, ranged: Container[str]) -> list[Term]:
    """That every quantity is positive, but for those with a range, and perhaps those in |x|."""
    sides, found = (reading.left, reading.right), []
    signed = {v for part in subterms(*sides) if part.op in _SIGN_MATTERS for v in part.free}
    for free in sorted(sides[0].free | sides[1].free, key=name_of):
        if name_of(free) in ranged or (free in signed and not with_signed):
            continue
        if free.op != "function":
            found.append(le(1, free) if free.op == INTEGER else lt(0, free))
        elif signature(free).result == TOTAL:
            sorts = signature(free).parameters
            places = [
                variable("ijkl"[at % 4] if s == INTEGER else "tuvw"[at % 4], s == INTEGER)
                for at, s in enumerate(sorts)
            ]
            places[-1:] = [OUTCOME] if free in reading.reader.hints.random else places[-1:]
            if len(set(places)) == len(places):
                found.append(forall(places, lt(0, free(*places))))
    return found


def normalisations(reading: Reading) -> list[Term]:
    """That each sequence which is named like a distribution, and is summed over, is one."""
    found = []
    sums = [part for part in subterms(reading.left, reading.right) if part.op == "sum"]
    for total in (total for total in sums if not total.loose):
        for free in sorted(total.args[-1].free, key=name_of):
            is_named = name_of(free).split("_")[0] in ("p", "q", "P", "Q", "pi")
            is_named |= bool(re.fullmatch("f_[A-Z]", name_of(free)))
            if free.sort == Signature((INTEGER,), TOTAL) and is_named:
                index = fresh("i", total, integer=True)
                terms = reading.reader.hints.function_of([index], free(index))
                found.append(eq(build("sum", *total.args[:2], terms), 1))
    return list(dict.fromkeys(found))
