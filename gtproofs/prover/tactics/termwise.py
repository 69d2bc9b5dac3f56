"""Comparing totals term by term."""

from collections.abc import Callable, Iterator, Sequence

from gtproofs.kernel.algebra import gap
from gtproofs.kernel.laws import law
from gtproofs.kernel.terms import ONE, ZERO, Term, add, body_at, build, le, mul
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import for_all
from gtproofs.logic.totals import LINEAR, Span, comparison, expansion, span_of
from gtproofs.prover import forms
from gtproofs.prover.context import attempt, first, need
from gtproofs.prover.tactics.arithmetic import by_lemma
from gtproofs.prover.tactics.atoms import atoms
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope
from gtproofs.prover.tactics.solving import isolated, shortest

Pointwise = Callable[[Scope, Term, Term], Theorem]  # from the inner scope, the index and the goal
Linear = dict[Term, Term]  # the coefficient of each total, and under ONE the rest


def totals(*terms: Term) -> list[Term]:
    """The outermost sums, series, integrals and means."""
    return [a for a in atoms(*terms) if (span := span_of(a)) and span.kind in LINEAR]


def spans(*terms: Term) -> dict[Span, list[Term]]:
    found: dict[Span, list[Term]] = {}
    for total in totals(*terms):
        found.setdefault(need(span_of(total)), []).append(total)
    return found


def linear_form(term: Term, among: Sequence[Term]) -> Linear:
    """In a product of totals the earliest counts, and the others join its coefficient."""
    addends: dict[Term, list[Term]] = {ONE: []}

    def collect(part: Term, scale: Term) -> None:
        factors = list(_factors(part))
        holders = [f for f in factors if f in among or (f.op == "add" and _has(f, among))]
        if part.op == "add" and holders:
            for arg in part.args:
                collect(arg, scale)
        elif part in among or not holders:
            addends.setdefault(part if holders else ONE, []).append(
                scale if holders else scale * part
            )
        else:
            chosen = min(holders, key=lambda f: min(map(among.index, _has(f, among))))
            factors.remove(chosen)
            collect(chosen, mul(scale, *factors))

    collect(term, ONE)
    sums = {key: shortest(add(*values)) for key, values in addends.items()}
    return {key: value for key, value in sums.items() if key is ONE or value is not ZERO}


def _factors(term: Term) -> Iterator[Term]:
    for factor in forms.multiplicands(term):
        is_square = factor.op == "pow" and factor.args[1].op == "num" and factor.args[1].data == 2
        yield from factor.args[:1] * 2 if is_square else [factor]


def _has(term: Term, among: Sequence[Term]) -> list[Term]:
    return [atom for atom in atoms(term) if atom in among]


def views(scope: Scope, goal: Term) -> Iterator[Term]:
    """Terms whose sign may settle the goal: its gap, or that with a total alone on one side.

    None has a total below the line.
    """
    difference = gap(goal)
    found = [difference]
    for total in totals(goal):
        if total not in linear_form(difference, [total]) and (bound := isolated(total, *goal.args)):
            found.append(bound.value - total if bound.is_upper else total - bound.value)
    cleared = (attempt(_cleared, scope, view) for view in found)
    yield from dict.fromkeys(filter(None, cleared))


def _cleared(scope: Scope, view: Term) -> Term:
    above, below = forms.fraction(view)
    if not totals(below):
        return view
    is_positive = scope.find(le(0, below)) or not scope.find(le(below, 0))
    return above if is_positive else forms.negated(above)


def measures(scope: Scope, span: Span) -> dict[Term, Term]:
    """Totals on the span whose values are known and not zero, with those values."""
    index = scope.inside(span)[1]
    stated = (fact.conclusion for fact in scope.facts if fact.conclusion.op == "eq")
    pairs = [pair for relation in stated for pair in (relation.args, relation.args[::-1])]
    found = {a: b for a, b in pairs if span_of(a) == span and not totals(b) and b is not ZERO}
    if span.kind == "sum":
        found[span.total(index, 1)] = shortest(span.limits[1] - span.limits[0] + 1)
    elif span.kind == "mean":
        found[span.total(index, 1)] = ONE
    return found


def summed(scope: Scope, span: Span, form: Linear, relation: str, how: Pointwise | int) -> Theorem:
    """That a combination of totals has a sign, because that of their terms has it.

    `how` proves the latter, or is the depth at which to search for its proof.
    """
    inner, index = scope.inside(span, *form, *form.values())
    summands = [(scale, body_at(total, index)) for total, scale in form.items() if total is not ONE]
    if relation == "eq":
        theorem = expansion(span, index, ZERO, summands)
    else:
        theorem = comparison(span, index, summands, relation == "lt")
    (universal,) = (h for h in theorem.hypotheses if h.op == "forall")
    wanted, conditions = body_at(universal, index), span.conditions(index)
    wanted = wanted.args[1] if conditions else wanted
    proof = inner.prove(wanted, how) if isinstance(how, int) else how(inner, index, wanted)
    return scope.close(theorem, for_all(index, inner.close(proof), *conditions))


def combined(form: Linear) -> Term:
    return add(*[scale * total for total, scale in form.items() if total is not ONE])


def term_by_term(scope: Scope, goal: Term, depth: int) -> Theorem:
    """What is not a total is left over, or else is spread over a total whose value is known."""
    return first(
        attempt(_concluded, scope, goal, span, form, depth)
        for view in views(scope, goal)
        for span, among in spans(view).items()
        for form in linear_forms(scope, span, view, among)
    )


def linear_forms(scope: Scope, span: Span, view: Term, among: list[Term]) -> Iterator[Linear]:
    seen: list[Linear] = []
    for order in (among, among[::-1]):
        form = linear_form(view, order)
        if form in seen or len(form) == 1:
            continue
        seen.append(form)
        rest = form[ONE]
        if len(form) > 2 or rest is ZERO:
            yield form
        known = [*measures(scope, span).items()] if rest is not ZERO else []
        for chosen in [*[[each] for each in known], *[known[:2]] * (len(known) > 2)]:
            shares = {t: form.get(t, ZERO) + rest / (len(chosen) * value) for t, value in chosen}
            yield form | {total: shortest(share) for total, share in shares.items()} | {ONE: ZERO}


def _concluded(scope: Scope, goal: Term, span: Span, form: Linear, depth: int) -> Theorem:
    if form[ONE] is not ZERO:
        scope.prove(build("eq" if goal.op == "eq" else "le", 0, form[ONE]), ARITHMETIC)
    known = None
    if goal.op == "lt" and span.kind == "sum":
        known = attempt(summed, scope, span, form, "lt", depth - 1)
    known = known or summed(scope, span, form, "eq" if goal.op == "eq" else "le", depth - 1)
    return by_lemma(scope, goal, known.conclusion, lambda: known)


def both_ways(scope: Scope, goal: Term, depth: int) -> Theorem:
    """An equation, from two inequalities."""
    need(atoms(goal))
    return scope.close(law("antisymmetry", *goal.args), depth=depth - 1)
