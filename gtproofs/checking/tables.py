"""Terms and theorems written out as the tables that `kernel.certificates` reads."""

import json
from collections.abc import Sequence
from typing import Any

from gtproofs.kernel.terms import Term
from gtproofs.kernel.theorems import Theorem, premises


class Tables:
    """Lines of JSON, each once and after all that it refers to.

    A theorem that is `given` is cited by its place among them, and its proof is left out.
    """

    def __init__(self, given: Sequence[Theorem] = ()) -> None:
        self.terms: list[str] = []
        self.steps: dict[str, int] = {}
        self._places: dict[Term | Theorem, int] = {}
        for place, theorem in enumerate(given):
            self._places.setdefault(theorem, self._line(["cite", place]))

    def term(self, term: Term) -> int:
        if (place := self._places.get(term)) is None:
            label = [] if term.data is None else [self._label(term)]
            self.terms.append(json.dumps([term.op, *label, *map(self.term, term.args)]))
            place = self._places[term] = len(self.terms) - 1
        return place

    def step(self, theorem: Theorem) -> int:
        pending = [theorem]
        while pending:  # proofs can be deeper than Python's stack
            if (part := pending[-1]) in self._places:
                pending.pop()
            elif missing := [p for p in premises(part.inputs) if p not in self._places]:
                pending += reversed(missing)
            else:
                self._places[part] = self._line([part.rule, *self._item(part.inputs)])
        return self._places[theorem]

    def document(self, **fields: str) -> str:
        """A JSON object of these fields, which are JSON already, and the two tables."""
        fields |= {"terms": listed(self.terms), "steps": listed(list(self.steps))}
        return "{\n" + ",\n".join(f'"{name}": {text}' for name, text in fields.items()) + "\n}\n"

    def _line(self, entry: list[Any]) -> int:
        return self.steps.setdefault(json.dumps(entry), len(self.steps))

    def _label(self, term: Term) -> Any:
        if term.op == "named":
            return [term.data.name, self.term(term.data.meaning)]
        return str(term.data) if term.op == "num" else term.data

    def _item(self, item: Any) -> Any:
        if isinstance(item, Term):
            return {"term": self.term(item)}
        if isinstance(item, Theorem):
            return {"step": self._places[item]}
        return [self._item(part) for part in item] if isinstance(item, tuple) else item


def listed(lines: Sequence[str]) -> str:
    return "[\n" + ",\n".join(lines) + "\n]"
