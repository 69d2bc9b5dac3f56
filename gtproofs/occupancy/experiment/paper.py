"""What section 8 of Painsky (JMLR 23, 2022) states and plots: the data that results are held to.

Plotted values were read from the published figures by a model. Each legible curve has one or two,
mostly at its ends; a curve that lies on the axis has none.
"""

from typing import NamedTuple

ESTIMATORS = ("gt", "ml", "hybrid", "laplace", "smooth-gt", "pml")
SIZES = tuple(range(100, 1001, 100))
SMALL_SIZES = tuple(range(10, 101, 10))
POPULATION_KS = (0, 1, 8)


class Ranking(NamedTuple):
    """Each estimator in `better` has a smaller error than each in `worse`."""

    better: tuple[str, ...]
    worse: tuple[str, ...]


def _best(*better: str) -> Ranking:
    return Ranking(better, tuple(e for e in ESTIMATORS if e not in (*better, "hybrid")))


class Setting(NamedTuple):
    """One row of a figure, with what the text says of each k."""

    title: str
    rankings: dict[int, tuple[Ranking, ...]]
    sizes: tuple[int, ...] = SIZES


_SKEWED = {0: (_best("gt"),), 1: (_best("gt"),)}
_FLAT = {
    0: (_best("gt"), _best("gt", "pml")),
    1: (_best("gt", "pml"),),
    4: (_best("gt", "laplace", "smooth-gt"),),
}
_LARGE_K = (_best("ml", "pml"),)

SYNTHETIC = {
    "zipf": Setting("Zipf", {**_SKEWED, 10: _LARGE_K}),
    "uniform": Setting("Uniform", _FLAT),
    "step": Setting("Step", _FLAT),
}
DISTRIBUTIONS = {
    "zipf": "zipf:m=10000,s=1.01",
    "uniform": "uniform:m=10000",
    "step": "step:m=10000",
}
REAL = {
    "hamilton": Setting("Hamilton", {**_SKEWED, 8: _LARGE_K}),
    "biota": Setting("Biota", {**_SKEWED, 1: (_best("laplace"),), 8: _LARGE_K}, SMALL_SIZES),
    "census": Setting("Census", {**_SKEWED, 8: _LARGE_K}),
}
# Draws and different items. The census total is that of the Bureau's 1000 commonest surnames.
TOTALS = {"hamilton": (20_520, 3_578), "biota": (1_221, 182), "census": (109_441_832, 1_000)}
SETTINGS = SYNTHETIC | REAL
FIGURE_NUMBERS = {
    ("synthetic", "mse"): 4,
    ("populations", "mse"): 5,
    ("synthetic", "mae"): 6,
    ("populations", "mae"): 7,
}

# The panels whose axis starts late: its first n for the MSE, and for the MAE.
_FIRST_PLOTTED = {
    ("uniform", 4): (400, 400),
    ("step", 0): (100, 200),
    ("step", 1): (100, 200),
    ("step", 4): (300, 300),
    ("biota", 8): (30, 30),
    ("census", 1): (200, 200),
}
# The paper leaves details of these open, so what we compute is our reading of them.
OPEN_TO_READING = ("smooth-gt", "pml")

