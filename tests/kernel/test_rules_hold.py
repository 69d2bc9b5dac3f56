"""Whatever a rule is handed, its conclusion is true wherever its hypotheses are.

The inputs are random, or mutated from real proofs. GTPROOFS_FUZZ=50 tries fifty times as many.
"""

import os
from collections import Counter, defaultdict
from contextlib import suppress
from inspect import signature
from itertools import product
from random import Random
from typing import get_origin

import pytest
from flint import ctx, fmpq

from gtproofs.checking.targets import select
from gtproofs.claims.runs import Run
from gtproofs.kernel.balls import Undefined, Unsettled
from gtproofs.kernel.certificates import load_rules
from gtproofs.kernel.laws import ELEMENTARY_LAWS, GAMMA_LAWS, SPECIAL_LAWS
from gtproofs.kernel.operators import UNARY
from gtproofs.kernel.terms import (
    COMPARISONS,
    ONE,
    PI,
    TOTAL,
    ZERO,
    Signature,
    Term,
    bind,
    build,
    defined,
    eq,
    function_of,
    le,
    number,
    substitute,
    subterms,
    variable,
    variable_of,
)
from gtproofs.kernel.theorems import RULES, Refused, Theorem, assume, in_order, instantiate
from gtproofs.logic import sampling as notions
from gtproofs.prover.search import find_proof
from gtproofs.refuter.sampling.worlds import Allowance, Function, World, WorldEvaluator, levels_of
from gtproofs.syntax.parsing import parse_statement
from tests.soundness import test_analysis_holds, test_finite_models

load_rules()
ROUNDS = int(os.environ.get("GTPROOFS_FUZZ", "1"))
TRIES, POINTS = 120, 8
x, y, u, v = map(variable, ("x", "y", "p_u", "p_v"))
n, k, j = (variable(name, integer=True) for name in "nkj")
WHOLE = [fmpq(value) for value in (0, 0, 1, 1, 2, 2, 3, 3, 4, -1, -2)]
REAL = WHOLE + [fmpq(*r) for r in ((1, 2), (1, 2), (-1, 2), (1, 3), (3, 2), (1, 100), (99, 100))]
LEVELS = [levels_of(weights) for weights in ([(1, 1)], [(1, 2)], [(1, 3)], [(2, 1), (1, 2)])]
OVER = {notions.over_symbols: (u,), notions.over_pairs: (u, v)}
FUNCTIONS = {"f": Function((x,), 1 - 2 * x)}

STATEMENTS = [
    ("log(1+x) <= x", ["x > -1"], []),
    ("2^n >= n^2", ["n >= 4"], ["n"]),
    ("sqrt(x*y) <= (x+y)/2", ["x >= 0", "y >= 0"], []),
    ("sin(x) + x^x > 0.8", ["1/10 <= x <= 2"], []),
    ("abs(x+y) <= abs(x) + abs(y)", [], []),
    ("binomial(n+1, k) = binomial(n, k)*(n+1)/(n+1-k)", ["0 <= k <= n"], ["n", "k"]),
]
CLAIMS = ["od.mean0", "od.gt.bias", "lemma.robbins_upper", "painsky.eq17.corrected"]
LAWS = {"law": ELEMENTARY_LAWS, "gamma_law": GAMMA_LAWS, "special_law": SPECIAL_LAWS}
# tests/soundness/ has a fuzzer of its own for each of these. An assumption may be false.
ELSEWHERE = {*test_finite_models.NAMES, *test_analysis_holds.RULES, "fact", "has_zero", "postulate"}


def leaf(random):
    return random.choice([x, y, n, k, j, u, PI, *map(number, random.sample(REAL, 4))])


def atom(random):
    return random.choice((notions.phi, notions.mass))(n, random.choice((k, k + 1, j, 0, 1, 2)))


