"""False claims in the whole syntax: a true one is filled in at random, damaged, and kept if the
oracle finds a point where it fails. They go straight to the proof search, since `prove` would hide
a wrong proof behind a counterexample that it found first.

    python -m tests.soundness.false_claims 100000 [--seed S] [--seconds T]
"""

import argparse
import re
from collections import Counter
from contextlib import suppress
from itertools import product
from pathlib import Path
from random import Random
from time import process_time
from typing import NamedTuple

from mpmath import mp, mpf

from gtproofs import InputError
from gtproofs.prover.search import Stuck
from gtproofs.prover.tactics import engine
from gtproofs.syntax.parsing import parse_statement
from tests.soundness.oracle import DIGITS, INDICES, Point, Undefined, Unknown, parsed

LINES = Path(__file__).with_name("true_claims.txt").read_text().splitlines()
TEMPLATES = [line.split(" ; ") for line in LINES if line and not line.startswith("#")]
SHAPES = ["@", "@^2", "exp(@)", "abs(@)", "(@ + $c)", "$c*@", "sin(@)", "(@^3 - @)", "atan(@)"]
SWAPS = [
    *[("<=", "<"), (">=", ">"), ("<=", ">="), ("<", "<="), (">", ">="), (">", "<"), ("<=", "=")],
    *[(" + ", " - "), (" - ", " + "), (" or ", " and "), ("n", "(n + 1)"), ("n", "(n - 1)")],
    *[("floor", "ceil"), ("ceil", "floor"), ("maximum", "minimum"), ("erf", "erfc")],
    *[("supremum", "infimum"), ("sum", "prod"), ("prod", "sum"), ("Var", "E"), ("abs", "")],
    *[("O(", "o("), ("O(", "Theta("), ("O(", "O(1/log(n)*"), ("[i]", "[i + 1]"), ("Y", "X")],
]
BLEMISHES = ["1e-30", "-1e-30", "1e-6", "-1e-6", "0/{x}", "0*log({x})", "0*sqrt({x})"]
NUMBERS = ["0", "0", "1", "1", "2", "-1", "0.5", "0.5", "0.25", "-0.5", "3", "-2", "0.75"]
DENSITIES = {
    "Uniform": lambda a, b: a < b and (lambda x: 1 / (b - a), a, b),
    "Exponential": lambda r: r > 0 and (lambda x: r * mp.exp(-r * x), mpf(0), mp.inf),
    "Normal": lambda m, v: v > 0 and (lambda x: mp.npdf(x, m, mp.sqrt(v)), -mp.inf, mp.inf),
    "ChiSquare": lambda k: k == 2 and (lambda x: mp.exp(-x / 2) / 2, mpf(0), mp.inf),
}
MASSES = {
    "Rademacher": lambda: [(mpf(0.5), -1), (mpf(0.5), 1)],
    "Bernoulli": lambda p: MASSES["Binomial"](1, p),
    "Binomial": lambda n, p: (
        (0 < p < 1 and n >= 1 and mp.isint(n))
        and [(mp.binomial(n, k) * p**k * (1 - p) ** (n - k), k) for k in range(int(n) + 1)]
    ),
    "Poisson": lambda m: 0 < m <= 3 and [(mp.exp(-m) * m**k / mp.fac(k), k) for k in range(90)],
}


class Claim(NamedTuple):
    text: str
    where: tuple[str, ...]

    def names(self, pattern):
        return sorted(set(re.findall(pattern, " ".join([self.text, *self.where]))))


def true_claim(random):
    """$f(...) is one of the shapes, and $c and $d are small positive numbers."""
    shape, text = random.choice(SHAPES), " ; ".join(random.choice(TEMPLATES))
    text = re.sub(r"\$f\((.+?)\)", lambda found: f"({shape.replace('@', found[1])})", text)
    for hole in ("$c", "$d"):
        text = text.replace(hole, str(random.randint(1, 9)))
    claim, *where = text.split(" ; ")
    return Claim(claim, tuple(where))


def damaged(random, claim):
    parts = [claim.text, *claim.where]
    place = random.choice([0, 0, *range(len(parts))])
    text, kind = parts[place], random.random()
    if place and kind < 0.4:
        text = ""
    elif kind < 0.25 and " as " not in text:
        name = random.choice(claim.names(r"\b[xyabn]\b(?!\[)") or ["x"])
        text = f"{random.choice(BLEMISHES).format(x=name)} + {text}"
    elif kind < 0.6 and (found := list(re.finditer(r"\b\d+\b", text))):
        number = random.choice(found)
        changed = abs(int(number[0]) + random.choice((-1, 1)))
        text = f"{text[: number.start()]}{changed}{text[number.end() :]}"
    elif swaps := [(at, new) for old, new in SWAPS for at in re.finditer(_alone(old), text)]:
        at, new = random.choice(swaps)
        text = f"{text[: at.start()]}{new}{text[at.end() :]}"
    parts[place] = text
    return Claim(parts[0], tuple(filter(None, parts[1:])))


