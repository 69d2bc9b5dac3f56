"""Completeness of the reals, and limits."""

from gtproofs.kernel.connectives import forall
from gtproofs.kernel.definitions import series, supremum
from gtproofs.kernel.facts.symbols import A, Tables, a, c, f, i, m, n, s, x
from gtproofs.kernel.terms import as_argument, bind, defined, le
from gtproofs.kernel.theorems import Fact

COMPLETENESS = Fact(
    "Completeness of the reals",
    "A set that is bounded above and not empty has a supremum, so a series of terms that are not"
    " negative converges if its partial sums are bounded",
    "W. Rudin, Principles of Mathematical Analysis, 3rd edition, Theorems 1.19 and 3.24",
)

TABLES: Tables = {
    COMPLETENESS: {
        "supremum exists": lambda: [
            *(A(a), forall(x, le(f(x), c), A(x))),
            defined(supremum(as_argument(A), as_argument(f))),
        ],
        "bounded series": lambda: [
            forall(i, le(0, s(i)), le(m, i)),
            forall(n, le(bind("sum", (i,), s(i), m, n), c)),
            le(series(m, as_argument(s)), c),
        ],
    },
}
