"""The verdict on one entry: its proof, then tests, then an account of whatever fell short."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from gtproofs.checking.discovery import Item, shown
from gtproofs.claims import describing
from gtproofs.claims.hints import case_of
from gtproofs.claims.model import Claim, Computation, Family, Verdict, Witness
from gtproofs.claims.proofs import Step
from gtproofs.claims.results import Counterexample, Link, Result
from gtproofs.claims.runs import Attempt, Keeper, Kept, Run, failing_family
from gtproofs.kernel.terms import Term
from gtproofs.kernel.theorems import Refused
from gtproofs.kernel.verdicts import require_proved, require_refuted
from gtproofs.refuter import examples
from gtproofs.refuter.cases import Case
from gtproofs.refuter.examples import Example
from gtproofs.refuter.sampling.verifying import confirmed_case
from gtproofs.refuter.testing import BRIEF, SAFETY_NET, THOROUGH, Outcome, Tester, Trial
from gtproofs.syntax.notation import to_term
from gtproofs.typeset.layout import Tags
from gtproofs.typeset.text import text

_STRENGTH = (Verdict.TESTED, Verdict.CERTIFIED, Verdict.PROVED)
_LINKS_TESTED = 3
_FEWEST_CASES = 8
_FEW_VARIABLES = 6


def undecided(item: Item, reason: str = "") -> Result:
    """The entry as it was declared, with nothing established."""
    entry = item.entry
    assert isinstance(entry, Claim | Computation)
    result = Result(
        **vars(item.passage()),
        verdict=Verdict.UNDECIDED,
        expected=entry.expect,
        ok=False,
        evidence="Nothing was established.",
        reason=reason,
        finding=entry.finding,
    )
    if isinstance(entry, Computation):
        return replace(result, words=entry.statement, scope=entry.scope)
    return _stated(result, entry, [*entry.statement, *entry.where, *entry.within])


def _stated(result: Result, claim: Claim, formulas: list[Any]) -> Result:
    """With the claim's statement, in a notation that suits all of `formulas`."""
    tags = describing.tags(formulas)
    with suppress(RecursionError, ValueError):  # too deep or too long to print
        return replace(
            result,
            statement=describing.relations(claim.statement, tags),
            where=describing.relations(claim.where, tags),
            integers=describing.integers([*claim.statement, *claim.where]),
            within=describing.relations(claim.within, tags),
            definitions=describing.definitions(formulas),
        )
    return replace(result, words="A formula too large to print.")


def verdict_on(item: Item, run: Run, seed: int) -> Result:
    """An erratum's `ok` still awaits its correction: see `with_correction`."""
    entry, result = item.entry, undecided(item)
    if isinstance(entry, Computation):
        result = _computed(entry, result)
    elif isinstance(entry, Claim) and isinstance(entry.witness, Family):
        result = _along_family(entry, entry.witness, run.attempt(entry), result, seed)
    elif isinstance(entry, Claim) and result.is_erratum:
        result = _searched(entry, run, result, seed)
    elif isinstance(entry, Claim):
        result = _proved(entry, run, result, seed)
    verdict, expected = result.verdict, result.expected
    enough = _STRENGTH[_STRENGTH.index(expected) :] if expected in _STRENGTH else [expected]
    if isinstance(entry, Claim) and entry.source:  # it may well be beyond testing
        enough = [Verdict.TESTED, Verdict.UNDECIDED]
        result = replace(result, evidence=f"{result.evidence} Its source is {entry.source}.")
    elif result.assumes:
        assumed = f"It assumes {', '.join(result.assumes)}."
        result = replace(result, evidence=f"{result.evidence} {assumed}")
    return replace(result, ok=verdict in enough)


def with_correction(erratum: Result, correction: Result | None) -> Result:
    if correction is None:
        fault = f"An erratum needs a claim {erratum.id}.corrected, and there is none."
    else:
        erratum = replace(erratum, correction=correction.id)
        if correction.ok and not correction.is_erratum:
            return erratum
        fault = f"Its correction {correction.id} is {correction.verdict}."
    return replace(erratum, ok=False, reason=f"{erratum.reason} {fault}".strip())


def _computed(entry: Computation, result: Result) -> Result:
    passed = 0
    for description, outcome in entry.cases():
        if not outcome:
            # Overlapping balls also compare False, and no kernel has seen this case.
            witness = Counterexample(description=f"this case did not hold: {description}")
            reason = f"This case did not hold: {description}."
            return replace(result, cases=passed, witness=witness, reason=reason)
        passed += 1
    if not passed:
        return replace(result, reason="The computation yielded no cases.")
    how = "rigorously" if entry.expect is Verdict.CERTIFIED else "numerically, which is no proof"
    evidence = f"{_plural(passed, 'case')} checked {how}."
    return replace(result, verdict=entry.expect, cases=passed, evidence=evidence)


