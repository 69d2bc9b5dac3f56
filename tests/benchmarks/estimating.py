"""`estimate` beside NLTK. Run as a script, it prints coverage and width beside Esty's interval."""

import subprocess
import sys
from collections import Counter
from functools import cache
from math import sqrt
from statistics import median

import numpy as np

import gtproofs
from gtproofs.counts.profiles import Profile
from gtproofs.counts.reading import read_file
from gtproofs.occupancy.bounds.worst_case import worst_case_upper
from gtproofs.occupancy.intervals import adaptive_interval, around, chebyshev_radius
from tests.benchmarks.timing import SHARED, Measurement, timed, timed_command

NLTK_PROGRAM = """
import csv, sys
from nltk import FreqDist, SimpleGoodTuringProbDist
with open(sys.argv[1]) as file:
    if sys.argv[1].endswith(".csv"):
        rows = csv.reader(file)
        next(rows)
        counts = FreqDist({item: int(count) for item, count in rows})
    else:
        counts = FreqDist(file.read().split())
print(SimpleGoodTuringProbDist(counts).prob(None))
"""


def measurements(scratch):
    from nltk import FreqDist, SimpleGoodTuringProbDist

    random = np.random.default_rng(0)
    gtproofs.estimate(Counter("abcddeee"), k="0-5", estimator="sgt")  # its imports

    def beside_nltk(work, data, path):
        ours = timed(gtproofs.estimate, data, k="0-5", estimator="sgt")
        peer = timed(lambda: SimpleGoodTuringProbDist(FreqDist(data)).prob(None))
        yield Measurement(f"estimate(): Simple Good-Turing, {work}", ours, "NLTK", peer)
        ours = timed_command("estimate", path, "-k", "0-5", "--estimator", "sgt")
        script = [sys.executable, "-c", NLTK_PROGRAM, path]
        peer = timed(subprocess.run, script, check=True, capture_output=True)
        yield Measurement(f"estimate: Simple Good-Turing, {work}", ours, "NLTK script", peer)

    for size in (200, 10**6):
        counts = Counter({f"w{i}": c for i, c in enumerate(random.zipf(2, size).tolist())})
        path = scratch / "counts.csv"
        path.write_text("item,count\n" + "".join(f"{w},{c}\n" for w, c in counts.items()))
        yield from beside_nltk(f"{size:,} counts", counts, path)

    path.write_text("k,n_k\n1,500000\n2,250000\n")
    every_k = timed_command("estimate", path, "-k", "all", "--json")
    yield Measurement("estimate: -k all --json at n = 1,000,000", every_k)

    words = np.array([f"w{i}" for i in range(10**6)], object)
    tokens = words[random.zipf(1.2, 10**7) % len(words)].tolist()
    path, text = scratch / "tokens.txt", " ".join(tokens) + "\n"
    path.write_text(text)
    yield from beside_nltk("10,000,000 tokens", tokens, path)

    many = random.zipf(2, 10**7)
    yield Measurement("estimate(): 10,000,000 counts", timed(gtproofs.estimate, many, k="0-5"))

    table = random.poisson(random.pareto(1.2, (10**4, 1)) * random.uniform(0.1, 1, 1000))
    yield Measurement(
        "estimate(): 1,000 samples by 10,000 items",
        timed(gtproofs.estimate, table, layout="columns"),
    )
    path = scratch / "table.tsv"
    with path.open("w") as file:
        print("#OTU ID", *(f"S{j}" for j in range(1000)), sep="\t", file=file)
        file.writelines(
            "\t".join(map(str, [i, *row])) + "\n" for i, row in enumerate(table.tolist())
        )
    yield Measurement("estimate: 1,000 samples by 10,000 items", timed_command("estimate", path))


def esty_interval(profile):
    n, once, twice = profile.n, profile.phi(1), profile.phi(2)
    radius = 1.96 * sqrt((once * (n - once) + 2 * n * twice) / n**3)
    return max(0, once / n - radius), min(1, once / n + radius)


def painsky_interval(profile, k=0, estimator="gt"):
    j = k + (estimator == "gt")
    centre = j * profile.phi(j) / profile.n if j else 0
    return around(centre, chebyshev_radius(worst_risk(estimator, profile.n, k), 0.05))


