"""The replay of a certificate, with the kernel alone.

Nothing in a file is believed. Its terms are built again, its steps go through the rules again,
and the statement that comes out is printed from the terms. `docs/prove.md` gives the format.
"""

from __future__ import annotations

import json
import os
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from gtproofs.arguments import file_path
from gtproofs.checking.evidence import Evidence, read_certificate
from gtproofs.checking.naming import Renaming
from gtproofs.kernel.terms import Definition, as_argument, fresh, is_proposition, name_of, subterms
from gtproofs.kernel.theorems import Refused, require
from gtproofs.kernel.verdicts import require_proved, require_refuted
from gtproofs.logic.sampling import DRAWS, OUTCOME, SAMPLING, is_sampled
from gtproofs.runtime.processes import side_by_side, time_limit
from gtproofs.syntax.statements import Statement, exact_text, with_provisos
from gtproofs.typeset.text import text

MAX_BYTES = 200_000_000


@dataclass(frozen=True)
class Replay:
    """What a certificate establishes. If it is `rejected`, only the reason is filled in.

    A certificate that `check` saved has a `Replay` for each claim in `claims`.
    """

    verdict: (
        str  # proved, refuted, undecided or rejected; `check` adds certified, checked, unchecked
    )
    reason: str
    statement: Statement | None = None
    witness: dict[str, str] | None = None
    rests_on: tuple[str, ...] = ()
    assumptions: tuple[tuple[str, str], ...] = ()  # each name, with its statement
    definitions: tuple[str, ...] = ()  # those that the certificate brings
    id: str = ""
    claims: tuple[Replay, ...] = ()

    @property
    def assumes(self) -> tuple[str, ...]:
        return tuple(name for name, _ in self.assumptions)

    def to_json(self) -> dict[str, Any]:
        return {
            **vars(self),
            "statement": self.statement and str(self.statement),
            "rests_on": list(self.rests_on),
            "assumes": list(self.assumes),
            "assumptions": [{"name": name, "statement": s} for name, s in self.assumptions],
            "definitions": list(self.definitions),
            "claims": [claim.to_json() for claim in self.claims],
        }

    @property
    def _standing(self) -> str:
        return self.verdict + f", assuming {', '.join(self.assumes)}" * bool(self.assumes)

    def __str__(self) -> str:
        if self.statement is None:
            lines = [*map(str, self.claims), f"{self.id} {self._standing}: {self.reason}".strip()]
            return "\n\n".join(lines)
        lines = [f"{self.id} {self._standing}: {self.statement}".strip()]
        lines += [f"  where {definition}" for definition in self.definitions]
        lines += [f"{self.reason.capitalize()}."]
        lines += [f"  {name} = {value}" for name, value in (self.witness or {}).items()]
        lines += [f"It assumes {name}: {statement}" for name, statement in self.assumptions]
        lines += [f"It rests on: {'; '.join(self.rests_on)}."] * bool(self.rests_on)
        return "\n".join(lines)

    def _repr_latex_(self) -> str | None:
        if self.statement is None or self.assumptions or self.definitions:
            return None
        return rf"$\textbf{{{self.verdict}:}}\quad {self.statement.latex}$"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


def replay(path: str | os.PathLike[str], timeout: float = 30) -> Replay:
    """Recheck a certificate that `prove` or `check` saved, with no search.

    It has `timeout` seconds of processor time.
    """
    seconds = time_limit(timeout)
    with open(file_path(path, "the certificate"), "rb") as file:
        content = file.read(MAX_BYTES + 1)
    with side_by_side([partial(_replayed, content)], seconds) as messages:
        outcome = next(messages)
    if isinstance(outcome, TimeoutError):
        return Replay("rejected", f"it was not checked within {seconds:g} s; raise the timeout")
    return outcome if isinstance(outcome, Replay) else Replay("rejected", str(outcome))


def _replayed(content: bytes) -> Iterator[Replay]:
    yield checked(content)


