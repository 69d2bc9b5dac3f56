"""A claim's relations and conditions, from sympy or typed text, and what goes unsaid."""

import sys
from collections.abc import Iterator, Sequence
from typing import Any

import sympy

from gtproofs.errors import InputError
from gtproofs.kernel.terms import Term, is_proposition, name_of
from gtproofs.logic.sampling import OUTCOME, SYMBOL, is_sampled
from gtproofs.syntax.general import ForAll, Surely
from gtproofs.syntax.notation import to_term
from gtproofs.syntax.sampling import EverySymbol, pu, pv
from gtproofs.syntax.scoping import bound_names, finiteness, indices
from gtproofs.syntax.statements import with_provisos
from gtproofs.syntax.translation import Translator
from gtproofs.syntax.typed import Vocabulary


def _vocabulary() -> Vocabulary:
    """The symbols in sight at the nearest line that is outside this package."""
    frame = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("gtproofs.claims."):
        frame = frame.f_back
    return Vocabulary({**frame.f_globals, **frame.f_locals})


def exact(formula: Any) -> Any:
    """A sympy formula, from that or from a number or typed text."""
    if isinstance(formula, str):
        return _vocabulary().number(formula)
    return sympy.sympify(formula, strict=True)


def _items(given: Any) -> Iterator[Any]:
    if isinstance(given, sympy.And | list | tuple):
        for item in given.args if isinstance(given, sympy.And) else given:
            yield from _items(item)
    else:
        yield given


def relations(given: Any) -> tuple[Any, ...]:
    """One relation or several, checked to be something the kernel can read."""
    found: list[Any] = []
    for item in _items(given):
        if isinstance(item, str):
            found += _vocabulary().relations(item)
        elif isinstance(item, bool) or item is sympy.true or item is sympy.false:
            raise InputError(
                f"a comparison became {item} before it could be checked;"
                " write it with Eq, Le, Lt or Ne from gtproofs.derive"
            )
        elif not is_proposition(to_term(item)):
            raise InputError(f"{item} is not a comparison")
        elif SYMBOL in to_term(item).free:
            raise InputError("Count stands inside a SymbolSum; in a step, put an index for it")
        else:
            found.append(item)
    return tuple(found)


def with_conditions(statement: Any, where: Any) -> tuple[tuple[Any, ...], tuple[Any, ...]]:
    """The relations and their conditions. Text alone is read just as `prove` reads it."""
    claims, conditions = list(_items(statement)), list(_items(where))
    if claims and all(isinstance(item, str) for item in (*claims, *conditions)):
        claims, conditions = _vocabulary().statement(claims, conditions)
        return tuple(claims), tuple(conditions)
    claims, conditions = list(relations(claims)), list(relations(conditions))
    reader = Translator()
    goals, hypotheses = (list(map(reader.term, part)) for part in (claims, conditions))
    plain = {name.data for term in (*goals, *hypotheses) for name in term.variables}
    for name in sorted(plain.intersection(map(name_of, reader.hints.random))):
        raise InputError(f"{name} names both a random variable and a number; use just one")
    conditions = [
        Surely(each) if OUTCOME in term.free and term.free & reader.hints.random else each
        for each, term in zip(conditions, hypotheses, strict=True)
    ]
    conditions = _for_every_symbol(goals, _for_every_index(reader, goals, conditions))
    claims += [
        Vocabulary().formula(t, reader.hints) for t in with_provisos(goals) if t not in goals
    ]
    if reader.hints.random:
        given = list(map(reader.term, conditions))
        assumed = dict.fromkeys(finiteness(reader.hints, goals, given))
        conditions += [Vocabulary().formula(t, reader.hints) for t in assumed if t not in given]
    return tuple(claims), tuple(conditions)


def _for_every_symbol(goals: Sequence[Term], conditions: list[Any]) -> list[Any]:
    """`pu <= 1/2` is about every symbol, unless the statement is itself about one `pu`."""
    names = [name for name in (pu, pv) if all(to_term(name) not in g.free for g in goals)]
    found = []
    for condition in conditions:
        own = [name for name in names if to_term(name) in to_term(condition).free]
        if len(own) > 1 and is_sampled(*goals):
            raise InputError(f"the condition {condition} may speak of p_u or p_v, but not of both")
        is_general = own and is_sampled(*goals)
        found.append(EverySymbol(condition.xreplace({pv: pu})) if is_general else condition)
    return found


def _for_every_index(reader: Translator, goals: Sequence[Term], conditions: list[Any]) -> list[Any]:
    """`f(j) >= 0` is about every j that is bound elsewhere, in the range that `j >= 1` may give."""
    claimed = {name.data for goal in goals for name in goal.variables}
    terms = {each: reader.term(each) for each in conditions}
    bound = bound_names(reader.hints) - claimed
    every = {name for term in terms.values() for name in indices(term) if name.data in bound}
    ranges = [c for c, term in terms.items() if term.free & every and not indices(term) & every]
    found = []
    for condition, term in terms.items():
        for name in sorted(
            {v.data for v in term.variables - every} & reader.hints.moving - claimed
        ):
            raise InputError(
                f"{name} moves in a limit or order, so the condition {term} belongs inside it:"
                " use its `where`, or a one-sided Limit"
            )
        if names := term.free & every:
            own = [each for each in ranges if terms[each].free & every <= names]
            symbols = [Vocabulary().formula(name, reader.hints) for name in names]
            found += [ForAll(sorted(symbols, key=str), condition, own)] * (condition not in ranges)
        else:
            found.append(condition)
    return found
