"""Functions of whole sequences, as McDiarmid's inequality needs them."""

import pytest
from sympy import Lambda

from gtproofs.claims.runs import Run
from gtproofs.derivations.lemmas.functions import X, c, f, g, i, k, mcdiarmid, n, t, x, y
from gtproofs.derive import Eq, ForAll, Independent, Le, claim
from gtproofs.errors import InputError
from gtproofs.refuter.testing import Tester
from gtproofs.syntax.notation import to_term
from gtproofs.syntax.translation import instantiation
from gtproofs.typeset.text import text


def test_a_sequence_is_printed_as_its_name():
    assert text(to_term(f(x))) == "f(x)" and text(to_term(g(k, X))) == "g(k, X)"


def test_what_is_neither_a_sequence_nor_whole_is_refused():
    with pytest.raises(InputError, match="sequences and integers"):
        to_term(f(t))
    with pytest.raises(InputError, match="Lambda of a sequence"):
        instantiation(f, x[1])


def test_conditions_that_no_constant_meets_have_no_example():
    met, unmet = (to_term(ForAll([x, y], Le(f(x), f(y) + gap))) for gap in (1, -1))
    assert Tester([], [met, to_term(t > 0)]).example()
    assert not Tester([], [unmet]).example()


def test_a_bound_on_the_differences_that_is_too_small_is_named():
    values = {f: Lambda(x, x[1]), c: Lambda(k, 1), n: 1}
    where = [Independent(X[i]), t > 0]
    stated = claim(
        "mine.first",
        "Unbounded",
        Eq(t, t),
        where,
        proof=lambda p: p.have(Eq(t, t), by=mcdiarmid.at(values)),
    )
    assert "for the condition" in Run().attempt(stated).steps[0].failure
