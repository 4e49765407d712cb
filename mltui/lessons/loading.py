"""Reads a lesson file, naming the page and key of each mistake in its shape."""

import difflib
import re
import tomllib
import zlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar, get_args

import msgspec

from mltui.errors import InputError
from mltui.lessons import IN_A_CLASS, built_in, format, once_called, wording
from mltui.lessons.options import successors
from mltui.lessons.page import Page
from mltui.machines.params import File
from mltui.readers.text import decode
from mltui.text import clip

T = TypeVar("T")

MAX_BYTES = 1_000_000
KINDS = {kind.__struct_config__.tag: kind for kind in get_args(format.AnyQuestion)}
TOML_WORDS = {
    "str": "text", "int": "a whole number", "float": "a number", "bool": "true or false",
    "array": "a list", "object": "a table",
}  # fmt: skip
LISTS = {
    "slip": format.Slip, "option": format.Option, "test": format.Trial,
    "require": format.Condition, "settings": format.Handle, "cause": format.Option,
    "wrong": format.WrongText,
}  # fmt: skip


@dataclass(frozen=True)
class Lesson:
    path: Path
    title: str
    summary: str
    pages: list[Page]
    id: str
    text: str  # of its file
    checksum: int = 0  # of that text and of the files that it names, once it is loaded whole
    aliases: tuple[tuple[str, str], ...] = ()  # the id and the title of each earlier edition

    @property
    def files(self) -> list[Path]:
        """The files that its pages have opened, as they are named from the lesson's folder."""
        paths = {path for page in self.pages for path in page.files}
        return sorted(path.relative_to(self.path.parent) for path in paths)

    def is_called(self, lesson_id: str, title: str) -> bool:
        """Whether these name this lesson, in any edition. A title counts only for want of an id."""
        return any(
            lesson_id == known_id if lesson_id and known_id else title == known_title
            for known_id, known_title in [(self.id, self.title), *self.aliases]
        )

    def succeeding(self, earlier: "Lesson") -> "Lesson":
        """This lesson as the next edition of that one. Its pages learn how their options read."""
        pages = {page.id: page for page in earlier.pages}
        for page in self.pages:
            if (old := pages.get(page.id)) and isinstance(old.question, format.ChoiceQuestion):
                options = (
                    page.question.option if isinstance(page.question, format.ChoiceQuestion) else []
                )
                now = successors(old.question.option, options)
                page.former = {text: now.get(then or "") for text, then in old.former.items()} | now
        return replace(self, aliases=(*earlier.aliases, (earlier.id, earlier.title)))

    def page_like(self, other: Page) -> Page:
        """The page that stands for one of another edition: by its id, its text or its number."""
        same = [page for page in self.pages if other.source.id and page.id == other.id]
        same += [page for page in self.pages if page.source.text == other.source.text]
        return same[0] if same else self.pages[min(other.number, len(self.pages)) - 1]


def locate(name: str) -> Path:
    """The file for a lesson's name, a lesson file or a class folder."""
    path = Path(name).absolute()
    if name in built_in() and not (path / IN_A_CLASS).exists():
        return built_in()[name]
    if not path.exists() and (renamed := once_called(name)):
        return renamed
    # A class may stand an earlier edition in for a lesson file that is missing.
    if not (path.parent if path.name == IN_A_CLASS else path).exists():
        raise InputError(
            f'there is no lesson, file or folder "{clip(name, 60)}"; mltui lesson --list names ours'
        )
    return path / IN_A_CLASS if path.is_dir() else path


def load(path: Path, beside: Path | None = None, is_utf8: bool = False) -> Lesson:
    """Say `is_utf8` of a file that mltui wrote. The library that finds out takes a megabyte."""
    lesson, mistakes = read(path, beside, is_utf8)
    if mistakes:
        more = f" (and {len(mistakes) - 1} more; try mltui author check)" if mistakes[1:] else ""
        raise InputError(f"{path.name}: {mistakes[0]}{more}")
    return lesson


def load_whole(path: Path, beside: Path | None = None) -> Lesson:
    """With every number worked out, so that a mistake is told now and not ten pages on."""
    lesson = load(path, beside)
    for page in lesson.pages:
        try:
            _ = page.direction, page.marker_start, wording.height(page, wording.WIDTH)
        except InputError as error:
            raise InputError(
                f"{path.name}: page {page.number}: {error}; try mltui author check"
            ) from error
    checksum = zlib.crc32(lesson.text.encode())
    for name in lesson.files:
        checksum = zlib.crc32(File().read(lesson.path.parent / name).data, checksum)
    return replace(lesson, checksum=checksum)


