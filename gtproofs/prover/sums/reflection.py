"""A sum whose terms look at both ends of a sequence, taken together with its reverse."""

from gtproofs.kernel.terms import ONE, ZERO, Term, add, body_at, substitute, subterms
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import using
from gtproofs.logic.totals import Span
from gtproofs.prover import forms
from gtproofs.prover.context import attempt, first
from gtproofs.prover.tactics.arithmetic import by_arithmetic
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope
from gtproofs.prover.tactics.termwise import Linear, linear_forms, spans, summed, views


def by_reflection(scope: Scope, goal: Term, depth: int) -> Theorem:
    return first(
        attempt(_with_reverse, scope, goal, span, form, depth)
        for view in views(scope, goal)
        for span, among in spans(view).items()
        if span.kind == "sum" and any(_runs_backwards(scope, span, total) for total in among)
        for form in linear_forms(scope, span, view, among)
    )


def _runs_backwards(scope: Scope, span: Span, total: Term) -> bool:
    _, index = scope.inside(span, total)
    parts = (
        part for part in subterms(body_at(total, index)) if part.op == "add" and not part.loose
    )
    return any(
        forms.is_linear(part) and index not in forms.collected(part + index).free for part in parts
    )


def _with_reverse(scope: Scope, goal: Term, span: Span, form: Linear, depth: int) -> Theorem:
    _, index = scope.inside(span, *form, *form.values())
    mirror = forms.collected(span.limits[0] + span.limits[1])
    body = add(
        *[scale * body_at(total, index) for total, scale in form.items() if total is not ONE]
    )
    whole, reverse = (
        span.total(index, t) for t in (body, substitute(body, {index: mirror - index}))
    )
    same = scope.close(span.fact("reversed", whole.args[-1], k=mirror))
    relation = "eq" if goal.op == "eq" else "le"
    both = summed(scope, span, {whole: ONE, reverse: ONE}, relation, depth - 1)
    parts = summed(scope, span, form | {whole: form.get(whole, ZERO) - 1}, "eq", ARITHMETIC)
    known = {theorem.conclusion: theorem for theorem in (same, both, parts)}
    return using(by_arithmetic(scope, goal, ARITHMETIC, None, tuple(known)), *known.values())
