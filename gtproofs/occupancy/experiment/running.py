"""Painsky's section 8, rerun: the MSE and MAE of six estimators, compared with Figures 4 to 7."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product

from gtproofs.arguments import occupancy_indices, whole_number
from gtproofs.errors import InputError
from gtproofs.occupancy.distributions import parse_distribution
from gtproofs.occupancy.experiment import paper
from gtproofs.occupancy.experiment.findings import compared
from gtproofs.occupancy.experiment.results import Experiment
from gtproofs.occupancy.experiment.summary import as_csv, as_json, as_markdown
from gtproofs.occupancy.experiment.tables import METRICS, Row, Study, rows_at
from gtproofs.occupancy.populations import Population, read_populations
from gtproofs.runtime.publishing import check_writable, publish

MIN_TRIALS, MAX_TRIALS = 100, 10**6
MAX_DRAWS = 10**7
MAX_POPULATIONS = 60
MAX_KS = 8
_SMALL_ALPHABET = 500

File = str | os.PathLike[str]


def experiment(
    out: File | None = None,
    populations: File | Iterable[File] = (),
    seed: int = 0,
    *,
    trials: int = 1000,
    stand_ins: Mapping[str, File] | None = None,
    synthetic: bool = True,
    n: int | str | Iterable[int] | None = None,
    k: int | str | Iterable[int] | None = None,
    layout: str | None = None,
    credits: Sequence[str] = (),
    progress: Callable[[int, int], None] | None = None,
) -> Experiment:
    """Rerun the synthetic experiments, and the same on each counts file in `populations`.

    `stand_ins` maps hamilton, biota or census to a file to compare with that row of Figure 5.
    `n` and `k` replace the paper's choices for any other population. Plots, tables and findings
    are written to the folder `out`, if it is given: all of them or none.
    """
    seed = whole_number(seed, "seed", least=0)
    trials = whole_number(trials, "trials", least=MIN_TRIALS, most=MAX_TRIALS)
    files = [populations] if isinstance(populations, str | os.PathLike) else list(populations)
    studies = _distinctly_titled(
        [
            *(_synthetic_studies() if synthetic else ()),
            *(_stand_in(role, file, layout) for role, file in (stand_ins or {}).items()),
            *_own_studies(files, layout, n, k),
        ]
    )
    if not studies:
        raise InputError("there is nothing to run: give a population")
    if out is not None:
        check_writable(out, ["findings.md", *[f"{study.group}.csv" for study in studies]])
    work = [(study, size) for study in studies for size in study.sizes]
    rows: list[Row] = []
    report = progress or (lambda done, total: None)
    report(0, len(work))
    for done, (study, size) in enumerate(work, 1):
        rows += rows_at(study, size, trials, seed)
        report(done, len(work))
    found = (
        f for metric, study in product(METRICS, studies) for f in compared(study, metric, rows)
    )
    result = Experiment(seed, trials, tuple(studies), tuple(rows), tuple(found))
    if out is None:
        return result
    return replace(result, files=tuple(publish(out, output(result, credits))))


def _synthetic_studies() -> Iterator[Study]:
    for key, (title, rankings, sizes) in paper.SYNTHETIC.items():
        law = parse_distribution(paper.DISTRIBUTIONS[key])
        yield Study(title, "synthetic", law, sizes, (*rankings,), key)


def _totals(population: Population) -> tuple[int, int]:
    return population.profile.n, population.profile.distinct


def _paper_study(role: str, population: Population) -> Study:
    title, rankings, sizes = paper.REAL[role]
    stand_in = _totals(population) != paper.TOTALS[role]
    title += " stand-in" * stand_in
    return Study(title, "populations", population, sizes, (*rankings,), role, stand_in)


def _stand_in(role: str, file: File, layout: str | None) -> Study:
    if role not in paper.REAL:
        raise InputError(f"a stand-in is for {', '.join(paper.REAL)}, not for {role!r}")
    population, *others = read_populations(file, layout=layout)
    if others:
        raise InputError(f"a stand-in is one sample, and {os.fspath(file)} has {len(others) + 1}")
    return _paper_study(role, population)


def _own_studies(files: list[File], layout: str | None, n: object, k: object) -> Iterator[Study]:
    """A file with the totals of one of the paper's data sets is taken to be that data set."""
    if not files and (n, k) != (None, None):
        raise InputError("-n and -k apply only to a population given with --population")
    populations = [each for file in files for each in read_populations(file, layout=layout)]
    if len(populations) > MAX_POPULATIONS:
        raise InputError(f"at most {MAX_POPULATIONS} samples are taken, not {len(populations)}")
    roles = {totals: role for role, totals in paper.TOTALS.items()}
    for population in populations:
        if n is None and k is None and _totals(population) in roles:
            yield _paper_study(roles[_totals(population)], population)
            continue
        small = population.profile.distinct < _SMALL_ALPHABET
        sizes = (paper.SMALL_SIZES if small else paper.SIZES) if n is None else _sizes(n)
        usual = [index for index in paper.POPULATION_KS if index <= sizes[-1]]
        ks = usual if k is None else occupancy_indices(k, sizes[-1])
        if len(ks) > MAX_KS:
            raise InputError(f"a figure has room for {MAX_KS} values of k, not {len(ks)}")
        yield Study(population.name, "populations", population, sizes, tuple(ks), None)


def _sizes(n: object) -> tuple[int, ...]:
    items = n.split(",") if isinstance(n, str) else n if isinstance(n, Iterable) else [n]
    sizes = sorted({whole_number(item, "n", least=1) for item in items})
    if not sizes or sizes[-1] > MAX_DRAWS:
        raise InputError(f"n must be one or more sample sizes of at most {MAX_DRAWS:,}")
    return tuple(sizes)


def _distinctly_titled(studies: list[Study]) -> list[Study]:
    """Rows are matched to studies by title, and two files can have one name."""
    titled: dict[str, Study] = {}
    repeats: Counter[str] = Counter()
    for study in studies:
        title = study.title
        while title in titled:
            repeats[study.title] += 1
            title = f"{study.title} ({repeats[study.title] + 1})"
        titled[title] = study._replace(title=title)
    return list(titled.values())


def output(result: Experiment, credits: Sequence[str] = ()) -> dict[str, bytes]:
    """Each file of a run, by name."""
    files: dict[str, bytes] = {}
    figures = result.figures()
    for figure in figures:
        files |= {f"{figure.name}.svg": figure.svg, f"{figure.name}.pdf": figure.pdf}
    for group in dict.fromkeys(study.group for study in result.studies):
        titles = {study.title for study in result.studies if study.group == group}
        files[f"{group}.csv"] = as_csv([row for row in result.rows if row.population in titles])
    files["summary.json"] = as_json(result, figures, credits)
    captions = {f"{figure.name}.svg": figure.caption for figure in figures}
    return files | {"findings.md": as_markdown(result, captions, credits)}
