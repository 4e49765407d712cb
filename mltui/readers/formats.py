"""Tell a machine's format from its content, and refuse other simulators' formats by name."""

import re
from collections.abc import Callable
from enum import Enum

from mltui.errors import InputError
from mltui.readers.five_column import fault_in
from mltui.readers.text import statements

ZIP = b"PK\x03\x04"
SAMPLE = 100_000  # characters

XML = re.compile(r"\s*<(\?xml|!|structure)")
YAML = re.compile(r"""(^|[{,])[ \t]*["']?(source code|start state|table|blank)["']?[ \t]*:""", re.M)
ONE_LINER = re.compile(r"(---)*\d[LR][A-Z]|(---)+_", re.I)
NUMBERS = re.compile(r"""[\d"][,;\t]["\s$-]{0,3}\d""")
DIALECTS = {
    "the format of turingmachinesimulator.com": re.compile(r"^[ \t]*init[ \t]*:", re.M),
    "the format of the Tursi simulator": re.compile(r"^#![ \t]*(start|end|fill)\b", re.M),
    "a Graphviz drawing": re.compile(r"^[ \t]*digraph\b.{0,80}\{", re.M),
    "a grammar": re.compile(r"^[A-Z] ?(->|→|::=) ?\S.{0,80}\|", re.M),
    "another simulator's JSON format": re.compile(r'\A[\s\[]*\{\s*"'),
}


class Format(Enum):
    FIVE_COLUMN = "a Turing machine; open it with mltui turing"
    BEAVER = "a busy beaver; open it with mltui turing"
    YAML = "a turingmachine.io machine; open it with mltui turing"
    JFLAP = "a JFLAP file; open it with mltui turing or mltui fsm"
    THREE_COLUMN = "a state machine; open it with mltui fsm"
    TABLE = "a table; open it with mltui regression --data"


def misplaced(found: Format) -> InputError:
    """The error for a file that was given to the wrong machine."""
    return InputError(f"this looks like {found.value}")


def recognise(text: str) -> Format | None:
    """The format that the text is in, or None where it is too broken to tell."""
    text = text[:SAMPLE]
    lines = [words for _, words in statements(text)]

    def mostly(test: Callable[[list[str]], bool]) -> bool:
        return 2 * sum(map(test, lines)) > len(lines)

    if XML.match(text):
        return Format.JFLAP
    if mostly(lambda words: not fault_in(words)):
        return Format.FIVE_COLUMN
    bare = re.sub(r";.*", "", text)
    if YAML.search(bare):
        return Format.YAML
    for name, sign in DIALECTS.items():
        if found := sign.search(bare):
            line = bare.count("\n", 0, found.start()) + 1
            raise InputError(f"line {line}: this is {name}, which mltui does not read")
    if mostly(lambda words: bool(ONE_LINER.match(words[0]))):
        return Format.BEAVER
    if lines[1:] and mostly(lambda words: len(words) == 3 or words[0] in ("start", "accept")):
        return Format.THREE_COLUMN
    rows = text.strip().split("\n")
    if mostly(lambda words: len(words) < 3) and 2 * sum(map(_has_numbers, rows)) > len(rows) > 1:
        return Format.TABLE
    return None


def evident_machine(text: str) -> Format | None:
    """The format of a text that is surely a machine. Three or five columns alone may be data."""
    text = text[: SAMPLE // 10]
    lines = [words for _, words in statements(text)]
    rules = [words for words in lines if not fault_in(words)]
    if XML.match(text) and "<structure" in text:
        return Format.JFLAP
    if re.search(r"^ *(source code|start state):", text, re.M):
        return Format.YAML
    if 2 * len(rules) > len(lines) and not fault_in(lines[0]):
        return Format.FIVE_COLUMN
    if len(lines) == 1 and ONE_LINER.match(lines[0][0]):
        return Format.BEAVER
    keywords = [words for words in lines if words[0] in ("start", "accept") and len(words) == 2]
    if keywords and 2 * sum(len(words) == 3 for words in lines) >= len(lines):
        return Format.THREE_COLUMN
    return None


def _has_numbers(row: str) -> bool:
    return bool(NUMBERS.search(row))
