"""Means as functions of the outcome, and the small steps that every method here takes."""

from collections.abc import Callable
from functools import cache, lru_cache

from gtproofs.kernel.algebra import combination, evaluate, identity
from gtproofs.kernel.connectives import indicated, negation
from gtproofs.kernel.terms import (
    FOLDS,
    ONE,
    ZERO,
    Operand,
    Term,
    add,
    as_argument,
    as_term,
    body_at,
    build,
    eq,
    le,
    mul,
    name_of,
    substitute,
    variable,
)
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import (
    at,
    by_truth,
    for_all,
    linked,
    mentioned,
    rearranged,
    restated,
    resting_on,
    textbook,
    using,
    written_out,
)
from gtproofs.logic.sampling import OUTCOME
from gtproofs.logic.totals import DERIVED, Span, Summands, comparison, expansion, span_of
from gtproofs.prover import forms, library
from gtproofs.prover.context import Failed, attempt, check_time
from gtproofs.prover.forward import hence
from gtproofs.prover.search import Stuck
from gtproofs.prover.tactics.arithmetic import by_arithmetic
from gtproofs.prover.tactics.scope import SIDE, Scope, abbreviations

MEAN = Span("mean", ())
Pieces = dict[Term, Term]  # the coefficient of each random term
a, b, x, y = map(variable, "abxy")  # for `general`


def mean_of(body: Operand) -> Term:
    return MEAN.total(OUTCOME, body)


def indicator(event: Term) -> Term:
    return build("indicator", event)


def chance(event: Term) -> Term:
    return mean_of(indicator(event))


def is_mean(term: Term) -> bool:
    return term.op == "named" and span_of(term) == MEAN


def integrand(mean: Term) -> Term:
    return body_at(mean, OUTCOME)


def is_random(term: Term) -> bool:
    return OUTCOME in term.free


def at_outcome(scope: Scope) -> Scope:
    return scope.assuming(index=OUTCOME)


@lru_cache(maxsize=10_000)
def leaves(term: Term) -> tuple[Term, ...]:
    """The random variables in it, and the totals of them, which are not looked into."""
    if not is_random(term):
        return ()
    if term.op in ("lambda", *FOLDS) or OUTCOME in (term, *term.args):
        return (term,)
    return tuple(dict.fromkeys(leaf for arg in term.args for leaf in leaves(arg)))


def pieces(term: Term) -> tuple[Term, Pieces]:
    """The term as a constant and multiples of random terms. Nothing is multiplied out."""
    found: dict[Term, list[Term]] = {ONE: []}

    def collect(part: Term, scale: Term) -> None:
        factors = forms.multiplicands(part)
        random = list(filter(is_random, factors))
        scale = mul(scale, *[factor for factor in factors if not is_random(factor)])
        if len(random) == 1 and random[0].op == "add":
            for summand in random[0].args:
                collect(summand, scale)
        else:
            found.setdefault(mul(*random), []).append(scale)

    collect(term, ONE)
    constant = add(*[part for part in found.pop(ONE) if forms.split_literal(part)[0]])
    totals = {piece: add(*scales) for piece, scales in found.items()}
    return constant, {p: c for p, c in totals.items() if forms.fraction(c)[0] is not ZERO}


def combined(random: Pieces) -> Term:
    return add(*[scale * piece for piece, scale in random.items()])


def with_values(theorem: Theorem, **values: Operand) -> Theorem:
    named = {name_of(free): free for part in mentioned(theorem) for free in part.free}
    return at(theorem, {named[k]: as_argument(as_term(v)) for k, v in values.items() if k in named})


def cited(id: str, place: int = 0, /, **values: Operand) -> Theorem:
    """A lemma of the library, with P and Var written as means. Its functions must be total."""
    theorem = library.theorems(id)[place]
    while names := abbreviations(theorem.conclusion):
        theorem = written_out(theorem, *names)
    return with_values(theorem, **values)


@cache
def general(goal: Term, *premises: Term) -> Theorem:
    """A small lemma of arithmetic, proved once."""
    try:
        return hence(goal, *premises)
    except Stuck:
        check_time(0)  # the likely cause, which the search that asked for it should hear of
        raise Failed from None


def by_algebra(goal: Term, *equations: Theorem) -> Theorem:
    """An equation that is an identity once these values are put in, as often as they apply."""
    equations = tuple(e for e in equations if not forms.occurs(*e.conclusion.args))
    simpler = substitute(goal, dict(e.conclusion.args for e in equations))  # type: ignore[misc]
    if simpler is goal:
        return resting_on(identity(*goal.args), *equations)
    return restated(goal, by_algebra(simpler, *equations), *equations)


