import multiprocessing
import os
import signal
import sys
import time
from functools import partial
from itertools import accumulate

import pytest
from flint import fmpz

from gtproofs import InputError
from gtproofs.runtime import workers
from gtproofs.runtime.processes import side_by_side, time_limit


def own_pid():
    yield os.getpid()
    yield fmpz(3) ** 10**9


@pytest.fixture(params=["fork", "fork server", "spawn"])
def start_method(request, monkeypatch):
    if request.param != "spawn" and sys.platform != "linux":
        pytest.skip("only Linux forks")
    monkeypatch.setattr(workers, "_may_fork", lambda: request.param == "fork")
    if request.param == "spawn":
        monkeypatch.setattr(workers, "_order", workers._spawn)


def test_messages_of_all_tasks_arrive(start_method):
    with side_by_side([partial(accumulate, [1, 2]), partial(iter, "a")], 60) as messages:
        assert sorted(map(str, messages)) == ["1", "3", "a"]


def test_a_call_into_flint_is_cut_short(start_method):
    with side_by_side([partial(map, pow, [fmpz(3)], [10**9])], 0.3) as messages:
        assert [type(message) for message in messages] == [TimeoutError]


def test_an_error_or_a_crash_is_a_message(start_method):
    tasks = [partial(map, int, ["x"]), partial(map, os._exit, [1])]
    with side_by_side(tasks, 60) as messages:
        assert sorted(str(message)[:10] for message in messages) == ["ValueError", "the worker"]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="no fork here")
def test_an_interruption_leaves_no_worker(monkeypatch):
    monkeypatch.setattr(workers, "_may_fork", lambda: True)
    with pytest.raises(KeyboardInterrupt), side_by_side([own_pid], 60) as messages:
        pid = next(messages)
        raise KeyboardInterrupt
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


def test_a_choice_of_spawn_is_respected(monkeypatch):
    monkeypatch.setattr(multiprocessing, "get_start_method", lambda allow_none: "spawn")
    assert not workers._may_fork()


@pytest.mark.parametrize("timeout", [0, -1, "nan", "inf", "soon", None, 1e9])
def test_a_time_limit_must_be_a_positive_number(timeout):
    with pytest.raises(InputError, match="timeout"):
        time_limit(timeout)


def one_pid():
    yield os.getpid()


def pid_of_a_finished_worker():
    with side_by_side([one_pid], 60) as messages:
        (pid,) = messages
    return pid


def test_a_finished_worker_is_reused_unless_it_has_died(start_method):
    first = pid_of_a_finished_worker()
    assert pid_of_a_finished_worker() == first
    os.kill(first, signal.SIGKILL)
    workers.wait([worker for worker in workers._living if worker.pid == first])
    assert pid_of_a_finished_worker() != first


def test_a_task_that_sleeps_is_cut_short():
    with side_by_side([partial(map, time.sleep, [600])], 0.2) as messages:
        assert [type(message) for message in messages] == [TimeoutError]


def pauses():
    yield os.getpid()
    os.kill(os.getpid(), signal.SIGSTOP)
    yield "finished"


@pytest.mark.skipif(sys.platform != "linux", reason="stops a process")
def test_time_spent_waiting_for_a_processor_is_not_counted():
    with side_by_side([pauses], 0.4) as messages:
        pid = next(messages)
        time.sleep(0.8)
        os.kill(pid, signal.SIGCONT)
        assert list(messages) == ["finished"]


def test_an_idle_worker_holds_no_pipe_of_the_caller_open():
    reading, writing = os.pipe()
    pid_of_a_finished_worker()
    os.close(writing)
    with open(reading, "rb") as stream:
        assert stream.read() == b""


@pytest.mark.skipif(sys.platform != "linux", reason="the patch reaches only a forked worker")
def test_an_idle_worker_ends_by_itself(monkeypatch):
    monkeypatch.setattr(workers, "_may_fork", lambda: True)
    monkeypatch.setattr(workers, "MAX_IDLE", 0.01)
    worker = workers.Worker(print)
    assert workers.wait([worker]) and "exit code 0" in str(worker.receive())
