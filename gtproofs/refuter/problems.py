"""A statement restricted to one shape of witness, which leaves only numbers. Untrusted."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from random import Random
from typing import Any, Protocol

from gtproofs.kernel.derivatives import NotDifferentiable, derivative
from gtproofs.kernel.terms import (
    COMPARISONS,
    INTEGER,
    REAL,
    ZERO,
    Term,
    body_at,
    eq,
    fresh,
    name_of,
    number,
    substitute,
    subterms,
)
from gtproofs.logic.shapes import conjuncts, linear_in
from gtproofs.numerical.evaluation import approximate
from gtproofs.prover.rounding import folded
from gtproofs.refuter.examples import Witness
from gtproofs.refuter.existence import Construction, Recurrence
from gtproofs.refuter.quantifiers import bounds
from gtproofs.refuter.unrolling import TRUE, Unrolling
from gtproofs.syntax.statements import exact_text

Values = Mapping[Term, Term]


@dataclass
class Exact:
    """What the parts of a shape make of exact values of their parameters."""

    numbers: Values
    point: dict[Term, Term] = field(default_factory=dict)
    constructed: dict[Term, Construction] = field(default_factory=dict)
    hidden: dict[Term, Term] = field(default_factory=dict)
    described: dict[str, str] = field(default_factory=dict)

    def __call__(self, term: Term) -> Term:
        """With the values found so far put in."""
        return Unrolling()(substitute(substitute(term, self.point), self.numbers))

    def text(self, term: Term) -> str:
        return exact_text(folded(self(term)))


class Part(Protocol):
    def make(self, exact: Exact) -> None:
        """Give its variables their values, and describe them."""


@dataclass
class Shape:
    """Values for some variables, in terms of parameters: short lists, say, or two-point laws."""

    values: dict[Term, Term] = field(default_factory=dict)
    parts: list[Part] = field(default_factory=list)
    conditions: list[Term] = field(default_factory=list)  # on the parameters
    recurrences: dict[Term, Recurrence] = field(default_factory=dict)
    unrolling: Unrolling = field(default_factory=Unrolling)

    def reduced(self, term: Term) -> Term:
        rules = self.recurrences.items()
        first = {name(i): value for name, r in rules for i, value in enumerate(r.first, r.start)}
        return substitute(self.unrolling(substitute(term, self.values)), first)


class Problem:
    """Each equation that is linear in a real variable is solved for it."""

    def __init__(self, goals: Sequence[Term], hypotheses: Sequence[Term], shape: Shape) -> None:
        self.shape, self.stated = shape, [v for r in (*goals, *hypotheses) for v in r.variables]
        reduced = [shape.reduced(h) for h in (*hypotheses, *shape.conditions)]
        parts = [part for h in reduced for part in conjuncts(h)]
        given = list(
            dict.fromkeys([*parts, *[i for h in parts for i in (*_instances(h), *_tangency(h))]])
        )
        solutions = [_solved(given, partial(self._preference, side)) for side in (1, -1)]
        self.solved, self.hypotheses = min(solutions, key=lambda s: sum(map(_is_equation, s[1])))
        self.goals = [substitute(shape.reduced(goal), self.solved) for goal in goals]
        self.recurrences = {
            name: (rule.start, substitute(shape.reduced(rule.terms), self.solved))
            for name, rule in shape.recurrences.items()
        }
        terms = [*self.goals, *self.hypotheses, *self.solved.values()]
        terms += [definition for _, definition in self.recurrences.values()]
        self.variables = {name for term in terms for name in term.variables}

    def _preference(self, side: int, name: Term) -> tuple[object, ...]:
        """The statement's own variables first. Then values, or else chances."""
        return name in self.stated, side * ("chance" not in name.data), name.data

    def witness(self, values: Values) -> Witness:
        numbers = {name: _simplest(substitute(v, values)) for name, v in self.solved.items()}
        numbers |= values
        pinned = {name: v for name, v in self.shape.values.items() if name.op != "function"}
        unused = {v: ZERO for term in self.shape.values.values() for v in term.variables}
        exact = Exact(dict.fromkeys(self.stated, ZERO) | unused | numbers | pinned)
        exact.point = {name: exact.numbers[name] for name in sorted(self.stated, key=name_of)}
        exact.described = {name_of(name): exact_text(v) for name, v in exact.point.items()}
        for part in self.shape.parts:
            part.make(exact)
        reduction = partial(_reduced, self.shape, exact.numbers)
        rules = {
            v: (i, substitute(terms, exact.numbers)) for v, (i, terms) in self.recurrences.items()
        }
        found = exact.point, exact.constructed, exact.hidden, exact.described
        return Witness(*found, reduction, recurrences=rules)


