"""What a network answers, and what each of its units does, over the plane of its inputs."""

import math
from collections.abc import Sequence
from string import ascii_lowercase

import numpy as np

from mltui.machines.network import Network
from mltui.machines.training import Training
from mltui.screens.network.input_map import InputMap
from mltui.screens.widgets import fills, strokes
from mltui.screens.widgets.axis import Axis
from mltui.screens.widgets.canvas import Canvas, Fill, Ink
from mltui.screens.widgets.plot import Plot
from mltui.screens.widgets.plot import draw_key as draw_symbols
from mltui.screens.widgets.window import Window
from mltui.text import Charset, clip, columns, fullest, number

LETTERS = "oxv" + "".join(letter for letter in ascii_lowercase if letter not in "oxv")
# A unit is grey, since the colours stand for classes. It is lighter where it gives more.
# The greys are few, as each edge in a moving map costs bytes.
UNIT_SCALE = (Fill(238, "."), Fill(242, "░"), Fill(252, "▓", light=True))
UNIT_KEYS = {"relu": ("over 0", "zero"), "sigmoid": ("over 0.5", "under 0.5")}
MISTAKES, BRIEF_MISTAKES = "capitals are mistakes", "are wrong"
NEAR_ZERO = 0.15
GAP = 2  # columns between the entries of a key
NARROW_KEY = 30  # columns
FEW = 8  # examples
LONE_REACH = 5.0  # round a single example, a map must reach this far for a unit to change on it
LONE_MARK = "●"
MOST_MARKS = 400  # more examples than this would hide the regions under them
SMALL_MAP = 250  # cells
CROWDED, SPARSE = 4, 9  # cells for each example: too few on a small map, and enough


def letter_of(index: int) -> str:
    return LETTERS[index % len(LETTERS)]


def fill_of(index: int) -> Fill:
    """With no colour the first class is bare ground, so that the border is the edge of a shape."""
    fill = fills.of_class(index)
    return fill if index else fill._replace(shade=" ")


def axes_of(network: Network) -> tuple[Axis, Axis]:
    """The first two columns. With only one, each class or target has its own height."""
    x, y = network.samples.x, network.samples.y
    across, up = x[:, 0], x[:, 1] if x.shape[1] > 1 else y
    if len(x) == 1:
        return _axis_round(across.flat[0]), _axis_round(up.flat[0])
    return _axis(across), _axis(up)


def _axis_round(value: float) -> Axis:
    reach = max(LONE_REACH, abs(value))
    return Axis.about(np.round([value - reach, value + reach]))


def _axis(values: np.ndarray) -> Axis:
    """Only a little wider than the data, since every cell counts."""
    low, high = values.min(), values.max()
    if (spare := 0.05 * (high - low)) <= 1e-12 * max(abs(high), 1e-100):
        return Axis.about(values)
    return Axis(float(low - spare), float(high + spare))


def points_of(network: Network, across: np.ndarray, up: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ravel(across), np.ravel(up)])[:, : network.sizes[0]]


def unit_maps(network: Network, state: Training, width: int, height: int) -> list[np.ndarray]:
    """For each layer, (units, height, width): what each unit gives, with the top row first."""
    x, y = axes_of(network)
    across, up = np.meshgrid(x.spread(width), y.spread(height)[::-1])
    layers = network.layers_at(state, points_of(network, across, up))
    return [layer.h.T.reshape(-1, height, width) for layer in layers]


def unit_fills(
    values: np.ndarray, bend: str, scale: Sequence[Fill] = UNIT_SCALE
) -> list[list[Fill]]:
    """Light where a unit fires, dark where it gives less than 0, and between along its edge."""
    edge = {"relu": 0, "sigmoid": 0.5}.get(bend, NEAR_ZERO)
    levels = np.select([values > edge, values < -edge], [2, 0], default=1)
    return [[scale[level] for level in row] for row in levels.tolist()]


def unit_key(bend: str, scale: Sequence[Fill] = UNIT_SCALE) -> list[tuple[Fill, str]]:
    """What the fills of `unit_fills` mean, from the lightest down."""
    meanings = UNIT_KEYS.get(bend, ("over 0", "near 0", "under 0"))
    return list(zip(reversed(scale), meanings, strict=False))


