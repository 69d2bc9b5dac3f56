"""Do a report and its letters compile cleanly? `python -m tests.reporting.compiling [FOLDER]`

FOLDER is `reports` by default, and nothing is written to it.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.reporting.overprints import overprints, page_count

# A bitmap font (.pk) means one that texlive-latex-recommended lacks as outlines.
_FAULT = re.compile(
    r"^(?:! |Overfull \\[hv]box|Missing character|pdfTeX warning \(dest\)).*|\S+\.\d+pk",
    re.MULTILINE,
)
_LETTER_PAGES = 4


def faults(source, build):
    """Errors, overfull boxes, missing glyphs, broken links, overprints and a letter that runs on.

    The PDF is left in `build`.
    """
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape"]
    command += [f"-output-directory={Path(build).absolute()}", source.name]
    is_letter, pdf = source.name.startswith("letter"), Path(build, f"{source.stem}.pdf")
    for _ in range(1 if is_letter else 2):
        done = subprocess.run(command, cwd=source.parent, capture_output=True, timeout=280)
    log = pdf.with_suffix(".log").read_text(errors="replace")
    found = _FAULT.findall(log) + re.findall(r"Reference .* undefined", log)
    if done.returncode:
        return [*found, "pdflatex failed"]
    found += ["overprint on page {} at ({}, {})".format(*place) for place in overprints(pdf)]
    return found + ["it has too many pages"] * (is_letter and page_count(pdf) > _LETTER_PAGES)


def main(folder="reports"):
    sources = [Path(folder, "report.tex"), *sorted(Path(folder).glob("letter*.tex"))]
    with tempfile.TemporaryDirectory() as build:
        if found := [f"{each}: {fault}" for each in sources for fault in faults(each, build)]:
            sys.exit("\n".join(found))
    print(f"{', '.join(map(str, sources))}: nothing is overfull or overprinted.")


if __name__ == "__main__":
    main(*sys.argv[1:])
