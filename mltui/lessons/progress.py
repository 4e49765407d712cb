"""A student's answers to one lesson: their own copy, and the same file handed in or exported."""

import contextlib
import hashlib
import os
from pathlib import Path

import msgspec
from msgspec import Struct

from mltui.lessons import FOLDER
from mltui.lessons.marking import Attempt
from mltui.storage import state_folder, write_private

VERSION = 1
MOST_ATTEMPTS = 10  # the latest for each question, besides the first and the first skip


class Work(Struct):
    """A page's machine as the student left it."""

    preset: str
    values: dict[str, str | None]
    step: int


class Progress(Struct, kw_only=True):
    version: int = VERSION
    lesson: str = ""  # its title
    page: str = ""  # its id
    touched: float = 0.0
    answers: dict[str, list[Attempt]] = {}
    name: str = ""  # only in an exported file: who says that they wrote it
    token: str = ""  # only in the student's own copy: the name of the file that they hand in
    work: dict[str, Work] = {}  # likewise
    drafts: dict[str, dict[str, str]] = {}  # likewise: for each page, what is typed and not applied

    def absorb(self, other: "Progress") -> None:
        """Take in another copy, such as that of a session on a dropped line. No answer is lost."""
        for question, attempts in other.answers.items():
            for attempt in attempts:
                self.add(question, attempt)
        if other.touched > self.touched:
            self.page, self.touched, self.work = other.page, other.touched, self.work | other.work
            self.drafts = other.drafts | self.drafts
        self.token = other.token or self.token

    def add(self, question: str, attempt: Attempt) -> None:
        attempts = sorted({*self.answers.get(question, []), attempt}, key=lambda each: each.time)
        first_skip = [each for each in attempts if each.skipped][:1]
        kept = {*attempts[:1], *first_skip, *attempts[-MOST_ATTEMPTS:]}
        self.answers[question] = [each for each in attempts if each in kept]

    def handed_in(self, name: str = "") -> str:
        return msgspec.json.encode(
            msgspec.structs.replace(self, name=name, token="", work={}, drafts={})
        ).decode()


class _Versioned(Struct):
    version: int


def decode(data: bytes) -> Progress:
    """Raises ValueError with the reason if these are not answers that we can read."""
    if not data.strip():
        raise ValueError("the file is empty")
    data = data.removeprefix(b"\xef\xbb\xbf")
    try:
        if msgspec.json.decode(data, type=_Versioned).version > VERSION:
            raise ValueError("the file is from a newer mltui")
        return msgspec.json.decode(data, type=Progress)
    except msgspec.ValidationError as error:
        raise ValueError("this is not a file of mltui answers") from error
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise ValueError("the file is cut short or damaged") from error


class OwnCopy:
    """The file in the student's state folder."""

    def __init__(self, lesson: Path) -> None:
        ours = lesson.parent == FOLDER
        digest = (
            "" if ours else "-" + hashlib.sha256(os.fsencode(lesson.resolve())).hexdigest()[:12]
        )
        self.path = (
            state_folder() / "answers" / f"{lesson.stem.lstrip('0123456789-')[:40]}{digest}.json"
        )
        self.problem = ""

    def read(self) -> Progress:
        """Raises OSError if the file is there and cannot be read or set aside."""
        try:
            return decode(self.path.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return Progress()
        except ValueError as error:
            aside = self.path.rename(self.path.with_suffix(f".{os.urandom(3).hex()}.aside"))
            self.problem = f"Earlier answers were set aside as {aside.name}: {error}."
            return Progress()

    def opened(self) -> Progress:
        with contextlib.suppress(OSError):
            return self.read()
        return Progress()

    def write(self, progress: Progress) -> None:
        progress.absorb(self.read())
        write_private(self.path, msgspec.json.encode(progress).decode())
