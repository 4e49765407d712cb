"""Draws all that the controller has open: the top line, a page, the picture, working and keys."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from mltui.control import why
from mltui.control.controller import Controller
from mltui.control.run import Run
from mltui.machines.working import abridged, has_long_sum
from mltui.screens import footer, screen_for
from mltui.screens.base import MachineScreen
from mltui.screens.panel import HandlePanel
from mltui.screens.widgets import handles
from mltui.screens.widgets.canvas import Canvas, Cell, Ink
from mltui.screens.widgets.hints import down_key, draw_hints
from mltui.screens.widgets.status import draw_status
from mltui.screens.widgets.working import SENTENCE_ROWS, draw_working
from mltui.text import columns, wrap

if TYPE_CHECKING:
    from mltui.control.lesson import OpenLesson

SMALLEST_PICTURE = 56, 7
SMALLEST_ON_A_PAGE = 9  # rows, which leaves some for feedback to take
ROOMY_PICTURE = 14  # with this many rows, one is left empty under the top line
MARGINS = 2  # columns of the window that the canvas does not have


class Frame:
    def __init__(self, controller: Controller) -> None:
        self.controller = controller
        self.page_rows = 0  # how many a lesson's text took, when it was last drawn
        self._pictures: MachineScreen[Any] | None = None
        self._last: tuple[object, list[list[Cell]]] = (
            None,
            [],
        )  # the layout, and the run drawn in it

    def draw(self, canvas: Canvas) -> None:
        lesson, run = self.controller.lesson, self.controller.run
        body = canvas.part(0, 1, height=canvas.height - 2)
        self.page_rows, self._window = 0, f"{canvas.width + MARGINS}x{canvas.height}"
        if run:
            title = lesson.sitting.lesson.title if lesson else run.setup.title
            _draw_top_line(canvas, title, run, self._pictures_of(run).note_on_setting())
        if asking := why.open_in(run):
            hints = self._draw_asking(body, asking)
        elif lesson:
            hints = self._draw_lesson(canvas, body, lesson)
        elif run:
            panel, rows = HandlePanel(run, body.width, 0), run.setup.working_rows + SENTENCE_ROWS
            brief = self._code_needs_rows(run, body.width, body.height - panel.height - rows)
            self._draw_run(body, run, panel, SENTENCE_ROWS if brief else rows, brief)
            hints = footer.for_run(run)
        else:
            return
        foot = canvas.part(0, canvas.height - 1)
        if notice := self.controller.outbox.notice or self.controller.room.banner:
            foot.line(0, 0, notice, Ink.STRONG)
        elif run and run.entry:
            draw_hints(foot, footer.ENTRY)
        elif (
            run
            and run.player.target is not None
            and not (run.player.arriving or run.holding or (lesson and lesson.typing))
        ):
            draw_hints(foot, [("any key", "stops here")])
        else:
            draw_hints(foot, hints)

    def _draw_lesson(
        self, canvas: Canvas, body: Canvas, lesson: OpenLesson
    ) -> list[tuple[str, str]]:
        """Under a page there may be room for only picture or working. Returns the keys to show."""
        from mltui.screens import lesson as page  # lessons are slow to load

        if (run := lesson.run) is None:
            canvas.line(0, 0, lesson.sitting.lesson.title, Ink.STRONG)
            page.draw_alone(body.part(0, 1), lesson)
            return footer.for_page(lesson, cramped=False)
        self.page_rows = page.draw_above_machine(body, lesson)
        below, rows = body.part(0, self.page_rows), _rows_under_picture(run)
        # Feedback may take some rows for a while, and that must not put the working away.
        usual = body.height - page.usual_rows(body, lesson) - 1
        spare = usual - rows - self._pictures_of(run).picture_rows
        panel = HandlePanel(run, below.width, spare)
        if run.direction:  # what it names is all needed, so the picture gives way as far as it can
            cramped = run.has_picture and usual - rows - panel.height < SMALLEST_ON_A_PAGE
            cramped = cramped and run.direction.has_working
        else:
            cramped = spare < 0
        if not run.has_picture or (cramped and lesson.prefers_working):
            panel.draw(below)
            _draw_working(below.part(0, max(panel.height, 1)), run, self._pictures_of(run))
        else:
            sentence_rows = SENTENCE_ROWS - 1 if run.has_sentence else 0
            self._draw_run(below, run, panel, sentence_rows if cramped else rows)
        return footer.for_page(lesson, cramped)

    def _draw_asking(self, body: Canvas, asking: why.Why) -> list[tuple[str, str]]:
        """Asking why takes the place of the working, and of a page's text. Returns the keys."""
        from mltui.screens import why as drawing  # it needs numpy

        run = asking.run
        usual = HandlePanel(run, body.width, 0).height + run.setup.working_rows + SENTENCE_ROWS
        rows = drawing.rows_for(asking, body.height, usual)
        if lesson := self.controller.lesson:
            from mltui.screens.lesson import draw_question

            spare = body.height - rows - (SMALLEST_ON_A_PAGE if run.has_picture else 0)
            body = body.part(0, draw_question(body.part(0, 0, height=max(spare, 1)), lesson))
        picture = body.part(0, 0, height=body.height - rows)
        if run.has_picture and _holds_a_picture(picture):
            self._draw_picture(picture, run)
        else:
            picture = body.part(0, 0, height=0)
        drawing.draw(body.part(0, picture.height), asking, picture.tags)
        return drawing.hints_for(asking)

    def _pictures_of(self, run: Run) -> MachineScreen[Any]:
        if self._pictures is None or self._pictures.run is not run:
            self._pictures = screen_for(run.setup.name)(run)
        return self._pictures

    def _code_needs_rows(self, run: Run, width: int, height: int) -> bool:
        """Whether the working must give way, for the code view's lines to be read whole."""
        if run.view != "code":
            return False
        beside, alone = (n - _rows_left_empty(n) for n in (height, height + run.setup.working_rows))
        return self._pictures_of(run).code_needs_rows(width, beside, alone)

    def _draw_run(
        self, canvas: Canvas, run: Run, panel: HandlePanel, working_rows: int, brief: bool = False
    ) -> None:
        picture = canvas.part(0, 0, height=max(canvas.height - panel.height - working_rows, 1))
        layout = run, run.view, canvas.width, canvas.height, picture.height
        if run.player.redoing and self._last[0] == layout:
            canvas.paste(self._last[1])  # a long replay would only flicker, and cost bytes
        else:
            self._draw_picture_or_excuse(picture, run)
            _draw_working(
                canvas.part(0, picture.height + panel.height), run, self._pictures_of(run), brief
            )
            self._last = layout, canvas.cells()
        panel.draw(canvas.part(0, picture.height, height=panel.height))

    def _draw_picture_or_excuse(self, picture: Canvas, run: Run) -> None:
        if _holds_a_picture(picture):
            self._draw_picture(picture, run)
        else:
            words = f"This window ({self._window}) is too small for the picture: use 80x24."
            picture.paragraph(0, words, Ink.FAINT)

    def _draw_picture(self, canvas: Canvas, run: Run) -> None:
        pictures = self._pictures_of(run)
        pictures.marker_plot = None
        pictures.picture(run.view).draw(canvas.part(0, _rows_left_empty(canvas.height)))
        if plot := pictures.marker_plot:
            run.window = handles.window_of(plot)
            if run.view == run.overlay.view:
                from mltui.screens.widgets.overlay import draw_overlay  # this needs numpy

                draw_overlay(plot, run.overlay)
            if run.marker is not None:
                handles.draw_marker(plot, run.marker)


