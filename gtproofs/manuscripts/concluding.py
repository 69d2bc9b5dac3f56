"""From a link's trial to its result, through the kernel where the verdict needs it."""

from dataclasses import replace
from typing import NamedTuple

from gtproofs.claims.links import LinkResult, Mend
from gtproofs.manuscripts import domains, doubts
from gtproofs.manuscripts.examining import Examiner, Version
from gtproofs.manuscripts.links import CONDITION
from gtproofs.manuscripts.mending import Found
from gtproofs.manuscripts.points import SIGNED
from gtproofs.manuscripts.settling import Settled, Settler
from gtproofs.manuscripts.trials import HOLDS, Trial
from gtproofs.refuter.describing import failure_of
from gtproofs.refuter.examples import Example
from gtproofs.syntax.latex.items import source
from gtproofs.syntax.statements import Statement

_SHARE_FOR_WIDEST = 0.15  # of the time for a proof


class Judged(NamedTuple):
    result: LinkResult
    settled: Settled | None = None


class Concluder:
    def __init__(self, examiner: Examiner, settler: Settler) -> None:
        self.examiner, self.link, self.settler = examiner, examiner.link, settler

    def open(self, verdict: str, reason: str, version: Version) -> Judged:
        trial = version.trial
        conditions = tuple(trial.conditions) if verdict != "unchecked" else ()
        statement = Statement((trial.reading.goal,), conditions, trial.reading.reader.hints)
        return Judged(self._result(verdict, reason, statement, version))

    def holding(self, version: Version) -> Judged:
        """Proved with no more conditions than it needs for a value, if that can be done."""
        trial, settled = version.trial, None
        if not self.link.is_claim and doubts.holds_idly(self.link, trial):
            return self.open("unchecked", CONDITION, version)
        widest = self.examiner.widest(trial.reading)
        if widest != trial.conditions and not domains.convergence(trial.reading):
            wide = Trial(trial.reading, widest, SIGNED, 16)
            settled = (
                self.settler.proved(wide, _SHARE_FOR_WIDEST) if wide.outcome == HOLDS else None
            )
        if settled := settled or self.settler.proved(trial):
            return self.proved(settled, version)
        reason = f"it holds at {len(trial.samples)} points, but no proof was found"
        return self.open("tested", reason, version)

    def proved(self, settled: Settled, version: Version) -> Judged:
        reason = "the kernel checked every step"
        result = self._result("proved", reason, settled.statement, version)
        facts = sorted({fact.name for fact in settled.theorems[0].facts})
        return Judged(replace(result, rests_on=tuple(facts)), settled)

    def failing(self, version: Version, found: Found | None = None) -> Judged:
        mend = self._mend(found) if found else None
        if not (settled := self.settler.refuted(version.trial)):
            reason = "it seems false, but no witness was confirmed"
            return Judged(replace(self.open("undecided", reason, version).result, mend=mend))
        (goal,), statement = settled.statement.goals, settled.statement
        example = Example((goal,), statement.hypotheses, settled.witness, settled.theorems[0], goal)
        is_mirrored = self.link.relation in (">", r"\geq")
        result = replace(
            self.proved(settled, version).result,
            verdict="refuted",
            reason="it fails at a witness, which the kernel confirmed",
            witness=settled.witness.values,
            sides=failure_of(example).texts[:: -1 if is_mirrored else 1],
            mend=mend,
        )
        return Judged(result, settled)

    def _mend(self, found: Found) -> Mend:
        link, relation = self.link, found.trial.reading.relation
        sides = [
            found.edit.row if k == found.side else s for k, s in enumerate(self.examiner.sides)
        ]
        return Mend(
            *found.quotes(),
            side=("left", "right")[found.side] if relation == link.relation else "",
            line=(link.left_line, link.shown.line)[found.side],
            statement=f" {relation} ".join(map(source, sides)),
            verdict="proved" if self.settler.proved(found.trial) else "tested",
        )

    def _result(self, verdict: str, reason: str, claim: Statement, version: Version) -> LinkResult:
        used = tuple(map(str, version.used))
        return replace(
            self.link.shown,
            verdict=verdict,
            reason=reason,
            read_as=claim.claim,
            scope=claim.scope,
            where=tuple(claim.where),
            using=(*used, *version.trial.reading.reader.remarks),
            assumes=used,
        )
