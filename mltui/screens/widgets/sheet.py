"""A widget that shows whatever a function draws on a canvas."""

from collections.abc import Callable
from functools import lru_cache
from itertools import groupby
from operator import itemgetter

from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from mltui.screens.widgets.canvas import Canvas, Cell, drawn_in_margins
from mltui.text import Charset


class Sheet(Widget):
    ALLOW_SELECT = False
    DEFAULT_CSS = "Sheet { height: 1fr; }"

    def __init__(self, draw: Callable[[Canvas], object], height: int | None = None) -> None:
        super().__init__()
        self._draw = draw
        self._canvas = Canvas(0, 0)
        if height is not None:
            self.styles.height = height

    def redraw(self) -> None:
        """Draw again, and have Textual repaint only the rows that differ."""
        old = self._canvas
        if (old.width, old.height) != self.size or not old.height:
            self._canvas = Canvas(0, 0)
            self.refresh()
            return
        self._canvas = drawn_in_margins(self._draw, *self.size)
        pairs = enumerate(zip(old.rows, self._canvas.rows, strict=True))
        if changed := [Region(0, y, old.width, 1) for y, (was, now) in pairs if was != now]:
            self.refresh(*changed)

    def copy_to(self, canvas: Canvas) -> None:
        """What was last drawn, without its margins."""
        if self.visible:
            canvas.paste(row[1:-1] for row in self._canvas.rows)

    def render_lines(self, crop: Region) -> list[Strip]:
        """Whole rows at once: a sheet has no border or padding for Textual to add to each."""
        drawn_for = (self._canvas.width, self._canvas.height), self._canvas.charset
        if drawn_for != (self.size, Charset.state()):
            self._canvas = drawn_in_margins(self._draw, *self.size)
        base, rows = self.rich_style, self._canvas.rows[crop.y : crop.bottom]
        strips = [_strip(tuple(row), base).crop(crop.x, crop.right) for row in rows]
        for each in self.get_line_filters():  # such as NO_COLOR
            strips = [strip.apply_filter(each, self.background_colors[1]) for strip in strips]
        return strips


@lru_cache(maxsize=128)
def _strip(row: tuple[Cell, ...], base: Style) -> Strip:
    runs = groupby(row, key=itemgetter(1))
    segments = [Segment("".join([c for c, _ in cells]), _style(base, ink)) for ink, cells in runs]
    return Strip(segments, len(row))


@lru_cache(maxsize=512)
def _style(base: Style, ink: str) -> Style:
    return base + Style.parse(ink)
