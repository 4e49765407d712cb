"""A frame as Textual would write it, for when Textual is not there to do so."""

import os
from collections.abc import Callable
from itertools import groupby
from operator import itemgetter

from rich.console import Console
from rich.style import Style

from mltui.screens.widgets.canvas import Canvas, Cell, drawn_in_margins


def has_fixed_colours() -> bool:
    """Whether areas can be filled from the 256 colours, by the test that Textual makes."""
    system = Console(force_terminal=True).color_system
    return "NO_COLOR" not in os.environ and system in ("256", "truecolor")


def still(draw: Callable[[Canvas], object], width: int, height: int) -> str:
    """The whole window, as lines of text with their colours."""
    return "\n".join(map(_styled, drawn_in_margins(draw, width, height).rows))


def _styled(row: list[Cell]) -> str:
    pieces, coloured = [], "NO_COLOR" not in os.environ
    for ink, cells in groupby(row, key=itemgetter(1)):
        style = Style.parse(ink) if coloured else Style.parse(ink).without_color
        pieces.append(style.render("".join([character for character, _ in cells])))
    return "".join(pieces)
