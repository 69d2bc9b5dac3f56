"""Panel by panel, how far the results agree with what the paper plots and states."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import hypot
from typing import Any, NamedTuple

from gtproofs.occupancy.estimators.catalogue import hybrid_choice
from gtproofs.occupancy.experiment import paper
from gtproofs.occupancy.experiment.tables import PML_DROPPED, Row, Study
from gtproofs.occupancy.risk.simulation import Mean

NAMES = {
    "gt": "GT",
    "ml": "ML",
    "hybrid": "hybrid",
    "laplace": "Laplace",
    "smooth-gt": "smooth GT",
    "pml": "PML",
    PML_DROPPED: "PML, continuous part dropped",
}
# For the MSE, and their roots for the MAE.
FACTOR = 1.3  # covers reading from a plot, and the paper's own sampling error
STAND_IN_FACTOR = 2.0
STANDARD_ERRORS = 3
_OTHER = {"gt": "ml", "ml": "gt"}


class Check(NamedTuple):
    """`explanation` is another reading that would give the plotted value, or a fault in it.

    `reading` names smooth GT or PML if the check fails only through our reading of it.
    """

    agrees: bool
    text: str
    explanation: str = ""
    estimator: str | None = None
    reading: str = ""


@dataclass(frozen=True)
class Finding:
    """One panel of the paper."""

    figure: int
    population: str
    k: int
    stand_in: bool
    values: tuple[Check, ...]
    rankings: tuple[Check, ...]

    @property
    def verdict(self) -> str:
        """Data that only stand in for the paper's can neither reproduce nor contradict it."""
        agreeing = [check.agrees for check in (*self.values, *self.rankings)]
        words = (
            ("similar on a stand-in", "partly similar on a stand-in", "differs on a stand-in")
            if self.stand_in
            else ("reproduces", "partly reproduces", "does not reproduce")
        )
        return words[0 if all(agreeing) else 1 if 2 * sum(agreeing) >= len(agreeing) else 2]

    @property
    def caveat(self) -> str:
        """Whether the differences come from estimators that the paper leaves open."""
        readings = [c.reading for c in (*self.values, *self.rankings) if not c.agrees]
        names = [NAMES[e] for e in paper.OPEN_TO_READING if any(NAMES[e] in r for r in readings)]
        if not names:
            return ""
        return f"{'only' if all(readings) else 'partly'} by our reading of {' and '.join(names)}"

    def summary(self) -> tuple[str, ...]:
        """The cells under `SUMMARY_HEADINGS`, but for the last, which is `caveat`."""
        tallies = (
            f"{sum(check.agrees for check in checks)} of {len(checks)}"
            for checks in (self.values, self.rankings)
        )
        differing = {NAMES[c.estimator]: None for c in self.values if c.estimator and not c.agrees}
        panel = f"{self.population}, k = {self.k}"
        return (str(self.figure), panel, self.verdict, *tallies, ", ".join(differing))

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {
            "verdict": self.verdict,
            "caveat": self.caveat,
            "values": [check._asdict() for check in self.values],
            "rankings": [check._asdict() for check in self.rankings],
        }


SUMMARY_HEADINGS = ("figure", "panel", "verdict", "values agree", "rankings hold", "differ", "")

_Panel = dict[tuple[str, int], Row]


def compared(study: Study, metric: str, rows: Sequence[Row]) -> Iterator[Finding]:
    """One finding for each k, if the paper has this experiment."""
    if study.setting is None:
        return
    factor = (STAND_IN_FACTOR if study.stand_in else FACTOR) ** (1 if metric == "mse" else 0.5)
    for k, rankings in paper.SETTINGS[study.setting].rankings.items():
        panel = {(r.estimator, r.n): r for r in rows if (r.population, r.k) == (study.title, k)}
        sizes = paper.plotted_sizes(study.setting, k, metric)
        yield Finding(
            paper.FIGURE_NUMBERS[study.group, metric],
            study.title,
            k,
            study.stand_in,
            tuple(_value_checks(study.setting, k, metric, panel, factor)),
            tuple(_ranking_check(ranking, metric, panel, sizes) for ranking in rankings),
        )


def _close(ours: Mean, theirs: float, factor: float) -> bool:
    slack = STANDARD_ERRORS * ours.error
    return (ours.value - slack) / factor <= theirs <= (ours.value + slack) * factor


