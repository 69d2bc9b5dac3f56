"""A manuscript as links, each with what is known at its place."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

from gtproofs.claims.links import LinkResult, Problem
from gtproofs.manuscripts import context, wording
from gtproofs.manuscripts.context import Condition
from gtproofs.manuscripts.definitions import Definition, definitions_in
from gtproofs.manuscripts.formulas import Comment, Formula, formulas_in
from gtproofs.syntax.latex.chains import Chain, chains_in
from gtproofs.syntax.latex.items import NAME, Row, Unreadable, items_in, mentioned, name_of, source
from gtproofs.syntax.latex.quantities import Notation
from gtproofs.syntax.latex.rows import row_of
from gtproofs.syntax.latex.symbols import OTHER_RELATIONS

_NEARBY = 25  # formulas before a link whose conditions may still be in force
_IN_A_SENTENCE = 6  # formulas
_MOST_CONDITIONS = 50  # of one formula
_MOST_DEFINITIONS = 6  # of one name
MAX_LINKS = 20_000
CONDITION = "a condition, or a bound from elsewhere"
ELSEWHERE = "it uses something said elsewhere"
NO_IDENTITY = "an equation to solve, or a result from elsewhere"


@dataclass(frozen=True)
class Link:
    shown: LinkResult  # its place and its text, with no verdict yet
    left: Row
    right: Row
    notation: Notation
    earlier: Row = ()  # the side before, and the side after, if equal signs lead to them
    later: Row = ()
    left_line: int = 0
    cites: bool = False  # a reference stands over its relation
    excuse: str = ""  # why it is no claim
    is_claim: bool = False  # its author says that it holds under the conditions given
    is_asserted: bool = True  # the words around it neither suppose it nor deny it
    is_defining: bool = False  # the words before it say so
    has_zero_means: bool = False  # the text before it speaks of a mean that is 0
    is_tied: bool = False  # an equation nearby ties its letters together
    ranged: frozenset[str] = frozenset()  # the letters of which its sentence says "for all"
    given: tuple[Condition, ...] = ()  # in the author's comments
    nearby: tuple[Condition, ...] = ()  # in the text, nearest first
    definitions: tuple[Definition, ...] = ()  # likewise

    @property
    def relation(self) -> str:
        return self.shown.relation


class _Said(NamedTuple):
    """In the author's comments."""

    conditions: tuple[Condition, ...] = ()
    definitions: tuple[Definition, ...] = ()
    ranged: tuple[tuple[str, bool], ...] = ()  # letters, each with whether it is whole

    def then(self, later: "_Said") -> "_Said":
        return _Said(
            self.conditions + later.conditions,
            self.definitions + later.definitions,
            self.ranged + later.ranged,
        )


@dataclass
class _Standing:
    """What holds beyond the next formula."""

    is_off: bool = False
    assumed: _Said = _Said()
    defined: _Said = _Said()


def links_in(path: Path, problems: list[Problem]) -> list[Link]:
    text = _Text(formulas_in(path, problems))
    whole = context.notation_in(list(zip(text.formulas, text.chains, strict=True)))
    links: list[Link] = []
    standing, on_line = _Standing(), Counter[tuple[str, int]]()
    for _, group in groupby(range(len(text.formulas)), key=lambda n: text.formulas[n].section):
        section = list(group)
        own = context.notation_in([(text.formulas[n], text.chains[n]) for n in section])
        arrays = own.arrays | {name for name in whole.arrays if not re.fullmatch("[a-z]", name)}
        standing.assumed = _Said()
        for number in section:
            formula = text.formulas[number]
            said = _obeyed(formula, number, standing, problems)
            ranged = text.ranged(number) | dict(said.ranged)
            integers = {name for name, is_whole in ranged.items() if is_whole}
            notation = replace(whole, random=own.random, integers=integers, arrays=arrays)
            for chain in text.chains[number]:
                for link in _links(chain, formula, number, notation):
                    on_line[key := (link.shown.file, link.shown.line)] += 1
                    if len(links) == MAX_LINKS:
                        problems.append(Problem(*key, f"only {MAX_LINKS:,} links are checked"))
                        return links
                    link = replace(
                        link,
                        shown=replace(link.shown, nth=on_line[key]),
                        excuse="its author skips it" if standing.is_off else link.excuse,
                        given=said.conditions,
                        ranged=frozenset(ranged),
                    )
                    links.append(text.placed(link, said.definitions))
    return links


