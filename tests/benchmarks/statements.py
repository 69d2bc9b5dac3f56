"""How many statements of a set `prove` decides, and in how much processor time, beside its peers.

    python -m tests.benchmarks.statements olympiad [--only REGEX] [--peer z3 --peer triples]

A set is a JSON-lines file, or the name of one among the shared references. A row has `claim`,
`where`, `integers` and `truth`, and may have `name`, `kind`, `random`, and `best` with `value`.
The text files of tests/refuter/problems are sets too.
Times are processor seconds, which depend little on the machine's load: those of the caller and of
the worker that answered, as on idle cores, and those of all processes, with the race's loser.
"""

import argparse
import json
import math
import re
import resource
from functools import partial
from itertools import product
from pathlib import Path
from statistics import median
from typing import NamedTuple

from gtproofs import InputError, prove
from gtproofs.runtime.processes import side_by_side
from gtproofs.runtime.workers import _living
from gtproofs.syntax.parsing import parse_statement
from tests.benchmarks.timing import SHARED
from tests.refuter import false_problems


class Outcome(NamedTuple):
    result: str  # right, WRONG, undecided or refused
    seconds: float
    in_all: float
    remark: str = ""


def rows_of(name):
    places = [Path(name), SHARED / "reference" / "statements" / f"{name}.jsonl"]
    places.append(SHARED / "reference" / f"{name}.jsonl")
    if not (path := next(filter(Path.is_file, places), None)):
        raise SystemExit(f"no such set: {name}")
    if path.suffix == ".txt":
        return false_problems.rows(path.name)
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


def _clocks():
    """The processor seconds so far of this process, its ended workers, and each living one."""
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    own, ended = (usage.ru_utime + usage.ru_stime for usage in usages)
    paths = {worker.pid: Path(f"/proc/{worker.pid}/schedstat") for worker in _living}
    return own, ended, {pid: int(path.read_text().split()[0]) / 1e9 for pid, path in paths.items()}


def outcome(decide, row, seconds):
    own, ended, living = _clocks()
    try:
        answer, remark = decide(row, seconds)
        result = "undecided" if answer is None else "right" if answer == row["truth"] else "WRONG"
    except (InputError, TypeError) as error:
        result, remark = "refused", str(error)
    now_own, now_ended, now_living = _clocks()
    workers = now_ended + sum(now_living.values()) - ended - sum(living.values())
    # The worker that answers is kept for the next call, and one that is interrupted is ended.
    kept = [spent - living.get(pid, 0) for pid, spent in now_living.items()]
    answering = max(kept) if kept and max(kept) > workers / 4 else workers
    return Outcome(result, now_own - own + answering, now_own - own + workers, remark)


def score(outcomes):
    results = [each.result for each in outcomes]
    times = [each.seconds for each in outcomes if each.result == "right"] or [math.nan]
    return (
        f"{results.count('right')} of {len(results)} right, {results.count('WRONG')} wrong, "
        f"{results.count('refused')} refused; median {median(times):.3f} s when right"
    )


def comparison(ours, theirs):
    both = [(a, b) for a, b in zip(ours, theirs, strict=True) if a.result == b.result == "right"]
    if not both:
        return "none is decided by both"
    figures = [
        f"{measure.__name__} {measure(getattr(a, field) for a, _ in both):.3f} s against "
        f"{measure(getattr(b, field) for _, b in both):.3f} s{label}"
        for field, label in (("seconds", ""), ("in_all", " in all processes"))
        for measure in (median, sum)
    ]
    return f"on the {len(both)} that both decide, ours against theirs: {', '.join(figures)}"


def run(name, rows, deciders, seconds, verbose):
    outcomes = {prover: [] for prover in deciders}
    for prover, row in product(deciders, rows):  # in turn, as a timeout costs the next a worker
        outcomes[prover].append(outcome(deciders[prover], row, seconds))
        result, taken, _, remark = outcomes[prover][-1]
        if prover == "gtproofs" and (verbose or result != "right"):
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
