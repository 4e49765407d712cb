"""Says whether a typed answer is close enough to the right one."""

import re
import unicodedata
from collections.abc import Callable

from mltui.errors import InputError
from mltui.lessons.answers import Idiom, conclusion, meanings
from mltui.lessons.facts import Value
from mltui.lessons.format import (
    Landing,
    NumberQuestion,
)
from mltui.lessons.page import Page
from mltui.text import exact


def tolerance_of(page: Page) -> str:
    """How close an answer must be, in words."""
    if page.question and page.question.withheld:
        return page.question.withheld.closeness
    question, answer = page.question, page.answer
    if not isinstance(question, NumberQuestion) or isinstance(answer, str):
        return ""
    size = f"{len(answer)} numbers, " if isinstance(answer, list) else ""
    if isinstance(question, Landing):
        size = ""
    if not allowance_of(question)(answer if isinstance(answer, int) else 1.0):
        return f"{size}exactly"
    tolerance = question.tolerance
    return f"{size}within {tolerance if isinstance(tolerance, str) else exact(tolerance)}"


def allowance_of(question: NumberQuestion) -> Callable[[float], float]:
    tolerance = question.tolerance
    if not isinstance(tolerance, str):
        return lambda _: tolerance
    # A count, such as a number of steps, is right or wrong.
    return lambda value: 0 if isinstance(value, int) else abs(value) * float(tolerance[:-1]) / 100


def matches(question: NumberQuestion, text: str, wanted: Value, idiom: Idiom) -> bool:
    """Raises InputError if the text cannot be read as an answer of this kind."""
    if isinstance(wanted, str):
        given = {_squeezed(each).strip("\"'.") for each in (text, conclusion(text))}
        return _squeezed(wanted) in given
    targets, allowance = wanted if isinstance(wanted, list) else [wanted], allowance_of(question)
    return any(
        all(
            abs(got - target) <= allowance(target) + 1e-12 * max(abs(target), 1)
            for got, target in zip(reading, targets, strict=True)
        )
        for reading in numbers_in(text, len(targets), idiom)
    )


def numbers_in(text: str, size: int, idiom: Idiom) -> list[tuple[float, ...]]:
    if readings := meanings(text, size, idiom):
        return readings
    if size > 1:
        raise InputError(f"type {size} numbers, with commas between")
    raise InputError("type a number, such as 2.5 or 7/3")


def numbers_meant(page: Page, text: str) -> tuple[float, ...]:
    """An answer to a number question, in the reading that is nearest to right."""
    if page.question and (withheld := page.question.withheld):
        return next(iter(meanings(text, withheld.numbers or 1, Idiom())), ())
    if isinstance(page.answer, str):
        return ()
    key = page.answer if isinstance(page.answer, list) else [page.answer]
    return min(
        meanings(text, len(key), page.idiom),
        key=lambda reading: max(abs(a - b) for a, b in zip(reading, key, strict=True)),
        default=(),
    )


def _squeezed(text: str) -> str:
    return "".join(text.casefold().split())


def bare_text(text: str, match_case: bool = False) -> str:
    """A word or a phrase, without what people write in several ways and mean nothing by."""
    text = unicodedata.normalize("NFKC", text if match_case else text.casefold())
    text = re.sub(r"(?<=[^\W\d])[-‐–](?=[^\W\d])", "", text).replace("−", "-")
    return re.sub(r"""[\s"'‘’“”`]""", "", text).rstrip(".") or text.strip()
