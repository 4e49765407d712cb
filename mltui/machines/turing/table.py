"""A file's rules as the table that the step looks up, and its symbols as numbers."""

from mltui.machines.turing.algorithm import Configuration, Instruction, Tape, read, trimmed
from mltui.readers.program import Program


class RuleTable(dict[tuple[str, int], Instruction]):
    """What to do in each state on each symbol.

    Rules with wildcards can stand for millions of entries, so each is made when first asked for.
    """

    def __init__(self, program: Program, text: str) -> None:
        self.program = program
        used = (symbol for rule in program.rules for symbol in (rule.read, rule.write) if symbol)
        self.symbols = "".join(dict.fromkeys([program.blank, *used, *text]))

    def __missing__(self, key: tuple[str, int]) -> Instruction:
        state, symbol = key
        number = self.program.find(state, self.symbols[symbol])
        if number is None:
            raise KeyError(key)
        rule = self.program.rules[number]
        write = symbol if rule.write is None else self.symbols.index(rule.write)
        self[key] = Instruction(write, rule.move, state if rule.next is None else rule.next)
        return self[key]

    def entry(self, state: str, symbol: int) -> Instruction | None:
        """The table's entry, or None if it has none."""
        try:
            return self[state, symbol]
        except KeyError:
            return None

    def firing(self, now: Configuration) -> int | None:
        """The index in the file of the rule that applies now, if one does."""
        return self.program.find(now.state, self.symbols[read(now.tape, now.head)])

    def tape(self, text: str) -> Tape:
        """The tape that holds this text from position 0 on."""
        return trimmed(bytes(map(self.symbols.index, text)), 0)

    def spelled(self, tape: Tape) -> str:
        """The tape from its first mark to its last, with _ for a blank."""
        return tape.cells.decode("latin-1").translate("_" + self.symbols[1:])

    def quoted(self, tape: Tape) -> str:
        """The same in a sentence, where a blank that is a letter or digit stands for itself."""
        if self.program.blank.isalnum():
            return tape.cells.decode("latin-1").translate(self.symbols)
        return self.spelled(tape)

    def called(self, symbol: int) -> str:
        """A symbol's name in a sentence."""
        if symbol == 0 and not self.program.blank.isalnum():
            return "a blank"
        return self.symbols[symbol]


def count_marks(tape: Tape, positions: range | None = None) -> int:
    """How many cells are not blank, on the whole tape or among these positions."""
    cells = tape.cells
    if positions is not None:
        cells = cells[max(positions.start - tape.first, 0) : max(positions.stop - tape.first, 0)]
    return len(cells) - cells.count(0)
