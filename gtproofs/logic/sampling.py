"""Sampling from a distribution on a countable alphabet, in the general logic.

The symbols are 1, 2, ..., labelled in order of decreasing probability, which loses nothing since
no notion here looks at a label. A statement about them has three more free variables: the
`PROBABILITIES`, the `DRAWS` and, outside a mean, the `OUTCOME`. `SAMPLING` is its hypothesis.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from gtproofs.kernel.connectives import all_of, define, exists, forall
from gtproofs.kernel.definitions import RANDOM_SEQUENCE, independent, mean, series, supremum, the
from gtproofs.kernel.operators import absolute, floor
from gtproofs.kernel.terms import (
    FUNCTION,
    INTEGER,
    PARTIAL,
    REAL,
    SEQUENCE,
    TOTAL,
    Definition,
    Operand,
    Signature,
    Term,
    as_argument,
    bind,
    body_at,
    build,
    eq,
    fresh,
    function_of,
    le,
    lt,
    mapped,
    ne,
    signature,
    variable,
    variable_of,
)

# No formula that a user types can have these names.
PROBABILITIES = variable_of("#p", Signature((INTEGER,), TOTAL))
DRAWS = variable_of("#X", Signature((INTEGER, REAL), TOTAL))
OUTCOME = variable("#omega")
SYMBOL = variable("#symbol", integer=True)  # whose count it is, until a sum over symbols says

p, X = variable_of("p", SEQUENCE), variable_of("X", RANDOM_SEQUENCE)
f, g = variable_of("f", FUNCTION), variable_of("g", Signature((REAL, REAL), PARTIAL))
a, b, k, m, n, x, y, omega = map(variable, (*"abkmnxy", "omega"))
i, u, v = (variable(name, integer=True) for name in "iuv")
_STANDING = {p: as_argument(PROBABILITIES), X: as_argument(DRAWS)}


@dataclass(frozen=True)
class Notion:
    """A definition, applied to the standing distribution, draws and outcome where it takes them."""

    kind: str
    definition: Definition
    leading: tuple[Term, ...] = ()
    trailing: tuple[Term, ...] = ()

    def __call__(self, *operands: Operand) -> Term:
        return self.definition(*self.leading, *operands, *self.trailing)


NOTIONS: dict[Definition, Notion] = {mean: Notion("mean", mean)}


def notion(kind: str, name: str, parameters: Sequence[Term], body: Operand) -> Notion:
    """Define one. Its parameters may begin with `p` and `X`, and end with `omega`."""
    leading = tuple(_STANDING[each] for each in parameters if each in _STANDING)
    made = Notion(kind, define(name, parameters, body), leading, (OUTCOME,) * (omega in parameters))
    return NOTIONS.setdefault(made.definition, made)


def notion_of(term: Term) -> Notion | None:
    found = NOTIONS.get(term.data) if term.op == "named" else None
    return found if found and term.args[: len(found.leading)] == found.leading else None


def kind(term: Term) -> str:
    """Like `term.op`, but with the kind of a notion, and "call" for a function of real numbers."""
    if term.op == "apply" and term.args[0].op == "function":
        parameters, result = signature(term.args[0])
        return "call" if result == TOTAL and set(parameters) <= {REAL} else term.op
    return found.kind if (found := notion_of(term)) else term.op


def operands(term: Term) -> tuple[Term, ...]:
    """The arguments that a formula shows."""
    if found := notion_of(term):
        return term.args[len(found.leading) : len(term.args) - len(found.trailing)]
    return term.args[term.op == "apply" :]


def is_random(term: Term) -> bool:
    return OUTCOME in term.variables


def is_sampled(*terms: Term) -> bool:
    """Whether any of them speaks of the distribution or the draws."""
    return any(PROBABILITIES in term.free or DRAWS in term.free for term in terms)


def expectation(body: Operand) -> Term:
    return mean(function_of(OUTCOME, body))


def averaged_throughout(term: Term) -> Term:
    """With each mean taken over the outcome of whatever was put inside it, too."""

    def change(part: Term, depth: int) -> Term | None:
        if not is_random(part):
            return part
        if kind(part) == "mean" and not part.loose:
            return expectation(averaged_throughout(body_at(part, OUTCOME)))
        if part.op == "lambda" and not part.loose:
            places = [fresh(f"_{place}", part, sort=sort) for place, sort in enumerate(part.data)]
            return function_of(places, averaged_throughout(part(*places)))
        return None

    return mapped(term, change)


def provided(value: Term, *conditions: Term) -> Term:
    """The value where the conditions hold, and undefined elsewhere."""
    result = fresh("y", value, *conditions)
    return the(result, eq(result, value), *conditions)


def where(comparison: Term, value: Operand) -> Term:
    return build("ite", comparison, value, 0)


def indicator(proposition: Term) -> Term:
    return build("indicator", proposition)


def _over_support(symbol: Term, term: Term) -> Term:
    return series(1, function_of(symbol, where(lt(0, p(symbol)), term)))


distribution = define(
    "distribution",
    [p],
    all_of(
        forall(u, le(0, p(u)), le(1, u)),
        forall(u, le(p(u + 1), p(u)), le(1, u)),
        eq(series(1, as_argument(p)), 1),
    ),
)
drawn_from = define(
    "drawn_from",
    [p, X],
    all_of(
        independent(as_argument(X)),
        forall([i, omega], exists(u, eq(X(i, omega), u), le(1, u), lt(0, p(u)))),
        forall([i, u], eq(mean(function_of(omega, indicator(eq(X(i, omega), u)))), p(u)), le(1, u)),
    ),
)
_p, _X = as_argument(p), as_argument(X)
SAMPLING = notion("standing", "sampling", [p, X], all_of(distribution(_p), drawn_from(_p, _X)))()
"""For every distribution, and independent draws from it."""

symbol_sum = notion("symbols", "symbol_sum", [p, f], _over_support(u, p(u) * f(p(u))))
"""The sum of p_u f(p_u) over the symbols of positive probability."""

_partners = _over_support(v, p(v) * where(ne(u, v), g(p(u), p(v))))
pair_sum = notion("pairs", "pair_sum", [p, g], _over_support(u, p(u) * _partners))
"""The sum of p_u p_v g(p_u, p_v) over distinct symbols: over v first, then over u."""

occurs = notion("occurs", "occurs", [p, x], exists(u, le(1, u), lt(0, p(u)), eq(x, p(u))))
"""Some symbol has the probability x, which is positive."""

_closed = function_of(x, all_of(le(a, x), le(x, b)))
supremum_between = notion("sup", "supremum_between", [a, b, f], supremum(_closed, as_argument(f)))

count = define("count", [X, n, x, omega], bind("sum", (i,), indicator(eq(X(i, omega), x)), 1, n))
"""How many of the first n draws are the symbol x."""

_is_seen = indicator(eq(count(_X, n, u, omega), k))
_in_range = (le(0, n), le(0, k), eq(floor(k), k))
# A count of symbols is whole anyway. The floor lets its form say so.
phi = notion(
    "phi", "Phi", [p, X, n, k, omega], floor(provided(_over_support(u, _is_seen), *_in_range))
)
"""How many symbols of positive probability are seen k times in the first n draws."""

mass = notion(
    "mass", "Mass", [p, X, n, k, omega], provided(_over_support(u, p(u) * _is_seen), *_in_range)
)
"""Their total probability."""

_summand = variable_of("g", Signature((REAL, INTEGER), PARTIAL))
_counted = _over_support(u, p(u) * _summand(p(u), count(_X, n, u, omega)))
count_sum = notion("counted", "count_sum", [p, X, n, _summand, omega], _counted)
"""The sum of p_u g(p_u, the count of u in the first n draws) over those symbols."""

uniform = notion(
    "law",
    "uniform",
    [p, m],
    all_of(le(1, m), forall(u, eq(p(u), where(le(u, m), 1 / m)), le(1, u))),
)


@cache
def _bounded(arity: int) -> Notion:
    function = variable_of("f", Signature((REAL,) * arity, PARTIAL))
    places = [variable(f"x{place}") for place in range(arity)]
    ceiling = exists(b, forall(places, le(absolute(function(*places)), b)))
    return notion("standing", "bounded", [function], ceiling)


def bounded(function: Term) -> Term:
    """That this function variable is bounded."""
    return _bounded(len(signature(function).parameters))(as_argument(function))


def over_symbols(chance: Term, body: Operand) -> Term:
    return symbol_sum(function_of(chance, body))


def over_pairs(chances: Sequence[Term], body: Operand) -> Term:
    return pair_sum(function_of(chances, body))


def with_body(total: Term, variables: Sequence[Term], body: Operand) -> Term:
    """The same kind of total, over the same range, of another body."""
    return build(total.op, *total.args[:-1], function_of(variables, body), data=total.data)
