"""The product rule, and what follows by induction for sums and products of a sequence's terms."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import product
from math import comb, factorial, prod
from typing import NamedTuple

from gtproofs.kernel.connectives import discharge, forall, implies
from gtproofs.kernel.definedness import branch, defined_by_parts
from gtproofs.kernel.definitions import RANDOM_SEQUENCE, independent
from gtproofs.kernel.logic import induct, rewrite
from gtproofs.kernel.operators import exp, log
from gtproofs.kernel.terms import (
    FOLDS,
    ONE,
    SEQUENCE,
    Term,
    add,
    as_argument,
    as_term,
    body_at,
    build,
    defined,
    eq,
    function_of,
    le,
    lt,
    mapped,
    mul,
    substitute,
    variable,
    variable_of,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import (
    at,
    conjuncts,
    consequence,
    flipped,
    for_all,
    linked,
    restated,
    resting_on,
    textbook,
    using,
    written_out,
)
from gtproofs.logic.sampling import OUTCOME
from gtproofs.logic.totals import Span, of_equal_terms, span_of
from gtproofs.logic.vocabulary import mutually_independent
from gtproofs.prover import forms
from gtproofs.prover.context import Failed, need
from gtproofs.prover.probability.means import (
    MEAN,
    a,
    at_outcome,
    b,
    by_algebra,
    called,
    general,
    is_random,
    leaves,
    linear,
    mean_of,
    x,
    y,
)
from gtproofs.prover.tactics.engine import scope_of
from gtproofs.prover.tactics.scope import Scope

i, k, m, n = (variable(name, integer=True) for name in "ikmn")
X, s = variable_of("X", RANDOM_SEQUENCE), variable_of("#s", SEQUENCE)


class Sequenced(NamedTuple):
    """An independent sequence, and how the variables that a statement names lie in it."""

    theorem: Theorem
    places: dict[Term, Term]  # empty, if they are its terms as they are written

    @property
    def terms(self) -> Term:
        return self.theorem.conclusion.args[0]

    def place(self, leaf: Term) -> Term | None:
        is_term = leaf.op == "apply" and len(leaf.args) == 3
        if self.places or not is_term:
            return self.places.get(leaf)
        return leaf.args[1] if self.terms(leaf.args[1], OUTCOME) is leaf else None


def sequences(scope: Scope) -> Iterator[Sequenced]:
    for stated, theorem in scope.known.items():
        if stated.op == "named" and stated.data == independent:
            yield Sequenced(theorem, {})
        elif stated.op == "named" and stated.data == mutually_independent(len(stated.args)):
            places = {f(OUTCOME): as_term(place) for place, f in enumerate(stated.args, 1)}
            yield Sequenced(written_out(theorem, stated.data.name), places)


def blocks(scope: Scope, factors: Sequence[Term]) -> tuple[Sequenced, Term, list[Term], list[Term]]:
    """A sequence, a place in it, the factors up to there, and those of one later variable."""
    for known in sequences(scope):
        for leaf in reversed(leaves(mul(*factors))):
            future = [factor for factor in factors if leaf in leaves(factor)]
            past = [factor for factor in factors if factor not in future]
            if past and leaves(mul(*future)) == (leaf,) and (last := known.place(leaf)):
                ends = [e.args[1] if e.op in FOLDS else known.place(e) for e in leaves(mul(*past))]
                if all(end and scope.find(lt(end, last)) for end in ends):
                    return known, forms.collected(last - 1), past, future
    raise Failed


def apart(scope: Scope, known: Sequenced, past: Term, future: Term, cut: Term) -> Theorem:
    """E[past future] = E[past] E[future], for terms in the variables up to the cut and after it."""

    def as_term_of_s(part: Term, depth: int) -> Term | None:
        if part in known.places:
            return s(known.places[part])
        is_term = part.op == "apply" and part.args[2:] == (OUTCOME,)
        return s(part.args[1]) if is_term and not known.places else None

    F, G = (function_of(s, mapped(term, as_term_of_s)) for term in (past, future))
    fact = textbook("independent blocks", X=known.terms, F=F, G=G, n=cut)
    inner = at_outcome(scope)
    sides = (past, lambda place: le(place, cut)), (future, lambda place: lt(cut, place))
    masked = [_masked(inner, known, term, kept) for term, kept in sides]
    means = [_of_equals(scope, equation) for equation in masked]
    fact = using(fact, known.theorem, resting_on(defined_by_parts(fact.conclusion.args[1]), *means))
    terms = [side for equation in masked for side in equation.conclusion.args]
    step = at(
        general(eq(x * y, a * b), eq(a, x), eq(b, y)), dict(zip((a, x, b, y), terms, strict=True))
    )
    both = resting_on(step, *masked)
    whole = resting_on(_of_equals(scope, both, is_closed=False), fact)
    values = [flipped(whole), fact, *map(flipped, means)]
    goal = eq(mean_of(past * future), mean_of(past) * mean_of(future))
    return scope.close(restated(goal, linked(goal.args[0], *values[:2]), *values[2:]))


def _of_equals(scope: Scope, equation: Theorem, is_closed: bool = True) -> Theorem:
    """The means of the sides of an equation that holds at every outcome."""
    theorem = of_equal_terms(MEAN, OUTCOME, *equation.conclusion.args)
    theorem = using(theorem, for_all(OUTCOME, at_outcome(scope).close(equation)))
    return scope.close(theorem) if is_closed else theorem


def _masked(scope: Scope, known: Sequenced, term: Term, kept: Callable[[Term], Term]) -> Theorem:
    """The term equals what it is when the other block of the sequence is replaced by zeros."""
    equations = []
    for leaf in leaves(term):
        if leaf.op in FOLDS:
            inner, index = scope.inside(span := need(span_of(leaf)), leaf)
            each = _masked(inner, known, body_at(leaf, index), kept)
            equation = of_equal_terms(span, index, *each.conclusion.args)
            equations.append(scope.close(equation, for_all(index, each, *span.conditions(index))))
            continue
        place = need(known.place(leaf))
        start = choice = build("ite", kept(place), known.terms(place, OUTCOME), 0)
        links: list[Theorem] = []
        while choice is not leaf:
            links.append(branch(choice, not links or choice.args[0].args[1] is place))
            choice = links[-1].conclusion.args[1]
        equations.append(flipped(scope.close(linked(start, *links))))
    return scope.close(rewrite(term, *[e.conclusion for e in equations]), *equations)


def as_function(scope: Scope, total: Term) -> tuple[Theorem, Term]:
    """An independent sequence X, and the g for which the total's terms are g(i, X[i])."""
    index = scope.inside(need(span_of(total)), total)[1]
    body = body_at(total, index)
    for known in sequences(scope):
        if leaves(body) == (term := known.terms(index, OUTCOME),):
            value = scope.fresh("y", total)
            return known.theorem, function_of([index, value], substitute(body, {term: value}))
    raise Failed


