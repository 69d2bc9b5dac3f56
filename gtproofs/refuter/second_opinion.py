"""An independent evaluation of a counterexample, in mpmath. No verdict rests on it alone."""

from collections.abc import Callable, Sequence
from typing import Any

from gtproofs.kernel.terms import ZERO, Term, build, substitute
from gtproofs.numerical import binders
from gtproofs.numerical.evaluation import TIE, Program
from gtproofs.numerical.functions import UNDEFINED, mpmath_numbers
from gtproofs.refuter.examples import Example

_LONGEST = 200_000


def mpmath_function(term: Term, variables: Sequence[Term]) -> Callable[..., Any]:
    """The term as a function at mpmath's current precision; nan where it is undefined."""
    from mpmath import mp

    programs: dict[int, tuple[Program, Callable[[], Any]]] = {}

    def function(*point: Any) -> Any:
        if mp.prec not in programs:
            program = Program(variables, mpmath_numbers())
            programs[mp.prec] = program, program(term)
        program, value = programs[mp.prec]
        program.move(list(map(mp.mpmathify, point)))
        try:
            return value()
        except UNDEFINED:
            return mp.nan

    return function


def mpmath_agrees(example: Example) -> bool:
    """Whether, at some precision, it finds no hypothesis false and the failed goal not true."""
    from mpmath import mp

    witness, ties = example.witness, example.ties
    cosines = [part for part, value in ties.items() if part.op == "cos" and value is ZERO]
    exact = {**ties, **{build("tan", *cosine.args): 1 / ZERO for cosine in cosines}}
    expected = [(h, True) for h in example.hypotheses]
    expected += [(example.failed, False)] if example.failed and not example.family else []
    reduced = [(substitute(witness.reduced(r), exact), truth) for r, truth in expected]
    is_rough = bool(witness.accuracy) or any(binders.is_rough(part) for part, _ in reduced)
    for bits in (128, 1024, 4096, 16384):
        with mp.workprec(bits):
            program = Program([], mpmath_numbers(), witness.recurrences)
            program.longest = _LONGEST
            program.rounding = max(program.rounding, witness.accuracy)
            margins = [(program(relation), truth) for relation, truth in reduced]
            if all(_agrees(margin, truth, is_rough) for margin, truth in margins):
                return True
            if is_rough:
                return False
    return False


def _agrees(margin: Callable[[], Any], truth: bool, is_rough: bool) -> bool:
    """Where it finds no value, or a gap below the accuracy of quadrature, it has no objection."""
    try:
        found = margin()
    except OverflowError:
        return True
    return bool(found > 0) == truth or (is_rough and abs(found) == TIE)