class _Text:
    """The formulas of a manuscript, and what each of them says."""

    def __init__(self, formulas: list[Formula]) -> None:
        self.formulas, self.chains = formulas, [chains_in(each.row) for each in formulas]
        self.definitions: dict[str, list[Definition]] = defaultdict(list)
        self.conditions, self.is_for_all, is_defining = [], [False], False
        for number, (formula, chains) in enumerate(zip(formulas, self.chains, strict=True)):
            is_joined = wording.is_joined(formula)
            is_defining = wording.is_defining(formula) or (is_joined and is_defining)
            self.is_for_all.append(
                wording.is_for_all(formula) or (is_joined and self.is_for_all[-1])
            )
            is_one_row = not any(item.is_sign(r"\\") for item in formula.row)
            is_prose = not formula.is_display or (is_one_row and len(chains) > 1)
            conditions = context.conditions_in(chains, number, is_prose)
            self.conditions.append(list(islice(conditions, _MOST_CONDITIONS)))
            for found in (d for c in chains for d in definitions_in(c, number, is_defining)):
                self.definitions[name_of(found.head[0])].append(found)
        del self.is_for_all[0]
        centred = (at for at, each in enumerate(formulas) if wording.speaks_of_zero_means(each))
        self.first_zero_mean = next(centred, len(formulas))

    def _sentence(self, number: int) -> list[int]:
        """The formulas in the same sentence, nearest first. A display may end with a full stop."""
        found = [number]
        for step in (1, -1):
            for at in range(number + step, number + step * _IN_A_SENTENCE, step):
                if not 0 <= at < len(self.formulas) or self._is_parted(max(at, at - step)):
                    break
                found.append(at)
        return found

    def _is_parted(self, number: int) -> bool:
        """From the formula before it."""
        formula, last = self.formulas[number], self.formulas[number - 1].row[-1:]
        return bool(re.search(r"\.(\s|$)", formula.before)) or source(last) == "."

    def ranged(self, number: int) -> dict[str, bool]:
        """The letters for all whose values its sentence asserts it, and whether each is whole."""
        sentence = self._sentence(number)
        if any(wording.is_hedged(self.formulas[at]) for at in sentence):
            return {}
        found = dict(context.quantified([c for c in self.chains[number] if c.is_condition], False))
        for at in (at for at in sentence[1:] if self.is_for_all[at]):
            before = self.formulas[at].before
            says_real, says_whole = "real" in before[-15:], "integer" in before[-10:]
            for name, is_whole in context.quantified(self.chains[at], says_real):
                found[name] = is_whole or says_whole
        return found

    def placed(self, link: Link, declared: Sequence[Definition]) -> Link:
        """With the conditions and definitions that bear on it."""
        number, letters = link.shown.formula, mentioned(link.left) | mentioned(link.right)
        after = range(number + 1, min(number + 3, len(self.formulas)))
        after_display = after if link.shown.is_display else ()
        order = [
            *self._sentence(number),
            *[at for at in after_display if not self.formulas[at].is_display],
            *range(number - 1, max(number - _NEARBY, -1), -1),
        ]
        near = [
            c for at in dict.fromkeys(order) for c in self.conditions[at] if c.letters & letters
        ]
        near = [c for c in near if (c.left, c.right) != (link.left, link.right)]
        ties = (c for c in near if c.relation == "=" and c.formula != number)
        return replace(
            link,
            nearby=tuple(
                c for c in near if c.is_bound or (c.formula != number and c.relation != "=")
            ),
            has_zero_means=self.first_zero_mean <= number,
            is_tied=any(c.letters <= letters and c.is_alone for c in ties),
            definitions=tuple(self._relevant(link, declared)),
        )

    def _relevant(self, link: Link, declared: Sequence[Definition]) -> Iterator[Definition]:
        """Of each name in the link: the author's, the latest before it, and the first after it."""
        number = link.shown.formula
        yield from (each._replace(is_in_force=True) for each in declared[::-1])
        names = {name_of(i) for side in (link.left, link.right) for i in items_in(side)}
        for name in sorted((names | {n.replace("'", "") for n in names}) & self.definitions.keys()):
            made = self.definitions[name]
            at = bisect_left(made, number, key=lambda each: each.formula)
            end = bisect_left(made, number + 1, key=lambda each: each.formula)
            own = [d for d in made[at:end] if {link.left, link.right}.isdisjoint((d.head, d.body))]
            earlier = made[max(at - _MOST_DEFINITIONS, 0) : at][::-1]
            for each in (*own[:1], *earlier, *made[end : end + 2]):
                if link.left not in each.equation or link.right not in each.equation:
                    yield each._replace(is_in_force=self._is_in_force(each, link))

    def _is_in_force(self, definition: Definition, link: Link) -> bool:
        """A plain letter keeps its meaning for a section. What comes later may be a consequence."""
        number, made = link.shown.formula, self.formulas[definition.formula]
        if definition.formula > number:
            between = self.formulas[number + 1 : definition.formula + 1]
            return wording.is_explaining(between[0]) and len(between) <= _IN_A_SENTENCE
        if definition.formula == number:
            return definition.is_firm or definition.place.line <= link.shown.line
        is_plain = definition.head[0].kind == NAME and not definition.head[0].sub
        return made.section == self.formulas[number].section or not is_plain


