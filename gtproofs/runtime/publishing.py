"""Writing a set of output files so that a failure or an interruption leaves the old set whole."""

import errno
import os
import tempfile
from collections.abc import Mapping
from pathlib import Path


def check_writable(folder: str | os.PathLike[str]) -> None:
    """Raise the OSError that publishing would, so that a long run can fail before it starts."""
    path = Path(folder).absolute()
    existing = next(part for part in (path, *path.parents) if os.path.lexists(part))
    try:
        tempfile.TemporaryFile(dir=existing).close()
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(folder)) from None


def publish(folder: str | os.PathLike[str], files: Mapping[str, bytes]) -> list[Path]:
    """Put every file in the folder, or none. Names are relative; other files are left alone."""
    check_writable(folder)
    targets = [Path(folder, name) for name in files]
    for target in targets:
        if target.is_dir():
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), str(target))
        target.parent.mkdir(parents=True, exist_ok=True)
    # Staging inside the folder keeps each move on one file system, and so atomic.
    with tempfile.TemporaryDirectory(dir=folder, prefix=".gtproofs-") as staging:
        moves = [
            (target, Path(staging, f"new-{index}"), Path(staging, f"old-{index}"))
            for index, target in enumerate(targets)
        ]
        for (_, new, _), content in zip(moves, files.values(), strict=True):
            new.write_bytes(content)
        try:
            for target, new, old in moves:
                if os.path.lexists(target):
                    os.replace(target, old)
                os.replace(new, target)
        except BaseException:
            for target, new, old in moves:
                if os.path.lexists(old):
                    os.replace(old, target)
                elif not new.exists():
                    target.unlink()
            raise
    return targets