def _alone(token):
    if token.isalpha():
        return rf"\b{token}\b(?! [-~])" if len(token) == 1 else rf"\b{token}\b"
    return rf"(?<!-){re.escape(token)}(?!=)"


def random_point(random, claim):
    """It meets the conditions that name a law or state independence, and perhaps the others."""

    def number(pool=NUMBERS):
        return mpf(random.choice(pool))

    def terms():
        pool = random.choice([NUMBERS, ["0.5", "1", "2"], ["0.5"], ["1"], ["0"], ["0.25", "0.75"]])
        return [number(pool) for _ in INDICES]

    def law():
        size, pool = number(), random.choice([NUMBERS, ["0", "1", "0.5"]])
        if random.random() < 0.4:
            return [(mpf(0.5), size), (mpf(0.5), -size)]
        return [(mpf(0.25), number(pool)), (mpf(0.75), number(pool))]

    values = {name: number() for name in claim.names(r"\b[abtxyp]\b(?!\[)")}
    values |= {name: mpf(random.randint(-1, 3)) for name in "nm"}
    values |= {name: terms() for name in claim.names(r"\b([a-z])\[")}
    if not claim.names(r"\b[XY]\b"):
        return Point(values)
    laws = [law() for _ in range(3)]
    for condition in claim.where:
        if named := re.match(r"X\S* ~ (\w+)\(?(.*?)\)?( for .*)?$", condition):
            given = [Point(values).value(parsed(t), values) for t in named[2].split(",") if t]
            if not (found := (DENSITIES | MASSES)[named[1]](*given)):
                raise Unknown
            if named[1] in DENSITIES:
                return Point(values, density=found)
            laws = [found] * 3 if claim.names(r"X\[") else [found, *laws[1:]]
    laws = laws[: 3 if claim.names(r"X\[") else 2 if claim.names("Y") else 1]
    if claim.names("independent") or len(laws[0]) != 2:
        rows = [(mp.fprod(w for w, _ in row), [mpf(x) for _, x in row]) for row in product(*laws)]
    else:
        rows = [(row[0][0], [mpf(x) for _, x in row]) for row in zip(*laws, strict=True)]
    if not claim.names(r"X\["):
        return Point(values, [(weight, dict(zip("XY", row, strict=False))) for weight, row in rows])
    if values["n"] > 2 and claim.names(r"i \+ 1|n \+ 1") or claim.names(r"\(X\[i \+ 1"):
        raise Unknown  # only X[1], X[2] and X[3] have the law
    return Point(values, [(weight, {"X": [mpf(0), mpf(0), *row, mpf(0)]}) for weight, row in rows])


def fails_somewhere(random, claim, points=6):
    """Whether the oracle finds a counterexample, among so many points that meet the conditions."""
    conditions = [each for each in claim.where if not re.search("~|independent", each)]
    for _ in range(5 * points):
        with suppress(Unknown, Undefined, OverflowError, mp.NoConvergence), mp.workdps(DIGITS):
            point = random_point(random, claim)
            if all(map(point.meets, conditions)):
                if not point.meets(claim.text):
                    return True
                if (points := points - 1 - 5 * (point.is_rough or " as " in claim.text)) <= 0:
                    break
    return False


def statement_of(claim):
    names = claim.names(r"\b[a-zXY]\b")
    integers, random = ([name for name in kind if name in names] for kind in ("nm", "XY"))
    return parse_statement(claim.text, claim.where, integers, random)


def false_claims(seed):
    """Each is new, and comes with the true claim that it was made from."""
    random, seen = Random(seed), set()
    while True:
        true = true_claim(random)
        claim = damaged(random, true)
        claim = damaged(random, claim) if claim in seen else claim
        if claim != true and claim not in seen:
            seen.add(claim)
            with suppress(InputError, SyntaxError):
                statement_of(claim)
                if fails_somewhere(random, claim):
                    yield claim, true


def is_proved(claim, seconds):
    statement = statement_of(claim)
    try:
        return all(engine.prove(goal, statement.hypotheses, seconds) for goal in statement.goals)
    except Stuck:
        return False


def main():
    parser = argparse.ArgumentParser(description=__doc__.split("\n\n")[0])
    parser.add_argument("count", type=int)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=0.1)
    options, tally = parser.parse_args(), Counter()
    for place, (claim, true) in enumerate(false_claims(options.seed), 1):
        try:
            if is_proved(claim, options.seconds):
                tally["PROVED"] += 1
                print("PROVED", claim, flush=True)
            if place % 50 == 0:  # shows that the time allowed is enough for a proof
                tally["true ones proved" if is_proved(true, options.seconds) else "not"] += 1
        except Exception as error:
            tally["crashed"] += 1
            print("crashed", claim, repr(error), flush=True)
        if place % 1000 == 0 or place == options.count:
            print(f"{place} false claims in {process_time():.0f} s: {dict(tally)}", flush=True)
        if place == options.count:
            return


if __name__ == "__main__":
    main()
