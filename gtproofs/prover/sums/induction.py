"""Induction on an upper limit or an index, with the hypotheses restricted to each length."""

from gtproofs.kernel.connectives import all_of, implies
from gtproofs.kernel.fractions import rank
from gtproofs.kernel.logic import induct
from gtproofs.kernel.terms import FOLDS, Term, eq, le, substitute
from gtproofs.kernel.theorems import Theorem, assume, cut
from gtproofs.logic.deduction import conjunction, conjuncts, consequence, restated, supposing, using
from gtproofs.prover import forms
from gtproofs.prover.context import attempt, first, need
from gtproofs.prover.sums.ranges import folds, offset, split_after
from gtproofs.prover.sums.telescoping import by_recurrence
from gtproofs.prover.tactics.atoms import atoms
from gtproofs.prover.tactics.instances import lower_bounds
from gtproofs.prover.tactics.scope import Scope

_LATEST_START = 3  # values that are proved one by one, where the step fails at first


def by_induction(scope: Scope, goal: Term, depth: int) -> Theorem:
    delays = range(_LATEST_START + 1 if scope.run.round else 1)
    return first(
        attempt(inducted, scope, goal, n, start, depth - 1, delay)
        for delay in delays
        for n in _counters(goal)
        for start in _starts(scope, goal, n)
    )


def _counters(goal: Term) -> list[Term]:
    """The integers in upper limits, and in the indices of sequences."""
    found: list[Term] = []
    for atom in atoms(goal):
        places = atom.args[1:2] if atom.op in FOLDS else atom.args[1:] * (atom.op == "apply")
        found += sorted((v for p in places for v in p.variables if v.op == "integer"), key=rank)
    return list(dict.fromkeys(found))


def _starts(scope: Scope, goal: Term, n: Term) -> list[Term]:
    """The greatest lower bounds that are stated, or else where the first total becomes empty."""
    stated = [fact.conclusion for fact in scope.facts if forms.is_linear(fact.conclusion)]
    found = list(dict.fromkeys(lower_bounds(stated, n)))
    found = [a for a in found if not any(a is not b and scope.find(le(a + 1, b)) for b in found)]
    empty = [le(total.args[0] - 1, total.args[1]) for total in folds(goal)]
    return found or list(lower_bounds(empty, n))[:1]


def inducted(scope: Scope, goal: Term, n: Term, start: Term, depth: int, delay: int = 0) -> Theorem:
    """The goal by induction on n, with its first `delay` values taken one by one."""
    if not scope.find(le(start, n)):
        return scope.split(
            le(start, n),
            lambda case: (
                inducted(case, goal, n, start, depth, delay)
                if le(start, n) in case.hypotheses
                else case.prove(goal, depth)
            ),
        )
    outer = scope.only(h for h in scope.hypotheses if n not in h.free)
    from_start = outer.assuming(le(start, n))
    about = sorted((h for h in scope.hypotheses if n in h.free), key=rank)
    conditions = [h for h in about if not (forms.is_linear(h) and from_start.find(h))]
    need(not any(h.op == "eq" and n in total.free for h in conditions for total in folds(h)))
    claim = implies(all_of(*conditions), goal) if conditions else goal

    def claim_at(value: Term) -> Term:
        return substitute(claim, {n: value})

    width = _order(scope, goal)
    values = [start + step for step in range(delay + width)]
    bases = [outer.prove(claim_at(value), max(depth, 1)) for value in values]
    whole = all_of(*[claim_at(n + step) for step in range(width)])
    onward = outer.assuming(le(values[delay], n))
    earlier = conjuncts(assume(whole)) if width > 1 else [assume(whole)]
    following = _step(onward, whole, earlier, claim_at(n + width), bool(conditions), n, depth)
    step = cut(conjunction(*earlier[1:], following), assume(whole))
    proof = induct(n, values[delay], conjunction(*bases[delay:]), step)
    proof = conjuncts(proof)[0] if width > 1 else proof
    for value, base in reversed(list(zip(values[:delay], bases, strict=False))):
        proof = _from_one_sooner(outer, claim, n, value, base, proof)
    return scope.close(consequence(proof) if conditions else proof)


def _from_one_sooner(
    scope: Scope, claim: Term, n: Term, value: Term, base: Theorem, later: Theorem
) -> Theorem:
    def in_case(case: Scope) -> Theorem:
        if le(n, value) in case.hypotheses:
            return restated(claim, base, case.prove(eq(n, value)))
        return case.close(later)

    return scope.assuming(le(value, n)).split(le(n, value), in_case)


def _order(scope: Scope, goal: Term) -> int:
    """How many earlier terms the recurrences for the goal's sequences look back on."""
    order = 1
    for rule in scope.rules:
        terms = [a for a in atoms(rule.theorem.conclusion) if a.op == "apply" and len(a.args) == 2]
        for a in (a for a in terms if a.args[0] in goal.free):
            leads = (offset(a.args[1], b.args[1]) for b in terms if b.args[0] is a.args[0])
            order = max(order, *[lead or 0 for lead in leads])
    return min(order, 3)


def _step(
    scope: Scope,
    whole: Term,
    earlier: list[Theorem],
    claim: Term,
    is_conditional: bool,
    n: Term,
    depth: int,
) -> Theorem:
    """The claim, from the earlier ones, whose conditions must follow from its own."""
    condition, goal = claim.args if is_conditional else (None, claim)
    inner = scope.assuming(condition) if condition else scope
    usable = [consequence(theorem) if is_conditional else theorem for theorem in earlier]

    def from_earlier(case: Scope) -> Theorem:
        wanted = sorted({h for t in usable for h in t.hypotheses} - {whole}, key=rank)
        doubtful = next((h for h in wanted if not case.find(h)), None)
        if doubtful:  # as with k <= n, where k <= n + 1 is known
            need(forms.is_linear(doubtful))
            return case.split(
                doubtful,
                lambda c: (
                    from_earlier(c) if doubtful in c.hypotheses else _peeled(c, goal, n, depth)
                ),
            )
        known = [using(theorem, *map(case.prove, wanted)) for theorem in usable]
        theorem = _peeled(case.assuming(*[each.conclusion for each in known]), goal, n, depth)
        return using(theorem, *known)

    theorem = from_earlier(inner)
    return supposing(condition, theorem) if condition else theorem


def _peeled(scope: Scope, goal: Term, n: Term, depth: int) -> Theorem:
    """The goal, with the terms that are new at n + 1 taken out of their totals."""
    if found := attempt(by_recurrence, scope, goal, n, depth):
        return found
    equations: list[Theorem] = []
    for total in folds(goal):
        high = total.args[1]
        before = forms.collected(substitute(high, {n: n - 1}))
        if (offset(high, before) or 0) > 0:
            equations += filter(None, [attempt(split_after, scope, total, before)])
    simpler = substitute(goal, {e.conclusion.args[0]: e.conclusion.args[1] for e in equations})
    return restated(goal, scope.prove(simpler, depth), *equations)
