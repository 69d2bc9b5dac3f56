"""Writing output files: all of them or none, and never over something that the user wrote.

A folder's `LEDGER` holds the digests of the files that were published there. A file may be replaced
only while it still has one of them, so an edited report is as safe as a stranger's file.
"""

import errno
import json
import os
import signal
import threading
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from gtproofs.arguments import file_path
from gtproofs.errors import InputError

LEDGER = ".gtproofs-files.json"
_Path = str | os.PathLike[str]


def check_writable(folder: _Path, names: Iterable[str] = ()) -> None:
    """Raise the error that publishing would, so that a long run can fail before it starts."""
    import tempfile

    path = Path(file_path(folder, "the folder")).absolute()
    existing = next(part for part in (path, *path.parents) if os.path.lexists(part))
    try:
        tempfile.TemporaryFile(dir=existing).close()
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(folder)) from None
    ledger = _ledger(folder)
    for name in names:
        if (target := Path(folder, name)).is_dir():
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), str(target))
        is_ours = target.is_file() and _digest(target.read_bytes()) in ledger.get(name, ())
        if os.path.lexists(target) and not is_ours:
            raise InputError(
                f"{target} is not as gtproofs left it, so it will not be replaced;"
                " move it, or choose another folder"
            )


def publish(folder: _Path, files: Mapping[str, bytes]) -> list[Path]:
    """Put every file in the folder, or none. Names are relative; other files are left alone."""
    check_writable(folder, [n for n in files if not _holds(Path(folder, n), files[n])])
    old, new = _ledger(folder), {name: [_digest(content)] for name, content in files.items()}
    # Until all are in place either version is ours, so even a power cut leaves none disowned.
    both = old | {name: [*old.get(name, ()), *new[name]] for name in new}
    contents = [(LEDGER, _encoded(both)), *files.items(), (LEDGER, _encoded(old | new))]
    _replace(Path(folder), contents)
    return [Path(folder, name) for name in files]


def withdraw(folder: _Path, pattern: str, keep: Container[str]) -> None:
    """Delete what an earlier run published under such a name, unless it has been edited."""
    for name, digests in _ledger(folder).items():
        if name not in keep and Path(name).name == name and Path(name).match(pattern):
            with suppress(OSError):
                if _digest(Path(folder, name).read_bytes()) in digests:
                    Path(folder, name).unlink()


def check_certificate_path(path: _Path) -> None:
    """A certificate may replace only another one, or an empty file."""
    target = Path(file_path(path, "the certificate")).resolve()
    if target.exists() and not (target.is_file() and _is_replaceable(target)):
        raise InputError(f"{path} is not a certificate, so it will not be replaced")
    if not (target.parent.is_dir() and os.access(target.parent, os.W_OK)):
        raise InputError(f"cannot write {path}: its folder is missing or read-only")


def save_certificate(path: _Path, text: str) -> None:
    check_certificate_path(path)
    target = Path(path).resolve()
    _replace(target.parent, [(target.name, text.encode())])


def _is_replaceable(file: Path) -> bool:
    with suppress(ValueError, TypeError, RecursionError), file.open("rb") as stream:
        if (start := stream.read(1)) != b"{":
            return not start
        return {"format", "terms", "steps"} <= json.loads(start + stream.read()).keys()
    return False


def _holds(file: Path, content: bytes) -> bool:
    return file.is_file() and file.read_bytes() == content


def _digest(content: bytes) -> str:
    import hashlib

    return hashlib.sha256(content).hexdigest()


def _ledger(folder: _Path) -> dict[str, list[str]]:
    with suppress(OSError, ValueError, AttributeError, TypeError):
        listed = json.loads(Path(folder, LEDGER).read_bytes())
        return {name: list(digests) for name, digests in listed.items()}
    return {}


def _encoded(ledger: dict[str, list[str]]) -> bytes:
    return json.dumps(ledger, indent=1, sort_keys=True).encode() + b"\n"


def _replace(folder: Path, contents: list[tuple[str, bytes]]) -> None:
    """Each file in turn, and at no moment is one missing or half written."""
    import tempfile

    previous = {
        target: target.read_bytes() if target.exists() else None
        for target in (folder / name for name, _ in contents)
    }
    for target in previous:
        target.parent.mkdir(parents=True, exist_ok=True)
    # Staging inside the folder keeps each move on one file system, and so atomic.
    with _sigterm_deferred(), tempfile.TemporaryDirectory(".tmp", ".gtproofs-", folder) as staging:
        moves = [(Path(staging, str(i)), folder / name) for i, (name, _) in enumerate(contents)]
        for (draft, _), (_, content) in zip(moves, contents, strict=True):
            draft.write_bytes(content)
        try:
            for draft, target in moves:
                os.replace(draft, target)
        except BaseException:
            for draft, target in reversed([move for move in moves if not move[0].exists()]):
                if (old := previous[target]) is None:
                    target.unlink(missing_ok=True)
                else:
                    draft.write_bytes(old)
                    os.replace(draft, target)
            raise


@contextmanager
def _sigterm_deferred() -> Iterator[None]:
    handler = signal.getsignal(signal.SIGTERM)
    if handler is None or threading.current_thread() is not threading.main_thread():
        yield
        return
    received = []
    signal.signal(signal.SIGTERM, lambda number, frame: received.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, handler)
        if received:
            signal.raise_signal(signal.SIGTERM)
