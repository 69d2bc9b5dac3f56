import io

import numpy as np
import pandas as pd
import pytest

import gtproofs
from gtproofs import InputError
from gtproofs.counts.options import Options
from gtproofs.counts.profiles import Profile
from gtproofs.counts.reading import read_data

WIDE = pd.DataFrame({"species": ["oak", "ash", "elm"], "A": [3, 1, 0], "B": [1, 1, 2]})
LONG = WIDE.melt("species", var_name="site", value_name="count")


def profiles(data):
    return [sample.profile for sample in read_data(data, Options()).samples]


@pytest.mark.parametrize(
    "data",
    [
        pd.Series({"oak": 3, "ash": 1, "Total": 4}),
        pd.Series([1, 1], pd.Index([1, 3], name="k"), name="n_k"),
        pd.DataFrame({"x": [3, 1]}, dtype=object),
        pd.Categorical([7, 7, 7, 2]),
        [["oak", 3], ["ash", 1]],
        [(("red", "oak"), 3), (("wych", "elm"), 1)],
        io.StringIO("oak,3\nash,1\n"),
        io.BytesIO("oak,3\nash,1\n".encode("utf-16")),
    ],
)
def test_one_sample_however_it_is_held(data):
    assert profiles(data) == [Profile.from_counts([3, 1])]


@pytest.mark.parametrize(
    "data", [WIDE.set_index("species").T, LONG.groupby(["site", "species"])["count"].sum()]
)
def test_the_names_of_the_axes_tell_samples_from_items(data):
    assert profiles(data) == [Profile.from_counts([3, 1]), Profile.from_counts([1, 1, 2])]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (np.ma.array([3, 1, 9], mask=[0, 0, 1]), "masked"),
        (np.ma.array([[3, 1], [9, 1]], mask=[[0, 0], [1, 0]]), "masked"),
        (io.StringIO('item,count\n"oak,3\nash,1\n'), "quotation mark"),
        (WIDE.iloc[0], "mix text and numbers"),
        (WIDE.to_dict("list"), "DataFrame"),
    ],
)
def test_what_would_be_misread_is_refused(data, message):
    with pytest.raises(InputError, match=message):
        read_data(data, Options())


@pytest.mark.parametrize("function", [gtproofs.risk, gtproofs.fast_risk])
@pytest.mark.parametrize(
    "dist", [pd.DataFrame({5: [3, 2]}), np.array(3), b"12", np.ma.array([3, 9], mask=[0, 1])]
)
def test_weights_are_one_plain_row(function, dist):
    with pytest.raises(InputError, match="one row of weights"):
        function("gt", 5, 0, dist)
