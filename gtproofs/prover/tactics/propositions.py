"""Goals and hypotheses that are made with connectives and quantifiers."""

from collections.abc import Iterator

from gtproofs.kernel import connectives
from gtproofs.kernel.connectives import any_of, negation, unfolded
from gtproofs.kernel.definedness import branch, evaluated_parts, needs
from gtproofs.kernel.fractions import rank
from gtproofs.kernel.logic import absurd
from gtproofs.kernel.operators import floor
from gtproofs.kernel.terms import (
    COMPARISONS,
    FALSE,
    ONE,
    ZERO,
    Term,
    as_argument,
    body_at,
    fits,
    is_whole,
    lt,
    opposite,
    sort_of,
    substitute,
    subterms,
)
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic import deduction
from gtproofs.logic.deduction import restated, using
from gtproofs.logic.matching import match
from gtproofs.prover import forms
from gtproofs.prover.context import Failed, attempt, first, need
from gtproofs.prover.tactics.arithmetic import Survey
from gtproofs.prover.tactics.atoms import atoms
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope

_MOST_WITNESSES = 16


def each_part(scope: Scope, goal: Term, depth: int) -> Theorem:
    return using(connectives.conjoin(goal), *[scope.prove(part, depth) for part in goal.args])


def from_condition(scope: Scope, goal: Term, depth: int) -> Theorem:
    condition, conclusion = goal.args
    return connectives.discharge(condition, scope.assuming(condition).prove(conclusion, depth))


def for_arbitrary(scope: Scope, goal: Term, depth: int) -> Theorem:
    name = scope.new_index(goal.args[0].data[0], goal)
    body = body_at(goal, name)
    if body.op != "implies":
        return connectives.generalise(name, scope.assuming(index=name).prove(body, depth))
    condition, conclusion = body.args
    parts = condition.args if condition.op == "and" else (condition,)
    is_range = all(name in part.free for part in parts)
    inner = scope.assuming(*parts, index=name if is_range else None)
    return deduction.for_all(name, inner.prove(conclusion, depth), condition)


def some_part(scope: Scope, goal: Term, depth: int) -> Theorem:
    """One alternative holds, or the others do wherever the first fails."""
    for part in goal.args:
        if theorem := scope.find(part, min(depth, ARITHMETIC)):
            return using(connectives.disjoin(goal, part), theorem)
    return first(attempt(_unless, scope, goal, part, depth) for part in need(goal.args)[:2])


def _unless(scope: Scope, goal: Term, part: Term, depth: int) -> Theorem:
    rest = any_of(*need([other for other in goal.args if other is not part]))
    others = scope.assuming(negation(part)).prove(rest, depth)
    if rest in goal.args:
        otherwise = using(connectives.disjoin(goal, rest), others)
    else:
        each = [connectives.disjoin(goal, other) for other in rest.args]
        otherwise = deduction.by_alternatives(others, each)
    return deduction.by_truth(part, connectives.disjoin(goal, part), otherwise)


def by_witness(scope: Scope, goal: Term, depth: int) -> Theorem:
    name = scope.new_index(goal.args[0].data[0], goal)
    values = dict.fromkeys(_witnesses(scope, body_at(goal, name), name))
    usable = [v for v in values if fits(v, sort_of(name)) and (name.op != "integer" or is_whole(v))]
    return first(
        attempt(scope.close, deduction.witnessed(goal, value), depth=level)
        for level in dict.fromkeys((min(depth, ARITHMETIC), depth))
        for value in usable[:_MOST_WITNESSES]
    )


def _witnesses(scope: Scope, body: Term, name: Term) -> Iterator[Term]:
    """Where a comparison becomes an equation, and thereabouts; then whatever is in sight."""
    ends = []
    for part in subterms(body):
        if part.op in COMPARISONS and not part.loose and name in evaluated_parts(part):
            gap = forms.fraction(part.args[1] - part.args[0])[0]
            ends += [line[1]] if (line := attempt(forms.solved_for, gap, name)) else []
    yield from ends
    yield from ((a + b) / 2 for a, b in zip(ends, ends[1:], strict=False))
    yield from (end + step for end in ends for step in (1, -1))
    yield from (floor(end) + 1 for end in ends)
    free = frozenset().union(*[stated.free for stated in scope.known])
    yield from map(as_argument, sorted(free, key=hash))
    yield from (ZERO, ONE)


def with_witness(scope: Scope, existential: Theorem, goal: Term, depth: int) -> Theorem:
    """The goal, after naming something that is known to exist."""
    stated = existential.conclusion
    name = scope.new_index(stated.args[0].data[0], goal, stated)
    inner = scope.assuming(body_at(stated, name))
    inner.choices = [c for c in inner.choices if c.conclusion is not stated]
    return deduction.taking(name, existential, inner.prove(goal, depth))