def follows(scope: Scope, goal: Term, *lemmas: Theorem, depth: int = SIDE) -> Theorem:
    """The goal from the lemmas and what the scope knows, by the cheapest means that serves."""
    if same := next((lemma for lemma in lemmas if lemma.conclusion is goal), None):
        return scope.close(same)
    equations = [lemma for lemma in lemmas if lemma.conclusion.op == "eq"]
    if goal.op == "eq" and (theorem := attempt(by_algebra, goal, *equations)):
        return scope.close(resting_on(theorem, *lemmas))
    if not lemmas:
        return scope.prove(goal, depth)
    if theorem := attempt(combination, goal, *[(lemma.conclusion,) for lemma in lemmas]):
        return scope.close(resting_on(theorem, *lemmas))
    given = tuple(lemma.conclusion for lemma in lemmas)
    return scope.close(using(by_arithmetic(scope, goal, depth, None, given), *lemmas))


def surely(scope: Scope, theorem: Theorem, *lemmas: Theorem, depth: int = SIDE) -> Theorem:
    """As `scope.close`. What it asks of every outcome follows from the lemmas, about one."""
    for stated in sorted(theorem.hypotheses - scope.hypotheses, key=hash):
        if stated.op == "forall" and stated.args[0].data == ("real",):
            proof = follows(at_outcome(scope), body_at(stated, OUTCOME), *lemmas, depth=depth)
            theorem = using(theorem, for_all(OUTCOME, proof))
    return scope.close(theorem)


def linear(scope: Scope, body: Term, summands: Summands, *lemmas: Theorem) -> Theorem:
    """E[body] = a E[u] + b E[v] + ..., where the lemmas show that body = a u + b v + ..."""
    return surely(scope, expansion(MEAN, OUTCOME, body, summands), *lemmas)


def either_value(goal: Term, event: Term, prove: Callable[[Term, Term], Theorem]) -> Theorem:
    """The goal, from `prove(case, the goal with the indicator's value in that case)`."""
    proofs = []
    for holds in (True, False):
        simpler = substitute(goal, {indicator(event): as_term(int(holds))})
        proof = prove(event if holds else negation(event), simpler)
        proofs.append(restated(goal, proof, indicated(event, holds)))
    return by_truth(event, *proofs)


def indicator_within(goal: Term, event: Term) -> Theorem:
    """A goal about one indicator and numbers, which holds for both of its values."""
    return either_value(goal, event, lambda case, simpler: evaluate(simpler))


def unchanged(term: Term) -> Theorem:
    """term <= term."""
    return at(general(le(x, x)), {x: term})


def is_zero(term: Term) -> bool:
    return forms.fraction(term)[0] is ZERO


def same(left: Term, right: Term) -> Theorem:
    return by_algebra(eq(left, right))


def in_order(*links: Theorem) -> Theorem:
    return linked(links[0].conclusion.args[0], *links)


def averaged_bound(scope: Scope, low: Term, high: Term, pointwise: Theorem) -> Theorem:
    """E[low] <= E[high], with the mean of each side taken term by term, from low <= high."""
    sides, summands = [], []
    for sign, side in ((-1, low), (1, high)):
        constant, random = pieces(side)
        sides.append(add(constant, *[scale * mean_of(piece) for piece, scale in random.items()]))
        summands += [(sign * scale, piece) for piece, scale in ({ONE: constant} | random).items()]
    theorem = comparison(MEAN, OUTCOME, summands)
    (universal,) = (h for h in theorem.hypotheses if h.op == "forall")
    each = at_outcome(scope).close(rearranged(body_at(universal, OUTCOME), pointwise))
    unit = textbook("mean of a constant", a=1)
    theorem = resting_on(theorem, for_all(OUTCOME, each), unit)
    theorem = restated(substitute(theorem.conclusion, {mean_of(1): ONE}), theorem, unit)
    return scope.close(rearranged(le(*sides), theorem))


def covered(scope: Scope, event: Term, cover: Term, inside: Theorem, always: Theorem) -> Theorem:
    """P[event] <= E[cover], from 1 <= cover in the event, and 0 <= cover."""
    goal = le(indicator(event), cover)
    pointwise = either_value(goal, event, lambda case, _: inside if case is event else always)
    return averaged_bound(scope, indicator(event), cover, pointwise)


def at_most_one(scope: Scope, event: Term) -> Theorem:
    each = indicator_within(le(indicator(event), 1), event)
    return averaged_bound(scope, indicator(event), ONE, each)


def called(reason: str, theorem: Theorem) -> Theorem:
    """A general lemma, which a printed proof gives as one step."""
    DERIVED[theorem] = reason
    return theorem
