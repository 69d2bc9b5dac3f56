"""The false statements in problems/, as rows for the tests and for the benchmark."""

from pathlib import Path


def rows(name="false.txt"):
    lines = (Path(__file__).parent / "problems" / name).read_text().splitlines()
    return [row_of(line) for line in lines if not line.startswith("#")]


def row_of(line):
    claim, where, integers, random = [*map(str.strip, line.split("|")), "", "", ""][:4]
    return {
        "name": line,
        "claim": claim,
        "where": _items(where, ";"),
        "integers": _items(integers, ","),
        "random": _items(random, ","),
        "truth": False,
    }


def _items(text, separator):
    return [item.strip() for item in text.split(separator) if item.strip()]
