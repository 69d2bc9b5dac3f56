"""Every mean in terms of the simplest ones, by linearity, independence and the named laws."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, islice

from gtproofs.kernel.algebra import gap
from gtproofs.kernel.fractions import is_root, rank
from gtproofs.kernel.operators import absolute, exp
from gtproofs.kernel.terms import (
    COMPARISONS,
    HALF,
    ONE,
    ZERO,
    Term,
    add,
    body_at,
    build,
    eq,
    function_of,
    is_natural,
    le,
    lt,
    mul,
    substitute,
    subterms,
)
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import at, flipped, for_all, linked, restated, textbook, using
from gtproofs.logic.sampling import OUTCOME
from gtproofs.logic.totals import expansion, of_equal_terms, span_of
from gtproofs.prover import forms
from gtproofs.prover.context import attempt, first, need
from gtproofs.prover.probability import independence, laws
from gtproofs.prover.probability.knowledge import range_of, statements
from gtproofs.prover.probability.maxima import as_product
from gtproofs.prover.probability.means import (
    at_most_one,
    at_outcome,
    averaged_bound,
    by_algebra,
    cited,
    general,
    indicator,
    integrand,
    is_mean,
    is_random,
    is_zero,
    leaves,
    linear,
    mean_of,
    pieces,
    x,
    y,
)
from gtproofs.prover.sums.ranges import then
from gtproofs.prover.tactics.arithmetic import by_arithmetic, rewritten
from gtproofs.prover.tactics.atoms import atoms, with_atoms
from gtproofs.prover.tactics.families import heads
from gtproofs.prover.tactics.scope import ARITHMETIC, SIDE, Scope
from gtproofs.prover.tactics.solving import root, shortest
from gtproofs.prover.tactics.summands import expanded, opened, separated

_HIGHEST_MOMENT = 4  # of a sum
_MOST_ESTIMATES = _MOST_SQUARES = 4


def is_moment(atom: Term) -> bool:
    """A mean, or a sum or product of terms with means."""
    return is_mean(atom) or (
        atom.op in ("sum", "prod") and "mean" in heads(atom) and not is_random(atom)
    )


def moments(*terms: Term) -> list[Term]:
    return list(filter(is_moment, atoms(*terms)))


def reduced(scope: Scope, atom: Term) -> Theorem | None:
    """That a moment equals something simpler. Any other sum is expanded."""
    if not is_moment(atom):
        return expanded(scope, atom) if atom.op == "sum" else None
    return scope.home(atom).once(_of_mean if is_mean(atom) else _of_total, atom)


def _of_mean(scope: Scope, mean: Term) -> Theorem:
    body = integrand(mean)
    need(is_random(body))
    methods = (_with_sums_expanded, _by_linearity, laws.by_table, _by_independence, _of_totals)
    return first(attempt(method, scope, body) for method in methods)


def worked_out(scope: Scope, atom: Term) -> Theorem | None:
    """As `reduced`, and at more cost: any mean under a named law becomes a sum or an integral."""
    if found := rewritten(scope, atom) or reduced(scope, atom):
        return found
    home = scope.home(atom)
    return home.once(laws.by_law, integrand(atom)) if is_mean(atom) else home.once(_termwise, atom)


def _termwise(scope: Scope, total: Term) -> Theorem:
    span, inner, index, body = opened(scope, total)
    each = need(is_mean(body) and worked_out(inner, body))
    equal = flipped(of_equal_terms(span, index, each.conclusion.args[1], body))
    return scope.close(equal, for_all(index, flipped(each), *span.conditions(index)))


def _with_sums_expanded(scope: Scope, body: Term) -> Theorem:
    inner = at_outcome(scope)
    equations = [e for leaf in leaves(body) if leaf.op == "sum" and (e := expanded(inner, leaf))]
    need(equations and all(atom in leaves(body) for atom in atoms(body) if is_random(atom)))
    simpler = substitute(body, dict(e.conclusion.args for e in equations))  # type: ignore[misc]
    return linear(scope, body, [(ONE, simpler)], *equations)


def _by_linearity(scope: Scope, body: Term) -> Theorem:
    summands = separated(at_outcome(scope), OUTCOME, body)
    need(len(summands) != 1 or summands[0][0] is not ONE or _is_shorter(summands[0][1], body))
    return linear(scope, body, summands)


def _is_shorter(term: Term, other: Term) -> bool:
    return (
        term is not other
        and (len(forms.multiplicands(term)), forms.size(term))
        != (len(forms.multiplicands(other)), forms.size(other))
        and term.op != "exp"
    )


def _by_independence(scope: Scope, body: Term) -> Theorem:
    need(len(leaves(body)) > 1)
    factors = [part for factor in forms.multiplicands(body) for part in _factors(factor)]
    known, cut, *blocks = independence.blocks(scope, factors)
    past, future = (mul(*block) for block in blocks)
    apart = independence.apart(scope, known, past, future, cut)
    if past * future is body:
        return apart
    summands = [(ONE, past * future)]
    return linked(mean_of(body), linear(scope.knowing(apart), body, summands), apart)


def _factors(term: Term) -> list[Term]:
    """An exponential of a sum, and the indicator of several events at once, are products."""
    if term.op == "exp":
        constant, random = pieces(term.args[0])
        return [exp(constant), *[exp(scale * piece) for piece, scale in random.items()]][
            is_zero(constant) :
        ]
    if term.op == "indicator" and term.args[0].op == "and":
        return list(map(indicator, term.args[0].args))
    if term.op == "indicator" and (event := term.args[0]).op in ("lt", "le"):
        for side, op in zip(event.args, ("max", "min"), strict=True):
            if side.op == op:
                return [indicator(substitute(event, {side: part})) for part in side.args]
    return [term]


def _of_totals(scope: Scope, body: Term) -> Theorem:
    if body.op == "sum":
        return independence.averaged(scope, body)
    if body.op == "prod":
        return independence.for_totals(scope, independence.mean_of_product(), [body])
    if body.op == "indicator":
        need(next(independence.sequences(scope), None))
        factors = as_product(scope, body.args[0])
        return linear(scope, body, [(ONE, factors.conclusion.args[1])], factors)
    if body.op == "exp":
        constant, random = pieces(body.args[0])
        need(is_zero(constant))
        total, same = as_one_sum(scope, body.args[0])
        factors = independence.exp_of_sum(at_outcome(scope), total)
        return linear(scope, body, [(ONE, factors.conclusion.args[1])], same, factors)
    powers = [f.args if f.op == "pow" else (f, ONE) for f in forms.multiplicands(body)]
    need(all(total.op == "sum" and is_natural(power) for total, power in powers))
    counts = tuple(int(power.data.p) for _, power in powers)
    need(sum(counts) <= _HIGHEST_MOMENT)
    lemma = independence.moment_of_sums(counts)
    theorem = independence.for_totals(scope, lemma, [total for total, _ in powers])
    equations = [e for atom in moments(theorem.conclusion.args[1]) if (e := reduced(scope, atom))]
    return scope.close(then(theorem, *equations))


def as_one_sum(scope: Scope, term: Term) -> tuple[Term, Theorem]:
    """A combination of sums over one range as one sum, and that the term equals it."""
    random, inner = pieces(term)[1], at_outcome(scope)
    span, *others = map(need, set(map(span_of, need(random))))
    need(span.kind == "sum" and not others)
    index = inner.inside(span, term)[1]
    summands = [(scale, body_at(total, index)) for total, scale in random.items()]
    equation = inner.close(expansion(span, index, add(*[c * t for c, t in summands]), summands))
    total = equation.conclusion.args[0]
    return total, inner.close(
        by_algebra(eq(term, total), equation)
        if total not in random
        else by_algebra(eq(term, total))
    )


def _of_total(scope: Scope, total: Term) -> Theorem:
    span, inner, index, body = opened(scope, total)
    value = simplest(inner, body)
    if span.kind == "prod":
        need(value is not body)
        theorem = of_equal_terms(span, index, body, value)
    else:
        summands = separated(inner, index, value)
        need(
            summands != [(ONE, body)] and (len(summands) != 1 or not is_zero(summands[0][1] - body))
        )
        theorem = expansion(span, index, body, summands)
    (universal,) = (h for h in theorem.hypotheses if h.op == "forall")
    each = by_moments(inner, body_at(universal, index).args[1], SIDE)
    theorem = scope.close(theorem, for_all(index, each, *span.conditions(index)))
    equations = [
        e
        for atom in atoms(theorem.conclusion.args[1])
        if not is_moment(atom) and (e := _constant(scope, atom))
    ]
    return scope.close(then(theorem, *equations)) if equations else theorem


def _constant(scope: Scope, total: Term) -> Theorem | None:
    span = span_of(total)
    if not span or span.kind not in ("sum", "prod") or total.args[-1].args[0].loose:
        return None
    return attempt(scope.close, span.fact("of a constant", a=total.args[-1].args[0]))


def normal_form(scope: Scope, term: Term) -> Term:
    """With every moment reduced as far as it goes."""
    values = {}
    for atom in atoms(term):
        if equation := not is_random(atom) and (rewritten(scope, atom) or reduced(scope, atom)):
            values[atom] = normal_form(scope, equation.conclusion.args[1])
    return with_atoms(term, values)


def rewriting(scope: Scope, goal: Term, prove: Callable[[Term], Theorem]) -> Theorem:
    """The goal, from what it is in normal form."""
    for atom in sorted(moments(goal), key=rank, reverse=True):
        if equation := worked_out(scope, atom):
            simpler = substitute(goal, {atom: equation.conclusion.args[1]})
            return restated(goal, rewriting(scope, simpler, prove), equation)
    return prove(goal)


def by_values(scope: Scope, goal: Term, depth: int) -> Theorem:
    """Its means are settled, and leave a goal about numbers, sums or integrals."""
    return rewriting(scope, goal, lambda rest: scope.prove(need(rest is not goal and rest), depth))


def conditions_on_moments(scope: Scope, term: Term) -> list[Theorem]:
    found = statements(scope, term)
    return [t for t in found if t.conclusion.op in COMPARISONS and moments(t.conclusion)]


def by_moments(scope: Scope, goal: Term, depth: int, *lemmas: Theorem) -> Theorem:
    """Arithmetic on the simplest moments, from the lemmas and all the conditions on moments."""
    known = {t.conclusion: t for t in (*conditions_on_moments(scope, goal), *lemmas)}
    return using(by_arithmetic(scope, goal, depth, reduced, tuple(known)), *known.values())


def by_covariances(scope: Scope, goal: Term, depth: int) -> Theorem:
    """With the facts that variances are not negative, and that they bound covariances."""
    stated = [theorem.conclusion for theorem in conditions_on_moments(scope, goal)]
    plain = [normal_form(scope, gap(relation)) for relation in (goal, *stated)]
    bodies = [integrand(atom) for atom in atoms(*plain) if is_mean(atom)]
    roots = [root(body, 2 * ONE) for body in bodies if _is_square(body)]
    roots += [body for body in bodies if body.op == "abs" or is_root(body)]
    lemmas: list[Theorem] = []
    for body in (body for body in bodies if body.op in ("min", "max")):
        roots.append(absolute(body.args[0] - body.args[1]))
        lemmas += filter(None, [attempt(_by_distance, scope, body)])
    values = [function_of(OUTCOME, term) for term in need(roots[:_MOST_SQUARES])]
    lemmas += [cited("lemma.second_moment", X=value) for value in values]
    for first_, second in combinations(values, 2):
        if any(is_zero(first_(OUTCOME) * second(OUTCOME) - body) for body in bodies):
            lemmas.append(cited("lemma.covariance", X=first_, Y=second))
    for total in (term for term in roots if term.op == "sum"):
        index = scope.inside(need(span_of(total)), total)[1]
        terms = function_of([index, OUTCOME], body_at(total, index))
        for id in ("lemma.square_of_sum", "lemma.variance_of_sum"):
            lemmas.append(cited(id, W=terms, k=total.args[0], n=total.args[1]))
    known = [closed for lemma in lemmas if (closed := attempt(scope.close, lemma))]
    return by_moments(scope, goal, ARITHMETIC, *need(known))


def _by_distance(scope: Scope, body: Term) -> Theorem:
    """The mean of the larger or smaller of two variables, from that of their distance."""
    side, values = HALF if body.op == "max" else -HALF, dict(zip((x, y), body.args, strict=True))
    summands = [(HALF, x + y), (side, absolute(x - y))]
    each = general(eq(build(body.op, x, y), add(*[scale * term for scale, term in summands])))
    summands = [(scale, substitute(term, values)) for scale, term in summands]
    return linear(scope, body, summands, at(each, values))


def _is_square(term: Term) -> bool:
    powers = (f.args[1] if f.op == "pow" else ONE for f in forms.multiplicands(term))
    return all(is_natural(power) and power.data.p % 2 == 0 for power in powers)


def _solved(difference: Term) -> tuple[Term, Term] | None:
    """The highest moment in it, and the value of that at which it vanishes."""
    highest = max(moments(difference), key=_height, default=None)
    line = highest and attempt(forms.solved_for, forms.fraction(difference)[0], highest)
    return (highest, line[1]) if highest and line else None


def _height(moment: Term) -> tuple[int, int]:
    parts = list(subterms(moment))
    powers = (int(p.args[1].data.p) for p in parts if p.op == "pow" and is_natural(p.args[1]))
    return len(parts) + sum(powers), hash(moment)


def _known(scope: Scope, term: Term) -> tuple[Term, list[Term]]:
    """The term and the gaps of the inequalities, less the moments that equations give."""
    stated = [theorem.conclusion for theorem in conditions_on_moments(scope, term)]
    stated.sort(key=lambda r: (r.op != "eq", max(map(_height, moments(r)))))
    forms_ = [normal_form(scope, each) for each in (term, *map(gap, stated))]
    for place, relation in enumerate(stated, 1):
        if relation.op == "eq" and (solution := _solved(forms_[place])):
            forms_ = [with_atoms(each, dict([solution])) for each in forms_]
    gaps = [g for g, r in zip(forms_[1:], stated, strict=True) if r.op in ("lt", "le")]
    return forms_[0], gaps


def simplest(scope: Scope, term: Term) -> Term:
    """What the term should equal, given the equations about its moments."""
    return shortest(_known(scope, term)[0])


def estimates(scope: Scope, term: Term, side: int = 1) -> Iterator[Term]:
    """Upper or lower bounds on a term, from the conditions on its moments. The last is equal."""
    value, gaps = _known(scope, term)
    solutions = list(filter(None, map(_solved, gaps)))
    solutions += [
        (mean_of(root(integrand(moment), 2 * ONE)), bound**HALF)
        for moment, bound in solutions
        if is_mean(moment)
        and _is_square(integrand(moment))
        and _is_square(root(integrand(moment), 2 * ONE))
    ]

    def candidates(term: Term) -> Iterator[Term]:
        for moment in sorted(moments(term := shortest(term)), key=_height, reverse=True):
            for bounded, bound in solutions:
                if bounded is moment:
                    yield from candidates(with_atoms(term, {moment: bound}))
        yield term

    for bound in islice(dict.fromkeys(candidates(value)), _MOST_ESTIMATES):
        goal = le(*(term, bound)[::side])
        if bound is shortest(value) or attempt(_estimated, scope, goal) is not None:
            yield bound


def _estimated(scope: Scope, goal: Term) -> Theorem:
    if found := attempt(by_moments, scope, goal, SIDE):
        return found
    need(any(map(is_root, subterms(goal))))
    return by_covariances(scope, goal, ARITHMETIC)


def bounds_of_mean(scope: Scope, mean: Term, sight: Sequence[Term]) -> Iterator[Theorem | None]:
    if moments(integrand(mean)) or (laws.are_in(scope) and reduced(scope, mean)):
        return
    yield from (scope.home(mean).once(_within_range, mean, side) for side in (0, 1))
    yield scope.home(mean).once(_positive, mean)
    if (body := integrand(mean)).op in ("min", "max"):
        yield from (scope.home(mean).once(_by_argument, body, each) for each in body.args)


def _by_argument(scope: Scope, body: Term, argument: Term) -> Theorem:
    sides = (argument, body) if body.op == "max" else (body, argument)
    return averaged_bound(scope, *sides, at_outcome(scope).prove(le(*sides)))


def _within_range(scope: Scope, mean: Term, is_upper: int) -> Theorem:
    body = integrand(mean)
    if body.op == "indicator":
        return at_most_one(scope, need(bool(is_upper) and body.args[0]))
    end = need(is_random(body) and range_of(scope, body)[is_upper])
    need(end is not ZERO)  # the engine knows signs
    sides = (body, end) if is_upper else (end, body)
    theorem = averaged_bound(scope, *sides, at_outcome(scope).prove(le(*sides)))
    return need(mean in theorem.conclusion.args and theorem)


def _positive(scope: Scope, mean: Term) -> Theorem:
    need(integrand(mean).op != "indicator" and at_outcome(scope).find(lt(0, integrand(mean))))
    return scope.close(textbook("mean of positive terms", f=mean.args[0]))


def bounds_of_sum(scope: Scope, total: Term, sight: Sequence[Term]) -> Iterator[Theorem | None]:
    if is_moment(total):
        yield from (scope.home(total).once(_term_by_term, total, side) for side in (1, -1))


def _term_by_term(scope: Scope, total: Term, side: int) -> Theorem:
    span, inner, index, body = opened(scope, total)
    bound = next(estimates(inner, body, side), None)
    need(bound and bound is not simplest(inner, body))
    bodies = (body, need(bound))[::side]
    each = for_all(index, _estimated(inner, le(*bodies)), *span.conditions(index))
    functions = (span.total(index, each).args[-1] for each in bodies)
    return scope.close(span.fact("keeps order", *functions), each)
