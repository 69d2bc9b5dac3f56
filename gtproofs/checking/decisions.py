"""The answer that `prove` gives."""

import re
from dataclasses import dataclass
from html import escape
from typing import Any

from gtproofs.checking.constants import Constants
from gtproofs.prover.explaining import ProofLine
from gtproofs.syntax.statements import Statement
from gtproofs.typeset.enclosures import Enclosure

_is_literal = re.compile(r"-?[\d./]+(e-?\d+)?").fullmatch


@dataclass(frozen=True)
class Decision:
    """A verdict on a statement, with its evidence. `print` it, or display it in Jupyter."""

    verdict: str  # proved, refuted or undecided
    statement: Statement  # as it was understood
    reason: str
    witness: dict[str, str] | None = None  # exact values at which a refuted claim fails
    sides: tuple[tuple[str, str], ...] = ()  # each side of the relation that fails, and its value
    proof: tuple[ProofLine, ...] = ()
    rests_on: tuple[str, ...] = ()  # the textbook facts that the proof uses
    example: dict[str, str] | None = None  # a point that meets a proved claim's conditions
    constants: tuple[Constants, ...] = ()  # of each O and Theta that was proved
    best: Enclosure | None = None  # of the best constant, if one was asked for
    closed_form: str | None = None  # its exact value, if that was proved

    def to_json(self) -> dict[str, Any]:
        return {
            **vars(self),
            "statement": str(self.statement),
            "claim": self.statement.claim,
            "where": self.statement.where,
            "integers": self.statement.integers,
            "random": self.statement.random,
            "sides": [{"formula": formula, "value": value} for formula, value in self.sides],
            "proof": [line.to_json() for line in self.proof],
            "rests_on": list(self.rests_on),
            "constants": [each._asdict() for each in self.constants],
            "best": self.best and self.best.to_json(),
        }

    def __str__(self) -> str:
        lines = [f"{self.verdict}: {self.statement}", *self._remarks()]
        return "\n".join([*lines, *["Proof:"] * bool(self.proof), *(f"  {p}" for p in self.proof)])

    def _remarks(self) -> list[str]:
        sentences = re.split(r"; (?=no |it |the )", self.reason)
        remarks = [f"{each[0].upper()}{each[1:]}." for each in sentences]
        remarks += [f"Explicitly, {each.inequality}." for each in self.constants]
        remarks += [
            f"  {formula}  is  {value}" for formula, value in self.sides if not _is_literal(formula)
        ]
        return remarks + [f"It rests on: {'; '.join(self.rests_on)}."] * bool(self.rests_on)

    def _repr_html_(self) -> str:
        """Jupyter typesets what stands between dollar signs."""
        head = f"<p><b>{self.verdict}:</b> ${escape(self.statement.latex)}$</p>"
        remarks = "<br>".join(map(escape, self._remarks()))
        steps = "".join(
            f'<div style="margin-left:{2 * line.depth}em">{escape(line.typeset())}</div>'
            for line in self.proof
        )
        return f"{head}<p>{remarks}</p>{steps}"
