"""Weka's ARFF: an `@attribute` line for each column, then `@data` and the rows."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mltui.errors import InputError
from mltui.readers import limits
from mltui.readers.tabular import SourceRow
from mltui.readers.tabular.grid import TextGrid, transpose
from mltui.readers.text import quote

START = re.compile(r"(?:\s*+%.*+)*+\s*+@(?:relation|attribute)\s", re.I)
# A token is a quoted value, a comment, a brace or a bare value. Commas and spaces part them.
TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|%.*|[{}]|[^\s,{}%]+""")
SPECIAL = re.compile(r"""['"%{\s]""")
TYPES = ("{", "numeric", "real", "integer", "string", "date")

NumberedLines = Iterator[tuple[int, str]]


class Attribute(NamedTuple):
    name: str
    omitted: str  # the value in a sparse row that does not mention this attribute


def is_arff(text: str) -> bool:
    return bool(START.match(text))


def read_grid(lines: list[str]) -> TextGrid:
    numbered = enumerate(lines, 1)
    attributes = _attributes(numbered)
    limits.check_count((len(lines) - len(attributes)) * len(attributes), limits.CELLS, "cells")
    columns, places = transpose(_rows(numbered, attributes), len(attributes))
    return TextGrid([attribute.name for attribute in attributes], True, columns, places, [])


def _tokens(line: str) -> list[str]:
    return [token for token in TOKEN.findall(line) if not token.startswith("%")]


def _unquoted(token: str) -> str:
    if token[0] == token[-1] and token[0] in "'\"":
        return re.sub(r"\\(.)", r"\1", token[1:-1])
    return token


def _attributes(lines: NumberedLines) -> list[Attribute]:
    """Read the header, and leave `lines` at the first row."""
    attributes: list[Attribute] = []
    for number, line in lines:
        keyword, *tokens = _tokens(line) or [""]
        if keyword.lower() == "@attribute":
            attributes.append(_attribute(number, tokens))
            limits.check_count(len(attributes), limits.COLUMNS, "columns")
        elif keyword.lower() == "@data" and attributes:
            return attributes
    raise InputError("an ARFF file needs @attribute lines, and then @data above its rows")


def _attribute(number: int, tokens: list[str]) -> Attribute:
    if len(tokens) < 2 or tokens[1].lower() not in TYPES:
        raise InputError(
            f"line {number}: {quote(' '.join(tokens))} is not a name and then numeric, string, "
            "date or {its values}; put quotes round a name that holds a space"
        )
    name, kind, *values = tokens
    omitted = _unquoted(values[0]) if kind == "{" and values else "0"
    return Attribute(_unquoted(name), omitted)


def _rows(lines: NumberedLines, attributes: list[Attribute]) -> Iterator[SourceRow]:
    for number, line in lines:
        if line and not SPECIAL.search(line):
            cells = line.split(",")
        elif not (tokens := _tokens(line)):
            continue
        elif "{" in tokens[1:]:
            raise InputError(f"line {number}: a row may not have a weight; remove the last {{…}}")
        elif tokens[0] == "{":
            cells = _sparse(number, tokens, attributes)
        else:
            cells = [_unquoted(token) for token in tokens]
        if len(cells) != len(attributes):
            raise InputError(
                f"line {number}: {len(cells)} values, where there are {len(attributes)} "
                "attributes; write ? for a gap, and put quotes round a value that holds a space"
            )
        yield number, cells


def _sparse(number: int, tokens: list[str], attributes: list[Attribute]) -> list[str]:
    """Spell out a row such as `{0 1.5, 3 yes}`, which gives each value after its place."""
    cells = [attribute.omitted for attribute in attributes]
    places, values = tokens[1:-1:2], tokens[2:-1:2]
    known = all(re.fullmatch(r"[0-9]{1,9}", place) and int(place) < len(cells) for place in places)
    if tokens[-1] != "}" or len(places) != len(values) or not known:
        raise InputError(
            f"line {number}: a sparse row is {{place value, …}}, "
            f"with places from 0 to {len(cells) - 1}"
        )
    for place, value in zip(places, values, strict=True):
        cells[int(place)] = _unquoted(value)
    return cells
