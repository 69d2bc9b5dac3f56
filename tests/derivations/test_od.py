"""The checker cannot test a claim about a rate, so the explicit bounds are tried here in floats."""

import numpy as np
import pytest
import sympy
from scipy.special import zeta

from gtproofs import check
from gtproofs.claims.definitions import LAWS
from gtproofs.derivations.od import converse, geometric, power_laws, remarks
from gtproofs.derive import (
    F,
    Le,
    Lt,
    Mean,
    PowerLaw,
    Uniform,
    by_definition,
    claim,
    integers,
    lower_rate,
)
from gtproofs.errors import InputError

PLACES = np.arange(1, 200_001.0)
LEVELS = np.geomspace(1e-5, 0.2, 23)


def power_law(s):
    """Its largest probabilities, and the mass of the rest."""
    return PLACES**-s / zeta(s), zeta(s, len(PLACES) + 1) / zeta(s)


def geometric_law(q):
    return q * (1 - q) ** (PLACES[:2000] - 1), 0


def holds(relation, law, **values):
    """Whether it holds whatever part of the unlisted mass is missed."""
    p, rest = law
    stated = relation.xreplace({v: values[v.name] for v in relation.free_symbols})
    accrued = {f: p[p <= float(f.args[0])].sum() + rest for f in stated.atoms(F)}
    missed = (p * (1 - p) ** values.get("n", 0)).sum()
    return all(
        stated.xreplace(accrued | dict.fromkeys(stated.atoms(Mean), mean)).doit() is sympy.true
        for mean in (missed, missed + rest)
    )


@pytest.mark.parametrize("s", [1.2, 2, 3])
def test_the_envelope_of_a_power_law(s):
    law = power_law(s)
    for relation in power_laws.envelope.statement:
        assert all(holds(relation, law, s=s, x=x) for x in LEVELS)


def test_the_papers_power_law_is_within_x_of_its_approximation():
    law = power_law(2)
    for relation in power_laws.example.statement[:2]:
        assert all(holds(relation, law, x=x) for x in LEVELS)
        assert not holds(relation.negated, law, x=0.01)


@pytest.mark.parametrize("s", [8 / 7, 2])
def test_the_means_that_the_converse_keeps_apart(s):
    law = power_law(s)
    for relation in converse.means.statement:
        assert all(holds(relation, law, rho=1 - 1 / s, n=n) for n in (1, 30, 10**4))


@pytest.mark.parametrize("q", [0.21, 0.5, 0.9])
def test_the_geometric_bounds(q):
    law = geometric_law(q)
    for bound in (geometric.floor, geometric.ceiling):
        assert all(holds(*bound.statement, law, q=q, x=x) for x in LEVELS)
    for bound in (remarks.logarithmic, remarks.sharp):
        assert all(holds(*bound.statement, law, gamma=1 / q, x_0=1, n=n) for n in (4, 100, 10**6))


def test_an_unknown_definition_lists_the_known_ones():
    with pytest.raises(InputError, match="'whole mass'"):
        by_definition("mass")


@pytest.mark.parametrize("name", LAWS)
def test_every_definition_is_cited_from_a_certificate(name):
    theorems = by_definition(name, *[integers("m")] * len(LAWS[name][1].split()))
    assert theorems
    assert not any(theorem.assumes for theorem in theorems)


@pytest.mark.parametrize("formulas", [(), (1, 2), (sympy.Rational(1, 2),)])
def test_a_tail_takes_one_whole_place(formulas):
    with pytest.raises(InputError, match="'tail'"):
        by_definition("tail", *formulas)


@pytest.mark.parametrize(
    ("law", "verdict"),
    [
        (Uniform(integers("m")), "undecided"),
        (PowerLaw(3), "undecided"),
        (PowerLaw(sympy.Rational(3, 2)), "proved"),
    ],
)
def test_a_condition_on_a_rate_must_be_met_by_the_law(law, verdict):
    slow = claim("mine.slow", "Slow", Le(lower_rate, 1), [law, Lt(lower_rate, sympy.S.Half)])
    assert check(slow)["mine.slow"].verdict == verdict
