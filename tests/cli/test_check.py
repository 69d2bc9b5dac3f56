import json
import os
import subprocess
import sys

import pytest

TRUE = "claim('true', 'Squares', Le(0, x**2))\n"
FALSE = "claim('false', 'Growth', Le(x, x**2), x > 0)\n"
EMPTY = "claim('empty', 'Vacuous', Le(1, x), [x > 1, x < 0])\n"
WEAK = "claim('weak', 'Part', Le(0, x), x >= 0, within=x <= 1, expect='proved')\n"


@pytest.mark.parametrize(
    ("text", "code"),
    [(TRUE, 0), (TRUE + FALSE, 1), (WEAK, 1), (TRUE + EMPTY, 3), (EMPTY + FALSE, 1)],
)
def test_exit_codes(cli, derivation, text, code):
    assert cli("check", derivation(text)).exit_code == code


def test_json_is_all_that_stdout_holds(cli, derivation):
    noisy = "print('loading')\nclaim('noisy', '', Le(0, x**2), proof=lambda _: print('proving'))\n"
    done = cli("check", derivation(noisy + FALSE), "--json", "--jobs", "0")
    noisy, false = json.loads(done.stdout)["claims"]
    assert (noisy["verdict"], noisy["witness"], noisy["statement"]) == ("proved", None, "0 <= x^2")
    assert (false["id"], false["witness"], false["rests_on"]) == ("false", {"x": "1/2"}, [])


def test_an_erratum_succeeds_and_ends_the_summary(cli):
    done = cli("check", "painsky.prop2")
    errata = done.stdout.partition("Errata")[2]
    assert done.exit_code == 0 and "-1/2" in errata and "painsky.prop2.corrected" in errata


def test_however_many_findings_there_are_it_ends_with_one_screen(cli, derivation):
    file = derivation("""
        for i in range(20):
            found = Finding(Flaw.GAP, f"slip{i}. " + "word " * 99, f"rest{i}.", headline=i >= 7)
            claim(f"c{i}", "", Le(0, x**2), finding=found)
    """)
    listing, _, ending = cli("check", file).stdout.partition("20 claims: 20 proved")
    assert listing.index("slip7.") < listing.index("slip19.") < listing.index("slip0.")
    assert "slip7." in ending and "slip0." not in ending and "`show ID`" in ending
    assert ending.count("\n") < 24


def test_titles_cannot_drive_the_terminal(cli, derivation):
    file = derivation(r"claim('mine', '[red]\x1b[2J', Le(0, x**2), remark='\x07')")
    for done in (cli("check", file), cli("show", "mine", file)):
        assert "[red]\\x1b[2J" in done.stdout and "\x07" not in done.stdout


@pytest.mark.parametrize(
    "arguments",
    [
        ["check", "painsky.nothing"],
        ["check", "absent.py"],
        ["check", "painsky.prop2", "--jobs", "2.7"],
        ["check", "painsky.prop2", "--timeout", "0"],
        ["show", "painsky"],
        ["show", "absent.py"],
    ],
)
def test_bad_input_is_one_line(cli, arguments):
    done = cli(*arguments)
    assert (done.exit_code, done.stdout, done.stderr.count("\n")) == (2, "", 1)


def test_a_closed_pipe_gives_no_traceback(derivation):
    command = [sys.executable, "-m", "gtproofs", "check", derivation(TRUE)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert b"Error" not in process.stderr.read()


@pytest.mark.parametrize(
    ("formula", "advice"),
    [
        ("0 <= x <= 1", "Lt(0, x, 1)"),
        ("Le(0, x^2)", "x**2"),
        ("Le(0, math.exp(x))", "not from math"),
        ("Le(0, numpy.exp(x))", "not from numpy"),
    ],
)
def test_a_usual_slip_is_told_what_to_write(cli, derivation, formula, advice):
    result = cli("check", derivation(f"import math, numpy\nclaim('mine.a', 'A', {formula})"))
    assert result.exit_code == 2
    assert "mine.py:4" in result.stderr and advice in result.stderr


def test_a_broken_pipe_is_not_taken_for_a_refutation():
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "gtproofs", "prove", "x^2 >= 0"]
    with open(writing, "wb") as stream:
        done = subprocess.run(command, stdout=stream, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (141, b"")
