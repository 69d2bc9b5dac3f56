"""A formula pasted in LaTeX, as the text that its author would have typed."""

import re
from itertools import pairwise
from typing import NamedTuple

from gtproofs.errors import InputError
from gtproofs.kernel.terms import INTEGER, Term, is_variable, name_of
from gtproofs.syntax.functions import function_named
from gtproofs.syntax.latex.chains import Chain, chains_in, comparisons_in
from gtproofs.syntax.latex.items import NAME, Row, Unreadable, mentioned, source
from gtproofs.syntax.latex.quantities import Notation
from gtproofs.syntax.latex.readings import Reading, read
from gtproofs.syntax.latex.rows import row_of
from gtproofs.syntax.latex.symbols import COMPARISONS
from gtproofs.syntax.latex.tokens import tokens, without_layout
from gtproofs.syntax.tokens import MAX_LENGTH
from gtproofs.typeset.text import text as written

_AMBIGUOUS = ("the reach of a slash", "a power of a function")
_BELOW = ("<", r"\leq")
_CONNECTIVES = re.compile(r"\\(Rightarrow|Leftarrow|Leftrightarrow|leftrightarrow|exists|lor)\b")
_MISLEADING = {  # what TeX prints, or a product would mean, is not what the writer does
    r"[\^_]\s*\d\d": "a script of several digits needs braces, as in x^{10}",
    r"(?<![\^_\dc])\d+\s*\\[td]?frac(\s*(\{\d+\}|\d)){2}": r"put + or \cdot before the fraction",
    r"(?<![\^_\d])\d+e-?\d": "write a power of ten as 10^{-3}",
}
Texts = list[str]


class _Parts(NamedTuple):
    relations: Texts
    conditions: Texts  # those that follow a word such as "for"
    integers: set[str]
    random: set[str]


def as_typed(
    claim: str, where: Texts, integers: Texts, random: Texts
) -> tuple[str, Texts, Texts, Texts]:
    r"""The arguments of `prove`, with any LaTeX among them written out.

    >>> as_typed(r"$\sum_{i=1}^n i \le n^2 \quad \text{for } n \ge 1$", [], [], [])
    ('sum(i, i, 1, n) <= n^2', ['n >= 1'], ['n'], [])
    """
    pasted = {text: _parts(text) for text in (claim, *where) if _is_latex(text)}
    conditions = [
        each
        for text in where
        for each in (
            [*pasted[text].relations, *pasted[text].conditions] if text in pasted else [text]
        )
    ]
    if claim in pasted:
        if not pasted[claim].relations:
            raise InputError("this LaTeX has conditions, but no claim")
        conditions += pasted[claim].conditions
        claim = " and ".join(pasted[claim].relations)
    integers, random = ([_bare(name) for name in names] for names in (integers, random))
    integers += sorted({name for parts in pasted.values() for name in parts.integers})
    random += sorted({name for parts in pasted.values() for name in parts.random})
    return claim, conditions, integers, random


def _is_latex(text: object) -> bool:
    return isinstance(text, str) and bool(re.search(r"[\\$]|_\{", text))


def _bare(name: str) -> str:
    return name.replace("\\", "") if isinstance(name, str) else name


