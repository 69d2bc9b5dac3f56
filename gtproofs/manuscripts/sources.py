"""A manuscript's files as tokens. Nothing outside its folder is opened."""

import os
import re
from pathlib import Path

from gtproofs.errors import InputError
from gtproofs.syntax.latex.tokens import Token, tokens

MAX_BYTES = 5_000_000
MARKDOWN = (".md", ".markdown", ".qmd", ".rmd")
SUFFIXES = (".tex", ".ltx", *MARKDOWN)
_MARKUP = re.compile(
    r"\A---\n.*?(?:\n---\n|\Z)"
    r"|^ {0,3}(?P<fence>```+|~~~+)(?P<language>[^\n]*)\n(?P<code>.*?)(?:^ {0,3}(?P=fence)|\Z)"
    r"|<!--(?P<comment>.*?)(?:-->|\Z)"
    r"|\$`(?P<quoted>[^`\n]*)`\$|(?P<ticks>``?)[^`\n]+(?P=ticks)"
    r"|^(?P<heading>#{1,2} )|\\?%|\\_|(?<![\\$])\$(?=\d[\d,.]*\b[^$\n]*(?:\$\d|$))",
    re.DOTALL | re.MULTILINE,
)


def is_markdown(path: Path) -> bool:
    return path.suffix.lower() in MARKDOWN


def tokens_in(path: Path) -> list[Token]:
    try:
        if not path.is_file():
            raise InputError(f"{path}: no such file")
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: a file may have at most {MAX_BYTES:,} bytes")
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if "\0" in text:
        raise InputError(f"{path}: this is not a text file in UTF-8")
    return tokens(_MARKUP.sub(_as_latex, text) if is_markdown(path) else text, str(path))


def _as_latex(found: re.Match[str]) -> str:
    """Markdown's own markup as the LaTeX that means the same, on as many lines."""
    text, breaks = found[0], found[0].count("\n")
    if (found["language"] or "").strip() == "math":
        return f"$$\n{found['code']}$$"
    if (found["comment"] or "").strip().startswith("gtproofs:"):
        return f"%{' '.join(found['comment'].split())}\0" + "%\n" * breaks
    if found["quoted"]:
        return f"${found['quoted']}$"
    if found["heading"]:
        return r"\section "
    return {"%": r"\%", r"\%": r"\%", r"\_": "_"}.get(text, "%\n" * breaks)


def included(root: Path, name: str, suffix: str) -> Path | None:
    """The file that `root` means by this name, if there is one. Raises InputError if outside."""
    folder = os.path.realpath(root.parent)
    for candidate in (name + suffix, name)[: 1 + (suffix == ".tex")]:
        path = root.parent / candidate
        if not Path(os.path.realpath(path)).is_relative_to(folder):
            raise InputError(f"{name} is outside the manuscript's folder, so it is not read")
        if os.path.isfile(path):
            return Path(os.path.normpath(path))
    return None


def manuscripts_in(folder: Path) -> list[Path]:
    """Its Markdown pages, and those of its LaTeX files that are whole documents."""
    inside = (p for p in folder.iterdir() if p.resolve().is_relative_to(folder.resolve()))
    files = sorted(path for path in inside if path.suffix.lower() in SUFFIXES and path.is_file())
    return [path for path in files if is_markdown(path) or _is_whole(path)]


def _is_whole(path: Path) -> bool:
    return any(token.text == r"\documentclass" for token in tokens_in(path))
