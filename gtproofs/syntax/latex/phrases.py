"""Where terms and factors begin and end. Notation leaves some of this open; `Choices` decides."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from gtproofs.syntax.latex.items import (
    COMMAND,
    FENCE,
    NAME,
    NUMBER,
    SIGN,
    WORD,
    Item,
    Row,
    mentioned,
    name_of,
    rows_in,
    source,
    split,
)
from gtproofs.syntax.latex.symbols import RELATIONS

ELEMENTARY = {
    *("log", "ln", "lg", "exp", "sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh"),
    *("arcsin", "arccos", "arctan", "erf", "erfc"),
}
MEANS = ("E", "Var", "var", "Cov", "cov")
EXTREMES = ("lim", "max", "min", "sup", "inf", "limsup", "liminf", "argmax", "argmin")
INTEGRALS = {r"\int": 1, r"\iint": 2, r"\iiint": 3}
_USUAL_FUNCTIONS = {"f", "g", "h", "F", "G", "H", "O", "o", "E", "P"} | {
    f"\\{name}" for name in ("Gamma", "Phi", "phi", "varphi", "psi", "Psi", "Theta", "Omega")
}
_NUMERAL = re.compile(r"\((\d+(/\d+)?|\\frac\{\d+\}\{\d+\})\)")
Question = tuple[str, str]  # what is open, and the text of which it is asked


@dataclass
class Choices:
    """Which meaning to take of each piece of notation that has several. The first is the usual."""

    taken: Mapping[Question, int] = field(default_factory=dict)
    asked: dict[Question, int] = field(default_factory=dict)  # with the number of meanings

    def among(self, count: int, topic: str, row: Row = ()) -> int:
        if count > 1:
            self.asked[question := (topic, source(row))] = count
            return min(self.taken.get(question, 0), count - 1)
        return 0


def is_argument(item: Item) -> bool:
    """Whether these brackets can only hold arguments: nobody multiplies by (x) or (x, y)."""
    if not item.is_fence("(", "["):
        return False
    (inside,) = item.parts
    is_single = len(inside) == 1 and inside[0].kind in (NAME, NUMBER) and not inside[0].sup
    return is_single or any(i.is_sign(",", ";", "|", r"\mid", r"\|", *RELATIONS) for i in inside)


def usage(rows: list[Row]) -> tuple[set[str], set[str]]:
    """The names that stand as numbers somewhere, and those that stand as functions."""
    numbers, functions = set(), set()
    for row in (inner for each in rows for inner in rows_in(each, with_subscripts=False)):
        for item, after in zip(row, (*row[1:], None), strict=False):
            if item.kind == NAME and not (after and after.is_fence("(", "[")):
                numbers.add(name_of(item))
            elif item.kind == NAME and after and is_argument(after):
                functions.add(name_of(item))
    return numbers, functions


def differential(row: Row, at: int) -> Item | None:
    """The variable, if `dx` stands here."""
    is_d = at + 1 < len(row) and row[at].text in ("d", r"\partial") and not row[at].sub
    return row[at + 1] if is_d and row[at + 1].kind == NAME and not row[at].sup else None


def is_change(row: Row, at: int) -> bool:
    """Whether d(2u) stands here, with an upright d."""
    return row[at] == Item(WORD, "d") and at + 1 < len(row) and row[at + 1].is_fence("(")


def is_derivative(item: Item) -> bool:
    if item.text != r"\frac" or not all(item.parts) or len(item.parts[1]) < 2:
        return False
    above, below = item.parts
    is_marked = above[0].text == below[0].text and not (above[0].sub or below[0].sub)
    return is_marked and below[0].text in ("d", r"\partial") and below[1].kind != SIGN


def is_large(item: Item) -> bool:
    return item.is_sign(r"\sum", r"\prod") or (
        item.kind == WORD and item.text in EXTREMES and bool(item.sub)
    )


def indices(operator: Item) -> set[str]:
    """The letters that a sum, limit or maximum binds."""
    sub = operator.sub
    if len(pieces := split(sub, r"\leq", "<")) > 2:
        sub = tuple(item for piece in pieces[1:-1] for item in piece)
    head = split(sub, *RELATIONS - {r"\neq"})[0]
    return {name_of(item) for item in head if item.kind == NAME}


def bound_letters(row: Row) -> set[str]:
    """Those that a sum, limit or integral in it runs over."""
    found = set[str]()
    for inner in rows_in(row):
        found.update(letter for item in inner if is_large(item) for letter in indices(item))
        if any(item.is_sign(*INTEGRALS) for item in inner):
            found.update(name_of(v) for at in range(len(inner)) if (v := differential(inner, at)))
    return found


class Phrasing:
    def __init__(self, choices: Choices, numbers: set[str], functions: set[str]) -> None:
        self.choices, self.numbers, self.functions = choices, numbers, functions

    def terms(self, row: Row) -> Iterator[Row]:
        """Each with its sign."""
        start = 0
        while start < len(row):
            end = self._term_end(row, start)
            yield row[start:end]
            start = end

    def factors(self, row: Row) -> Iterator[Row]:
        """The factors of a term, and the signs between them."""
        start = 0
        while start < len(row):
            end = self._factor_end(row, start)
            yield row[start:end]
            start = end

    def _term_end(self, row: Row, at: int) -> int:
        wants_operand = True
        while at < len(row) and (wants_operand or not row[at].is_sign("+", "-", r"\pm", r"\mp")):
            wants_operand = row[at].is_sign("+", "-", r"\cdot", "/", "*")
            at = self._factor_end(row, at)
        return at

    def _factor_end(self, row: Row, at: int) -> int:
        item, end = row[at], at + 1
        after = row[end] if end < len(row) else None
        if after is None:
            return end
        if is_large(item):
            return self._reach(row, at)
        if item.text in INTEGRALS and differential(row, end):
            return max(self._term_end(row, end), end + 2)  # the integrand may follow its dx
        if item.kind == SIGN:
            return _integral_end(row, at) if item.text in INTEGRALS else end
        if is_derivative(item) and len(item.parts[0]) == 1:
            whole, first = self._term_end(row, end), self._factor_end(row, end)
            is_parted = first < whole and row[first].is_sign(r"\cdot")
            ends = [first, whole] if after.kind == FENCE else [whole, *[first] * is_parted]
            return self._chosen("the reach of a derivative", row, at, ends)
        if self.is_call(item, after):
            end += 1
        elif item.kind == WORD and item.text in (*ELEMENTARY, *MEANS):
            return self._argument_end(row, at)
        while end < len(row) and row[end].is_sign("!"):
            end += 1
        return end

    def _chosen(self, topic: str, row: Row, at: int, ends: list[int]) -> int:
        ends = list(dict.fromkeys(ends))
        return ends[self.choices.among(len(ends), topic, row[at : max(ends)])]

    def is_call(self, head: Item, after: Item) -> bool:
        if head.kind not in (NAME, WORD) or not after.is_fence("(", "[", r"\{"):
            return False
        name = name_of(head)
        if head.text in ("e", r"\pi") and not is_argument(after):
            return False
        if head.kind == WORD and (
            head.text in (*ELEMENTARY, *MEANS, *EXTREMES) or head.text == "P"
        ):
            return True
        if _NUMERAL.fullmatch(source((after,))):  # E_n(1/2) is a value, whatever E_n is alone
            return True
        is_number, is_function = name in self.numbers, name in self.functions
        if is_argument(after) and (len(after.parts[0]) > 1 or not is_number):
            return True
        looks_like_one = head.kind == WORD or head.text in _USUAL_FUNCTIONS or "'" in head.text
        looks_like_one |= head.text.startswith((r"\mathcal", r"\mathbb"))
        if is_number and not (is_function or is_argument(after)):
            return False
        if looks_like_one and not is_number:
            return True
        usually = is_argument(after) or (is_function and not is_number)
        return usually != bool(self.choices.among(2, "a function or a factor", (head, after.base)))

    def _argument_end(self, row: Row, at: int) -> int:
        r"""Of \log 2x \cdot y: usually 2x, but perhaps 2, or all of it."""
        first = self._factor_end(row, at + 1 + (row[at + 1].is_sign("-") and at + 2 < len(row)))
        usual = first
        while row[at + 1].kind in (NAME, NUMBER) and usual < len(row) and _is_plain(row[usual]):
            if (end := self._factor_end(row, usual)) > usual + 1 and row[usual + 1].kind == FENCE:
                break
            usual = end
        whole = usual
        while whole < len(row) and not row[whole].is_sign("+", "-") and row[whole].kind != WORD:
            whole = self._factor_end(row, whole)
        whole -= row[whole - 1].is_sign(r"\cdot", "/") and whole > usual
        return self._chosen("the reach of a function", row, at, [usual, first, whole])

    def _reach(self, row: Row, at: int) -> int:
        """Of a sum or product: at least over all that has its index."""
        bound, start = indices(row[at]), at + 1
        end = self._term_end(row, start)
        while end < len(row) and self._uses(row[end : (later := self._term_end(row, end))], bound):
            end = later
        if row[at].is_sign(r"\sum"):
            rest = row[end:]
            may_go_on = rest and not any(is_large(item) for item in rest)
            return self._chosen("the reach of a sum", row, at, [end, *[len(row)] * bool(may_go_on)])
        last = position = start
        while position < end:
            following = self._factor_end(row, position)
            last = following if self._uses(row[position:following], bound) else last
            position = following
        return self._chosen("the reach of a product", row, at, [last if last > start else end, end])

    def _uses(self, row: Row, bound: set[str]) -> bool:
        """Whether one of the letters occurs, other than under a sum of its own."""
        for at, item in enumerate(row):
            if is_large(item):
                bound = bound - indices(item)
            inner = (*item.parts, item.sub, item.sup)
            if item.is_sign(*INTEGRALS):
                bound = bound - {
                    name_of(v) for k in range(at, len(row)) if (v := differential(row, k))
                }
            if (item.kind == NAME and name_of(item) in bound) or any(
                part and bound & mentioned(part) and self._uses(part, bound) for part in inner
            ):
                return True
        return False


def _is_plain(item: Item) -> bool:
    return item.kind in (NAME, NUMBER) or (item.kind == COMMAND and item.text == r"\sqrt")


def _integral_end(row: Row, start: int) -> int:
    """After its differential, or else at the end of the row."""
    wanted, at = 0, start
    has_upright = any(item.kind == WORD and item.text == "d" for item in row[start:])
    while at < len(row):
        wanted += INTEGRALS.get(row[at].text, 0)
        if (differential(row, at) and (row[at].kind == WORD or not has_upright)) or is_change(
            row, at
        ):
            wanted, at = wanted - 1, at + 1
            if not wanted:
                return (
                    at
                    + 1
                    + (at + 1 < len(row) and row[at + 1].is_fence("(") and is_argument(row[at + 1]))
                )
        at += 1
    return len(row)
