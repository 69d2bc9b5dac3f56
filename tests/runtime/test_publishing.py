import os

import pytest

from gtproofs.runtime.publishing import publish


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


def test_other_files_stay(tmp_path):
    publish(tmp_path / "new" / "out", {"a": b"old", "mine": b"kept"})
    publish(tmp_path / "new" / "out", {"a": b"new", "b": b""})
    assert contents(tmp_path / "new" / "out") == {"a": b"new", "b": b"", "mine": b"kept"}


@pytest.mark.parametrize("failure", [KeyboardInterrupt, OSError])
@pytest.mark.parametrize("step", range(5))
def test_a_failure_at_any_move_restores_the_old_files(tmp_path, monkeypatch, step, failure):
    publish(tmp_path, {"a": b"old", "c": b"old"})
    calls, replace = iter(range(99)), os.replace

    def failing(source, target):
        if next(calls) == step:
            raise failure
        replace(source, target)

    monkeypatch.setattr(os, "replace", failing)
    with pytest.raises(failure):
        publish(tmp_path, dict.fromkeys("abc", b"new"))
    assert contents(tmp_path) == {"a": b"old", "c": b"old"}


def test_a_folder_in_the_way_is_not_replaced(tmp_path):
    publish(tmp_path, {"a": b"old", "b/inside": b"kept"})
    with pytest.raises(IsADirectoryError):
        publish(tmp_path, {"a": b"new", "b": b"new"})
    assert (tmp_path / "a").read_bytes() == b"old" and (tmp_path / "b" / "inside").exists()
