"""Instances of the universal statements in a scope, at the indices and arguments in sight."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice

from gtproofs.kernel.definedness import evaluated_parts
from gtproofs.kernel.terms import ONE, Term, is_variable, is_whole, substitute, subterms
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import at, mentioned
from gtproofs.logic.matching import Values, match
from gtproofs.prover import forms
from gtproofs.prover.context import attempt
from gtproofs.prover.tactics.atoms import atoms
from gtproofs.prover.tactics.scope import Rule, Scope

_MOST_INSTANCES = 24  # of one rule


def instances(scope: Scope, sight: Sequence[Term], goal: Term) -> Iterator[Theorem]:
    """Those that bear on the atoms in sight, and whose conditions hold."""
    for rule in scope.rules:
        for values in islice(_choices(rule, sight, goal), _MOST_INSTANCES):
            home = scope.home(*values.values(), *mentioned(rule.theorem))
            if theorem := home.once(_instance, rule, tuple(values.items())):
                yield theorem


def _instance(scope: Scope, rule: Rule, values: tuple[tuple[Term, Term], ...]) -> Theorem:
    return scope.close(at(rule.theorem, dict(values)))


@lru_cache(maxsize=10_000)
def _triggers(rule: Rule) -> tuple[Term, ...]:
    """The atoms that have the rule's variables, or all of its atoms if it has no variables."""
    stated = rule.theorem.conclusion
    parts = [p for p in subterms(stated) if p.op in ("lt", "le", "eq", "ne") and not p.loose]
    found = atoms(*parts) if stated.op == "or" else atoms(stated)
    return tuple(a for a in found if not rule.variables or not a.free.isdisjoint(rule.variables))


def _choices(rule: Rule, sight: Sequence[Term], goal: Term) -> Iterator[Values]:
    triggers = _triggers(rule)
    if not rule.variables:
        if not triggers or any(a.op == b.op for a in triggers for b in sight):
            yield {}
        return
    pairs = ((trigger, atom) for trigger in triggers for atom in sight)
    partial = [v for t, a in pairs if (v := _matched(t, a, rule.variables)) is not None]
    for name in rule.variables:
        if not any(name in trigger.free for trigger in triggers):
            partial += [{name: v} for v in sorted(goal.variables, key=hash) if v.op == name.op]
    sides = (side for side in rule.theorem.conclusion.args if side.op == "real")
    if not partial and not evaluated_parts(goal).isdisjoint(sides):  # a bound is at least one term
        conditions = sorted(rule.conditions, key=hash)
        partial = [{k: low} for k in rule.variables for low in lower_bounds(conditions, k)]
    seen: list[Values] = []
    for values in _completed({}, partial, rule.variables):
        if values not in seen and not _looks_ahead(triggers, values, sight):
            seen.append(values)
            yield values


def lower_bounds(relations: Sequence[Term], n: Term) -> Iterator[Term]:
    for relation in relations:
        if relation.op in ("lt", "le") and n in relation.variables:
            difference = relation.args[1] - relation.args[0] - int(relation.op == "lt")
            line = attempt(forms.solved_for, forms.fraction(difference)[0], n)
            if line and line[0] is ONE and is_whole(line[1]):
                yield line[1]


def _completed(values: Values, partial: list[Values], names: Sequence[Term]) -> Iterator[Values]:
    missing = next((name for name in names if name not in values), None)
    if missing is None:
        yield values
        return
    for more in partial:
        if missing in more and all(values.get(name, v) is v for name, v in more.items()):
            yield from _completed(values | more, partial, names)


def _looks_ahead(triggers: Sequence[Term], values: Values, sight: Sequence[Term]) -> bool:
    """Whether a recurrence would bring in a term later than all those of its sequence in sight."""
    for trigger in triggers:
        if trigger.op == "apply" and len(trigger.args) == 2 and trigger.args[1].op == "add":
            index = substitute(trigger.args[1], values)
            others = [a.args[1] for a in sight if a.op == "apply" and a.args[0] is trigger.args[0]]
            leads = [forms.collected(index - other) for other in others]
            if leads and not any(lead.op != "num" or lead.data <= 0 for lead in leads):
                return True
    return False


@lru_cache(maxsize=50_000)
def _matched(trigger: Term, atom: Term, names: tuple[Term, ...]) -> Values | None:
    """An argument such as k + 1 is solved for its variable; anything else must match as written."""
    if trigger.op != atom.op:
        return None
    if trigger.op != "apply" or trigger.args[0] is not atom.args[0]:
        return match(trigger, atom, names)
    values: Values = {}
    for shape, argument in zip(trigger.args[1:], atom.args[1:], strict=True):
        unknown = [name for name in names if name in shape.free]
        if len(unknown) == 1 and is_variable(name := unknown[0]):
            line = None if shape is name else attempt(forms.solved_for, _gap(shape, argument), name)
            value = argument if shape is name else line and line[1]
            if not value or (name.op == "integer" and not is_whole(value)):
                return None
            values.setdefault(name, value)
    return values


def _gap(shape: Term, argument: Term) -> Term:
    return forms.fraction(shape - argument)[0]
