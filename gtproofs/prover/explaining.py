"""A theorem's many kernel steps, condensed into a proof that a person can read.

Definedness, linear side conditions and rewriting are folded into the steps that they serve.
"""

import re
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any

from gtproofs.kernel.algebra import gap
from gtproofs.kernel.fractions import vanishes
from gtproofs.kernel.terms import (
    COMPARISONS,
    FUNCTION,
    ZERO,
    Term,
    add,
    build,
    is_variable,
    mul,
    opposite,
    subterms,
    variable_of,
)
from gtproofs.kernel.theorems import RULES, Theorem, in_order, premises
from gtproofs.prover import forms
from gtproofs.prover.context import attempt
from gtproofs.syntax.statements import chains
from gtproofs.typeset.latex import latex
from gtproofs.typeset.text import text

MOST_LINES = 40
_MOST_CASES = 6
_LONGEST_FORMULA = 120  # distinct parts
ALGEBRA = ("combination", "by_signs", "chain", "restate", "rewrite", "identity", "next_integer")
BOOKKEEPING = ("cases", "instantiate", "assume", "presupposed", "absurd")


@dataclass(frozen=True)
class ProofLine:
    """A numbered step, or (without a number) the assumptions of the steps indented below it."""

    depth: int
    number: int | None
    relations: tuple[Term, ...]
    reason: str
    formula: Term | None = None  # ends the reason

    def __str__(self) -> str:
        return "  " * self.depth + self._written(text, typeset=False)

    def typeset(self) -> str:
        """The line with its formulas in LaTeX, between dollar signs."""
        return self._written(lambda term: f"${latex(term)}$", typeset=True)

    def to_json(self) -> dict[str, Any]:
        return {"depth": self.depth, "text": str(self).strip()}

    def _written(self, show: Callable[[Term], str], typeset: bool) -> str:
        if not all(map(_is_short, self.relations)):
            stated = "(a formula too long to print)"
        elif all(relation.op in COMPARISONS for relation in self.relations):
            stated = " and ".join(
                f"${c}$" if typeset else c for c in chains(self.relations, typeset)
            )
        else:
            stated = " and ".join(map(show, self.relations))
        if self.number is None:
            return f"{self.reason} {stated}:"
        ending = f" {show(self.formula)}" if self.formula else ""
        return f"{self.number}. {stated}    [{self.reason}{ending}]"


@dataclass(frozen=True, eq=False)
class _Step:
    """One rule, with the steps that discharge its hypotheses and those that it takes as inputs."""

    conclusion: Term
    theorem: Theorem
    supports: tuple["_Step", ...] = ()
    blocks: tuple[tuple[tuple[Term, ...], "_Step"], ...] = ()  # each with what it may assume
    laws: frozenset[str] = field(default_factory=frozenset)  # those used in rewriting

    @property
    def is_algebra(self) -> bool:
        return self.theorem.rule in ALGEBRA

    @cached_property
    def methods(self) -> frozenset[str]:
        inner = [step.methods for step in (*self.supports, *(s for _, s in self.blocks))]
        is_glue = self.is_algebra or self.theorem.rule in BOOKKEEPING
        return frozenset([] if is_glue else [phrase(self.theorem)]).union(*inner)


def explain(*theorems: Theorem, most_lines: int = MOST_LINES) -> list[ProofLine]:
    """The main steps in order. To keep within `most_lines`, the deepest ones are summarised.

    >>> from gtproofs.syntax.parsing import parse_relations
    >>> from gtproofs.prover.search import find_proof
    >>> print(*explain(find_proof(*parse_relations("2*x <= 1 + x^2"), [], seconds=60)))
    1. 2*x <= 1 + x^2    [...]
    """
    if any(forms.is_opaque(part) for t in theorems for part in (t.conclusion, *t.hypotheses)):
        from gtproofs.prover.outlining import outline

        return outline(theorems, most_lines)
    steps: dict[Theorem, _Step] = {}
    ordered = in_order(*theorems)
    used = {p for each in ordered if each.rule != "instantiate" for p in premises(each.inputs)}
    for theorem in ordered:
        is_repeat = _permutes(theorem) and theorem.inputs[0] in used
        steps[theorem] = (
            _Step(theorem.conclusion, theorem) if is_repeat else _condensed(theorem, steps)
        )
    best: list[ProofLine] = []
    for levels in range(most_lines):
        page = _Page({theorem.conclusion for theorem in theorems})
        for theorem in theorems:
            page.write(steps[theorem], 0, levels, page.shown)
        if best and (len(page.lines) > most_lines or page.lines == best):
            break
        best = page.lines
    return best


def _permutes(theorem: Theorem) -> bool:
    names = dict(theorem.inputs[1]) if theorem.rule == "instantiate" else {}
    return len(names) > 1 and set(names) == set(names.values())