# Setting, k, estimator | MSE at some n | MAE at some n.
_PLOTTED = """
zipf      0  gt        |                             | 100:0.045
zipf      0  ml        | 100:0.40     1000:0.16      | 100:0.63    1000:0.40
zipf      0  laplace   | 100:0.123    1000:0.215     | 100:0.35    1000:0.46
zipf      0  smooth-gt | 100:0.30     1000:0.088     | 100:0.545   1000:0.295
zipf      0  pml       | 100:0.08                    | 100:0.16
zipf      1  gt        | 100:0.0030                  | 100:0.043   1000:0.014
zipf      1  laplace   | 100:0.0088   1000:0.00075   | 100:0.089   1000:0.027
zipf      1  smooth-gt | 100:0.0050   1000:0.0024    | 100:0.062   1000:0.048
zipf      1  pml       | 100:0.0057   1000:0.0015    | 100:0.062   1000:0.036
zipf     10  gt        | 100:0.023    200:0.0048     | 100:0.18    1000:0.015
zipf     10  ml        |                             | 100:0.025
zipf     10  laplace   | 100:0.010    200:0.0025     | 100:0.088   1000:0.014
zipf     10  smooth-gt | 100:0.0096                  | 100:0.107   1000:0.011
zipf     10  pml       |                             | 100:0.032
uniform   0  pml       | 100:0.62     200:0.20       | 100:0.60    1000:0.058
uniform   1  gt        |                             | 100:0.012   1000:0.011
uniform   1  laplace   | 500:0.0019   1000:0.0055    | 100:0.010   1000:0.074
uniform   1  smooth-gt | 500:0.0023   1000:0.0082    | 200:0.019   1000:0.090
uniform   1  pml       |                             | 100:0.011   1000:0.010
uniform   4  ml        | 400:9.8e-5   1000:1.55e-5   | 400:0.010   1000:0.004
uniform   4  smooth-gt | 400:5e-6                    | 400:0.050   1000:0.0025
uniform   4  pml       | 400:9.8e-5   1000:1.55e-5   | 400:0.010   1000:0.004
step      0  gt        |                             | 200:0.013   1000:0.011
step      0  pml       | 100:0.54     200:0.135      | 200:0.205   1000:0.012
step      1  gt        |                             | 200:0.0125  1000:0.0115
step      1  laplace   | 500:0.00095  1000:0.0027    | 200:0.014   1000:0.052
step      1  smooth-gt | 500:0.0034   1000:0.0118    |
step      1  pml       |                             | 200:0.012   1000:0.0103
step      4  ml        | 300:1.75e-4  1000:1.7e-5    | 300:0.0132  1000:0.004
step      4  smooth-gt | 300:1.1e-5                  |
step      4  pml       | 300:1.75e-4  1000:1.7e-5    | 300:0.0132  1000:0.004
hamilton  0  gt        | 100:0.0034                  | 100:0.049   1000:0.015
hamilton  0  pml       | 100:0.049    200:0.016      | 100:0.109   1000:0.019
hamilton  1  gt        | 100:0.0041                  | 100:0.051   1000:0.016
hamilton  1  laplace   | 100:0.0146   500:0.0027     | 100:0.117   1000:0.008
hamilton  1  smooth-gt | 100:0.021    1000:0.0147    | 100:0.141   1000:0.12
hamilton  1  pml       | 100:0.0085   1000:0.0036    | 100:0.075   1000:0.051
hamilton  8  gt        | 100:0.0029   1000:0.00018   | 100:0.065   1000:0.0095
hamilton  8  ml        | 100:0.0028                  | 100:0.060   1000:0.004
hamilton  8  laplace   | 100:0.00064  1000:0.00029   | 100:0.027   1000:0.014
hamilton  8  pml       | 100:0.0021                  | 100:0.054   1000:0.005
biota     0  gt        | 10:0.035                    | 10:0.15     100:0.052
biota     0  laplace   | 10:0.047     100:0.029      | 10:0.21     100:0.165
biota     0  smooth-gt | 20:0.355     100:0.095      | 20:0.59     100:0.305
biota     0  pml       | 10:0.235                    | 10:0.39     100:0.083
biota     1  gt        | 10:0.042     100:0.006      | 10:0.167    100:0.062
biota     1  laplace   | 10:0.0147    100:0.0027     | 10:0.083    100:0.044
biota     1  smooth-gt | 20:0.028     100:0.031      | 20:0.152    100:0.171
biota     1  pml       | 10:0.038     100:0.013      | 10:0.163    100:0.095
biota     8  ml        | 30:0.016                    | 30:0.107    100:0.024
biota     8  laplace   | 30:0.027                    | 30:0.165    100:0.028
biota     8  smooth-gt | 30:0.041     100:0.0026     | 30:0.265    100:0.065
biota     8  pml       | 30:0.015                    | 30:0.107    100:0.015
census    0  gt        | 100:0.0032                  | 100:0.045   1000:0.016
census    0  pml       | 100:0.0185   200:0.0033     | 100:0.064   1000:0.022
census    1  gt        | 200:0.0026   1000:0.00067   | 200:0.040   1000:0.021
census    1  laplace   | 200:0.0004   1000:0.0042    | 200:0.017   1000:0.064
census    1  pml       | 200:0.0054   1000:0.0047    | 200:0.059   1000:0.064
census    8  gt        | 100:0.0085   200:0.0036     | 100:0.111   1000:0.016
census    8  ml        | 100:0.0034                  | 100:0.058   1000:0.006
census    8  laplace   |                             | 100:0.014   1000:0.006
census    8  pml       | 100:0.0034                  | 100:0.058
"""


def plotted_sizes(setting: str, k: int, metric: str) -> list[int]:
    """The sample sizes of one panel.

    >>> plotted_sizes("uniform", 4, "mse")
    [400, 500, 600, 700, 800, 900, 1000]
    """
    first = _FIRST_PLOTTED.get((setting, k), (0, 0))[metric == "mae"]
    return [n for n in SETTINGS[setting].sizes if n >= first]


def plotted(setting: str, k: int, metric: str) -> dict[tuple[str, int], float]:
    """The values in one panel, by estimator and n.

    >>> plotted("uniform", 0, "mse")
    {('pml', 100): 0.62, ('pml', 200): 0.2}
    """
    values = {}
    for line in _PLOTTED.strip().splitlines():
        curve, mse, mae = map(str.split, line.split("|"))
        if curve[:2] == [setting, str(k)]:
            for n, value in (point.split(":") for point in (mse if metric == "mse" else mae)):
                values[curve[2], int(n)] = float(value)
    return values
