"""Checking the links of manuscripts, in workers and through the cache."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from gtproofs.checking import link_cache
from gtproofs.checking.cache import user_cache
from gtproofs.checking.running import Settings
from gtproofs.claims.links import LinkResult, Manuscript, Problem
from gtproofs.manuscripts.judging import excuse, judged
from gtproofs.manuscripts.links import Link, links_in
from gtproofs.manuscripts.settling import Settled, Settler, uncached
from gtproofs.runtime.workers import Channel, Done, Worker, wait

if TYPE_CHECKING:
    from gtproofs.checking.recording import Piece

Outcome = tuple[LinkResult, "Piece | None"]
_USUAL_SEARCH, _SEARCHES_IN_TIMEOUT = 2.0, 60
_SEARCHES_PER_LINK = 8
_STOPPED = "the check was stopped"


def check_manuscripts(
    paths: Sequence[Path], jobs: int, settings: Settings, progress: Callable[[int, int], None]
) -> tuple[tuple[Manuscript, ...], list[Piece]]:
    """A manuscript has hundreds of links, so a search for one has only a share of the time."""
    _, timeout, certify = settings
    problems: list[list[Problem]] = [[] for _ in paths]
    by_file = [links_in(path, own) for path, own in zip(paths, problems, strict=True)]
    links = [link for own in by_file for link in own]
    seconds = min(timeout / 4, max(_USUAL_SEARCH, timeout / _SEARCHES_IN_TIMEOUT))
    cache, found = user_cache(), dict[int, Outcome]()
    judge = _Judge(links, Settler(cache.found if cache else uncached, seconds), certify)
    claims = [at for at, link in enumerate(links) if not excuse(link)]
    for at in claims:
        if cache and (result := link_cache.recalled(cache, links[at], seconds)):
            found[at] = result, None
    waiting = [at for at in claims if at not in found]
    limit = min(timeout, _SEARCHES_PER_LINK * seconds)
    progress(len(found), len(claims))
    with closing(_in_workers(judge, waiting if jobs else [], jobs, limit)) as arriving:
        for at, outcome in arriving if jobs else ((at, judge(at)) for at in waiting):
            found[at] = outcome
            if cache and not outcome[0].reason.startswith(_STOPPED):
                link_cache.keep(cache, links[at], seconds, outcome[0])
            progress(len(found), len(claims))
    outcomes = [found.get(at) or judge(at) for at in range(len(links))]
    results = (result for result, _ in outcomes)
    manuscripts = tuple(
        Manuscript(os.fspath(path), tuple(next(results) for _ in own), tuple(troubles))
        for path, own, troubles in zip(paths, by_file, problems, strict=True)
    )
    return manuscripts, list({piece.claim["id"]: piece for _, piece in outcomes if piece}.values())


def _in_workers(
    judge: _Judge, places: list[int], jobs: int, limit: float
) -> Generator[tuple[int, Outcome], None, None]:
    waiting, busy = places[::-1], dict[Worker, int]()
    try:
        while waiting or busy:
            while waiting and len(busy) < jobs:
                busy[worker := Worker(judge)] = waiting.pop()
                worker.give(busy[worker], limit)
            for worker in wait(busy):
                news, at = worker.receive(), busy[worker]
                if isinstance(news, Done) and waiting:
                    busy[worker] = waiting.pop()
                    worker.give(busy[worker], limit)
                else:
                    del busy[worker]
                    worker.stop()
                why = f"after {limit:g} s" if isinstance(news, TimeoutError) else f"as {news}"
                yield at, news.answer if isinstance(news, Done) else judge.stopped(at, why)
    finally:
        for worker in busy:
            worker.stop()


class _Judge:
    def __init__(self, links: Sequence[Link], settler: Settler, certify: bool) -> None:
        self.links, self.settler, self.certify = links, settler, certify

    def __call__(self, at: int, channel: Channel | None = None) -> Outcome:
        try:
            result, settled = judged(self.links[at], self.settler)
        except Exception as error:  # one link's fault must not cost the others their verdicts
            return self.stopped(
                at, f"by a fault in gtproofs: {type(error).__name__}: {error}"[:200]
            )
        return result, _piece(result, settled, at) if settled and self.certify else None

    def stopped(self, at: int, why: str) -> Outcome:
        reason = f"{_STOPPED} {why}"
        return replace(self.links[at].shown, verdict="undecided", reason=reason), None


def _label(result: LinkResult) -> str:
    """Its id in a certificate, which may hold only a few signs."""
    file = re.sub(r"[^\w.-]", "_", result.file, flags=re.ASCII).lstrip(".-")
    return f"{file}.line{result.line}.{result.nth}"


def _piece(result: LinkResult, settled: Settled, at: int) -> Piece:
    from gtproofs.checking.certifying import record
    from gtproofs.checking.evidence import Evidence
    from gtproofs.checking.recording import Piece
    from gtproofs.checking.tables import Tables

    statement, witness, theorems = settled
    tables = Tables()
    claim = record(
        Evidence(result.verdict, statement, witness.point, theorems, _label(result)), tables
    )
    return Piece(-1 - at, claim, tables.terms, list(tables.steps))  # it shares no process's tables
