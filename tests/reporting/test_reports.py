import json
import os
import re
import subprocess
import sys
from dataclasses import replace

import pytest

import gtproofs
from gtproofs.claims.model import Verdict
from gtproofs.claims.results import Results
from gtproofs.reporting import latex_page
from gtproofs.reporting.contents import Contents
from gtproofs.reporting.graphs import HEIGHT, graphs
from gtproofs.reporting.prose import plain
from gtproofs.reporting.slips import slips
from gtproofs.reporting.wording import Wording
from tests.reporting.staleness import differences


def folder_contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_another_process_writes_the_same_bytes(written, mine, tmp_path):
    command = [sys.executable, "-m", "gtproofs", "report", mine, "--out", tmp_path, "--json"]
    done = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONHASHSEED": "7"})
    assert done.returncode == 1  # one claim is refuted
    assert json.loads(done.stdout)["files"][0] == str(tmp_path / "index.html")
    assert folder_contents(tmp_path) == folder_contents(written.files[0].parent)


def test_no_folder_of_the_machine_is_named(written, mine):
    assert not any(str(mine.parent).encode() in path.read_bytes() for path in written.files)


def test_no_object_is_printed_as_its_repr(written):
    assert not [p.name for p in written.files if re.search(r"[A-Z]\w+\(\w+=|<bound", p.read_text())]


def test_an_interrupted_run_leaves_the_last_report_and_other_files(written, tmp_path, monkeypatch):
    (tmp_path / "notes.txt").write_text("mine")
    gtproofs.report(Results(written.results.entries[:1], 0), out=tmp_path)
    before = folder_contents(tmp_path)

    def interrupt(context):
        raise KeyboardInterrupt

    monkeypatch.setattr(latex_page, "latex_page", interrupt)
    with pytest.raises(KeyboardInterrupt):
        gtproofs.report(written.results, out=tmp_path)
    assert folder_contents(tmp_path) == before
    assert before["notes.txt"] == b"mine"


def test_bad_input_gets_one_line_and_writes_nothing(cli, tmp_path):
    (tmp_path / "file").touch()
    for target, out in (("none.py", tmp_path / "new"), ("od", tmp_path / "file"), ("od", "")):
        done = cli("report", target, "--out", out)
        assert (done.exit_code, done.stderr.count("\n")) == (2, 1)
    assert list(folder_contents(tmp_path)) == ["file"]


def test_staleness_names_each_change(written):
    folder, check = written.files[0].parent, written.results.to_json()
    assert differences(check, folder) == []
    check["claims"][0]["verdict"] = "tested"
    check["claims"][1]["id"] = "mine.renamed"
    named = [line.split()[0] for line in differences(check, folder)]
    assert named == ["mine.renamed", "mine.main", "mine.tangent:"]


def test_the_summary_counts_from_the_results(written):
    contents = Contents(written.results)
    [paper] = contents.papers
    outcome = plain(Wording(contents).outcome(paper))
    assert (
        outcome == "Of 6 main results, 4 are proved, 1 is proved once corrected and 1 is refuted."
    )
    assert [claim.id for claim in paper.failures] == ["mine.guess"]


def test_an_erratum_that_was_not_confirmed_is_not_listed_as_one(written):
    unconfirmed = replace(written.results["mine.square"], verdict=Verdict.TESTED, ok=False)
    [paper] = Contents(Results((unconfirmed,), 0)).papers
    assert (paper.slips, paper.failures) == ([], [unconfirmed])


def test_findings_that_repeat_one_another_in_a_ring_are_one(written):
    square = written.results["mine.square"]
    claims = [
        replace(square, id=id, finding=replace(square.finding, same_as=other))
        for id, other in ("ab", "bc", "cb", "dz")
    ]
    assert [[claim.id for claim in s.claims] for s in slips(claims)] == [["b", "a", "c"], ["d"]]


def test_the_graph_drops_implied_arrows_and_points_right(written):
    cites = {"a": "", "b": "a", "c": "ab", "d": "abce", "e": "a"}
    model = written.results["mine.tangent"]
    claims = tuple(
        replace(model, id=id, title=id, cited=tuple(cited)) for id, cited in cites.items()
    )
    [graph] = graphs(Contents(Results(claims, 0)))
    entering = {n.lines[0]: sum(end == (n.x, n.y) for _, end in graph.curves) for n in graph.nodes}
    assert entering == {"a": 0, "b": 1, "c": 1, "d": 2, "e": 1}
    assert all(start[0] < end[0] for start, end in graph.curves)
    places = sorted((node.x, node.y) for node in graph.nodes)
    assert all(
        a[0] < b[0] or b[1] - a[1] > HEIGHT for a, b in zip(places, places[1:], strict=False)
    )
