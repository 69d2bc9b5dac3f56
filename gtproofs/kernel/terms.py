"""Terms: the formulas that the kernel reasons about, and what they mean.

A term is a number, a proposition or a function. A number is real or undefined, and is undefined
whenever an operator's argument is. Nothing cancels: `x/x` and `0*log(x)` keep their undefined
points. `operators.py` has the functions of numbers; the other terms are these.

| op | meaning |
|---|---|
| `lt`, `le`, `eq`, `ne`, `defined` | true if the arguments are defined and so related, else false |
| `and`, `or`, `implies`, `forall`, `exists` | as in classical logic; variables are always defined |
| `ite` | the branch that a comparison selects; undefined if that branch or a compared side is |
| `indicator` | 1 if a proposition is true, else 0 |
| `the` | the one real number with a property; undefined if there is none, or several |
| `sum`, `prod`, `maximum` | over the integers m..n: 0, 1 or undefined if there are none |
| `integral` | the gauge integral over a set, on all of which the function must be defined |
| `lambda`, `apply` | a function and its value. Arguments go in unevaluated, integers floored |
| `named` | an abbreviation: its definition, with the arguments put in |

The gauge integral includes Lebesgue's and every convergent improper one. Bound variables are
numbered outwards from 0, so substitution cannot capture them. Equal terms are one object.
"""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from threading import Lock
from typing import Any, NamedTuple, TypeAlias
from weakref import WeakValueDictionary

from flint import fmpq, fmpz

Operand: TypeAlias = "Term | int | fmpq | Fraction"
Sort: TypeAlias = "str | Signature"
REAL, INTEGER, PROPOSITION, TOTAL, PARTIAL = "real", "integer", "proposition", "total", "partial"


class Signature(NamedTuple):
    """The sort of a function. A total one is defined at all numbers of its parameters' sorts."""

    parameters: tuple[Sort, ...]
    result: str  # TOTAL, PARTIAL or PROPOSITION


SEQUENCE, FUNCTION = Signature((INTEGER,), PARTIAL), Signature((REAL,), PARTIAL)
SET = Signature((REAL,), PROPOSITION)
COMPARISONS = ("lt", "le", "eq", "ne")
FOLDS = ("sum", "prod", "maximum")
_PROPOSITIONS = {*COMPARISONS, "defined", "and", "or", "implies", "forall", "exists"}
_LABELS: dict[str, Any] = {"num": fmpq, REAL: str, INTEGER: str}
_LABELS |= dict.fromkeys(("function", "bound", "lambda"), tuple)
_REPEATED = {"add": REAL, "mul": REAL, "and": PROPOSITION, "or": PROPOSITION}
ARGUMENTS: dict[str, tuple[Sort, ...]] = {
    **dict.fromkeys(("num", REAL, INTEGER, "function", "bound"), ()),
    **dict.fromkeys(COMPARISONS, (REAL, REAL)),
    **dict.fromkeys(FOLDS, (REAL, REAL, SEQUENCE)),
    "defined": (REAL,),
    "implies": (PROPOSITION, PROPOSITION),
    "ite": (PROPOSITION, REAL, REAL),
    "indicator": (PROPOSITION,),
    "the": (SET,),
    "integral": (SET, FUNCTION),
}
"""The sorts of each operator's arguments. `operators.py` adds its own."""
_FOLDED_BITS = 4096
_NONE: frozenset[Any] = frozenset()


