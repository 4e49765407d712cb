"""The file of an open lesson, which its author or the teacher may change at any time."""

import contextlib
from collections.abc import Iterable
from pathlib import Path

from mltui.classroom import editions, enrolment
from mltui.classroom.folder import EDITIONS, ClassFolder
from mltui.errors import InputError
from mltui.lessons import built_in
from mltui.lessons.loading import Lesson, load, load_whole


class LessonFile:
    def __init__(self, path: Path, folder: ClassFolder | None) -> None:
        self.path, self._folder = path, folder
        self._stamps = _stamps(self._watched([]))
        self._is_ours = path in built_in().values()
        if folder:
            self._take(enrolment.lesson_of(folder))
        else:  # the tests check ours, which then open without loading every page's machine
            self._take(load(path) if self._is_ours else load_whole(path))

    def refresh(self) -> bool:
        """Read a lesson that has changed, and say if it had. Unchanged, it costs a few stats."""
        if self._is_ours:
            return False
        stamps = _stamps(self._watched(self.lesson.files))
        if stamps == self._stamps or (self._folder and not self._folder.in_place):
            return False
        self._stamps = stamps
        if (lesson := self._edited()) is None or lesson.checksum == self.lesson.checksum:
            return False
        self._take(lesson)
        return True

    def _take(self, lesson: Lesson) -> None:
        self.lesson = lesson
        # The stamps of the lesson itself date from before it was read, so no edit is missed.
        self._stamps = self._stamps[:2] + _stamps(self._watched(lesson.files))[2:]

    def _edited(self) -> Lesson | None:
        """The lesson as it is now, unless it is broken or another has taken its file's name."""
        with contextlib.suppress(InputError):
            if self._folder:
                lesson, fault = editions.current(self._folder)
                return None if fault else lesson
            if (lesson := load_whole(self.path)).id == self.lesson.id:
                return lesson
        return None

    def _watched(self, files: Iterable[Path]) -> list[Path]:
        beside = self.path.parent
        return [self.path, beside / EDITIONS, *(beside / name for name in files)]


def _stamps(paths: list[Path]) -> list[tuple[int, ...]]:
    """What would show that each file has been written or replaced."""
    stamps: list[tuple[int, ...]] = []
    for path in paths:
        try:
            details = path.stat()
            stamps.append((details.st_ino, details.st_size, details.st_ctime_ns))
        except OSError:
            stamps.append(())
    return stamps
