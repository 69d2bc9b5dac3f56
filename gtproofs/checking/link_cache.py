"""The links that were left without a verdict of the kernel, so that a second run skips them.

A proof or a refutation is never taken from here: it is replayed.
"""

import hashlib
import json
from contextlib import suppress
from dataclasses import fields, replace
from functools import cache
from pathlib import Path

from gtproofs.checking.cache import Cache
from gtproofs.claims.links import LinkResult
from gtproofs.manuscripts.links import Link
from gtproofs.syntax.latex.items import Item, source

_OPEN = ("tested", "undecided", "unchecked")
_TEXTS, _LISTS = ("verdict", "reason", "read_as", "scope"), ("where", "using", "assumes")


def recalled(store: Cache, link: Link, seconds: float) -> LinkResult | None:
    with suppress(ValueError, LookupError, TypeError):
        entry = json.loads(store.note(_label(link, seconds)))
        found = {name: str(entry[name]) for name in _TEXTS}
        lists = {name: tuple(map(str, entry[name])) for name in _LISTS}
        if entry["verdict"] in _OPEN:
            return replace(link.shown, **found, **lists)  # type: ignore[arg-type]
    return None


def keep(store: Cache, link: Link, seconds: float, result: LinkResult) -> None:
    if result.verdict in _OPEN and not result.mend:
        entry = {name: getattr(result, name) for name in (*_TEXTS, *_LISTS)}
        store.keep_note(_label(link, seconds), json.dumps(entry))


def _label(link: Link, seconds: float) -> str:
    """All that its verdict depends on. Its own place is left out, since lines move."""
    number, skipped = (
        link.shown.formula,
        ("shown", "left_line", "notation", "nearby", "given", "definitions"),
    )
    parts = [getattr(link, each.name) for each in fields(link) if each.name not in skipped]
    parts += [link.relation, link.shown.continues, *vars(link.notation).values()]
    parts += [c._replace(formula=c.formula - number) for c in (*link.given, *link.nearby)]
    parts += [
        (str(d), d.formula - number, d.formula < 0, d.is_firm, d.is_in_force)
        for d in link.definitions
    ]
    return f"{_edition()} {seconds} {_spelled(parts)}"


def _spelled(part: object) -> object:
    if isinstance(part, Item):
        return source((part,))
    if isinstance(part, set | frozenset):
        return sorted(part)
    return list(map(_spelled, part)) if isinstance(part, tuple | list) else part


@cache
def _edition() -> str:
    package = Path(__file__).parents[1]
    parts = ("manuscripts", "syntax", "numerical")
    sources = sorted(path for part in parts for path in (package / part).rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
