"""`report`: a check's results as a page, a report and letters."""

import json
import os
import platform
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from gtproofs.checking.commands import TIMEOUT, check
from gtproofs.checking.targets import Target
from gtproofs.claims.results import Results
from gtproofs.errors import InputError
from gtproofs.exhibits import Plot
from gtproofs.runtime.publishing import check_writable, publish, withdraw

_LIBRARIES = ("gtproofs", "sympy", "mpmath", "python-flint", "numpy")


@dataclass(frozen=True)
class Report:
    results: Results
    files: tuple[Path, ...]  # index.html and report.tex come first

    def to_json(self) -> dict[str, Any]:
        return self.results.to_json() | {"files": list(map(str, self.files))}


def report(
    *targets: Target | Results,
    out: str | os.PathLike[str],
    seed: int = 0,
    jobs: int | None = None,
    timeout: float = TIMEOUT,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """Check the targets as `check` does, and write the page, report and letters into `out`.

    In place of targets, the `Results` of an earlier check may be given. Either every file is
    replaced or none is, and the folder's other files are left alone. `progress` counts the claims,
    and then the figures.
    """
    if not os.fspath(out):
        raise InputError("the report needs the name of a folder")
    check_writable(out, ["index.html", "report.tex"])
    to_check = [target for target in targets if not isinstance(target, Results)]
    if len(to_check) == len(targets):
        results = check(*to_check, seed=seed, jobs=jobs, timeout=timeout, progress=progress)
    elif isinstance(targets[0], Results) and len(targets) == 1:
        results = targets[0]
    else:
        raise InputError("give report either targets or the results of one check")
    checked, onwards = len(results), progress or (lambda done, total: None)
    files = _files(results, Path(out), lambda made: onwards(checked + made, checked + made))
    written = publish(out, files)
    withdraw(out, "letter-*.tex", keep=files)  # or one would outlive its findings
    return Report(results, tuple(written))


def verdicts(check_json: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """What a report must be written again for, out of the output of `check --json`."""
    kept = ("verdict", "ok", "statement", "where")
    return {claim["id"]: {key: claim[key] for key in kept} for claim in check_json["claims"]}


def _files(results: Results, out: Path, progress: Callable[[int], None]) -> dict[str, bytes]:
    # Imported only now, so that the checking processes start small.
    from gtproofs.reporting import (
        contents,
        graphs,
        letters,
        link_letters,
        notation,
        prose,
        slips,
        wording,
    )
    from gtproofs.reporting.exhibits import exhibits, file_name
    from gtproofs.reporting.html_page import html_page
    from gtproofs.reporting.latex_page import latex_page
    from gtproofs.reporting.manuscript_page import manuscript_page

    content = contents.Contents(results)
    say, shown = wording.Wording(content), exhibits(content.parts, out, progress)
    context = {
        "report": content,
        "say": say,
        "terms": notation.Notation([claim for part in content.parts for claim in part.claims]),
        "graphs": graphs.graphs(content),
        "exhibits": shown,
        "versions": _versions(),
        "tally": contents.tally,
        "kind": slips.kind,
        "graph_layout": graphs,
        "link_letters": link_letters,
        "notation": notation,
        "prose": prose,
        "wording": wording,
    }
    links_page = "manuscript.html" if results.entries else "index.html"
    texts = {"index.html": html_page(context), "report.tex": latex_page(context)}
    if results.manuscripts:
        texts[links_page] = manuscript_page(results.manuscripts)
    names: list[str] = []
    drafts = [letters.on_paper(part, say) for part in content.papers]
    drafts += [link_letters.on_manuscript(each, links_page) for each in results.manuscripts]
    for letter in filter(None, drafts):
        names.append(file_name(letter.subject, names))
        texts[f"letter-{names[-1]}.tex"] = latex_page({"letter": letter}, "letter.tex")
    lines = [f"{json.dumps(id)}: {json.dumps(v)}" for id, v in verdicts(results.to_json()).items()]
    texts["verdicts.json"] = "{\n" + ",\n".join(lines) + "\n}\n"
    plots = {f"figures/{s.name}.pdf": s.item.pdf for s in shown if isinstance(s.item, Plot)}
    return {name: text.encode() for name, text in texts.items()} | plots


def _versions() -> str:
    python = ".".join(platform.python_version_tuple()[:2])
    return ", ".join([*(f"{name} {version(name)}" for name in _LIBRARIES), f"Python {python}"])
