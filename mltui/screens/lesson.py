"""Draws a lesson page: its text, its question and the answer box."""

from mltui.control.lesson import OpenLesson
from mltui.lessons import wording
from mltui.lessons.format import ChoiceQuestion, Several
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.text import columns

INKS = {"plain": Ink.PLAIN, "hint": Ink.STEP, "right": Ink.GOAL, "wrong": Ink.TROUBLE}
WIDEST = 100  # columns of text on a page with no machine
LABEL = "► Answer: "
MACHINE_ROWS = 11  # at least; a page that would leave fewer scrolls
FEEDBACK_ROWS = 3  # that a hint or a reply may take from the machine
BOX_ROWS = 5  # at most; a longer answer scrolls

Row = tuple[str, Ink]
BLANK: Row = "", Ink.PLAIN


def usual_rows(canvas: Canvas, lesson: OpenLesson) -> int:
    """The rows that a page keeps above its machine, so that nothing moves as it says more."""
    return min(wording.height(lesson.page, canvas.width), _most_rows(canvas))


def _most_rows(canvas: Canvas) -> int:
    return max(canvas.height - MACHINE_ROWS - 1, canvas.height // 3, 2)


def draw_above_machine(canvas: Canvas, lesson: OpenLesson) -> int:
    """Draw the page at the top of the canvas, and return the number of rows that it took."""
    text, asked, feedback = _rows(lesson, canvas.width)
    usual, sitting = usual_rows(canvas, lesson), lesson.sitting
    wanted = len(text + asked + feedback)
    gives_way = sitting.answer_known and wanted > usual + 1  # the text has done its work
    if gives_way:
        wanted = len(asked + feedback)
    y = max(usual, min(wanted, usual + FEEDBACK_ROWS, _most_rows(canvas)))
    # The question stays by the box. Text that gives way scrolls right off, and leaves no stub.
    gap = [BLANK] * max(y - len(asked + feedback) - (0 if gives_way else len(text)), 0)
    _draw_scrolled(canvas.part(0, 0, height=y), lesson, text + gap + asked, feedback)
    room = canvas.width - columns(_standing(lesson)) - 2
    if not lesson.has_box:
        room = 0
    elif sitting.trouble or columns(LABEL + lesson.box.text) + 2 > room:
        y, room = y + _draw_box(canvas.part(0, y), lesson), 0
    _draw_rule(canvas.part(0, y), lesson, room)
    return y + 1


def draw_question(canvas: Canvas, lesson: OpenLesson) -> int:
    """Draw as much of the question alone as fits, and return the number of rows that it took."""
    rows = wording.question_rows(lesson.page, canvas.width)
    if len(rows) > canvas.height:  # the last row takes the rest, and is cut short
        rows[canvas.height - 1 :] = [" ".join(rows[canvas.height - 1 :])]
    for y, row in enumerate(rows):
        canvas.line(0, y, row, Ink.STRONG)
    return len(rows)


def draw_alone(canvas: Canvas, lesson: OpenLesson) -> None:
    page = canvas.part(0, 0, WIDEST, canvas.height - 1)
    text, asked, feedback = _rows(lesson, page.width)
    box_rows = len(_box_lines(lesson, page.width)[0]) if lesson.has_box else 0
    room = page.height - box_rows
    gap = [BLANK] if asked and len(text + asked + feedback) < room else []
    y = min(len(text + gap + asked + feedback), room)
    _draw_scrolled(page.part(0, 0, height=y), lesson, text + gap + asked, feedback)
    if lesson.has_box:
        _draw_box(page.part(0, y), lesson)
    _draw_rule(canvas.part(0, canvas.height - 1), lesson)


def _rows(lesson: OpenLesson, width: int) -> tuple[list[Row], list[Row], list[Row]]:
    """The page's text, its question, and the hint or reply if there is one."""
    page = lesson.page
    text = wording.rows(page.filled(page.source.text), width)
    feedback = wording.rows(lesson.feedback, width) if lesson.feedback else []
    return (
        [(row, Ink.PLAIN) for row in text],
        [(row, Ink.STRONG) for row in wording.question_rows(page, width)],
        [(row, INKS[lesson.tone]) for row in feedback],
    )


def _draw_scrolled(
    canvas: Canvas, lesson: OpenLesson, page: list[Row], feedback: list[Row]
) -> None:
    """New feedback comes into view, with as much of the page above it as there is room for."""
    rows, scroll = page + feedback, lesson.scroll
    news = lesson.feedback, len(lesson.sitting.attempts)
    scroll.fit(len(rows), canvas.height, news, len(page) if feedback else 0)
    for y, (row, ink) in enumerate(rows[scroll.top : scroll.top + canvas.height]):
        canvas.line(0, y, row, ink)


def _standing(lesson: OpenLesson) -> str:
    sitting, verdict = lesson.sitting, lesson.sitting.verdict
    place = f" page {lesson.page.number} of {len(sitting.lesson.pages)}"
    if verdict and verdict.right is not False:
        place = f" {'right' if verdict.right else 'answered'},{place}"
    if lesson.scroll.top < lesson.scroll.most:
        return f" ▼ PgDn for more,{place}"
    if lesson.scroll.top and not sitting.answer_known:
        return f" ▲ PgUp for the start,{place}"
    return f" Your teacher can see your answers.{place}" if sitting.box else place


def _draw_rule(canvas: Canvas, lesson: OpenLesson, box_width: int = 0) -> None:
    """The line under the page. A short answer sits in it, which saves the picture a row."""
    canvas.put(0, 0, "─" * canvas.width, Ink.FAINT)
    trouble, standing = lesson.sitting.trouble, _standing(lesson)
    if not trouble or columns(trouble + standing) < canvas.width:
        canvas.right(0, standing, Ink.FAINT)
    if trouble:
        canvas.line(0, 0, f"{trouble} ", Ink.TROUBLE)
    elif box_width:
        canvas.put(0, 0, " " * box_width)
        _draw_box(canvas.part(0, 0, box_width, 1), lesson)


def _box_lines(lesson: OpenLesson, width: int) -> tuple[list[str], int]:
    """The lines of the answer that are in view, and how much of the text comes before them."""
    room, lines = max(width - columns(LABEL) - 1, 2), [""]
    for character in f"{lesson.box.text} ":  # the cursor may be on the space at the end
        if columns(lines[-1] + character) > room:
            start, space, word = lines[-1].rpartition(" ")
            lines[-1:] = [start + space, word] if space else [word, ""]
        lines[-1] += character
    hidden = 0
    while len(lines) > BOX_ROWS and hidden + len(lines[0]) <= lesson.box.cursor:
        hidden += len(lines.pop(0))
    return lines[:BOX_ROWS], hidden


def _draw_box(canvas: Canvas, lesson: OpenLesson) -> int:
    """Returns the number of rows that the box took."""
    active = not lesson.handed_over
    label = LABEL if active else LABEL.replace("►", " ")
    left = canvas.put(0, 0, label, Ink.HERE if active else Ink.FAINT)
    lines, start = _box_lines(lesson, canvas.width)
    for y, line in enumerate(lines):
        canvas.put(left, y, line, Ink.HERE_CHOSEN if lesson.box.selected else Ink.PLAIN)
        if active and 0 <= (place := lesson.box.cursor - start) < len(line):
            canvas.put(left + columns(line[:place]), y, line[place], Ink.HERE_CHOSEN)
        start += len(line)
    if not lesson.box.text:
        choice = isinstance(lesson.page.question, ChoiceQuestion)
        invitation = "its letter, then Enter" if choice else "type it here"
        if isinstance(lesson.page.question, Several):
            invitation = "their letters, then Enter"
        if not active:
            invitation = "press Tab, then type"
        room = canvas.width - left - 2
        fitting = [each for each in (invitation, invitation.split(",")[0]) if len(each) <= room]
        canvas.line(left + 2, 0, fitting[0] if fitting else "", Ink.FAINT)
    return len(lines)
