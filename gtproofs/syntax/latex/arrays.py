"""Telling vectors and matrices from numbers, since their products do not commute."""

from collections.abc import Container, Iterator

from gtproofs.syntax.latex.items import (
    BLOCK,
    FENCE,
    NAME,
    SIGN,
    WORD,
    Item,
    Row,
    items_in,
    name_of,
    rows_in,
    source,
)

_TRANSPOSES = (r"\mathrm{T}", r"\top", r"-\mathrm{T}", r"-\top", r"\prime", r"\dagger")
_OF_ARRAYS = ("tr", "Tr", "trace", "det", "diag", "vec", "rank", "rk")
_TO_ARRAYS = ("diag", "vec")


def is_transposed(item: Item) -> bool:
    is_bare_t = source(item.sup) == "T" and (item.kind == FENCE or item.text not in ("e", "2"))
    return item.kind in (NAME, FENCE) and (source(item.sup) in _TRANSPOSES or is_bare_t)


def is_array(factor: Row, known: Container[str], bound: Container[str] = ()) -> bool:
    head = factor[0]
    if len(factor) > 1:
        is_mean = head.text in ("E", "Cov", "Var") and factor[1].kind == FENCE
        is_total = head.is_sign(r"\sum", r"\prod")
        if is_mean or is_total:
            return _has_array(factor[1].parts[0] if is_mean else factor[1:], known, bound)
        return (
            head.text in _TO_ARRAYS
            or is_transposed(factor[-1]._replace(kind=FENCE))
            or (head.kind == NAME and name_of(head) in known and head.text[-1:].isupper())
        )
    if is_transposed(head) or (head.kind == BLOCK and "matrix" in head.text):
        return True
    if head.is_fence("(", "[", r"\langle"):
        return _has_array(head.parts[0], known, bound)
    if head.kind != NAME or (name_of(head) in bound and name_of(head) not in known):
        return False
    return name_of(head) in known or (head.text.startswith((r"\mathbf", r"\vec")) and not head.sub)


def _has_array(row: Row, known: Container[str], bound: Container[str]) -> bool:
    """Not counting the arguments of a function, whose value is taken for a number."""
    for at, item in enumerate(row):
        before, after = row[at - 1] if at else None, row[at + 1] if at + 1 < len(row) else None
        if before and before.kind == WORD and item.kind == FENCE:
            if is_array((before, item), known, bound):
                return True
            continue
        is_called = after and after.is_fence("(") and item.text.startswith(r"\mathbf")
        if not is_called and is_array((item,), known, bound):
            return True
    return False


def arrays_in(row: Row) -> set[str]:
    """The names that are transposed, that follow a transpose, or that have a trace taken."""
    found: set[str] = set()
    for inner in rows_in(row, with_subscripts=False):
        follows = False
        for before, item in zip((None, *inner), inner, strict=False):
            is_operand = before is not None and before.text in _OF_ARRAYS and item.kind == FENCE
            follows = follows and item.kind in (NAME, FENCE)
            if is_transposed(item) or follows or is_operand:
                found.update(_leading(item))
            follows = follows or is_transposed(item)
    for before, _, item in zip(row, row[1:], row[2:], strict=False):
        if before.kind == NAME and "matrix" in source((item,)) and not item.is_fence(r"\lvert"):
            found.add(name_of(before))
    if any(map(is_transposed, items_in(row))):
        capitals = (i for inner in rows_in(row, False) for i in _uncalled(inner) if _is_capital(i))
        found.update(map(name_of, capitals))
    return found


def _uncalled(row: Row) -> Iterator[Item]:
    pairs = zip(row, (*row[1:], None), strict=False)
    return (item for item, after in pairs if not (after and after.is_fence("(", "[")))


def _is_capital(item: Item) -> bool:
    letter = item.text.rstrip("}'").rpartition("{")[2].lstrip("\\")
    return item.kind == NAME and letter[:1].isupper() and letter not in ("T", "N", "Gamma")


def _leading(item: Item) -> Iterator[str]:
    """In a bracket, the last name of each term: a scalar factor is written first."""
    if item.kind == NAME:
        yield name_of(item)
    elif item.is_fence("(", "["):
        (inside,) = item.parts
        for each, after in zip(inside, (*inside[1:], None), strict=False):
            if after is None or after.kind == SIGN:
                yield from _leading(each)
