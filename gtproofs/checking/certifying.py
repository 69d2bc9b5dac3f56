"""Certificates written out. `docs/prove.md` gives the format."""

import json
from collections.abc import Iterable

from gtproofs.checking.evidence import FORMAT, Evidence
from gtproofs.checking.tables import Tables, listed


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
