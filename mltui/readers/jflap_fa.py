"""JFLAP's finite automata, deterministic or not."""

from mltui.readers import limits
from mltui.readers.automaton import Automaton, Transition
from mltui.readers.events import FREE, RANGE, events_in
from mltui.readers.jflap import read_diagram
from mltui.readers.text import first_few, quote


def read(text: str) -> Automaton:
    diagram = read_diagram(text, "fa")
    transitions, warnings, total = [], [], 0
    for state, element, target in diagram.arrows:
        label = element.text("read")
        parts = [label] if RANGE.fullmatch(label) else list(label)
        if len(parts) > 1 and RANGE.search(label):
            raise element.error(f"{quote(label)} mixes a range with other text; use two arrows")
        limits.check_count(total + len(parts), limits.EVENTS, "events")
        events = {part: events_in(part, element.line) for part in set(parts)}
        reads = tuple(events[part] for part in parts)
        total += sum(map(len, reads))
        if doubt := _doubt(label):
            warnings.append(f"line {element.line}: as in JFLAP, {quote(label)} {doubt}")
        transitions.append(Transition(state, label or FREE, target, reads))
    return Automaton(
        diagram.states,
        tuple(dict.fromkeys(transitions)),
        diagram.start,
        diagram.final,
        literal_input=True,
        warnings=first_few(warnings),
    )


def _doubt(label: str) -> str | None:
    """How JFLAP reads a label that its author probably meant another way."""
    if len(label) > 1 and "," in label and not RANGE.fullmatch(label):
        return f"is one string of {len(label)} characters; for a choice, draw one arrow for each"
    if label in ("λ", "ε"):
        return "is a character to read; a free move has an empty label"
    if len(label) > 1 and label != label.strip():
        return "reads its spaces too"
    return None
