"""The outline of a proof about sums, sequences, integrals or means.

A lemma, a fact and a piece of arithmetic each take one line. Definedness, signs, changes of
spelling and the instances of hypotheses take none.
"""

from collections import ChainMap
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache

from gtproofs.kernel.algebra import gap
from gtproofs.kernel.fractions import vanishes
from gtproofs.kernel.terms import (
    COMPARISONS,
    FALSE,
    FOLDS,
    ZERO,
    Term,
    body_at,
    le,
    mapped,
    opposite,
    substitute,
)
from gtproofs.kernel.theorems import Theorem, in_order, premises
from gtproofs.logic.padding import plain
from gtproofs.logic.shapes import conjuncts
from gtproofs.logic.totals import DERIVED
from gtproofs.prover import forms, library
from gtproofs.prover.context import attempt
from gtproofs.prover.explaining import ALGEBRA, BOOKKEEPING, ProofLine, listed, phrase, simplified
from gtproofs.prover.tactics.atoms import atoms

_HANDED_ON = ("assume", "specialise", "modus_ponens", "conjunct", "conjoin", "disjoin", "absurd")
_SAME_THING = (*_HANDED_ON, "fold", "unfold", "restate", "rewrite", "by_contradiction")
_SPELLING = (
    "of one term",
    "of equal terms",
    "of zero",
    "of a constant",
    "empty",
    "is a bound",
    "in two parts",
    "an indicator",
    "selects this branch",
)
_SILENT = (*ALGEBRA, *BOOKKEEPING, "defined_by_parts", "in_domain", "cut", "evaluate")


@dataclass(frozen=True, eq=False)
class _Step:
    statement: Term
    reason: str  # empty if it only hands on what is known
    supports: tuple["_Step", ...] = ()
    heading: str = ""  # if it opens a block, in which `assumed` holds
    assumed: tuple[Term, ...] = ()
    is_arithmetic: bool = False


def outline(theorems: tuple[Theorem, ...], most_lines: int) -> list[ProofLine]:
    @cache
    def condensed(theorem: Theorem) -> _Step:
        return _condensed(theorem, condensed)

    steps = [condensed(theorem) for theorem in theorems]
    best: list[ProofLine] = []
    for levels in range(most_lines):
        lines, shown = list[ProofLine](), ChainMap[Term, int]()
        for step, theorem in zip(steps, theorems, strict=True):
            _write(_as(theorem.conclusion, step), lines, shown, 0, levels, is_goal=True)
        if best and (len(lines) > most_lines or lines == best):
            break
        best = lines
    return best


def _as(statement: Term, step: _Step) -> _Step:
    """The step as a line that states this."""
    if step.heading:
        return _Step(statement, "", (step,))
    return replace(step, statement=statement)


def _condensed(theorem: Theorem, step_of: Callable[[Theorem], _Step]) -> _Step:
    rule, stated, inputs = theorem.rule, theorem.conclusion, list(premises(theorem.inputs))
    if lemma := library.REPLAYED.get(theorem):
        return _Step(stated, f"{lemma.title}: {lemma.id}")
    if theorem in DERIVED:
        return _Step(stated, DERIVED[theorem])
    if stated.op == "defined":
        return _Step(stated, "")
    if _is_arithmetic(theorem):
        used = {phrase(t) for t in in_order(theorem) if t.rule not in (*_SILENT, *_SAME_THING)}
        reason = f"by arithmetic: {listed(frozenset(used), '; ')}" if used else "by algebra"
        return _Step(stated, reason, is_arithmetic=True)
    if rule == "cut":
        return _supported(step_of(inputs[0]), [step_of(lemma) for lemma in inputs[1:]])
    if rule == "instantiate":
        return _instance(step_of(inputs[0]), dict(theorem.inputs[1]))
    if rule in ("generalise", "choose"):
        inner = step_of(inputs[0])
        if rule == "generalise":
            return replace(inner, heading="For") if inner.heading == "Where" else inner
        witness = body_at(*theorem.inputs[:2])
        return _Step(stated, "", (_block("Take one with", conjuncts(witness), inner),))
    if rule == "discharge":
        return _block("Where", conjuncts(theorem.inputs[0]), step_of(inputs[0]))
    if rule == "cases":
        cases = (theorem.inputs[0], opposite(theorem.inputs[0]))
        blocks = [_block("Case", [c], step_of(t)) for c, t in zip(cases, inputs, strict=True)]
        return _Step(stated, "by cases", tuple(b for b in blocks if not _is_routine(b)))
    if rule == "induct":
        n, start = theorem.inputs[:2]
        base, step = (_unconditional(step_of(each)) for each in inputs)
        earlier = stated.args[1] if stated.op == "implies" else stated
        parts = base, _block("Suppose", [le(start, n), earlier], step)
        return _Step(earlier, f"by induction on {n}", parts)
    if rule in _SAME_THING:
        return _Step(stated, "")
    if rule in ALGEBRA:
        return _Step(stated, "by algebra", is_arithmetic=True)
    return _Step(
        stated, phrase(theorem), tuple(s for s in map(step_of, inputs) if not _is_routine(s))
    )


