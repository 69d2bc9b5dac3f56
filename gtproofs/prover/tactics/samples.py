"""Arbitrary values in floating point, by which terms that may be equal are told from the rest."""

import cmath
import math
from collections.abc import Callable, Mapping
from functools import reduce
from operator import mul

from gtproofs.kernel.terms import FOLDS, Term, fresh, is_variable, name_of, variable
from gtproofs.logic.padding import or_zero

_LONGEST_FOLD = 30
NOWHERE = complex(math.nan)


def _binomial(n: complex, k: complex) -> float:
    top, bottom = n.real, k.real
    if any(x < 0 and x == int(x) for x in (bottom, top - bottom)):
        return 0
    return math.gamma(top + 1) / math.gamma(bottom + 1) / math.gamma(top - bottom + 1)


FUNCTIONS: dict[str, Callable[..., complex]] = {
    **{name: getattr(cmath, name) for name in ("exp", "log", "sin", "cos", "tan", "atan")},
    **{name: getattr(cmath, name) for name in ("sinh", "cosh", "tanh")},
    "add": lambda *xs: sum(xs),
    "mul": lambda *xs: reduce(mul, xs),
    "pow": pow,
    "abs": abs,
    "pi": lambda: math.pi,
    "min": lambda x, y: min(x.real, y.real),
    "max": lambda x, y: max(x.real, y.real),
    "floor": lambda x: math.floor(x.real + 1e-12),
    "erf": lambda x: math.erf(x.real),
    "erfc": lambda x: math.erfc(x.real),
    "gamma": lambda x: math.gamma(x.real),
    "loggamma": lambda x: math.lgamma(x.real),
    "factorial": lambda x: math.gamma(x.real + 1),
    "binomial": _binomial,
}


class Sample:
    """A value for every variable, and for every function at every argument.

    It takes no notice of hypotheses. Real values lie between 0 and 1, where most formulas are
    defined, and the rest goes by way of complex numbers.
    """

    def __init__(self, seed: int = 0, values: Mapping[Term, complex] | None = None) -> None:
        self.seed, self.given = seed, dict(values or {})
        self._known = dict(self.given)

    def having(self, values: Mapping[Term, complex]) -> "Sample":
        return Sample(self.seed, {**self.given, **values})

    def __call__(self, term: Term) -> complex:
        """Not a number, if it cannot be computed."""
        if (value := self._known.get(term)) is None:
            try:
                value = complex(self._computed(term))
            except (ArithmeticError, ValueError):
                value = NOWHERE
            self._known[term] = value
        return value

    def _arbitrary(self, label: Term | str, *values: complex) -> complex:
        start = hash(label if isinstance(label, Term) else variable(label)) % 9973
        angle = start + 2.3 * self.seed + sum((1.7 + i) * x for i, x in enumerate(values))
        return 0.5 + 0.37 * math.sin(complex(angle).real)

    def _computed(self, term: Term) -> complex:
        op, args = term.op, term.args
        if op == "num":
            return int(term.data.p) / int(term.data.q)
        if op in FUNCTIONS:
            return FUNCTIONS[op](*map(self, args))
        if is_variable(term):
            value = self._arbitrary(term)
            return value if op == "real" else 5 + int(8 * value.real)
        if op == "ite":
            low, high = (self(side).real for side in args[0].args)
            holds = {"lt": low < high, "le": low <= high, "eq": low == high, "ne": low != high}
            return self(args[1 if holds[args[0].op] else 2])
        if op in FOLDS and (count := (self(args[1]) - self(args[0])).real + 1) <= _LONGEST_FOLD:
            index, start = fresh("i", term, *self.given, integer=True), self(args[0])
            body = args[2](index)
            terms = [self.having({index: start + step})(body) for step in range(round(count))]
            if op == "maximum":
                return max(value.real for value in terms)
            return sum(terms) if op == "sum" else math.prod(terms)
        if op == "named" and term.data == or_zero:
            return self(args[0])
        if op == "apply":
            return self._arbitrary(name_of(args[0]), *map(self._argument, args[1:]))
        return self._arbitrary(term.data.name if op == "named" else op, *map(self._argument, args))

    def _argument(self, term: Term) -> complex:
        if term.op != "lambda":
            return self(term)
        places = [fresh(f"#{i}", term, sort=sort) for i, sort in enumerate(term.data)]
        if not all(map(is_variable, places)):
            return self._arbitrary(term)
        values = {p: 2 + i if p.op == "integer" else 0.43 + i / 7 for i, p in enumerate(places)}
        return self.having(values)(term(*places))


def is_close(first: complex, second: complex) -> bool:
    return cmath.isclose(first, second, rel_tol=1e-8, abs_tol=1e-13)
