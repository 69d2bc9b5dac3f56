import json
from collections import Counter
from math import sqrt

import numpy as np
import pandas as pd
import pytest

from gtproofs import InputError, estimate

COUNTS = {"oak": 2, "ash": 1, "elm": 1, "yew": 1}
TOKENS = ["oak", "ash", "oak", "elm", "yew"]


def only(data, **options):
    (sample,) = estimate(data, **options).samples
    return sample


@pytest.mark.parametrize(
    ("data", "layout"),
    [
        (COUNTS, None),
        (Counter(TOKENS), None),
        (Counter(TOKENS).most_common(), None),
        (COUNTS.values(), None),
        ((2, 1, 0, 1.0, 1), None),
        (np.array([2, 1, 1, 1], np.uint8), None),
        (np.array([[2.0, 1, 1, 1]]), None),
        (TOKENS, None),
        (iter(TOKENS), None),
        (np.array(TOKENS), None),
        ([7, 7, 0, 3, 4], "tokens"),
        ({1: 3, 2: 1}, "histogram"),
        ([(1, 3), (2, 1)], "histogram"),
        (pd.Series(COUNTS), None),
        (pd.Series(COUNTS, dtype="Int64"), None),
        (pd.Series([1, 1, 1, 1, 1], TOKENS), None),
        (pd.Series({1: 3, 2: 1}), "histogram"),
        (pd.Series(TOKENS), None),
        (pd.Series([7, 7, 0, 3, 4], dtype="category"), None),
        (pd.Series(TOKENS).value_counts(), None),
        (pd.DataFrame({"word": TOKENS}), None),
        (pd.DataFrame(COUNTS.items(), columns=["item", "count"]), None),
        (pd.DataFrame({"id": [5, 6, 7, 8], "count": [2, 1, 1, 1]}), None),
        (pd.DataFrame({"k": [1, 2], "n_k": [3, 1]}), None),
    ],
)
def test_every_container_gives_the_same_answer(data, layout):
    assert only(data, layout=layout, k="0-2") == only([2, 1, 1, 1], k="0-2")


def test_several_samples_one_of_them_empty():
    frame = pd.DataFrame({"A": [2, 1], "B": [0, 0]}, pd.Index(["oak", "ash"], name="species"))
    named = [frame, frame.T.rename_axis("site"), frame.reset_index(), {"A": [2, 1], "B": {}}]
    for result in [*map(estimate, named), estimate(frame.to_numpy(), layout="columns")]:
        assert [(s.n, len(s.occupancy)) for s in result.samples] == [(3, 1), (0, 0)]


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ([0.5, 0.5], {}, "position 0.*not a whole number"),
        ({"oak": 2, "ash": -1}, {}, "'ash'.*negative"),
        ({"oak": 2, "ash": "x"}, {}, "'ash'.*not a count"),
        (pd.Series({"oak": 2, "ash": None}), {}, "'ash'.*not a count"),
        (pd.DataFrame({"item": ["a", "b"], "count": [1, 2.5]}), {}, "'b'.*'count'.*'2.5'"),
        ([1, None], {}, "position 1"),
        ([10**30], {}, "limit"),
        ([10**18, 10**18], {}, "limit"),
        (["oak", None], {}, "missing"),
        (["3", "1"], {}, "numbers as text"),
        (np.ones((2, 2)), {}, "layout='rows'"),
        ([[1, 2], [3]], {}, "differ in length"),
        ([], {}, "no count"),
        ([0, 0], {}, "no count"),
        (7, {}, "expected counts"),
        ([2, 1], {"k": 4}, "at most n"),
        ([2, 1], {"confidence": 95}, "between 0 and 1"),
        ([2, 1], {"simultaneous": None}, "True or False"),
        ([2, 1], {"simultaneous": "no"}, "True or False"),
        ([2, 1], {"header": 0}, "True or False"),
        ([2, 1], {"interval": None}, "adaptive or chebyshev"),
        ([2, 1], {"k": True}, "must be a number"),
        ([2, 1], {"item": "species"}, "no rows or columns"),
        ([2, 1], {"estimator": "gt", "threshold": 3}, "only the hybrid"),
        ({}, {"layout": "histogram"}, "no count"),
        ([2, 1], {"layout": "wide"}, "unknown layout"),
        ([2, 1], {"estimator": "laplace"}, "needs m"),
        ([2, 1], {"estimator": "sgt", "interval": "chebyshev"}, "gt, ml and hybrid"),
    ],
)
def test_bad_input_is_refused_with_its_cause(data, options, message):
    with pytest.raises(InputError, match=message):
        estimate(data, **options)


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ([1, 1, 1, 1], 1),
        ([6, 3, 2], 0),
        ([1, 5, 9], 1 / 15),
        ([7], 0),
        ([1], 1),
        ([1, 1, 1, 5, 9], 3 / 17),
        ([2, 1, 1, 1], 0.6),
        ([0, 2, 3, 5], 0),
    ],
)
@pytest.mark.parametrize("estimator", ["hybrid", "sgt"])
def test_tiny_samples_get_wide_intervals(counts, expected, estimator):
    sample = only(counts, estimator=estimator)
    (unseen,) = sample.occupancy
    assert unseen.lower <= unseen.estimate == expected <= unseen.upper
    assert unseen.upper - unseen.lower > 0.4
    assert any("filtered" in note for note in sample.notes) == (1 not in counts)


