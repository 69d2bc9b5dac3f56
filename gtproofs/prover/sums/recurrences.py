"""What a recurrence keeps true: signs, simple bounds and order."""

from collections.abc import Iterator

from gtproofs.kernel.connectives import all_of
from gtproofs.kernel.terms import INTEGER, ONE, ZERO, Term, le, lt, substitute
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import for_all
from gtproofs.prover import forms
from gtproofs.prover.context import attempt, need
from gtproofs.prover.sums.induction import inducted
from gtproofs.prover.sums.ranges import offset
from gtproofs.prover.tactics.atoms import atoms
from gtproofs.prover.tactics.instances import lower_bounds
from gtproofs.prover.tactics.scope import SIDE, Rule, Scope


def with_invariants(scope: Scope, goal: Term, depth: int) -> Theorem:
    """Try again, knowing what a short induction shows of all the terms."""
    need(not scope.has_invariants)
    richer = need(scope.once(_enriched, frozenset(v for v in goal.free if v.op == "function")))
    return richer.prove(goal, depth)


def _enriched(scope: Scope, sequences: frozenset[Term]) -> Scope:
    richer = scope
    for sequence, low, highs in dict.fromkeys(r for rule in scope.rules for r in _ranges(rule)):
        if sequence in sequences or sequences & _companions(scope, sequence):
            richer = _bounded(richer, sequence, low, highs)
            richer = _ordered(richer, sequence, low, highs)
    need(richer is not scope)
    richer.has_invariants = True
    return richer


def _companions(scope: Scope, sequence: Term) -> frozenset[Term]:
    stated = (rule.theorem.conclusion for rule in scope.rules)
    return frozenset().union(*[each.free for each in stated if sequence in each.free])


def _ranges(rule: Rule) -> Iterator[tuple[Term, Term | None, tuple[Term, ...]]]:
    """Each sequence of which the rule relates several terms, with its first index and last."""
    if len(rule.variables) != 1 or (k := rule.variables[0]).op != INTEGER:
        return
    conditions = sorted(rule.conditions, key=hash)
    terms = [a for a in atoms(rule.theorem.conclusion) if a.op == "apply" and len(a.args) == 2]
    low = next(lower_bounds(conditions, k), None)
    reflected = [substitute(condition, {k: -k}) for condition in conditions]
    for sequence in dict.fromkeys(term.args[0] for term in terms):
        leads = {offset(term.args[1], k) for term in terms if term.args[0] is sequence}
        steps = [lead for lead in leads if lead is not None]
        if len(steps) > 1:
            highs = (forms.collected(max(steps) - end) for end in lower_bounds(reflected, k))
            yield sequence, low and low + min(steps), tuple(highs)


def _bounded(scope: Scope, sequence: Term, low: Term | None, highs: tuple[Term, ...]) -> Scope:
    if low is None:
        return scope
    k = scope.new_index(INTEGER, low, *highs)
    term, start, within = sequence(k), sequence(low), [le(low, k), *[le(k, h) for h in highs]]
    lower = [le(ONE, term), lt(ZERO, term), le(ZERO, term)]
    upper = [lt(term, ONE), le(term, ONE)]
    pairs = [all_of(a, b) for a in lower[1:] for b in (*upper, le(term, start))]
    for guesses in (lower, upper, pairs, [le(term, start)], [le(start, term)]):
        inner = scope.assuming(*within)
        for guess in guesses:
            if inner.find(guess):
                break
            holds_at_first = scope.find(substitute(guess, {k: low}))
            if theorem := holds_at_first and attempt(inducted, inner, guess, k, low, SIDE):
                scope = scope.knowing(for_all(k, theorem, *within))
                break
    return scope


def _ordered(scope: Scope, sequence: Term, low: Term | None, highs: tuple[Term, ...]) -> Scope:
    """From neighbours in order, any two terms in order."""
    i = scope.new_index(INTEGER, *highs, low or ONE)
    j = scope.new_index(INTEGER, *highs, low or ONE, i)
    within = [*([le(low, i)] if low else []), le(i, j), *[le(j, high) for high in highs]]
    neighbours = scope.assuming(*[substitute(each, {j: i + 1}) for each in within])
    for guess in (le(sequence(i), sequence(j)), le(sequence(j), sequence(i))):
        if neighbours.find(substitute(guess, {j: i + 1})):
            theorem = attempt(inducted, scope.assuming(*within), guess, j, i, SIDE)
            return scope.knowing(for_all([i, j], theorem, *within)) if theorem else scope
    return scope
