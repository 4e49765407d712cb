"""A lesson on paper: a worksheet with blanks, or an answer sheet with the working."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal, InvalidOperation
from typing import Any, NamedTuple

from mltui.engine.machine import Machine
from mltui.lessons import facts, markdown, wording
from mltui.lessons.closeness import tolerance_of
from mltui.lessons.draws import listed
from mltui.lessons.facts import Value
from mltui.lessons.format import (
    Build,
    ChoiceQuestion,
    Goal,
    Landing,
    Mend,
    NumberQuestion,
    Several,
    Walk,
    Written,
)
from mltui.lessons.marking import worth
from mltui.lessons.page import BLANK, Page, alterations
from mltui.machines.params import Document, File, Param
from mltui.machines.working import Line, format_line
from mltui.text import clip, count, number

BY_HAND = 8  # steps that a student can be asked to take on paper
LONGEST_TABLE = 40  # lines
ROUNDING = 0.005  # a picture's description gives three digits
SPACE = "_" * 24
NUMBERS = r"(?:-?\d[\d.]*(?:e-?\d+)?(?<!\.)|[(\[][-\d.e, ]+[)\]])(?=[.,;]? {2}|[.,;] |\.?$)"
RESULT = re.compile(rf"(?<=[=←] ){NUMBERS}")  # the end of an equation
MENTION = re.compile(rf"(?<=[=←a-z] ){NUMBERS}")  # that, or the end of a clause
DECIMAL = re.compile(
    r"(?<![\w.])(?:(?<![)²³])-)?\d+\.\d+(?:e-?\d+)?"
)  # no coincidence, wherever it is

Describe = Callable[[Page], list[str]]  # the page's picture in words, before it is answered


class Secret(NamedTuple):
    """An answer that the worksheet must not print, and what it prints instead."""

    page: Page
    stand_in: str

    @property
    def value(self) -> Value:
        return self.page.answer

    def is_told_by(self, shown: list[Decimal]) -> bool:
        """Whether these numbers are the answer, or one entry of it."""
        if isinstance(self.value, str):
            return False
        entries = self.value if isinstance(self.value, list) else [self.value]
        if len(shown) == len(entries):
            return all(map(_is_rounded_from, shown, entries))
        return len(shown) == 1 and any(_is_rounded_from(shown[0], each) for each in entries)


def _is_rounded_from(shown: Decimal, value: float) -> bool:
    half_a_digit = float(Decimal("0.501").scaleb(int(shown.as_tuple().exponent)))
    return abs(float(shown) - value) <= min(half_a_digit, ROUNDING * abs(value))


def worksheet(title: str, pages: list[Page], describe: Describe) -> Iterator[str]:
    """Yields blocks, which want a blank line between them."""
    yield markdown.heading(1, title)
    yield f"Name: {SPACE}"
    asked: list[Page] = []
    last_tables = ""
    seen: dict[str, int] = {}  # the question that each machine was first printed for
    for page in pages:
        if page.question:
            yield _heading(len(asked) + 1, page)
        elif asked and pages[page.number - 2].question:
            yield markdown.heading(2, "Read on")
        yield from markdown.prose(_told(page, page.source.text, asked))
        if page.question is None:
            continue
        if (tables := markdown.code(_tables(page))) and tables != last_tables:
            yield (last_tables := tables)
        if given := markdown.code(_given(page, asked, describe)):
            first = seen.setdefault(given, len(asked) + 1)
            yield given if first > len(asked) else f"The machine is as in question {first}."
        yield from _question(page, _told(page, page.question.ask, asked))
        if _needs_the_machine(page):
            yield f"*This needs the machine: see page {page.number} of the lesson in mltui.*"
        yield from _blanks(page)
        asked.append(page)


def answer_sheet(title: str, pages: list[Page]) -> Iterator[str]:
    yield markdown.heading(1, f"{title}: answers")
    for place, page in enumerate((page for page in pages if page.question), 1):
        if (question := page.question) is None:
            continue
        yield _heading(place, page)
        if page.numbers:
            yield markdown.paragraph(f"With {listed(page.numbers)}.")
        yield from _question(page, page.filled(question.ask))
        if isinstance(question, Build):
            yield "One answer:"
            yield markdown.code(wording.solution(page).split("\n"))
        elif isinstance(question, Written) and question.is_for_marking:
            yield "This is a written answer, for you to mark."
        elif isinstance(question, Written):
            yield "Any answer will do. It is given to the machine, and is not marked."
        else:
            which = "One answer" if isinstance(question, Goal) else "Answer"
            yield markdown.paragraph(f"{which}: {wording.solution(page)}")
        if working := markdown.code(_worked(page)):
            yield working
        yield from markdown.prose(page.filled(question.explain))


def _heading(place: int, page: Page) -> str:
    points = worth(page)
    marks = "1 mark" if points == 1 else f"{number(points)} marks"
    unmarked = isinstance(page.question, Written) and page.question.points is None
    return markdown.heading(2, f"Question {place}" if unmarked else f"Question {place} ({marks})")


def _question(page: Page, asked: str) -> Iterator[str]:
    note = tolerance_of(page) if isinstance(page.question, NumberQuestion) else ""
    if isinstance(page.question, Several):
        note = "choose all that apply"
    yield from markdown.prose(f"{asked} ({note})" if note else asked)
    for letter, text in wording.lettered(page):
        yield markdown.paragraph(f"({letter}) {text}")


def _blanks(page: Page) -> Iterator[str]:
    question = page.question
    if isinstance(question, Build | Written):
        yield from ["_" * markdown.WIDTH] * 5
        return
    labels = ["Answer"]
    if isinstance(question, Landing):
        labels = list(page.marker_labels)
    elif isinstance(question, Walk):
        labels = ["Your route"]
    elif isinstance(question, Mend):
        labels = ["What was wrong", "What you changed"]
    elif isinstance(question, Goal):
        labels = [page.changed({}).param_named(name).symbol for name in question.vary] or ["Steps"]
    for label in labels:
        yield f"{markdown.paragraph(label, markdown.WIDTH - len(SPACE) - 2)}: {SPACE}"


def _needs_the_machine(page: Page) -> bool:
    question = page.question
    if isinstance(question, Walk | Mend) or (isinstance(question, Goal) and not question.vary):
        return True
    if not (isinstance(question, NumberQuestion) and page.setup):
        return False
    return bool(question.study) or _last_step(page) - page.source.step > BY_HAND


def _last_step(page: Page) -> int:
    """The step at which a number question's answer is read."""
    if not (isinstance(question := page.question, NumberQuestion) and page.setup):
        return page.source.step
    return page.facts(question.at, question.params).steps


