import csv
import io
import json
import re
import shlex
import subprocess
import sys

from click.testing import CliRunner

from gtproofs.cli import main

TABLE = 'species,=1+1,[red],"a\x1b[2Jb"\noak,2,0,9\nash,1,0,1\nelm,1,0,1\n'


def test_json(cli):
    document = json.loads(cli("estimate", "-", "--json", "-k", "0,3", stdin=TABLE).stdout)
    first, empty, _ = document["samples"]
    assert (document["layout"], document["simultaneous"]) == ("columns", True)
    assert (first["name"], first["n"], first["distinct"]) == ("=1+1", 4, 3)
    assert [(row["k"], row["estimate"], row["upper"]) for row in first["occupancy"]] == [
        (0, 0.5, 1),
        (3, 0, 0),
    ]
    assert empty["empty"]


def test_names_stay_text_in_csv(cli):
    rows = list(csv.DictReader(io.StringIO(cli("estimate", "-", "--csv", stdin=TABLE).stdout)))
    assert [row["name"] for row in rows] == ["'=1+1", "[red]", "a\\x1b[2Jb"]
    assert [row["estimate"] for row in rows] == ["0.5", "", str(2 / 11)]


def test_the_table_shows_names_as_text_and_states_the_assumption(cli):
    shown = cli("estimate", "-", "-k", "all", stdin=TABLE).stdout
    assert "\x1b" not in shown
    assert all(text in shown for text in ["[red]", "empty", "2-8", "independent", "columns"])


def test_printed_ends_are_rounded_outwards(cli):
    histogram = "k,n_k\n1,9000000\n2,70001\n"
    (sample,) = json.loads(cli("estimate", "-", "--json", stdin=histogram).stdout)["samples"]
    exact = sample["occupancy"][0]
    line = cli("estimate", "-", stdin=histogram).stdout.splitlines()[1]
    lower, upper = map(float, line.split()[-2:])
    assert lower <= exact["lower"] < exact["upper"] <= upper
    assert upper - lower < 1.05 * (exact["upper"] - exact["lower"])


def test_bad_input_exits_with_one_line(cli, tmp_path):
    for arguments in [[tmp_path / "absent.csv"], [tmp_path], ["-", "--csv", "--json"]]:
        result = cli("estimate", *arguments)
        assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)


def test_the_default_needs_no_slow_import():
    program = "import sys, gtproofs; gtproofs.estimate([2, 1], 'all'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"sympy", "scipy", "pandas"} & {*loaded}


def test_a_repeated_k_adds_to_the_first(cli):
    result = cli("estimate", "-", "-k", "2", "-k", "0", "--json", stdin="2\n1\n")
    assert [row["k"] for row in json.loads(result.stdout)["samples"][0]["occupancy"]] == [0, 2]


def test_no_confidence_is_rounded_up_to_certainty(cli):
    assert "100%" not in cli("estimate", "-", "--confidence", "0." + "9" * 20, stdin="2\n").stdout


def test_an_alphabet_past_floating_point_is_refused(cli):
    result = cli("estimate", "-", "--estimator", "pml", "-m", "1e400", stdin="2\n1\n")
    assert (result.exit_code, result.stderr) == (2, "error: m must be at most 1e100\n")


def test_a_terminal_that_lacks_a_letter_gets_its_escape():
    table = "species,北,Süd\noak,3,1\nash,1,1\n".encode()
    result = CliRunner(charset="cp1252").invoke(main, ["estimate", "-"], table)
    assert "\\u5317" in result.stdout and "Süd" in result.stdout


def test_advice_can_be_pasted_into_the_shell(cli):
    table = "site,Trap days,Pica pica,Parus major\nA,14,3,1\nB,12,1,2\n"
    advice = re.search(r"; give (.*) \(2 samples", cli("estimate", "-", stdin=table).stderr)[1]
    shown = cli("estimate", "-", *shlex.split(advice), stdin=table).stdout
    assert "Pica pica (3), Parus major (1)" in shown and "Trap" not in shown
