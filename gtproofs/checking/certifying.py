"""Certificates written out. `docs/prove.md` gives the format."""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress

from gtproofs.checking.evidence import FORMAT, Evidence, with_point
from gtproofs.checking.tables import Tables, listed
from gtproofs.kernel.refutation import Refutation
from gtproofs.kernel.theorems import Refused, Theorem
from gtproofs.syntax.statements import Statement


def certificate_text(
    statement: Statement, proofs: Sequence[Theorem], point: Refutation | None
) -> str:
    """With no proofs, `point` refutes the statement; with proofs, it meets the hypotheses."""
    evidence = Evidence("proved" if proofs else "refuted", statement, {}, tuple(proofs))
    if point:
        with suppress(Refused):
            evidence = with_point(evidence, dict(point.witness), point.lemmas)
    return certificate_of([evidence])


def certificate_of(claims: Iterable[Evidence]) -> str:
    tables = Tables()
    records = [json.dumps(record(evidence, tables)) for evidence in claims]
    return tables.document(format=str(FORMAT), claims=listed(records))


def record(evidence: Evidence, tables: Tables) -> dict[str, object]:
    """An entry of the certificate's `claims`, as `Evidence.read` takes it."""
    return {
        "id": evidence.id,
        "verdict": evidence.verdict,
        "goals": list(map(tables.term, evidence.statement.goals)),
        "hypotheses": list(map(tables.term, evidence.statement.hypotheses)),
        "point": [list(map(tables.term, pair)) for pair in evidence.point.items()],
        "theorems": list(map(tables.step, evidence.theorems)),
    }
