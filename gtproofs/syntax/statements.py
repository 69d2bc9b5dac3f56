"""A claim together with its conditions, as `prove` and `replay` state it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from gtproofs.kernel.connectives import all_of
from gtproofs.kernel.terms import (
    INTEGER,
    REAL,
    Term,
    mapped,
    name_of,
    signature,
    subterms,
    variable,
)
from gtproofs.logic.sampling import DRAWS, OUTCOME, PROBABILITIES
from gtproofs.logic.vocabulary import accumulates
from gtproofs.typeset.forms import Form, conjunction
from gtproofs.typeset.hints import Hints
from gtproofs.typeset.latex import latex, typeset
from gtproofs.typeset.names import shown_name
from gtproofs.typeset.notions import is_order, random_variables
from gtproofs.typeset.reading import Reader, reader_for
from gtproofs.typeset.table import Strength
from gtproofs.typeset.text import text, written


def _can_move(order: Term) -> Term:
    return accumulates(order.args[0].data)(*order.args[:2])


def _proviso(goal: Term) -> Term | None:
    """An order says something only if its variable can move as stated."""
    if is_order(goal):
        return _can_move(goal)
    parts = list(subterms(goal))
    restricted = (part for part in parts if is_order(part) and part.args[0].args[0] is not all_of())
    inner = [order for order in restricted if _can_move(order) not in parts]
    if not any(_can_move(order).loose for order in inner):
        return all_of(*dict.fromkeys(map(_can_move, inner))) if inner else None
    return mapped(goal, lambda part, _: all_of(part, _can_move(part)) if part in inner else None)


def with_provisos(goals: Sequence[Term]) -> tuple[Term, ...]:
    return (*goals, *dict.fromkeys(filter(None, map(_proviso, goals))))


@dataclass(frozen=True)
class Statement:
    """Wherever all the hypotheses are true, so are all the goals."""

    goals: tuple[Term, ...]
    hypotheses: tuple[Term, ...] = ()
    hints: Hints = field(default_factory=Hints, compare=False, repr=False)
    sought: Term | None = None  # a constant that is to be found, so the claim is not about all

    @property
    def claimed(self) -> tuple[Term, ...]:
        """The goals without the provisos of orders, whose failure would refute nothing."""
        provisos = set(map(_proviso, self.goals))
        return tuple(goal for goal in self.goals if goal not in provisos)

    @property
    def free(self) -> list[Term]:
        """The variables, sequences and random variables, in order of name."""
        found = {v for relation in (*self.goals, *self.hypotheses) for v in relation.free}
        return sorted(found, key=lambda v: (name_of(v), str(v.sort), v.op))

    @property
    def variables(self) -> list[Term]:
        return [v for v in self.free if v.op != "function"]

    @property
    def integers(self) -> list[str]:
        return [v.data for v in self.free if v.op == INTEGER]

    @property
    def random(self) -> list[str]:
        return [name_of(v) for v in self.free if v in self._reader.hints.random]

    @cached_property
    def _reader(self) -> Reader:
        relations = (*self.goals, *self.hypotheses)
        random = self.hints.random | random_variables(*relations)
        return reader_for(relations, replace(self.hints, random=random))

    def text(self, term: Term) -> str:
        """A part of the statement, as its author wrote it."""
        return self._written(self._reader.form(term))

    def _written(self, form: Form, needed: Strength = Strength.FOR) -> str:
        return written(form, self.hints.order, needed)

    @property
    def claim(self) -> str:
        return self._written(conjunction(self._reader.chains(self.claimed)))

    @property
    def where(self) -> list[str]:
        return list(map(self._written, self._reader.chains(self.hypotheses)))

    @property
    def scope(self) -> str:
        """Such as 'all real x and integer n'; empty without variables."""
        kinds: dict[str, list[str]] = {kind: [] for kind in (REAL, INTEGER)}
        for free in (v for v in self.free if v not in (OUTCOME, PROBABILITIES, DRAWS, self.sought)):
            kinds.setdefault(self._kind(free), []).append(shown_name(name_of(free)))
        groups = [f"{kind} {', '.join(names)}" for kind, names in kinds.items() if names]
        return f"all {' and '.join(groups)}" if groups else ""

    def _kind(self, free: Term) -> str:
        if free.op != "function":
            return free.op
        sorts, result = signature(free)
        if free in self._reader.hints.random and result == "total":
            return "random variables" if len(sorts) == 1 else "random sequences"
        kind = "sequences" if set(sorts) == {INTEGER} else "functions"
        return {"total": f"real {kind}", "partial": f"partial {kind}"}.get(result, "properties")

    @property
    def latex(self) -> str:
        integers = [rf"{latex(v)} \in \mathbb{{Z}}" for v in self.variables if v.op == INTEGER]
        random = [rf"{latex(variable(name))} \text{{ random}}" for name in self.random]
        claim, where = (
            [typeset(form, self.hints.order) for form in self._reader.chains(relations)]
            for relations in (self.claimed, self.hypotheses)
        )
        conditions = r",\ ".join([*where, *integers, *random])
        return r",\quad ".join(claim) + rf"\quad\text{{for }} {conditions}" * bool(conditions)

    def __str__(self) -> str:
        claim = conjunction(self._reader.chains(self.claimed))
        forms = self._reader.chains(self.hypotheses)
        finite = [self._written(form.parts[0]) for form in forms if form.kind == "finite"]
        others = [form for form in forms if form.kind != "finite"]
        is_clause = claim.kind == "as" or claim.kind.startswith("for")
        words = [self._written(claim), f"{';' * is_clause} for {self.scope}" * bool(self.scope)]
        needed = Strength.SURELY if len(others) > 1 else Strength.FOR
        conditions = " and ".join(self._written(form, needed) for form in others)
        listing = " and ".join(filter(None, [", ".join(finite[:-1]), *finite[-1:]]))
        verb = "are" if len(finite) > 1 else "is"
        assumed = f", assuming that {listing} {verb} finite" * bool(finite)
        sought = f", at the best {shown_name(name_of(self.sought))}" if self.sought else ""
        return "".join([*words, f" with {conditions}" * bool(others), assumed, sought])


def chains(comparisons: Sequence[Term], as_latex: bool = False) -> list[str]:
    """Relations as text, joined where they meet, and with a lone constant on the right.

    >>> from gtproofs.kernel.terms import le, lt, variable
    >>> x, y = variable("x"), variable("y")
    >>> chains([lt(0, x), le(x, 1), le(2, y)])
    ['0 < x <= 1', 'y >= 2']
    """
    forms = reader_for(comparisons).chains(comparisons)
    return [typeset(form) if as_latex else written(form) for form in forms]


def exact_text(value: Term) -> str:
    """A witness's value, in a form that sympy reads, and `Fraction` too if it is a literal."""
    return str(value.data) if value.op == "num" else re.sub(r"\be\b", "exp(1)", text(value))
