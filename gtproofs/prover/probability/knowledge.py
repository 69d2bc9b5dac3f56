"""What a scope says about the random variables in a term: their moments, laws and ranges."""

from collections.abc import Iterator
from typing import NamedTuple

from gtproofs.kernel.algebra import gap
from gtproofs.kernel.definedness import evaluated_parts
from gtproofs.kernel.operators import absolute
from gtproofs.kernel.terms import (
    FOLDS,
    HALF,
    INTEGER,
    ONE,
    ZERO,
    Term,
    add,
    build,
    is_natural,
    is_whole,
    le,
    signature,
    subterms,
)
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import at
from gtproofs.logic.sampling import OUTCOME
from gtproofs.logic.totals import span_of
from gtproofs.logic.vocabulary import named_laws
from gtproofs.prover import forms
from gtproofs.prover.context import attempt, need
from gtproofs.prover.probability.means import (
    at_outcome,
    integrand,
    is_mean,
    is_zero,
    leaves,
    pieces,
)
from gtproofs.prover.tactics.families import heads
from gtproofs.prover.tactics.instances import instances
from gtproofs.prover.tactics.scope import Rule, Scope
from gtproofs.prover.tactics.solving import shortest, tidied


class Range(NamedTuple):
    """Proposed bounds that hold at every outcome. None where there is none."""

    low: Term | None = None
    high: Term | None = None

    def times(self, scale: Term, side: int) -> "Range":
        ends = [end and shortest(scale * end) for end in self]
        return Range(*ends[::side])


def statements(scope: Scope, term: Term) -> list[Theorem]:
    """All that is known, with what holds of every index said of those in the term."""
    applied = (p for p in subterms(term) if p.op == "apply" and not p.args[1].loose)
    indices = [p.args[1] for p in applied if signature(p.args[0]).parameters[0] == INTEGER]
    rules = [rule for rule in scope.rules if [v.op for v in rule.variables] == [INTEGER]]
    parts = (part for fact in scope.facts for part in evaluated_parts(fact.conclusion))
    totals = sorted(
        {part for part in parts if part.op in FOLDS and "mean" in heads(part)}, key=hash
    )
    found = (
        scope.once(method, source, index)
        for index in dict.fromkeys(filter(is_whole, indices))
        for method, sources in ((_at_index, rules), (_term_is_defined, totals))
        for source in sources
    )
    return [*scope.known.values(), *filter(None, found)]


def _term_is_defined(scope: Scope, total: Term, index: Term) -> Theorem:
    return scope.close(need(span_of(total)).fact("has defined terms", total.args[-1], i=index))


def _at_index(scope: Scope, rule: Rule, index: Term) -> Theorem:
    return scope.close(at(rule.theorem, {rule.variables[0]: index}))


def signs(scope: Scope) -> Iterator[Theorem]:
    """A bound on every variance in a sequence is not negative."""
    for stated in (rule.theorem.conclusion for rule in scope.rules):
        if stated.op in ("le", "eq") and is_mean(stated.args[0]) and stated.args[1].op == "real":
            is_square = integrand(stated.args[0]).op == "pow"
            yield from filter(None, [is_square and scope.find(le(0, stated.args[1]))])


def is_law(stated: Term) -> bool:
    return stated.op == "named" and named_laws().get(stated.data.name) == stated.data


def law_of(scope: Scope, leaf: Term) -> Theorem | None:
    """That this random variable has a named law."""
    laws = (theorem for theorem in statements(scope, leaf) if is_law(theorem.conclusion))
    return next((law for law in laws if law.conclusion.args[0](OUTCOME) is leaf), None)


def side_of(scope: Scope, term: Term) -> int:
    """1 or -1 if the term is seen to have that sign, or to be zero. Otherwise 0."""
    if term.op == "num":
        return 1 if term.data >= 0 else -1
    sides = (-1, 1) if forms.leads_negative(term) else (1, -1)
    return next((side for side in sides if scope.find(le(0, side * term))), 0)


def range_of(scope: Scope, term: Term) -> Range:
    return scope.once(_range, term) or Range()