def _condensed(theorem: Theorem, steps: dict[Theorem, _Step]) -> _Step:
    inputs = list(premises(theorem.inputs))
    if theorem.rule == "cut":
        return _supported(steps[inputs[0]], [steps[lemma] for lemma in inputs[1:]])
    if theorem.rule == "cases" and theorem.inputs[0] is theorem.conclusion:
        denial = steps[inputs[1]]
        if not denial.methods and not any(step.blocks for step in (denial, *denial.supports)):
            return _Step(theorem.conclusion, theorem)  # a contradiction by algebra alone
    blocks = []
    for index, premise in enumerate(inputs):
        step, local = steps[premise], list(premise.hypotheses - theorem.hypotheses)
        if theorem.rule == "cases":
            local = [_rearranged(opposite(theorem.inputs[0]) if index else theorem.inputs[0])]
        local = [relation for relation in local if relation.op != "defined"]
        if theorem.rule == "cases" == step.theorem.rule and not step.supports:
            blocks += [((*local, *more), inner) for more, inner in step.blocks]
        elif theorem.rule == "monotone" and _only_renames(step):
            blocks += step.blocks  # the same thing, said in the variable that the reader knows
        elif premise.conclusion.op != "defined":
            blocks.append((tuple(sorted(map(_rearranged, local), key=_reading_order)), step))
    if theorem.rule == "instantiate" and str(inputs[0].conclusion) == str(theorem.conclusion):
        return replace(steps[inputs[0]], conclusion=theorem.conclusion)  # a real is now an integer
    return _Step(theorem.conclusion, theorem, blocks=tuple(blocks))


def _only_renames(step: _Step) -> bool:
    pairs = step.theorem.inputs[1] if step.theorem.rule == "instantiate" else ()
    return bool(pairs) and all(is_variable(new) for _, new in pairs)


def _rearranged(relation: Term) -> Term:
    """0 < b - a as a < b."""
    if relation.op not in COMPARISONS or ZERO not in relation.args:
        return relation
    left, right = relation.args
    parts = forms.summands(right if left is ZERO else forms.negated(left))
    negative = [part for part in parts if forms.split_literal(part)[0] < 0]
    positive = [part for part in parts if part not in negative]
    return build(relation.op, add(*[-part for part in negative]), add(*positive))


def _reading_order(relation: Term) -> tuple[int, str]:
    return len(relation.args[0].variables) - len(relation.args[-1].variables), str(relation)


@lru_cache(maxsize=1000)
def simplified(relation: Term) -> Term:
    """With like terms collected, where that makes a side much shorter."""
    if relation.op not in COMPARISONS or not _is_short(relation):
        return relation
    pairs = [(side, attempt(forms.collected, side) or side) for side in relation.args]
    return build(relation.op, *[b if _width(b) < 0.7 * _width(a) else a for a, b in pairs])


@lru_cache(maxsize=1000)
def _width(term: Term) -> int:
    return len(text(term))


def _supported(step: _Step, lemmas: Iterable[_Step]) -> _Step:
    supports, laws = list(step.supports), set(step.laws)
    for lemma in lemmas:
        if step.theorem.rule == "assume" and lemma.conclusion is step.conclusion:
            return lemma
        if _is_rewriting(lemma):
            laws |= lemma.laws | (lemma.methods if lemma.theorem.rule != "evaluate" else set())
        elif not _is_routine(lemma):
            supports.append(lemma)
    if step.is_algebra and len(supports) == 1:
        (only,) = supports
        if only.conclusion is step.conclusion:
            return only
        if _permutes(only.theorem) and not only.blocks:
            return replace(only, conclusion=step.conclusion)
        if not laws and not only.blocks and _is_restatement(step, only):
            return replace(only, conclusion=step.conclusion, laws=only.laws | laws)
        if only.is_algebra and len(only.supports) == 1:
            supports, laws = list(only.supports), laws | only.laws
    return replace(step, supports=tuple(supports), laws=frozenset(laws))


def _is_restatement(step: _Step, support: _Step) -> bool:
    if step.theorem.rule != "combination" or step.conclusion.op != support.conclusion.op:
        return False
    return _summands(step) == [gap(support.conclusion)]


def _summands(step: _Step) -> list[Term]:
    """Of a combination, leaving out the multiples of equations, which are zero."""
    rows = [row for row in step.theorem.inputs[1:] if all(factor.op != "eq" for factor in row)]
    products = (mul(*[gap(f) if f.op in COMPARISONS else f for f in row]) for row in rows)
    return [product for product in products if product.op != "num" or product.data != 0]


def _is_rewriting(step: _Step) -> bool:
    return step.conclusion.op == "eq" and not step.blocks and not step.supports


