"""A single query's numbers as a bar for each key, at whichever stage they have reached."""

from typing import NamedTuple

import numpy as np

from mltui.machines.attention import Attention
from mltui.machines.attention.working import SCORE, adjustments
from mltui.screens.widgets import fills
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.text import clip, columns, entry_name, fullest, number

ALONG = fills.BLUE[2]
AGAINST = fills.ORANGE[2]._replace(shade=ALONG.shade)  # the way that a bar goes tells its sign
BEST = "best fit"
DIGITS = 5  # columns for a number
LONGEST_NAME = 12


class Bars(NamedTuple):
    rule: str  # how the numbers were made
    name: str  # what asking why calls them, if anything
    values: np.ndarray
    known: int  # how many of them have been worked out
    span: np.ndarray  # the numbers that the scale must hold
    before: np.ndarray | None = None  # what the rule made them from
    from_best: bool = False  # they are measured from the top score, which so has no bar


def scores_so_far(attention: Attention, state: int) -> Bars:
    worked, rules, keys = attention.worked, adjustments(attention, 0), len(attention.keys)
    if attention.done(state, "shift"):
        shifted = worked.scaled - worked.shift
        return Bars(rules["shift"], "", shifted, keys, shifted, worked.scaled, from_best=True)
    # One scale serves before and after dividing, so that the bars are seen to change.
    span = np.append(worked.scores, worked.scaled)
    if attention.done(state, "divide"):
        return Bars(rules["divide"], "scaled", worked.scaled, keys, span, worked.scores)
    return Bars(SCORE, "scores", worked.scores, attention.scored(state), span)


def weights_so_far(attention: Attention, state: int) -> Bars:
    """The weights, or else the latest numbers on the way to them."""
    worked, keys = attention.worked, len(attention.keys)
    if attention.done(state, "weight"):
        return Bars("weight = exp / total", "weights", worked.weights, keys, np.ones(1))
    scores = scores_so_far(attention, state)
    if not attention.done(state, "exp"):
        return scores
    rule = "exp(shifted)" if attention.done(state, "shift") else "exp(score)"
    if attention.done(state, "total"):
        rule += f", with a total of {number(worked.total[0])}"
    return Bars(rule, "exponentials", worked.exponentials, keys, worked.exponentials, scores.values)


def draw_bars(canvas: Canvas, names: list[str], bars: Bars) -> None:
    """Numbers above 0 go right from a line, and those below 0 go left."""
    head = canvas.part(0, 0, height=1 if canvas.height > len(names) else 0)
    canvas = canvas.part(0, head.height)
    pitch = min((canvas.height + 1) // len(names), 10)
    tall, left = max(pitch - 1, 1), min(max(map(columns, names)), LONGEST_NAME) + len(": ")
    was = [] if bars.before is None else [f"{fitted(each, DIGITS)} →" for each in bars.before]
    value_x = left + max((columns(each) + 1 for each in was), default=0)
    bar_x = value_x + DIGITS + 1
    low, high = bars.span.min(initial=0), bars.span.max(initial=0)
    per_unit = (canvas.width - bar_x - 1) / (high - low or 1)
    zero = bar_x + round(-low * per_unit)
    head.put(zero, 0, "0", Ink.FAINT)
    if (bars.values[: bars.known] < 0).any():  # or the longest bar would be taken for the best
        head.part(0, 0, zero - 2).right(0, "◄ worse", Ink.FAINT)
    canvas.stamp(((zero, y, "│") for y in range((len(names) - 1) * pitch + tall)), Ink.FAINT)
    for n, (name, value) in enumerate(zip(names, bars.values.tolist(), strict=True)):
        row = canvas.part(0, n * pitch, height=tall)
        line = row.part(0, (tall - 1) // 2, height=1)
        line.put(0, 0, f"{clip(name, LONGEST_NAME)}:", Ink.STRONG)
        written = line.part(value_x, 0, DIGITS)
        if n >= bars.known:
            written.right(0, "?", Ink.FAINT)
            continue
        if was:
            line.part(0, 0, value_x - 1).right(0, was[n], Ink.FAINT)
        written.right(0, fitted(value, DIGITS))
        written.tag(entry_name(bars.name, (1, len(names)), 0, n) if bars.name else "")
        length = round(abs(value) * per_unit)
        if bars.from_best and value == 0:
            x = zero - len(BEST) - 1
            line.line(x if x >= bar_x else zero + 2, 0, BEST, Ink.GOAL)
        elif value > 0:
            row.fill(zero + 1, 0, length, tall, ALONG)
        else:
            row.fill(zero - length, 0, length, tall, AGAINST)


def fitted(value: float, room: int) -> str:
    """A number with as many digits as fit, or else as one digit and a power of ten."""
    forms = (number(value, digits) for digits in range(4, 0, -1))
    shortest = np.format_float_scientific(value, 0, trim="-", exp_digits=1).replace("+", "")
    return fullest(room, *forms, shortest)
