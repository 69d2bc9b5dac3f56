"""Terms as fast functions of a point.

>>> from gtproofs.kernel.terms import bind, le, variable
>>> i, n = variable("i", integer=True), variable("n", integer=True)
>>> total = bind("sum", (i,), 1 / i**2, 1, n)
>>> approximate(total, {n: 2}), approximate(le(total, 2), {n: 10**9}) > 0
(1.25, True)

A proposition's value is its margin, which is positive if it is true. That of an inequality is the
gap between its sides, relative to their size. A quantifier over infinitely many values tries some.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from gtproofs.kernel.operators import OPERATORS
from gtproofs.kernel.terms import COMPARISONS, Term, body_at, variable_of
from gtproofs.numerical import binders
from gtproofs.numerical.analysis import ACCURACY
from gtproofs.numerical.functions import FLOATS, UNDEFINED, Numbers, Unknown

Thunk = Callable[[], Any]
NO_VALUE, TIE = 2.0, 3.0
"""Margins beyond any gap: an undefined side gives -NO_VALUE, and equal sides TIE or -TIE."""
_QUADRATURE_NOISE = 1e-14  # an integral that is 0 comes out as about this


class Cell:
    """Where a variable's value is kept. The stamp changes whenever the value is set."""

    __slots__ = ("value", "stamp", "depth")

    def __init__(self, depth: int) -> None:
        self.value: Any = 0.0
        self.stamp, self.depth = 0, depth


class Program:
    """Compiles terms in these variables. `move` sets the point, and the compiled terms follow.

    A compiled number raises one of UNDEFINED if it has no value, and OverflowError if none was
    found. `recurrences` gives a sequence an index, and its term as a function that is constant
    before that index and may use the earlier terms from there on.
    """

    def __init__(
        self,
        variables: Sequence[Term],
        numbers: Numbers = FLOATS,
        recurrences: Mapping[Term, tuple[int, Term]] | None = None,
    ) -> None:
        self.numbers, self.recurrences = numbers, recurrences or {}
        self.rounding = numbers.rounding()  # gaps below this share of the sides are ties
        self.noise = 0.0  # and so are gaps below this
        self.longest = 5000  # terms of one sum or recurrence
        self.work = 0  # about the number of operations so far
        self.most_work = math.inf  # beyond which nothing more is found
        self.point = Cell(0)
        self._inputs = [Cell(0) for _ in variables]
        self._cells = dict(zip(variables, self._inputs, strict=True))
        self._compiled: dict[Term, Thunk] = {}
        self._kept: dict[Term, Thunk] = {}
        self._sequences: dict[Term, Callable[[Any], Any]] = {}

    def move(self, point: Sequence[Any]) -> None:
        self.point.stamp += 1
        self.work += len(self._compiled)
        for cell, value in zip(self._inputs, point, strict=True):
            cell.value = value

    def __call__(self, term: Term) -> Thunk:
        if term in self._compiled:  # it is shared
            return self._keeping(term)
        try:
            thunk = self._compile(term)
        except Unknown:
            thunk = _unknown
        self._compiled[term] = thunk
        return self._keeping(term) if term.args and term.args[-1].op == "lambda" else thunk

    def clock(self, *terms: Term) -> Cell:
        """The cell whose stamp changes whenever these terms may."""
        cells = (self._cells.get(name) for term in terms for name in term.variables)
        return max([self.point, *filter(None, cells)], key=lambda cell: cell.depth)

    def _keeping(self, term: Term) -> Thunk:
        if not term.args:
            return self._compiled[term]
        if term not in self._kept:
            thunk, clock, stamp, value = self._compiled[term], self.clock(term), -1, None

            def kept() -> Any:
                nonlocal stamp, value
                if stamp != clock.stamp:
                    value, stamp = thunk(), clock.stamp
                return value

            self._kept[term] = kept
        return self._kept[term]

    def bound(self, sort: Any) -> Term:
        """A new variable for a binder."""
        if not isinstance(sort, str):
            raise Unknown
        name = variable_of(f"#{len(self._cells)}", sort)
        self._cells[name] = Cell(len(self._cells) + 1)
        return name

    def function(self, name: Term, body: Term | Thunk) -> Callable[[Any], Any]:
        """The body as a function of a bound variable."""
        before = len(self._compiled)
        thunk = self(body) if isinstance(body, Term) else body
        cell, cost = self._cells[name], len(self._compiled) - before + 4

        def at(value: Any) -> Any:
            cell.value = value
            cell.stamp += 1
            self.work += cost
            if self.work > self.most_work:
                raise Unknown
            return thunk()

        return at

    def opened(self, binder: Term) -> tuple[Term, Term]:
        name = self.bound(binder.args[-1].data[0])
        return name, body_at(binder, name)

    def _parts(self, term: Term, parts: Sequence[Term]) -> list[Thunk]:
        """What does not move with the innermost variable is computed once for all its values."""
        thunks, clock = [self(part) for part in parts], self.clock(term)
        pairs = zip(parts, thunks, strict=True)
        return [t if self.clock(part) is clock else self._keeping(part) for part, t in pairs]

    def _compile(self, term: Term) -> Thunk:
        op, args = term.op, term.args
        if op == "num":
            try:
                value = self.numbers.literal(term.data)
            except OverflowError:
                raise Unknown from None
            return lambda: value
        if cell := self._cells.get(term):
            return lambda: cell.value
        if op in OPERATORS:
            return _operation(op, self.numbers.functions.get(op), self._parts(term, args))
        if op in COMPARISONS:
            return self._comparison(term)
        if op in ("and", "or", "implies", "defined", "ite", "indicator"):
            return _connective(op, self._parts(term, args))
        if op == "apply" and args[0] in self.recurrences:
            sequence, index = self._sequence(args[0]), self(args[1])
            return lambda: sequence(index())
        if thunk := binders.compiled(self, term):
            return thunk
        if op == "named":
            return self(term.data.meaning(*args))
        raise Unknown

    def _comparison(self, term: Term) -> Thunk:
        op = term.op
        lefts, rights = (self._parts(term, s.args if s.op == "add" else [s]) for s in term.args)
        rounding = max(self.rounding, ACCURACY * binders.is_rough(term))
        least = _QUADRATURE_NOISE * binders.is_rough(term)
        tie = TIE if op in ("le", "eq") else -TIE

        def margin() -> Any:
            try:
                parts = [part() for part in rights] + [-part() for part in lefts]
            except UNDEFINED:
                return -NO_VALUE
            gap, size = sum(parts), sum(map(abs, parts))
            if not size < math.inf:
                raise Unknown
            if abs(gap) <= rounding * size + max(self.noise, least):
                return tie
            return (gap if op in ("lt", "le") else abs(gap) if op == "ne" else -abs(gap)) / size

        return margin

    def _sequence(self, name: Term) -> Callable[[Any], Any]:
        if name in self._sequences:
            return self._sequences[name]
        start, definition = self.recurrences[name]
        terms: list[Any] = []
        stamp, is_busy = -1, False

        def at(index: Any) -> Any:
            nonlocal stamp, is_busy
            if stamp != self.point.stamp:
                stamp, terms[:] = self.point.stamp, []
            if (place := max(int(index) - start + 1, 0)) >= len(terms):
                if is_busy or place > self.longest:
                    raise Unknown
                is_busy = True
                try:
                    while len(terms) <= place:
                        terms.append(step(float(start - 1 + len(terms))))
                finally:
                    is_busy = False
            return terms[place]

        self._sequences[name] = at
        index = self.bound("integer")
        step = self.function(index, definition(index))
        return at


