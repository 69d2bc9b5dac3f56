import csv
import json
from dataclasses import replace

import pytest

from gtproofs import InputError, experiment, fast_risk
from gtproofs.occupancy.experiment import tables
from gtproofs.occupancy.experiment.findings import caption, compared
from gtproofs.occupancy.risk.simulation import Mean


@pytest.fixture(scope="module")
def synthetic():
    return experiment(trials=200)


@pytest.fixture
def population(tmp_path):
    file = tmp_path / "=$x^$ <b>.csv"
    file.write_text("item,count\n" + "".join(f"w{i},{60 // i}\n" for i in range(1, 40)))
    return file


def finding(result, figure, title, k):
    return next(f for f in result.findings if (f.figure, f.population, f.k) == (figure, title, k))


def test_simulation_agrees_with_exact_risk(synthetic):
    assert sum(row.deviations is not None for row in synthetic.rows) == 3 * 3 * 10 * 4
    assert not synthetic.disagreements
    assert len(synthetic.findings) == 18


def test_the_known_discrepancies_are_found_and_explained(synthetic):
    checks = {check.text.split(":")[0]: check for check in finding(synthetic, 4, "Zipf", 0).values}
    assert checks["ML at n = 100"].agrees and not checks["smooth GT at n = 100"].agrees
    assert not checks["PML at n = 100"].agrees
    assert checks["PML at n = 100"].explanation.endswith("which agrees")
    assert finding(synthetic, 4, "Zipf", 10).verdict == "does not reproduce"


def test_findings_follow_the_numbers(synthetic):
    worse = [
        replace(row, exact_mse=0.9, simulated={"mse": Mean(0.9, 0)})
        if row.estimator == "gt"
        else row
        for row in synthetic.rows
    ]
    assert finding(synthetic, 4, "Zipf", 0).rankings[0].agrees
    assert not next(compared(synthetic.studies[0], "mse", worse)).rankings[0].agrees


def test_a_wrong_simulation_fails_the_command(cli, population, tmp_path, monkeypatch):
    simulate = tables.simulate

    def biased(*arguments):
        errors, occupied = simulate(*arguments)
        return 1.3 * errors, occupied

    monkeypatch.setattr(tables, "simulate", biased)
    options = ["--no-synthetic", "-n", "30", "-k", "0", "--json"]
    done = cli("experiment", "--population", population, "--out", tmp_path / "out", *options)
    assert done.exit_code == 1 and not json.loads(done.stdout)["simulation_agrees"]


def test_output_is_reproducible_and_names_stay_text(population, tmp_path):
    options = {"synthetic": False, "trials": 100, "n": "1,20", "k": 1}
    first, second = (experiment(tmp_path / name, population, **options) for name in "ab")
    assert [file.read_bytes() for file in first.files] == [f.read_bytes() for f in second.files]
    assert experiment(None, population, seed=1, **options).rows != first.rows
    with open(tmp_path / "a" / "populations.csv") as table:
        assert {row["population"] for row in csv.DictReader(table)} == {f"'{population.name}"}
    assert "<b>" not in (tmp_path / "a" / "findings.md").read_text()


def test_no_control_character_reaches_any_output(cli, tmp_path):
    file, out = tmp_path / "a\x1b[2J.csv", tmp_path / "out"
    file.write_text(
        "item,one\x1b]0;x\x07,two\x9b31m\u202e\na,3,1\nb,2,5\nc,1,1\n", encoding="utf-8"
    )
    options = ["--no-synthetic", "-n", "5", "-k", "0", "--trials", "100", "--credit", "\x1b[1m"]
    done = cli("experiment", "--population", file, "--layout", "columns", "--out", out, *options)
    texts = [each.read_text("utf-8") for each in out.iterdir() if each.suffix != ".pdf"]
    assert done.exit_code == 0 and len(texts) >= 4
    assert not {*"".join([done.stdout, *texts])} & {*"\x1b\x07\x9b\u202e"}


def test_rankings_use_only_the_plotted_sizes_and_own_up_to_our_reading(synthetic):
    [ranking] = finding(synthetic, 4, "Uniform", 4).rankings
    assert "reversed at n = 400, 500" in ranking.text and ranking.reading == "smooth GT"
    assert finding(synthetic, 4, "Zipf", 1).caveat == "only by our reading of smooth GT"
    assert finding(synthetic, 4, "Zipf", 10).caveat.startswith("partly")


def test_the_hybrid_is_compared_with_the_estimator_that_it_passes_over(synthetic):
    ratios = [
        fast_risk("gt", n, 10, "zipf:m=10000,s=1.01").risk
        / fast_risk("ml", n, 10, "zipf:m=10000,s=1.01").risk
        for n in range(400, 1001, 100)
    ]
    span = f"{min(ratios):.0f} to {max(ratios):.0f}"
    assert f"at n = 400 to 1000 it is GT, with {span} times the risk of ML" in synthetic.hybrid[0]


def test_a_caption_says_whether_its_figure_reproduces(synthetic):
    text = caption(4, synthetic.findings)
    assert text.startswith("Painsky's Figure 4 partly reproduces.")
    assert "Does not reproduce: Zipf at k = 10" in text


def test_a_stand_in_is_labelled(population):
    result = experiment(stand_ins={"biota": population}, synthetic=False, trials=100)
    assert {row.population for row in result.rows} == {"Biota stand-in"}
    assert all(found.verdict.endswith("on a stand-in") for found in result.findings)


def test_files_of_one_name_are_kept_apart(population):
    result = experiment(None, [population] * 2, synthetic=False, trials=100, n=5)
    assert len({row.population for row in result.rows}) == 2


def test_a_population_of_one_item(tmp_path):
    (tmp_path / "one.csv").write_text("item,count\na,5\n")
    result = experiment(None, tmp_path / "one.csv", synthetic=False, trials=100)
    assert result.rows and not result.disagreements


@pytest.mark.parametrize(
    "options",
    [
        {"trials": 1},
        {"seed": -1},
        {"synthetic": False},
        {"n": 100},
        {"populations": "absent.csv"},
        {"stand_ins": {"hamlet": "absent.csv"}},
    ],
)
def test_bad_input_writes_nothing(tmp_path, options):
    with pytest.raises(InputError):
        experiment(tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


def test_an_unusable_folder_is_reported_before_the_work(cli, population):
    done = cli("experiment", "--out", population / "out")
    assert (done.exit_code, done.stderr.count("\n")) == (2, 1)


def test_the_census_data_reproduce_at_k_1(shared):
    census = shared / "data" / "census2000_top1000_counts.csv"
    result = experiment(None, census, synthetic=False, trials=100)
    assert finding(result, 5, "Census", 1).verdict == "reproduces"
