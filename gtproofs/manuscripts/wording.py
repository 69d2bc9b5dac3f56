"""What the words around a formula say of it. They are English, and only a guide."""

import re
from itertools import pairwise

from gtproofs.manuscripts.formulas import Formula

_THAT = r"( that)?[:,]?$"
_SUPPOSES = re.compile(
    r"\b(if|iff|when|whenever|unless|until|suppose|assume|assuming|provided|such|as long as|let"
    r"|satisfy|satisfies|satisfying|solves?|choose|choosing|set|setting|take|taking|with|for|where"
    rf"|given|condition|constraint|subject to|requires?|case|equivalent to){_THAT}"
)
_SOLVES = re.compile(r"\bsolv(e|es|ed|ing)\b|\bsolutions? (of|to)\b|\broots? of\b|\bto zero\b")
_DENIES = re.compile(
    r"contradict|absurd|impossible|\b(is|be) (false|wrong|incorrect)\b|not (true|hold|the case)"
    r"|\b(fails|tempting|erroneous(ly)?|mistaken(ly)?|wrongly|cannot have)\b"
    r"|\b(modulo|characteristic (two|2))\b"
)
_DEFINES = re.compile(
    r"\b(let|define|defined (as|by)|defining|denote|set|put|write|writing|where|with|consider)"
    r"( the \w+( \w+)?)?[:,]?$"
)
_EXPLAINS = re.compile(r"^[,.]? ?(where|with|here|in which)\b")
_FOR_ALL = re.compile(
    r"\b(for|(for )?(all|any|every|each))( real| positive| integers?)*( numbers?)?$"
)
_SOME = re.compile(r"\b(exists?|some|enough|sufficiently|suitabl[ey]|there (is|are))\b")
_CENTRES = re.compile(r"mean.zero|zero.mean|cent(e?red)\b|symmetric|rademacher")
_JOINS = ("and", ",", ", and")


def _sentence_before(formula: Formula) -> str:
    return re.split(r"\.\s", formula.before.lower())[-1]


def _sentence_after(formula: Formula) -> str:
    return re.split(r"\.(?:\s|$)", formula.after.lower())[0]


def is_supposed(formula: Formula) -> bool:
    """Whether its first relation is assumed, or is to be solved."""
    before = _sentence_before(formula)
    return bool(_SUPPOSES.search(before) or _SOLVES.search(before))


def is_denied(formula: Formula) -> bool:
    return bool(_DENIES.search(f"{_sentence_before(formula)} | {_sentence_after(formula)[:60]}"))


def is_defining(formula: Formula) -> bool:
    return bool(_DEFINES.search(_sentence_before(formula)))


def is_explaining(formula: Formula) -> bool:
    """Whether it says what the names in the formula before it stand for."""
    return bool(_EXPLAINS.search(formula.before.lower()))


def is_joined(formula: Formula) -> bool:
    """Whether it goes on with a list of formulas."""
    return formula.before.strip() in _JOINS


def is_for_all(formula: Formula) -> bool:
    return bool(_FOR_ALL.search(formula.before.lower()))


def is_hedged(formula: Formula) -> bool:
    """Whether it is said of some values only."""
    return bool(_SOME.search(f"{_sentence_before(formula)} {_sentence_after(formula)}"))


def speaks_of_zero_means(formula: Formula) -> bool:
    texts = [item.text for item in formula.row]
    is_stated = texts[:1] == ["E"] and ("=", "0") in pairwise(texts)
    return bool(is_stated or _CENTRES.search(f"{formula.before} {formula.after}".lower()))
