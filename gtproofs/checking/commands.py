"""`check` and `show`: from targets to verdicts."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import closing
from itertools import chain
from pathlib import Path

from gtproofs.arguments import whole_number
from gtproofs.checking.cache import cached_run
from gtproofs.checking.running import Settings, in_this_process, in_workers
from gtproofs.checking.targets import Selection, Target, select
from gtproofs.checking.verdicts import with_correction
from gtproofs.claims.links import Manuscript
from gtproofs.claims.model import Note, Verdict
from gtproofs.claims.results import Explanation, Passage, Result, Results
from gtproofs.claims.runs import Run
from gtproofs.errors import InputError
from gtproofs.runtime.locking import exclusive
from gtproofs.runtime.processes import time_limit
from gtproofs.runtime.publishing import check_certificate_path, save_certificate

TIMEOUT = 120


def check(
    *targets: Target,
    seed: int = 0,
    jobs: int | None = None,
    timeout: float = TIMEOUT,
    progress: Callable[[int, int], None] | None = None,
    certificate: str | os.PathLike[str] | None = None,
) -> Results:
    """Check claims given as ids, id prefixes, derivation files or objects, or all built in.

    A LaTeX or Markdown file is checked link by link; see `links` and `manuscripts` of the result.

    `jobs` worker processes, one for each core by default, give each claim `timeout` seconds
    of processor time.
    Objects, and everything if `jobs` is 0, are checked in this process with no time limit.
    `progress` is called with the number done and the total. If `certificate` is a path, the proofs
    are saved there for `replay`.

    >>> from gtproofs.derive import Le, claim, reals
    >>> x = reals("x")
    >>> results = check(claim("mine.square", "Squares grow", Le(x, x**2), where=x > 0))
    >>> print(results["mine.square"].witness)
    at x = 1/2: the left side is 1/2 and the right side is 1/4
    """
    if certificate is not None:
        check_certificate_path(certificate)
    return check_selection(select(targets), seed, jobs, timeout, progress, certificate)


def show(id: str, *files: Target, seed: int = 0, timeout: float = TIMEOUT) -> Explanation:
    """One claim with its steps and evidence, and its correction if it is an erratum.

    The id is looked for in the given derivation files and among the built-in claims.
    """
    selection = select([id, *files])
    ids = [item.entry.id for item in selection.items]
    if id not in ids:
        listed = ", ".join(ids[:6]) + ", ..." * (len(ids) > 6)
        raise InputError(f"show takes the id of one claim, such as {listed}")
    return Explanation(check_selection(selection.only(id), seed, 1, timeout).entries, seed)


@exclusive()
def check_selection(
    selection: Selection,
    seed: int = 0,
    jobs: int | None = None,
    timeout: float = TIMEOUT,
    progress: Callable[[int, int], None] | None = None,
    certificate: str | os.PathLike[str] | None = None,
    run: Run | None = None,
) -> Results:
    """`run` holds the proofs that are made in this process, if they are to be shared."""
    seed = whole_number(seed, "the seed")
    jobs = _cores() if jobs is None else whole_number(jobs, "jobs", least=0)
    settings = Settings(seed, time_limit(timeout), certificate is not None)
    claims = [item for item in selection.items if not isinstance(item.entry, Note)]
    local = [item for item in claims if not (jobs and item.path)]
    remote = [item for item in claims if jobs and item.path]
    run = run or cached_run()
    found: dict[str, Result] = {}
    pieces = []
    report = progress or (lambda done, total: None)
    report(0, len(claims))
    with closing(in_workers(remote, settings, jobs)) as arriving:
        for result, piece in chain(arriving, in_this_process(local, settings, run)):
            pieces += [piece] if piece else []
            found[result.id] = result
            report(len(found), len(claims))
    manuscripts, of_links = tuple[Manuscript, ...](), pieces[:0]
    if selection.manuscripts:
        from gtproofs.checking.manuscripts import check_manuscripts

        manuscripts, of_links = check_manuscripts(selection.manuscripts, jobs, settings, report)
        pieces += of_links
    if certificate is not None:
        from gtproofs.checking.recording import joined

        ids = [piece.claim["id"] for piece in of_links]
        save_certificate(certificate, joined(pieces, [*[item.entry.id for item in claims], *ids]))
    for result in [result for result in found.values() if result.is_erratum]:
        found[result.id] = with_correction(result, found.get(f"{result.id}.corrected"))
    entries: list[Passage] = [found.get(i.entry.id) or i.passage() for i in selection.items]
    entries += [_unloadable(path, cause) for path, cause in selection.broken.items()]
    filings = tuple(dict.fromkeys(item.filing for item in selection.items))
    return Results(tuple(entries), seed, manuscripts, filings=filings)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _unloadable(path: Path, cause: str) -> Result:
    """A built-in file that does not load fails the check, and leaves the others their verdicts."""
    group = path.parent.name
    return Result(
        id=f"{group}.{path.name}",
        title="This file does not load",
        remark="",
        group=group,
        paper=group,
        section=path.name,
        location=f"derivations/{group}/{path.name}:1",
        verdict=Verdict.UNDECIDED,
        expected=Verdict.PROVED,
        ok=False,
        evidence="Nothing was established.",
        reason=cause,
        words="Every claim in the file.",
    )
