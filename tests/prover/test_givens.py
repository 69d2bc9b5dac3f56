"""The tool in which long lemmas are written, and the certificates of those lemmas."""

from inspect import unwrap

import pytest

from gtproofs.errors import InputError
from gtproofs.kernel.connectives import forall
from gtproofs.kernel.terms import SEQUENCE, bind, eq, le, variable, variable_of
from gtproofs.prover.concentration import coordinates, functions, spread, sums
from gtproofs.prover.givens import Given
from gtproofs.prover.search import Stuck
from gtproofs.prover.shipped import shipped_lemma

i, n = (variable(name, integer=True) for name in "in")
s = variable_of("s", SEQUENCE)
SIGNS = forall(i, le(0, s(i)), le(1, i))


def total(body, end=n):
    return bind("sum", (i,), body, 1, end)


def test_spelling_does_not_matter():
    goal = eq(total(s(2 * (i + 1)), n + 1 - n + n), total(s(2 + 2 * i), 1 + n))
    assert Given().always(SIGNS).prove(goal).establishes(goal, [SIGNS])


def test_side_conditions_are_proved_and_not_assumed():
    goal = le(total(s(i)), total(2 * s(i)))
    assert Given().always(SIGNS).termwise(goal, i).establishes(goal, [SIGNS])
    with pytest.raises(Stuck, match="not known to be defined"):
        Given().always(SIGNS).termwise(eq(total(s(i - 1)), total(s(-1 + i))), i)


def test_a_false_line_is_reported():
    with pytest.raises(Stuck, match="did not follow"):
        Given().always(SIGNS).termwise(le(total(2 * s(i)), total(s(i))), i)


@pytest.mark.parametrize(
    "lemma",
    [sums.binomial_powers, spread.one_more_count, coordinates.sub_gaussian, functions.efron_stein],
)
def test_the_written_proof_gives_what_its_certificate_does(lemma):
    assert unwrap(lemma)().establishes(lemma().conclusion, lemma().hypotheses)


@pytest.mark.parametrize("name", ["functions.nothing", "", "../library/means/lemma.am_gm"])
def test_an_unknown_lemma_is_refused(name):
    with pytest.raises(InputError, match="no shipped lemma"):
        shipped_lemma(name)
