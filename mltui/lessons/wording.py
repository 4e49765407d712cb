"""What a page says: its question, its hints, and its replies. And how much room those need."""

from string import ascii_lowercase

from mltui.lessons import facts
from mltui.lessons.closeness import tolerance_of
from mltui.lessons.format import (
    Build,
    ChoiceQuestion,
    Goal,
    Landing,
    Mend,
    NumberQuestion,
    OneTry,
    Several,
    ShortText,
    Walk,
    Written,
)
from mltui.lessons.goals import first_step_meeting
from mltui.lessons.marking import Verdict
from mltui.lessons.page import Page
from mltui.text import columns, count, shown, wrap

WIDTH = 78
NOT_YET = "Not yet: "
ROWS_WITH_A_MACHINE, ROWS_ALONE = 7, 20  # for the text and the question together, at 80x24


def rows(text: str, width: int) -> list[str]:
    """Paragraphs are wrapped afresh. An indented line stands as it is, for a table or a sum."""
    found: list[str] = []
    paragraph: list[str] = []
    for line in [*text.expandtabs(4).split("\n"), ""]:
        if line.strip() and not line.startswith("  "):
            paragraph.append(line.strip())
            continue
        line = shown(line.rstrip())
        found += wrap(" ".join(paragraph), width)
        found += [line] if columns(line) <= width else wrap(line, width)
        paragraph = []
    return found[:-1]


def question_rows(page: Page, width: int) -> list[str]:
    if (question := page.question) is None:
        return []
    closeness = tolerance_of(page) if isinstance(question, NumberQuestion) else ""
    if isinstance(question, Several):
        closeness = "choose all that apply"
    elif isinstance(question, OneTry) and not question.withheld:
        closeness = "; ".join(filter(None, [closeness, "one try"]))
    asked = page.filled(question.ask)
    found = rows(f"{asked} ({closeness})" if closeness else asked, width)
    if isinstance(question, ChoiceQuestion):
        options = [f"({letter}) {text}" for letter, text in lettered(page)]
        together = shown("   ".join(options))
        found += (
            [together]
            if columns(together) <= width
            else [r for o in options for r in wrap(o, width)]
        )
    return found


def lettered(page: Page) -> list[tuple[str, str]]:
    options = page.question.option if isinstance(page.question, ChoiceQuestion) else []
    return [
        (letter, page.filled(each.text))
        for letter, each in zip(ascii_lowercase, options, strict=False)
    ]


def hints(page: Page) -> list[str]:
    given = page.question.hints if page.question else []
    return [f"Hint: {page.filled(hint)}" for hint in given] or ["There is no hint for this page."]


def is_authored(page: Page, verdict: Verdict) -> bool:
    """Whether the verdict's reply is all the lesson's own words."""
    if isinstance(page.question, Mend):
        return any(
            each.reply and verdict.reply.endswith(each.reply) for each in page.question.cause
        )
    return isinstance(page.question, NumberQuestion | ChoiceQuestion | ShortText)


def reply(page: Page, verdict: Verdict) -> str:
    explanation = page.filled(page.question.explain) if page.question else ""
    if isinstance(page.question, Written) and page.question.feeds:
        return explanation
    if verdict.right is None:
        return f"Saved. {explanation}"
    # The reply to a goal quotes the student's own text, which must not be filled in.
    said = page.filled(verdict.reply) if is_authored(page, verdict) else verdict.reply
    if isinstance(page.question, Landing):  # there is no second guess, so all is told now
        opening = "Well placed: it" if verdict.right else "It"
        return " ".join(
            filter(None, [f"{opening} is {facts.written(page.answer)}.", said, explanation])
        )
    if isinstance(page.question, Walk):
        judged = "You met the goal." if verdict.right else f"Goal missed: {said.rstrip('.')}."
        return f"{judged} {explanation}".strip()
    if verdict.right:
        return " ".join(filter(None, ["Right.", said, explanation]))
    if isinstance(page.question, Goal | Build):
        return NOT_YET + (said if said.endswith(("?", "!")) else f"{said.rstrip('.')}.")
    looking = (
        "Press → and see, then try again."
        if page.setup and page.last_open_step is not None
        else "Try again."
    )
    return f"Not quite. {said or looking}"


def outdated(missed: str) -> str:
    """The reply to a missed goal, once the student has changed what it was about."""
    return f"Last check: {missed.removeprefix(NOT_YET)} Enter checks again."


def solution(page: Page) -> str:
    if page.question and page.question.withheld:
        return "withheld"
    match page.question:
        case NumberQuestion():
            return facts.written(page.answer, 6)
        case ShortText(accept=texts):
            return " or ".join(texts)
        case Several(option=options):
            return " and ".join(page.filled(each.text) for each in options if each.right)
        case Goal(vary=[]) as goal:
            step = first_step_meeting(page, goal, {})
            return "it is never met" if step is None else f"train for {count(step, 'step')}"
        case ChoiceQuestion(option=options):
            return " or ".join(page.filled(each.text) for each in options if each.right)
        case Goal(solution=values):
            settings = [f"{name} = {value}" for name, value in values.items() if name != "change"]
            said = ", ".join([*settings, *map(str, values.get("change", []))])
            causes = page.question.cause if isinstance(page.question, Mend) else []
            return "; ".join([said, *(page.filled(each.text) for each in causes if each.right)])
        case Build(solution=rules):
            return rules.strip()
    return ""


def given_away(page: Page) -> str:
    """What a student who skips is told."""
    question, opening = page.question, "Skipped."
    if isinstance(question, NumberQuestion | ShortText | ChoiceQuestion | Goal):
        which = "One" if isinstance(question, Goal) else "The"
        opening = f"{which} answer: {solution(page).rstrip('.')}."
    return f"{opening} {page.filled(question.explain) if question else ''}".strip()


def everything_said(page: Page) -> dict[str, str]:
    """Each text that the page may show with its question, by the key that it comes from."""
    said = {"text": page.filled(page.source.text)}
    if question := page.question:
        said |= {f"question.hints[{n}]": hint for n, hint in enumerate(hints(page), 1)}
        # Finding the step at which training meets its goal would make a lesson slow to open.
        trains = isinstance(question, Goal) and not question.vary
        said["question.explain"] = reply(page, Verdict(True)) if trains else given_away(page)
        if isinstance(question, ShortText):
            for n, wrong in enumerate(question.wrong, 1):
                said[f"question.wrong[{n}].reply"] = reply(page, Verdict(False, wrong.reply))
        if isinstance(question, Mend):
            for n, cause in enumerate(question.cause, 1):
                page.filled(cause.text)
                said[f"question.cause[{n}].reply"] = reply(page, Verdict(cause.right, cause.reply))
        if isinstance(question, NumberQuestion):
            slips = enumerate(question.slip, 1)
            said |= {
                f"question.slip[{n}].reply": reply(page, Verdict(False, s.reply)) for n, s in slips
            }
        if isinstance(question, ChoiceQuestion):
            options = enumerate(question.option, 1)
            said |= {
                f"question.option[{n}].reply": reply(page, Verdict(o.right, o.reply))
                for n, o in options
            }
    return said


def height(page: Page, width: int) -> int:
    """The rows that the page needs, whatever it is saying, so that nothing below it moves."""
    heights = {key: len(rows(text, width)) for key, text in everything_said(page).items()}
    tallest = max(heights.values())
    if page.question and page.direction:  # a short reply has a row of its own under the text
        tallest = max(tallest, heights["text"] + 1)
    if isinstance(page.question, Goal | Build):  # the reason for a miss may take two rows
        tallest = max(tallest, 2)
    return tallest + len(question_rows(page, width))
