"""The rows between a picture and its working: sliders or the marker's place, and readings."""

from mltui.control import entry, marker, sliders
from mltui.control.readings import readings_of
from mltui.control.run import Run
from mltui.screens.widgets import handles
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.text import columns

INVITATION = "/", "slide"
INVITATION_WIDTH = 8
MOST_STACKED = 3  # sliders that may have a row each


class HandlePanel:
    def __init__(self, run: Run, width: int, spare_rows: int) -> None:
        """`spare_rows` can be had without cramping the picture."""
        self.run, self._readings = run, ", ".join(readings_of(run))
        # A page that does not direct the screen keeps its rows until the sliders are asked for.
        wanted = run.direction or not run.on_page or run.holding or run.entry
        self._knobs = sliders.knobs(run) if wanted else []
        self._stacked, reading_rows = False, 1 if self._readings else 0
        if run.direction is None:
            rows = handles.rows_of(self._knobs, width - INVITATION_WIDTH)
            self._rows = [row for row in rows if any(knob.chosen for knob in row)] or rows[:1]
        elif len(self._knobs) <= min(spare_rows - reading_rows, MOST_STACKED):
            self._rows, self._stacked = [[knob] for knob in self._knobs], True
        else:
            self._rows = handles.rows_of(self._knobs, width)
        self._handle_rows = max(len(self._rows), 0 if run.marker is None else 1)
        self.height = self._handle_rows + reading_rows

    def draw(self, canvas: Canvas) -> None:
        run, held = self.run, self.run.holding == "sliders"
        if run.marker is not None:
            self._draw_marker_row(canvas)
        elif self._stacked and self._knobs:
            handles.draw_column(canvas, self._knobs, held, run.entry)
        else:
            width = canvas.width - (0 if run.direction else INVITATION_WIDTH)
            for y, row in enumerate(self._rows):
                handles.draw_row(canvas.part(0, y, width, 1), row, held, run.entry)
            if self._rows and not (run.direction or held):
                key, what = INVITATION
                canvas.put(canvas.width - columns(what) - 2, 0, key, Ink.STRONG)
                canvas.right(0, what)
        canvas.line(2, self._handle_rows, self._readings, Ink.STRONG)

    def _draw_marker_row(self, canvas: Canvas) -> None:
        x = canvas.put(0, 0, "+", Ink.HERE_CHOSEN) + 1
        if box := self.run.entry:
            handles.draw_entry(canvas, canvas.put(x, 0, f"{entry.question(self.run)} = "), box)
        else:
            canvas.line(x, 0, marker.words_for(self.run))