def axes_in_words(network: Network) -> str:
    ways = zip(network.samples.x_names, ("across", "up"), strict=False)
    return ", ".join(f"{clip(name, 12)} {way}" for name, way in ways)


def map_of_inputs(canvas: Canvas, network: Network) -> InputMap:
    across, up, *_ = *network.samples.x_names, network.samples.y_name
    return InputMap(canvas, *axes_of(network), across, up)


def thinned(plot: Window, network: Network, state: Training) -> np.ndarray | None:
    """Which of the measured rows to mark, if all of them would hide a small map's regions."""
    classes, cells = network.classes_in(network.measured), plot.area.width * plot.area.height
    if cells >= SMALL_MAP or len(classes) <= max(cells // CROWDED, FEW):
        return None
    stride = math.ceil(len(classes) / max(cells // SPARSE, FEW))
    present = np.unique_counts(classes).values
    kept = np.concatenate([np.flatnonzero(classes == n)[::stride] for n in present])
    hits = network.marks(state).hits
    if hits[kept].all() and not hits.all():  # the map must not look perfect before it is
        kept = np.append(kept, hits.argmin())
    return kept


def fill_regions(
    plot: Window, network: Network, state: Training, smooth: bool, only: np.ndarray | None
) -> None:
    """Each place takes the hue of the class that the network gives there."""
    across, up = plot.grid(halves=smooth)
    if network.sizes[0] == 2:
        # An example's cell is judged at the example, so that a right one lies in its own colour.
        places = network.measured.places[slice(MOST_MARKS) if only is None else only]
        x, y = network.parts.seen.x[places].T
        column, row = _cells(plot.area, plot.x, plot.y, x, y)
        for half in (2 * row, 2 * row + 1) if smooth else (row,):
            across[half, column], up[half, column] = x, y
    out = network.layers_at(state, points_of(network, across, up))[-1].h
    odds = np.nan_to_num(network.odds(out))
    hues = [fill_of(n) for n in range(len(network.classes))]
    plot.fill(odds.argmax(axis=1).reshape(across.shape), hues)


def mark_examples(
    plot: Window,
    network: Network,
    state: Training,
    held_out: bool = False,
    only: np.ndarray | None = None,
) -> None:
    """A letter for each example's class. It is a capital, picked out, if the network is wrong."""
    samples = network.parts.unseen if held_out else network.parts.seen
    if samples is None:
        return
    rows = network.tested if held_out else network.measured
    x, classes = samples.x[rows.places], network.classes_in(rows)
    every = slice(None, None, math.ceil(len(x) / MOST_MARKS)) if only is None else only
    x, classes, hits = x[every], classes[every], network.marks(state, held_out).hits[every]
    up = x[:, 1] if x.shape[1] > 1 else classes
    for right in True, False:
        for n in range(len(network.classes)):
            these = (classes == n) & (hits == right)
            letter = letter_of(n) if right else letter_of(n).upper()
            ink = _mistakes_ink(network) if not right else Ink.FAINT if held_out else Ink.STRONG
            plot.marks(x[these, 0], up[these], letter, ink)
    if not held_out:
        plot.tag_rows(x[:, 0], up, network.parts.seen_rows[rows.places][every])


def _mistakes_ink(network: Network) -> Ink:
    """Half of a large table is wrong at first, and so many reversed cells would hide the map."""
    return Ink.HERE_CHOSEN if len(network.measured.y) <= FEW else Ink.HERE


def mark_few(canvas: Canvas, network: Network, values: Sequence[float] = ()) -> None:
    """The examples' letters on a unit's map, if there are so few that they would not hide it.

    With `values`, each has its own beside it, on the side that is nearer to the middle.
    """
    if not _has_few(network):
        return
    seen = network.parts.seen
    up = seen.x[:, 1] if network.sizes[0] > 1 else seen.y[:, 0]
    across, down = _cells(canvas, *axes_of(network), seen.x[:, 0], up)
    letters = map(letter_of, seen.y.astype(int).ravel()) if len(seen.y) > 1 else [LONE_MARK]
    canvas.stamp(zip(across.tolist(), down.tolist(), letters, strict=True), Ink.STRONG)
    for x, y, value in zip(across.tolist(), down.tolist(), values, strict=False):
        text = number(round(value, 2), 2)
        canvas.put(x + 1 if 2 * x < canvas.width else x - len(text) - 2, y, f" {text} ")


def draw_key_to_few(canvas: Canvas, network: Network) -> None:
    """What the letters of `mark_few` stand for, at the right of the top row."""
    if len(network.parts.seen.y) == 1:
        draw_symbols(canvas, (LONE_MARK, "is the example", Ink.STRONG))
    elif _has_few(network):
        classes = range(len(network.classes))
        meanings = ((letter_of(n), f"marks {class_name(network, n)}") for n in classes)
        draw_symbols(canvas, *((letter, words, Ink.STRONG) for letter, words in meanings))


def _has_few(network: Network) -> bool:
    rows = len(network.parts.seen.y)
    return rows == 1 or (bool(network.classes) and network.sizes[0] == 2 and rows <= FEW)


def _cells(
    canvas: Canvas, x: Axis, y: Axis, xs: np.ndarray, ys: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The column and the row of each point."""
    rows = canvas.height - 1 - strokes.dot(y.share(ys), canvas.height, 1)
    return strokes.dot(x.share(xs), canvas.width, 1), rows


def draw_class(canvas: Canvas, x: int, y: int, index: int, name: str) -> int:
    """A class's letter on its colour, and then its name. Returns the column after it."""
    canvas.fill(x, y, 3, 1, fill_of(index))
    canvas.put(x + 1, y, letter_of(index), Ink.STRONG)
    return canvas.put(x + 4, y, name)


def class_name(network: Network, index: int) -> str:
    """A bare number would not say what it is the class of."""
    name = clip(network.classes[index], 12)
    return f"{clip(network.samples.y_name, 8)} = {name}" if name[:1].isdigit() else name


def tight_class_name(network: Network, index: int) -> str:
    return class_name(network, index).replace(" = ", "=")


def draw_key(canvas: Canvas, network: Network, scores: list[str], with_mistakes: bool) -> int:
    """The classes and the scores, down the side of a map. Returns the row after them."""
    headings = 2 if Charset.shades else 0
    listed = min(len(network.classes), max(canvas.height - headings - 6, 1))
    if Charset.shades:
        draw_shades_key(canvas, network)
        canvas.line(0, 1, "letters are examples:", Ink.FAINT)
        for n in range(listed):
            canvas.line(1, n + headings, f"{letter_of(n)}  {class_name(network, n)}")
        listed += headings
    else:
        for n in range(listed):
            draw_class(canvas, 0, n, n, class_name(network, n))
    if with_mistakes:
        draw_mistakes_key(canvas.part(0, listed), network)
    for y, score in enumerate(scores, listed + 2):
        canvas.line(0, y, score, Ink.STRONG)
    return listed + 2 + len(scores)


def draw_shades_key(canvas: Canvas, network: Network) -> None:
    """With no colour, a letter on its fill is no key: the fills need a row of their own."""
    classes = range(len(network.classes))
    shades = [fill_of(n).shade.strip() or "blank" for n in classes]
    names, letters = [tight_class_name(network, n) for n in classes], map(letter_of, classes)
    by_name, by_letter = (list(zip(shades, each, strict=True)) for each in (names, letters))
    forms = [
        "it answers " + ", ".join(f"{name} where {shade}" for shade, name in by_name),
        ", ".join(f"{shade} says {name}" for shade, name in by_name),
        ", ".join(f"{shade} says {letter}" for shade, letter in by_letter),
        "says " + " ".join(f"{shade}={letter}" for shade, letter in by_letter),
    ]
    canvas.line(0, 0, fullest(canvas.width, *forms))


def draw_key_row(canvas: Canvas, network: Network, with_mistakes: bool) -> None:
    """The key under a map: as many classes as leave room to say what a capital means."""
    kept = len(f"{_capitals(network)} {BRIEF_MISTAKES}") + GAP if with_mistakes else 0
    if Charset.shades:
        x = _draw_letters_key(canvas.part(0, 0, canvas.width - kept), network) + GAP
    else:
        x = _draw_classes(canvas, network, kept)
    if with_mistakes:
        draw_mistakes_key(canvas.part(x, 0), network)


def _draw_classes(canvas: Canvas, network: Network, kept: int) -> int:
    """Each letter on its colour, short of the last `kept` columns. Returns the column after."""
    x, classes = 0, range(len(network.classes))
    is_tight = sum(4 + columns(class_name(network, n)) + GAP for n in classes) + kept > canvas.width
    for n in classes:
        name = tight_class_name(network, n) if is_tight else class_name(network, n)
        if canvas.width < NARROW_KEY:
            share = (canvas.width + 1 - x) // (len(classes) - n)
            name = clip(tight_class_name(network, n), max(share - 5, 2))
        if x + 4 + columns(name) + kept > canvas.width:
            break
        x = draw_class(canvas, x, 0, n, name) + (1 if canvas.width < NARROW_KEY else GAP)
    return x


def _draw_letters_key(canvas: Canvas, network: Network) -> int:
    classes = range(len(network.classes))
    entries = [f"{letter_of(n)} {tight_class_name(network, n)}" for n in classes]
    whole, share = ", ".join(entries), max((canvas.width + 1) // len(entries) - 1, 4)
    cut = " ".join(clip(entry, share) for entry in entries)
    return canvas.line(0, 0, fullest(canvas.width, f"examples: {whole}", whole, cut))


def draw_mistakes_key(canvas: Canvas, network: Network) -> None:
    capitals, ink = _capitals(network), _mistakes_ink(network)
    words = fullest(canvas.width - len(capitals) - 1, MISTAKES, BRIEF_MISTAKES, "wrong")
    for x in range(0, len(capitals), 2):
        canvas.fill(x, 0, 1, 1, fills.NOTHING)  # on a fill, the ink is as on the map
        canvas.put(x, 0, capitals[x], ink)
    canvas.line(len(capitals) + 1, 0, words)


def _capitals(network: Network) -> str:
    """They stand apart, or they would be read as a word."""
    return " ".join(LETTERS[: min(len(network.classes), 3)].upper())


def score_of(network: Network, state: Training, held_out: bool = False) -> str:
    loss, hits = network.marks(state, held_out)
    return f"{hits.sum():,} of {hits.size:,} right" if network.classes else f"loss {number(loss)}"


def draw_curve(canvas: Canvas, network: Network, state: Training, examples: bool) -> Plot:
    """One input and one numeric target: the curve that the network draws through the rows."""
    samples, seen = network.samples, network.parts.seen
    plot = Plot(canvas, *axes_of(network), samples.x_names[0], samples.y_name, compact=True)

    def answer(xs: np.ndarray) -> np.ndarray:
        return network.answers(network.layers_at(state, xs[:, None])[-1].h)[:, 0]

    plot.function(answer, Ink.STEP)
    if examples:
        plot.marks(seen.x[:, 0], seen.y[:, 0], "o", Ink.STRONG)
    return plot


def draw_guesses(canvas: Canvas, network: Network, state: Training) -> None:
    """Each row's first target against the network's guess at it."""
    seen, places = network.parts.seen, network.measured.places
    targets, name = seen.y[places, 0], clip(network.outputs[0], 12)
    guesses = network.answers(network.layers_at(state, seen.x[places])[-1].h)[:, 0]
    axis = _axis(targets)
    plot = Plot(canvas, axis, axis, f"true {name}", "its guess", compact=True)
    plot.line(axis[:2], axis[:2], Ink.FAINT)
    plot.marks(targets[:MOST_MARKS], guesses[:MOST_MARKS], "o", Ink.STEP)
    plot.key(("/", "a perfect guess", Ink.FAINT))


def draw_targets(canvas: Canvas, network: Network, state: Training) -> None:
    """A single example: a bar for each output, above one for its target."""
    seen = network.parts.seen
    out = network.answers(network.layers_at(state, seen.x[:1])[-1].h)[0]
    most = float(np.nan_to_num(abs(np.r_[out, seen.y[0], 1])).max())
    tall = min(max(canvas.height // len(out), 4), 6)
    for n, name in enumerate(network.outputs[: canvas.height // tall]):
        block, name = canvas.part(0, n * tall + (tall - 4) // 2), clip(name, 8)
        now, target = number(out[n]), seen.y[0, n]
        forms = f"output {name} is now {now}", f"{name} is now {now}", f"{name} is {now}"
        block.line(0, 0, fullest(canvas.width, *forms), Ink.STRONG)
        block.line(0, 2, f"its target is {number(target)}")
        for y, value, fill in (1, out[n], fills.BLUE[2]), (3, target, fills.GREY):
            cells = round(float(np.nan_to_num(abs(value) / most)) * canvas.width)
            block.fill(0, y, max(cells, 1), 1, fill)
