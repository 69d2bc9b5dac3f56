"""Theorems written out as certificates. `docs/prove.md` gives the format."""

import json
from collections.abc import Sequence
from typing import Any

from gtproofs.checking.replaying import FIELDS, FORMAT, shown
from gtproofs.kernel.refutation import Refutation
from gtproofs.kernel.terms import ZERO, Term
from gtproofs.kernel.theorems import Theorem, in_order
from gtproofs.syntax.statements import Statement


def certificate_text(
    statement: Statement, proofs: Sequence[Theorem], point: Refutation | None
) -> str:
    """With no proofs, `point` refutes the statement; with proofs, it meets the hypotheses."""
    writer = _Writer()
    values = [dict(point.witness).get(v, ZERO) for v in statement.variables] if point else None
    contents = (
        FORMAT,
        "proved" if proofs else "refuted",
        shown(statement, values),
        [writer.term(goal) for goal in statement.goals],
        [writer.term(hypothesis) for hypothesis in statement.hypotheses],
        None if values is None else [writer.term(value) for value in values],
        [writer.step(proof) for proof in proofs],
        [writer.step(lemma) for lemma in (point.lemmas if point else ())],
    )
    texts = [json.dumps(content) for content in contents]
    texts += ["[\n" + ",\n".join(table) + "\n]" for table in (writer.terms, writer.steps)]
    return "{\n" + ",\n".join(f'"{f}": {t}' for f, t in zip(FIELDS, texts, strict=True)) + "\n}\n"


class _Writer:
    """Tables of JSON lines, each line once and after all that it refers to."""

    def __init__(self) -> None:
        self.terms: list[str] = []
        self.steps: dict[str, int] = {}
        self._places: dict[Term | Theorem, int] = {}

    def term(self, term: Term) -> int:
        if term not in self._places:
            label = [] if term.data is None else [self._label(term)]
            self.terms.append(json.dumps([term.op, *label, *map(self.term, term.args)]))
            self._places[term] = len(self.terms) - 1
        return self._places[term]

    def _label(self, term: Term) -> Any:
        if term.op == "named":
            return [term.data.name, self.term(term.data.meaning)]
        return str(term.data) if term.op == "num" else term.data

    def step(self, theorem: Theorem) -> int:
        for part in in_order(theorem):
            if part not in self._places:
                line = json.dumps([part.rule, *self._item(part.inputs)])
                self._places[part] = self.steps.setdefault(line, len(self.steps))
        return self._places[theorem]

    def _item(self, item: Any) -> Any:
        if isinstance(item, Term):
            return {"term": self.term(item)}
        if isinstance(item, Theorem):
            return {"step": self._places[item]}
        return [self._item(part) for part in item] if isinstance(item, tuple) else item
