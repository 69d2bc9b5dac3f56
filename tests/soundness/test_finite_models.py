"""Random derivations by the logical rules, checked in a world with three numbers.

These rules know no arithmetic, so they must hold there too, where a quantifier can be evaluated.
Capture, or an undefined term put for a variable, would show. GTPROOFS_FUZZ=50 runs longer.
"""

import os
from collections import Counter
from contextlib import suppress
from functools import cache
from inspect import signature
from itertools import product
from operator import eq, le, lt, ne
from random import Random

import pytest

from gtproofs.kernel import connectives, logic, theorems
from gtproofs.kernel.connectives import define, exists, forall, implies
from gtproofs.kernel.terms import (
    PARTIAL,
    PROPOSITION,
    REAL,
    TOTAL,
    Signature,
    bind,
    body_at,
    build,
    defined,
    function_of,
    is_proposition,
    number,
    sort_of,
    substitute,
    subterms,
    variable,
    variable_of,
)
from gtproofs.kernel.theorems import RULES, Refused

ROUNDS = int(os.environ.get("GTPROOFS_FUZZ", "1"))
NUMBERS = (0, 1, 2)
COMPARISONS = {"lt": lt, "le": le, "eq": eq, "ne": ne}
NAMES = [name for name, rule in RULES.items() if rule.__module__ == connectives.__name__]
NAMES += [rule.__name__ for rule in (theorems.cut, theorems.instantiate, logic.cases)]
NAMES += [rule.__name__ for rule in (logic.rewrite, logic.restate)]
x, y, z = map(variable, "xyz")
f, g, A = (
    variable_of(name, Signature((REAL,), result))
    for name, result in zip("fgA", (PARTIAL, TOTAL, PROPOSITION), strict=True)
)
exceeded = define("exceeded", [x], exists(y, build("lt", x, y)))


@cache
def values_of(sort):
    """A function is a table, whose last entry is its value at an undefined argument."""
    if sort == REAL:
        return NUMBERS
    results = {PARTIAL: (*NUMBERS, None), TOTAL: NUMBERS, PROPOSITION: (False, True)}[sort.result]
    at_undefined = (0, None) if sort.result != PROPOSITION else results
    return [(*table, last) for table in product(results, repeat=3) for last in at_undefined]


def meaning(term, free, bound=()):
    """None stands for undefined."""
    op, args = term.op, term.args

    def of(part):
        return meaning(part, free, bound)

    def at(value):
        return meaning(args[0].args[0], free, (value, *bound))

    if op in ("forall", "exists"):
        return (all if op == "forall" else any)(map(at, values_of(args[0].data[0])))
    if op == "the":
        found = list(filter(at, NUMBERS))
        return found[0] if len(found) == 1 else None
    if op == "named":
        return meaning(term.data.meaning.args[0], {}, (of(args[0]),))
    if op == "apply":
        return of(args[0])[3 if (place := of(args[1])) is None else place]
    if not args and op not in ("and", "or"):
        return (
            int(term.data.p) if op == "num" else bound[term.data[0]] if term.loose else free[term]
        )
    parts = list(map(of, args))
    if op in COMPARISONS:
        return None not in parts and COMPARISONS[op](*parts)
    if op in ("and", "or", "implies"):
        return all(parts) if op == "and" else any(parts) if op == "or" else parts[0] <= parts[1]
    return parts[0] is not None if op == "defined" else int(parts[0])


def quantity(random, depth=2):
    if depth == 0 or random.random() < 0.55:
        return random.choice([x, x, y, y, z, number(random.choice(NUMBERS))])
    if random.random() < 0.6:
        return random.choice((f, f, g))(quantity(random, depth - 1))
    inner = proposition(random, depth - 1)
    return random.choice([build("indicator", inner), bind("the", (random.choice((x, y)),), inner)])