def _proved(claim: Claim, run: Run, result: Result, seed: int) -> Result:
    found = run.attempt(claim)
    covered = (*claim.hypotheses, *map(to_term, claim.within))
    result = _with_steps(result, claim, found, covered, seed)
    whole = _tester(claim, run, seed)
    if found.is_assumed and not claim.source:
        result = replace(result, reason="It only restates an assumption, which is no proof.")
    if found.is_assumed or not found.complete:
        return _tested(result, claim, run, _hinted(whole, claim) or whole.run(THOROUGH))
    question = f"instance {seed}", claim.goals, covered
    kept = run.keeper.recall(*question) if run.keeper and not found.assumes else None
    if not kept or not _is_instance(kept, claim, found, covered):
        if isinstance(outcome := _instance(claim, run, result, covered, seed), Result):
            return outcome
        kept = outcome
        if run.keeper:
            run.keeper.keep(kept, *question)
    if kept.theorem:
        run.points[claim] = kept.point, kept.theorem
    checked = f"The kernel checked {_plural(len(found.steps), 'step')}"
    if not claim.within:
        return replace(result, verdict=Verdict.PROVED, cases=kept.cases, evidence=f"{checked}.")
    trial = _hinted(whole, claim) or whole.run(BRIEF)
    if trial.failure:
        return _tested(result, claim, run, trial)
    part = ", ".join(map(str, result.within))
    evidence = (
        f"{checked} for {part}. No counterexample in {_plural(trial.passed, 'case')} overall."
    )
    reason = f"The proof covers only {part}."
    return replace(
        result, verdict=Verdict.CERTIFIED, cases=trial.passed, evidence=evidence, reason=reason
    )


def _instance(
    claim: Claim, run: Run, result: Result, covered: tuple[Term, ...], seed: int
) -> Kept | Result:
    """A case that meets a proved claim's conditions, after a few tests; or else what is amiss."""
    found = run.attempt(claim)
    tester = Tester(claim.goals, covered, seed)
    is_wide = len(tester.cases.variables) > _FEW_VARIABLES  # its domain is slow to hit
    net = tester.run(replace(SAFETY_NET, cases=1) if is_wide else SAFETY_NET)
    if net.failure and found.assumes:
        reason = f"It follows from {', '.join(result.assumes)}, so an assumption is false."
        return replace(_tested(result, claim, run, net), reason=reason)
    if failure := net.failure or (None if found.assumes else net.unconfirmed):
        witness = describing.counterexample(failure, claim.statement, covered)
        reason = (
            f"INTERNAL ERROR: the kernel accepted a proof of this claim, yet it fails {witness}."
            " This is a fault in gtproofs; trust no verdict until it is mended."
        )
        return replace(result, witness=witness, reason=reason)
    hint = case_of(claim.witness) if isinstance(claim.witness, Witness) else None
    if example := tester.example(hint) if covered else None:
        require_proved(claim.goals, covered, example.point, (*found.theorems, example.theorem))
        return Kept(example.theorem, example.point, net.passed)
    if covered:
        reason = "No case was found that meets its conditions: they may contradict one another."
        return replace(result, reason=reason)
    return Kept(None, {}, net.passed)


def _is_instance(kept: Kept, claim: Claim, found: Attempt, covered: tuple[Term, ...]) -> bool:
    with suppress(Refused, ValueError):
        theorems = (*found.theorems, *filter(None, [kept.theorem]))
        require_proved(claim.goals, covered, kept.point, theorems)
        return True
    return False


def _tester(claim: Claim, run: Run, seed: int) -> Tester:
    tester = Tester(claim.goals, claim.hypotheses, seed)
    if run.keeper:
        tester.confirmed_case = partial(_confirmed_once, run.keeper)
    return tester


def _confirmed_once(
    keeper: Keeper,
    goals: Sequence[Term],
    hypotheses: Sequence[Term],
    case: Case,
    suspects: Sequence[Term] = (),
) -> Example | None:
    question = repr(case.world), goals, hypotheses, [*case.values, *case.values.values()]
    if (kept := keeper.recall(*question)) and kept.theorem:
        with suppress(Refused, ValueError):
            require_refuted(goals, hypotheses, kept.point, kept.theorem)
            witness, failed = examples.Witness(kept.point), next(iter(suspects), None)
            return Example(tuple(goals), tuple(hypotheses), witness, kept.theorem, failed)
    if example := confirmed_case(goals, hypotheses, case, suspects):
        keeper.keep(Kept(example.theorem, example.point), *question)
    return example


def _searched(claim: Claim, run: Run, result: Result, seed: int) -> Result:
    tester, hint = _tester(claim, run, seed), claim.witness
    trial = _hinted(tester, claim) or tester.run(replace(THOROUGH, seconds=20))
    if not trial.failure:
        missed = "The kernel confirmed neither the given witness nor any other."
        result = replace(result, reason=missed if hint else "No counterexample was found.")
    return _tested(result, claim, run, trial)


def _hinted(tester: Tester, claim: Claim) -> Trial | None:
    hint = claim.witness
    failure = isinstance(hint, Witness) and tester.follow(case_of(hint), bool(hint.p))
    return Trial(failure=failure) if failure else None