def by_alternatives(scope: Scope, goal: Term, depth: int) -> Theorem:
    """Split a known disjunction, or use an instance that is no comparison."""
    survey = scope.once(Survey, goal) if goal.op in (*COMPARISONS, "defined") else None
    for choice in [*scope.choices, *(survey.choices if survey else ())]:
        stated = choice.conclusion
        if stated.op == "or" and not any(part in scope.known for part in stated.args):
            proofs = [scope.assuming(part).prove(goal, depth) for part in stated.args]
            return deduction.by_alternatives(choice, proofs)
        if stated.op == "exists" and stated not in scope.known and depth > ARITHMETIC:
            return scope.knowing(choice).prove(goal, depth - 1)
    raise Failed


def by_rule(scope: Scope, goal: Term, depth: int) -> Theorem:
    """The goal is what a universal statement concludes, and its conditions can be proved."""
    for rule in scope.rules:
        stated = rule.theorem.conclusion
        values = {} if stated is FALSE else match(stated, goal, rule.variables)
        if values is not None and len(values) == len(rule.variables):
            theorem = attempt(scope.close, deduction.at(rule.theorem, values), depth=depth - 1)
            if theorem:
                return theorem if theorem.conclusion is goal else using(absurd(goal), theorem)
    raise Failed


def by_sign_of_parameter(scope: Scope, goal: Term, depth: int) -> Theorem:
    """A variable that is only known not to be zero, or some other number, is above it or below."""
    for stated in (fact.conclusion for fact in scope.facts):
        if stated.op == "ne" and not atoms(stated) and stated.variables <= goal.variables:
            below, above = lt(*stated.args), lt(*stated.args[::-1])
            if atoms(goal) and not scope.find(below) and not scope.find(above):

                def in_case(case: Scope, other: Term = above) -> Theorem:
                    return case.knowing(*filter(None, [case.find(other)])).prove(goal, depth)

                return scope.split(below, in_case)
    raise Failed


def as_cited(scope: Scope, goal: Term) -> Theorem | None:
    """The goal is just what a conditional theorem concludes, and its conditions are easy."""
    same = (r.theorem for r in scope.rules if not r.variables and r.theorem.conclusion is goal)
    return next(filter(None, (attempt(scope.close, theorem) for theorem in same)), None)


def by_conditions(scope: Scope, goal: Term, depth: int) -> Theorem:
    """Something is known in one case only, so take that case and the other."""
    for rule in scope.rules:
        conditions = sorted((c for c in rule.conditions if c.op != "defined"), key=rank)
        if not rule.variables and all(c.op in COMPARISONS for c in conditions):
            doubtful = [condition for condition in conditions if not scope.find(condition)]
            if doubtful and not any(scope.find(opposite(condition)) for condition in doubtful):
                return scope.split(doubtful[0], lambda case: case.prove(goal, depth))
    raise Failed


def by_definitions(scope: Scope, goal: Term, depth: int, names: list[str]) -> Theorem:
    return using(connectives.fold(goal, *names), scope.prove(unfolded(goal, names), depth))


def by_branches(scope: Scope, goal: Term, depth: int) -> Theorem:
    """Settle an indicator, or a choice whose branches have atoms that may be undefined."""
    part = first(each for each in sorted(evaluated_parts(goal), key=hash) if _branches(each))
    condition = part.args[0]

    def taking(inner: Scope, is_true: bool) -> Theorem:
        rule = (
            branch(part, is_true) if part.op == "ite" else connectives.indicated(condition, is_true)
        )
        equation = inner.close(rule)
        simpler = substitute(goal, {part: equation.conclusion.args[1]})
        return restated(goal, inner.prove(simpler, depth), equation)

    denial = opposite(condition) if part.op == "ite" else negation(condition)
    for case in (condition, denial):
        if scope.find(case):
            return taking(scope, case is condition)
    if part.op == "ite":
        return scope.split(condition, lambda inner: taking(inner, condition in inner.hypotheses))
    proofs = [taking(scope.assuming(case), case is condition) for case in (condition, denial)]
    return deduction.by_truth(condition, *proofs)


def _branches(part: Term) -> bool:
    return part.op == "indicator" or (part.op == "ite" and any(map(needs, atoms(*part.args[1:]))))


def by_contradiction(scope: Scope, goal: Term, depth: int) -> Theorem:
    """The hypotheses contradict each other, perhaps with the denial of the goal."""
    need(goal is not FALSE and negation(goal) not in scope.known)
    absurdity = scope.assuming(negation(goal)).prove(FALSE, min(depth - 1, ARITHMETIC))
    denied = connectives.discharge(negation(goal), absurdity)
    return using(connectives.by_contradiction(goal), denied)