def _is_routine(step: _Step) -> bool:
    """Definedness, or a simple comparison that needs no more than algebra."""
    if step.conclusion.op == "defined" or step.theorem.rule in ("assume", "presupposed"):
        return True
    if step.supports or step.blocks:
        return False
    if step.theorem.rule == "by_signs" and ZERO in step.conclusion.args:
        return step.theorem.inputs[1] in step.conclusion.args  # plain from its form
    if step.theorem.inputs[0] == "gamma is positive":
        return True
    parts = list(subterms(step.conclusion))
    is_small = len(parts) <= 12 and not any(part.op in ("log", "exp") for part in parts)
    return (step.is_algebra and is_small) or not step.conclusion.variables


@lru_cache(maxsize=1000)
def _is_short(term: Term) -> bool:
    return next(islice(subterms(term), _LONGEST_FORMULA, None), None) is None


def phrase(theorem: Theorem) -> str:
    """The name of a law, or else the first sentence of the rule's docstring."""
    names = [item for item in theorem.inputs[:1] if isinstance(item, str)]
    line = re.split(r"\.\s|\.$|\n", RULES[theorem.rule].__doc__ or theorem.rule)[0]
    return names[0] if names else line[0].lower() + line[1:]


def _key_formula(step: _Step) -> tuple[str, Term] | None:
    rule, inputs = step.theorem.rule, step.theorem.inputs
    if rule == "monotone":
        return f"here f({inputs[1]}) is", inputs[0]
    if rule == "combination" and not step.supports:
        return "the sides differ by", add(*_summands(step))
    return ("the sides differ by", inputs[1]) if rule == "by_signs" else None


class _Page:
    def __init__(self, goals: set[Term]) -> None:
        self.goals = goals  # shown as they are
        self.lines: list[ProofLine] = []
        self.count = 0
        self.shown: ChainMap[Term, int] = ChainMap()

    def write(self, step: _Step, depth: int, levels: int, shown: ChainMap[Term, int]) -> int:
        """Write a step after those it uses, unless it is in view already, and give its number."""
        if step.conclusion in shown:
            return shown[step.conclusion]
        is_summary = levels == 0 or len(step.blocks) > _MOST_CASES or self.count > 10 * MOST_LINES
        if is_summary and (step.supports or step.blocks):
            reason, formula = _summary(step), None
        else:
            used = sorted(set(self.write_premises(step, depth, levels - 1, shown)))
            reason, formula = _reason(step, used)
        self.count += 1
        stated = step.conclusion if step.conclusion in self.goals else simplified(step.conclusion)
        if step.theorem.rule == "monotone" and formula:
            stated = build(stated.op, *map(variable_of("f", FUNCTION), step.theorem.inputs[2:4]))
        self.lines.append(ProofLine(depth, self.count, (stated,), reason, formula))
        shown[step.conclusion] = self.count
        return self.count

    def write_premises(
        self, step: _Step, depth: int, levels: int, shown: ChainMap[Term, int]
    ) -> Iterator[int]:
        for support in step.supports:
            yield self.write(support, depth, levels, shown)
        for assumed, inner in step.blocks:
            if assumed:
                opening = "Case" if step.theorem.rule == "cases" else "Where"
                self.lines.append(ProofLine(depth, None, assumed, opening))
            yield self.write(inner, depth + bool(assumed), levels, shown.new_child())


def _reason(step: _Step, used: list[int]) -> tuple[str, Term | None]:
    parts = [f"from {', '.join(map(str, used))}"] * bool(used)
    if step.theorem.rule == "assume":
        parts.append("given")
    elif _permutes(step.theorem):
        parts.append("by symmetry")
    elif step.theorem.rule == "instantiate":
        parts += [f"with {value} for {name}" for name, value in step.theorem.inputs[1]]
    elif not (step.is_algebra or step.theorem.rule == "cases"):
        parts.append(phrase(step.theorem))
    parts += [f"using: {listed(step.laws)}"] * bool(step.laws)
    lead, formula = _key_formula(step) or ("", None)
    if step.theorem.rule == "by_signs" and formula in step.conclusion.args:
        return "; ".join([*parts, phrase(step.theorem)]), None
    is_cheap = formula and (step.conclusion.op == "eq" or _is_short(formula))
    if formula and is_cheap and step.is_algebra and attempt(vanishes, formula):
        return "; ".join([*parts, "the sides are equal"]), None
    if formula is None or not _is_short(formula) or (step.is_algebra and _width(formula) > 100):
        return "; ".join(parts) or "by algebra", None
    return "; ".join([*parts, lead]), formula


def _summary(step: _Step) -> str:
    how = (
        f"in {len(step.blocks)} cases"
        if len(step.blocks) > 1 and step.theorem.rule == "cases"
        else "in further steps"
    )
    return f"{how}: {listed(step.methods, '; ') or 'by algebra'}"


def listed(names: frozenset[str], joint: str = ", ") -> str:
    return joint.join([*sorted(names)[:4], *["..."] * (len(names) > 4)])