def _parts(formula: str) -> _Parts:
    if len(formula) > MAX_LENGTH:
        raise InputError(f"a formula may have at most {MAX_LENGTH:,} characters")
    bare = re.sub(
        r"\\(text\w*|mathrm|operatorname|label|begin|end)\*?\{[^{}]*\}|\\[a-zA-Z]+", " ", formula
    )
    for word in filter(function_named, re.findall(r"[a-zA-Z]{2,}", bare)):
        raise InputError(f"in LaTeX, {word} is a product of letters: write \\{word}")
    if re.search(r"(?<!\\)%", formula):
        raise InputError("in LaTeX, % begins a comment: remove it")
    for pattern, advice in _MISLEADING.items():
        if piece := re.search(pattern, re.sub(r"\\label\{[^{}]*\}", "", formula)):
            raise InputError(f"in LaTeX, {piece[0]} is ambiguous: {advice}")
    found: dict[bool, list[str]] = {False: [], True: []}
    integers, random = set(), set()
    try:
        run = [
            t for t in without_layout(tokens(formula)) if t.text not in (r"\[", r"\]", r"\(", r"\)")
        ]
        chains = chains_in(row := row_of(run))
        _refuse_logic(row)
        for relation in (each for chain in chains for each in chain.relations):
            if relation.text not in (*COMPARISONS, r"\in"):
                raise Unreadable(f"{relation.text} is no claim that can be proved")
        _refuse_shared_range(chains)
        links = [(_reading(*link[:3]), link[3]) for link in comparisons_in(chains, strictly=True)]
        # Beside a claim, as in "x^2 <= x, 0 <= x <= 1", a range is its condition.
        claims = [c for r, c in links if not (c.is_condition or _is_range(r.goal))]
        for reading, chain in links:
            is_condition = chain not in claims if claims else chain.is_condition
            found[is_condition].append(written(reading.goal, reading.reader.hints))
            _refuse_operators(formula, reading.goal)
            integers |= {v.data for v in reading.goal.variables if v.op == INTEGER}
            random |= set(map(name_of, reading.reader.hints.random))
    except (Unreadable, RecursionError) as error:
        why = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise InputError(f"this LaTeX could not be read: {why}") from None
    if not any(found.values()):
        raise InputError("this LaTeX has no relation, such as = or \\le")
    return _Parts(found[False], found[True], integers, random)


def _is_range(comparison: Term) -> bool:
    return bool(comparison.free) and all(is_variable(s) or not s.free for s in comparison.args)


def _refuse_shared_range(chains: list[Chain]) -> None:
    for first, second in pairwise(chains):
        if second.follows_comma and len(first.sides) == len(second.sides) == 2:
            low, x, y, _ = (*first.sides, *second.sides)
            are_letters = all(len(side) == 1 and side[0].kind == NAME for side in (x, y))
            is_one_way = first.relations[0].text in _BELOW and second.relations[0].text in _BELOW
            if are_letters and is_one_way and not mentioned(low) and source(x) != source(y):
                raise Unreadable("the comma is ambiguous, so give each variable its range")


def _refuse_operators(formula: str, goal: Term) -> None:
    """One that is not known would be read as a factor."""
    operators = set(re.findall(r"\\operatorname\*?\s*\{(\w+)\}", formula))
    for name in sorted(operators.intersection(map(name_of, goal.free))):
        raise Unreadable(f"{name} has no known meaning")


def _refuse_logic(row: Row) -> None:
    words = [item.text for item in row if item.kind == "prose"]
    allowed = r"[,.]?\s*(and|for|for (all|any|every)|if|where|when|whenever|with)"
    for word in (word for word in words if not re.fullmatch(allowed, word)):
        raise Unreadable(f"it has the words '{word}'")
    if found := _CONNECTIVES.search(source(row)):
        raise Unreadable(f"it has {found[0]}; give the conditions with --where")


def _reading(left: Row, relation: str, right: Row) -> Reading:
    """A function that has a usual meaning takes it."""
    asked = read([left, right], relation, Notation()).reader.choices.asked
    usual = {question: 1 for question in asked if question[0] == "the usual function"}
    reading = read([left, right], relation, Notation(), usual)
    for topic, piece in (q for q in reading.reader.choices.asked if q[0] in _AMBIGUOUS):
        raise Unreadable(f"{topic} is ambiguous in {piece}, so add brackets")
    for unknown in reading.reader.unknowns.values():
        raise Unreadable(f"{source(unknown)} has no known meaning")
    for remark in (each for each in reading.reader.remarks if each.endswith("attained")):
        raise Unreadable(f"it is not known that {remark}; write \\sup or \\inf")
    for remark in (each for each in reading.reader.remarks if "finite set" in each):
        raise Unreadable(f"a sum needs its two ends, since it is not said that {remark}")
    return reading
