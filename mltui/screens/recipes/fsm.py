"""The code of a state machine's move."""

from mltui.machines.fsm import StateMachine
from mltui.machines.fsm.working import short_name
from mltui.screens.recipes.base import Recipe
from mltui.screens.widgets.code import Given
from mltui.text import clip
from mltui.why.listing import CodeLine
from mltui.why.values import written

AROUND = 3  # events of the input that are quoted on each side of this one
MOST_ARROWS = 200  # of a larger machine, only the arrows from here are listed


class StateMachineRecipe(Recipe[StateMachine]):
    def works_on(self) -> Given:
        automaton, taken = self.algorithm.automaton, self.machine.state.taken
        words, arrows = "Its rules are arrows, from state to state", automaton.transitions
        if len(arrows) > MOST_ARROWS:
            here = automaton.in_order(self.machine.state_at(self.step - 1).states)
            words = "Its rules are arrows. These lead from here"
            arrows = tuple(arrow for state in here for arrow in automaton.exits[state])[
                :MOST_ARROWS
            ]
        entries = [
            f"{clip(arrow.state, 12)}, on {clip(arrow.label, 12)} → {clip(arrow.next, 12)}"
            for arrow in arrows
        ]
        return Given(words, entries, {n for n, arrow in enumerate(arrows) if arrow in taken})

    def lines(self) -> list[CodeLine]:
        """Most machines have no free arrows, and then the last line does nothing."""
        has_free_arrows = not all(arrow.reads for arrow in self.algorithm.automaton.transitions)
        return [line for line in super().lines() if line.variable != "states" or has_free_arrows]

    def parts(self) -> dict[str, str]:
        before = self.machine.state_at(self.step - 1)
        state = short_name(self.algorithm.automaton, before)
        event = clip(self.algorithm.events[before.consumed], 16)
        return {"traversals": f'Move: it is in {state}, and the event is "{event}"'}

    def notes(self) -> dict[str, str]:
        events, at = self.algorithm.events, self.machine.state_at(self.step - 1).consumed
        near = range(max(at - AROUND, 0), min(at + AROUND + 1, len(events)))
        quoted = [clip(events[n], 8) for n in near]
        quoted[at - near.start] = f"[{quoted[at - near.start]}]"
        before, after = "… " if near.start else "", " …" if near.stop < len(events) else ""
        return {"Move": f"Events come from the input: {before}{' '.join(quoted)}{after}"}

    def words(self, line: CodeLine) -> str:
        """Only an arrow that reads several events can be left part of the way along."""
        arrows = self.algorithm.automaton.transitions
        if line.variable == "arrived" and all(len(arrow.reads) <= 1 for arrow in arrows):
            return "the arrows that it then follows"
        return super().words(line)

    def value(self, line: CodeLine) -> str:
        return written(line.given[0])
