"""What a picture lets a student take hold of. Each machine's screen declares these."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from mltui.engine.setups import Setup

Point = tuple[float, ...]  # one coordinate or two, in the picture's own units


class Slider(NamedTuple):
    """A setting that is shown under a picture. Only its name is needed.

    The name is a parameter's: a number, a choice or a switch. "query" gives a slider for each entry
    of a vector, "query[1]" for its first, and "keys[2][1]" for an entry of the second of several.
    """

    name: str
    low: float | None = None  # the ends of the track, which stretches if the value passes them
    high: float | None = None
    notch: float | None = None  # how far one key moves it, if not as far as the parameter's kind
    label: str = ""  # what it is called, if not the parameter's symbol
    meaning: str = ""  # a few words, shown where there is room: "for each room"


class Marker(NamedTuple):
    """A point that the student moves over a picture, and what it is for."""

    action: str  # what Enter does, for the footer: "start here", "add an example"
    names: tuple[str, ...]  # of its coordinates. With one name it moves only left and right
    start: Point  # where it first appears
    place: Callable[[Point], Mapping[str, Any]] | None = None  # gives parameters new values
    read: Callable[[Point], str] | None = None  # a few words on what is there: "f = 3.2"
    cells: tuple[int, ...] = ()  # on a table: how many across and down. It counts them from 1
    restarts: bool = False  # placing it goes back to step 0; otherwise the step is kept
    follows: bool = False  # it is placed again at every move, so the picture moves with it
    use: Callable[[Point], object] | None = None  # what a question does with it, for `place`
    precision: float | None = None  # the arrows can bring it this near to any point
    upright: bool = False  # it keeps its place across, and moves only up and down


class Pin(NamedTuple):
    """A guess, or the real answer beside it. With one coordinate it is a line."""

    x: float | None
    y: float | None
    words: str
    real: bool


class Overlay(NamedTuple):
    """What a question adds to one picture."""

    view: str = ""
    pins: tuple[Pin, ...] = ()
    path: tuple[Point, ...] = ()  # the student's own walk, from its start
    rival: Callable[[], Point | None] | None = None  # in a race: where the machine has got to
    origin: Setup | None = None  # the run that the axes stay with, while the walker moves
    words: str = ""  # the same, for plain mode


class Span(NamedTuple):
    """One axis of the plot that the marker moves over."""

    low: float
    high: float
    cells: int
    log: bool  # then `low` and `high` are powers of ten


class View(NamedTuple):
    """One picture, as the controller knows it. The two functions take the run."""

    title: str
    layers: Sequence[str]
    extra_layers: Sequence[str]  # those that show only if a page names them
    sliders: Callable[[Any], Sequence[Slider] | None]  # None leaves the choice to the controller
    marker: Callable[[Any], Marker | None]