def _value_checks(
    setting: str, k: int, metric: str, panel: _Panel, factor: float
) -> Iterator[Check]:
    mse, mae = paper.plotted(setting, k, "mse"), paper.plotted(setting, k, "mae")
    for point, theirs in (mse if metric == "mse" else mae).items():
        row = panel[point]
        ours = row.best(metric)
        if row.is_exact(metric):
            found = f"exact risk {ours.value:.3g}"
        elif ours.value:
            found = f"simulated {ours.value:.3g} ± {ours.error:.1g}"
        else:
            found = "no error in any trial"
        text = f"{NAMES[row.estimator]} at n = {row.n}: plotted {theirs:g}, {found}"
        if _close(ours, theirs, factor):
            yield Check(True, text, "", row.estimator)
            continue
        readings = []
        if row.estimator == "pml" and k == 0:
            dropped = panel[PML_DROPPED, row.n].best(metric)
            readings.append(("with the continuous part dropped", dropped))
        if k and 0 < row.occupied_trials < 0.9 * row.trials:
            label = f"over only the trials with Phi_k > 0 ({row.occupied_trials} of them)"
            readings.append((label, row.given_occupied[metric]))
        reasons = [
            f"{label} it is {mean.value:.3g}, which "
            + ("agrees" if _close(mean, theirs, factor) else "does not agree either")
            for label, mean in readings
        ]
        # By Jensen's inequality, MAE^2 <= MSE on any one set of trials.
        if point in mse and point in mae and mae[point] ** 2 > FACTOR * mse[point]:
            reasons.append("the paper's MAE there exceeds the root of its own MSE")
        reading = NAMES[row.estimator] if row.estimator in paper.OPEN_TO_READING else ""
        yield Check(False, text, "; ".join(reasons), row.estimator, reading)


def _ranking_check(
    ranking: paper.Ranking, metric: str, panel: _Panel, sizes: Sequence[int]
) -> Check:
    """The paper's prose is about trends, so a ranking holds unless reversed at half of the n."""
    reversals = []
    for better, worse, n in product(ranking.better, ranking.worse, sizes):
        first, second = panel[better, n].best(metric), panel[worse, n].best(metric)
        if not (second.value or panel[worse, n].is_exact(metric)):
            continue  # no trial had an error, which says only that errors are rare
        if first.value - second.value > STANDARD_ERRORS * hypot(first.error, second.error):
            reversals.append((n, better, worse))

    def holds(without: Sequence[str] = ()) -> bool:
        return 2 * len({n for n, *pair in reversals if not {*pair} & {*without}}) < len(sizes)

    outcome = "holds at every plotted n"
    if reversals:
        places = ", ".join(map(str, sorted({n for n, _, _ in reversals})))
        pairs = {f"{NAMES[worse]} beats {NAMES[better]}": None for _, better, worse in reversals}
        outcome = "holds except" if holds() else "is reversed"
        outcome += f" at n = {places} ({'; '.join(pairs)})"
    better_names, worse_names = (", ".join(map(NAMES.__getitem__, side)) for side in ranking)
    text = f"the ranking of {better_names} ahead of {worse_names} {outcome}"
    if holds():
        return Check(True, text)
    suspects = [*((name,) for name in paper.OPEN_TO_READING), paper.OPEN_TO_READING]
    blamed = next(filter(holds, suspects), ())
    return Check(False, text, reading=" and ".join(NAMES[name] for name in blamed))


def on_the_hybrid(studies: Sequence[Study], rows: Sequence[Row]) -> Iterator[str]:
    """For each of the paper's panels at a large k, the hybrid's exact risk beside its rival's."""
    risks = {(r.population, r.k, r.estimator, r.n): r.exact_mse or 0.0 for r in rows}
    for study in studies:
        if study.setting is None:
            continue
        k = max(study.ks)
        ratios: dict[str, dict[int, float]] = {"gt": {}, "ml": {}}
        for n in paper.plotted_sizes(study.setting, k, "mse"):
            chosen = hybrid_choice(n, k)
            if rival := risks[study.title, k, _OTHER[chosen], n]:
                ratios[chosen][n] = risks[study.title, k, chosen, n] / rival
        stretches = [_stretch(chosen, ratios[chosen]) for chosen in ("ml", "gt") if ratios[chosen]]
        if stretches:
            yield f"{study.title}, k = {k}: {'; '.join(stretches)}."


def _stretch(chosen: str, ratios: dict[int, float]) -> str:
    def span(values: Iterable[float], digits: int) -> str:
        ends = (float(f"{end(values):.{digits}g}") for end in (min, max))
        return " to ".join(dict.fromkeys(f"{end:g}" for end in ends))

    return (
        f"at n = {span(ratios, 9)} it is {NAMES[chosen]}, with {span(ratios.values(), 2)} times"
        f" the risk of {NAMES[_OTHER[chosen]]}"
    )


def caption(figure: int, findings: Sequence[Finding]) -> str:
    """How far one of the paper's figures reproduces, from the verdicts of its panels."""
    own = [finding for finding in findings if finding.figure == figure]
    if not own:
        return "These populations are not the paper's, so there is nothing to reproduce."
    panels: dict[str, list[str]] = {}
    for finding in own:
        caveat = f" (it differs {finding.caveat})" if finding.caveat.startswith("only") else ""
        name = f"{finding.population} at k = {finding.k}{caveat}"
        panels.setdefault(finding.verdict, []).append(name)
    real = {finding.verdict for finding in own if not finding.stand_in}
    overall = real.pop() if len(real) == 1 else "partly reproduces" if real else "cannot be checked"
    sentences = [
        f"{verdict.capitalize()}: {', '.join(names)}." for verdict, names in panels.items()
    ]
    if any(finding.stand_in for finding in own):
        sentences.append("A stand-in can neither confirm nor contradict the paper.")
    rings = "Rings are the plotted values, as a model read them from the published figure."
    return " ".join([f"Painsky's Figure {figure} {overall}.", *sentences, rings])
