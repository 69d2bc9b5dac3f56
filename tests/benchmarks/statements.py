"""How many statements of a set `prove` decides, and in how much processor time, beside its peers.

    python -m tests.benchmarks.statements olympiad [--only REGEX] [--peer z3 --peer triples]

A set is a JSON-lines file, or the name of one among the shared references. A row has `claim`,
`where`, `integers` and `truth`, and may have `name`, `kind`, `random`, and `best` with `value`.
Times add up all the processes of a call, and so depend little on the machine's load.
"""

import argparse
import json
import math
import re
import resource
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from gtproofs import InputError, prove
from gtproofs.runtime.processes import side_by_side
from gtproofs.runtime.workers import _living
from gtproofs.syntax.parsing import parse_statement
from tests.benchmarks.timing import SHARED


class Outcome(NamedTuple):
    result: str  # right, WRONG, undecided or refused
    seconds: float
    remark: str = ""


def rows_of(name):
    places = [Path(name), SHARED / "reference" / "statements" / f"{name}.jsonl"]
    places.append(SHARED / "reference" / f"{name}.jsonl")
    if not (path := next(filter(Path.is_file, places), None)):
        raise SystemExit(f"no such set: {name}")
    rows = map(json.loads, path.read_text().splitlines())
    return [{"name": f"line {line}", **row} for line, row in enumerate(rows, 1)]


def by_gtproofs(row, timeout):
    options = {key: row[key] for key in ("random", "best") if row.get(key)}
    decision = prove(row["claim"], row["where"], row["integers"], timeout=timeout, **options)
    if decision.verdict == "undecided":
        return None, decision.reason
    if "best" in row and decision.verdict == "proved":
        return _encloses(best := decision.to_json()["best"], row["value"]), f"best: {best}"
    return decision.verdict == "proved", decision.reason


def _encloses(best, value):
    ends = [best["lower"], best["upper"]] if isinstance(best, dict) else best
    low, high = map(float, ends)
    slack = 1e-7 * abs(value)  # the listed value is rounded
    return low - slack <= value <= high + slack


def by_peer(peer, row, timeout):
    statement = parse_statement(row["claim"], row["where"], row["integers"])
    with side_by_side([partial(peer, statement)], timeout) as messages:
        return next((answer for answer in messages if isinstance(answer, bool)), None), ""


def _processor_seconds():
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    waiting = (Path(f"/proc/{worker.pid}/schedstat") for worker in _living)  # kept for reuse
    unreaped = sum(int(path.read_text().split()[0]) for path in waiting) / 1e9
    return unreaped + sum(usage.ru_utime + usage.ru_stime for usage in usages)


def outcome(decide, row, seconds):
    start = _processor_seconds()
    try:
        answer, remark = decide(row, seconds)
        result = "undecided" if answer is None else "right" if answer == row["truth"] else "WRONG"
    except (InputError, TypeError) as error:
        result, remark = "refused", str(error)
    return Outcome(result, _processor_seconds() - start, remark)


def score(outcomes):
    results = [each.result for each in outcomes]
    times = [each.seconds for each in outcomes if each.result == "right"] or [math.nan]
    return (
        f"{results.count('right')} of {len(results)} right, {results.count('WRONG')} wrong, "
        f"{results.count('refused')} refused; median {median(times):.3f} s when right"
    )


def comparison(ours, theirs):
    pairs = zip(ours, theirs, strict=True)
    both = [(a.seconds, b.seconds) for a, b in pairs if a.result == b.result == "right"]
    if not both:
        return "none is decided by both"
    own, other = zip(*both, strict=True)
    return (
        f"on the {len(both)} that both decide, ours against theirs: "
        f"median {median(own):.3f} s against {median(other):.3f} s, "
        f"total {sum(own):.2f} s against {sum(other):.2f} s"
    )


def run(name, rows, deciders, seconds, verbose):
    outcomes = {prover: [] for prover in deciders}
    for row in rows:
        for prover, decide in deciders.items():
            outcomes[prover].append(outcome(decide, row, seconds))
        result, taken, remark = outcomes["gtproofs"][-1]
        if verbose or result != "right":
            print(f"{result} {taken:.2f} s {row['name']}: {row['claim']} for {row['where']}")
            print(f"    {remark[:200]}\n" * (result != "right"), end="", flush=True)
    for prover, own in outcomes.items():
        beside = f"; {comparison(outcomes['gtproofs'], own)}" * (prover != "gtproofs")
        print(f"{name}, {prover}: {score(own)}{beside}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sets", nargs="+")
    parser.add_argument("--only", default="", help="a regular expression for the name or kind")
    parser.add_argument("--rows", default="::", help="a slice, such as 2::3")
    parser.add_argument("--seconds", type=float, default=5)
    parser.add_argument("--peer", action="append", default=[], choices=("sympy", "z3", "triples"))
    parser.add_argument("-v", "--verbose", action="store_true", help="list the right answers too")
    options = parser.parse_args()
    deciders = {"gtproofs": by_gtproofs}
    for peer in options.peer:
        from tests.benchmarks.proving_peers import loaded

        deciders[peer] = partial(by_peer, loaded(peer))
    chosen = slice(*[int(part) if part else None for part in options.rows.split(":")])
    wanted = re.compile(options.only).search
    for name in options.sets:
        rows = [r for r in rows_of(name)[chosen] if wanted(r["name"]) or wanted(r.get("kind", ""))]
        run(name, rows, deciders, options.seconds, options.verbose)


if __name__ == "__main__":
    main()
