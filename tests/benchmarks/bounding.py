"""`bound` and `plan`, and how tight the bracket is on seeded random (n, k)."""

import random
import time
from decimal import Decimal
from math import isqrt

import gtproofs
from gtproofs.occupancy.bounds.worst_case import worst_case_upper
from tests.benchmarks.timing import Measurement, timed, timed_command

BOUNDS = (
    ("gt", 100, 1, None),
    ("gt", 10**9, 3000, None),
    ("ml", 10**9, 30000, None),
    ("gt", 10**12, 7, 10**9),
    ("hybrid", 1000, "0-7", None),
    ("hybrid", 2000, "all", None),
    ("hybrid", 20000, "all", None),
    ("hybrid", 10**6, "5000-5999", None),
    ("ml", 100, 1, 100),
)
TIGHTNESS = (
    ("gt", "n >= 100, k <= n^(2/5)", 2, lambda n: (0, int(n**0.4))),
    ("gt", "n >= 1000, k <= 7", 3, lambda n: (0, 7)),
    ("ml", "n >= 100, 2 <= k <= sqrt n", 2, lambda n: (2, isqrt(n))),
)
CASES = 150


def largest_ratio(estimator, least_exponent, range_of_k):
    """Half the cases have n near its least and k near its largest, where the bracket is widest."""
    draws, ratios = random.Random(0), []
    for case in range(CASES):
        n = int(10 ** draws.uniform(least_exponent, least_exponent + 0.4 if case % 2 else 9))
        low, high = range_of_k(n)
        k = draws.randint(high - 2 if case % 2 else low, high)
        bracket = gtproofs.bound(estimator, n, k).worst_case
        ratios.append(float(bracket.upper) / float(bracket.lower))
    return max(ratios)


def largest_ratio_with_few_symbols():
    """Half the cases have k near n/j for a small j, and m near j."""
    draws, ratios = random.Random(0), []
    for case in range(CASES):
        n = int(10 ** draws.uniform(2, draws.choice([2.3, 9])))
        if case % 2:
            symbols = draws.randint(2, 8)
            k = n // symbols + int(draws.gauss(0, 1) * isqrt(n // symbols))
            m = max(2, symbols + draws.randint(-1, 1))
        else:
            k, m = int(n ** draws.random()), draws.choice([None, 1 + int(n ** draws.random())])
        bracket = gtproofs.bound(draws.choice(["gt", "ml"]), n, k, m).worst_case
        ratios.append(
            Decimal(bracket.upper) / Decimal(bracket.lower) if bracket.upper != "0" else 1
        )
    return max(ratios)


def measurements(scratch):
    gtproofs.bound("gt", 10, 1)  # imports
    for estimator, n, k, m in BOUNDS:
        options = ["--estimator", estimator, "-n", n, "-k", k, *(["-m", m] if m else [])]
        work = " ".join(map(str, options))
        yield Measurement(f"gtproofs bound {work}", timed_command("bound", *options))
        yield Measurement(f"bound() {work}", timed(gtproofs.bound, estimator, n, k, m))
    for error, k in (("0.05", "0"), ("1e-6", "0"), ("0.01", "0-7")):
        work = f"--error {error} -k {k}"
        yield Measurement(f"gtproofs plan {work}", timed_command("plan", *work.split()))
        yield Measurement(f"plan() {work}", timed(gtproofs.plan, error, k=k))
    seconds = timed(lambda: [worst_case_upper("gt", n, 0) for n in range(5000, 5100)])
    yield Measurement("worst_case_upper() for 100 values of n", seconds)
    start = time.perf_counter()
    remark = f"upper/lower at most {largest_ratio_with_few_symbols():.3f}"
    work = f"bound(), {CASES} random cases with n >= 100, any k and any m"
    yield Measurement(work, time.perf_counter() - start, remark=remark)
    for estimator, scope, least_exponent, range_of_k in TIGHTNESS:
        start = time.perf_counter()
        ratio = largest_ratio(estimator, least_exponent, range_of_k)
        yield Measurement(
            f"bound() {estimator}, {CASES} random cases with {scope}",
            time.perf_counter() - start,
            remark=f"upper/lower at most {ratio:.5f}",
        )
