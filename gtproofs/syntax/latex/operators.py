"""Sums, products, integrals, limits and derivatives, as authors write them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gtproofs.errors import InputError
from gtproofs.kernel.terms import (
    HALF,
    INTEGER,
    ONE,
    SET,
    TOTAL,
    Signature,
    Term,
    as_argument,
    build,
    lt,
    substitute,
    subterms,
    variable,
    variable_of,
)
from gtproofs.syntax import binders
from gtproofs.syntax.latex.chains import chains_in, comparisons_in
from gtproofs.syntax.latex.items import (
    COMMAND,
    NAME,
    SIGN,
    WORD,
    Item,
    Row,
    Unreadable,
    bracketed,
    items_in,
    mentioned,
    name_of,
    numeral,
    plain,
    rows_in,
    sign,
    source,
    split,
)
from gtproofs.syntax.latex.phrases import (
    INTEGRALS,
    bound_letters,
    differential,
    is_change,
    is_derivative,
    is_large,
)

if TYPE_CHECKING:
    from gtproofs.syntax.latex.quantities import Reader

_INFINITIES = {r"\infty": 1, r"+\infty": 1, r"-\infty": -1}
_EXTREMES = {"sup": "supremum", "max": "supremum", "inf": "infimum", "min": "infimum"}
_COUNTS = tuple("ijklmndNMK") + (r"\ell",)
_RANDOM_LETTERS = ("X", "Y", "Z", "x")


def applied(reader: Reader, row: Row) -> Term:
    head = row[0]
    if is_derivative(head):
        return _derivative(reader, head, row[1:])
    if head.text in INTEGRALS:
        return _integral(reader, row)
    if head.text == "lim":
        return _limit(reader, head, row[1:])
    if head.text in _EXTREMES and (interval := _interval(head.sub)):
        return _extremum(reader, head, *interval, row[1:])
    if head.kind == SIGN and len(split(indices := split(head.sub, "=")[0], ",")) == 2 and head.sup:
        each = (
            head._replace(sub=letter + head.sub[len(indices) :]) for letter in split(indices, ",")
        )
        return reader.value((*each, bracketed(row[1:])))
    if head.kind == SIGN or head.text in ("max", "min"):
        return _folded(reader, head, row[1:])
    raise Unreadable(f"it has {head.text}")


def _letter(row: Row) -> Item:
    if len(row) != 1 or row[0].kind != NAME or row[0].sup:
        raise Unreadable("a letter is expected")
    return row[0]


def _end(reader: Reader, row: Row, is_whole: bool = False) -> binders.End:
    return _INFINITIES.get("".join(item.text for item in row)) or (
        reader.fixed(row) if is_whole else reader.value(row)
    )


def _folded(reader: Reader, head: Item, body: Row) -> Term:
    op = {r"\sum": "sum", r"\prod": "prod", "max": "maximum", "min": "minimum"}[head.text]
    letter, low, high = _range(head)
    if not low:
        if head.kind != SIGN:
            raise Unreadable("a maximum over a set")
        return _over_a_set(reader, op, letter, high, body)
    ends = _end(reader, low, True), _end(reader, high, True)
    index = reader.fresh(letter, integer=True)
    with reader.binding(name_of(letter), index):
        term = reader.value(body)
    try:
        return binders.folded(reader.hints, op, index, term, *ends)
    except InputError:
        if all(v.op == INTEGER for end in ends if isinstance(end, Term) for v in end.variables):
            raise Unreadable("the range cannot be read") from None
        return term  # on the first reading, when the limits are not yet known to be whole


def _interval(condition: Row) -> tuple[Item, Row, Row] | None:
    """The real letter that it puts between two ends."""
    found = [*comparisons_in(chains_in(condition))]
    letters = {side for left, _, right, _ in found for side in (left, right) if _is_real(side)}
    if source(condition[2:]) == r"\mathbb{R}" and _is_real(condition[:1]):
        letters = {condition[:1]}
    if len(letters) != 1 or source(condition[:2]) == r"1 \leq":  # which begins a range of indices
        return None
    (letter,), infinity = letters, sign(r"\infty")
    ends: dict[bool, Row] = {False: (sign("-"), infinity), True: (infinity,)}
    for left, relation, right, _ in found:
        if relation in ("=", r"\neq") or letter not in (left, right):
            return None
        ends[(relation in ("<", r"\leq")) == (left == letter)] = right if left == letter else left
    return letter[0], ends[False], ends[True]


def _is_real(row: Row) -> bool:
    return len(row) == 1 and row[0].kind == NAME and not row[0].sup and row[0].text not in _COUNTS


def _extremum(reader: Reader, head: Item, letter: Item, low: Row, high: Row, body: Row) -> Term:
    """Of a formula that has no jumps, so that it does not matter whether the ends belong."""
    at, op = reader.fresh(letter), _EXTREMES[head.text]
    with reader.binding(name_of(letter), at):
        term = reader.value(body)
    if at not in term.free or any(
        part.op in ("function", "floor", "named") for part in subterms(term)
    ):
        raise Unreadable("the extremum of an unknown")
    if head.text in ("max", "min"):
        reader.remarks[f"the {head.text} over {source(head.sub)} is attained"] = None
    return binders.extremum(reader.hints, op, at, term, _end(reader, low), _end(reader, high))


def _refuse_array(reader: Reader, letter: Item) -> None:
    if name_of(letter) in reader.notation.arrays:
        raise Unreadable("it has vectors or matrices")


def _range(head: Item) -> tuple[Item, Row, Row]:
    """The index and its two ends; or no lower end, and the set."""
    sub, one = head.sub, (numeral(1),)
    if len(parts := split(sub, "=")) == 2 and head.sup:
        return _letter(parts[0]), parts[1], head.sup
    if head.sup:
        raise Unreadable("the range cannot be read")
    if len(parts := split(sub, r"\leq", "<")) == 3:
        above, below = (i.text == "<" for i in sub if i.is_sign(r"\leq", "<"))
        low, high = parts[0] + (sign("+"), *one) * above, parts[2] + (sign("-"), *one) * below
        return _letter(parts[1]), low, high
    if len(parts := split(sub, r"\geq")) == 2:
        return _letter(parts[0]), parts[1], (Item(SIGN, r"\infty"),)
    letter, *within = split(sub, r"\in")
    if within and len(within[0]) == 1 and within[0][0].is_fence("[") and not within[0][0].sup:
        return _letter(letter), one, within[0][0].parts[0]
    if within and (len(within[0]) != 1 or within[0][0].text.startswith(r"\mathbb")):
        raise Unreadable("the range cannot be read")
    return _letter(letter), (), within[0] if within else ()


def _size(reader: Reader, within: Row) -> Term:
    """Of a set, read as finite. A sum that names none runs over the only one that is named."""
    ranges = (item for side in reader.sides for item in items_in(side) if is_large(item))
    named = {row[1] for item in ranges if len(row := split(item.sub, r"\in")) == 2}
    within = within or (named.pop() if len(named) == 1 else ())
    if within and within[0].is_fence("["):
        return reader.fixed(within[0].parts[0])
    size = variable(f"size_{plain(within)}" if within else "size", integer=True)
    what = source(within) or "the range of the sum"
    reader.remarks[f"{what} is a finite set, numbered from 1 to {size.data}"] = None
    return size


def _over_a_set(reader: Reader, op: str, letter: Item, within: Row, body: Row) -> Term:
    if mentioned(within) & {*reader.bound}:
        raise Unreadable("the range cannot be read")
    size, index = _size(reader, within), reader.fresh(letter, integer=True)
    members = variable_of(f"member_{plain(within)}".rstrip("_"), Signature((INTEGER,), TOTAL))
    with reader.binding(name_of(letter), index, members(index)):
        return binders.folded(reader.hints, op, index, reader.value(body), ONE, size)


def weighted(reader: Reader, law: list[Row], body: Row) -> Term:
    """A mean under a distribution on a finite set, as the sum that it is."""
    letters = [name for name in _RANDOM_LETTERS if name in mentioned(body)]
    if len(law) == 1 and len(letters) != 1:
        raise Unreadable("it is not said what is random")
    letter = _letter(law[0]) if len(law) > 1 else Item(NAME, letters[0])
    term = (*law[-1], bracketed((letter,)), Item(SIGN, r"\cdot"), bracketed(body))
    return _over_a_set(reader, "sum", letter, (), term)


def _integral(reader: Reader, row: Row) -> Term:
    if differential(row, 1) and row[3:]:
        row = (row[0], *row[3:], *row[1:3])
    head, body = row[0], row[1:-2]
    letter = differential(row, len(row) - 2) if len(row) > 2 else None
    if not letter and len(row) == 2 and row[1].text == r"\frac":
        above, below = row[1].parts
        letter = differential(above, len(above) - 2) if len(above) > 1 else None
        body = (row[1]._replace(parts=(above[:-2] or (numeral(1),), below)),)
    if len(row) > 2 and is_change(row, len(row) - 2) and head.sup:
        if not (letter := _moving_letter(reader, row[-1].parts[0])):
            raise Unreadable("the integral cannot be read")
        d = Item(WORD, "d")
        body = (bracketed(body), Item(COMMAND, r"\frac", ((d, row[-1]), (d, letter))))
    if not letter or letter.sup or INTEGRALS[head.text] > 1:
        raise Unreadable("the integral cannot be read")
    at = reader.fresh(letter)
    _refuse_array(reader, letter)
    with reader.binding(name_of(letter), at):
        term = reader.value(body) if body else ONE
    if head.sub and head.sup:
        low = split(head.sub, "=")[-1]
        return binders.integral(reader.hints, at, term, _end(reader, low), _end(reader, head.sup))
    if source(head.sub) == r"\mathbb{R}":
        return binders.integral(reader.hints, at, term, -1, 1)
    has_unknown = any(each.op == "function" for each in term.free)
    if head.sup or not has_unknown or mentioned(head.sub) & {*reader.bound}:
        raise Unreadable("the integral has no ends")
    within = variable_of(plain(head.sub) or f"range_{at.data}", SET)
    return build("integral", as_argument(within), reader.hints.function_of([at], term))


def _limit(reader: Reader, head: Item, body: Row) -> Term:
    if len(parts := split(head.sub, r"\to")) != 2 or not parts[1]:
        raise Unreadable("the limit cannot be read")
    letter, target = _letter(parts[0]), parts[1]
    side = source(target[-1].sup) if source(target[-1].sup) in ("+", "-") else ""
    end = _end(reader, (*target[:-1], target[-1].base) if side else target)
    is_count = end == 1 and letter.text in ("n", "N", "k", "m")
    at = reader.fresh(letter, integer=is_count)
    with reader.binding(name_of(letter), at):
        term = reader.value(body)
    if any(each.op == "function" for each in term.free) or at not in term.free:
        raise Unreadable("the limit of an unknown")
    sides = [lt(end, at) if side == "+" else lt(at, end)] if side and isinstance(end, Term) else []
    return binders.limit(reader.hints, at, term, end, sides)


def _derivative(reader: Reader, head: Item, operand: Row) -> Term:
    """In a letter, or in a square such as the variance."""
    above, below = head.parts
    if len(below) != 2 or head.sub or head.sup or (above[1:] and operand):
        raise Unreadable("the derivative cannot be read")
    letter, order = _letter((below[1].base,)), source(above[0].sup) or "1"
    is_in_square = order == "1" and source(below[1].sup) == "2"
    if order not in tuple("1234") or not (is_in_square or (source(below[1].sup) or "1") == order):
        raise Unreadable("the derivative cannot be read")
    _refuse_array(reader, letter)
    if not mentioned(letter.sub).isdisjoint(bound_letters(above[1:] or operand)):
        raise Unreadable("the derivative is in one term of a sequence")
    point, at = reader.value((letter,)), reader.fresh(letter)
    with reader.binding(name_of(letter), at, at**HALF if is_in_square else at):
        term = reader.value(above[1:] or operand)
    has_unknown = any(each in reader.unknowns and each.op == "function" for each in term.free)
    if at not in term.free or has_unknown:
        raise Unreadable("the derivative of an unknown")
    if is_in_square:
        return binders.derivative(reader.hints, at, term, point**2)
    for _ in range(int(order) - 1):
        term = binders.derivative(reader.hints, at, term)
    return binders.derivative(reader.hints, at, term, point)


def _moving_letter(reader: Reader, inside: Row) -> Item | None:
    """The letter of this row that the relation integrates in, or else the usual one."""
    rows = [row for side in reader.sides for row in rows_in(side)]
    candidates = [v for row in rows for at in range(len(row)) if (v := differential(row, at))]
    candidates += [Item(NAME, text) for text in "ztuxy"]
    return next((each for each in candidates if name_of(each) in mentioned(inside)), None)


def between_ends(reader: Reader, item: Item) -> Term:
    """[F(x)]_a^b, in the variable that is named, or integrated in, or else the usual one."""
    *named, low = split(item.sub, "=")
    letter = _letter(named[0]) if named else _moving_letter(reader, item.parts[0])
    if letter is None:
        raise Unreadable("it is not said which variable runs between the ends")
    at = reader.fresh(letter)
    with reader.binding(name_of(letter), at):
        term = reader.value(item.parts[0])
    if any(each.op == "function" for each in term.free):
        return reader.unknown((item,))
    upper, lower = (
        substitute(term, {at: end})
        if isinstance(end, Term)
        else binders.limit(reader.hints, at, term, end)
        for end in (_end(reader, split(item.sup, "=")[-1]), _end(reader, low))
    )
    return upper - lower
