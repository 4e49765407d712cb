"""A study, drawn as a title, a table and its notes."""

from mltui.machines.study import Study
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.text import columns, wrap

TITLE_ROWS = 2


def draw_study(canvas: Canvas, study: Study) -> None:
    while study.digits > 1 and max(map(columns, study.table())) > canvas.width:
        study = study._replace(digits=study.digits - 1)
    note_rows = sum(len(wrap(note, canvas.width)) for note in study.notes)
    roomy = canvas.height >= len(study.rows) + note_rows + 4
    y = canvas.paragraph(0, study.title)
    y = max(y, TITLE_ROWS) if roomy else y  # the table stays put when its title grows a line
    for place, row in enumerate(study.table()):
        canvas.line(0, y + place, row, Ink.PLAIN if place else Ink.FAINT)
    y += len(study.rows) + (2 if roomy else 1)
    for note in study.notes:
        y = canvas.paragraph(y, note)
