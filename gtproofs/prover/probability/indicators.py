"""How events lie within one another, and comparisons of means that hold outcome by outcome."""

from collections.abc import Iterator, Sequence

from gtproofs.kernel.algebra import combination, gap
from gtproofs.kernel.connectives import all_of, any_of, indicated, negation
from gtproofs.kernel.logic import absurd
from gtproofs.kernel.terms import (
    COMPARISONS,
    FALSE,
    ONE,
    ZERO,
    Term,
    add,
    le,
    opposite,
    substitute,
    variable,
)
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import restated, resting_on, using
from gtproofs.prover.context import attempt, first, need
from gtproofs.prover.probability import moments
from gtproofs.prover.probability.means import (
    at_outcome,
    averaged_bound,
    covered,
    indicator,
    indicator_within,
    integrand,
    is_mean,
)
from gtproofs.prover.tactics.atoms import atoms, with_atoms
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope
from gtproofs.prover.tactics.solving import isolated, linear_part, shortest

_MOST_COMPARISONS = 5


def is_chance(term: Term) -> bool:
    return is_mean(term) and integrand(term).op == "indicator"


def complement(event: Term) -> Term:
    if event.op in COMPARISONS:
        return opposite(event)
    if event.op in ("and", "or"):
        return (any_of if event.op == "and" else all_of)(*map(complement, event.args))
    return event.args[0] if event.op == "implies" and event.args[1] is FALSE else negation(event)


def within(scope: Scope, event: Term, implied: Theorem) -> Theorem:
    """P[event] <= the probability of what it implies."""
    sign = indicator_within(le(0, indicator(implied.conclusion)), implied.conclusion)
    return covered(scope, event, indicator(implied.conclusion), counted(implied), sign)


def counted(holds: Theorem, events: Sequence[Term] = ()) -> Theorem:
    """1 <= the sum of the indicators of some events, of which this one holds."""
    own = holds.conclusion
    one, signs = using(indicated(own, True), holds), _signs([e for e in events if e is not own])
    goal = le(1, add(*map(indicator, events or [own])))
    step = combination(goal, (one.conclusion, -ONE), *[(sign.conclusion,) for sign in signs])
    return resting_on(step, one, *signs)


def _signs(events: Sequence[Term]) -> list[Theorem]:
    return [indicator_within(le(0, indicator(event)), event) for event in events]


def within_union(scope: Scope, event: Term, parts: Sequence[Term], some: Theorem) -> Theorem:
    """P[event] <= the sum of the parts' probabilities, where `some` has counted one of them."""
    total, signs = add(*map(indicator, parts)), _signs(parts)
    sign = resting_on(combination(le(0, total), *[(s.conclusion,) for s in signs]), *signs)
    return covered(scope, event, total, some, sign)


def _comparisons(event: Term) -> Iterator[Term]:
    if event.op in COMPARISONS:
        yield event
    elif event.op in ("and", "or", "implies"):
        for part in event.args:
            yield from () if part is FALSE else _comparisons(part)


def by_truth_values(scope: Scope, goal: Term, depth: int = ARITHMETIC) -> Theorem:
    """A comparison with indicators, for each way in which their events can turn out."""
    events = [atom.args[0] for atom in atoms(goal) if atom.op == "indicator"]
    tests: list[Term] = []
    for test in (test for event in events for test in _comparisons(event)):
        tests += [] if test in tests or opposite(test) in tests else [test]
    need(0 < len(tests) <= _MOST_COMPARISONS)

    def in_case(case: Scope, left: list[Term]) -> Theorem:
        if left:
            return case.split(left[0], lambda inner: in_case(inner, left[1:]))
        truths = [_holds(event, case.hypotheses) for event in events]
        values = {indicator(e): ONE if t else ZERO for e, t in zip(events, truths, strict=True)}
        simpler = substitute(goal, values)
        proof = case.find(simpler, depth) or using(absurd(simpler), case.prove(FALSE, depth))
        rules = map(indicated, events, truths)
        return restated(goal, proof, *[case.close(rule, depth=ARITHMETIC) for rule in rules])

    return in_case(scope, tests)


def _holds(event: Term, true: frozenset[Term]) -> bool:
    if event.op in ("and", "or"):
        return (all if event.op == "and" else any)(_holds(part, true) for part in event.args)
    if event.op == "implies":
        return not _holds(event.args[0], true) or _holds(event.args[1], true)
    return event in true


def by_outcomes(scope: Scope, goal: Term, depth: int) -> Theorem:
    """A goal that is linear in probabilities and other means holds of each outcome.

    A letter that bounds some of the means may first be exchanged for them.
    """
    stated = [theorem.conclusion for theorem in moments.conditions_on_moments(scope, goal)]
    bounds = [r for r in stated if r.op in ("lt", "le") and _at_outcome(gap(r))]
    need(any(map(is_chance, atoms(goal, *bounds))))
    excess = gap(goal)
    for name in sorted(goal.variables, key=hash):
        if not any(name in atom.free for atom in atoms(goal, *bounds)):
            excess = attempt(_exchanged, excess, name, bounds) or excess
    wanted = (each for each in dict.fromkeys((excess, gap(goal))) if len(atoms(each)) > 1)
    return first(attempt(_averaged, scope, goal, each) for each in wanted)


def _exchanged(excess: Term, name: Term, bounds: list[Term]) -> Term:
    own = need([bound for bound in bounds if name in bound.variables])
    total = add(*map(gap, own))
    if (line := linear_part(total, name)) is None:
        value = need(isolated(name, *own[0].args)).value
    else:
        value = shortest(-line[1] / line[0])
    return substitute(excess, {name: value})


def _at_outcome(term: Term) -> Term | None:
    """With each variable in place of its mean, if the term is linear in the means."""
    means, scale = atoms(term), variable("#scale")
    scaled = with_atoms(term, {mean: scale * mean for mean in means})
    if not all(map(is_mean, means)) or linear_part(scaled, scale) is None:
        return None
    return with_atoms(term, {mean: integrand(mean) for mean in means})


def _averaged(scope: Scope, goal: Term, excess: Term) -> Theorem:
    term = need(_at_outcome(excess))
    each = by_truth_values(at_outcome(scope), le(0, term))
    return moments.by_moments(scope, goal, ARITHMETIC, averaged_bound(scope, ZERO, term, each))