def _g(place: int) -> Term:
    return variable_of(f"g{place}", RANDOM_SEQUENCE)


def _term(place: int, index: Term) -> Term:
    return _g(place)(index, X(index, OUTCOME))


def _up_to(op: str, body: Term) -> Term:
    return Span(op, (m, k)).total(i, body)


def _each(relation: Term) -> Term:
    return forall(i, relation, le(m, i), le(i, n))


def _for_every_length(
    claim: Term, moments: Sequence[Term], step: Callable[..., Theorem], *given: Term
) -> Theorem:
    """An equation between totals from m to k, at k = n. The terms' `moments` are finite.

    `step(scope, claim at k + 1, claim at k, the last terms taken off the totals)`.
    """
    scope = scope_of([*given, *[_each(defined(mean_of(body))) for body in moments]])
    scope = scope.knowing(
        *[conjuncts(written_out(assume(each), "independent"))[0] for each in given]
    )
    inside = scope.assuming(le(m, i), le(i, n))
    for body in moments:
        each = inside.close(MEAN.fact("has defined terms", function_of(OUTCOME, body), x=OUTCOME))
        scope = scope.knowing(for_all([i, OUTCOME], each, le(m, i), le(i, n)))
    first, following = (substitute(claim, {k: value}) for value in (m - 1, k + 1))
    empty = [
        scope.close(textbook(f"empty {t.op}", s=t.args[-1], m=m, n=m - 1)) for t in _totals(first)
    ]
    body = body_at(first.args[0], OUTCOME)
    value = substitute(body, dict(e.conclusion.args for e in empty))  # type: ignore[misc]
    base = linear(scope, body, [(ONE, value)], *empty)
    base = scope.close(by_algebra(first, base, textbook("mean of a constant", a=value), *empty))
    conditional = implies(le(k, n), claim)
    later = scope.assuming(le(m - 1, k), le(k + 1, n))
    earlier = consequence(assume(conditional), later.prove(le(k, n)))
    later = later.assuming(claim)
    peeled = []
    for total in _totals(following):
        home = at_outcome(later) if is_random(total) else later
        single = textbook(f"{total.op} of one term", s=total.args[-1], n=k + 1)
        parts = need(span_of(total)).fact("in two parts", total.args[-1], k=k)
        peeled += [home.close(parts), home.close(single)]
    proof = using(later.close(step(later, following, assume(claim), peeled)), earlier)
    steps = discharge(le(m - 1, n), base), discharge(le(k + 1, n), proof)
    whole = consequence(at(induct(k, m - 1, *steps), {k: n}))
    return scope.assuming(le(m - 1, n)).close(whole)


