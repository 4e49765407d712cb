"""Draws the README's pictures from the running app: .venv/bin/python docs/picture.py"""

import asyncio
import os
import tempfile
from html import escape
from pathlib import Path

from rich.style import Style

from mltui import Setup
from mltui.app import Mltui
from mltui.control.sitting import Sitting
from mltui.glyphs import BRAILLE, BRAILLE_BITS
from mltui.opening import controller_for
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.sheet import Sheet

WIDE, TALL = 9, 18  # pixels in a cell
BLOCKS = {"▀": (0, 0.5)} | {bar: (1 - n / 8, 1) for n, bar in enumerate("▁▂▃▄▅▆▇█", 1)}
COLOURS = {
    Ink.FAINT: "#8b929e",
    Ink.HERE: "#f2cc4d",
    Ink.STEP: "#6cb0ff",
    Ink.GOAL: "#63cf78",
    Ink.TROUBLE: "#f07178",
}
# For each picture: how the app opens, and the keys that are then pressed.
SCENES = {
    "lesson": (lambda: controller_for(sitting=Sitting("dials")), ["pagedown"] * 4),
    "why": (
        lambda: controller_for(Setup.of("regression"), 1),
        ["y", "down", "right", "right", "enter"],
    ),
    "transformer": (lambda: controller_for(Setup.of("transformer"), 300), []),
}


async def screen(opened, keys):
    app, canvas = Mltui(opened()), Canvas(78, 24)
    async with app.run_test() as pilot:
        await pilot.pause()
        await app.workers.wait_for_complete()
        await pilot.press(*keys)
        await pilot.pause()
        for sheet in app.screen.query(Sheet):
            sheet.copy_to(canvas.part(0, sheet.region.y))
    return canvas


def block(x, y, top, bottom, fill):
    """Part of a cell, from one share of its height to another."""
    place = f'x="{(x + 1) * WIDE}" y="{(y + 0.5 + top) * TALL:g}"'
    size = f'width="{WIDE}" height="{(bottom - top) * TALL:g}"'
    return f'<rect {place} {size} fill="{fill}" shape-rendering="crispEdges"/>'


def cell(x, y, character, ink):
    """Braille and blocks are drawn as shapes, since many fonts draw them badly."""
    style, left, top = Style.parse(ink), (x + 1) * WIDE, (y + 0.5) * TALL
    fill = style.color.get_truecolor().hex if "color(" in ink and style.color else None
    fill = fill or COLOURS.get(ink, "#e3e6eb")
    under = block(x, y, 0, 1, style.bgcolor.get_truecolor().hex) if style.bgcolor else ""
    if not character.strip():
        return under
    if character in BLOCKS:
        return under + block(x, y, *BLOCKS[character], fill)
    if 0 <= (bits := ord(character) - BRAILLE) < 256:
        dots = [(i, j) for i in range(2) for j in range(4) if bits & BRAILLE_BITS[i][j]]
        return under + "".join(
            f'<circle cx="{left + 2 + 4.5 * i}" cy="{top + 2 + 4.5 * j}" r="1.4" fill="{fill}"/>'
            for i, j in dots
        )
    bold = ' font-weight="bold"' if "bold" in ink else ""
    text = f'<text x="{left}" y="{top + 14:g}" fill="{fill}"{bold}>{escape(character)}</text>'
    return under + text


def picture(name):
    rows = [
        "".join(cell(x, y, *each) for x, each in enumerate(row))
        for y, row in enumerate(asyncio.run(screen(*SCENES[name])).rows)
    ]
    size = f'width="{80 * WIDE}" height="{25 * TALL}"'
    font = 'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="15"'
    ground = f'<rect {size} rx="6" fill="#16181d"/>'
    return "\n".join(
        [f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>', ground, *rows, "</svg>\n"]
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["XDG_STATE_HOME"]:
        for name in SCENES:
            Path(__file__).with_name(f"{name}.svg").write_text(picture(name), encoding="utf-8")
