"""`mltui class`, with its commands in the order that a term needs them."""

import click

from mltui.commands import grades, live, term


class InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


class_group = InOrder(
    "class",
    help="Teach a term from one folder.",
    commands=[
        term.class_new,
        term.class_add,
        term.class_staff,
        term.class_roster,
        term.class_list,
        term.class_dates,
        term.class_open,
        term.class_update,
        term.class_remove,
        live.class_watch,
        live.class_show,
        live.class_say,
        live.class_send,
        grades.class_mark,
        grades.class_release,
        grades.class_report,
    ],
)