def _totals(equation: Term) -> list[Term]:
    left, right = equation.args
    found = [*leaves(body_at(left, OUTCOME)), *forms.opaque_parts(right)]
    return sorted(found, key=hash)


@cache
def mean_of_sum() -> Theorem:
    """E[sum of X[i]] = sum of E[X[i]], from m to n."""
    term, total = X(i, OUTCOME), _up_to("sum", X(i, OUTCOME))

    def step(scope: Scope, goal: Term, earlier: Theorem, peeled: list[Theorem]) -> Theorem:
        summands = [(ONE, total), (ONE, X(k + 1, OUTCOME))]
        both = linear(scope, body_at(goal.args[0], OUTCOME), summands, *peeled)
        return by_algebra(goal, both, earlier, *peeled)

    claim = eq(mean_of(total), _up_to("sum", mean_of(term)))
    return called("by linearity", _for_every_length(claim, [term], step))


@cache
def mean_of_product() -> Theorem:
    """E[product of g0(i, X[i])] = product of the means."""
    term, total = _term(0, i), _up_to("prod", _term(0, i))

    def step(scope: Scope, goal: Term, earlier: Theorem, peeled: list[Theorem]) -> Theorem:
        rule = apart(scope, next(sequences(scope)), total, _term(0, k + 1), k)
        summands = [(ONE, total * _term(0, k + 1))]
        both = linear(scope.knowing(rule), body_at(goal.args[0], OUTCOME), summands, *peeled)
        return by_algebra(goal, both, rule, earlier, *peeled)

    claim = eq(mean_of(total), _up_to("prod", mean_of(term)))
    theorem = _for_every_length(claim, [term], step, independent(as_argument(X)))
    return called("by independence", theorem)


def _partitions(items: Sequence[int]) -> Iterator[list[list[int]]]:
    if not items:
        yield []
        return
    for rest in _partitions(items[1:]):
        yield [[items[0]], *rest]
        for place, block in enumerate(rest):
            yield [*rest[:place], [items[0], *block], *rest[place + 1 :]]


def _monomial(powers: Sequence[int], factor: Callable[[int], Term]) -> Term:
    return mul(*[factor(place) ** power for place, power in enumerate(powers) if power])