class Term:
    """An immutable node. Build one with `build` or the helpers below."""

    __slots__ = ("op", "args", "data", "sort", "variables", "free", "loose", "_hash", "__weakref__")
    op: str
    args: tuple[Term, ...]
    data: Any  # a number, a name, (name or index, sort), a lambda's sorts, or a Definition
    sort: Sort  # REAL for every number
    variables: frozenset[Term]  # the free variables that are numbers
    free: frozenset[Term]  # those, and the free function variables
    loose: frozenset[tuple[int, Sort]]  # bound variables whose lambda lies outside this term
    _hash: int

    def __hash__(self) -> int:
        return self._hash  # structural, so that sets iterate alike in every run

    def __reduce__(self) -> tuple[Any, ...]:
        return _node, (self.op, self.args, self.data)

    def __repr__(self) -> str:
        return Term.printer(self)

    @staticmethod
    def printer(term: Term) -> str:
        """A bare form for messages, until `typeset` puts the real printer here."""
        return f"{term.op if term.data is None else term.data}{list(term.args) or ''}"

    def __add__(self, other: Operand) -> Term:
        return add(self, other)

    def __radd__(self, other: Operand) -> Term:
        return add(other, self)

    def __sub__(self, other: Operand) -> Term:
        return add(self, mul(-1, other))

    def __rsub__(self, other: Operand) -> Term:
        return add(other, -self)

    def __neg__(self) -> Term:
        return mul(-1, self)

    def __mul__(self, other: Operand) -> Term:
        return mul(self, other)

    def __rmul__(self, other: Operand) -> Term:
        return mul(other, self)

    def __truediv__(self, other: Operand) -> Term:
        return mul(self, power(other, -1))

    def __rtruediv__(self, other: Operand) -> Term:
        return mul(other, power(self, -1))

    def __pow__(self, other: Operand) -> Term:
        return power(self, other)

    def __call__(self, *arguments: Operand) -> Term:
        return build("apply", self, *arguments)


@dataclass(frozen=True)
class Definition:
    """A name for a closed lambda. It only abbreviates, so it cannot make a contradiction."""

    name: str
    meaning: Term

    def __post_init__(self) -> None:
        meaning = self.meaning
        if type(self.name) is not str or meaning.op != "lambda" or meaning.free or meaning.loose:
            raise ValueError(f"the definition of {self.name} depends on more than its parameters")

    def __call__(self, *arguments: Operand) -> Term:
        return build("named", *arguments, data=self)


_LABELS["named"] = Definition
_NODES: WeakValueDictionary[tuple[Any, ...], Term] = WeakValueDictionary()
_NODES_LOCK = Lock()


def _node(op: str, args: tuple[Term, ...], data: Any = None) -> Term:
    label = (int(data.p), int(data.q)) if op == "num" else data
    key = (op, label, *map(id, args))
    if (known := _NODES.get(key)) is not None:
        return known
    term = Term()
    term.op, term.args, term.data, term.sort = op, args, data, _sort(op, args, data)
    stable = label if op == "num" else _stable(label)
    term._hash = hash((zlib.crc32(op.encode()), stable, *[arg._hash for arg in args]))
    variables = free = loose = _NONE
    for arg in args:
        if not arg.free <= free:
            variables, free = variables | arg.variables, free | arg.free
        if arg.loose:
            loose |= arg.loose
    if op in (REAL, INTEGER, "function"):
        free = frozenset([term])
        variables = _NONE if op == "function" else free
    elif op == "bound":
        loose = frozenset([data])
    elif op == "lambda":
        if any(index < len(data) and sort != data[index] for index, sort in loose):
            raise ValueError("a bound variable is not of the sort that its lambda gives")
        loose = frozenset((index - len(data), sort) for index, sort in loose if index >= len(data))
    term.variables, term.free, term.loose = variables, free, loose
    with _NODES_LOCK:
        return _NODES.setdefault(key, term)


def _stable(label: Any) -> int:
    if isinstance(label, Definition):
        return _stable(label.name) + hash(label.meaning)
    return 0 if label is None else zlib.crc32(ascii(label).encode())


def _sort(op: str, args: tuple[Term, ...], data: Any) -> Sort:
    if op == "lambda":
        return Signature(data, PROPOSITION if is_proposition(args[0]) else PARTIAL)
    if op in ("function", "bound"):
        return REAL if data[1] == INTEGER else data[1]
    if op in ("apply", "named"):
        head = signature(args[0] if op == "apply" else data.meaning)
        return PROPOSITION if head.result == PROPOSITION else REAL
    return PROPOSITION if op in _PROPOSITIONS else REAL