worst_risk = cache(worst_case_upper)
LAWS = {
    "uniform, m = 100": np.ones(100),
    "uniform, m = 1000": np.ones(1000),
    "uniform, m = 10000": np.ones(10**4),
    "Zipf, s = 1.01, m = 10000": np.arange(1, 10**4 + 1) ** -1.01,
    "Zipf, s = 2, m = 10000": np.arange(1, 10**4 + 1) ** -2.0,
    "geometric, q = 1/2": 0.5 ** np.arange(60),
}


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|")


def simulate(law, n, k, methods, trials=4000):
    """Each method's coverage and mean width."""
    random, p = np.random.default_rng(n), LAWS[law] / LAWS[law].sum()
    covered, width = np.zeros((2, len(methods)))
    for draws in random.choice(len(p), (trials, n), p=p):
        counts = np.bincount(draws, minlength=len(p))
        profile, mass = Profile.from_counts(counts), p[counts == k].sum()
        lower, upper = np.transpose([method(profile) for method in methods])
        covered += (lower <= mass) & (mass <= upper)
        width += upper - lower
    return [f"{c / trials:.1%}, {w / trials:#.2g}" for c, w in zip(covered, width, strict=True)]


def print_coverage():
    methods = [lambda p: adaptive_interval(p, 0, 0.05), esty_interval, painsky_interval]
    print_row("law", "n", "adaptive", "Esty", "(15)")
    for law in LAWS:
        for n in (20, 100, 1000):
            print_row(law, n, *simulate(law, n, 0, methods))
    print_row("law", "n", "k", "adaptive", "(15) for the hybrid")
    for law, n, k, estimator in [
        ("uniform, m = 1000", 1000, 1, "gt"),
        ("Zipf, s = 1.01, m = 10000", 1000, 1, "gt"),
        ("Zipf, s = 1.01, m = 10000", 1000, 5, "gt"),
        ("Zipf, s = 1.01, m = 10000", 1000, 20, "ml"),
        ("uniform, m = 100", 1000, 10, "gt"),
        ("uniform, m = 100", 2500, 30, "ml"),
    ]:
        methods = [
            lambda p, k=k: adaptive_interval(p, k, 0.05),
            lambda p, k=k, estimator=estimator: painsky_interval(p, k, estimator),
        ]
        print_row(law, n, k, *simulate(law, n, k, methods))


def print_flocks(trials=300):
    """Each independent draw is a flock of geometric size, whose members are all counted."""
    print_row("law", "flocks", "mean size", "counted by individual", "counted by flock")
    for law in ("uniform, m = 1000", "Zipf, s = 1.01, m = 10000"):
        for size in (1, 1.2, 2):
            random, p, covered = np.random.default_rng(0), LAWS[law] / LAWS[law].sum(), np.zeros(2)
            for draws in random.choice(len(p), (trials, 1000), p=p):
                for way, weights in enumerate([random.geometric(1 / size, 1000), None]):
                    counts = np.bincount(draws, weights, len(p))
                    lower, upper = adaptive_interval(Profile.from_counts(counts), 0, 0.05)
                    covered[way] += lower <= p[counts == 0].sum() <= upper
            print_row(law, 1000, size, *(f"{share:.1%}" for share in covered / trials))


def print_widths():
    print_row("data", "n", "adaptive", "(15) / adaptive", "the same, cut", "adaptive / Esty")
    table = []
    for path in sorted([*SHARED.glob("data/*_counts.csv"), *SHARED.glob("data/*_fof.csv")]):
        profile = read_file(path).samples[0].profile
        ours, cut, esty = (
            upper - lower
            for lower, upper in (
                adaptive_interval(profile, 0, 0.05),
                painsky_interval(profile),
                esty_interval(profile),
            )
        )
        whole = 2 * chebyshev_radius(worst_risk("gt", profile.n, 0), 0.05)
        table.append((whole / ours, cut / ours, ours / esty if esty else np.inf))
        print_row(path.stem, profile.n, f"{ours:#.2g}", *(f"{r:.1f}" for r in table[-1]))
    print_row("median", "", "", *(f"{median(column):.2f}" for column in zip(*table, strict=True)))


if __name__ == "__main__":
    print_coverage()
    print_flocks()
    if SHARED.is_dir():
        print_widths()
