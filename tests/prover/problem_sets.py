"""The problems in `problems/`, and those of a JSON-lines file, in one form."""

import json
from dataclasses import dataclass
from pathlib import Path

from gtproofs.prover.search import find_proof
from gtproofs.syntax.parsing import parse_statement
from gtproofs.syntax.tokens import tokens


@dataclass(frozen=True)
class Problem:
    kind: str
    truth: bool
    claim: str
    where: tuple[str, ...]
    integers: tuple[str, ...]

    @property
    def statement(self):
        return parse_statement(self.claim, self.where, self.integers)

    def __str__(self):
        return " for ".join([self.claim, *[", ".join(self.where)] * bool(self.where)])


def own_problem(line, kind="true"):
    claim, *where = line.split(" for ")
    integers = {token.text for token in tokens(line)} & {"n", "k", "m"}
    return Problem(kind, kind.startswith("true"), claim, tuple(where), tuple(sorted(integers)))


def prove_line(line, seconds=60):
    """The arithmetic search's theorem for a problem of one goal. Raises Stuck."""
    statement = own_problem(line).statement
    (goal,) = statement.goals
    theorem = find_proof(goal, statement.hypotheses, seconds)
    assert theorem.establishes(goal, statement.hypotheses)
    return theorem


def own_problems():
    files = sorted((Path(__file__).parent / "problems").glob("*.txt"))
    return [own_problem(line, f.stem) for f in files for line in f.read_text().splitlines()]


def listed_problems(path):
    rows = map(json.loads, path.read_text().splitlines())
    return [
        Problem(r["kind"], r["truth"], r["claim"], tuple(r["where"]), tuple(r["integers"]))
        for r in rows
    ]