def signature(function: Term) -> Signature:
    if not isinstance(function.sort, Signature):
        raise ValueError(f"{function} is not a function")
    return function.sort


def _is_sort(sort: Any) -> bool:
    """Whether a variable may have this sort."""
    if type(sort) is not Signature:
        return sort in (REAL, INTEGER)
    results = (TOTAL, PARTIAL, PROPOSITION)
    if sort.result == TOTAL and any(type(each) is Signature for each in sort.parameters):
        return False
    return sort.result in results and all(map(_is_sort, sort.parameters))


def fits(term: Term, sort: Sort) -> bool:
    """Whether the term can be an argument of this sort. A function is passed as a lambda."""
    if not isinstance(sort, Signature):
        return term.sort == (REAL if sort == INTEGER else sort)
    result = PARTIAL if sort.result == TOTAL else sort.result
    return term.op == "lambda" and term.sort == (sort.parameters, result)


def _wanted(op: str, args: tuple[Term, ...], data: Any) -> Sequence[Sort] | None:
    """The sorts that the arguments must have, or None if the term is malformed anyway."""
    if op in _REPEATED:
        return [_REPEATED[op]] * len(args)
    if op == "named":
        return data.meaning.data
    if op == "lambda" and len(args) == 1 and all(map(_is_sort, data)):
        return [PROPOSITION if is_proposition(args[0]) else REAL]
    if op in ("forall", "exists") and len(args) == 1:
        parameters = signature(args[0]).parameters
        return [Signature(parameters, PROPOSITION)] if len(parameters) == 1 else None
    if op == "function" and [*map(type, data)] != [str, Signature]:
        return None
    if op == "bound" and not (len(data) == 2 and type(data[0]) is int and data[0] >= 0):
        return None
    if op in ("function", "bound") and not _is_sort(data[1]):
        return None
    return None if op == "ite" and args and args[0].op not in COMPARISONS else ARGUMENTS.get(op)


def build(op: str, *operands: Operand, data: Any = None) -> Term:
    """The term with this operator. Raises ValueError if it is not well formed."""
    args = tuple(map(as_term, operands))
    if type(data) is not _LABELS.get(op, type(None)):
        raise ValueError(f"{op!r} cannot carry {data!r}")
    given = args[1:] if op == "apply" else args
    wanted = signature(args[0]).parameters if op == "apply" else _wanted(op, args, data)
    if wanted is None or len(wanted) != len(given) or not all(map(fits, given, wanted)):
        raise ValueError(f"{op!r} does not take these arguments")
    if op in ("polygamma", "zeta") and not is_natural(args[0]):
        raise ValueError(f"the order of {op} must be a literal whole number")
    if op in ("add", "mul"):
        return _gathered(op, args)
    if op == "apply" and args[0].op == "lambda":
        return _reduced(args[0], given)
    return _power(*args) if op == "pow" else _node(op, args, data)


def _gathered(op: str, args: tuple[Term, ...]) -> Term:
    """Flatten a sum or product and merge its literals."""
    literal, place = None, 0
    rest: list[Term] = []
    for arg in args:
        for part in arg.args if arg.op == op else (arg,):
            if part.op != "num":
                rest.append(part)
            elif literal is None:
                literal, place = part, len(rest)
            else:
                literal = number(
                    literal.data * part.data if op == "mul" else literal.data + part.data
                )
    neutral = ONE if op == "mul" else ZERO
    if not rest:
        return literal or neutral
    if literal is not None and literal is not neutral:
        rest.insert(place if op == "add" else 0, literal)
    return rest[0] if len(rest) == 1 else _node(op, tuple(rest))


