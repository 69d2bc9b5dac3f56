"""Finite sums and products, and what sums, series, integrals and means have in common."""

from collections.abc import Callable
from functools import partial

from gtproofs.kernel.connectives import exists, forall
from gtproofs.kernel.definitions import mean, series
from gtproofs.kernel.facts.symbols import A, Table, Tables, a, b, f, g, i, k, m, n, s, t, x
from gtproofs.kernel.operators import absolute, exp, log
from gtproofs.kernel.terms import (
    ZERO,
    Operand,
    Term,
    as_argument,
    bind,
    build,
    defined,
    eq,
    function_of,
    le,
    lt,
)
from gtproofs.kernel.theorems import Fact

FOLDING = Fact(
    "Finite sums, products and maxima",
    "They are formed term by term, so they may be split at an index and their indices shifted",
    "R. Graham, D. Knuth and O. Patashnik, Concrete Mathematics, 2nd edition, chapter 2",
)
LINEARITY = Fact(
    "Linearity and monotonicity",
    "Sums, series, integrals and means are linear and keep order, and one whose terms are"
    " dominated by those of a convergent one converges",
    "W. Rudin, Principles of Mathematical Analysis, 3rd edition, chapters 3 and 11;"
    " R. Bartle, A Modern Theory of Integration, sections 3 and 7",
)


def _fold(op: str, join: str) -> Table:
    def total(low: Operand, high: Operand, term: Term | None = None) -> Term:
        return bind(op, (i,), term or s(i), low, high)

    whole, shifted, between = (
        partial(total, m, n),
        partial(total, m - k, n - k),
        (le(m, i), le(i, n)),
    )
    return {
        f"{op} of one term": lambda: [defined(s(n)), eq(total(n, n), s(n))],
        f"{op} in two parts": lambda: [
            defined(whole()),
            *([le(m, k), lt(k, n)] if op == "maximum" else [le(m, k + 1), le(k, n)]),
            eq(whole(), build(join, total(m, k), total(k + 1, n))),
        ],
        f"{op} shifted": lambda: [defined(whole()), eq(whole(), shifted(s(i + k)))],
        f"{op} reversed": lambda: [defined(whole()), eq(whole(), total(k - n, k - m, s(k - i)))],
        f"{op} is defined": lambda: [
            *([le(m, n)] if op == "maximum" else []),
            forall(i, defined(s(i)), *between),
            defined(whole()),
        ],
    }


def _pointwise(name: str, total: Callable[[Term], Term], at: Term, *span: Term) -> Table:
    """`total(body)` runs over the values of `at` that meet the conditions `span`."""
    u, v = (s(at), t(at)) if at is i else (f(at), g(at))
    table: Table = {
        f"{name} has defined terms": lambda: [defined(total(u)), *span, defined(u)],
        f"{name} of equal terms": lambda: [
            *(defined(total(u)), forall(at, eq(u, v), *span)),
            eq(total(u), total(v)),
        ],
    }
    linear: Table = {
        f"{name} of zero": lambda: [eq(total(ZERO), 0)],
        f"{name} is linear": lambda: [
            *(defined(total(u)), defined(total(v))),
            eq(total(a * u + b * v), a * total(u) + b * total(v)),
        ],
        f"{name} keeps order": lambda: [
            *(defined(total(u)), defined(total(v)), forall(at, le(u, v), *span)),
            le(total(u), total(v)),
        ],
        f"{name} is dominated": lambda: [
            *(defined(total(v)), forall(at, le(absolute(u), v), *span)),
            defined(total(u)),
        ],
    }
    return table if name in ("prod", "maximum") else table | linear


def _over_range(op: str) -> Table:
    return _pointwise(op, partial(_of, op), i, le(m, i), le(i, n))


def _of(op: str, term: Term) -> Term:
    return bind(op, (i,), term, m, n)


def _each(relation: Term) -> Term:
    return forall(i, relation, le(m, i), le(i, n))


TABLES: Tables = {
    FOLDING: {
        **_fold("sum", "add"),
        **_fold("prod", "mul"),
        **_fold("maximum", "max"),
        **_over_range("prod"),
        **_over_range("maximum"),
        "empty sum": lambda: [lt(n, m), eq(_of("sum", s(i)), 0)],
        "empty prod": lambda: [lt(n, m), eq(_of("prod", s(i)), 1)],
        "sum of a constant": lambda: [le(m, n + 1), eq(_of("sum", a), (n - m + 1) * a)],
        "prod of a constant": lambda: [le(m, n + 1), eq(_of("prod", a), a ** (n - m + 1))],
        "prod of products": lambda: [
            *(defined(_of("prod", s(i))), defined(_of("prod", t(i)))),
            eq(_of("prod", s(i) * t(i)), _of("prod", s(i)) * _of("prod", t(i))),
        ],
        "prod keeps order": lambda: [
            *(_each(le(0, s(i))), _each(le(s(i), t(i)))),
            le(_of("prod", s(i)), _of("prod", t(i))),
        ],
        "prod by logs": lambda: [
            _each(lt(0, s(i))),
            eq(_of("prod", s(i)), exp(_of("sum", log(s(i))))),
        ],
        "maximum is attained": lambda: [
            defined(_of("maximum", s(i))),
            exists(k, le(m, k), le(k, n), eq(_of("maximum", s(i)), s(k))),
        ],
        "maximum is a bound": lambda: [
            *(defined(_of("maximum", s(i))), le(m, k), le(k, n)),
            le(s(k), _of("maximum", s(i))),
        ],
        "maximum has a term": lambda: [defined(_of("maximum", s(i))), le(m, n)],
    },
    LINEARITY: {
        **_over_range("sum"),
        "sum of positive terms": lambda: [le(m, n), _each(lt(0, s(i))), lt(0, _of("sum", s(i)))],
        **_pointwise("series", lambda body: series(m, function_of(i, body)), i, le(m, i)),
        **_pointwise(
            "integral", lambda body: bind("integral", (x,), body, as_argument(A)), x, A(x)
        ),
        **_pointwise("mean", lambda body: mean(function_of(x, body)), x),
        "mean of a constant": lambda: [eq(mean(function_of(x, a)), a)],
    },
}
