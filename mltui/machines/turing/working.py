"""A Turing machine's step in words."""

from mltui.machines.turing.algorithm import Configuration, Tape, read
from mltui.machines.turing.table import RuleTable, count_marks
from mltui.machines.working import Line
from mltui.text import count

WAYS = {-1: "left, to", 0: "stay on", 1: "right, to"}


def introduce(table: RuleTable, now: Configuration) -> list[Line]:
    symbol = table.called(read(now.tape, now.head))
    return [
        Line("start", f"in state {now.state}, with the head on {symbol}"),
        Line("tape", table.quoted(now.tape) or "blank"),
        Line("a step", "read a cell, write to it, move the head, change state"),
    ]


def explain(table: RuleTable, before: Configuration, after: Configuration) -> list[Line]:
    symbol = table.called(read(before.tape, before.head))
    number = (table.firing(before) or 0) + 1
    return [
        Line("read", f"{symbol} in state {before.state}, so rule {number} applies"),
        Line("write", table.called(read(after.tape, before.head))),
        Line("move", f"{WAYS[after.head - before.head]} cell {after.head}"),
        Line("next", f"state {after.state}"),
    ]


def contents(table: RuleTable, tape: Tape, longest: int) -> str:
    """`holds "1011"`, or `has 4,098 marks` if the tape is blank or too long to quote."""
    if 0 < len(tape.cells) <= longest:
        return f'holds "{table.quoted(tape)}"'
    return f"has {count(count_marks(tape), 'mark')}"