def _range(scope: Scope, term: Term) -> Range:
    constant, random = pieces(term)
    parts = [Range(constant, constant)]
    for piece, scale in random.items():
        own, side = _of_piece(scope, piece), side_of(scope, scale)
        size = _size(scope, own)
        parts.append(own.times(scale, side) if side else _within(size and absolute(scale) * size))
    ends = (None if None in each else shortest(add(*each)) for each in zip(*parts, strict=True))
    return _best(_stated(scope, term), Range(*ends))


def _best(first: Range, second: Range) -> Range:
    return Range(first.low or second.low, first.high or second.high)


def _within(size: Term | None) -> Range:
    return Range(size and -size, size)


def _size(scope: Scope, known: Range) -> Term | None:
    """A bound on the absolute value."""
    low, high = known
    if not low or not high:
        return None
    side = 1 if is_zero(low + high) else side_of(scope, low + high)
    return {1: high, -1: -low}.get(side, build("max", -low, high))


def _of_piece(scope: Scope, piece: Term) -> Range:
    stated = _stated(scope, piece)
    return stated if all(stated) else _best(stated, _by_form(scope, piece))


def _by_form(scope: Scope, piece: Term) -> Range:
    op, args = piece.op, piece.args
    if op == "indicator":
        return Range(ZERO, ONE)
    if op in ("sin", "cos", "tanh"):
        return _within(ONE)
    if op == "abs" or (op == "pow" and is_natural(args[1]) and args[1].data.p % 2 == 0):
        size = _size(scope, range_of(scope, args[0]))
        return Range(ZERO, size and (size if op == "abs" else size ** args[1]))
    if op in ("exp", "log") or (op == "pow" and args[1].op == "num"):
        pole = ZERO if op == "log" or (op == "pow" and args[1].data < 0) else None
        ends = [None if end is pole else end for end in range_of(scope, args[0])]
        ends = [end and tidied(build(op, end, *args[1:])) for end in ends]
        ends = ends[::-1] if op == "pow" and args[1].data < 0 else ends
        return Range(ends[0] or (ZERO if op == "exp" else None), ends[1])
    if op in ("min", "max"):
        pairs = zip(*[range_of(scope, arg) for arg in args], strict=True)
        low, high = ((build(op, u, v) if u and v else None, u or v) for u, v in pairs)
        return Range(
            low[0] or (low[1] if op == "max" else None),
            high[0] or (high[1] if op == "min" else None),
        )
    if op == "mul":
        first, rest = range_of(scope, args[0]), range_of(scope, build("mul", *args[1:]))
        sizes = _size(scope, first), _size(scope, rest)
        size = sizes[0] and sizes[1] and sizes[0] * sizes[1]
        is_signed = all(each.low and side_of(scope, each.low) > 0 for each in (first, rest))
        return Range(ZERO, size) if is_signed else _within(size)
    return Range()


def _stated(scope: Scope, term: Term) -> Range:
    """From the conditions whose random part is a multiple of the term's."""
    inner, ends = at_outcome(scope), dict[int, Term]()
    sure = (theorem.conclusion for theorem in instances(inner, leaves(term), term))
    for difference in (d for r in sure if r.op in ("lt", "le") for d in _one_sided(gap(r))):
        constant, random = pieces(difference)
        own, wanted = pieces(term)
        if wanted and random.keys() == wanted.keys():
            scale, *others = (shortest(random[piece] / wanted[piece]) for piece in wanted)
            if all(is_zero(scale - other) for other in others):
                ends.setdefault(side_of(scope, scale), shortest(own - constant / scale))
    return Range(ends.get(1), ends.get(-1))


def _one_sided(difference: Term) -> Iterator[Term]:
    """Terms that are not negative if this one is not, with an outer abs or square opened."""
    yield difference
    constant, random = pieces(difference)
    for piece, scale in random.items() if len(random) == 1 else ():
        is_square = piece.op == "pow" and piece.args[1].op == "num" and piece.args[1].data == 2
        if (piece.op == "abs" or is_square) and forms.leads_negative(scale):
            size = shortest(-constant / scale)
            size = (attempt(tidied, size**HALF) or size) if is_square else size
            yield from (size - side * piece.args[0] for side in (1, -1))
