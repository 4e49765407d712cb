"""The versions of a class's lesson: which one students get, and swapping in another.

Each version that a teacher's command finds in working order is kept. The latest stands in for a
lesson file that has been broken by hand, and together they show how each option was reworded.
"""

import contextlib
import os
import shutil
import zlib
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from mltui.classroom.folder import BOX, EDITIONS, ClassFolder, make_folder
from mltui.errors import InputError
from mltui.lessons import IN_A_CLASS
from mltui.lessons.loading import Lesson, load, load_whole
from mltui.storage import unused_path, write_whole

SWAPPING = "swapping"  # while this file is there, the latest edition is the only whole lesson


class Edition(NamedTuple):
    lesson: Lesson
    fault: str = ""  # what is wrong with the lesson file, if an earlier edition stands in for it


def kept(folder: ClassFolder) -> list[Path]:
    """The lesson file of each edition, oldest first."""
    numbered = [each for each in folder.path.glob(f"{EDITIONS}/*/") if each.name.isdecimal()]
    return [each / IN_A_CLASS for each in sorted(numbered, key=lambda each: int(each.name))]


def current(folder: ClassFolder) -> Edition:
    """The lesson that students get, and that their answers are marked against."""
    # Checking loads every page's machine. It also finds the files to watch, if there are any.
    if (lesson := _unedited(folder)) and len(list(lesson.path.parent.iterdir())) == 1:
        return Edition(replace(lesson, path=folder.lesson_file))
    candidates = kept(folder)[::-1]
    if not (folder.path / EDITIONS / SWAPPING).exists():
        candidates.insert(0, folder.lesson_file)
    fault = ""
    for path in candidates:
        try:
            return Edition(with_history(folder, load_whole(path)), fault)
        except InputError as error:
            fault = fault or str(error)
    raise InputError(fault)


def for_marking(folder: ClassFolder) -> Edition:
    """The same as `current`, but it never runs a machine to check a lesson that is unedited."""
    return Edition(lesson) if (lesson := _unedited(folder)) else current(folder)


def _unedited(folder: ClassFolder) -> Lesson | None:
    """The latest edition, which was checked when it was kept, if the class holds just the same."""
    for latest in kept(folder)[-1:]:
        paths = sorted(path for path in latest.parent.rglob("*") if path.is_file())
        with contextlib.suppress(InputError, OSError):
            files = {path.relative_to(latest.parent): path.read_bytes() for path in paths}
            if _holds(folder.path, files.items()):
                lesson = replace(
                    load(latest, is_utf8=True), checksum=zlib.crc32(b"".join(files.values()))
                )
                return with_history(folder, lesson)
    return None


def with_history(folder: ClassFolder, lesson: Lesson, *unkept: Lesson) -> Lesson:
    """The lesson, knowing the names and the options that it had in the class's other editions."""
    editions = []
    for path in kept(folder):
        if path != lesson.path:
            with contextlib.suppress(InputError):
                editions.append(load(path, is_utf8=True))
    latest, *later = [*editions, *unkept, lesson]
    for edition in later:
        latest = edition.succeeding(latest)
    return latest


def replaced_by(folder: ClassFolder, new: Lesson) -> Lesson | None:
    """The lesson that this one would replace, if that can be opened."""
    with contextlib.suppress(InputError):
        if kept(folder) and new.path.resolve() == folder.lesson_file.resolve():
            return load_whole(kept(folder)[-1])  # the teacher has edited the class's own file
        return current(folder).lesson
    return None


def preserve(folder: ClassFolder) -> Path | None:
    """Keep the lesson file before it is replaced. Returns where a broken one was set aside."""
    if (folder.path / EDITIONS / SWAPPING).exists() or not folder.lesson_file.exists():
        return None
    try:
        keep(folder, load_whole(folder.lesson_file))
    except InputError:
        aside = unused_path(str(folder.path / "lesson-broken"), ".toml")
        return Path(shutil.copy(folder.lesson_file, aside))
    return None


def contents(lesson: Lesson) -> dict[Path, bytes]:
    """What a class needs of a lesson. The lesson file comes last, after the files that it names."""
    if any(name.parts[0] in (BOX, IN_A_CLASS) or str(name)[0] == "." for name in lesson.files):
        raise InputError(
            f"a class keeps the names {BOX} and {IN_A_CLASS}, and those with a dot first"
        )
    files = {name: (lesson.path.parent / name).read_bytes() for name in lesson.files}
    return files | {Path(IN_A_CLASS): lesson.text.encode()}


def keep(folder: ClassFolder, lesson: Lesson) -> None:
    """Add the lesson as the latest edition, unless it is that already."""
    files, editions = contents(lesson), kept(folder)
    if editions and _holds(editions[-1].parent, files.items()):
        return
    number = int(editions[-1].parent.name) + 1 if editions else 1
    partial = folder.path / EDITIONS / f".{os.urandom(6).hex()}.partial"
    try:
        _write(partial, files)
        partial.rename(partial.with_name(str(number)))
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def swap_in(folder: ClassFolder, lesson: Lesson) -> None:
    """Students get the old lesson or the new one, and never a mixture, even if this is cut off."""
    files, swapping = contents(lesson), folder.path / EDITIONS / SWAPPING
    keep(folder, lesson)
    swapping.touch()
    _write(folder.path, files)
    swapping.unlink()


def _holds(place: Path, files: Iterable[tuple[Path, bytes]]) -> bool:
    return all(
        (place / name).is_file() and (place / name).read_bytes() == data for name, data in files
    )


def _write(place: Path, files: dict[Path, bytes]) -> None:
    for name, data in files.items():
        make_folder((place / name).parent)
        write_whole(place / name, [data], 0o644)
