"""The code of a state machine's move."""

from mltui.machines.fsm import StateMachine
from mltui.machines.fsm.working import short_name
from mltui.screens.recipes.base import Recipe
from mltui.text import clip
from mltui.why.listing import CodeLine
from mltui.why.values import written


class StateMachineRecipe(Recipe[StateMachine]):
    def lines(self) -> list[CodeLine]:
        """Most machines have no free arrows, and then the last line does nothing."""
        has_free_arrows = not all(arrow.reads for arrow in self.algorithm.automaton.transitions)
        return [line for line in super().lines() if line.variable != "states" or has_free_arrows]

    def parts(self) -> dict[str, str]:
        before = self.machine.state_at(self.step - 1)
        state = short_name(self.algorithm.automaton, before)
        event = clip(self.algorithm.events[before.consumed], 16)
        return {"traversals": f'Move: it is in {state}, and the event is "{event}"'}

    def words(self, line: CodeLine) -> str:
        """Only an arrow that reads several events can be left part of the way along."""
        arrows = self.algorithm.automaton.transitions
        if line.variable == "arrived" and all(len(arrow.reads) <= 1 for arrow in arrows):
            return "the same, as none needs a second event"
        return super().words(line)

    def value(self, line: CodeLine) -> str:
        return written(line.given[0])
