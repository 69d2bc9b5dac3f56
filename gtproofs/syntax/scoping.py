"""What a statement leaves unsaid: 'surely', 'for every index' and 'finite'."""

from collections.abc import Iterator, Sequence

from gtproofs.errors import InputError
from gtproofs.kernel import definitions as core
from gtproofs.kernel.connectives import all_of, implies
from gtproofs.kernel.terms import (
    FOLDS,
    INTEGER,
    Term,
    as_argument,
    defined,
    is_proposition,
    le,
    lt,
    subterms,
)
from gtproofs.logic import vocabulary
from gtproofs.logic.sampling import OUTCOME
from gtproofs.logic.shapes import conjuncts
from gtproofs.syntax.binders import quantified
from gtproofs.typeset.hints import Hints
from gtproofs.typeset.notions import MOMENTS, is_standard, random_variables
from gtproofs.typeset.text import text

_Scopes = tuple[tuple[list[Term], list[Term]], ...]  # variables with their ranges, outermost first


def surely(hints: Hints, relation: Term) -> Term:
    """With each part that has a random variable outside any mean said of every outcome."""
    if OUTCOME not in relation.free:
        return relation
    if relation.op == "and":
        return all_of(*[surely(hints, part) for part in relation.args])
    if relation.op == "implies" and OUTCOME not in relation.args[0].free:
        return implies(relation.args[0], surely(hints, relation.args[1]))
    if relation.op in ("forall", "exists"):
        names = hints.variables_of(relation.args[0])
        body = relation.args[0](*map(as_argument, names))
        if relation.op == "exists" and _may_be_random(names[0], body):
            raise InputError(
                f"it is not clear whether {names[0]} may depend on the outcome:"
                " write `surely` before `for some` if not, and else use or, floor or maximum"
            )
        return quantified(hints, relation.op, names, surely(hints, body))
    return quantified(hints, "forall", [OUTCOME], relation)


def _may_be_random(name: Term, body: Term) -> bool:
    """As k is in `X = k for some k` and `X[k] > 0 for some k`, unlike a bound on X."""
    return any(p.op in ("eq", "apply") and {name, OUTCOME} <= p.free for p in subterms(body))


def bound_names(hints: Hints, sort: str | None = None) -> set[str]:
    return {
        name
        for function, choices in hints.names.items()
        for names in choices
        for name, its_sort in zip(names, function.data, strict=True)
        if sort in (None, its_sort)
    }


def indices(term: Term) -> set[Term]:
    """The free variables at which it takes the values of arbitrary functions or sequences."""
    return {
        name for part in subterms(term) if part.op == "apply" for name in part.variables - {OUTCOME}
    }


def for_every_index(
    hints: Hints, goals: Sequence[Term], conditions: Sequence[Term], ranging: set[str]
) -> list[Term]:
    """A condition on an index that is bound elsewhere, or `ranging` in the claim, is about all."""
    claimed = {name.data for goal in goals for name in goal.variables}
    bound, whole, found = bound_names(hints), bound_names(hints, INTEGER), []
    for condition in conditions:
        every, at = [], indices(condition)
        has_functions = condition.free != condition.variables
        for name in sorted(condition.variables - {OUTCOME}, key=lambda each: each.data):
            is_index, why = name in at, ""
            if name.data in ranging:
                every += [name] * is_index
            elif name.data in claimed:
                is_doubtful = is_index and (name.data in whole or _is_recurrence(condition, name))
                why = f"is the claim's {name}, or any: add `for {name} >= 0`" * is_doubtful
            elif name.data in bound:
                every.append(name)
                is_plain = is_index or (has_functions and name.data in whole)
                why = "is bound elsewhere: give a range with `for`, or rename it" * (not is_plain)
            elif is_index:
                why = f"is not in the claim: add `for {name} >= 0`, or `for some {name}`"
            if why:
                quoted = text(condition, hints)[:200]
                raise InputError(f"the condition {quoted} is ambiguous, as {name} {why}")
        found.append(quantified(hints, "forall", every, condition))
    return found


def _is_recurrence(condition: Term, index: Term) -> bool:
    """Whether it relates terms of one sequence at this index and near it."""
    terms = (p for p in subterms(condition) if p.op == "apply" and index in p.free and not p.loose)
    sequences = [term.args[0] for term in terms]
    return len(set(sequences)) < len(sequences)


def finiteness(hints: Hints, goals: Sequence[Term], conditions: Sequence[Term]) -> list[Term]:
    """That the means and variances mentioned are finite, unless named laws alone decide that."""
    laws = [
        p
        for p in subterms(*conditions)
        if p.op == "named" and p.data.name in vocabulary.named_laws()
    ]
    arbitrary = random_variables(*goals, *conditions) - random_variables(*laws)
    found = []
    for relation in (*goals, *conditions) if arbitrary else ():
        for moment, scopes in _moments(hints, relation, (), relation not in goals):
            assumed = defined(moment)
            for names, ranges in reversed(scopes):
                if not assumed.free.isdisjoint(names):
                    assumed = quantified(hints, "forall", names, assumed, ranges)
            found += [assumed] * (not moment.free.isdisjoint(arbitrary))
    return found


def _moments(
    hints: Hints, term: Term, scopes: _Scopes, is_implied: bool
) -> Iterator[tuple[Term, _Scopes]]:
    """Those whose finiteness is not implied already, by a comparison that is known to hold."""
    if term.free == term.variables or term.op in ("exists", "defined"):
        return  # what is said to be finite must not be assumed so
    if term.data == core.derivative_at:
        yield from _moments(hints, term.args[1](term.args[0]), scopes, is_implied)
        return
    is_implied &= term.op not in ("or", "indicator", "ite") and term.data != vocabulary.probability
    for arg in term.args:
        if arg.op != "lambda":
            yield from _moments(hints, arg, scopes, is_implied)
            continue
        names = hints.variables_of(arg, term, *[name for outer, _ in scopes for name in outer])
        body = arg(*map(as_argument, names))
        ranges = _range(term, names, arg)
        if term.op == "forall" and body.op == "implies":
            ranges, body = conjuncts(body.args[0]), body.args[1]
        yield from _moments(hints, body, (*scopes, (names, ranges)), is_implied)
    if term.data in MOMENTS and not is_implied:
        yield term, scopes


def _range(binder: Term, names: list[Term], function: Term) -> list[Term]:
    """The conditions under which a binder looks at one of its functions."""
    first = binder.args[0]
    if binder.op in FOLDS or binder.data == vocabulary.minimum:
        return [le(first, names[0]), le(names[0], binder.args[1])]
    if binder.data == core.series:
        return [le(first, names[0])]
    if binder.data == vocabulary.oriented_integral:
        return [lt((names[0] - first) * (names[0] - binder.args[1]), 0)]
    is_over_set = binder.op == "integral" or (binder.op == "named" and is_standard(binder.data))
    if is_over_set and first.op == "lambda" and first is not function:
        inside = first(*names) if first.data == function.data else None
        return conjuncts(inside) if inside and is_proposition(inside) else []
    return []
