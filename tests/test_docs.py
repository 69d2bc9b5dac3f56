"""The console examples of the manual, run as written. Its `>>>` examples run as doctests."""

import doctest
import os
import re
import subprocess
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# A Python or LaTeX block whose first line is a comment with a file name is saved under that name.
BLOCK = re.compile(
    r"^```(?:console\n|(?:python|latex)\n(?=[#%] (\S+\.(?:py|tex))\n))(.*?)^```",
    re.DOTALL | re.MULTILINE,
)
PAGES = [
    p
    for p in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if "```console" in p.read_text("utf-8")
]
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_console_examples(page, tmp_path):
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    for name, block in BLOCK.findall(page.read_text("utf-8")):
        if name:
            (tmp_path / name).write_text(block, "utf-8")
            continue
        for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, _, expected = example.partition("\n")
            done = subprocess.run(
                command,
                shell=True,
                cwd=tmp_path,
                env={**os.environ, "PATH": path},
                capture_output=True,
                encoding="utf-8",
            )
            assert "Traceback" not in done.stderr
            matches = doctest.OutputChecker().check_output(expected, done.stdout, LOOSELY)
            assert matches, f"$ {command}\n{done.stdout}{done.stderr}"