def _is_arithmetic(theorem: Theorem) -> bool:
    """Whether the arithmetic search found it, perhaps with unknowns for its atoms."""
    if theorem.rule == "instantiate" and theorem.inputs[1]:
        names = (name for name, _ in theorem.inputs[1])
        return all(name.op != "function" and name.data.startswith("[") for name in names)
    is_plain = not atoms(theorem.conclusion, *theorem.hypotheses)
    return is_plain and theorem.rule not in ("assume", "fact") and not _cites(theorem)


def _cites(theorem: Theorem) -> bool:
    return any(t in library.REPLAYED or t.rule == "fact" for t in in_order(theorem))


def _block(heading: str, assumed: Iterable[Term], step: _Step) -> _Step:
    if step.heading:
        step = _Step(step.statement, "", (step,))
    return replace(step, heading=heading, assumed=tuple(assumed))


def _unconditional(step: _Step) -> _Step:
    """The hypotheses of an induction, at each length, go without saying."""
    return replace(step, heading="", assumed=()) if step.heading == "Where" else step


def _instance(step: _Step, values: dict[Term, Term]) -> _Step:
    def put(term: Term) -> Term:
        return term if term.free.isdisjoint(values) else substitute(term, values)

    supports = tuple(_instance(support, values) for support in step.supports)
    assumed = tuple(map(put, step.assumed))
    return replace(step, statement=put(step.statement), supports=supports, assumed=assumed)


def _supported(step: _Step, lemmas: list[_Step]) -> _Step:
    new = [lemma for lemma in lemmas if not _is_routine(lemma)]
    supports = (*new, *step.supports)
    same = [s for s in supports if plain(s.statement) is plain(step.statement) and not s.heading]
    if same and not step.heading:
        return same[0]
    if len(supports) == 1 and not step.heading:
        (only,) = supports
        if not step.reason:
            is_same = only.heading or step.statement.op not in COMPARISONS
            return only if is_same else replace(only, statement=step.statement)
        if step.is_arithmetic and not only.heading and (only.is_arithmetic or _is_same(step, only)):
            reason = max(step.reason, only.reason, key=len) if only.is_arithmetic else only.reason
            return replace(only, statement=step.statement, reason=reason)
    return replace(step, supports=supports)


def _is_same(step: _Step, other: _Step) -> bool:
    first, second = plain(step.statement), plain(other.statement)
    if first.op not in COMPARISONS or first.op != second.op:
        return first is second
    return bool(attempt(vanishes, gap(first) - gap(second)))


def _is_routine(step: _Step) -> bool:
    stated = step.statement
    if stated.op == "eq" and plain(stated.args[0]) is plain(stated.args[1]):
        return True
    if stated.op == "defined" or (not step.reason and not step.supports):
        return True
    if step.supports:
        return False
    if step.is_arithmetic:
        is_simple = forms.size(stated) <= 7 or (stated.op == "eq" and step.reason == "by algebra")
        return stated is FALSE or is_simple or forms.is_linear(stated)
    is_sign = stated.op in ("lt", "le") and ZERO in stated.args and forms.size(stated) <= 5
    return any(words in step.reason for words in _SPELLING) or (
        is_sign and step.reason in DERIVED.values()
    )


def _write(
    step: _Step,
    lines: list[ProofLine],
    shown: ChainMap[Term, int],
    depth: int,
    levels: int,
    is_goal: bool = False,
) -> int:
    """Write a step after those it uses, unless it is in view already, and give its number."""
    stated = plain(step.statement)
    if stated in shown:
        return shown[stated]
    if step.heading:
        lines.append(ProofLine(depth, None, tuple(map(plain, step.assumed)), step.heading))
        shown, depth = shown.new_child(), depth + 1
    reasons = [step.reason or "as it stands"]
    if step.supports and (not levels or len(lines) > 400):
        reasons = [f"in further steps: {listed(frozenset(_reasons(step)), '; ')}"]
    elif step.supports:
        used = {_write(each, lines, shown, depth, levels - 1) for each in step.supports}
        if stated in shown:
            return shown[stated]
        is_telling = step.reason and step.reason != "by algebra"
        reasons = [f"from {', '.join(map(str, sorted(used)))}", *[step.reason] * bool(is_telling)]
    shown[stated] = 1 + sum(line.number is not None for line in lines)
    relations = (stated if is_goal else simplified(_single_terms(stated)),)
    lines.append(ProofLine(depth, shown[stated], relations, "; ".join(reasons)))
    return shown[stated]


def _single_terms(term: Term) -> Term:
    """With each total of one term written as that term."""

    def change(part: Term, depth: int) -> Term | None:
        is_single = part.op in FOLDS and part.args[0] is part.args[1] and not part.loose
        return _single_terms(body_at(part, part.args[0])) if is_single else None

    return mapped(term, change)


def _reasons(step: _Step) -> set[str]:
    own = {step.reason.split(":")[0]} if step.reason else set()
    return own.union(*map(_reasons, step.supports))
