"""Proofs and refutations as JSON, and their replay with the kernel alone.

Nothing in a file is believed. Its terms are built again, its steps go through the rules again,
and the statement that comes out is printed from the terms. `docs/prove.md` gives the format.
"""

import json
import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from gtproofs.kernel.certificates import MAX_PARTS, load_rules, picked, read_steps, read_terms
from gtproofs.kernel.operators import UNARY
from gtproofs.kernel.refutation import refute
from gtproofs.kernel.terms import COMPARISONS, FALSE, Term, subterms
from gtproofs.kernel.theorems import Refused, require
from gtproofs.runtime.processes import side_by_side, time_limit
from gtproofs.syntax.statements import Statement, exact_text

FORMAT = 1
MAX_BYTES = 200_000_000
FIELDS = (
    *("format", "verdict", "statement", "goals", "hypotheses"),
    *("point", "proofs", "lemmas", "terms", "steps"),
)
_STATED = {*COMPARISONS, *UNARY, "num", "real", "integer", "pi", "add", "mul", "pow"}
_STATED |= {"min", "max", "binomial", "polygamma"}


@dataclass(frozen=True)
class Replay:
    """What a certificate establishes. If it is `rejected`, only the reason is filled in."""

    verdict: str  # proved, refuted or rejected
    reason: str
    statement: Statement | None = None
    witness: dict[str, str] | None = None
    rests_on: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        statement = self.statement and str(self.statement)
        return {**vars(self), "statement": statement, "rests_on": list(self.rests_on)}

    def __str__(self) -> str:
        if self.statement is None:
            return f"{self.verdict}: {self.reason}"
        lines = [f"{self.verdict}: {self.statement}", f"{self.reason.capitalize()}."]
        lines += [f"  {name} = {value}" for name, value in (self.witness or {}).items()]
        return "\n".join(
            lines + [f"It rests on: {'; '.join(self.rests_on)}."] * bool(self.rests_on)
        )

    def _repr_latex_(self) -> str | None:
        if self.statement is None:
            return None
        return rf"$\textbf{{{self.verdict}:}}\quad {self.statement.latex}$"


def replay(path: str | os.PathLike[str], timeout: float = 30) -> Replay:
    """Recheck a certificate that `prove` saved, with no search, in at most `timeout` seconds."""
    seconds = time_limit(timeout)
    with open(path, "rb") as file:
        content = file.read(MAX_BYTES + 1)
    load_rules()
    with side_by_side([partial(_replayed, content)], seconds) as messages:
        outcome = next(messages)
    if isinstance(outcome, TimeoutError):
        return Replay("rejected", f"it was not checked within {seconds:g} s; raise the timeout")
    return outcome if isinstance(outcome, Replay) else Replay("rejected", str(outcome))


def _replayed(content: bytes) -> Iterator[Replay]:
    yield checked(content)


def checked(content: bytes | str) -> Replay:
    """`replay` for a certificate in memory, with no limit on time."""
    load_rules()
    try:
        require(len(content) <= MAX_BYTES, f"a certificate has at most {MAX_BYTES:,} bytes")
        return _established(json.loads(content, object_pairs_hook=_without_repeats))
    except Refused as refusal:
        return Replay("rejected", str(refusal)[:300])
    except Exception as error:  # a rule that is handed the wrong things may raise anything
        return Replay("rejected", f"not a certificate ({type(error).__name__}: {error})"[:300])


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    require(len(dict(pairs)) == len(pairs), "a field is given twice")
    return dict(pairs)


def _established(document: dict[str, Any]) -> Replay:
    require(document["format"] == FORMAT, f"only certificates of format {FORMAT} can be read")
    require(document.keys() == set(FIELDS), f"the fields must be {', '.join(FIELDS)}")
    terms = read_terms(document["terms"])
    statement = Statement(*(picked(terms, document[key]) for key in ("goals", "hypotheses")))
    point = None if document["point"] is None else picked(terms, document["point"])
    _require_plain(statement, point or ())
    require(document["statement"] == shown(statement, point), "the text differs from the terms")
    steps = read_steps(document["steps"], terms)
    require(not any(step.assumes for step in steps), "a step takes a statement on trust")
    proofs, lemmas = (picked(steps, document[key]) for key in ("proofs", "lemmas"))
    witness = None if point is None else dict(zip(statement.variables, point, strict=True))
    rests_on = tuple(sorted({fact.name for t in (*proofs, *lemmas) for fact in t.facts}))
    if document["verdict"] == "refuted":
        refute(statement.goals, statement.hypotheses, witness or {}, lemmas=lemmas)
        reason = "the conditions hold at the witness, and the claim does not"
        return Replay("refuted", reason, statement, document["statement"]["point"], rests_on)
    require(document["verdict"] == "proved", "the verdict must be proved or refuted")
    for goal in statement.goals:
        is_proved = any(proof.establishes(goal, statement.hypotheses) for proof in proofs)
        require(is_proved, "the steps do not prove the statement")
    reason = "the kernel checked every step"
    if witness is not None:
        refute([FALSE], statement.hypotheses, witness, lemmas=lemmas)
    elif statement.hypotheses:
        reason += ", but the certificate does not show that any point meets the conditions"
    return Replay("proved", reason, statement, None, rests_on)


def _require_plain(statement: Statement, point: Sequence[Term]) -> None:
    """The printed statement must not be able to pass for another."""
    relations = (*statement.goals, *statement.hypotheses)
    require(bool(statement.goals) and all(r.op in COMPARISONS for r in relations), "no claim")
    sizes: dict[Term, int] = {}
    for part in subterms(*relations, *point):
        sizes[part] = 1 + sum(sizes[arg] for arg in part.args)
        require(part.op in _STATED and sizes[part] <= MAX_PARTS, "the statement cannot be printed")
    names = [variable.data for variable in statement.variables]
    require(len(set(names)) == len(names), "two variables share a name")
    for name in names:
        is_word = re.fullmatch(r"[^\W\d_]\w*'*", name) and name not in ("e", "E", "pi", "π")
        is_plain = unicodedata.is_normalized("NFKC", name)  # x² would be a word too
        require(bool(is_word) and is_plain, "a variable's name is misleading")


def shown(statement: Statement, point: Sequence[Term] | None) -> dict[str, Any]:
    pairs = zip(statement.variables, point or (), strict=False)
    return {
        "claim": statement.claim,
        "where": statement.where,
        "integers": statement.integers,
        "point": None if point is None else {name.data: exact_text(value) for name, value in pairs},
    }
