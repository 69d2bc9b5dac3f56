"""Solving curved conditions, such as x^2 < 6 or log(x) >= 1, for bounds on their variable."""

from collections.abc import Iterator

from flint import fmpq

from gtproofs.kernel.algebra import gap
from gtproofs.kernel.logic import absurd, cases
from gtproofs.kernel.terms import Term, build, le, number, opposite
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.prover import forms
from gtproofs.prover.algebra.splitting import clash, deepening, split
from gtproofs.prover.context import Context, Failed, attempt, joined, need
from gtproofs.prover.segments import Segment, closed_forms, range_of, value_at

_BISECTIONS, _ROUGH_BISECTIONS = 44, 10
_MOST_GAPS = 2
_NEGLIGIBLE = 2  # grid points, which lie within a millionth of the end


def with_bounds_solved(context: Context) -> tuple[Context, list[Theorem]] | None:
    """An equivalent context that states more bounds outright, with their proofs in this one."""
    stated = context.hypotheses | {fact.conclusion for fact in context.base.facts}
    lemmas = [
        fact
        for fact in context.facts
        if fact.conclusion.op in ("lt", "le") and forms.is_linear(fact.conclusion)
        if fact.conclusion not in stated and not context.base.find(fact.conclusion)
    ]
    for fact, segment in _curves(context):
        lemmas += filter(None, [attempt(_bound, context, fact, segment, s) for s in (-1, 1)])
    if all(lemma.conclusion in context.hypotheses for lemma in lemmas):
        return None
    larger = context.assuming(*[lemma.conclusion for lemma in lemmas])
    bounds = larger.base.assuming(*[lemma.conclusion for lemma in lemmas])
    used = {h for lemma in lemmas for h in lemma.hypotheses} - bounds.hypotheses
    spent = {h for h in used if _is_algebraic(h) and bounds.find(h, 1)}
    return context.under(larger.hypotheses - spent), lemmas


def _is_algebraic(relation: Term) -> bool:
    """Others are kept even where bounds imply them: they may be just the lemma that is needed."""
    simple = all(not atom.args or atom.op == "abs" for atom in forms.atoms(*relation.args))
    return simple and not forms.is_affine(le(0, gap(relation)))


def _curves(context: Context) -> Iterator[tuple[Theorem, Segment]]:
    for fact in context.facts:
        relation = fact.conclusion
        alone = len(relation.variables) == 1 and not forms.is_opaque(relation)
        if alone and relation.op in ("lt", "le") and not forms.is_affine(relation):
            yield fact, range_of(context, *relation.variables)


def _fails(relation: Term, x: Term, point: Term) -> bool:
    value = value_at(relation.args[1], x, point)
    return value is None or value < 0


def _bound(context: Context, fact: Theorem, segment: Segment, side: int) -> Theorem:
    """Find numerically where the fact begins to hold, and prove that it fails beyond."""
    relation, x, points = fact.conclusion, segment.variable, segment.grid[::-side]
    index = next((i for i, point in enumerate(points) if not _fails(relation, x, point)), 0)
    need(index > _NEGLIGIBLE)
    end, kind = _crossing(relation, x, points[index - 1].data, points[index].data)
    bound = build(kind, *(x, end)[::side])
    beyond = context.under([*segment.conditions, opposite(bound)])
    denial = joined(clash(relation), deepening(beyond, opposite(relation), 1))
    return context.close(cases(bound, assume(bound), joined(absurd(bound), denial)), fact)


def _crossing(relation: Term, x: Term, outside: fmpq, inside: fmpq) -> tuple[Term, str]:
    """The end and its relation: a closed form if there is one, else a rational just outside."""
    for count in range(_BISECTIONS):
        middle = (outside + inside) / 2
        if _fails(relation, x, number(middle)):
            outside = middle
        else:
            inside = middle
        if count == _ROUGH_BISECTIONS:
            rough = outside
    if x.op == "integer":
        return number(outside.floor() if outside < inside else outside.ceil()), "lt"
    for point in closed_forms(*sorted((outside, inside))):
        value = value_at(relation.args[1], x, point)
        if value is not None and value.contains(0):
            return point, relation.op
    return number(rough), "lt"


def _oscillates(relation: Term) -> bool:
    return any(part.op in ("sin", "cos", "floor") for part in forms.transparent_parts(relation))


def by_gap_in_domain(context: Context, goal: Term, effort: int) -> Theorem:
    """A condition such as x^2 > 4 leaves several intervals, so split at a point between them."""
    for fact, segment in _curves(context):
        x, points = segment.variable, segment.grid
        holding = [i for i, point in enumerate(points) if not _fails(fact.conclusion, x, point)]
        gaps = [(i, j) for i, j in zip(holding, holding[1:], strict=False) if j > i + 1]
        if 0 < len(gaps) <= _MOST_GAPS and x in goal.variables and not _oscillates(fact.conclusion):
            return split(context, le(x, points[sum(gaps[0]) // 2]), goal, effort)
    raise Failed
