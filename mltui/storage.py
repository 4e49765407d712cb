"""Writing a file so that it is either whole or not there at all."""

import os
from collections.abc import Iterable
from pathlib import Path


def write_whole(path: Path, pieces: Iterable[str], mode: int = 0o666) -> None:
    """Write beside the path and then rename, so a full disk cannot damage what was there."""
    partial = path.with_name(f".{os.urandom(6).hex()}.partial")
    descriptor = os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
    try:
        with os.fdopen(descriptor, "w", encoding="utf-8", errors="replace") as file:
            file.writelines(pieces)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def unused_path(stem: str, suffix: str) -> Path:
    """A name in the current folder that no file has yet."""
    path, copy = Path(stem + suffix).absolute(), 1
    while os.path.lexists(path):
        copy += 1
        path = path.with_name(f"{stem}-{copy}{suffix}")
    return path