def _power(base: Term, exponent: Term) -> Term:
    if exponent is ONE:
        return base
    if base.op == exponent.op == "num" and exponent.data.q == 1:
        b, e = base.data, exponent.data.p
        if (b != 0 or e >= 0) and (e == -1 or abs(e) * max(b.height_bits(), 1) <= _FOLDED_BITS):
            return number(b ** int(e))
    return _node("pow", (base, exponent))


def number(value: int | fmpz | fmpq | Fraction) -> Term:
    if type(value) is fmpq:
        return _node("num", (), value)
    if isinstance(value, Fraction):
        value = fmpq(value.numerator, value.denominator)
    if not isinstance(value, int | fmpz | fmpq):
        raise ValueError(f"{type(value).__name__} is not an exact number")
    return _node("num", (), fmpq(value))


_whole_number = lru_cache(maxsize=256)(number)


def as_term(operand: Operand) -> Term:
    if type(operand) is Term:
        return operand
    return _whole_number(operand) if type(operand) is int else number(operand)


def variable(name: str, integer: bool = False) -> Term:
    return build(INTEGER if integer else REAL, data=name)


def variable_of(name: str, sort: Sort) -> Term:
    is_function = isinstance(sort, Signature)
    return build("function", data=(name, sort)) if is_function else build(str(sort), data=name)


def name_of(free: Term) -> str:
    return free.data[0] if free.op == "function" else free.data


def sort_of(free: Term) -> Sort:
    return free.sort if free.op == "function" else free.op


def fresh(stem: str, *terms: Term, integer: bool = False, sort: Sort = REAL) -> Term:
    """A variable whose name is not used in any of the terms."""
    taken = {name_of(free) for term in terms for free in term.free}
    while stem in taken:
        stem += "'"
    return variable_of(stem, INTEGER if integer else sort)


def add(*operands: Operand) -> Term:
    return _gathered("add", _numeric(operands))


def mul(*operands: Operand) -> Term:
    return _gathered("mul", _numeric(operands))


def _numeric(operands: tuple[Operand, ...]) -> tuple[Term, ...]:
    args = tuple(map(as_term, operands))
    if any(arg.sort != REAL for arg in args):
        raise ValueError("only numbers can be added or multiplied")
    return args


def power(base: Operand, exponent: Operand) -> Term:
    return build("pow", base, exponent)


def lt(left: Operand, right: Operand) -> Term:
    return build("lt", left, right)


def le(left: Operand, right: Operand) -> Term:
    return build("le", left, right)


def eq(left: Operand, right: Operand) -> Term:
    return build("eq", left, right)


def ne(left: Operand, right: Operand) -> Term:
    return build("ne", left, right)


def defined(term: Operand) -> Term:
    return build("defined", term)


def opposite(comparison: Term) -> Term:
    """The comparison that is true exactly where this one is defined and false."""
    left, right = comparison.args
    if comparison.op in ("lt", "le"):
        return build("le" if comparison.op == "lt" else "lt", right, left)
    return build({"eq": "ne", "ne": "eq"}[comparison.op], left, right)


def is_variable(term: Term) -> bool:
    return term.op in (REAL, INTEGER)


def is_proposition(term: Term) -> bool:
    return term.sort == PROPOSITION


def is_natural(term: Term) -> bool:
    """Whether this is one of the literals 0, 1, 2, ..."""
    return term.op == "num" and term.data.q == 1 and term.data >= 0


def is_whole(term: Term) -> bool:
    """Whether its form alone makes this an integer wherever it is defined."""
    op, args = term.op, term.args
    if op in ("add", "mul", "abs", "min", "max", "ite"):
        return all(map(is_whole, args[op == "ite" :]))
    if op == "pow":
        return is_whole(args[0]) and is_natural(args[1])
    if op in FOLDS:
        return is_whole(args[2](fresh("i", term, integer=True)))
    if op == "named":
        return is_whole(term.data.meaning.args[0])
    if op == "bound":
        return term.data[1] == INTEGER
    return op in (INTEGER, "floor", "indicator") or (op == "num" and term.data.q == 1)


