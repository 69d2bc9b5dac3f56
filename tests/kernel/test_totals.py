"""The facts about finite sums, products and maxima, on all short ranges."""

from itertools import product

import pytest

from gtproofs.kernel.balls import Unsettled
from gtproofs.kernel.facts import SOURCES, fact, symbols
from gtproofs.kernel.facts.symbols import i
from gtproofs.kernel.operators import absolute
from gtproofs.kernel.terms import FOLDS, body_at, build, function_of, number, substitute
from gtproofs.kernel.values import Evaluator

NAMES = [name for name in SOURCES if name.split()[0] in (*FOLDS, "empty")]
TERMS = [i, i**2 + 1, 1 / i, 1 - absolute(i), number(2)]


def holds(proposition):
    """Sides that balls cannot tell apart count as equal."""
    op, args = proposition.op, proposition.args
    if op in ("forall", "exists"):
        instances = (holds(body_at(proposition, number(at))) for at in range(-5, 6))
        return all(instances) if op == "forall" else any(instances)
    try:
        return Evaluator({}).is_true(proposition)
    except Unsettled:
        return op == "eq" and Evaluator({}).is_true(
            build("lt", absolute(args[0] - args[1]), number(1) / 10**9)
        )


@pytest.mark.parametrize("name", NAMES)
def test_a_fact_holds_wherever_its_conditions_do(name):
    theorem, met = fact(name), 0
    free = theorem.conclusion.free.union(*[h.free for h in theorem.hypotheses])
    choices = {symbols.s: TERMS, symbols.t: TERMS[1:3], symbols.a: [-2, 0], symbols.b: [3]}
    choices |= {symbols.m: [-1, 1], symbols.n: [-2, 0, 2], symbols.k: [-2, 0, 1], i: [0, 1]}
    names = sorted(free, key=hash)
    for values in product(*map(choices.__getitem__, names)):
        point = {
            name: function_of(i, value) if name.op == "function" else number(value)
            for name, value in zip(names, values, strict=True)
        }
        if all(holds(substitute(h, point)) for h in theorem.hypotheses):
            met += 1
            assert holds(substitute(theorem.conclusion, point)), point
    assert met
