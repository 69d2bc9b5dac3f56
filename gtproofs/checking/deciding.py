"""`prove`: a search for a proof races a search for a counterexample."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from gtproofs.checking.constants import constants_of
from gtproofs.checking.decisions import Decision
from gtproofs.kernel.terms import FALSE, Term
from gtproofs.kernel.theorems import Theorem
from gtproofs.kernel.verdicts import require_proved, require_refuted
from gtproofs.prover.explaining import explain
from gtproofs.prover.search import Stuck
from gtproofs.prover.tactics import engine
from gtproofs.runtime.processes import side_by_side, time_limit
from gtproofs.runtime.publishing import check_certificate_path, save_certificate
from gtproofs.syntax.latex.pasting import as_typed
from gtproofs.syntax.parsing import parse_statement
from gtproofs.syntax.statements import Statement

if TYPE_CHECKING:
    from gtproofs.refuter.examples import Example

_Outcome = tuple[Decision, str | None]  # with the text of its certificate, if one is wanted
_SHARE_FOR_REFUTING = 0.3  # so that on one core most of the time is left for proving
_HEAD_START = 0.02  # seconds in which an easy proof is found before a second worker is troubled
_FIRST_LOOK = 0.5  # for a point of the domain; a longer one follows the proof
_NOTHING_TO_PROVE = "the conditions contradict each other, so there is nothing to prove"


def prove(
    claim: str,
    where: str | Iterable[str] = (),
    integers: str | Iterable[str] = (),
    timeout: float = 10,
    certificate: str | os.PathLike[str] | None = None,
    *,
    random: str | Iterable[str] = (),
    best: str | None = None,
) -> Decision:
    """Decide an identity or inequality wherever the conditions in `where` hold.

    Variables are real unless named in `integers` or `random`. Each search has `timeout` seconds of
    processor time. If it is proved or refuted and `certificate` is a path, a file is saved there
    for `replay`. `best` names a constant whose least, or greatest, workable value is wanted.

    >>> prove("log(1+x) <= x", where="x > -1").verdict
    'proved'
    >>> prove("2^n >= n^2", where="n >= 0", integers="n").witness
    {'n': '3'}
    """
    seconds = time_limit(timeout)
    typed = as_typed(claim, _several(where), _several(integers), _several(random))
    statement = parse_statement(*typed)
    if certificate is not None:
        check_certificate_path(certificate)  # now, so that no work is lost to a mistyped folder
    searches: Sequence[Callable[..., Iterator[_Outcome | str]]] = _proving, _refuting
    if best is not None:
        from gtproofs.checking.best import constant_of, deciding

        statement, searches = replace(statement, sought=constant_of(statement, best)), [deciding]
    decision, text = _decided(searches, statement, seconds, certify=certificate is not None)
    if certificate is not None and text is not None:
        save_certificate(certificate, text)
    return decision


def _several(texts: str | Iterable[str]) -> list[str]:
    return list(texts) if isinstance(texts, Iterable) and not isinstance(texts, str) else [texts]


def _decided(
    searches: Sequence[Callable[..., Iterator[_Outcome | str]]],
    statement: Statement,
    seconds: float,
    certify: bool,
) -> _Outcome:
    tasks = [partial(task, statement, seconds, certify) for task in searches]
    obstacles = []
    with side_by_side(tasks, seconds, _HEAD_START) as messages:
        for message in messages:
            if isinstance(message, tuple):
                return message
            obstacles.append("the time ran out" if isinstance(message, TimeoutError) else message)
    reason = "; ".join(map(str, ["it was neither proved nor refuted", *obstacles]))
    return Decision("undecided", statement, reason), None


def _left(deadline: float) -> float:
    """Seconds to offer a search, keeping a little to report its result."""
    return max(0, 0.95 * (deadline - time.process_time()) - 0.03)


def _refuting(statement: Statement, seconds: float, certify: bool) -> Iterator[_Outcome | str]:
    from gtproofs.refuter.describing import along, failure_of, listed
    from gtproofs.refuter.search import Search
    from gtproofs.refuter.second_opinion import mpmath_agrees

    goals, hypotheses = statement.claimed, statement.hypotheses
    search, left = Search(goals, hypotheses), _left(time.process_time() + seconds)
    if not (found := search.run(_SHARE_FOR_REFUTING * left, max(0.8 * left, left - 0.3))):
        yield from search.findings()
        return
    require_refuted(goals, hypotheses, found.point, found.theorem)
    witness = found.witness.values
    place = f" at {listed(witness)}" * bool(witness)
    if not mpmath_agrees(found):
        yield f"the kernel and mpmath disagree about a counterexample{place}"
        return
    if found.family:
        witness, reason = along(found, statement.hints)
        decision = Decision("refuted", statement, reason, witness, rests_on=_facts([found.theorem]))
        yield decision, _certificate(decision, found.point, [found.theorem]) if certify else None
        return
    failure = failure_of(found)
    what = "it" if len(goals) == 1 else f"the part {statement.text(failure.goal)}"
    reason = f"{what} is {'undefined' if failure.undefined else 'false'}{place}"
    sides = tuple(zip(map(statement.text, failure.goal.args), failure.texts, strict=False))
    decision = Decision("refuted", statement, reason, witness, sides, (), _facts([found.theorem]))
    yield decision, _certificate(decision, found.point, [found.theorem]) if certify else None


def _proving(statement: Statement, seconds: float, certify: bool) -> Iterator[_Outcome | str]:
    hypotheses, deadline = statement.hypotheses, time.process_time() + seconds
    example = _example(hypotheses, min(_FIRST_LOOK, _left(deadline) / 8))
    is_open = bool(hypotheses) and not example  # whether anything meets the conditions
    if is_open and _contradict(hypotheses, _left(deadline) / 16):
        yield Decision("undecided", statement, _NOTHING_TO_PROVE), None
        return
    try:
        share = 0.75 if is_open else 1
        proofs = [engine.prove(g, hypotheses, share * _left(deadline)) for g in statement.goals]
    except Stuck as stuck:
        yield str(stuck) if str(stuck).startswith("no ") else f"the prover {stuck}"
        proofs = []
    if is_open and not (example := _example(hypotheses, _left(deadline) * 0.7)):
        if _contradict(hypotheses, _left(deadline)):
            yield Decision("undecided", statement, _NOTHING_TO_PROVE), None
            return
        yield from ["the claim follows from the conditions"] * bool(proofs)
        yield "no point was found that meets the conditions, which may contradict each other"
        return
    if not proofs:
        return
    point, theorems = (example.point, [*proofs, example.theorem]) if example else ({}, proofs)
    require_proved(statement.goals, hypotheses, point, theorems)
    decision = Decision(
        "proved",
        statement,
        "the kernel checked every step",
        proof=tuple(explain(*proofs)),
        rests_on=_facts(proofs),
        example=example.witness.values if example else None,
        constants=constants_of(statement, proofs),
    )
    yield decision, _certificate(decision, point, theorems) if certify else None


def _example(hypotheses: Sequence[Term], seconds: float) -> "Example | None":
    if not hypotheses:
        return None
    from gtproofs.refuter.search import Search

    return Search((), hypotheses).run(seconds / 2, seconds)


def _contradict(hypotheses: Sequence[Term], seconds: float) -> bool:
    with suppress(Stuck):
        return bool(engine.prove(FALSE, hypotheses, seconds))
    return False


def _facts(theorems: Sequence[Theorem]) -> tuple[str, ...]:
    return tuple(sorted({fact.name for theorem in theorems for fact in theorem.facts}))


def _certificate(
    decision: Decision, point: Mapping[Term, Term], theorems: Sequence[Theorem]
) -> str:
    from gtproofs.checking.certifying import certificate_of
    from gtproofs.checking.evidence import Evidence

    return certificate_of([Evidence(decision.verdict, decision.statement, point, tuple(theorems))])