def read(path: Path, beside: Path | None = None, is_utf8: bool = False) -> tuple[Lesson, list[str]]:
    """The pages that are in good shape, and what is wrong with the others.

    If the file is a spare copy, `beside` is the lesson file that it stands in for.
    """
    is_utf8 = is_utf8 or path in built_in().values()
    data, path = File().read(path).data, beside or path
    try:
        text = decode(data.decode() if is_utf8 else data, MAX_BYTES, "a lesson")
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path.name}: {error}") from error
    if isinstance(version := document.get("version"), int) and version != format.VERSION:
        raise InputError(
            f"{path.name} is in format {version}; this mltui reads format {format.VERSION}"
        )
    mistakes: list[str] = []
    source = _convert(document, format.LessonSource, "", mistakes)
    pages: list[Page] = []
    for number, table in enumerate(source.page if source else [], 1):
        question = table.get("question")
        if isinstance(question, dict):
            _values_as_text(question)
        if page := _convert(table, format.PageSource, f"page {number}, ", mistakes):
            if page.question and not page.id:
                mistakes.append(
                    f"page {number}, id: a page with a question needs one, to file answers under"
                )
            if twins := [other.number for other in pages if other.id == page.id]:
                mistakes.append(f"page {number}, id: page {twins[0]} has the same one")
            try:
                pages.append(Page(number, page, path.parent))
            except InputError as error:
                mistakes.append(f"page {number}, {error.param}: {error}")
    if source is None:
        return Lesson(path, "", "", pages, "", text), mistakes
    return Lesson(path, source.title, source.summary, pages, source.id, text), mistakes


def _values_as_text(question: dict[str, Any]) -> None:
    """A `value` is a formula, and one that is only a number needs no quotes."""
    slips = question.get("slip")
    for table in question, *(slips if isinstance(slips, list) else ()):
        if isinstance(table, dict) and type(table.get("value")) in (int, float):
            table["value"] = str(table["value"])


def _convert(table: dict[str, Any], kind: type[T], where: str, mistakes: list[str]) -> T | None:
    _unknown_keys(table, kind, where, mistakes)
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        cause, _, path = str(error).partition(" - at `$.")
        key = re.sub(r"\[(\d+)\]", lambda index: f"[{int(index[1]) + 1}]", path.rstrip("`"))
        if missing := re.search(r"missing required field `(\w+)`", cause):
            key, cause = f"{key}.{missing[1]}".lstrip("."), "this key is needed"
        if key == "question.kind":
            cause = f"must be one of {', '.join(KINDS)}"
        if key == "question.tolerance":
            cause = 'must be a number such as 0.01, or a share such as "1%"'
            if table["question"].get("kind") == "marker":
                cause = "a marker needs one, above 0, in the picture's own units"
        cause = re.sub(r"`(\w+)`", lambda word: TOML_WORDS.get(word[1], word[1]), cause)
        cause = cause.replace("of length >= 1", "that is not empty").replace("`", "")
        mistakes.append(f"{where}{key}: {cause[0].lower()}{cause[1:]}")
        return None


def _unknown_keys(table: Any, kind: Any, where: str, mistakes: list[str]) -> None:
    """msgspec would stop at the first, and an author wants them all."""
    if not isinstance(table, dict) or kind is None:
        return
    known = list(kind.__struct_fields__)
    if kind in KINDS.values():
        known.append("kind")
    for key, value in table.items():
        if key not in known:
            close = difflib.get_close_matches(key, known, 1)
            advice = (
                f"did you mean {close[0]}?" if close else f"the keys here are {', '.join(known)}"
            )
            mistakes.append(f"{where}{clip(key, 30)}: unknown key; {advice}")
        elif key == "question" and isinstance(value, dict):
            _unknown_keys(value, KINDS.get(str(value.get("kind"))), f"{where}question.", mistakes)
        elif key == "draw" and isinstance(value, dict):
            for name, pool in value.items():
                _unknown_keys(pool, format.Range, f"{where}draw.{clip(name, 30)}.", mistakes)
        elif key in LISTS and isinstance(value, list):
            for place, each in enumerate(value, 1):
                _unknown_keys(each, LISTS[key], f"{where}{key}[{place}].", mistakes)