def test_simple_good_turing_says_when_it_does_not_apply():
    assert "-0.7691" in only([1, 1, 1, 5, 9], estimator="sgt").notes[0]
    assert "does not apply" in only([1, 1, 1, 1], estimator="sgt").notes[0]


def test_huge_samples_do_not_overflow():
    sample = only({1: 3 * 10**15, 2: 10**15, 10**9: 5 * 10**6}, layout="histogram", k=[0, 10**9])
    assert sample.n == 10**16
    assert [row.estimate for row in sample.occupancy] == [0.3, 0.5]
    assert all(0 < row.upper - row.lower < 1e-3 for row in sample.occupancy)


def test_a_count_that_no_item_has_is_known_to_have_no_mass():
    (row,) = only([2, 2, 5], k=1, estimator="gt").occupancy
    assert (row.known_zero, row.estimate, row.lower, row.upper) == (True, 0, 0, 0)


def test_simultaneous_intervals_share_the_chance_of_error():
    counts = [1] * 300 + [2] * 100 + [3] * 50
    together = only(counts, k="0-4", confidence=0.9).occupancy
    assert together == only(counts, k="0-4", confidence=0.98, simultaneous=False).occupancy
    assert together[1] == only(counts, k=1, confidence=0.98).occupancy[0]


def test_an_estimate_outside_the_interval_is_pointed_out():
    sample = only([1] * 300, estimator="ml")
    assert sample.occupancy[0].lower > 0.5
    assert "outside" in sample.notes[0]


def test_painskys_intervals_have_the_radius_of_the_worst_case():
    counts = [1] * 400 + [2] * 200 + [200]
    (alone,) = only(counts, interval="chebyshev").occupancy
    assert alone.upper - 0.4 == pytest.approx(sqrt(0.608 / 1000 / 0.05), rel=0.01)
    ball = only(counts, k=[0, 1], interval="chebyshev")
    assert [row.upper for row in ball.occupancy] == pytest.approx([0.4 + ball.radius] * 2)
    assert ball.radius > 1.4 * (alone.upper - 0.4)


def test_the_ml_interval_is_narrower_than_chebyshevs_at_large_k():
    counts = np.random.default_rng(1).multinomial(10**5, np.full(520, 1 / 520))
    ours, painskys = (
        only(counts, k=200, interval=kind).occupancy[0] for kind in ("adaptive", "chebyshev")
    )
    assert ours.estimate == painskys.estimate == 200 * ours.items / 10**5 > 0
    assert ours.upper - ours.lower < painskys.upper - painskys.lower


def test_the_threshold_moves_the_hybrids_switch():
    counts = [1] * 40 + [2] * 18 + [3] * 8
    for threshold, rule in [(None, "gt"), (1, "ml"), (2, "gt")]:
        found = only(counts, k=2, threshold=threshold, interval="chebyshev")
        assert found.occupancy == only(counts, k=2, estimator=rule, interval="chebyshev").occupancy
    assert [only(counts, k="all", threshold=t).threshold for t in (None, "best")] == [6, 3]


def test_the_result_prints_as_a_table_and_converts():
    result = estimate({"A": Counter(TOKENS), "B": {}, "C": {"oak": 9}}, k="all")
    lines = [" ".join(line.split()) for line in repr(result).splitlines()]
    assert {"A 3 40.0%, at least 0.0% oak (2), ash (1), elm (1)", "C 9 1 1-8 0 0 0 0"} <= {*lines}
    assert "100" not in str(result)
    assert json.loads("".join(result.json_text())) == result.to_json()
    frame = result.to_frame()
    assert frame.groupby("name").size().to_dict() == {"A": 6, "B": 1, "C": 10}
    assert frame.loc[0, ["estimate", "singletons", "coverage"]].tolist() == [0.6, 3, 0.4]


def test_every_k_of_a_large_sample_is_listed_but_only_the_occupied_are_stored():
    occupancy = only({1: 500_000, 2: 250_000}, layout="histogram", k="all").occupancy
    assert (len(occupancy), [*occupancy.estimated]) == (10**6 + 1, [0, 1, 2])
    assert (occupancy[-1].k, occupancy[-1].known_zero) == (10**6, True)
