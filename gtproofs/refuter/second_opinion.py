"""An independent evaluation of a counterexample, in mpmath. No verdict rests on it alone."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from gtproofs.kernel.terms import ZERO, Term, build, substitute
from gtproofs.numerical import binders
from gtproofs.numerical.evaluation import TIE, Program
from gtproofs.numerical.functions import FLOATS, UNDEFINED, Numbers, mpmath_numbers
from gtproofs.refuter.examples import Example, Witness

_LONGEST = 200_000
_MOST_WORK = 60_000  # in mpmath; a longer sum is checked in floats first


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
    failed = None if example.family else example.failed
    return agrees(example.witness, example.hypotheses, failed, example.ties.items())


def agrees(
    witness: Witness,
    hypotheses: Sequence[Term],
    failed: Term | None,
    known: Iterable[tuple[Term, Term]] = (),
    may_abstain: bool = True,
) -> bool:
    """If it may abstain, it has no objection where it finds no value or no clear gap."""
    from mpmath import mp

    ties = dict(known)
    cosines = [part for part, value in ties.items() if part.op == "cos" and value is ZERO]
    exact = {**ties, **{build("tan", *cosine.args): 1 / ZERO for cosine in cosines}}
    expected = [*[(h, True) for h in hypotheses], *([(failed, False)] if failed else [])]
    reduced = [(substitute(witness.reduced(r), exact), truth) for r, truth in expected]
    is_rough = bool(witness.accuracy) or any(binders.is_rough(part) for part, _ in reduced)

    def concurs(numbers: Numbers) -> tuple[bool, int]:
        program = Program([], numbers, witness.recurrences)
        program.longest = _LONGEST
        program.rounding = max(program.rounding, witness.accuracy)
        verdicts = (_agrees(program(r), truth, is_rough, may_abstain) for r, truth in reduced)
        return all(verdicts), program.work

    in_floats, work = concurs(FLOATS)
    if in_floats and work > _MOST_WORK:
        return True
    for bits in (128,) if is_rough or not may_abstain else (128, 1024, 4096, 16384):
        with mp.workprec(bits):
            if concurs(mpmath_numbers())[0]:
                return True
    return False


def _agrees(margin: Callable[[], Any], truth: bool, is_rough: bool, may_abstain: bool) -> bool:
    try:
        found = margin()
    except OverflowError:
        return may_abstain
    if is_rough and abs(found) == TIE:
        return may_abstain or (truth and found > 0)
    return bool(found > 0) == truth
