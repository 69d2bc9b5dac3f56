import os
import signal

import pytest

from gtproofs import InputError
from gtproofs.runtime.publishing import LEDGER, publish, save_certificate


def contents(folder):
    paths = (path for path in folder.iterdir() if path.name != LEDGER)
    return {path.name: path.is_file() and path.read_bytes() for path in paths}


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


def test_a_stranger_or_an_edited_file_is_not_replaced(tmp_path):
    publish(tmp_path, {"ours": b"old", "edited": b"old"})
    (tmp_path / "edited").write_bytes(b"old, and my remarks")
    (tmp_path / "stranger").write_bytes(b"mine")
    before = contents(tmp_path)
    for name in ("edited", "stranger"):
        with pytest.raises(InputError, match=name):
            publish(tmp_path, {"ours": b"new", name: b"new"})
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("command", "name"), [("report", "index.html"), ("experiment", "findings.md")]
)
def test_a_command_refuses_the_users_file(cli, tmp_path, command, name):
    (tmp_path / name).write_text("mine")
    result = cli(command, "--out", tmp_path)
    assert result.exit_code == 2 and name in result.stderr
    assert contents(tmp_path) == {name: b"mine"}


@pytest.mark.parametrize("text", ["\\begin{document}", '{"format": 1}', "{", "[]"])
def test_a_certificate_replaces_only_a_certificate(cli, tmp_path, text):
    file = tmp_path / "c.json"
    file.touch()
    assert [cli("prove", "0 <= x^2", "--certificate", file).exit_code for _ in "12"] == [0, 0]
    file.write_text(text)
    with pytest.raises(InputError, match="not a certificate"):
        save_certificate(file, "{}")
    assert file.read_text() == text


def test_sigterm_waits_until_every_file_is_in_place(tmp_path, monkeypatch):
    seen, replace = [], os.replace
    monkeypatch.setattr(
        os, "replace", lambda *paths: (signal.raise_signal(signal.SIGTERM), replace(*paths))
    )
    handler = signal.signal(signal.SIGTERM, lambda *_: seen.append(contents(tmp_path)))
    try:
        publish(tmp_path, {"a": b"1", "b": b"2"})
    finally:
        signal.signal(signal.SIGTERM, handler)
    assert seen == [{"a": b"1", "b": b"2"}]
