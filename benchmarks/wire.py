"""Bytes a step at 80x24, over the first 20 steps, beside ncurses and stock Textual."""

from statistics import mean

from benchmarks.common import MLTUI, STOCK, report
from benchmarks.slowlink import RIGHT, Terminal, deflated_bytes, ncurses_bytes
from mltui.machines import MACHINES
from mltui.screens import screen_for

LONGER = {"turing": ["beaver-4"]}  # its first preset is over in three steps
OTHERS = [
    "newton wandering",
    "descent ravine",
    "descent blow-up",
    "regression race",
    "regression unseen",
]


def visible(frame):
    """A space's colour cannot be seen, so ncurses is not made to send it."""
    blank = (" ", "default", "default", False, False)
    return [
        [blank if c[0] == " " and c[2] == "default" and not c[4] else c for c in row]
        for row in frame
    ]


def stepped(command, view=0):
    with Terminal(command) as terminal:
        terminal.wait_for("step 0")
        terminal.burst(quiet=0.5)
        opening = bytes(terminal.received)
        for key in "v" * view + "r":
            terminal.burst(key)
        before, frames, bursts = bytes(terminal.received), [terminal.frame()], []
        while len(bursts) < 20 and "paused" in terminal.screen.display[0]:
            bursts.append(terminal.burst(RIGHT, quiet=0.12))
            frames.append(terminal.frame())
    size = mean(len(burst.data) for burst in bursts)
    return len(opening), size, mean(deflated_bytes(before, bursts)), list(map(visible, frames))


def measure(args, view=0, stock=False):
    opening, size, deflated, frames = stepped([*MLTUI, *args], view)
    curses = mean(ncurses_bytes(frames)[1:])
    figures = f"{size:4.0f} B, {size / curses:.2f}x ncurses, opens in {opening} B"
    met = (
        size <= min(curses, 400 if args == ["regression"] and not view else 900) and opening <= 4096
    )
    for name, flags in {"stock": [], "stock, whole widgets": ["--whole"]}.items() if stock else ():
        _, theirs, theirs_deflated, _ = stepped([*STOCK, *args, *flags])
        figures += f"; {name} {theirs / size:.0f}x, {theirs_deflated / deflated:.1f}x with -C"
        met = met and theirs >= 20 * size and theirs_deflated >= 2 * deflated
    report(" ".join(args) + (f", {screen_for(args[0]).views[view]}" if view else ""), figures, met)


def main():
    for name in MACHINES:
        for view in range(len(screen_for(name).views)):
            measure([name, *LONGER.get(name, [])], view, stock=not view)
    for args in OTHERS:
        measure(args.split())
