import os
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest

import gtproofs
from gtproofs import InputError
from gtproofs.checking.scheduling import Schedule
from gtproofs.checking.targets import select

TRUE = "claim('{}', '', Le(0, x**2))\n"


def test_a_hang_or_crash_costs_only_its_own_claim_and_those_that_cite_it(derivation):
    file = derivation("""
        import os, time
        hangs = claim("hangs", "", Le(0, x**2), proof=lambda proof: time.sleep(600))
        claim("crashes", "", Le(0, x**2), proof=lambda proof: os._exit(9))
        claim("greedy", "", Le(0, x**2), proof=lambda proof: bytes(2**50))
        claim("cites", "", Le(0, x**2), proof=lambda proof: proof.have(Le(0, x**2), "", hangs))
        claim("sound", "", Le(0, x**2))
    """)
    seen = []
    results = gtproofs.check(file, jobs=2, timeout=1, progress=lambda *news: seen.append(news))
    assert [result.verdict for result in results] == ["undecided"] * 4 + ["proved"]
    for result, cause in zip(results, ["1 s", "code 9", "MemoryError", "hangs"], strict=False):
        assert cause in result.reason
    assert seen[-1] == (5, 5)


def test_a_claim_that_cannot_even_be_printed_is_undecided(derivation):
    file = derivation("""
        import os
        claim("vast", "", Le(0, x**2 + 10**9000), proof=lambda proof: os._exit(1))
    """)
    assert gtproofs.check(file)["vast"].verdict == "undecided"


@pytest.mark.parametrize("jobs", [0, 1])
def test_a_mistake_in_a_proof_names_its_line(derivation, jobs):
    file = derivation("""
        def steps(proof):
            proof.have(Le(0, x**2))
            proof.hvae(Le(0, y**2))
        claim("mine", "", Le(0, x**2), proof=steps)
    """)
    with pytest.raises(InputError, match="mine.py:5: AttributeError"):
        gtproofs.check(file, jobs=jobs)


def test_a_script_with_no_main_guard_gets_the_same_results(derivation, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import multiprocessing, gtproofs\n"
        "multiprocessing.set_start_method('spawn')\n"
        f"targets = [{str(derivation(TRUE.format('a')))!r}, 'painsky.prop2']\n"
        "apart = gtproofs.check(*targets, jobs=1)\n"
        "print(apart.ok, apart == gtproofs.check(*targets, jobs=0))\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("True True\n", "")


def is_running(pid):
    status = Path(f"/proc/{pid}/stat")
    return status.exists() and status.read_text().rpartition(")")[2].split()[0] != "Z"


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.skipif(sys.platform != "linux", reason="looks at /proc")
@pytest.mark.parametrize("interrupt", [True, False])
def test_no_worker_outlives_ctrl_c_or_a_killed_parent(derivation, tmp_path, interrupt):
    file = derivation(f"""
        import os, time
        def hang(proof):
            open(os.path.join({str(tmp_path)!r}, f"{{os.getpid()}}.pid"), "w").close()
            sum(iter(int, 1))  # like a call into FLINT, this lets no signal handler run
        for name in "ab":
            claim(name, "", Le(0, x**2), proof=hang)
    """)
    command = [sys.executable, "-m", "gtproofs", "check", file, "--jobs", "2"]
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job ignores it
    options = {"stderr": subprocess.PIPE, "start_new_session": True, "preexec_fn": heed}
    with subprocess.Popen(command, **options) as parent:
        try:
            wait_until(lambda: len(list(tmp_path.glob("*.pid"))) == 2)
            if interrupt:
                os.killpg(parent.pid, signal.SIGINT)  # as a terminal does
                assert parent.wait(30) == 130
        finally:
            parent.kill()
        wait_until(lambda: not any(is_running(path.stem) for path in tmp_path.glob("*.pid")))
        assert b"Traceback" not in parent.stderr.read()


def test_a_worker_keeps_to_its_file_and_takes_the_claims_that_it_has_proved(derivation):
    files = [derivation("".join(TRUE.format(f + i) for i in "123"), f"{f}.py") for f in "ab"]
    schedule = Schedule(select(files).items)
    assert [schedule.next_for(worker) for worker in "xyx"] == [0, 3, 1]
    schedule.record("x", 5)
    assert [schedule.next_for(worker) for worker in "xyyx"] == [5, 4, 2, None]


def test_a_lemma_that_hangs_is_blamed_even_if_it_is_met_as_a_citation(derivation):
    file = derivation("""
        first = claim("first", "", Le(0, x**2), proof=lambda proof: proof.cite(hangs))
        hangs = claim("hangs", "", Le(0, x**2), proof=lambda proof: sum(iter(int, 1)))
    """)
    first, hangs = gtproofs.check(file, jobs=1, timeout=0.5)
    assert "cites hangs" in first.reason and "after 0.5 s" in hangs.reason


def test_a_circular_proof_is_a_mistake(derivation):
    file = derivation("""
        a = claim("a", "", Le(1, 0), proof=lambda proof: proof.cite(b))
        b = claim("b", "", Le(1, 0), proof=lambda proof: proof.cite(a))
    """)
    with pytest.raises(InputError, match="a cites b cites a"):
        gtproofs.check(file, jobs=0)