def proposition(random, depth=2):
    a, b = quantity(random, depth), quantity(random, depth)
    if depth == 0 or random.random() < 0.3:
        compared = build(random.choice([*COMPARISONS, "eq"]), a, b)
        return random.choice([compared, compared, compared, defined(a), A(a), exceeded(a)])
    p, q = proposition(random, depth - 1), proposition(random, depth - 1)
    joined = [build(op, p, q) for op in ("and", "or", "implies")]
    return random.choice(
        [*joined, *[each(random.choice((x, y, A)), p) for each in (forall, exists)]]
    )


def inputs_for(random, name, known):
    """Mostly parts of what is known, so that they fit one another."""
    theorem = random.choice(known[-5:])
    stated = [theorem.conclusion, *sorted(theorem.hypotheses, key=hash)]
    whole = random.choice([*stated, proposition(random)])
    parts = [p for p in subterms(whole) if not p.loose and p.sort in (REAL, PROPOSITION)]
    described = bind("the", (x,), whole)
    name_of = random.choice((x, y, z, A))
    if name == "instantiate":
        old = random.choice(sorted(whole.free, key=hash) or [x])
        new = proposition(random, 1) if old is A else random.choice((f(y), quantity(random)))
        return theorem, ((old, new if old.sort == REAL else function_of(x, new)),)
    if name in ("described", "unique"):
        return (described, name_of)[: len(signature(RULES[name]).parameters)]
    if name in ("rewrite", "restate"):
        equation = build("eq", random.choice([*filter(_is_number, parts), x]), quantity(random))
        changed = substitute(whole, dict([equation.args]))
        return (quantity(random), equation) if name == "rewrite" else (changed, whole, equation)
    by_name = {"variable": name_of, "names": "exceeded", "holds": random.random() < 0.5}
    other, bound = proposition(random, 1), random.choice((name_of, x))
    by_name |= {"part": random.choice([whole, *parts]), "goal": other, "theorem": theorem}
    by_name |= {"universal": forall(bound, whole), "existential": exists(bound, whole)}
    by_name |= {"conjunction": build("and", whole, other), "disjunction": build("or", other, whole)}
    by_name |= {"lemmas": random.choice(known), "if_true": theorem, "if_false": theorem}
    return tuple(by_name.get(each, whole) for each in signature(RULES[name]).parameters)


def _is_number(term):
    return not is_proposition(term)


def check(random, hypotheses, conclusion):
    """How many random assignments met the hypotheses. Each must meet the conclusion."""
    names, met = sorted(conclusion.free.union(*[h.free for h in hypotheses]), key=hash), 0
    for _ in range(12):
        free = {name: random.choice(values_of(sort_of(name))) for name in names}
        if all(meaning(h, free) for h in hypotheses):
            assert meaning(conclusion, free), (hypotheses, conclusion, free)
            met += 1
    return met


def size(theorem):
    return len(list(subterms(theorem.conclusion, *theorem.hypotheses)))


def derive(seed, steps):
    random, met = Random(seed), Counter()
    known = [theorems.assume(proposition(random))]
    for name in random.choices([*NAMES, *["instantiate", "specialise", "exhibit"] * 3], k=steps):
        if random.random() < 0.2:
            known.append(theorems.assume(proposition(random)))
        with suppress(Refused, ValueError, LookupError):
            theorem = RULES[name](*inputs_for(random, name, known))
            if size(theorem) < 40:
                met[name] += check(random, theorem.hypotheses, theorem.conclusion)
                known.append(theorem)
    return met


def test_every_derived_theorem_is_valid():
    met = sum((derive(seed, 1500) for seed in range(ROUNDS)), Counter())
    assert set(met) == set(NAMES)


@pytest.mark.parametrize("guard", [(connectives, "require"), (theorems, "conditions_for")])
def test_a_rule_without_its_side_conditions_would_be_noticed(guard, monkeypatch):
    monkeypatch.setattr(*guard, lambda *inputs: [])
    with pytest.raises(AssertionError):
        for seed in range(9):
            derive(seed, 1500)


def test_a_quantifier_does_not_range_over_undefined_terms():
    universal = forall(x, defined(x))
    with pytest.raises(AssertionError):
        for seed in range(9):
            check(Random(seed), [], implies(universal, body_at(universal, f(y))))
