"""A manuscript as links, each with what is known at its place."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path

from gtproofs.claims.links import LinkResult, Problem
from gtproofs.manuscripts import context
from gtproofs.manuscripts.context import Condition, Definition
from gtproofs.manuscripts.formulas import Comment, Formula, formulas_in
from gtproofs.syntax.latex.chains import Chain, chains_in
from gtproofs.syntax.latex.items import Row, Unreadable, mentioned, name_of, source
from gtproofs.syntax.latex.quantities import Notation
from gtproofs.syntax.latex.rows import row_of
from gtproofs.syntax.latex.symbols import OTHER_RELATIONS

_NEARBY = 25  # formulas before a link whose conditions may still be in force
_MOST_DEFINITIONS = 3  # of one name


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
    given: tuple[Condition, ...] = ()  # in the author's comments
    nearby: tuple[Condition, ...] = ()  # in the text, nearest first
    definitions: tuple[Definition, ...] = ()  # likewise

    @property
    def relation(self) -> str:
        return self.shown.relation


@dataclass
class _Standing:
    """What the author's comments have said so far."""

    is_off: bool = False
    assumed: list[Condition] = field(default_factory=list)
    defined: list[Definition] = field(default_factory=list)


def links_in(path: Path, problems: list[Problem]) -> list[Link]:
    formulas = [(f, chains_in(f.row)) for f in formulas_in(path, problems)]
    whole = context.notation_in(formulas)
    definitions: dict[str, list[Definition]] = defaultdict(list)
    conditions = []
    for number, (formula, chains) in enumerate(formulas):
        conditions.append(list(context.conditions_in(chains, number, formula.is_display)))
        for found in (d for chain in chains for d in context.definitions_in(chain, number)):
            definitions[name_of(found.head[0])].append(found)
    links: list[Link] = []
    standing, on_line = _Standing(), Counter[tuple[str, int]]()
    for _, group in groupby(enumerate(formulas), key=lambda each: each[1][0].section):
        section = list(group)
        own = context.notation_in([each for _, each in section])
        notation = replace(whole, random=own.random)
        standing.assumed = []
        for number, (formula, chains) in section:
            given = _obeyed(formula, number, standing, problems)
            after = [n for n in (number + 1, number + 2) if n < len(formulas)]
            after = [n for n in after if not formulas[n][0].is_display][: 2 * formula.is_display]
            order = [number, *after, *range(number - 1, max(number - _NEARBY, -1), -1)]
            for link in (
                each for chain in chains for each in _links(chain, formula, number, notation)
            ):
                on_line[key := (link.shown.file, link.shown.line)] += 1
                letters = mentioned(link.left) | mentioned(link.right)
                nearby = (c for n in order for c in conditions[n] if c.letters & letters)
                links.append(
                    replace(
                        link,
                        shown=replace(link.shown, nth=on_line[key]),
                        excuse="its author skips it" if standing.is_off else link.excuse,
                        given=given,
                        nearby=tuple(
                            c
                            for c in nearby
                            if c.is_bound or (c.formula != number and c.relation != "=")
                        ),
                        definitions=_relevant(link, number, definitions, standing.defined),
                    )
                )
    return links


def _links(chain: Chain, formula: Formula, number: int, notation: Notation) -> Iterator[Link]:
    sides, relations = chain.sides, chain.relations
    lines = [formula.place.line, *[each.place.line for each in relations if each.place]]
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
        excuse = "a condition" if chain.is_condition else ""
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
        )


def _is_about(comment: Comment, formula: Formula, line: int) -> bool:
    """A comment before a formula, or on its first line, is about it all; others, their line."""
    return comment.place.line <= formula.place.line or comment.place.line == line


def _obeyed(
    formula: Formula, number: int, standing: _Standing, problems: list[Problem]
) -> tuple[Condition, ...]:
    """The conditions that the author gives for this formula."""
    own: list[Condition] = []
    for comment in formula.comments:
        standing.is_off = {"off": True, "on": False}.get(comment.verb, standing.is_off)
        if comment.verb not in ("where", "assume", "define"):
            continue
        try:
            chains = chains_in(row_of(comment.run))
        except Unreadable:
            chains = []
        conditions = list(context.conditions_in(chains, number, is_display=False))
        definitions = [d for chain in chains for d in context.definitions_in(chain, -1)]
        found = definitions if comment.verb == "define" else conditions
        if not found:
            wanted = "name = formula" if comment.verb == "define" else "a relation"
            problems.append(Problem(*comment.place, f"`{comment.verb}` needs {wanted}, in LaTeX"))
        if comment.verb == "define":
            standing.defined += definitions
        else:
            (own if comment.verb == "where" else standing.assumed).extend(conditions)
    return (*standing.assumed, *own)


def _relevant(
    link: Link, number: int, made: dict[str, list[Definition]], declared: list[Definition]
) -> tuple[Definition, ...]:
    """Of each name in the link: the author's, the latest before it, and the first after it."""
    text = f"{link.shown.left} {link.shown.right}"
    found = [each for each in declared[::-1] if name_of(each.head[0]) in text]
    for name in (name for name in made if name in text):
        others = made[name]
        at = bisect_left(others, number, key=lambda each: each.formula)
        end = bisect_left(others, number + 1, key=lambda each: each.formula)
        own = [each for each in others[at:end] if each.body not in (link.left, link.right)]
        own = [each for each in own if each.head not in (link.left, link.right)]
        found += [*others[:at][::-1][: 2 * _MOST_DEFINITIONS], *own[:1], *others[end : end + 2]]
    return tuple(found)
