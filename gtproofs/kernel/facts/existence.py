"""Sequences with a given recurrence, and random variables with a given law."""

from gtproofs.kernel import terms
from gtproofs.kernel.connectives import all_of, exists, forall
from gtproofs.kernel.definitions import RANDOM_SEQUENCE, mean, omega, series, uniform_draws
from gtproofs.kernel.facts.symbols import A, Tables, f, i, j, k, m, s, x, y
from gtproofs.kernel.terms import Term, as_argument, build, defined, eq, function_of, le, lt
from gtproofs.kernel.theorems import Fact

RECURSION = Fact(
    "Definition by recursion",
    "If each term from some index on is given by the terms before it, there is such a sequence",
    "P. Halmos, Naive Set Theory, sections 12 and 18",
)
QUANTILES = Fact(
    "Random variables with a given law",
    "Any density or mass function is the law of some function of a uniform random variable",
    "P. Billingsley, Probability and Measure, 3rd edition, section 14",
)
U = terms.variable_of("U", RANDOM_SEQUENCE)
F = terms.variable_of("F", terms.Signature(("integer", terms.SEQUENCE), "partial"))
q = terms.variable_of("q", terms.Signature(("real",), "total"))
u, v = (terms.variable_of(name, terms.Signature(("integer",), "total")) for name in "uv")


def _solution() -> list[Term]:
    own, agree = F(k, as_argument(u)), forall(j, eq(u(j), v(j)), le(m, j), lt(j, k))
    looks_back = forall([u, v, k], eq(own, F(k, as_argument(v))), agree, defined(own))
    return [looks_back, exists(u, forall(k, eq(u(k), own), defined(own)))]


def _law(relation: str, at: Term, chance: Term, support: Term) -> Term:
    event = build("indicator", build(relation, q(U(i, omega)), at))
    return exists(
        q, forall(x, support), forall([i, at], eq(mean(function_of(omega, event)), chance))
    )


def _mass(within: Term) -> Term:
    return build("integral", function_of(x, within), as_argument(f))


TABLES: Tables = {
    RECURSION: {"recursion": _solution},
    QUANTILES: {
        "density is a law": lambda: [
            *(*uniform_draws(U), forall(x, le(0, f(x)), A(x)), eq(_mass(A(x)), 1)),
            _law("lt", y, _mass(all_of(A(x), lt(x, y))), A(q(x))),
        ],
        "mass is a law": lambda: [
            *(*uniform_draws(U), forall(k, le(0, s(k))), forall(k, eq(s(k), 0), lt(k, m))),
            eq(series(m, as_argument(s)), 1),
            _law("eq", k, s(k), exists(k, eq(q(x), k), lt(0, s(k)))),
        ],
    },
}
