import multiprocessing
import os
from functools import partial
from itertools import accumulate

import pytest
from flint import fmpz

from gtproofs import InputError
from gtproofs.runtime import processes
from gtproofs.runtime.processes import side_by_side, time_limit


def own_pid():
    yield os.getpid()
    yield fmpz(3) ** 10**9


@pytest.fixture(params=[True, False], ids=["fork", "spawn"])
def start_method(request, monkeypatch):
    if request.param and not hasattr(os, "fork"):
        pytest.skip("no fork here")
    monkeypatch.setattr(processes, "_may_fork", lambda: request.param)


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
    monkeypatch.setattr(processes, "_may_fork", lambda: True)
    with pytest.raises(KeyboardInterrupt), side_by_side([own_pid], 60) as messages:
        pid = next(messages)
        raise KeyboardInterrupt
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


def test_a_choice_of_spawn_is_respected(monkeypatch):
    monkeypatch.setattr(multiprocessing, "get_start_method", lambda allow_none: "spawn")
    assert not processes._may_fork()


@pytest.mark.parametrize("timeout", [0, -1, "nan", "inf", "soon", None, 1e9])
def test_a_time_limit_must_be_a_positive_number(timeout):
    with pytest.raises(InputError, match="timeout"):
        time_limit(timeout)
