"""The formulas of a manuscript, with the words around them and the author's comments on them."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from gtproofs.claims.links import Problem
from gtproofs.manuscripts.expanding import MAX_PROBLEMS, TOO_MANY, expanded
from gtproofs.manuscripts.sources import is_markdown
from gtproofs.syntax.latex.items import Row, Unreadable
from gtproofs.syntax.latex.rows import row_of
from gtproofs.syntax.latex.tokens import (
    DISPLAYS,
    PARAGRAPH,
    Place,
    Token,
    spelled,
    tokens,
    without_layout,
)

MAX_FORMULA = 20_000  # tokens
MAX_FORMULAS = 30_000
_OPENING = re.compile(rf"\\begin\{{((?:{DISPLAYS})\*?)\}}|\$\$?|\\\[|\\\(")
_COMMENT = re.compile(r"%+\s*gtproofs:\s*(\S*)\s*(.*)", re.DOTALL)
_VERBS = ("where", "assume", "define", "claim", "skip", "off", "on")
_WORDS_KEPT = 150  # characters on each side of a formula


class Comment(NamedTuple):
    verb: str
    run: list[Token]  # what follows the verb
    place: Place


@dataclass
class Formula:
    place: Place
    last_line: int
    is_display: bool
    section: int
    paragraph: int
    before: str  # the words since the formula before it
    row: Row = ()
    after: str = ""
    comments: list[Comment] = field(default_factory=list)  # since that formula, and on its lines


def formulas_in(path: Path, problems: list[Problem]) -> list[Formula]:
    run = expanded(path, problems)
    earlier = len(problems)
    found: list[Formula] = []
    comments: list[Comment] = []
    at = words_from = section = paragraph = 0
    while at < len(run):
        text, place = run[at]
        if len(problems) - earlier >= MAX_PROBLEMS or len(found) == MAX_FORMULAS:
            limit = f"only {MAX_FORMULAS:,} formulas are read"
            problems.append(Problem(*place, limit if len(found) == MAX_FORMULAS else TOO_MANY))
            break
        opening = _OPENING.match(spelled(run[at : at + 20])) if text[0] in "$\\" else None
        if not opening:
            section += text in (r"\section", r"\chapter")
            paragraph += text == PARAGRAPH
            for comment in _comments(run[at : at + 1], problems) if text[0] == "%" else ():
                is_beside = found and place == (found[-1].place.file, found[-1].last_line)
                (found[-1].comments if is_beside else comments).append(comment)
            at += 1
            continue
        closing = rf"\end{{{opening[1]}}}" if opening[1] else _closing(opening[0])
        start = at + _count(opening[0])
        if (end := _end(run, start, closing, is_markdown(path))) is None:
            if not (is_markdown(path) and closing == "$"):
                problems.append(Problem(*place, f"the formula has no closing {closing}"))
            at = start
            continue
        words = _words(run[words_from:at])
        if found:
            found[-1].after = words[:_WORDS_KEPT]
        is_display, last_line = closing not in ("$", r"\)"), run[end].place.line
        formula = Formula(place, last_line, is_display, section, paragraph, words[-_WORDS_KEPT:])
        formula.comments, comments = comments + _comments(run[start:end], problems), []
        try:
            formula.row = row_of(without_layout(run[at if opening[1] else start : end]))
        except Unreadable as error:
            problems.append(Problem(*place, f"the formula is not read: {error}"))
        found.append(formula)
        at = words_from = end + _count(closing)
    if found:
        found[-1].after = _words(run[words_from:])[:_WORDS_KEPT]
    return found


def _closing(opening: str) -> str:
    return {r"\[": r"\]", r"\(": r"\)"}.get(opening, opening)


def _count(text: str) -> int:
    """Of its tokens."""
    return len(re.sub(r"\\([a-z]+|.)", "_", text))


def _end(run: list[Token], start: int, closing: str, is_lenient: bool) -> int | None:
    """A formula ends within its paragraph. A dollar inside braces belongs to a text."""
    depth, inner_dollar = 0, None
    for at in range(start, min(len(run), start + MAX_FORMULA)):
        text = run[at].text
        if text == PARAGRAPH and not (is_lenient and closing != "$" and "\\" in run[at - 1].text):
            break
        depth += (text == "{") - (text == "}")
        if closing.startswith(text) and spelled(run[at : at + 20]).startswith(closing):
            if depth <= 0 or closing != "$":
                return at
            inner_dollar = inner_dollar or at
    return inner_dollar


def _words(run: list[Token]) -> str:
    text = "".join(t.text if len(t.text) == 1 else " " for t in run if t.text[0] != "%")
    return " ".join(re.sub(r"\]\([^()]*\)|[\[{}*]", "", text).split())


def _comments(run: list[Token], problems: list[Problem]) -> list[Comment]:
    found = []
    for token in (token for token in run if token.text[0] == "%"):
        if (comment := _COMMENT.match(token.text)) and comment[1] in _VERBS:
            found.append(Comment(comment[1], tokens(comment[2], *token.place), token.place))
        elif comment:
            message = f"a comment for gtproofs begins with one of: {', '.join(_VERBS)}"
            problems.append(Problem(*token.place, message))
    return found