def _unknown() -> Any:
    raise Unknown


def _operation(op: str, function: Any, parts: list[Thunk]) -> Thunk:
    if len(parts) == 2:
        a, b = parts
        if op in ("add", "mul"):
            return (lambda: a() + b()) if op == "add" else (lambda: a() * b())
        return lambda: function(a(), b())
    if op in ("add", "mul"):
        total: Any = sum if op == "add" else math.prod
        return lambda: total([part() for part in parts])
    return (lambda a=parts[0]: function(a())) if parts else function  # type: ignore[misc]


def _connective(op: str, parts: list[Thunk]) -> Thunk:
    if op in ("and", "or"):
        best, empty = (min, TIE) if op == "and" else (max, -TIE)
        return lambda: best([part() for part in parts], default=empty)
    first = parts[0]

    def is_defined() -> float:
        try:
            first()
        except UNDEFINED:
            return -NO_VALUE
        return TIE

    def chosen() -> Any:
        if (margin := first()) == -NO_VALUE:
            raise ValueError
        return parts[1 if margin > 0 else 2]()

    return {
        "defined": is_defined,
        "ite": chosen,
        "indicator": lambda: 1.0 if first() > 0 else 0.0,
        "implies": lambda: parts[1]() if first() > 0 else TIE,
    }[op]


def approximate(term: Term, point: Mapping[Term, Any] | None = None) -> float:
    """The value, or a proposition's margin; nan if there is none, or none was found."""
    program = Program(list(point or {}))
    thunk = program(term)
    program.move([float(value) for value in (point or {}).values()])
    try:
        return float(thunk())
    except (OverflowError, *UNDEFINED):
        return math.nan
