"""`prove`: a search for a proof races a search for a counterexample."""

import os
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from random import Random

from flint import arb, ctx

from gtproofs.checking.certifying import certificate_text
from gtproofs.checking.decisions import Decision
from gtproofs.kernel.refutation import Refutation
from gtproofs.kernel.terms import FALSE, Term
from gtproofs.kernel.theorems import Theorem, require
from gtproofs.prover.explaining import explain
from gtproofs.prover.search import Stuck
from gtproofs.prover.tactics import engine
from gtproofs.refuter.confirmation import mpmath_agrees, side_values
from gtproofs.refuter.domains import PRECISION, Domain
from gtproofs.refuter.search import closest_approach, find_counterexample, find_point
from gtproofs.runtime.processes import side_by_side, time_limit
from gtproofs.runtime.publishing import check_certificate_path, save_certificate
from gtproofs.syntax.parsing import parse_statement
from gtproofs.syntax.statements import Statement, exact_text

_Outcome = tuple[Decision, str | None]  # with the text of its certificate, if one is wanted
_SHARE_FOR_REFUTING = 0.3  # so that on one core most of the time is left for proving
_HEAD_START = 0.02  # seconds in which an easy proof is found before a second worker is troubled


def prove(
    claim: str,
    where: str | Iterable[str] = (),
    integers: str | Iterable[str] = (),
    timeout: float = 10,
    certificate: str | os.PathLike[str] | None = None,
    *,
    random: str | Iterable[str] = (),
) -> Decision:
    """Decide an identity or inequality wherever the conditions in `where` hold.

    Variables are real unless named in `integers` or `random`. Each search has `timeout` seconds of
    processor time. If it is proved or refuted and `certificate` is a path, a file is saved there
    for `replay`.

    >>> prove("log(1+x) <= x", where="x > -1").verdict
    'proved'
    >>> prove("2^n >= n^2", where="n >= 0", integers="n").witness
    {'n': '3'}
    """
    seconds = time_limit(timeout)
    statement = parse_statement(claim, _several(where), _several(integers), _several(random))
    if certificate is not None:
        check_certificate_path(certificate)  # now, so that no work is lost to a mistyped folder
    decision, text = _decided(statement, seconds, certify=certificate is not None)
    if certificate is not None and text is not None:
        save_certificate(certificate, text)
    return decision


def _several(texts: str | Iterable[str]) -> list[str]:
    return list(texts) if isinstance(texts, Iterable) and not isinstance(texts, str) else [texts]


def _decided(statement: Statement, seconds: float, certify: bool) -> _Outcome:
    tasks = [partial(task, statement, seconds, certify) for task in (_proving, _refuting)]
    obstacles = []
    with side_by_side(tasks, seconds, _HEAD_START) as messages:
        for message in messages:
            if isinstance(message, tuple):
                return message
            obstacles.append("the time ran out" if isinstance(message, TimeoutError) else message)
    reason = "; ".join(map(str, ["no proof or counterexample was found", *obstacles]))
    return Decision("undecided", statement, reason), None


def _left(deadline: float) -> float:
    """Seconds to offer a search, keeping a little to report its result."""
    return max(0, 0.95 * (deadline - time.process_time()) - 0.03)


def _refuting(statement: Statement, seconds: float, certify: bool) -> Iterator[_Outcome | str]:
    seconds = _SHARE_FOR_REFUTING * _left(time.process_time() + seconds)
    if refutation := find_counterexample(statement.goals, statement.hypotheses, seconds):
        yield _refuted(statement, refutation, certify)
    elif closest := closest_approach(statement.goals, statement.hypotheses):
        yield f"the claim is tightest around {_roughly(closest, 3)}"


def _refuted(statement: Statement, refutation: Refutation, certify: bool) -> _Outcome | str:
    is_about = (refutation.goals, refutation.hypotheses) == (statement.goals, statement.hypotheses)
    require(is_about, "the search refuted something else")
    witness = _values(refutation)
    place = f" at {_listed(witness)}" * bool(witness)
    if not mpmath_agrees(refutation):
        return f"the kernel and mpmath disagree about a counterexample{place}"
    failed = statement.text(refutation.failed)
    what = "it" if len(statement.goals) == 1 else failed
    how = "is false" if refutation.undefined is None else "is undefined"
    sides = side_values(refutation)
    facts = tuple(sorted(fact.name for fact in refutation.facts))
    decision = Decision("refuted", statement, f"{what} {how}{place}", witness, sides, (), facts)
    return decision, certificate_text(statement, (), refutation) if certify else None


def _values(refutation: Refutation) -> dict[str, str]:
    return {name.data: exact_text(value) for name, value in refutation.witness}


def _listed(values: dict[str, str]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in values.items())


def _roughly(point: dict[Term, arb], digits: int) -> str:
    return _listed({name.data: x.mid().str(digits, radius=False) for name, x in point.items()})


def _proving(statement: Statement, seconds: float, certify: bool) -> Iterator[_Outcome | str]:
    hypotheses, deadline = statement.hypotheses, time.process_time() + seconds
    point = find_point(hypotheses, min(0.2, _left(deadline) / 4))
    nearly = None if point else _approximate_point(hypotheses)
    if not (point or nearly):
        with suppress(Stuck):
            _proof(FALSE, hypotheses, _left(deadline) / 4)
            reason = "the conditions contradict each other, so there is nothing to prove"
            yield Decision("undecided", statement, reason), None
            return
        if not (point := find_point(hypotheses, _left(deadline) / 4)):
            yield "no point was found that meets the conditions, which may contradict each other"
            return
    try:
        proofs = [_proof(goal, hypotheses, _left(deadline)) for goal in statement.goals]
    except Stuck as stuck:
        yield f"the proof stuck: {stuck}"
        return
    reason = "the kernel checked every step"
    if nearly:
        reason += f"; no exact point is known to meet the conditions, but one lies near {nearly}"
    decision = Decision(
        "proved",
        statement,
        reason,
        proof=tuple(explain(*proofs)),
        rests_on=tuple(sorted({fact.name for proof in proofs for fact in proof.facts})),
        example=_values(point) if point and hypotheses else None,
    )
    yield decision, certificate_text(statement, proofs, point) if certify else None


def _proof(goal: Term, hypotheses: Sequence[Term], seconds: float) -> Theorem:
    theorem = engine.prove(goal, hypotheses, seconds)
    require(theorem.establishes(goal, hypotheses), "the search proved something else")
    return theorem


def _approximate_point(hypotheses: Sequence[Term]) -> str | None:
    """For equations with no closed-form solution: where their sides cross, and the rest holds."""
    domain, random = Domain(hypotheses, {v for h in hypotheses for v in h.variables}), Random(0)
    with ctx.workprec(PRECISION):
        for _ in range(20):
            if domain.has_point_near(point := domain.point_at(domain.draw(random, 2))):
                return _roughly(dict(zip(domain.variables, point, strict=True)), 10)
    return None
