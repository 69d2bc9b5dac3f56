"""Expansions of gamma and its kin, of erf, of Lambert's W and of zeta."""

from functools import partial

from gtproofs.kernel.laws import gamma_law, law, special_law
from gtproofs.kernel.logic import rewrite
from gtproofs.kernel.operators import exp, gamma, log
from gtproofs.kernel.stirling import stirling_series
from gtproofs.kernel.terms import ONE, ZERO, Term, build, eq, is_natural, mul, number
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import flipped, rearranged, textbook, using
from gtproofs.prover import forms
from gtproofs.prover.asymptotics.approach import Approach
from gtproofs.prover.asymptotics.elementary import RULES as ELEMENTARY
from gtproofs.prover.asymptotics.elementary import Rule, by_law, destination, smooth
from gtproofs.prover.asymptotics.expansions import (
    Expansion,
    added,
    between,
    by_equation,
    equal,
    multiplied,
    renamed,
    within,
)
from gtproofs.prover.asymptotics.lemmas import lemma
from gtproofs.prover.context import need


def _enveloped(approach: Approach, order: int, u: Term, precision: int) -> Expansion:
    """A derivative of log gamma, with the sign that Stirling's series gives it."""
    length = (precision + 1) // 2
    pair = [stirling_series(order, u, length + more) for more in (0, 1)]
    lower, upper = pair[::-1] if length % 2 else pair
    (low, term), high = lower.conclusion.args, upper.conclusion.args[1]
    return between(approach, term, (low, high), precision, lambda: (lower, upper))


def as_gamma(term: Term) -> Theorem:
    if term.op == "factorial":
        return gamma_law("factorial as gamma", *term.args)
    return gamma_law("binomial by gamma", *term.args, ZERO, ZERO)


def _log(approach: Approach, term: Term, precision: int) -> Expansion:
    (u,) = term.args
    if u.op in ("factorial", "binomial"):
        same = as_gamma(u)
        return by_equation(approach, using(rewrite(term, same.conclusion), same), precision)
    if u.op == "gamma" and destination(approach, u.args[0]) == 1:
        return _enveloped(approach, 0, u.args[0], precision)
    return ELEMENTARY["log"](approach, term, precision)


def _gamma(approach: Approach, term: Term, precision: int) -> Expansion:
    (u,) = term.args
    end = destination(approach, u)
    if end == 1:
        return by_equation(approach, flipped(law("exp of log", term)), precision)
    if isinstance(end, Term) and is_natural(-end):
        count = 1 - end
        step = gamma_law("gamma recurrence", u, count)
        value = gamma(u + count) / mul(*[u + j for j in range(int(count.data))])
        return equal(approach, term, value, precision, partial(_solved, eq(term, value), step))
    return smooth(approach, term, precision)


def _solved(goal: Term, equation: Theorem) -> Theorem:
    """An equation that is a multiple of another."""
    (left, right), (low, high) = goal.args, equation.conclusion.args
    return rearranged(goal, equation, forms.collected((right - left) / (high - low)))


def _by_gamma(approach: Approach, term: Term, precision: int) -> Expansion:
    return by_equation(approach, as_gamma(term), precision)


def _polygamma(approach: Approach, term: Term, precision: int) -> Expansion:
    order, u = term.args
    end = destination(approach, u)
    if end == 1:
        found = _enveloped(approach, int(order.data) + 1, u, precision)
        sign = ONE if found.term is term else -ONE
        parts = [(monomial, sign * c) for monomial, c in found.parts]
        rest = lambda: [found.remainder if sign is ONE else -found.remainder]  # noqa: E731
        return Expansion(approach, term, parts, precision, [found.error], rest)
    if end is ZERO:
        step = gamma_law("polygamma recurrence", order, u)
        value = term + step.conclusion.args[0] - step.conclusion.args[1]
        return equal(
            approach,
            term,
            forms.collected(value),
            precision,
            partial(_solved, eq(term, value), step),
        )
    return smooth(approach, term, precision)


def _erf(approach: Approach, term: Term, precision: int) -> Expansion:
    end = destination(approach, term.args[0])
    if isinstance(end, Term):
        return smooth(approach, term, precision)
    name = (
        "erf by erfc" if term.op == "erf" else "erfc by uppergamma" if end > 0 else "erfc reflects"
    )
    return by_equation(approach, special_law(name, *term.args), precision)


def _uppergamma(approach: Approach, term: Term, precision: int) -> Expansion:
    """Integrate by parts, as often as the precision asks, and bound what is left."""
    a, u = term.args
    need(not approach.moves(a))
    if destination(approach, u) != 1:
        return smooth(approach, term, precision)

    def ends() -> tuple[Theorem, Theorem]:
        return special_law("uppergamma is positive", a, u), lemma("gamma's tail", a, u)

    if not precision:
        return between(approach, term, (ZERO, 2 * u ** (a - 1) * exp(-u)), 1, ends)
    step = special_law("uppergamma recurrence", a, u)
    later = _uppergamma(approach, build("uppergamma", a - 1, u), precision - 1)
    rest = multiplied((a - 1) * later.term, approach.expand(a - 1, 1), later, precision)
    first = approach.expand(u ** (a - 1) * exp(-u), precision)
    found = added(approach, step.conclusion.args[1], [first, rest], precision)
    return renamed(term, found, lambda: step)


def _lambertw(approach: Approach, term: Term, precision: int) -> Expansion:
    """W = log(u) - log(W), so each bound on W gives a better one on the other side."""
    (u,) = term.args
    if destination(approach, u) != 1:
        return smooth(approach, term, precision)
    steps, end = [lemma("lambertw is large", u)], ONE
    for turn in range(precision + 1):
        steps.append(lemma(f"lambertw from {'above' if turn % 2 else 'below'}", u, end))
        end = log(u) - log(end)

    def sides() -> list[Theorem]:
        for step in steps:
            approach.keep(step)
        return pair

    pair = sorted(steps[-2:], key=lambda step: step.conclusion.args[0] is term)
    ends = pair[0].conclusion.args[0], pair[1].conclusion.args[1]
    return between(approach, term, ends, precision, sides)


def _zeta(approach: Approach, term: Term, precision: int) -> Expansion:
    order, s = term.args
    end = destination(approach, s)
    if order is not ZERO or (end != 1 and end is not ONE):
        return smooth(approach, term, precision)
    if end is ONE:
        known = textbook("zeta near its pole", a=s)
        return within(approach, term, known, precision)
    count = number(precision + 2)
    pair = [special_law("zeta by Euler and Maclaurin", s, count, m) for m in (ZERO, ONE)]
    ends = pair[0].conclusion.args[0], pair[1].conclusion.args[1]
    return between(approach, term, ends, precision, lambda: pair)


RULES: dict[str, Rule] = {
    **ELEMENTARY,
    "log": _log,
    "gamma": _gamma,
    "factorial": _by_gamma,
    "loggamma": by_law(gamma_law, "loggamma as log"),
    "binomial": _by_gamma,
    "polygamma": _polygamma,
    "erf": _erf,
    "erfc": _erf,
    "uppergamma": _uppergamma,
    "lambertw": _lambertw,
    "zeta": _zeta,
}
