"""Independent random variables, and the order in which series and means may be taken."""

from gtproofs.kernel.connectives import exists, forall
from gtproofs.kernel.definitions import (
    RANDOM_SEQUENCE,
    independent,
    mean,
    omega,
    series,
    uniform_draws,
)
from gtproofs.kernel.facts.symbols import Tables, f, i, j, m, n, x
from gtproofs.kernel.operators import absolute
from gtproofs.kernel.terms import (
    INTEGER,
    PARTIAL,
    REAL,
    SEQUENCE,
    Operand,
    Signature,
    Term,
    as_argument,
    build,
    defined,
    eq,
    function_of,
    le,
    lt,
    variable_of,
)
from gtproofs.kernel.theorems import Fact

EXCHANGE = Fact(
    "Exchange of totals",
    "A series may be split at an index. An absolutely convergent double series may be summed in"
    " either order, and one of nonnegative random variables may be averaged term by term. So a"
    " positive random variable has a positive mean",
    "W. Rudin, Principles of Mathematical Analysis, 3rd edition, chapters 3, 8 and 11",
)
INDEPENDENCE = Fact(
    "Independent sequences",
    "There is an independent sequence of uniform random variables. Functions of disjoint blocks"
    " of an independent sequence are independent, and a mean may be taken over the earlier terms"
    " first (Fubini's theorem)",
    "P. Billingsley, Probability and Measure, 3rd edition, sections 18 and 20",
)
X, s = variable_of("X", RANDOM_SEQUENCE), variable_of("s", SEQUENCE)
w = variable_of("w", Signature((INTEGER, INTEGER), PARTIAL))
F, G = (variable_of(name, Signature((SEQUENCE,), PARTIAL)) for name in "FG")
H = variable_of("H", Signature((SEQUENCE, REAL), PARTIAL))


def _mean(body: Term) -> Term:
    return mean(function_of(omega, body))


def _from(low: Operand, index: Term, body: Term) -> Term:
    return series(low, function_of(index, body))


def _blocks() -> list[Term]:
    past = F(function_of(i, build("ite", le(i, n), X(i, omega), 0)))
    future = G(function_of(i, build("ite", lt(n, i), X(i, omega), 0)))
    product = _mean(past) * _mean(future)
    return [independent(as_argument(X)), defined(product), eq(_mean(past * future), product)]


def _integrated_out() -> list[Term]:
    past = function_of(i, build("ite", le(i, n), X(i, omega), 0))
    given = function_of(x, _mean(H(past, x)))
    joint, iterated = _mean(H(past, X(n + 1, omega))), _mean(given(X(n + 1, omega)))
    return [independent(as_argument(X)), defined(joint), defined(iterated), eq(joint, iterated)]


def _split(is_whole_known: bool) -> list[Term]:
    whole, parts = _from(m, i, s(i)), build("sum", m, n - 1, as_argument(s)) + _from(n, i, s(i))
    return [le(m, n), defined(whole if is_whole_known else parts), eq(whole, parts)]


def _averaged(is_whole_known: bool) -> list[Term]:
    whole, parts = _mean(each := _from(m, i, X(i, omega))), _from(m, i, _mean(X(i, omega)))
    known = [defined(whole)] if is_whole_known else [forall(omega, defined(each)), defined(parts)]
    return [forall([i, omega], le(0, X(i, omega)), le(m, i)), *known, eq(whole, parts)]


TABLES: Tables = {
    EXCHANGE: {
        "series in two parts": lambda: _split(True),
        "series from two parts": lambda: _split(False),
        "double series": lambda: [
            defined(_from(m, i, _from(n, j, absolute(w(i, j))))),
            eq(_from(m, i, _from(n, j, w(i, j))), _from(n, j, _from(m, i, w(i, j)))),
        ],
        "mean of a series": lambda: _averaged(True),
        "mean from a series": lambda: _averaged(False),
        "mean of positive terms": lambda: [
            *(defined(_mean(f(omega))), forall(omega, lt(0, f(omega)))),
            lt(0, _mean(f(omega))),
        ],
    },
    INDEPENDENCE: {
        "independent blocks": _blocks,
        "iterated mean": _integrated_out,
        "uniform draws exist": lambda: [exists(X, *uniform_draws(X))],
    },
}
