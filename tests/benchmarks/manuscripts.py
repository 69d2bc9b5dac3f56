"""Scores `check` on labelled manuscripts.

    python -m tests.benchmarks.manuscripts FOLDER [--part tuning|aside|all] [--only REGEX] [-v]

FOLDER has the documents and `links.jsonl`. A third of the files, chosen by a hash of their names,
are set aside. `--whole` checks every link of every file, and lists the refutations.
"""

import argparse
import hashlib
import json
import re
import shutil
import tempfile
import time
from collections import Counter
from pathlib import Path

import gtproofs
from gtproofs.checking.cache import user_cache
from gtproofs.cli.manuscripts import print_manuscripts
from gtproofs.manuscripts.judging import judged
from gtproofs.manuscripts.links import links_in
from gtproofs.manuscripts.settling import Settler, uncached
from gtproofs.manuscripts.sources import manuscripts_in


def is_in(part, name):
    is_aside = int(hashlib.sha256(name.encode()).hexdigest(), 16) % 3 == 0
    return part == "all" or is_aside == (part == "aside")


def verdict_on(path, row):
    cache = user_cache()
    for link in links_in(path, []):
        if (link.shown.file, link.shown.line, link.shown.nth) == (
            str(path),
            row["line"],
            row["nth"],
        ):
            return judged(link, Settler(cache.found if cache else uncached, 2)).result
    return None


def planted(folder, row, scratch):
    """The verdict on a copy with the slip in it."""
    path, plant = scratch / row["file"], row["plant"]
    if not path.parent.exists():
        shutil.copytree((folder / row["file"]).parent, path.parent, copy_function=shutil.copyfile)
    original = path.read_text(encoding="utf-8")
    lines = original.split("\n")
    assert plant["old"] in lines[plant["line"] - 1]
    lines[plant["line"] - 1] = lines[plant["line"] - 1].replace(plant["old"], plant["new"], 1)
    path.write_text("\n".join(lines), encoding="utf-8")
    try:
        return verdict_on(path, row)
    finally:
        path.write_text(original, encoding="utf-8")


def score(folder, rows, verbose):
    hits, totals, wrong = Counter(), Counter(), Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for row in rows:
            kind = row["label"] + " needing context" * ("needs_context" in row)
            for case in [kind, *["slip"] * ("plant" in row)]:
                start = time.process_time()
                if case == "slip":
                    result = planted(folder, row, Path(scratch))
                else:
                    result = verdict_on(folder / row["file"], row)
                verdict = result.verdict if result else "missing"
                is_sound = case in ("true", "context")
                wanted = "proved" if is_sound else "refuted"
                is_hit = verdict != "refuted" if case == "context" else verdict == wanted
                totals[case] += 1
                hits[case] += is_hit
                wrong["false alarms"] += is_sound and verdict == "refuted"
                wrong["errors proved"] += not is_sound and verdict == "proved"
                wrong["slips with a mend"] += case == "slip" and bool(result and result.mend)
                seconds = time.process_time() - start
                if not is_hit or verbose:
                    print(f"{row['file']}:{row['line']} {case}: {verdict}, {seconds:.1f} s")
                    print(f"    {result and result.reason}")
                if verbose and result:
                    print(f"    {result.read_as}  where {result.where}  {result.mend or ''}")
    for case in sorted(totals):
        print(f"{case}: {hits[case]} of {totals[case]} ({hits[case] / totals[case]:.0%})")
    print(*[f"{name}: {count}" for name, count in wrong.items()], sep="\n")
    print(f"{time.process_time():.0f} CPU seconds")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--part", choices=("tuning", "aside", "all"), default="tuning")
    parser.add_argument("--only", default="")
    parser.add_argument("--whole", action="store_true")
    parser.add_argument("-v", "--verbose", action="store_true")
    options = parser.parse_args()
    folder = options.folder
    if options.whole:
        paths = [p for sub in sorted(folder.iterdir()) if sub.is_dir() for p in manuscripts_in(sub)]
        names = {path: path.relative_to(folder).as_posix() for path in paths}
        paths = [
            p for p in paths if is_in(options.part, names[p]) and re.search(options.only, names[p])
        ]
        print_manuscripts(gtproofs.check(*paths).manuscripts, options.verbose)
        return
    rows = map(json.loads, (folder / "links.jsonl").read_text(encoding="utf-8").splitlines())
    rows = [row for row in rows if is_in(options.part, row["file"])]
    chosen = [row for row in rows if re.search(options.only, f"{row['file']}:{row['line']}")]
    score(folder, chosen, options.verbose)


if __name__ == "__main__":
    main()