def _rows_left_empty(height: int) -> int:
    return 1 if height >= ROOMY_PICTURE else 0


def _holds_a_picture(canvas: Canvas) -> bool:
    return canvas.width >= SMALLEST_PICTURE[0] and canvas.height >= SMALLEST_PICTURE[1]


def _draw_top_line(canvas: Canvas, title: str, run: Run, note: str) -> None:
    if run.direction is None:
        draw_status(canvas, title, run.setting_text + note, run.player)
    elif run.direction.steps:  # a slider cannot show that its setting changed in mid-run
        setting = run.setting_text + note if run.setup.changes else ""
        draw_status(canvas, title, setting, run.player, judging=run.has_sentence)
    else:
        canvas.line(0, 0, title, Ink.STRONG)


def _rows_under_picture(run: Run) -> int:
    """The rows for the working and the sentence, on a page."""
    return run.working_rows + (SENTENCE_ROWS - 1 if run.has_sentence else 0)


def _draw_working(
    canvas: Canvas, run: Run, pictures: MachineScreen[Any], brief: bool = False
) -> None:
    """A `brief` working is only the line that was last revealed."""
    machine, ink = run.machine, Ink.PLAIN
    if run.limits.hides_working:
        if run.working_rows:
            row = min(canvas.height - 1, 1)
            canvas.put(0, row, "The working shows once you have answered.", Ink.FAINT)
        return
    if not run.has_sentence:
        sentence = ""
    elif run.revealed is not None:
        sentence, ink = f"{down_key() if run.on_page else 'j'} shows the next line.", Ink.FAINT
    elif stop := machine.stop:
        sentence = pictures.closing_words(run.view, stop.message)
        ink = Ink.TROUBLE if stop.trouble else Ink.GOAL
    elif machine.index:
        sentence = machine.remark
    else:
        sentence = "" if run.on_page else _opening_words(run, canvas.width)
    rows = min(run.working_rows, max(canvas.height - (2 if run.has_sentence else 0), 0))
    lines = run.working[: run.revealed]
    if brief:
        lines = lines[-1:] if run.revealed else []
        rows = len(lines)
    draw_working(canvas, lines, rows, _fitted(sentence, canvas, rows), ink)


def _fitted(sentence: str, canvas: Canvas, top: int) -> str:
    """A long equation gives up terms, so that the words after it can be read."""
    rows = min(canvas.height - top, SENTENCE_ROWS)
    if not has_long_sum(sentence) or len(wrap(sentence, canvas.width)) <= rows:
        return sentence
    for room in range(rows * canvas.width, -1, -10):
        short = f"{abridged(sentence, room)} (? shows more)"
        if len(wrap(short, canvas.width)) <= rows:
            return short
    return abridged(sentence, 0)


def _opening_words(run: Run, width: int) -> str:
    words = " ".join([*run.setup.algorithm.notes(), run.setup.watch]).strip()
    if len(wrap(words, width)) > SENTENCE_ROWS:
        return f"{words[: int(2.4 * width)]}… (? shows the rest)"
    invitation = "Press → to take a step."
    if columns(f"{words} {invitation}") <= width:
        return f"{words} {invitation}".strip()
    return f"{words:<{width}} {invitation}" if columns(words) <= width else words
