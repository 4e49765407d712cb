"""What comes of a threshold: rows that are found, missed or cleared, and false alarms."""

from collections.abc import Sequence

import numpy as np

from mltui.machines.logistic.algorithm import Confusion
from mltui.screens.widgets import fills
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.text import Charset, columns, number

MARKS = "ox"  # for a row that is no, and one that is yes
NAMES = ("cleared", "false alarm"), ("missed", "found")  # by what a row is, then by what is said
# Where it says no, and yes. A shade would swallow the words and marks on it, so these have none.
SIDES = [fills.of_class(said, 0)._replace(shade=" ") for said in (0, 1)]
BOXES = (8, 11), (20, 13)  # the first column and the width of the matrix's, for no and yes
MATRIX_COLUMNS = 33
RATES = {
    "accuracy": "right, out of all rows",
    "precision": 'found, out of "says {}"',
    "recall": 'found, out of "is {}"',
}


def rates(found: Confusion) -> list[tuple[str, int, int]]:
    """Each rate, as so many rows out of so many."""
    right = found.true_positives
    return [
        ("accuracy", right + found.true_negatives, sum(found)),
        ("precision", right, right + found.false_positives),
        ("recall", right, right + found.false_negatives),
    ]


def mistake_ink() -> Ink:
    return Ink.MISTAKE if Charset.shades else Ink.TROUBLE


def draw_piles(
    canvas: Canvas,
    chances: np.ndarray,
    is_yes: np.ndarray,
    says_yes: np.ndarray,
    threshold: float,
    labels: Sequence[str],
    chance_name: str,
) -> None:
    """Each row at its chance: those that are yes above the axis, and the others below."""
    width, depth = canvas.width, (canvas.height - 3) // 2
    axis, cut = depth + 1, round(threshold * (width - 1))
    # A row keeps to its own side of the threshold's line, however near to it.
    places = np.rint(chances * (width - 1)).astype(int)
    places = np.where(says_yes, places.clip(min=cut + 1), places.clip(max=cut - 1))
    piles = [np.bincount(places[is_yes == n].clip(0, width - 1), minlength=width) for n in (0, 1)]
    each = -(-max(pile.max() for pile in piles) // max(depth - 1, 1))  # rows to one mark

    canvas.put(0, 0, f"each row, at its {chance_name}" if each == 1 else chance_name)
    canvas.right(0, f"a mark is up to {each:,} rows" if each > 1 else "", Ink.FAINT)
    for answer, top, row in (1, 1, 0), (0, axis + 1, depth - 1):
        for said, side in enumerate([canvas.part(0, top, cut), canvas.part(cut + 1, top)]):
            side.fill(0, 0, side.width, depth, SIDES[said])
            words = f"is {labels[answer]}: {NAMES[answer][said]}"
            if columns(words) + 2 > side.width:
                words = NAMES[answer][said]
            side.line(max(side.width - 1 - columns(words), 0) if said else 1, row, words)
    canvas.put(0, axis, "0 " + "─" * (width - 4) + " 1", Ink.FAINT)
    canvas.stamp([(cut, y, "│") for y in range(1, axis + depth + 1)], Ink.HERE)
    for share in 0.25, 0.5, 0.75:
        canvas.centre(round(share * (width - 1)), axis, f" {share} ", Ink.FAINT)
    canvas.centre(cut, axis + depth + 1, f"threshold {number(threshold)}", Ink.HERE)
    for answer, (pile, way) in enumerate(zip(piles, (1, -1), strict=True)):
        for x in np.flatnonzero(pile).tolist():
            wrong, mark = (x > cut) != answer, MARKS[answer]
            for n in range(1, -(-pile[x] // each) + 1):
                _put(canvas, x, axis + way * n, mark.upper() if wrong else mark, wrong)


def draw_matrix(canvas: Canvas, found: Confusion, labels: Sequence[str]) -> Canvas:
    """The confusion matrix, laid out as the piles are. Returns what is left below it."""
    tall = 2 if canvas.height >= 11 else 1
    counts = [
        (found.true_negatives, found.false_positives),
        (found.false_negatives, found.true_positives),
    ]
    for said, (left, width) in enumerate(BOXES):
        canvas.part(left, 0, width).centre(width // 2, 0, f"says {labels[said]}", Ink.FAINT)
    for y, answer in (1, 1), (tall + 2, 0):
        canvas.part(0, y, 7).line(0, 0, f"is {labels[answer]}", Ink.STRONG)
        for said, (left, width) in enumerate(BOXES):
            box, amount = canvas.part(left, y, width, tall), counts[answer][said]
            box.fill(0, 0, width, tall, SIDES[said])
            box.centre(width // 2, 1, NAMES[answer][said])
            figure = f" {amount:,} "
            _put(box, width // 2 - len(figure) // 2, 0, figure, said != answer and amount > 0)
    return canvas.part(0, 2 * tall + (3 if canvas.height > 7 else 2))


def draw_rates(canvas: Canvas, found: Confusion, yes: str) -> None:
    pitch = 2 if canvas.height >= 6 else 1
    for place, (name, part, whole) in enumerate(rates(found)):
        rate = canvas.part(0, place * pitch, height=pitch)
        rate.put(0, 0, name)
        rate.put(11, 0, f"{part / whole:.2f}" if whole else "none", Ink.STRONG)
        rate.line(17, 0, f"{part:,} of {whole:,}", Ink.FAINT)
        rate.line(2, 1, RATES[name].format(yes), Ink.FAINT)


def _put(canvas: Canvas, x: int, y: int, text: str, wrong: bool) -> None:
    """Write a mark or a count. A mistake has a patch behind it, which makes it the boldest."""
    if wrong:
        canvas.fill(x, y, len(text), 1, fills.MISTAKE)
    canvas.put(x, y, text, mistake_ink() if wrong else Ink.STRONG)
