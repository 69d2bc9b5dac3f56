import json

import pytest

from gtproofs.checking.tables import Tables
from gtproofs.kernel import connectives as rules
from gtproofs.kernel.algebra import evaluate, identity
from gtproofs.kernel.certificates import read_steps, read_terms
from gtproofs.kernel.connectives import all_of, any_of, define, exists, forall, negation
from gtproofs.kernel.definedness import needs
from gtproofs.kernel.facts import SOURCES, fact
from gtproofs.kernel.operators import exp, log
from gtproofs.kernel.subdivision import subdivide
from gtproofs.kernel.terms import (
    FUNCTION,
    INTEGER,
    SEQUENCE,
    TOTAL,
    Signature,
    as_argument,
    bind,
    build,
    defined,
    eq,
    function_of,
    le,
    lt,
    number,
    substitute,
    variable,
    variable_of,
)
from gtproofs.kernel.theorems import Refused, assume, instantiate, postulate
from gtproofs.kernel.verdicts import counterexample, require_proved, require_refuted
from gtproofs.logic import deduction, vocabulary

x, y = variable("x"), variable("y")
i, j, n = (variable(name, integer=True) for name in "ijn")
f, s = variable_of("f", FUNCTION), variable_of("s", SEQUENCE)
a = variable_of("a", Signature((INTEGER,), TOTAL))


def total(index, body, high):
    return bind("sum", (index,), body, 1, high)


def test_substituting_a_function_captures_nothing():
    partial_sums = function_of(j, total(i, i * j, j))
    assert substitute(total(i, s(i + n), n), {s: partial_sums}) is total(
        j, total(i, i * (j + n), j + n), n
    )
    assert substitute(forall(y, lt(f(y), x)), {f: function_of(x, x + y)}) is forall(
        variable("z"), lt(variable("z") + y, x)
    )


def test_a_function_of_functions():
    outer = variable_of("F", Signature((SEQUENCE,), "partial"))
    stated = forall(x, lt(outer(function_of(i, i * x)), 0))
    value = function_of(s, total(j, s(j + 1), n))
    assert substitute(stated, {outer: value}) is forall(x, lt(total(j, (j + 1) * x, n), 0))


@pytest.mark.parametrize(
    "make",
    [
        lambda: define("leak", [x], x + y),
        lambda: define("leak", [x], f(x)),
        lambda: build("lambda", build("bound", data=(0, "integer")), data=("real",)),
        lambda: build("ite", all_of(lt(x, 1), lt(y, 1)), 1, 0),
        lambda: build("sum", 1, n, s),
        lambda: build("sum", 1, n, as_argument(f)),
        lambda: build("forall", function_of(x, x)),
        lambda: f + 1,
        lambda: f(x, y),
        lambda: function_of([x, x], x),
        lambda: function_of(x + 1, x),
    ],
)
def test_malformed_terms(make):
    with pytest.raises(ValueError):
        make()


@pytest.mark.parametrize(
    "step",
    [
        lambda: rules.generalise(x, assume(lt(0, x))),
        lambda: rules.generalise(f, assume(lt(0, f(x)))),
        lambda: rules.specialise(forall(i, le(i, i**2)), x),
        lambda: rules.specialise(forall(x, eq(x, x)), 1 / x),
        lambda: rules.specialise(exists(x, lt(0, x)), x),
        lambda: rules.exhibit(exists(a, lt(0, 1)), s),
        lambda: rules.choose(exists(x, lt(0, x)), x, assume(lt(0, x))),
        lambda: rules.choose(exists(x, lt(y, x)), y, assume(lt(0, 0))),
        lambda: rules.conjunct(any_of(lt(0, x), lt(0, y)), lt(0, x)),
        lambda: rules.disjoin(all_of(lt(0, x), lt(0, y)), lt(0, x)),
        lambda: rules.conjoin(any_of(lt(0, x), lt(0, y))),
        lambda: rules.either(all_of(lt(0, x), lt(0, y)), lt(0, x)),
        lambda: rules.modus_ponens(lt(0, x)),
        lambda: rules.described(x),
        lambda: rules.unique(bind("the", (x,), eq(x, 1)), 1 / y),
        lambda: instantiate(assume(lt(0, s(1))), ((s, as_argument(f)),)),
        lambda: evaluate(defined(total(i, 1 / (i - 2), 3))),
        lambda: evaluate(defined(bind("maximum", (i,), i, 1, 0))),
        lambda: evaluate(negation(lt(0, x))),
        lambda: evaluate(lt(0, total(i, total(j, 1, 10**4), 10**9))),
        lambda: fact("Riemann hypothesis"),
    ],
)
def test_refusals(step):
    with pytest.raises(Refused):
        step()


