"""Writes a formula as it would be on a board, with its names or with numbers in their place."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from mltui.machines.formula.tree import Node
from mltui.text import RAISE, SUPERSCRIPTS, number

SUM, QUOTIENT, PRODUCT, POWER, ATOM = range(5)
NUMBER = re.compile(r"[0-9.]+(e-?[0-9]+)?")
LONGEST_NUMBER = 30
LONGEST = 4000  # the derivative of a long product is far longer than anyone would read


class Phrase(NamedTuple):
    text: str
    binds: int  # how tightly it holds together

    def at_least(self, binds: int, may_be_negative: bool = False) -> str:
        loose = self.binds < binds or (self.text[0] == "-" and not may_be_negative)
        return f"({self.text})" if loose else self.text


def write(nodes: list[Node], names: Mapping[str, str]) -> str:
    """The text of a formula given leaves first. `names` says what to write for a variable."""
    return write_each(nodes, names)[nodes[-1]]


def write_each(nodes: list[Node], names: Mapping[str, str]) -> dict[Node, str]:
    written: dict[Node, Phrase] = {}
    for node in nodes:
        if node.args:
            text, binds = _operation(node.op, *(written[arg] for arg in node.args))
        else:
            text, binds = names.get(node.name, node.name or number(node.value, 15)), ATOM
        written[node] = Phrase(text if len(text) <= LONGEST else text[:LONGEST] + "…", binds)
    return {node: phrase.text for node, phrase in written.items()}


def _operation(op: str, *args: Phrase) -> tuple[str, int]:
    match op, args:
        case "+", (a, b):
            return f"{a.text} + {b.at_least(SUM)}", SUM
        case "-", (a, b):
            return f"{a.text} - {b.at_least(QUOTIENT)}", SUM
        case "neg", (a,):
            return f"-{a.at_least(QUOTIENT)}", PRODUCT if a.binds != QUOTIENT else QUOTIENT
        case "*", (a, b):
            return _product(a.at_least(PRODUCT, may_be_negative=True), b.at_least(PRODUCT)), PRODUCT
        case "/", (a, b):
            return f"{a.at_least(QUOTIENT, may_be_negative=True)}/{b.at_least(POWER)}", QUOTIENT
        case "^", (a, b):
            awkward = NUMBER.fullmatch(a.text) and "e" in a.text
            base = f"({a.text})" if awkward else a.at_least(ATOM)
            if re.fullmatch(r"-?[0-9]+", b.text):
                return base + b.text.translate(RAISE), POWER
            return f"{base}^{b.at_least(ATOM)}", POWER
    return f"{op}({', '.join(arg.text for arg in args)})", ATOM


def _product(left: str, right: str) -> str:
    """5x, 5(2)³ and x²y, but x·sin(x), e^x·y and rate·(1 - x), which need the dot to be read."""
    tail = left[-LONGEST_NUMBER:]
    ends_in_a_power = re.search(r"\^[\w.\[\]{}]+$|\^.*\)$", left)
    ends_in_a_value = re.search(f"(^|[^\\w.]){NUMBER.pattern}$|[){SUPERSCRIPTS}]$", tail)
    ends_in_x_or_y = re.search(r"(?<![^\W\d])[xy]+$", tail)
    if ends_in_a_power or not (ends_in_a_value or ends_in_x_or_y):
        return f"{left}·{right}"
    if leading := NUMBER.match(right):
        if ends_in_x_or_y:  # x(2) would be read as MATLAB's second x
            return f"{left}·{right}"
        return f"{left}({leading[0]}){right[leading.end() :]}"
    plain_number = re.fullmatch(r"-?[0-9.]+", left)
    starts_with_x_or_y = re.match(f"[xy]+($|[\\W{SUPERSCRIPTS}])", right)
    if right[0] == "(" or plain_number or (starts_with_x_or_y and not left[-1].isdecimal()):
        return left + right
    return f"{left}·{right}"
