"""A study, drawn as a title, a table and its notes."""

from mltui.machines.study import Study
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.text import columns


def draw_study(canvas: Canvas, study: Study, hint: str = "") -> None:
    while study.digits > 2 and max(map(columns, study.table())) > canvas.width:
        study = study._replace(digits=study.digits - 1)
    y = canvas.paragraph(0, study.title) + 1
    for place, row in enumerate(study.table()):
        canvas.line(0, y + place, row, Ink.PLAIN if place else Ink.FAINT)
    y += len(study.rows) + 2
    for note in study.notes:
        y = canvas.paragraph(y, note, Ink.GOAL if study.notes[1:] else Ink.PLAIN)
    canvas.line(0, y, hint, Ink.FAINT)