def _along_family(
    claim: Claim, family: Family, found: Attempt, result: Result, seed: int
) -> Result:
    result = _with_steps(result, claim, found, tuple(failing_family(claim).context), seed)
    if not found.complete:
        return result
    witness = describing.family_counterexample(family, claim.statement[0])
    evidence = f"The kernel checked {_plural(len(found.steps), 'step')} for a family of witnesses."
    return replace(result, verdict=Verdict.REFUTED, witness=witness, evidence=evidence)


def _tested(result: Result, claim: Claim, run: Run, trial: Trial) -> Result:
    result = replace(result, cases=trial.passed)
    if trial.failure and (example := trial.failure.example):
        require_refuted(claim.goals, claim.hypotheses, example.point, example.theorem)
        run.points[claim] = example.point, example.theorem
        witness = describing.counterexample(trial.failure, claim.statement, claim.hypotheses)
        facts = tuple(sorted(example.facts, key=lambda fact: fact.name))
        evidence = "The kernel confirmed a counterexample."
        if not any(link.witness for link in result.steps):
            result = replace(result, reason="")  # that a false claim is unproved is no news
        result = replace(result, facts=facts, assumptions=())  # a counterexample assumes nothing
        return replace(result, verdict=Verdict.REFUTED, witness=witness, evidence=evidence)
    if trial.unconfirmed:
        place = describing.counterexample(trial.unconfirmed, claim.statement, claim.hypotheses)
        return replace(
            result, reason=f"It seems to fail {place}, but the kernel could not confirm that."
        )
    unsettled = trial.outcomes[Outcome.UNSETTLED] + trial.outcomes[Outcome.UNKNOWN]
    if 0 < trial.passed < _FEWEST_CASES and not _has_few_cases(claim):
        few = f"Only {_plural(trial.passed, 'case')} met the conditions, which is too few to count."
        return replace(result, reason=f"{result.reason} {few}".strip())
    if trial.passed:
        evidence = f"No counterexample in {_plural(trial.passed, 'case')} that met the conditions."
        evidence += f" {unsettled} more could not be settled." if unsettled else ""
        return replace(result, verdict=Verdict.TESTED, evidence=evidence)
    if unsettled:
        tried = f"None of the {_plural(unsettled, 'case')} tried could be settled either way."
    else:
        tried = "No case was found that meets its conditions: they may contradict one another."
    return replace(result, reason=f"{result.reason} {tried}".strip())


def _has_few_cases(claim: Claim) -> bool:
    """Whether a few cases may be all that there are, as for integers in a short range."""
    is_discrete = all(v.op == "integer" for r in (*claim.goals, *claim.hypotheses) for v in r.free)
    return is_discrete and not any(h.op == "eq" for h in claim.hypotheses)


def _with_steps(
    result: Result, claim: Claim, found: Attempt, hypotheses: tuple[Term, ...], seed: int
) -> Result:
    # A link that merely rests on a broken one, or restates the claim, says nothing new.
    broken = [step for step in found.steps if step.failure]
    suspects = [s for s in broken if not s.is_blocked and s.relation not in claim.statement]
    witnesses = {s: _against(s, hypotheses, seed) for s in suspects[:_LINKS_TESTED]}
    formulas = [*claim.statement, *claim.where, *claim.within]
    formulas += [formula for step in found.steps for formula in (step.relation, *step.where)]
    tags = describing.tags(formulas)
    links = tuple(_link(step, witnesses.get(step), tags) for step in found.steps)
    return replace(
        _stated(result, claim, formulas),
        steps=links,
        cited=tuple(cited.id for cited in found.cited),
        cited_titles=tuple(cited.title for cited in found.cited),
        facts=tuple(sorted(found.facts, key=lambda fact: fact.name)),
        assumptions=tuple(sorted((each.name, text(each.statement)) for each in found.assumes)),
        reason="" if found.complete else _first_break(links),
    )


def _against(step: Step, hypotheses: tuple[Term, ...], seed: int) -> Counterexample | None:
    conditions = (*hypotheses, *map(to_term, step.where))
    failure = Tester([to_term(step.relation)], conditions, seed).run(BRIEF).failure
    return describing.counterexample(failure, [step.relation], conditions) if failure else None


def _link(step: Step, witness: Counterexample | None, tags: Tags) -> Link:
    return Link(
        relation=describing.relation(step.relation, tags),
        where=describing.relations(step.where, tags),
        continues=step.continues,
        reason=step.reason,
        cited=tuple(cited.id for cited in step.cited),
        location=shown(step.location),
        failure=step.failure,
        witness=witness,
    )


def _first_break(links: tuple[Link, ...]) -> str:
    numbered = [(number, link) for number, link in enumerate(links, 1) if link.failure]
    for number, link in sorted(numbered, key=lambda pair: not pair[1].witness):
        if link.witness:
            return f"Step {number} ({link.location}) is false {link.witness}."
        return f"Step {number} ({link.location}) is not proved: {link.failure.rstrip('.')}."
    return "The steps do not establish the statement."


def _plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
