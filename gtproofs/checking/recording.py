"""The certificate of a whole check, gathered from the processes that made its proofs."""

from __future__ import annotations

import json
import os
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from gtproofs.checking.certifying import certificate_of, record
from gtproofs.checking.evidence import Evidence
from gtproofs.checking.tables import Tables
from gtproofs.claims.model import Claim, Entry, Verdict
from gtproofs.claims.results import Result
from gtproofs.claims.runs import Run, refuted_statement
from gtproofs.kernel.certificates import read_steps, read_terms
from gtproofs.syntax.notation import to_term
from gtproofs.syntax.statements import Statement


class Piece(NamedTuple):
    """One claim's record, with the lines that it adds to the tables of its process."""

    process: int
    claim: dict[str, Any]
    terms: list[str]
    steps: list[str]


class Recorder:
    def __init__(self, run: Run) -> None:
        self._run, self._tables = run, Tables()

    def piece(self, entry: Entry, result: Result) -> Piece:
        tables = self._tables
        terms, steps = len(tables.terms), len(tables.steps)
        claim = record(self._evidence(entry, result) or _unchecked(entry.id), tables)
        return Piece(os.getpid(), claim, tables.terms[terms:], list(tables.steps)[steps:])

    def _evidence(self, claim: Entry, result: Result) -> Evidence | None:
        """A certified claim is recorded with the conditions under which its proof applies."""
        if not isinstance(claim, Claim):
            return None
        if result.verdict in (Verdict.PROVED, Verdict.CERTIFIED):
            statement = Statement(claim.goals, (*claim.hypotheses, *map(to_term, claim.within)))
            theorems = self._run.attempt(claim).theorems
            proof = Evidence(str(result.verdict), statement, {}, theorems, claim.id)
            return self._at_point(claim, proof) or proof
        if result.verdict is Verdict.REFUTED:
            statement = Statement(*refuted_statement(claim))
            return self._at_point(claim, Evidence("refuted", statement, {}, (), claim.id))
        return None

    def _at_point(self, claim: Claim, evidence: Evidence) -> Evidence | None:
        if claim in self._run.points:
            point, theorem = self._run.points[claim]
            return evidence._replace(point=point, theorems=(*evidence.theorems, theorem))
        return None


def _unchecked(id: str) -> Evidence:
    return Evidence("unchecked", Statement(()), {}, (), id)


def joined(pieces: Sequence[Piece], ids: Sequence[str]) -> str:
    """One certificate with the claims in this order, and what the processes share written once."""
    by_process, found = defaultdict(list), dict[str, Evidence]()
    for piece in pieces:
        by_process[piece.process].append(piece)
    for own in by_process.values():
        terms = read_terms([json.loads(line) for piece in own for line in piece.terms])
        steps = read_steps([json.loads(line) for piece in own for line in piece.steps], terms)
        found |= {piece.claim["id"]: Evidence.read(piece.claim, terms, steps) for piece in own}
    return certificate_of(found.get(id) or _unchecked(id) for id in ids)