# Keeping the answers off the worksheet. On the screen a later page may build on an earlier answer.


def _secrets(page: Page, step: int, asked: list[Page]) -> list[Secret]:
    """The answers to earlier questions about the same run that it has reached by this step."""
    return [
        Secret(earlier, f"(your answer to {place})")
        for place, earlier in enumerate(asked, 1)
        if isinstance(earlier.question, NumberQuestion)
        and (earlier.setup and page.setup and earlier.setup.name == page.setup.name)
        and not alterations(page.setup, earlier.setup)
        and _last_step(earlier) <= step
    ]


def _told(page: Page, text: str, asked: list[Page]) -> str:
    def fill(blank: re.Match[str]) -> str:
        formula, _, at = blank[1].rpartition("@")
        if not formula:
            return SPACE[:6]
        if page.setup:
            value = page.facts(at, {}).value(formula)
            for secret in _secrets(page, page.steps_to(at), asked):
                if secret.value == value:
                    return secret.stand_in
        return blank[0]

    return page.filled(BLANK.sub(fill, text))


def _masked(line: str, places: re.Pattern[str], secrets: list[Secret]) -> str:
    def mask(result: re.Match[str]) -> str:
        try:
            shown = [Decimal(each) for each in result[0].strip("()[]").split(",")]
        except InvalidOperation:
            return result[0]
        return next((each.stand_in for each in secrets if each.is_told_by(shown)), result[0])

    return places.sub(mask, line)


# The machine in print


