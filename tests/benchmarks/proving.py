"""`prove` and `replay`, and how many problems are decided in 5 s each, beside sympy and Z3.

Peers that use their whole allowance make this slower than the other benchmarks. For the score of
`prove` alone, with each problem that it misses: `python -m tests.benchmarks.proving [KIND ...]`.
"""

import sys
import time
from functools import partial
from statistics import median

import gtproofs
from gtproofs.runtime.processes import side_by_side
from tests.benchmarks.timing import SHARED, Measurement, timed, timed_command
from tests.prover.problem_sets import listed_problems, own_problems

SECONDS = 5
MOST_FOR_PEERS = 60  # they often use their whole allowance


def problem_sets():
    if (reference := SHARED / "reference" / "inequalities.jsonl").exists():
        yield "reference", listed_problems(reference)
    yield "own", own_problems()


def by_gtproofs(problem):
    decision = gtproofs.prove(problem.claim, problem.where, problem.integers, SECONDS)
    return {"proved": True, "refuted": False}.get(decision.verdict)


def by_peer(peer, problem):
    with side_by_side([partial(peer, problem.statement)], SECONDS) as messages:
        return next((answer for answer in messages if isinstance(answer, bool)), None)


def results(decide, problems):
    """For each problem: right (True), wrong (False) or undecided (None), and the seconds taken."""
    for problem in problems:
        start = time.perf_counter()
        answer = decide(problem)
        yield None if answer is None else answer == problem.truth, time.perf_counter() - start


def score(outcomes):
    answers = [right for right, _ in outcomes]
    return f"{answers.count(True)} of {len(answers)} right, {answers.count(False)} wrong"


def median_seconds(outcomes):
    return median(seconds for _, seconds in outcomes)


def measurements(scratch):
    from tests.benchmarks.proving_peers import by_sympy, by_z3

    saved = scratch / "certificate.json"
    for size in (1, 10, 100):
        claim = " + ".join(f"log(1 + x/{i})" for i in range(1, size + 1))
        claim += " <= " + " + ".join(f"x/{i}" for i in range(1, size + 1))
        work = f"a sum of {size} logarithms" if size > 1 else "one logarithm"
        options = ("--where", "x >= 0", "--certificate", saved)
        yield Measurement(f"gtproofs prove, {work}", timed_command("prove", claim, *options))
        yield Measurement(f"gtproofs replay, {work}", timed_command("replay", saved))
        yield Measurement(f"prove(), {work}", timed(gtproofs.prove, claim, "x >= 0"))
        yield Measurement(f"replay(), {work}", timed(gtproofs.replay, saved))
    for name, problems in problem_sets():
        if len(problems) > MOST_FOR_PEERS:
            stride = -(-len(problems) // MOST_FOR_PEERS)
            name, problems = f"every {stride}th of our", problems[::stride]
        ours = list(results(by_gtproofs, problems))
        for peer, decide in (("sympy", by_sympy), ("Z3", by_z3)):
            theirs = list(results(partial(by_peer, decide), problems))
            both = [(a, b) for a, b in zip(ours, theirs, strict=True) if a[0] and b[0]]
            yield Measurement(
                f"prove(), {name} problems: median of the {len(both)} that both decide",
                median_seconds(a for a, _ in both),
                peer,
                median_seconds(b for _, b in both),
                f"gtproofs {score(ours)}, median {median_seconds(ours):.2f} s; "
                f"{peer} {score(theirs)}",
            )


def print_scores(kinds):
    for name, problems in problem_sets():
        chosen = [problem for problem in problems if not kinds or {name, problem.kind} & set(kinds)]
        outcomes = []
        for problem, (right, seconds) in zip(chosen, results(by_gtproofs, chosen), strict=True):
            outcomes.append((right, seconds))
            if not right:
                print("undecided" if right is None else "WRONG", problem.kind, problem, flush=True)
        if outcomes:
            print(f"{name}: {score(outcomes)}, median {median_seconds(outcomes):.2f} s")


if __name__ == "__main__":
    print_scores(sys.argv[1:])
