"""Bounds with a factor (1-x)^N, the chance that N draws miss a symbol.

For 0 <= x <= 1, (1-x)^N <= exp(-Nx) <= 1/T(Nx), where T is a Taylor polynomial of exp. A goal that
is linear in that factor then comes down to two inequalities between rational functions.
"""

from collections.abc import Callable
from math import factorial, inf

from gtproofs.kernel.algebra import combination, gap
from gtproofs.kernel.definedness import evaluated_parts
from gtproofs.kernel.terms import (
    ONE,
    ZERO,
    Term,
    add,
    eq,
    is_natural,
    le,
    mul,
    substitute,
    variable,
)
from gtproofs.kernel.theorems import Theorem, cut, instantiate
from gtproofs.prover.forms import collected, is_linear
from gtproofs.prover.lemmas import proved_once
from gtproofs.prover.sampling.polya import by_polya
from gtproofs.prover.search import find_proof

_DEGREE = 4
_LONGEST = 20  # binomial coefficients up to this order are written as polynomials
_X, _N = variable("x"), variable("N")


def _taylor(argument: Term) -> Term:
    return add(1, *[argument**j / factorial(j) for j in range(1, _DEGREE + 1)])


def _is_falling(term: Term) -> bool:
    return term.op == "binomial" and is_natural(term.args[1]) and term.args[1].data <= _LONGEST


def _falling(top: Term, count: Term) -> Term:
    return mul(*[(top - j) / (j + 1) for j in range(int(count.data.p))])


@proved_once
def _envelope() -> Theorem:
    goal = le((1 - _X) ** _N * _taylor(_N * _X), 1)
    return find_proof(goal, [le(0, _X), le(_X, 1), le(0, _N)], seconds=inf)


def by_decay(goal: Term, prove: Callable[[Term], Theorem]) -> Theorem | None:
    """A proof with side conditions left open, or None if the goal is not of this form."""
    parts = evaluated_parts(goal) if goal.op == "le" else ()
    powers = sorted((p for p in parts if p.op == "pow" and p.args[1].op != "num"), key=hash)
    if len({collected(power.args[0]) for power in powers}) != 1:
        return None
    if goal is le(0, powers[0]):  # a side condition of the method itself
        return None
    base, reference = powers[0].args
    shifts = {power: collected(power.args[1] - reference) for power in powers}
    if base.op != "add" or not is_linear(base) or any(s.op != "num" for s in shifts.values()):
        return None
    least = min(powers, key=lambda power: shifts[power].data)
    # The gap is rest + slope * least.
    plain = substitute(gap(goal), {p: _falling(*p.args) for p in parts if _is_falling(p)})
    rest = collected(substitute(plain, dict.fromkeys(powers, ZERO)))
    lowered = {p: base ** (shifts[p] - shifts[least]) for p in powers}
    slope = collected(substitute(plain, lowered) - rest)
    x, exponent = collected(1 - base), least.args[1]
    series = _taylor(exponent * x)
    conditions = [prove(le(0, rest)), by_polya(rest * series + slope, base, prove)]
    envelope = instantiate(_envelope(), ((_X, x), (_N, exponent)))
    decayed = (1 - x) ** exponent
    written = prove(eq(gap(goal), rest + slope * decayed))
    added = combination(
        goal,
        (conditions[0].conclusion, envelope.conclusion),
        (conditions[1].conclusion, le(0, decayed)),
        (-ONE, written.conclusion),
    )
    return cut(added, *conditions, envelope, written, prove(le(0, decayed)))