def _tables(page: Page) -> list[str]:
    """The machine's rules or data, without the comments, which may say what it does."""
    setup = page.setup
    values = setup.values.items() if setup else ()
    texts = [t for n, t in values if setup and t and isinstance(setup.params[n].kind, Document)]
    lines = "\n".join(texts).split("\n")
    return _shortened([line for line in lines if line.strip() and line.lstrip()[0] not in ";#"])


def _given(page: Page, asked: list[Page], describe: Describe) -> Iterator[str]:
    """The settings, and then what the screen would show as the page opens."""
    question, step, direction = page.question, page.source.step, page.direction
    if (setup := page.setup) is None or isinstance(question, Walk):  # a walk is in fog
        return
    earlier = _secrets(page, step, asked)
    own = [Secret(page, SPACE[:6])] if isinstance(question, NumberQuestion) else []
    hidden = isinstance(question, NumberQuestion) and question.hide_working
    yield from _settings(page)
    for shown in [step] if direction else dict.fromkeys([0, step]):  # step 0 gives the formulas
        lines = [] if hidden and (shown or direction) else facts.run(setup, shown).working
        lines = direction.lines_among(lines) if direction else lines
        if shown and lines:
            yield f"Step {shown}:"
        for row in _printed(lines):
            yield _masked(_masked(row, DECIMAL, earlier if shown else []), RESULT, earlier + own)
    yield ""
    # What was in the picture before a question was answered cannot be its answer.
    old = set(describe(earlier[0].page)) if earlier else set()
    for line in _shortened([] if hidden and direction is None else describe(page)):
        if line not in old:
            line = _masked(_masked(line, DECIMAL, earlier), MENTION, earlier)
        yield _masked(line, RESULT, own)


def _settings(page: Page) -> Iterator[str]:
    """Those that the page or its preset sets, apart from one that the question asks for."""
    setup, question = page.changed({}), page.question
    preset = setup.algorithm.presets[setup.preset].values if setup.preset else {}
    named = {*preset, *setup.differences}
    named |= {setup.param_named(name).name for name in page.source.params}
    said = [
        f"{param.symbol} = {clip(text, 200)}"
        for name, param in setup.params.items()
        if (text := setup.texts[name])
        and (name in named or param.subject or _is_in_play(param, setup.values[name]))
        and not (isinstance(param.kind, Document | File) or param.role == "shown")
        and not (isinstance(question, NumberQuestion) and question.value in (name, param.flag))
    ]
    if said:
        yield ";  ".join([*said, *(f"after step {each}" for each in setup.change_texts)])


def _is_in_play(param: Param, value: object) -> bool:
    """A step size always matters, but a momentum of 0 does not."""
    return param.role == "live" and isinstance(value, float) and value != 0


def _shortened(lines: list[str]) -> list[str]:
    if len(lines) <= LONGEST_TABLE:
        return lines
    return [*lines[:LONGEST_TABLE], f"(and {count(len(lines) - LONGEST_TABLE, 'more line')})"]


def _printed(lines: list[Line]) -> list[str]:
    return [str(format_line(line, markdown.CODE_WIDTH)) for line in lines]


def _worked(page: Page) -> Iterator[str]:
    """The steps that lead to the answer. Of a long run, the first and the last."""
    question, first = page.question, page.source.step
    if page.setup is None:
        if isinstance(question, NumberQuestion):
            yield f"{question.value} = {wording.solution(page)}"
        return
    if isinstance(question, NumberQuestion) and not question.study:
        setup, last = page.changed(question.params), _last_step(page)
    elif isinstance(question, ChoiceQuestion) and question.predict:
        setup, last = page.setup, first + 1
    elif isinstance(question, Goal) and question.vary and not isinstance(question, Walk):
        setup, first = page.changed(question.solution), 0
        last = question.at if isinstance(question.at, int) else question.steps
    else:
        return
    end: Machine[Any] = facts.run(setup, last)
    steps = range(first + 1, end.index)
    for step in steps if len(steps) < BY_HAND else steps[:1]:
        yield from [f"Step {step}:", *_printed(facts.run(setup, step).working), ""]
    yield from [f"Step {end.index}:", *_printed(end.working)]
    if isinstance(question, NumberQuestion) and not question.value.isidentifier():
        yield f"{question.value} = {wording.solution(page)}"
