"""Standard bounds on functions, and the intervals on which they are monotone.

The tables are only suggestions. The search proves an entry when it first uses it.
"""

from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

from gtproofs.kernel.algebra import combination, gap
from gtproofs.kernel.definedness import necessary_conditions
from gtproofs.kernel.fractions import is_root
from gtproofs.kernel.terms import HALF, ONE, PI, ZERO, Term, build, le, lt, substitute, variable
from gtproofs.kernel.theorems import Theorem, instantiate
from gtproofs.prover import forms
from gtproofs.prover.algebra.splitting import deepening, is_open, split
from gtproofs.prover.context import Context, Failed, attempt, need
from gtproofs.prover.polynomials import algebraic

_MOST_FUNCTIONS, _MOST_CHOICES, _TRIED = 4, 100, 2
u, v = variable("u"), variable("v")


class Bound(NamedTuple):
    """A function of u, or of u and v, is at least `value` if `side` is 1, and else at most."""

    side: int
    value: Term
    conditions: tuple[Term, ...] = ()


def _odd(*bounds: Bound) -> list[Bound]:
    """The bounds of an odd function for u >= 0, with their mirror images."""
    return [Bound(s * b.side, b.value, (le(0, s * u),)) for b in bounds for s in (1, -1)]


# The Gauss-Radau rules for the integral of 1/u, which err on one side for all u > 0.
_BELOW_LOG = [
    1 - 1 / u,
    (u - 1) * (5 * u + 1) / (2 * u * (u + 2)),
    (u - 1) * (10 * u**2 + 19 * u + 1) / (3 * u * (u**2 + 6 * u + 3)),
]
_BELL, _ROOT_PI = build("exp", -(u**2)), PI**HALF
_WITHIN_ONE = [Bound(1, -ONE), Bound(-1, ONE)]
_UNIT = (le(0, v), le(v, 1))
BOUNDS: dict[str, list[Bound]] = {  # the simplest first
    "log": [
        Bound(side, side * substitute(value, {u: u**side}), (lt(0, u),))
        for value in _BELOW_LOG
        for side in (1, -1)
    ],
    "exp": [
        Bound(1, 1 + u),
        Bound(-1, 1 / (1 - u), (lt(u, 1),)),
        Bound(-1, 1 + u + u**2, (le(u, 1),)),
        Bound(1, 1 + u + u**2 / 2, (le(0, u),)),
        Bound(-1, 1 + u + u**2 / 2, (le(u, 0),)),
        Bound(1, 1 + u + u**2 / 2 + u**3 / 6),
        Bound(-1, 1 + u + u**2 / (2 - 2 * u / 3), (lt(u, 3),)),
    ],
    "pow": [
        Bound(1, ZERO, (lt(0, u),)),
        Bound(1, ONE, (le(1, u), le(0, v))),
        Bound(-1, 1 + v * (u - 1), (lt(0, u), *_UNIT)),
        Bound(-1, build("exp", v * (u - 1)), (le(0, u), le(0, v))),
        Bound(1, u / (u + v - u * v), (lt(0, u), *_UNIT)),
        Bound(1, 1 + v * (u - 1), (lt(0, u), le(1, v))),
        Bound(1, 1 + v * (u - 1), (lt(0, u), le(v, 0))),
    ],
    "sin": [
        *_WITHIN_ONE,
        *_odd(Bound(-1, u), Bound(1, u - u**3 / 6), Bound(-1, u - u**3 / 6 + u**5 / 120)),
    ],
    "cos": [*_WITHIN_ONE, Bound(1, 1 - u**2 / 2), Bound(-1, 1 - u**2 / 2 + u**4 / 24)],
    "erf": [
        *_odd(Bound(1, ZERO), Bound(-1, 2 * u / _ROOT_PI), Bound(1, 1 - _BELL)),
        *_WITHIN_ONE,
    ],
    "erfc": [
        Bound(-1, _BELL, (le(0, u),)),
        Bound(-1, _BELL / (_ROOT_PI * u), (lt(0, u),)),
        Bound(1, 2 * u * _BELL / (_ROOT_PI * (2 * u**2 + 1)), (le(0, u),)),
    ],
    "atan": _odd(Bound(-1, u), Bound(1, 3 * u / (3 + u**2))),
}
_MONOTONE: dict[str, list[tuple[int, Term | None, Term | None]]] = {  # the direction and the ends
    "sin": [(1, -PI / 2, PI / 2), (-1, PI / 2, 3 * PI / 2)],
    "cos": [(-1, ZERO, PI), (1, -PI, ZERO)],
    "atan": [(1, None, None)],
    "erfc": [(-1, None, None)],
    "lambertw": [(1, ZERO, None)],
    "gamma": [(1, 3 * ONE / 2, None)],
    "polygamma": [(1, None, None), (-1, None, None)],
}


