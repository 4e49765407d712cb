"""JFLAP's Turing machines, with one tape and no choices."""

from mltui.readers.jflap import Element, read_diagram
from mltui.readers.program import Program, Rule
from mltui.readers.text import first_few, quote

BLANK = "□"  # JFLAP's own, so no file can use it for anything else
MOVES = {"L": -1, "R": 1, "S": 0}


def read(text: str) -> Program:
    diagram = read_diagram(text, "turing")
    rules: dict[tuple[str, str | None], tuple[int, Rule]] = {}
    for state, element, target in diagram.arrows:
        rule = _rule(state, element, target)
        line, earlier = rules.setdefault((state, rule.read), (element.line, rule))
        if earlier != rule:
            raise element.error(
                f"state {quote(state)} has another arrow for the same symbol on line {line}; "
                "nondeterministic Turing machines are not supported"
            )
    overlapping = {state for state, read in rules if read is not None}
    warnings = (
        f"line {line}: ~ overlaps other arrows from {quote(state)}; those are tried first"
        for (state, read), (line, rule) in rules.items()
        if read is None and rule.unless is None and state in overlapping
    )
    return Program(
        tuple(rule for _, rule in rules.values()),
        diagram.start,
        BLANK,
        halting=diagram.final,
        accepting=diagram.final,
        warnings=first_few(warnings),
    )


def _rule(state: str, element: Element, target: str) -> Rule:
    if element.all("read")[1:]:
        raise element.error("machines with several tapes are not supported")
    read, write = element.text("read") or BLANK, element.text("write") or BLANK
    move = element.text("move").strip().upper()
    if element.attributes.get("block") == "true":
        # An arrow between blocks only looks at the tape.
        write, move = "~", "S"
    if len(read) > 1 and "}" in read.removeprefix("!}"):
        raise element.error(f"{quote(read)} sets a variable; JFLAP variables are not supported")
    negated = read.startswith("!")
    symbol = read.removeprefix("!") or BLANK
    if len(symbol) > 1 or len(write) > 1:
        raise element.error(f"a symbol is one character, not {quote(max(symbol, write, key=len))}")
    if move not in MOVES:
        raise element.error(f"the move must be L, R or S, not {quote(move)}")
    return Rule(
        state,
        None if negated or symbol == "~" else symbol,
        None if write == "~" else write,
        MOVES[move],
        target,
        unless=symbol if negated else None,
    )