def checked(content: bytes | str) -> Replay:
    """`replay` for a certificate in memory, with no limit on time."""
    try:
        require(len(content) <= MAX_BYTES, f"a certificate has at most {MAX_BYTES:,} bytes")
        document = json.loads(content, object_pairs_hook=_without_repeats)
        claims = tuple(map(_established, read_certificate(document)))
    except Refused as refusal:
        return Replay("rejected", str(refusal)[:300])
    except Exception as error:  # a rule that is handed the wrong things may raise anything
        return Replay("rejected", f"not a certificate ({type(error).__name__}: {error})"[:300])
    if len(claims) == 1 and not claims[0].id:
        return claims[0]
    tally = Counter(claim.verdict for claim in claims)
    verdict = "undecided" if tally["undecided"] else "checked" if len(tally) > 1 else min(tally)
    reason = ", ".join(f"{count} {verdict}" for verdict, count in sorted(tally.items()))
    assumptions = tuple(dict.fromkeys(pair for claim in claims for pair in claim.assumptions))
    return Replay(verdict, reason, assumptions=assumptions, claims=claims)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    require(len(dict(pairs)) == len(pairs), "a field is given twice")
    return dict(pairs)


def _established(evidence: Evidence) -> Replay:
    if evidence.verdict == "unchecked":
        return Replay("unchecked", "the certificate has no theorem for it", id=_id(evidence.id))
    goals, hypotheses = evidence.statement.goals, evidence.statement.hypotheses
    is_claim = all(is_proposition(part) and not part.loose for part in (*goals, *hypotheses))
    require(bool(goals) and is_claim, "it has no claim")
    rename = Renaming(*goals, *hypotheses)  # first, for it also refuses what is too large
    shown = Statement(tuple(map(rename, goals)), tuple(map(rename, hypotheses)))
    point = {name_of(rename(name)): exact_text(rename(v)) for name, v in evidence.point.items()}
    assumed = {each for theorem in evidence.theorems for each in theorem.assumes}
    # With its scope, or else what holds of every x would pass for a condition on one.
    assumptions = sorted((_id(a.name), str(Statement((rename(a.statement),)))) for a in assumed)
    verdict, reason = _verdict(evidence)
    return Replay(
        verdict,
        reason,
        shown,
        point if verdict == "refuted" else None,
        tuple(sorted({fact.name for theorem in evidence.theorems for fact in theorem.facts})),
        tuple(assumptions),
        tuple(map(_written_out, rename.definitions.values())),
        evidence.id and _id(evidence.id),
    )


def _verdict(evidence: Evidence) -> tuple[str, str]:
    verdict, statement, point, theorems, _ = evidence
    goals, hypotheses = statement.goals, statement.hypotheses
    if verdict == "refuted":
        require(len(theorems) == 1, "a refutation is one theorem")
        _require_usual_conditions(statement)
        require_refuted(statement.claimed, hypotheses, point, theorems[0])
        return verdict, "the conditions hold at the witness, and the claim does not"
    require(verdict in ("proved", "certified"), "the verdict is not one that a theorem can give")
    for goal in with_provisos(goals):  # they are not printed, so they must not be left out
        is_proved = any(theorem.establishes(goal, hypotheses) for theorem in theorems)
        require(is_proved, "the steps do not prove the statement")
    try:
        require_proved(goals, hypotheses, point, theorems)
    except Refused as refusal:
        if point:
            raise
        return "undecided", f"the steps check, but {refusal}"
    part = "; these conditions are only a part of the claim's domain" * (verdict == "certified")
    return verdict, f"the kernel checked every step{part}"


def _require_usual_conditions(statement: Statement) -> None:
    """A reader takes these for granted, so a witness that breaks them would refute nothing."""
    has_law = SAMPLING in statement.hypotheses
    is_drawn = is_sampled(*statement.goals, *statement.hypotheses)
    require(has_law or not is_drawn, "it does not say that the draws come from a distribution")
    calls = (part.args for part in subterms(*statement.hypotheses) if part.op == "apply")
    is_sure = all(args[0] is DRAWS or args[-1] is not OUTCOME for args in calls)
    require(is_sure, "a condition on a random variable is said of one outcome only")


def _id(name: str) -> str:
    """A label that could hold a sentence might pass for a statement."""
    require(re.fullmatch(r"\w[\w.-]*", name, re.ASCII) is not None, "an id is misleading")
    return name


def _written_out(definition: Definition) -> str:
    sorts = enumerate(definition.meaning.data, 1)
    names = [as_argument(fresh(f"x{place}", sort=sort)) for place, sort in sorts]
    return f"{text(definition(*names))} means {text(definition.meaning(*names))}"