def _links(chain: Chain, formula: Formula, number: int, notation: Notation) -> Iterator[Link]:
    sides, relations = chain.sides, chain.relations
    lines = [formula.place.line, *[each.place.line for each in relations if each.place]]
    is_denied, is_supposed = wording.is_denied(formula), wording.is_supposed(formula)
    is_hedged = wording.is_hedged(formula)
    for at, relation in enumerate(relations):
        if relation.text in OTHER_RELATIONS or not relation.place:
            continue
        file, line = relation.place
        continues = at > 0 and relations[at - 1].text not in OTHER_RELATIONS
        shown = LinkResult(
            file=file,
            line=line,
            nth=1,
            left=source(sides[at]),
            relation=relation.text,
            right=source(sides[at + 1]),
            formula=number,
            is_display=formula.is_display,
            continues=continues,
        )
        excuse = CONDITION if chain.is_condition else ""
        verbs = {c.verb for c in formula.comments if _is_about(c, formula, line)}
        yield Link(
            shown,
            sides[at],
            sides[at + 1],
            notation,
            earlier=sides[at - 1] if at and relations[at - 1].text == "=" else (),
            later=sides[at + 2]
            if source(tuple(r.base for r in relations[at + 1 : at + 2])) == "="
            else (),
            left_line=lines[at] if at else line,
            cites=bool(relation.sup),
            excuse="its author skips it" if "skip" in verbs else excuse,
            is_claim="claim" in verbs,
            is_defining=not continues and wording.is_defining(formula),
            is_asserted=not (
                is_denied or (is_supposed and not continues) or (is_hedged and relation.text != "=")
            ),
        )


def _is_about(comment: Comment, formula: Formula, line: int) -> bool:
    """A comment before a formula, or on its first line, is about it all; others, their line."""
    return comment.place.line <= formula.place.line or comment.place.line == line


def _obeyed(formula: Formula, number: int, standing: _Standing, problems: list[Problem]) -> _Said:
    """All that the author's comments say of this formula."""
    own = _Said()
    for comment in formula.comments:
        standing.is_off = {"off": True, "on": False}.get(comment.verb, standing.is_off)
        if comment.verb not in ("where", "assume", "define"):
            continue
        said = _said(comment, number)
        if not (said.definitions if comment.verb == "define" else any(said)):
            wanted = "name = formula" if comment.verb == "define" else "a relation"
            problems.append(Problem(*comment.place, f"`{comment.verb}` needs {wanted}, in LaTeX"))
        elif comment.verb == "define":
            standing.defined = standing.defined.then(_Said(definitions=said.definitions))
        elif comment.verb == "assume":
            standing.assumed = standing.assumed.then(said)
        else:
            own = own.then(said)
    return standing.defined.then(standing.assumed).then(own)


def _said(comment: Comment, number: int) -> _Said:
    """An equation that can be solved for a letter is a definition."""
    try:
        chains = chains_in(row_of(comment.run))
    except Unreadable:
        return _Said()
    definitions = [[*definitions_in(chain, -1, True)][:1] for chain in chains]
    others = [chain for chain, found in zip(chains, definitions, strict=True) if not found]
    return _Said(
        tuple(context.conditions_in(others, number, is_prose=True)),
        tuple(each._replace(is_firm=True) for found in definitions for each in found),
        tuple(context.quantified(others, False)),
    )