def _cumulant(items: Sequence[int]) -> Term:
    def moment(block: Sequence[int]) -> Term:
        counts = Counter(block)
        return mean_of(_monomial([counts[p] for p in range(max(block) + 1)], lambda p: _term(p, i)))

    parts = (
        mul((-1) ** (len(blocks) - 1) * factorial(len(blocks) - 1), *map(moment, blocks))
        for blocks in _partitions(items)
    )
    return forms.collected(add(*parts))


@cache
def moment_of_sums(powers: tuple[int, ...]) -> Theorem:
    """The mean of a product of powers of sums of g0(i, X[i]), g1(i, X[i]), ...: cumulants add."""
    items = [place for place, power in enumerate(powers) for _ in range(power)]
    parts = (mul(*[_up_to("sum", _cumulant(b)) for b in blocks]) for blocks in _partitions(items))
    shares = list(product(*[range(power + 1) for power in powers]))

    def past(share: Sequence[int]) -> Term:
        return _monomial(share, lambda place: _up_to("sum", _term(place, i)))

    def step(scope: Scope, goal: Term, earlier: Theorem, peeled: list[Theorem]) -> Theorem:
        known = [scope.close(at(moment_of_sums(share), {n: k})) for share in shares[1:-1]]
        scope, summands = scope.knowing(*known), []
        for share in shares:
            rest = [power - taken for power, taken in zip(powers, share, strict=True)]
            future = _monomial(rest, lambda place: _term(place, k + 1))
            summands.append((as_term(prod(map(comb, powers, share))), past(share) * future))
            if any(share) and any(rest):
                known.append(apart(scope, next(sequences(scope)), past(share), future, k))
        both = linear(scope.knowing(*known), body_at(goal.args[0], OUTCOME), summands, *peeled)
        return by_algebra(goal, both, earlier, *known, *peeled)

    claim = eq(mean_of(past(powers)), forms.collected(add(*parts)))
    moments = [_monomial(share, lambda place: _term(place, i)) for share in shares[1:]]
    theorem = _for_every_length(claim, moments, step, independent(as_argument(X)))
    return called("the cumulants of independent terms add", theorem)


def for_totals(scope: Scope, theorem: Theorem, totals: Sequence[Term], *known: Theorem) -> Theorem:
    """One of the last two lemmas, for these totals over one range."""
    (limits,) = need(len(found := {total.args[:2] for total in totals}) == 1 and found)
    values = dict(zip((m, n), limits, strict=True))
    for place, total in enumerate(totals):
        independence, values[_g(place)] = as_function(scope, total)
        need(
            values.setdefault(X, independence.conclusion.args[0]) is independence.conclusion.args[0]
        )
    return scope.close(at(theorem, values), *known)


def averaged(scope: Scope, total: Term, *known: Theorem) -> Theorem:
    """The mean of a sum is the sum of the means."""
    index = scope.inside(need(span_of(total)), total)[1]
    terms = function_of([index, OUTCOME], body_at(total, index))
    return scope.close(at(mean_of_sum(), {X: terms, m: total.args[0], n: total.args[1]}), *known)


@cache
def _exp_of_sum() -> Theorem:
    span, term = Span("sum", (m, n)), s(i)
    scope, inside = scope_of([_each(defined(term))]), span.conditions(i)
    logs = scope.close(textbook("prod by logs", s=function_of(i, exp(term))))
    each = at(general(eq(log(exp(x)), x)), {x: term})
    each = for_all(i, scope.assuming(*inside, index=i).close(each), *inside)
    same = resting_on(of_equal_terms(span, i, log(exp(term)), term), each, logs)
    goal = eq(exp(span.total(i, term)), logs.conclusion.args[0])
    return called("exp of a sum", restated(goal, flipped(logs), same))


def exp_of_sum(scope: Scope, total: Term) -> Theorem:
    """exp(sum of terms) = the product of their exponentials."""
    return scope.close(at(_exp_of_sum(), dict(zip((m, n, s), total.args, strict=True))))