class _Choice(NamedTuple):
    """A bound, and the arguments at which it is used."""

    function: Term
    bound: Bound

    def at(self, term: Term) -> Term:
        return substitute(term, dict(zip((u, v), self.function.args, strict=False)))

    @property
    def conditions(self) -> list[Term]:
        return list(map(self.at, self.bound.conditions))


def by_simpler_bounds(context: Context, goal: Term, effort: int) -> Theorem:
    """In several variables, put rational bounds for the functions, as weak as the probes allow."""
    need(len(goal.variables) > 1 and not forms.is_opaque(goal))
    functions = [a for a in forms.outer_atoms(gap(goal)) if a.variables and a.op in BOUNDS]
    functions = [function for function in functions if not is_root(function)]
    need(0 < len(functions) <= _MOST_FUNCTIONS)
    options = [_choices(context, gap(goal), function) for function in functions]
    ranked = sorted(product(*map(enumerate, options)), key=lambda pairs: sum(i for i, _ in pairs))
    chosen = ([choice for _, choice in pairs] for pairs in ranked[:_MOST_CHOICES])
    likely = (each for each in chosen if context.is_plausible(_bounded(goal, each)))
    for choices in islice(likely, _TRIED):
        if theorem := attempt(_replaced, context, goal, choices, effort):
            return theorem
    # The bounds of a power change sides where its base or exponent is 1.
    for power in (function for function in functions if function.op == "pow" and effort > 2):
        for case in (lt(argument, 1) for argument in power.args):
            if forms.is_linear(case) and is_open(context, case):
                return split(context, case, goal, effort)
    raise Failed


def _weight(term: Term, function: Term) -> Term:
    """The coefficient of the function, in which the term must be linear."""
    above, below = forms.fraction(term)
    need(not forms.occurs(function, below) and function in forms.atoms(above))
    return forms.collected(need(forms.solved_for(above, function))[0] / below)


def _choices(context: Context, term: Term, function: Term) -> list[_Choice]:
    weight = _weight(term, function)
    sides = [side for side in (1, -1) if not context.counterexample(le(0, side * weight))]
    choices = [_Choice(function, bound) for bound in BOUNDS[function.op] if bound.side in sides]
    return [c for c in choices if not any(map(context.counterexample, c.conditions))]


def _bounded(goal: Term, choices: Sequence[_Choice]) -> Term:
    values = {choice.function: choice.at(choice.bound.value) for choice in choices}
    return build(goal.op, 0, substitute(gap(goal), values))


def _replaced(context: Context, goal: Term, choices: Sequence[_Choice], effort: int) -> Theorem:
    weights, rest = [], gap(goal)
    for choice in choices:
        weight = le(0, choice.bound.side * _weight(rest, choice.function))
        weights.append(deepening(context, weight, effort - 1))
        rest = substitute(rest, {choice.function: choice.at(choice.bound.value)})
    remaining = build(goal.op, 0, rest)
    proof = algebraic.outright(context, remaining, 1) or deepening(context, remaining, effort)
    lemmas = [_proved(context, choice) for choice in choices]
    rows = [(w.conclusion, lemma.conclusion) for w, lemma in zip(weights, lemmas, strict=True)]
    return context.close(combination(goal, (proof.conclusion,), *rows), proof, *weights, *lemmas)


def _proved(context: Context, choice: _Choice) -> Theorem:
    bound, pairs = choice.bound, tuple(zip((u, v), choice.function.args, strict=False))
    function = build(choice.function.op, *[name for name, _ in pairs])
    claim = le(*(bound.value, function)[:: bound.side])
    return context.close(instantiate(deepening(context.under(bound.conditions), claim, 2), pairs))


def by_monotone_function(context: Context, goal: Term, effort: int) -> Theorem:
    """Compare the values of one function at two arguments by comparing the arguments."""
    row = forms.coefficients(goal.args[1])
    need(sorted(row.values()) == [-1, 1])
    low, high = sorted(row, key=row.__getitem__)
    need(low.op == high.op and low.op in _MONOTONE and low.args[:-1] == high.args[:-1])
    need({low.args[-1], high.args[-1]} != {u, v})  # that is the lemma itself
    pairs = ((u, low.args[-1]), (v, high.args[-1]))
    claim = build(goal.op, *[build(low.op, *low.args[:-1], name) for name in (u, v)])
    for conditions in _monotone_conditions(claim):
        inner = context.under(conditions)
        wanted = [substitute(condition, dict(pairs)) for condition in conditions]
        if not any(map(context.counterexample, wanted)) and not inner.counterexample(claim):
            known = context.close(instantiate(deepening(inner, claim, 2), pairs))
            return context.close(combination(goal, (known.conclusion,)), known)
    raise Failed


def _monotone_conditions(claim: Term) -> Iterator[list[Term]]:
    domain = [condition for side in claim.args for condition in necessary_conditions(side)]
    for direction, start, end in _MONOTONE[claim.args[0].op]:
        left, right = (u, v)[::direction]
        ends = [le(start, left)] if start else []
        yield [build(claim.op, left, right), *domain, *ends, *([le(right, end)] if end else [])]