def test_only_a_total_function_is_known_to_be_defined():
    assert not needs(a(n + 1))
    assert needs(a(x)) == {defined(a(x))} and needs(s(n)) == {defined(s(n))}
    instance = instantiate(identity(a(n), a(n)), ((a, function_of(i, 1 / i)),))
    assert instance.hypotheses == {forall(i, defined(1 / i))}


def test_evaluation_of_propositions():
    evaluate(
        all_of(eq(total(i, i, 100), 5050), negation(lt(log(-1), 0)), eq(vocabulary.ceil(exp(1)), 3))
    )
    evaluate(any_of(lt(0, x), eq(vocabulary.minimum(1, 4, function_of(i, (i - 3) ** 2)), 0)))


@pytest.mark.parametrize(
    ("goal", "coordinate", "plan"),
    [
        (lt(0, build("indicator", le(-1, x ** (number(1) / 2)))), x, "b0"),
        (lt(number(-1) / 2, define("hidden", [x], exp(x))(x)), exp(x), "b1"),
    ],
)
def test_subdivision_sees_through_indicators_and_definitions(goal, coordinate, plan):
    with pytest.raises(Refused):
        subdivide(goal, ((coordinate, number(-1), number(1)),), (), plan, 64)


def test_verdicts_need_a_point_of_the_domain():
    goal, point = lt(x, x * x), {x: number(1)}
    wanted = counterexample([goal], [lt(0, x)], point)
    require_refuted([goal], [lt(0, x)], point, evaluate(wanted))
    with pytest.raises(Refused):
        require_refuted([goal], [lt(1, x)], point, evaluate(wanted))
    with pytest.raises(Refused, match="meets the conditions"):
        require_proved([goal], [goal], point, [assume(goal)])


def test_an_assumption_is_never_lost():
    trusted = postulate("cited", forall(x, lt(0, f(x))))
    assert [a.name for a in deduction.instance(trusted, 1).assumes] == ["cited"]


def test_facts_and_definitions_survive_a_certificate():
    laws = [
        assume(law(as_argument(f), *[x] * (len(law.meaning.data) - 1)))
        for law in vocabulary.named_laws().values()
    ]
    theorems, writer = [*map(fact, SOURCES), *laws], Tables()
    places = [writer.step(theorem) for theorem in theorems]
    terms = read_terms(list(map(json.loads, writer.terms)))
    steps = read_steps(list(map(json.loads, writer.steps)), terms)
    assert [steps[place].conclusion for place in places] == [t.conclusion for t in theorems]


def test_derived_rules():
    positive = assume(forall(i, lt(0, a(i)), le(1, i), le(i, n)))
    at_j = deduction.consequence(deduction.instance(positive, j))
    assert at_j.hypotheses == {positive.conclusion, le(1, j), le(j, n)}
    assert deduction.for_all(j, at_j, le(1, j), le(j, n)).conclusion is positive.conclusion
    some = exists(x, lt(0, x), lt(x, 1))
    again = deduction.taking(y, assume(some), deduction.witnessed(some, y))
    assert again.establishes(some, [some])
