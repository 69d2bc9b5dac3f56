"""A row as a term. A piece that has no known meaning is an unknown, named by its text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from fractions import Fraction

from gtproofs.errors import InputError
from gtproofs.kernel.operators import absolute, floor, gamma
from gtproofs.kernel.terms import (
    HALF,
    INTEGER,
    PI,
    TOTAL,
    E,
    Signature,
    Term,
    add,
    build,
    mul,
    number,
    variable,
    variable_of,
)
from gtproofs.kernel.values import Evaluator
from gtproofs.logic.sampling import OUTCOME
from gtproofs.logic.vocabulary import ceil
from gtproofs.syntax import functions as typed
from gtproofs.syntax.latex import functions, operators
from gtproofs.syntax.latex.arrays import is_array
from gtproofs.syntax.latex.ellipses import without_dots
from gtproofs.syntax.latex.items import (
    BESIDE,
    BLOCK,
    COMMAND,
    FENCE,
    NAME,
    NUMBER,
    PROSE,
    SIGN,
    WORD,
    Item,
    Row,
    Unreadable,
    mentioned,
    name_of,
    plain,
    rewritten,
    rows_in,
    source,
    split,
)
from gtproofs.syntax.latex.phrases import (
    INTEGRALS,
    Choices,
    Phrasing,
    is_derivative,
    is_large,
    usage,
)
from gtproofs.typeset.hints import Hints, Order

_LONGEST_NUMBER = 300
_FACTORIAL_POWER = re.compile(r"\\underline\{.*|\\bar\{[0-9kmn]\}")
_MATRICES = (r"\Sigma", r"\Lambda", r"\Omega", r"\Psi")
_MARKS = ("*", r"\star", r"\dagger", "+", "-", r"\circ")  # superscripts that are part of a name


@dataclass
class Notation:
    """What is known of the names, by their LaTeX. Reading a formula adds to it."""

    functions: set[str] = field(default_factory=set)
    arrays: set[str] = field(default_factory=set)  # vectors and matrices
    distributions: set[str] = field(default_factory=set)
    random: set[str] = field(default_factory=set)
    variables: set[str] = field(default_factory=set)  # e or pi, where they are no constants
    integers: set[str] = field(default_factory=set)  # by the variable's own name
    sequences: set[str] = field(default_factory=set)
    averaged: set[str] = field(default_factory=set)  # what occurs inside a mean
    constant: set[str] = field(default_factory=set)  # and what occurs outside all


class Reader:
    """Reads the sides of one relation. The second reading of them has the right sorts."""

    def __init__(self, sides: Sequence[Row], notation: Notation, choices: Choices) -> None:
        self.sides, self.notation, self.choices = sides, notation, choices
        numbers, called = usage(list(sides))
        self.phrasing = Phrasing(choices, numbers, called | notation.functions)
        self.hints = Hints(Order.AUTHOR)
        self.bound: dict[str, tuple[Term, Term]] = {}  # each letter's variable, and its value
        self.is_in_mean = False
        self.unknowns: dict[Term, Row] = {}  # those that are more than a letter
        self.remarks: dict[str, None] = {}  # what was taken for granted
        self.arrays: set[Row] = set()  # the unknowns that are products of vectors and matrices
        self._terms: dict[tuple[object, ...], Term] | None = None

    def for_edits(self) -> Reader:
        """A reader of many small edits of the same sides. It reads each factor once."""
        reader = Reader(self.sides, deepcopy(self.notation), Choices(self.choices.taken))
        reader._terms = {}
        return reader

    @contextmanager
    def binding(self, letter: str, moving: Term, value: Term | None = None) -> Iterator[None]:
        outer = self.bound
        self.bound = outer | {letter: (moving, moving if value is None else value)}
        try:
            yield
        finally:
            self.bound = outer

    def fresh(self, item: Item, integer: bool = False) -> Term:
        """A variable to bind, which no other variable in sight is."""
        name, taken = plain((item.base,)), {moving.data for moving, _ in self.bound.values()}
        while name in taken:
            name += "'"
        return variable(name, integer)

    def value(self, row: Row) -> Term:
        if not row:
            raise Unreadable("something is missing")
        try:
            return add(*map(self._term, without_dots([*self.phrasing.terms(row)], self.value)))
        except (InputError, ValueError, ZeroDivisionError) as error:
            raise Unreadable(str(error)) from None

    def whole(self, row: Row) -> Term:
        """A limit or an index, whose variables are integers."""
        term = self.value(row)
        self.notation.integers |= {each.data for each in term.variables - {OUTCOME}}
        return term

    def fixed(self, row: Row) -> Term:
        """Likewise, where nothing is taken to be random."""
        outer, self.is_in_mean = self.is_in_mean, False
        try:
            return self.whole(row)
        finally:
            self.is_in_mean = outer

    def _term(self, row: Row) -> Term:
        if row[-1].is_sign("|", r"\rvert") and row[-1].sub and row[-1].sup:
            row = (row[-1]._replace(kind=FENCE, text="[ ]", parts=(row[:-1],)),)
        pieces = [piece for piece in self.phrasing.factors(row) if piece != (BESIDE,)]
        if len(pieces[-1]) == 1 and pieces[-1][0].is_sign("+", "-", "/", r"\cdot"):
            raise Unreadable(f"nothing follows {pieces[-1][0].text}")
        arrays = [piece for piece in pieces if is_array(piece, self.notation.arrays, self.bound)]
        factors = [self._array(arrays, pieces)] if arrays else []
        is_below = follows_slash = False
        for piece in (piece for piece in pieces if piece not in arrays):
            if piece[0].is_sign("+", "-", r"\cdot", "*", "/") and not (
                piece[0].sub or piece[0].sup
            ):
                factors += [number(-1)] * (piece[0].text == "-")
                if piece[0].text not in "+-":
                    is_below = follows_slash = piece[0].text == "/"
                continue
            if is_below and not follows_slash:
                is_usual = piece[0].kind in (NAME, COMMAND) and piece[0].text != r"\frac"
                is_below = is_usual != bool(self.choices.among(2, "the reach of a slash", row))
            factor, follows_slash = self._factor(piece), False
            factors.append(1 / factor if is_below else factor)
        return mul(*factors)

    def _array(self, arrays: list[Row], pieces: list[Row]) -> Term:
        """Their product, in its order, is one unknown: what holds of it holds of each entry."""
        if any(a[0].is_sign("/") and b in arrays for a, b in zip(pieces, pieces[1:], strict=False)):
            raise Unreadable("it has vectors or matrices")
        self.arrays.add(row := tuple(item for piece in arrays for item in piece))
        return self.unknown(row)

    def _factor(self, row: Row) -> Term:
        if self._terms is None:
            return self._new_factor(row)
        if (key := (row, self.is_in_mean, *self.bound.items())) not in self._terms:
            self._terms[key] = self._new_factor(row)
        return self._terms[key]

    def _new_factor(self, row: Row) -> Term:
        head, last = row[0], row[-1]
        if is_large(head) or head.is_sign(*INTEGRALS) or is_derivative(head):
            try:
                return operators.applied(self, row)
            except Unreadable:
                if len(row) == 1 and not is_derivative(head):
                    raise
                return self.unknown(row)
        if last.is_sign("!") and len(row) > 1 and not (head.kind == WORD and row[1].kind != FENCE):
            return self.raised(self._factorial(row), last.sup)
        return functions.applied(self, row) if len(row) > 1 else self._item(head)

    def _factorial(self, row: Row) -> Term:
        if row[-2].is_sign("!"):
            return self.unknown((*row[:-1], row[-1].base))
        return build("factorial", self._counted(row[:-1]))

    def _counted(self, row: Row) -> Term:
        """Letters that are only added to each other under a factorial are whole."""
        is_sum = all(item.text not in (r"\frac", "/") for inner in rows_in(row) for item in inner)
        is_latin = not any(name.startswith("\\") for name in mentioned(row))
        return self.whole(row) if is_sum and is_latin else self.value(row)

    def raised(self, base: Term, exponent: Row) -> Term:
        if not exponent:
            return base
        is_negative = base.op == "num" and base.data < 0
        power = self.whole(exponent) if is_negative else self.value(exponent)
        term = typed.raised(base, power)
        typed.refuse_if_huge(term, Evaluator({})) if not term.free else None
        return term

    def _item(self, item: Item) -> Term:
        if item.kind in (NAME, WORD):
            if item.kind == NAME and is_label(item.sup) and item.text != "e":
                return self.unknown((item,))
            return self.raised(self._name(item.base), item.sup)
        if item.is_fence("[") and item.sub and item.sup:
            return operators.between_ends(self, item)
        if item.is_fence(r"\langle") and len(split(item.parts[0], ",", "|")) == 1:
            return self.raised(functions.mean_of(self, "E", item, item), item.sup)
        if item.kind == FENCE:
            return self.raised(self._fenced(item.base), item.sup)
        if item.kind == COMMAND and not item.sub:
            return self.raised(self._command(item.base), item.sup)
        if item.kind == NUMBER and not item.sub and len(item.text) <= _LONGEST_NUMBER:
            return self.raised(number(Fraction(item.text)), item.sup)
        what = {BLOCK: "cases, vectors or matrices", PROSE: "words"}.get(item.kind)
        what = {",": "a list", r"\ldots": "dots"}.get(item.text, what)
        raise Unreadable(f"it has {what or source((item,))[:40]}")

    def _fenced(self, item: Item) -> Term:
        (inside,) = item.parts
        if item.text == "( )" and source(item.sub) == "+":
            return build("max", self.value(inside), 0)
        if item.text in ("( )", "[ ]", r"\{ \}") and not item.sub:
            if item.text == r"\{ \}" and len(inside) == 1:
                raise Unreadable("it has a set")
            return self.value(inside)
        is_set = len(inside) == 1 and inside[0].text.lstrip("\\")[:1].isupper()
        rounding = {r"\lvert \rvert": absolute, r"\lfloor \rfloor": floor, r"\lceil \rceil": ceil}
        if item.text in rounding and not item.sub:
            has_arrays = any(is_array((i,), self.notation.arrays, self.bound) for i in inside)
            is_size = source(inside).startswith(r"\mathcal") or (is_set and not self.is_in_mean)
            is_determinant = any(i.text in _MATRICES and not i.sup for i in inside)
            is_determinant |= len(inside) == 1 and not mentioned(inside).isdisjoint(_MATRICES)
            if not (has_arrays or is_size or is_determinant):
                try:
                    return rounding[item.text](self.value(inside))  # type: ignore[operator]
                except Unreadable:
                    pass
        if item.is_fence(r"\lvert", r"\lVert", r"\langle"):
            return self.unknown((item,))
        raise Unreadable("it has an interval, a set or an indexed bracket")

    def _command(self, item: Item) -> Term:
        if item.text == r"\frac":
            return self.value(item.parts[0]) / self.value(item.parts[1])
        if item.text == r"\sqrt":
            degree = 1 / self.value(item.parts[1]) if item.parts[1:] else HALF
            return self.value(item.parts[0]) ** degree
        if item.text == r"\binom" and len(split(item.parts[1], ",")) == 1:
            above, below = map(self._counted, item.parts)
            if self.choices.among(2, "a binomial coefficient"):
                return gamma(above + 1) / (gamma(below + 1) * gamma(above - below + 1))
            return build("binomial", above, below)
        return self.unknown((item,))

    def _name(self, item: Item) -> Term:
        name = name_of(item)
        if name in self.bound:
            return self.bound[name][1]
        if name in self.notation.variables:
            return self._quantity(f"{plain((item,))}_", (), item.text)
        if name in ("e", r"\mathrm{e}", r"\pi"):
            return PI if name == r"\pi" else E
        if item.text.startswith(r"\mathbb") or (item.kind == WORD and functions.is_known(item)):
            if not item.sub:
                raise Unreadable(f"it has {name} alone")
            return self.unknown((item,))
        is_indexed = not mentioned(item.sub).isdisjoint(self.bound)
        if item.sub and (is_indexed or item.text in self.notation.sequences):
            try:
                return self._entry(item)
            except Unreadable:
                return self.unknown((item,))
        return self._quantity(plain((item,)), (), item.text)

    def _entry(self, item: Item) -> Term:
        """x_i, x_{i+1}, x_{ij} or x_{1,i}. A leading number is part of the name."""
        places = split(item.sub, ",")
        if len(places) == 1 and not any(part.kind == SIGN for part in item.sub):
            places = [(part,) for part in item.sub]
        label = (
            places.pop(0)
            if len(places) > 1 and places[0][:1] and places[0][0].kind == NUMBER
            else ()
        )
        if any(
            part.kind not in (NAME, NUMBER, SIGN) or part.sub for place in places for part in place
        ):
            raise Unreadable("the subscript is no index")
        indices = [self._index(place) for place in places]
        if not label and len(indices) == 1:
            self.notation.sequences.add(item.text)
        return self._quantity(plain((item._replace(sub=label),)), indices, item.text, INTEGER)

    def _index(self, row: Row) -> Term:
        if source(row) in self.bound and (moving := self.bound[source(row)][0]).op == INTEGER:
            return moving
        if any(self.bound[name][0].op != INTEGER for name in mentioned(row) & {*self.bound}):
            raise Unreadable("the subscript is no index")
        return self.fixed(row)

    def unknown(self, row: Row) -> Term:
        """The same wherever it is written the same, and a function of the bound letters in it."""
        letters = [letter for letter in self.bound if letter in mentioned(row)]
        letters.sort(key=source(row).rfind)
        holes = {letter: Item(NAME, "·" * (at + 1)) for at, letter in enumerate(letters)}

        def hollowed(inner: Row) -> Row:
            return tuple(
                holes[name_of(i)]._replace(sup=i.sup)
                if i.kind == NAME and name_of(i) in holes
                else i
                for i in inner
            )

        shape = rewritten(row, hollowed) if letters else row
        is_simple = len(row) == 2 and letters and row[1].kind == FENCE and not row[1].sub
        if is_simple and split(shape[1].parts[0], ",") == [(hole,) for hole in holes.values()]:
            shape = shape[:1]
        arguments = [self.bound[letter][0] for letter in letters]
        term = self._quantity(plain(shape), arguments, functions.random_letter(row, self.notation))
        self.unknowns[term.args[0] if term.op == "apply" else term] = row
        return term

    def _quantity(self, name: str, arguments: Sequence[Term], letter: str, sort: str = "") -> Term:
        """What occurs only inside means may be random, which covers its being constant."""
        notation, sorts = self.notation, [sort or argument.op for argument in arguments]
        (notation.averaged if self.is_in_mean else notation.constant).add(name)
        if name in notation.averaged and name in notation.constant and letter in notation.random:
            notation.constant.add("")  # a random variable stands outside every mean
        if self.is_in_mean and self._is_random(name, letter):
            arguments, sorts = [*arguments, OUTCOME], [*sorts, OUTCOME.op]
        if not arguments:
            return variable(name, name in notation.integers)
        function = variable_of(name, Signature(tuple(sorts), TOTAL))
        self.hints.random |= {function} if OUTCOME in arguments else set()
        return function(*arguments)

    def _is_random(self, name: str, letter: str) -> bool:
        """Beside X, a letter such as b is more likely a constant."""
        notation = self.notation
        if name in notation.constant or name in notation.integers:
            return False
        is_beside = any(mentioned(side) & notation.random for side in self.sides)
        may_be_fixed = is_beside and letter.islower() and letter not in notation.random
        return not (may_be_fixed and self.choices.among(2, "what is random"))


def is_label(superscript: Row) -> bool:
    """Whether it makes another name, as in x^* and x^{(i)}, and is no power."""
    if len(superscript) != 1:
        return bool(superscript) and superscript[0].is_sign(r"\otimes")
    (item,) = superscript
    is_count = item.is_fence("(") and len(item.parts[0]) == 1 and not item.parts[0][0].parts
    is_count |= bool(_FACTORIAL_POWER.fullmatch(item.text))
    return item.is_sign(*_MARKS) or item.kind in (WORD, PROSE) or is_count
