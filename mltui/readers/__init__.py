"""Files in, rule tables and data tables out: one module for each format."""

from mltui.readers import beaver, five_column, limits, three_column
from mltui.readers.automaton import Automaton
from mltui.readers.program import Program
from mltui.readers.text import decode, statements

MAX_BYTES = limits.TABLE_BYTES


def read_program(data: bytes | str) -> Program:
    text = decode(data, limits.XML_BYTES, "a machine")
    lines = statements(text)
    return (beaver if len(lines) == 1 == len(lines[0][1]) else five_column).read(text)


def read_automaton(data: bytes | str) -> Automaton:
    return three_column.read(decode(data, limits.XML_BYTES, "a machine"))
