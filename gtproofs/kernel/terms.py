"""Terms: the formulas that the kernel reasons about, and what they mean.

A term denotes a real number or is undefined. It is undefined whenever an argument is, except
for the branch of an `ite` that is not taken. Nothing here cancels: `x/x` and `0*log(x)` keep
their undefined points.

| op | value | defined when |
|---|---|---|
| `pow` | b^e, with 0^0 = 1 | b > 0; or b = 0 and e >= 0; or b < 0 and e is whole |
| `log`, `loggamma` | as usual | x > 0 |
| `polygamma` | the m-th derivative of digamma, m a literal | x > 0 |
| `tan` | sin/cos | cos x != 0 |
| `gamma`, `factorial` | x! = gamma(x+1) | away from the poles |
| `binomial` | n!/(k!(n-k)!), and 0 at a pole below the line | n is no negative integer |
| `call` | an arbitrary bounded real function, by name | always |

Other terms speak of one distribution p on a countable alphabet, and of draws from it:

| op | value | defined when |
|---|---|---|
| `symbols` | sum over u of p_u f(p_u) | f is defined and bounded on [0,1] |
| `pairs` | sum over u != v of p_u p_v f(p_u,p_v) | likewise where q1, q2 >= 0, q1+q2 <= 1 |
| `sum` | f(lo) + ... + f(hi), or 0 if hi < lo | the limits are whole, each term is defined |
| `sup` | supremum of f over [lo,hi] | lo <= hi, f is defined and bounded there |
| `phi` | number of symbols seen j times in n draws | n >= 0 and j >= 1 are whole |
| `mass` | total probability of those symbols | n >= 0 and j >= 0 are whole |
| `expect` | expectation over the draws | the body is defined and bounded on all samples |
| `feature` | a named quantity, defined by the kernel facts that mention it | as they say |

A relation is true when its arguments are defined and so related; `defined` asks only the first,
and `law` says that p is a named distribution. Bound variables are numbered outwards from 0, so
substitution cannot capture them. Equal terms are one object: compare with `is`.
"""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from threading import Lock
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

from flint import fmpq, fmpz

ELEMENTARY = ("exp", "log", "sin", "cos", "tan", "atan", "sinh", "cosh", "tanh", "abs")
UNARY = (*ELEMENTARY, "gamma", "loggamma", "factorial")
COMPARISONS = ("lt", "le", "eq", "ne")
RELATIONS = (*COMPARISONS, "defined", "law")
BINDERS = {"symbols": 1, "pairs": 2, "sum": 1, "sup": 1}  # variables bound in the last argument
RANDOM = ("phi", "mass")
OF_DISTRIBUTION = ("symbols", "pairs", "expect", "feature", *RANDOM)
_ARITY: dict[str, int | None] = {
    **dict.fromkeys(("num", "real", "integer", "bound", "pi"), 0),
    **dict.fromkeys((*UNARY, "symbols", "pairs", "expect", "defined"), 1),
    **dict.fromkeys(("pow", "min", "max", "binomial", "polygamma", *RANDOM, *COMPARISONS), 2),
    **dict.fromkeys(("ite", "sum", "sup"), 3),
    **dict.fromkeys(("add", "mul", "call", "feature", "law"), None),
}
_DATA: dict[str, Any] = {"num": fmpq, "bound": int} | dict.fromkeys(
    ("real", "integer", "call", "feature", "law"), str
)
_FOLDED_BITS = 4096
_NO_VARIABLES: frozenset[Term] = frozenset()

Operand: TypeAlias = "Term | int | fmpq | Fraction"


class Term:
    """An immutable node. Build one with `build` or the helpers below."""

    __slots__ = ("op", "args", "data", "variables", "loose", "random", "_hash", "__weakref__")
    op: str
    args: tuple[Term, ...]
    data: Any  # a number's value, a name, or a bound variable's index
    variables: frozenset[Term]  # the free ones
    loose: int  # how many binders must enclose this term for it to be closed
    random: bool  # whether it depends on the draws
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


_NODES: WeakValueDictionary[tuple[Any, ...], Term] = WeakValueDictionary()
_NODES_LOCK = Lock()


def _node(op: str, args: tuple[Term, ...], data: Any = None) -> Term:
    label = (int(data.p), int(data.q)) if op == "num" else data
    key = (op, label, *map(id, args))
    if (known := _NODES.get(key)) is not None:
        return known
    term = Term()
    term.op, term.args, term.data = op, args, data
    term._hash = hash((zlib.crc32(op.encode()), _stable(label), *[a._hash for a in args]))
    term.variables = _NO_VARIABLES.union(*[arg.variables for arg in args])
    if op in ("real", "integer"):
        term.variables = frozenset((term,))
    depths = [arg.loose for arg in args]
    if op in BINDERS:
        depths[-1] -= BINDERS[op]
    term.loose = data + 1 if op == "bound" else max([0, *depths])
    term.random = op in RANDOM or (op != "expect" and any(arg.random for arg in args))
    with _NODES_LOCK:
        return _NODES.setdefault(key, term)


