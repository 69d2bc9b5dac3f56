"""Text that is printed on other text, which LaTeX's log does not mention."""

import re
import subprocess
from collections import defaultdict
from itertools import combinations

_OUTLINE = re.compile(r'id="(glyph[\d-]+)"[^>]*>\s*<path [^>]*?d="([^"]+)"')
_USE = re.compile(r'href="#(glyph[\d-]+)" x="([\d.-]+)" y="([\d.-]+)"')
_LETTER_SIZES = (3, 9)  # points: a dot is lower, and a bracket or a root is meant to embrace
_SHARE = 0.5


def page_count(pdf):
    said = subprocess.run(["pdfinfo", pdf], capture_output=True, check=True, text=True).stdout
    return int(re.search(r"Pages: +(\d+)", said)[1])


def overprints(pdf):
    """Each page and place, in points from its top left, where two letters share their ink."""
    pages = range(1, page_count(pdf) + 1)
    return [(page, *place) for page in pages for place in sorted(_collisions(_letters(pdf, page)))]


def _letters(pdf, page):
    command = ["pdftocairo", "-svg", "-f", str(page), "-l", str(page), pdf, "-"]
    svg = subprocess.run(command, capture_output=True, check=True, text=True).stdout
    boxes = {}
    for name, path in _OUTLINE.findall(svg):
        numbers = list(map(float, re.findall(r"-?[\d.]+", path)))
        xs, ys = numbers[::2], numbers[1::2]
        if _LETTER_SIZES[0] < max(ys) - min(ys) < _LETTER_SIZES[1]:
            boxes[name] = min(xs), min(ys), max(xs), max(ys)
    assert boxes, f"no text was found on page {page}"
    for name, x, y in _USE.findall(svg):
        if name in boxes:
            yield [end + float(by) for end, by in zip(boxes[name], (x, y, x, y), strict=True)]


def _collisions(letters):
    cells = defaultdict(list)
    for box in letters:
        for cell in {(x // 10, y // 10) for x in box[::2] for y in box[1::2]}:
            cells[cell].append(box)
    return {
        (round(a[0]), round(a[1]))
        for boxes in cells.values()
        for a, b in combinations(boxes, 2)
        if _shared(a[::2], b[::2]) > _SHARE and _shared(a[1::2], b[1::2]) > _SHARE
    }


def _shared(a, b):
    """The part of the shorter interval that lies in the other."""
    return (min(a[1], b[1]) - max(a[0], b[0])) / min(a[1] - a[0], b[1] - b[0])
