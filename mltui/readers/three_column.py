"""Our own state machines, with one transition a line: state event next."""

from mltui.errors import InputError
from mltui.readers import limits
from mltui.readers.automaton import Automaton, Transition
from mltui.readers.events import FREE, events_in
from mltui.readers.text import quote, setting, statements
from mltui.text import listing

SHAPE = "state event next"
FREE_MOVES = {"(free)", FREE, "λ"}

Line = tuple[int, list[str]]


def read(text: str) -> Automaton:
    lines = statements(text)
    limits.check_count(len(lines), limits.RULES, "transitions")
    arrows, starts, accepts = _sort(lines)
    if not arrows:
        raise InputError(f"there are no transitions; write one a line, as {SHAPE}")
    if starts[1:]:
        raise InputError(f"line {starts[1][0]}: line {starts[0][0]} has named the start already")

    states = dict.fromkeys(state for _, words in arrows for state in words[::2])
    for number, (keyword, *names) in starts + accepts:
        for name in names:
            if name not in states:
                raise InputError(
                    f"line {number}: {keyword} names {quote(name)}, which is in no transition; "
                    f"the states are {listing(list(states))}"
                )
    accepting = frozenset(name for _, words in accepts for name in words[1:])
    return Automaton(
        tuple(states),
        _transitions(arrows),
        start=starts[0][1][1] if starts else next(iter(states)),
        accepting=accepting if accepts else None,
        input=setting(text, "INPUT"),
    )


def _sort(lines: list[Line]) -> tuple[list[Line], list[Line], list[Line]]:
    """Transitions, start lines and accept lines. A state may itself be called start or accept."""
    plain = [words for _, words in lines if len(words) == 3 and words[0].lower() != "accept"]
    states = {state for words in plain for state in words[::2]}
    events = {words[1] for words in plain}
    arrows: list[Line] = []
    starts: list[Line] = []
    accepts: list[Line] = []
    for number, words in lines:
        keyword = words[0].lower().removesuffix(":")
        may_be_arrow = len(words) == 3 and (keyword != "accept" or words[0] in states)
        if keyword == "start" and len(words) == 2:
            starts.append((number, words))
        elif keyword == "accept" and not (may_be_arrow and words[1] not in states):
            if may_be_arrow and words[1] in events:
                raise InputError(
                    f"line {number}: this could be a transition or a list of accepting states; "
                    f"give the state {quote(words[0])} another name"
                )
            names = [word if word in states else word.removesuffix(",") for word in words[1:]]
            accepts.append((number, [keyword, *names]))
        elif may_be_arrow:
            arrows.append((number, words))
        else:
            raise InputError(
                f"line {number}: {quote(' '.join(words))} is not '{SHAPE}', 'start NAME' or "
                "'accept NAMES'; start a comment with ;"
            )
    return arrows, starts, accepts


def _transitions(arrows: list[Line]) -> tuple[Transition, ...]:
    transitions, total = [], 0
    for number, (state, label, target) in arrows:
        if label in FREE_MOVES:
            transitions.append(Transition(state, FREE, target, ()))
            continue
        choices = label.split(",")
        events: set[str] = set()
        for choice in set(choices) if all(choices) else [label]:
            events |= events_in(choice, number)
            limits.check_count(total + len(events), limits.EVENTS, "events")
        total += len(events)
        transitions.append(Transition(state, label, target, (frozenset(events),)))
    return tuple(dict.fromkeys(transitions))