def _stable(label: Any) -> Any:
    return zlib.crc32(ascii(label).encode()) if isinstance(label, str) else label or 0


def build(op: str, *operands: Operand, data: Any = None) -> Term:
    """The term with this operator. Raises ValueError if it is not well formed."""
    args = tuple(map(as_term, operands))
    if op not in _ARITY or _ARITY[op] not in (None, len(args)):
        raise ValueError(f"{op!r} does not take {len(args)} arguments")
    if type(data) is not _DATA.get(op, type(None)) or (op == "bound" and data < 0):
        raise ValueError(f"{op!r} cannot carry {data!r}")
    for position, arg in enumerate(args):
        if arg.op not in COMPARISONS if op == "ite" and position == 0 else arg.op in RELATIONS:
            raise ValueError(f"{op!r} mixes up numbers and relations")
    if op == "polygamma" and not is_natural(args[0]):
        raise ValueError("the order of polygamma must be a literal whole number")
    if op in ("add", "mul"):
        return _gathered(op, args)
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
    return build("integer" if integer else "real", data=name)


def add(*operands: Operand) -> Term:
    return _gathered("add", _numeric(operands))


def mul(*operands: Operand) -> Term:
    return _gathered("mul", _numeric(operands))


def _numeric(operands: tuple[Operand, ...]) -> tuple[Term, ...]:
    args = tuple(map(as_term, operands))
    if any(arg.op in RELATIONS for arg in args):
        raise ValueError("a relation is not a number")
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
    return term.op in ("real", "integer")


def is_natural(term: Term) -> bool:
    """Whether this is one of the literals 0, 1, 2, ..."""
    return term.op == "num" and term.data.q == 1 and term.data >= 0


def is_whole(term: Term) -> bool:
    """Whether its form alone makes this an integer wherever it is defined."""
    if term.op in ("add", "mul", "abs", "min", "max"):
        return all(map(is_whole, term.args))
    if term.op == "pow":
        return is_whole(term.args[0]) and is_natural(term.args[1])
    return term.op in ("integer", "phi") or (term.op == "num" and term.data.q == 1)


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


def _mapped(term: Term, change: Callable[[Term, int], Term | None]) -> Term:
    """Rebuild from the top; `change` sees each subterm and the count of variables bound above."""
    done: dict[tuple[Term, int], Term] = {}

    def visit(part: Term, depth: int) -> Term:
        if (result := done.get((part, depth))) is None:
            if (result := change(part, depth)) is None:
                args = [visit(arg, depth) for arg in part.args[:-1]]
                args += [visit(arg, depth + BINDERS.get(part.op, 0)) for arg in part.args[-1:]]
                same = all(new is old for new, old in zip(args, part.args, strict=True))
                result = part if same else build(part.op, *args, data=part.data)
            done[part, depth] = result
        return result

    return visit(term, 0)


def substitute(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """Replace closed subterms, usually variables, by closed terms, all at once."""
    return _mapped(term, lambda part, depth: replacements.get(part))


def bind(op: str, variables: tuple[Term, ...], body: Operand, *limits: Operand) -> Term:
    """A sum or supremum of `body` over `variables`."""
    if len(set(variables)) != BINDERS[op] or not all(map(is_variable, variables)):
        raise ValueError(f"{op!r} binds {BINDERS[op]} distinct variables")

    def close(part: Term, depth: int) -> Term | None:
        if part in variables:
            return build("bound", data=depth + variables.index(part))
        return part if part.variables.isdisjoint(variables) else None

    return build(op, *limits, _mapped(as_term(body), close))


def body_at(binder: Term, *values: Term) -> Term:
    """The body of a closed binder, with closed terms in place of the variables it binds."""
    if len(values) != BINDERS[binder.op] or binder.loose or any(v.loose for v in values):
        raise ValueError(f"{binder.op!r} takes {BINDERS[binder.op]} closed terms")

    def fill(part: Term, depth: int) -> Term | None:
        if part.loose <= depth:
            return part
        return values[part.data - depth] if part.op == "bound" else None

    return _mapped(binder.args[-1], fill)


def fresh(stem: str, *terms: Term, integer: bool = False) -> Term:
    """A variable whose name is not used in any of the terms."""
    taken = {v.data for term in terms for v in term.variables}
    while stem in taken:
        stem += "'"
    return variable(stem, integer)


ZERO, ONE, HALF = number(0), number(1), number(fmpq(1, 2))
PI = build("pi")
E = build("exp", ONE)