def total(random, depth=2):
    """A binder or a mean, whose body may hold another."""
    body = term(random, depth) + random.choice((0, u, u * v, j, x))
    low, high = (random.choice((0, 1, n, k, j, x, atom(random))) for _ in range(2))
    return random.choice(
        [
            *(op(names, body) for op, names in OVER.items()),
            bind("sum", (j,), body, low, high),
            notions.supremum_between(low, high, function_of(x, body)),
            notions.expectation(body * atom(random)),
            notions.over_symbols(u, bind("sum", (j,), body, low, high)),
            notions.expectation(bind("sum", (j,), body * atom(random), low, high)),
        ]
    )


def term(random, depth=2):
    if depth == 0 or random.random() < 0.3:
        return leaf(random)
    a, b = term(random, depth - 1), term(random, depth - 1)
    op = random.choice([*UNARY, *["add", "mul", "pow", "total"] * 3, *["min", "max", "binomial"]])
    if op == "total":
        choice = build("ite", comparison(random, 0), a, b)
        return random.choice(
            [
                total(random, 0),
                atom(random),
                variable_of("f", Signature(("real",), TOTAL))(a),
                choice,
            ]
        )
    return build(op, a) if op in UNARY else build(op, a, b)


def comparison(random, depth=1):
    return build(random.choice(COMPARISONS), term(random, depth), term(random, depth))


def anything(random):
    return random.choice((leaf, leaf, term, term, comparison, atom, total, total))(random)


def random_inputs(random, name):
    """For a rule that takes terms and literals. Laws are chosen by name."""
    if laws := LAWS.get(name):
        chosen = random.choice(list(laws))
        count = len(signature(laws[chosen]).parameters)
        return chosen, *(term(random, 1) for _ in range(count))
    inputs = []
    for parameter in signature(RULES[name]).parameters.values():
        literal = {int: random.randrange(-1, 3), bool: random.random() < 0.5}
        inputs.append(literal.get(parameter.annotation, anything(random)))
    return tuple(inputs)


def terms_in(item):
    if type(item) is tuple:
        return [found for part in item for found in terms_in(part)]
    return [item] if type(item) is Term else [item.conclusion] if type(item) is Theorem else []


def everywhere(item, old, new):
    """The same change in every input, so that they may still fit one another."""
    if type(item) is tuple:
        return tuple(everywhere(part, old, new) for part in item)
    if type(item) is Theorem:
        with suppress(Refused):
            return instantiate(item, ((old, new),))
        return assume(substitute(item.conclusion, {old: new}))
    return substitute(item, {old: new}) if type(item) is Term else item


def somewhere(random, item):
    """A change in one input, which may be of its type."""
    if type(item) is tuple and item:
        place = random.randrange(len(item))
        changed = [somewhere(random, item[place])] * random.choice((1, 1, 1, 1, 0, 2))
        return (*item[:place], *changed, *item[place + 1 :])
    if type(item) is Theorem:
        return assume(item.conclusion)  # true, but only where it is assumed
    if type(item) is Term and item.op in COMPARISONS and random.random() < 0.5:
        return build(random.choice(COMPARISONS), *random.sample(item.args, 2))
    if type(item) is Term:
        return everywhere(item, part_of(random, item), term(random, 1))
    return random.choice((-1, 0, 1, 2, True, False, leaf(random), -n))


def part_of(random, item):
    parts = [p for p in subterms(*terms_in(item)) if not p.loose and p.sort == "real"]
    return random.choice([*parts, *[part for part in parts if part.variables == {part}] * 3, x])


def mutated(random, inputs):
    for _ in range(random.choice((0, 1, 1, 1, 2))):
        if random.random() < 0.5:
            inputs = everywhere(inputs, part_of(random, inputs), term(random, 1))
        else:
            inputs = somewhere(random, inputs)
    return inputs


def is_true(evaluator, relation):
    try:
        return evaluator.holds(relation)
    except Undefined:
        return False


