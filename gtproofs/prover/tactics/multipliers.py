"""Totals of inequalities that the goal does not spell out: in two indices, or from hypotheses."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

from gtproofs.kernel.algebra import gap
from gtproofs.kernel.terms import ONE, Term, add, body_at, is_natural, le, mul
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import rearranged, using
from gtproofs.logic.totals import Span, span_of
from gtproofs.prover import forms
from gtproofs.prover.context import attempt, first, need
from gtproofs.prover.tactics.arithmetic import by_arithmetic, by_lemma, survey
from gtproofs.prover.tactics.atoms import atoms
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope
from gtproofs.prover.tactics.solving import shortest
from gtproofs.prover.tactics.summands import expanded
from gtproofs.prover.tactics.termwise import measures, spans, summed, totals, views

_Quadratic = list[tuple[Term, ...]]  # each a coefficient and two totals
_MOST_FACTS = 4


def by_two_copies(scope: Scope, goal: Term, depth: int) -> Theorem:
    """A product of totals is a total over pairs (i, j), and those may be taken with (j, i)."""
    return first(
        attempt(_over_pairs, scope, goal, span, form, depth)
        for view in views(scope, goal)
        for span, among in spans(view).items()
        for measure in measures(scope, span).items() or (None,)
        if (form := attempt(_quadratic, view, among, measure))
    )


def _quadratic(view: Term, among: list[Term], measure: tuple[Term, Term] | None) -> _Quadratic:
    """Products with fewer than two totals are filled up with one whose value is known."""
    above, below = forms.fraction(view)
    found, is_product = [], False
    for monomial in forms.summands(above):
        rest, pair = [], []
        for factor in forms.multiplicands(monomial):
            base, count = factor.args if factor.op == "pow" else (factor, ONE)
            if base in among and is_natural(count):
                pair += [base] * int(count.data.p)
            else:
                need(not totals(factor))
                rest.append(factor)
        need(len(pair) <= 2)
        is_product = is_product or len(pair) == 2
        for _ in range(2 - len(pair)):
            total, value = need(measure)
            pair, rest = [*pair, total], [*rest, 1 / value]
        found.append((shortest(mul(*rest) / below), *pair))
    need(is_product)
    return found


def _over_pairs(scope: Scope, goal: Term, span: Span, form: _Quadratic, depth: int) -> Theorem:
    both = [*form, *[(scale, b, a) for scale, a, b in form]]

    def by_first(value: partial[Term]) -> dict[Term, Term]:
        firsts = dict.fromkeys(a for _, a, _ in both)
        return {t: shortest(add(*[c * value(b) for c, a, b in both if a is t])) for t in firsts}

    def for_one(inner: Scope, i: Term, wanted: Term) -> Theorem:
        def for_two(innermost: Scope, j: Term, pointwise: Term) -> Theorem:
            found = innermost.find(pointwise, depth - 1)
            if found or not any(len(rule.variables) > 1 for rule in scope.rules):
                return need(found)
            return innermost.split(le(i, j), lambda case: case.prove(pointwise, depth - 1))

        scales = by_first(partial(lambda total: body_at(total, i)))
        return rearranged(wanted, summed(inner, span, scales, "le", for_two))

    known = summed(scope, span, by_first(partial(lambda total: total)), "le", for_one)
    return by_lemma(scope, goal, known.conclusion, lambda: known)


def by_summing_hypotheses(scope: Scope, goal: Term, depth: int) -> Theorem:
    """Total what is known of each term, and products of two such facts, and use linearity."""
    return first(
        attempt(_from_totals, scope, goal, span, among, products)
        for span, among in (spans(goal) or _ranges_of_maxima(goal)).items()
        for products in (False, True)
    )


def _ranges_of_maxima(goal: Term) -> dict[Span, list[Term]]:
    """A maximum bounds the mean of its terms."""
    return {Span("sum", a.args[:2]): [a] for a in atoms(goal) if a.op == "maximum" and span_of(a)}


def _from_totals(
    scope: Scope, goal: Term, span: Span, among: list[Term], products: bool
) -> Theorem:
    inner, index = scope.inside(span, goal)
    bodies = [body_at(total, index) for total in among]
    stated = survey(
        inner, le(0, add(*bodies, *[a for a in atoms(goal) if a not in totals(goal)]))
    ).facts
    facts = [r for r in stated if r.op in ("lt", "le", "eq") and _varying(index, r)][:_MOST_FACTS]
    weights = [body_at(total, index) for total in measures(scope, span)] or [ONE]
    if products:
        gaps = [("le", gap(a) * gap(b)) for a, b in combinations(facts, 2)]
    else:
        gaps = [("eq" if r.op == "eq" else "le", each) for r in facts for each in _scaled(index, r)]
    terms = dict.fromkeys((kind, w * each) for kind, each in gaps for w in weights)
    found = [attempt(summed, scope, span, {span.total(index, t): ONE}, k, 0) for k, t in terms]
    known = {theorem.conclusion: theorem for theorem in filter(None, found)}
    theorem = by_arithmetic(scope, goal, ARITHMETIC, expanded, need(tuple(known)))
    return using(theorem, *known.values())


def _varying(index: Term, term: Term) -> list[Term]:
    return [atom for atom in atoms(term) if index in atom.free]


def _scaled(index: Term, relation: Term) -> Iterator[Term]:
    """The gap as it is, and without the denominators that have the index."""
    yield gap(relation)
    above, below = forms.fraction(gap(relation))
    if index in below.free:
        yield above
