"""What a certificate holds about one claim, read from either format."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from gtproofs.kernel.algebra import evaluate
from gtproofs.kernel.certificates import picked, read_steps, read_terms
from gtproofs.kernel.connectives import discharge
from gtproofs.kernel.terms import COMPARISONS, Term, opposite
from gtproofs.kernel.theorems import Refused, Theorem, assume, require
from gtproofs.kernel.values import LAST_PRECISION
from gtproofs.kernel.verdicts import counterexample, example
from gtproofs.logic.deduction import clash, conjunction, conjuncts, using
from gtproofs.syntax.statements import Statement

FORMAT = 2
_FIELDS = {
    1: "format verdict statement goals hypotheses point proofs lemmas terms steps",
    2: "format claims terms steps",
}
_CLAIM_FIELDS = "id verdict goals hypotheses point theorems"


class Evidence(NamedTuple):
    """Theorems that are offered for a verdict. `kernel.verdicts` says which it takes."""

    verdict: str  # proved, certified, refuted, or unchecked for a claim with nothing to offer
    statement: Statement
    point: Mapping[Term, Term]  # the witness, or for a proof a point that meets the conditions
    theorems: tuple[Theorem, ...]
    id: str = ""

    @classmethod
    def read(cls, claim: dict[str, Any], terms: list[Term], steps: list[Theorem]) -> Evidence:
        _require_fields(claim, _CLAIM_FIELDS)
        require(type(claim["id"]) is str, "an id is a string")
        statement = Statement(picked(terms, claim["goals"]), picked(terms, claim["hypotheses"]))
        point = dict(picked(terms, pair) for pair in claim["point"])
        return cls(
            claim["verdict"], statement, point, picked(steps, claim["theorems"]), claim["id"]
        )


def read_certificate(document: dict[str, Any]) -> list[Evidence]:
    """Every term is built again, and every step goes through its rule."""
    require(document["format"] in _FIELDS, "only certificates of formats 1 and 2 can be read")
    _require_fields(document, _FIELDS[document["format"]])
    terms = read_terms(document["terms"])
    steps = read_steps(document["steps"], terms)
    if document["format"] == 1:
        return [_from_format_1(document, terms, steps)]
    require(bool(document["claims"]), "it has no claim")
    return [Evidence.read(claim, terms, steps) for claim in document["claims"]]


def _from_format_1(document: dict[str, Any], terms: list[Term], steps: list[Theorem]) -> Evidence:
    """Its point was checked by evaluation, with no step. Its text is not read."""
    statement = Statement(picked(terms, document["goals"]), picked(terms, document["hypotheses"]))
    evidence = Evidence(document["verdict"], statement, {}, picked(steps, document["proofs"]))
    if document["point"] is None:
        return evidence
    point = dict(zip(statement.variables, picked(terms, document["point"]), strict=True))
    return with_point(evidence, point, picked(steps, document["lemmas"]))


def _require_fields(record: dict[str, Any], fields: str) -> None:
    require(record.keys() == set(fields.split()), f"the fields must be: {fields}")


def with_point(
    evidence: Evidence, point: Mapping[Term, Term], lemmas: Sequence[Theorem]
) -> Evidence:
    """With the theorem about the point that the verdict needs, by evaluation. Raises Refused.

    Balls never show that two numbers are equal. So a lemma may give a part its rational value, or
    settle a whole comparison.
    """
    goals, hypotheses = evidence.statement.claimed, evidence.statement.hypotheses
    is_proof = evidence.verdict == "proved"
    if is_proof and not hypotheses:
        return evidence
    wanted = example(hypotheses, point) if is_proof else counterexample(goals, hypotheses, point)
    theorems = (*evidence.theorems, _evaluated(wanted, lemmas))
    return evidence._replace(point=point, theorems=theorems)


def _evaluated(wanted: Term, lemmas: Sequence[Theorem]) -> Theorem:
    known = {lemma.conclusion: lemma for lemma in lemmas}
    if wanted in known:
        return known[wanted]
    ties = [tie for tie in known if tie.op == "eq" and tie.args[1].op == "num"]
    try:
        return using(evaluate(wanted, LAST_PRECISION, *ties), *lemmas)
    except Refused:
        if wanted.op == "and":
            return conjunction(*[_evaluated(part, lemmas) for part in wanted.args])
        for goal in conjuncts(assume(wanted.args[0])) if wanted.op == "implies" else ():
            if goal.conclusion.op in COMPARISONS and opposite(goal.conclusion) in known:
                absurdity = clash(goal, known[opposite(goal.conclusion)])
                return discharge(wanted.args[0], absurdity)
        raise