def tried_at_a_point(random, hypotheses, conclusion):
    """Whether the point met the hypotheses. Fails if the conclusion is certainly not true there."""
    names = sorted(conclusion.variables.union(*[h.variables for h in hypotheses]), key=hash)
    point = {name: random.choice(WHOLE if name.op == "integer" else REAL) for name in names}
    levels = random.choice(LEVELS)
    symbols = [(p, index) for p, size in levels for index in range(size)]
    seen = Counter(random.choices(symbols, k=int(point.get(n, 2))))
    world = World(levels, FUNCTIONS, tuple((p, count) for (p, _), count in seen.items()))
    evaluator = WorldEvaluator(point, world, Allowance(2000))
    with ctx.workprec(96), suppress(Unsettled):
        if all(is_true(evaluator, h) for h in sorted(hypotheses, key=hash)):
            with suppress(Unsettled):
                assert is_true(evaluator, conclusion), (hypotheses, conclusion, point, world)
            return True
    return False


def written_inputs():
    """For the rules that those proofs need not use."""
    claim = le(x, n)
    step = proof_of(le(x, n + 1), claim)
    return {
        "branch_taken": [(build("ite", le(x, y), 1 / x, y), taken) for taken in (True, False)],
        "induct": [(n, ONE, assume(le(x, 1)), step)],
        "above_tangent": [
            (build("exp", x) + x * y + y**2, ((x, ZERO, ONE), (y, ZERO, ONE)), (k, u))
        ],
    }


def proof_of(goal, *hypotheses):
    return find_proof(goal, hypotheses, 60)


@pytest.fixture(scope="module")
def real_inputs():
    """The inputs that each rule was given in some proofs."""
    attempt = Run().attempt
    theorems = [t for item in select(CLAIMS).items for t in attempt(item.entry).theorems]
    for statement in (parse_statement(*typed) for typed in STATEMENTS):
        theorems.append(proof_of(*statement.goals, *statement.hypotheses))
    found = defaultdict(list, written_inputs())
    for theorem in in_order(*theorems):
        found[theorem.rule].append(theorem.inputs)
    return found


@pytest.mark.parametrize("name", sorted(RULES.keys() - ELSEWHERE | {"subdivide"}))
def test_a_rule_concludes_only_what_is_true(name, real_inputs):
    random, met = Random(name), 0
    for _ in range(TRIES * ROUNDS * (5 if name == "law" else 1)):
        try:
            is_real = real_inputs[name] and random.random() < 0.7
            start = random.choice(real_inputs[name]) if is_real else random_inputs(random, name)
            theorem = RULES[name](*(mutated(random, start) if is_real else start))
        except (Refused, ValueError, TypeError, AttributeError, LookupError):
            continue  # `replay` rejects a certificate on any error
        sequent = theorem.hypotheses, theorem.conclusion
        met += sum(tried_at_a_point(random, *sequent) for _ in range(POINTS))
    assert bool(met) == (name != "absurd")


@pytest.mark.parametrize(
    "false",
    [eq(x / x, 1), le(0, x**y), defined(0 * build("log", x)), le(notions.phi(n, 1), n - 1)],
)
def test_a_false_theorem_would_be_noticed(false):
    random = Random(0)
    with pytest.raises(AssertionError):
        for _ in range(200):
            tried_at_a_point(random, [le(1, n)], false)


@pytest.mark.parametrize("name", sorted(RULES))
def test_a_rule_takes_no_input_of_another_type(name):
    """A certificate can put anything anywhere."""
    samples = {Term: x, Theorem: assume(le(x, y)), int: 1, bool: True, str: "x", tuple: (x,)}
    parameters = signature(RULES[name]).parameters.values()
    kinds = [get_origin(each.annotation) or each.annotation for each in parameters]
    for (place, kind), other in product(enumerate(kinds), (Term, Theorem, str, tuple)):
        inputs = [samples[other if at == place else each] for at, each in enumerate(kinds)]
        if other is not kind:
            with pytest.raises(Refused, match="wrong type"):
                RULES[name](*inputs)
