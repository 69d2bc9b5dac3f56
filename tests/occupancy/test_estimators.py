import json
from fractions import Fraction
from itertools import combinations, pairwise
from math import lgamma, log

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gtproofs import InputError
from gtproofs.counts.profiles import Profile
from gtproofs.counts.reading import read_file
from gtproofs.occupancy.estimators.catalogue import parse_estimator
from gtproofs.occupancy.estimators.profile_likelihood import fit_distribution
from gtproofs.occupancy.estimators.simple_good_turing import fit_line, item_probabilities

some_counts = st.lists(st.integers(1, 4) | st.integers(1, 300), min_size=1, max_size=9)


def estimates(text, counts, ks, m=None):
    return parse_estimator(text).estimates(Profile.from_counts(counts), ks, m)


def test_a_profile_drops_zeros_and_never_overflows():
    assert Profile.from_counts([0, 2, 3, 5, 2]) == Profile((2, 3, 5), (2, 1, 1))
    assert Profile.from_counts([0, 2**62, 2**62, 1]).n == 2**63 + 1
    assert Profile.from_counts([]) == Profile.from_histogram({0: 4, 3: 0}) == Profile((), ())


def test_hybrid_switches_exactly_at_n_to_the_two_fifths():
    hybrid = parse_estimator("hybrid")
    assert hybrid.coefficients(32, 4) == (0, Fraction(5, 32))
    assert hybrid.coefficients(31, 4) == (Fraction(4, 31), 0)


@given(some_counts, st.sampled_from(["gt", "ml", "laplace", "add:c=1/2", "sgt", "pml"]))
def test_the_estimates_sum_to_one(counts, text):
    assert sum(estimates(text, counts, range(301), m=12).values) == pytest.approx(1)


def test_add_c_counts_the_unseen_items():
    assert estimates("add:c=1/2", [2, 1, 1], [0, 1], m=8).values == [2.5 / 8, 3 / 8]
    for m, cause in [(None, "needs m"), (2, "less than the 3")]:
        with pytest.raises(InputError, match=cause):
            estimates("laplace", [2, 1, 1], [0], m)


def test_smooth_gt_reads_phi_from_the_line():
    counts = [1] * 8 + [2] * 2  # Phi_k = 8 / k^2
    assert estimates("smooth-gt", counts, [0, 3]).values == pytest.approx([8 / 12, 2 / 12])


@pytest.mark.parametrize(
    "text", ["good", "add", "add:c=-1", "add:d=1", "add:c=1,c=2", "gt:c=1", "pml:continuous=1"]
)
def test_a_misspelt_estimator_is_refused(text):
    with pytest.raises(InputError):
        parse_estimator(text)


@pytest.mark.parametrize(
    ("counts", "m", "unseen", "score"),
    [
        ([2, 1, 1, 1], None, 0.5, -2.970659),
        ([9, 3, 2, 1, 1], None, 7 / 80, -17.443601),
        ([9, 3, 2, 1, 1], 5, 0, -17.491034),
        ([10, 5, 2, 1, 1, 1], None, 4 / 32, -23.765074),
        ([50, 1, 1, 1, 1, 1], None, 0, -16.754985),
    ],
)
def test_pml_on_worked_examples(counts, m, unseen, score):
    fit = fit_distribution(Profile.from_counts(counts), m)
    assert (fit.unseen_mass, fit.score) == pytest.approx((unseen, score), abs=1e-6)


def test_pml_has_two_conventions_for_its_continuous_part():
    counts = [50, 1, 1, 1, 1, 1]
    assert estimates("pml", counts, [0, 1]).values == [5 / 55, 0]
    assert estimates("pml:continuous=dropped", counts, [0, 1]).values == [0, 0]


@given(some_counts, st.integers(0, 5) | st.just(2 * 10**6))
def test_pml_finds_the_best_of_all_cuts(counts, unseen):
    counts, n = sorted(counts), sum(counts)
    steps = [i for i in range(1, len(counts)) if counts[i - 1] < counts[i]]

    def score(start, stop):
        size, draws = stop - start + unseen * (start == 0), sum(counts[start:stop])
        return lgamma(size + 1) + draws * log(draws / (n * size))

    best = max(
        sum(score(*run) for run in pairwise((0, *cuts, len(counts))))
        for number in range(len(counts))
        for cuts in combinations(steps, number)
    )
    fit = fit_distribution(Profile.from_counts(counts), len(counts) + unseen)
    assert fit.score == pytest.approx(best - lgamma(unseen + 1), abs=1e-6)


def test_agreement_with_nltk_and_the_authors_of_pml(shared):
    cases = json.loads((shared / "reference/peer_estimates.json").read_text())["cases"]
    for case in cases.values():
        source, nltk, pml = case["input"], case["nltk"], case["pml"]
        listed = isinstance(source, list)
        profile = (
            Profile.from_counts(source) if listed else read_file(shared / source).samples[0].profile
        )
        assert (profile.n, profile.distinct) == (case["n"], case["distinct"])
        if nltk["slope"] < -1:
            each = item_probabilities(profile, fit_line(profile))
            peer = {int(k): p for k, p in nltk["p_per_item"].items()}
            assert {k: each[k] for k in peer} == pytest.approx(peer, rel=1e-10)
        if pml["methods_md_impl_agrees"]:
            fit = fit_distribution(profile)
            levels = sorted({*fit.probabilities.values()} - {0})
            assert levels == pytest.approx([p for p, _ in pml["levels_prob_size"]])
            missing = fit.unseen_mass + fit.continuous_mass
            assert missing == pytest.approx(pml["derived_missing_mass"], abs=1e-12)


@pytest.mark.parametrize("table", ["prosody", "chinese_plurals"])
def test_agreement_with_gale_and_sampsons_tables(shared, table):
    profile = read_file(shared / f"data/gale_{table}_fof.csv").samples[0].profile
    each = item_probabilities(profile, fit_line(profile), z=1.65)
    for row in (shared / f"data/gale_{table}_sgt_expected.csv").read_text().split()[2:]:
        k, adjusted = row.split(",")
        assert profile.n * each[int(k)] == pytest.approx(float(adjusted), rel=1e-6)
