"""What the transformer's pictures share: names for tokens, odds as bars, the mask's note."""

from collections.abc import Callable, Mapping

import numpy as np

from mltui.machines.texts.tasks import Task
from mltui.machines.texts.tokens import END
from mltui.screens.widgets import fills
from mltui.screens.widgets.canvas import Canvas, Fill, Ink
from mltui.text import clip, columns

Shows = Callable[[str], bool]  # whether a layer is to be drawn
LONGEST_LABEL = 12
BAR = fills.amount(0.75)
MASK_NOTE = "later tokens are masked"


def label(name: str) -> str:
    """A token's name, in a form that can be seen when it stands alone."""
    return "(start)" if name == "¶" else clip(name.replace(" ", "_"), LONGEST_LABEL)


def labels(task: Task) -> list[str]:
    """The name of each answer."""
    return ["(end)" if token == END else label(token) for token in task.answers]


def likeliest(odds: np.ndarray, most: int) -> list[int]:
    return [int(token) for token in np.argsort(-odds, kind="stable")[: max(most, 0)]]


def draw_bar(canvas: Canvas, share: float, fill: Fill = BAR) -> None:
    """A percentage, then a bar that reaches the edge if the share is 1."""
    if not np.isfinite(share):
        return
    x = canvas.put(0, 0, f"{share:4.0%}") + 1
    if cells := round(share * (canvas.width - x)):
        canvas.fill(x, 0, cells, 1, fill)
    else:
        canvas.put(x, 0, "│", Ink.FAINT)


def in_words(names: list[str], odds: np.ndarray, most: int) -> str:
    return ", ".join(f'"{names[token]}" {odds[token]:.0%}' for token in likeliest(odds, most))


def note_the_mask(canvas: Canvas, cells: Mapping[tuple[int, int], Canvas]) -> None:
    """Say why a heat map's upper triangle is blank, if its second row has room for that."""
    if (1, 3) in cells:
        x, y = np.subtract(cells[1, 3].corner, canvas.corner).tolist()
        if x + columns(MASK_NOTE) < canvas.width:
            canvas.put(x + 1, y, MASK_NOTE, Ink.FAINT)
