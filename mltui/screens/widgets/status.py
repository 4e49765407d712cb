"""The top line: what is running, the step, the number to nudge, and what the player is doing."""

import math

from mltui.control.player import Player
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.text import clip, columns


def draw_status(
    canvas: Canvas, title: str, setting: str, player: Player, judging: bool = True
) -> None:
    """Without `judging`, it does not say how a run has ended."""
    step, (doing, ink) = f"step {player.machine.index}", _doing(player, judging)
    # The step keeps its column while it can, and is the last thing to give way.
    tail = max(len(step), 10) + 2 + (columns(setting) + 2 if setting else 0) + max(len(doing), 9)
    column = max(0, min(canvas.width - tail, max(canvas.width * 11 // 20, columns(title) + 2)))
    canvas.put(0, 0, clip(title, column - 2), Ink.STRONG)
    after = canvas.put(column, 0, step)
    if canvas.width >= tail:
        canvas.put(max(after, column + 10) + 2, 0, setting)
        canvas.right(0, doing, ink)


def _doing(player: Player, judging: bool) -> tuple[str, Ink]:
    if player.job and player.courtesy.busy:
        return "server busy", Ink.STEP
    if player.target is not None:
        share = player.machine.index / max(player.target, 1)
        return "running" if math.isinf(player.target) else f"going {share:.0%}", Ink.STEP
    if stop := player.machine.stop:
        if not judging:
            return "ended" if player.machine.index else "waiting", Ink.FAINT
        return stop.reason, Ink.TROUBLE if stop.trouble else Ink.GOAL
    if player.playing:
        return "flat out" if math.isinf(player.speed) else f"play {player.speed}/s", Ink.STEP
    return "paused", Ink.FAINT
