"""Writing a file so that it is either whole or not there at all."""

import os
from collections.abc import Iterable
from pathlib import Path

import platformdirs


def write_whole(path: Path, pieces: Iterable[str], mode: int | None = None) -> None:
    """Write beside the path and then rename, so a full disk cannot damage what was there."""
    partial = path.with_name(f".{os.urandom(6).hex()}.partial")
    descriptor = os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode or 0o666)
    try:
        with os.fdopen(descriptor, "w", encoding="utf-8", errors="replace") as file:
            if mode:
                os.fchmod(descriptor, mode)  # whatever the umask says
            file.writelines(pieces)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def state_folder() -> Path:
    return platformdirs.user_state_path("mltui")


def write_private(path: Path, text: str) -> None:
    """Write a file in a folder of the state folder, readable by its owner alone."""
    for folder in path.parent.parent, path.parent:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_whole(path, [text], mode=0o600)


def unused_path(stem: str, suffix: str) -> Path:
    """A name in the current folder that no file has yet."""
    path, copy = Path(stem + suffix).absolute(), 1
    while os.path.lexists(path):
        copy += 1
        path = path.with_name(f"{stem}-{copy}{suffix}")
    return path
