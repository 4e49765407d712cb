"""What JFLAP's automata and Turing machines share: the XML, its states and its arrows."""

from collections import Counter
from dataclasses import dataclass, field
from xml.parsers import expat

from mltui.errors import InputError
from mltui.readers import limits
from mltui.readers.text import quote

OPENED_BY = {
    "fa": "a finite automaton; open it with mltui fsm",
    "turing": "a Turing machine; open it with mltui turing",
}
UNSUPPORTED = {
    "mealy": "a Mealy machine",
    "moore": "a Moore machine",
    "pda": "a pushdown automaton",
    "grammar": "a grammar",
    "re": "a regular expression",
    "lsystem": "an L-system",
}


@dataclass(slots=True)
class Element:
    """An XML element that knows its line, as ElementTree's do not."""

    tag: str
    line: int
    attributes: dict[str, str]
    children: list["Element"] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)

    def all(self, *tags: str) -> list["Element"]:
        return [child for child in self.children if child.tag in tags]

    def text(self, tag: str) -> str:
        """A child's text. A space is a symbol, but the layout round a line break is not."""
        text = "".join(piece for child in self.all(tag)[:1] for piece in child.pieces)
        return text.strip() if "\n" in text else text

    def error(self, message: str) -> InputError:
        return InputError(f"line {self.line}: {message}")


@dataclass(frozen=True)
class Diagram:
    states: tuple[str, ...]
    start: str
    final: frozenset[str]
    arrows: tuple[tuple[str, Element, str], ...]  # from, the transition, to


def read_diagram(text: str, kind: str) -> Diagram:
    """The states and arrows of a file whose type must be `kind`."""
    root = _parse(text)
    _check_type(root, kind)
    body = (root.all("automaton") or [root])[0]
    states = body.all("state", "block")
    transitions = body.all("transition")
    limits.check_count(len(states), limits.RULES, "states")
    limits.check_count(len(transitions), limits.RULES, "transitions")
    _check_flat(root, body)
    names = _names(states)

    def marked(tag: str) -> list[str]:
        return [name for name, state in zip(names.values(), states, strict=True) if state.all(tag)]

    def end(transition: Element, tag: str) -> str:
        key = transition.text(tag).strip()
        if key not in names:
            raise transition.error(f"<{tag}> is {quote(key)}, but no state has that id")
        return names[key]

    initial = marked("initial")
    if len(initial) != 1:
        raise body.error(f"{len(initial)} states are marked as initial; mark one in JFLAP")
    arrows = tuple((end(each, "from"), each, end(each, "to")) for each in transitions)
    return Diagram(tuple(names.values()), initial[0], frozenset(marked("final")), arrows)


def _check_type(root: Element, kind: str) -> None:
    if root.tag != "structure" or not root.all("type"):
        raise root.error("this XML is not in JFLAP's format, which has a <structure> with a <type>")
    where = root.all("type")[0]
    found = root.text("type").strip().lower().replace("turingbb", "turing")
    if found not in OPENED_BY:
        name = UNSUPPORTED.get(found, f"of the JFLAP type {quote(found)}")
        raise where.error(f"this is {name}; mltui runs only finite automata and Turing machines")
    if root.text("tapes").strip() not in ("", "1"):
        raise root.all("tapes")[0].error("machines with several tapes are not supported")
    if found != kind:
        raise where.error(f"this is {OPENED_BY[found]}")


def _check_flat(root: Element, body: Element) -> None:
    """A block is a plain state so long as no machine inside or beside it has states."""
    for inner in body.children + root.children:
        if inner is not body and inner.all("state", "block", "automaton", "structure"):
            raise inner.error("this is a building block; nested blocks are not supported")


def _names(states: list[Element]) -> dict[str, str]:
    """Each state's name by its id. JFLAP lets states share a name, so those get their id too."""
    names: dict[str, str] = {}
    for state in states:
        key = state.attributes.get("id", "").strip()
        if not key or key in names:
            raise state.error("each state needs an id of its own")
        names[key] = state.attributes.get("name", "").strip() or f"q{key}"
    uses = Counter(names.values())
    names = {key: f"{name}#{key}" if uses[name] > 1 else name for key, name in names.items()}
    if len(set(names.values())) < len(names):
        raise states[0].error("several states have the same name; rename them in JFLAP")
    return names


def _parse(text: str) -> Element:
    parser = expat.ParserCreate()
    parser.buffer_text = True
    xml = text.lstrip()
    skipped = text.count("\n", 0, len(text) - len(xml))
    limits.check_count(xml.count("<"), limits.XML_TAGS, "XML tags")
    path = [Element("", 0, {})]

    def enter(tag: str, attributes: dict[str, str]) -> None:
        element = Element(tag, parser.CurrentLineNumber + skipped, attributes)
        if len(path) > limits.NESTING:
            raise element.error(f"the XML is nested more than {limits.NESTING} deep")
        path[-1].children.append(element)
        path.append(element)

    def refuse_entity(*_: object) -> None:
        line = parser.CurrentLineNumber + skipped
        raise InputError(f"line {line}: XML entities and defaults are refused; JFLAP writes none")

    parser.StartElementHandler = enter
    parser.EndElementHandler = lambda _: path.pop()
    parser.CharacterDataHandler = lambda piece: path[-1].pieces.append(piece)
    parser.EntityDeclHandler = parser.AttlistDeclHandler = refuse_entity
    try:
        parser.Parse(xml, True)
    except expat.ExpatError as error:
        reason = expat.ErrorString(error.code)
        raise InputError(f"line {error.lineno + skipped}: the XML is broken: {reason}") from None
    return path[0].children[0]