def subterms(*terms: Term) -> Iterator[Term]:
    """Each distinct subterm once, arguments before the terms that use them."""
    seen: set[Term] = set()

    def visit(term: Term) -> Iterator[Term]:
        if term not in seen:
            seen.add(term)
            for arg in term.args:
                yield from visit(arg)
            yield term

    for term in terms:
        yield from visit(term)


def mapped(term: Term, change: Callable[[Term, int], Term | None]) -> Term:
    """Rebuild from the top; `change` sees each subterm and the count of variables bound above."""
    done: dict[tuple[Term, int], Term] = {}

    def visit(part: Term, depth: int) -> Term:
        if (result := done.get((part, depth))) is None:
            if (result := change(part, depth)) is None:
                inner = depth + len(part.data) if part.op == "lambda" else depth
                args = tuple([visit(arg, inner) for arg in part.args])
                result = part if args == part.args else build(part.op, *args, data=part.data)
            done[part, depth] = result
        return result

    return visit(term, 0)


def substitute(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """Replace closed subterms, usually variables, by closed terms, all at once."""
    return mapped(term, lambda part, depth: replacements.get(part))


def _renumbered(term: Term, place: Callable[[int, Sort, int], Term]) -> Term:
    """Each loose variable becomes `place(its index outside the term, its sort, its depth)`."""

    def change(part: Term, depth: int) -> Term | None:
        if all(index < depth for index, _ in part.loose):
            return part
        return place(part.data[0] - depth, part.data[1], depth) if part.op == "bound" else None

    return mapped(term, change)


def _shifted(term: Term, levels: int) -> Term:
    """The term as it is written under so many more bound variables."""
    return _renumbered(term, lambda i, sort, depth: _node("bound", (), (i + depth + levels, sort)))


def _reduced(function: Term, values: Sequence[Term]) -> Term:
    """The body of a lambda with the values put in."""
    # Else a function of sequences could read, at 1/2, what no statement about integers binds.
    values = [
        build("floor", value) if sort == INTEGER and not is_whole(value) else value
        for sort, value in zip(function.data, values, strict=True)
    ]

    def place(index: int, sort: Sort, depth: int) -> Term:
        if index < len(values):
            return _shifted(values[index], depth)
        return _node("bound", (), (index + depth - len(values), sort))

    return _renumbered(function.args[0], place)


def function_of(variables: Term | Sequence[Term], body: Operand) -> Term:
    """The lambda that takes these variables to the closed `body`."""
    names = (variables,) if isinstance(variables, Term) else tuple(variables)
    if len(set(names)) < len(names) or any(name not in name.free for name in names):
        raise ValueError("a lambda binds distinct variables")
    if as_term(body).loose:
        raise ValueError("the body is not closed")

    def close(part: Term, depth: int) -> Term | None:
        if part in names:
            return _node("bound", (), (depth + names.index(part), sort_of(part)))
        return part if part.free.isdisjoint(names) else None

    return build("lambda", mapped(as_term(body), close), data=tuple(map(sort_of, names)))


def as_argument(term: Term) -> Term:
    """A function variable as a lambda; anything else as it is."""
    if term.op != "function":
        return term
    sorts = enumerate(signature(term).parameters)
    names = [fresh(f"x{place}", term, sort=sort) for place, sort in sorts]
    return function_of(names, term(*map(as_argument, names)))


def bind(op: str, variables: tuple[Term, ...], body: Operand, *limits: Operand) -> Term:
    """An operator whose last argument is `body` as a function of `variables`."""
    return build(op, *limits, function_of(variables, body))


def body_at(binder: Term, *values: Term) -> Term:
    """The function that is an operator's last argument, at these values."""
    return binder.args[-1](*map(as_argument, values))


ZERO, ONE, HALF = number(0), number(1), number(fmpq(1, 2))
PI, E, FALSE = _node("pi", ()), _node("exp", (ONE,)), lt(0, 0)
