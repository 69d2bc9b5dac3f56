from fractions import Fraction

import pytest
from flint import arb, ctx, fmpq
from hypothesis import find, given

from gtproofs import InputError
from gtproofs.occupancy.distributions import Finite, parse_distribution
from gtproofs.occupancy.strategies import distributions, sizes


@pytest.mark.parametrize(
    ("text", "levels"),
    [
        ("uniform:m=1e2", [(fmpq(1, 100), 100)]),
        (" Weights: 0.1, 1/5, 0.1, 0", [(fmpq(1, 2), 1), (fmpq(1, 4), 2)]),
        ("zipf:s=1,m=3", [(fmpq(6, 11), 1), (fmpq(3, 11), 1), (fmpq(2, 11), 1)]),
        ("zipf:m=5,s=0", [(fmpq(1, 5), 5)]),
        ("step:m=3", [(fmpq(2, 3), 1), (fmpq(1, 6), 2)]),
        ("geometric:q=1", [(1, 1)]),
    ],
)
def test_named_distributions(text, levels):
    assert parse_distribution(text).exact_levels() == levels


@pytest.mark.parametrize(
    "text",
    [
        "uniform",
        "uniform:m=0",
        "uniform:m=2.5",
        "uniform:100",
        "uniform:m=2,m=3",
        "uniform:m=2,s=1",
        "zipf:m=10",
        "zipf:m=10,s=-1",
        "geometric:q=0",
        "geometric:q=1.5",
        "powerlaw:s=1",
        "powerlaw:s=1e9",
        "weights:",
        "weights:0,0",
        "weights:1,-1",
        "weights:1,,2",
        "weights:1,nan",
        "weights:inf",
        "poisson:mean=1",
    ],
)
def test_impossible_distributions_are_refused(text):
    with pytest.raises(InputError):
        parse_distribution(text)


@pytest.mark.parametrize(
    "text", ["zipf:m=900,s=1", "zipf:m=900,s=1/2", "powerlaw:s=1.01", "geometric:q=1/50", "weights"]
)
def test_power_sums_are_the_sums_of_the_levels(text):
    listed = Finite((weight, 1 + weight % 3) for weight in range(1, 900))
    law = listed if text == "weights" else parse_distribution(text)
    with ctx.workprec(120):
        levels = [law.level(index) for index in range(700)]
        for j, found in zip(range(7), law.power_sums(5, 700, range(7)), strict=True):
            assert found.overlaps(sum(count * p**j for p, count in levels[5:]))
            assert found.rel_accuracy_bits() > 90
        assert (sum(count * p for p, count in levels) + law.mass_from(700)).overlaps(arb(1))


@given(distributions(max_symbols=5), sizes(max_n=9))
def test_strategies_give_valid_cases(p, size):
    assert sum(p) == 1 and min(p) >= 0 and len(p) <= 5
    assert 0 <= size[1] <= size[0] <= 9


def test_strategies_reach_the_edges():
    assert find(sizes(10**12), lambda size: size[0] == 2 * size[1] + 2 > 1000)
    assert find(distributions(), lambda p: Fraction(999, 1000) < max(p) < 1)


@pytest.mark.parametrize("s", ["1/3", "1.001", "7", "150"])
@pytest.mark.parametrize("start", [520, 10**4, 10**30])
def test_power_sums_far_out_agree_with_direct_sums(s, start):
    law = parse_distribution(f"zipf:m=1e40,s={s}")
    with ctx.workprec(350):
        found = law.power_sums(start, start + 30, range(3))
        for power, value in enumerate(found):
            direct = sum(law.level(i)[0] ** power for i in range(start, start + 30))
            assert value.overlaps(direct) and value.rel_accuracy_bits() > 200
