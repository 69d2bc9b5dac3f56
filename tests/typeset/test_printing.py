import importlib
import re
from xml.etree import ElementTree

import pytest
from sympy import Piecewise, exp

from gtproofs.claims import describing
from gtproofs.derive import Claim, Le, Mass, Mean, Phi, claim, define, integers, reals
from gtproofs.kernel import definitions
from gtproofs.kernel.connectives import define as abbreviate
from gtproofs.kernel.connectives import forall, unfolded
from gtproofs.kernel.operators import OPERATORS
from gtproofs.kernel.terms import FUNCTION, build, function_of, le, subterms, variable, variable_of
from gtproofs.logic.sampling import kind
from gtproofs.syntax.notation import to_term
from gtproofs.syntax.parsing import parse_relations
from gtproofs.syntax.translation import Translator
from gtproofs.typeset.boxes import source, symbol
from gtproofs.typeset.latex import latex
from gtproofs.typeset.mathml import mathml
from gtproofs.typeset.table import DISPLAYS, LOOKS
from gtproofs.typeset.templates import composed, template
from gtproofs.typeset.text import text

n, x = integers("n"), reals("x")
t, f = variable("t"), variable_of("f", FUNCTION)


def parsed(markup):
    quoted = re.sub(r"(\w+)=([\w.]+)(?=[ >])", r'\1="\2"', markup)
    return ElementTree.fromstring(f"<div>{quoted}</div>")


@pytest.mark.parametrize("op", sorted(set(OPERATORS) - {"add", "mul"}))
def test_each_operator_is_printed_so_that_it_reads_back(op):
    term = le(build(op, *[1, t][2 - OPERATORS[op].arity :]), t)
    assert parse_relations(text(term)) == [term]
    assert latex(term).endswith(r"\leq t")


def test_each_display_makes_well_formed_mathml():
    children = {"msub": 2, "msup": 2, "mfrac": 2, "mover": 2, "munder": 2, "msubsup": 3}
    for display in DISPLAYS.values():
        row = composed(display.latex, *[(symbol("<"), symbol("y"))] * 4)
        for element in parsed(mathml(row)).iter():
            assert len(element) == children.get(element.tag, len(element)), display


def test_what_only_borrows_one_of_our_names_is_not_printed_like_it():
    square = function_of(t, t**2)
    assert text(definitions.supremum(function_of(t, le(0, t)), square)).startswith("supremum(")
    for name in ("mean", "limit", "exp", "E", "series", "Phi"):
        borrowed = abbreviate(name, [f], f(0))(square)
        assert text(borrowed) == f'"{name}"(t -> t^2)'
        assert latex(borrowed).startswith(rf"\text{{‘{name}’}}")
    assert text(le(3, variable("Pi"))) == '3 <= "Pi"'
    assert describing.formula(define("mine", [x], x, r"\exp(#1)")(x)).latex == r"\mathrm{mine}(x)"


def test_a_bound_name_captures_nothing():
    assert text(forall(variable("u"), le(t, variable("u")))) == "t <= x for all real x"


@pytest.mark.parametrize(
    "broken", [r"\input{#1}", "{#1", "#1}", "$#1", "#1 % x", "#1^a^b", r"\frac#1"]
)
def test_a_template_that_is_not_mathematics_gives_way_to_the_name(broken):
    assert template(broken) is None
    assert describing.formula(define("g", [x], x, broken)(x)).latex == "g(x)"


def test_a_template_keeps_its_look():
    look = r"\widehat{\mathcal{R}}_{n}^{\ast}\left|\tfrac{1}{2}\right|"
    assert source(template(look)) == look


def test_typed_text_keeps_its_order_and_decimals():
    made = claim("a", "", "x/n*2.5 + 1 >= 1 + x", "1 <= n")
    shown = describing.relations([*made.statement, *made.where])
    assert [each.text for each in shown] == ["2.5*x/n + 1 >= 1 + x", "1 <= n"]


def test_a_definition_shows_the_variables_that_it_hides_only_when_they_change():
    risk = define("risk", [n], Mean((Mass(n, 0) - x * Phi(n, 1)) ** 2))
    assert describing.formula(risk(n)).text == "risk(n)"
    (binding,) = describing.definitions([risk(n)])
    assert str(binding) == "risk(n) = E[(M_0 - x*Phi_1)^2]"
    named = Translator(keeps_names=True).term(risk(n))
    changed = named.data(*[t if arg is to_term(x) else arg for arg in named.args])
    assert text(changed) == "[risk(n) with x -> t]"


def test_what_is_shown_unfolds_to_what_is_checked():
    step = define("step", [x], Piecewise((exp(x), x > 0), (0, True)))
    formulas = [Le(step(step(x + 1)), n)]
    for module in ("theorem6", "theorem8", "gt_risk"):
        entries = vars(importlib.import_module(f"derivations.painsky.{module}")).values()
        claims = [entry for entry in entries if isinstance(entry, Claim)]
        formulas += [each for made in claims for each in (*made.statement, *made.where)]
    compared = 0
    for formula in formulas:
        term = Translator(keeps_names=True).term(formula)
        while names := [p.data.name for p in subterms(term) if p.op == "named" and is_own(p.data)]:
            term = unfolded(term, names)
        if not any(kind(part) in ("symbols", "pairs") for part in subterms(term)):
            assert term is to_term(formula)
            compared += 1
    assert compared > 50


def is_own(definition):
    return definition in LOOKS and LOOKS[definition].written is not None
