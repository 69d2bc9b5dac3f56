"""`report`: a check's results as HTML and LaTeX."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gtproofs.checking.commands import TIMEOUT, check
from gtproofs.checking.targets import Target
from gtproofs.claims.results import Results
from gtproofs.errors import InputError
from gtproofs.runtime.publishing import check_writable, publish

_EXPERIMENT = "experiment/findings.md"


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
    """Check the targets as `check` does, and write index.html and report.tex into `out`.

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
    files = _files(results, Path(out, _EXPERIMENT).is_file(), progress)
    return Report(results, tuple(publish(out, files)))


def verdicts(check_json: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """What a report must be written again for, out of the output of `check --json`."""
    kept = ("verdict", "ok", "statement", "where")
    return {claim["id"]: {key: claim[key] for key in kept} for claim in check_json["claims"]}


def _files(
    results: Results, has_experiment: bool, progress: Callable[[int, int], None] | None
) -> dict[str, bytes]:
    # Imported only now, so that the checking processes start small.
    from gtproofs.reporting import contents, exhibits, graphs
    from gtproofs.reporting.html_page import html_page
    from gtproofs.reporting.latex_page import latex_page
    from gtproofs.reporting.manuscript_page import manuscript_page
    from gtproofs.typeset.formulas import joined

    content = contents.Contents(results)
    checked = len(results)
    onwards = progress and (lambda done, total: progress(checked + done, checked + total))
    plots = exhibits.plots(content.by_id, onwards)
    about_painsky = any(paper.group == "painsky" for paper in content.papers)
    context = {
        "report": content,
        "graphs": graphs.graphs(content),
        "graphs_caption": graphs.CAPTION,
        "notation_caption": contents.NOTATION_CAPTION,
        "cap": graphs.CAP,
        "node_height": graphs.HEIGHT,
        "plots": plots,
        "gaps": exhibits.gaps(content.by_id),
        "gaps_caption": exhibits.GAPS_CAPTION,
        "experiment": _EXPERIMENT if has_experiment and about_painsky else "",
        "meanings": contents.MEANINGS,
        "steps": contents.steps,
        "place": contents.place,
        "joined": joined,
        "equation": contents.equation,
        "counted": contents.counted,
    }
    lines = [f"{json.dumps(id)}: {json.dumps(v)}" for id, v in verdicts(results.to_json()).items()]
    pages = {"index.html": html_page(context).encode()}
    if results.manuscripts:
        page = manuscript_page(results.manuscripts).encode()
        pages["manuscript.html" if results.entries else "index.html"] = page
    return {
        "index.html": pages.pop("index.html"),
        "report.tex": latex_page(context).encode(),
        **pages,
        "verdicts.json": ("{\n" + ",\n".join(lines) + "\n}\n").encode(),
        **{f"figures/{plot.name}.pdf": plot.pdf for plot in plots},
    }