def _reduced(shape: Shape, numbers: Values, term: Term) -> Term:
    return substitute(shape.reduced(term), numbers)


def _simplest(constant: Term) -> Term:
    """A literal if it is one, or if it seems to be a simple one that evaluation cannot find."""
    if (plain := folded(constant)).op == "num" or not abs(value := approximate(plain)) < 1e6:
        return plain
    guess = Fraction(value).limit_denominator(1000)
    return number(guess) if abs(guess - value) < 1e-11 * abs(value) else plain


def _instances(hypothesis: Term) -> Iterator[Term]:
    """Those at the start of a long range, which tell the search where to look."""
    if hypothesis.op == "forall" and hypothesis.args[0].data == (INTEGER,):
        name = fresh("#i", hypothesis, integer=True)
        body = body_at(hypothesis, name)
        start = max(bounds(name, body)[0], -1e9)
        for step in range(2):
            claim = body.args[1] if body.op == "implies" else body
            instance = substitute(
                claim, {name: number(int(start) + step if start > -1e9 else step)}
            )
            found = (p for p in conjuncts(Unrolling()(instance)) if p.op in COMPARISONS)
            yield from (p for p in found if p.free == p.variables and (p.op == "eq" or not step))


def _tangency(hypothesis: Term) -> Iterator[Term]:
    """Sides that meet at 0 and never cross have the same slope there, as for a sub-Gaussian law."""
    if hypothesis.op == "forall" and hypothesis.args[0].data == (REAL,):
        name = fresh("#t", hypothesis)
        claim = body_at(hypothesis, name)
        claim, guard = claim.args[::-1] if claim.op == "implies" else (claim, TRUE)
        near_zero = _somewhere(hypothesis, 0)
        is_inside = all(approximate(guard, near_zero | {name: x}) > 0 for x in (-1e-9, 1e-9))
        if (
            claim.op == "le"
            and is_inside
            and _is_identity(substitute(eq(*claim.args), {name: ZERO}))
        ):
            with suppress(NotDifferentiable):
                slopes = eq(*[derivative(side, name) for side in claim.args])
                yield substitute(slopes, {name: ZERO})


def _is_equation(hypothesis: Term) -> bool:
    return hypothesis.op == "eq" and bool(hypothesis.variables)


def _solved(hypotheses: list[Term], preference: Any) -> tuple[dict[Term, Term], list[Term]]:
    solved: dict[Term, Term] = {}
    pending, kept = list(filter(_is_equation, hypotheses)), []
    while pending:
        equation = substitute(pending.pop(0), solved)
        if _is_identity(equation):
            continue
        names = sorted(
            (v for v in equation.variables if v.op == REAL), key=preference, reverse=True
        )
        roots = ((name, _root(equation.args[1] - equation.args[0], name)) for name in names)
        if found := next(((name, root) for name, root in roots if root), None):
            solved = {name: substitute(v, dict([found])) for name, v in solved.items()} | dict(
                [found]
            )
        else:
            kept.append(equation)
    rest = [*[h for h in hypotheses if not _is_equation(h)], *kept]
    return solved, list(dict.fromkeys(substitute(h, solved) for h in rest))


def _somewhere(term: Term, seed: int) -> dict[Term, float]:
    random = Random(seed)
    names = sorted(term.variables, key=name_of)
    return {v: random.randint(3, 5) if v.op == INTEGER else random.uniform(0.1, 0.3) for v in names}


def _is_identity(equation: Term) -> bool:
    return all(approximate(equation, _somewhere(equation, seed)) > 0 for seed in range(2))


def _root(gap: Term, name: Term) -> Term | None:
    """If the gap is linear in the variable: by its form, or else by three of its values."""
    point = _somewhere(gap, 0)
    values = [approximate(gap, point | {name: x}) for x in (0, 0.25, 1)]
    slope, size = values[2] - values[0], sum(map(abs, values))
    if abs(slope) <= 1e-9 * size:
        return None
    if line := linear_in(gap, name):
        return -line[1] / line[0]
    if not abs(values[1] - values[0] - slope / 4) < 1e-9 * size or not _is_smooth(gap, name):
        return None
    start, end = (substitute(gap, {name: number(x)}) for x in (0, 1))
    return start / (start - end)


def _is_smooth(term: Term, name: Term) -> bool:
    corners = ("abs", "min", "max", "indicator")
    return not any(part.op in corners and name in part.variables for part in subterms(term))
