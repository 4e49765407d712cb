"""A lesson as the student has it open: the page, its machine, and who has the keyboard."""

import contextlib
import re
from collections.abc import Callable
from functools import partial

from msgspec import structs

from mltui.control import commands, marker, showing
from mltui.control.answer_box import AnswerBox
from mltui.control.dialogs import Choose, ChooseOption, Item, Outbox
from mltui.control.guessing import Guessing
from mltui.control.run import Run
from mltui.control.scroll import Scroll
from mltui.control.sitting import Sitting, Tone
from mltui.control.walking import Walking
from mltui.engine.setups import Setup
from mltui.errors import InputError
from mltui.lessons import wording
from mltui.lessons.attempts import Attempt, from_machine
from mltui.lessons.format import (
    Build,
    ChoiceQuestion,
    Goal,
    Landing,
    Mend,
    NumberQuestion,
    Several,
    ShortText,
    Walk,
    Written,
)
from mltui.lessons.goals import still_broken
from mltui.lessons.progress import ANSWER
from mltui.text import clip


class OpenLesson:
    def __init__(
        self, sitting: Sitting, outbox: Outbox, new_run: Callable[[Setup, Sitting], Run]
    ) -> None:
        self.sitting, self.outbox, self._new_run = sitting, outbox, new_run
        self.run: Run | None = None
        self._from_recap = False  # so that going on leads back to it
        self._open_page()
        if sitting.lost_place:
            outbox.tell("This lesson has changed, and the page that you were on has gone.")

    def _open_page(self) -> None:
        sitting, earlier = self.sitting, self.run
        self.page, self.run = sitting.page, None
        self.prefers_working = self.page.source.show == "working"
        self.handed_over = False  # the machine has the keyboard, although a question is open
        self.box = AnswerBox(sitting.draft.get(ANSWER, self._given))
        if sitting.reminder:
            self.outbox.tell(sitting.reminder)
        self.scroll = Scroll()
        self._said = ""  # the student's own answer, in words, to go before the reply to it
        self._checked: Attempt | None = None  # the machine, as it was at the last answer
        self.guessing: Guessing | None = None
        self.walking: Walking | None = None
        if machine := sitting.machine():
            setup, step = machine
            self.run = self._new_run(setup, sitting)
            if step and earlier and earlier.setup.algorithm == setup.algorithm:
                # What the last page has trained need not be trained again.
                self.run.player.machine = earlier.machine.revised(setup.algorithm, setup.changes)
            self.run.draft = {name: text for name, text in sitting.draft.items() if name != ANSWER}
            self.run.show(self.page.source.view)
            self.run.seek(step)
            self.run.player.arriving = self.run.player.target == self.page.source.step
            if pace := self.page.source.play:
                commands.play_by_itself(self.run, None if pace is True else pace)
            self._give_arrows(self.run)
            if isinstance(question := self.page.question, NumberQuestion):
                self.guessing = Guessing(question, sitting, self.run, self._answer)
            elif isinstance(question, Walk):
                self.walking = Walking(question, sitting, self.run, self._answer)

    @staticmethod
    def _give_arrows(run: Run) -> None:
        arrows = run.direction.arrows if run.direction else "step"
        if arrows == "sliders" and run.settings:
            run.holding = "sliders"
        elif arrows == "marker" and run.marker_purpose:
            marker.hand_over(run)

    @property
    def feedback(self) -> str:
        """A hint, or the reply to an answer, which begins with that answer."""
        reply = self.sitting.reply
        if self._is_outdated:
            return wording.outdated(reply)
        judged = reply and self.sitting.tone in ("right", "wrong")
        return f"{self._said} {reply}".strip() if judged else reply

    @property
    def tone(self) -> Tone:
        return "hint" if self._is_outdated else self.sitting.tone

    @property
    def _is_outdated(self) -> bool:
        """Whether the reply tells of a missed goal, and the machine has been changed since."""
        is_a_miss = self.sitting.reply.startswith(wording.NOT_YET) and self.sitting.tone == "wrong"
        return is_a_miss and self._machine_as_answer != self._checked

    @property
    def _machine_as_answer(self) -> Attempt | None:
        if self.run and isinstance(self.page.question, Goal | Build):
            with contextlib.suppress(InputError):
                return from_machine(self.page, self.run.setup, self.run.place)
        return None

    @property
    def words(self) -> str:
        """All that the page has said so far."""
        question = wording.question_rows(self.page, wording.WIDTH)
        return " ".join([self.page.filled(self.page.source.text), *question, self.feedback])

    def note_place(self) -> None:
        """Put the machine and all that is half typed into the sitting, which saves them."""
        draft = self.sitting.draft
        draft.clear()
        if self.run:
            self.sitting.keep(self.run.setup, self.run.place)
            draft.update(self.run.draft)
        if self.walking:
            draft.update(self.walking.draft)
        if self.box.text != self._given:
            draft[ANSWER] = self.box.text

    @property
    def _given(self) -> str:
        """A written answer stays in its box after it is sent, so that it can be revised."""
        sent = [attempt.text for attempt in self.sitting.attempts if not attempt.skipped]
        return sent[-1] if sent and isinstance(self.page.question, Written) else ""

    @property
    def _skipped(self) -> bool:
        return any(attempt.skipped for attempt in self.sitting.attempts)

    # The keyboard

    @property
    def has_box(self) -> bool:
        question = self.page.question
        if isinstance(question, NumberQuestion | ShortText | ChoiceQuestion) and not isinstance(
            question, Landing
        ):
            return not (self.sitting.settled or self._skipped)
        return isinstance(question, Written)

    @property
    def typing(self) -> bool:
        """Whether every printable key goes into the box. For a choice, its first key decides."""
        begun = bool(self.box.text) or not isinstance(self.page.question, ChoiceQuestion)
        return self.has_box and begun and not self.handed_over

    @property
    def wants_a_number(self) -> bool:
        return isinstance(self.page.question, NumberQuestion)

    @property
    def feeds(self) -> str:
        """The parameter that is set to what the student types, if there is one."""
        return self.page.question.feeds if isinstance(self.page.question, Written) else ""

    @property
    def letters(self) -> list[str]:
        return [letter for letter, _ in wording.lettered(self.page)]

    def takes(self, key: str, is_command: bool) -> bool:
        """Whether this printable key belongs to the answer."""
        if not self.has_box:
            return False
        if self.handed_over:
            return (key.isdigit() or (key == "." and self.wants_a_number)) and not is_command
        return self.typing or not is_command or self._begins_an_option(key)

    def _begins_an_option(self, key: str) -> bool:
        """An option is typed by its letter, or in full if it is a name or a number."""
        texts = [text for _, text in wording.lettered(self.page)]
        in_full = not key.islower() and any(text.startswith(key) for text in texts)
        return in_full or key.lower() in self.letters

    def type(self, text: str) -> None:
        self.handed_over = False
        self.box.type(text)

    def hand_over(self) -> None:
        self.handed_over = not self.handed_over

    # Commands

    @property
    def goes_on(self) -> bool:
        """Whether Enter turns the page."""
        question = self.page.question
        if self.walking:
            return not self.walking.under_way
        if isinstance(question, Landing):
            return bool(self.sitting.attempts)
        if self.sitting.withheld and not isinstance(question, Written):
            return self._stands_as_answered
        if isinstance(question, Goal | Build):
            return self.sitting.settled
        if isinstance(question, Written):
            return self.box.text.strip() == self._given and bool(self.sitting.attempts)
        return not self.has_box

    @property
    def needs_playing(self) -> bool:
        """Whether the question is about a run that is too long to take a step at a time."""
        question = self.page.question
        return isinstance(question, Mend) or (isinstance(question, Goal) and not question.vary)

    @property
    def _stands_as_answered(self) -> bool:
        """Whether the student has answered a question of homework, and changed nothing since."""
        last = [each.untimed for each in self.sitting.attempts[-1:]]
        if self.has_box or self.run is None:
            return bool(last) and not self.box.text.strip()
        try:
            return last == [from_machine(self.page, self.run.setup, self.run.place)]
        except InputError:
            return False

    def enter(self) -> None:
        question, typed = self.page.question, self.box.text.strip()
        if self.goes_on:
            self.read_on(1)
        elif self.walking:
            self.walking.enter()
        elif self.guessing and isinstance(question, Landing):
            self.guessing.enter()
        elif isinstance(question, Several) and not self.handed_over:
            self._choose_several(question, typed)
        elif isinstance(question, ChoiceQuestion) and not (typed or isinstance(question, Several)):
            self.outbox.dialog = ChooseOption(wording.lettered(self.page), self._choose)
        elif self.handed_over:
            self.handed_over = False
        elif isinstance(question, ChoiceQuestion):
            self._choose(self._option_meant(typed))
        elif self.run and typed and self.feeds:
            self.run.redo({self.feeds: typed}, step=max(self.run.place, self.page.source.step))
            self._answer(Attempt(typed))
            self.box.selected = True  # so that the next try takes its place
        elif isinstance(question, NumberQuestion | ShortText | Written):
            if typed:
                self._answer(Attempt(typed))
        elif self.run and isinstance(question, Mend):
            self._check_mended(question, self.run)
        elif self.run:
            self.run.player.pause()
            self._answer(from_machine(self.page, self.run.setup, self.run.place))

    def _check_mended(self, question: Mend, run: Run) -> None:
        """The causes are listed only once the run is mended, since one of them names the fault."""
        attempt = from_machine(self.page, run.setup, run.place)
        if question.at != "here":  # the student sees what is being judged
            run.seek(question.steps if question.at == "end" else question.at)
        mended = False
        with contextlib.suppress(InputError):  # the verdict will say why
            mended = bool(question.cause) and not still_broken(self.page, question, attempt)
        if not mended:
            self._answer(attempt)
            return
        items = [
            Item(
                self.page.filled(cause.text),
                "",
                partial(self._answer, structs.replace(attempt, picked=(cause.text,))),
            )
            for cause in question.cause
        ]
        self.sitting.reply = ""  # it was about an earlier try
        self.outbox.dialog = Choose("That mends it. What was wrong?", items, over_page=True)

    def _choose_several(self, question: Several, typed: str) -> None:
        letters = set(re.sub(r"\band\b|[\W_]", "", typed.lower()))
        if not letters or not letters <= set(self.letters):
            self.box.selected = bool(typed)
            raise InputError(f"Type each letter that applies, from a to {self.letters[-1]}.")
        options = zip(self.letters, question.option, strict=True)
        self._answer(Attempt(picked=tuple(each.text for at, each in options if at in letters)))

    def _option_meant(self, typed: str) -> int:
        options = wording.lettered(self.page)
        for place, (letter, _) in enumerate(options):
            if typed.strip("().").lower() == letter:
                return place
        for place, (_, text) in enumerate(options):
            if typed.casefold() == text.casefold():
                return place
        self.box = AnswerBox()
        raise InputError(f"Type one letter, from a to {options[-1][0]}, and then Enter.")

    def _choose(self, place: int) -> None:
        if isinstance(question := self.page.question, ChoiceQuestion):
            self._answer(Attempt(question.option[place].text, place + 1))

    def _answer(self, attempt: Attempt) -> None:
        if self.refresh():
            return
        try:
            self.sitting.answer(attempt, self.run.machine if self.run else None)
        except InputError as error:
            self.box.selected = self.wants_a_number
            if self.has_box:
                raise InputError(f"Not recorded: {error}.") from error
            raise
        self.box, self.handed_over = AnswerBox(self._given), False
        if self.sitting.week and self.sitting.week.overdue:
            self.outbox.tell(self.sitting.reminder)
        self._said, self._checked = self._in_words(attempt), self._machine_as_answer
        if self.run and self.run.direction and self.sitting.answer_known:
            showing.play_prediction(self.page, self.run)
            if self.sitting.tone == "right":
                showing.play_success(self.page, self.run)
        self._show_on_picture()

    def _show_on_picture(self) -> None:
        if self.guessing:
            self.guessing.show()
        if self.walking:
            self.walking.end()
        self.note_place()

    def _in_words(self, attempt: Attempt) -> str:
        if self.walking and not self.sitting.withheld:
            return self.walking.ground.race(attempt.path)
        if isinstance(self.page.question, Several):
            options = zip(self.letters, self.page.question.option, strict=True)
            letters = [f"({letter})" for letter, each in options if each.text in attempt.picked]
            return f"You chose {', '.join(letters)}."
        if isinstance(self.page.question, Landing) and "," in attempt.text:
            return f"You said ({attempt.text})."
        if isinstance(self.page.question, ChoiceQuestion):
            return f"You chose ({self.letters[attempt.number - 1]})."
        if isinstance(self.page.question, NumberQuestion | ShortText):
            return f"You said {clip(attempt.text, 30).rstrip('.')}."
        if attempt.number and (fed := dict(attempt.values).get("input")):
            return f"You gave it {clip(', '.join(fed.split()[: attempt.number]), 40)}."
        return ""

    def read_on(self, by: int) -> None:
        """Scroll a long page or, at its end, turn it."""
        if self.scroll.page(by):
            return
        if self._from_recap and by == 1:
            self.sitting.finished = True
        else:
            self.turn(by)

    def turn(self, by: int) -> None:
        self.refresh()
        if self.run:
            self.run.before_replacing()
        if self.sitting.turn(by):
            self._from_recap = False
            self._open_page()

    def come_back_to(self, number: int) -> None:
        """Go from the recap to a question, with fresh numbers if it has any."""
        self.turn(number - self.page.number)
        self._from_recap = True
        if self.sitting.offers_fresh_numbers and not self.box.text:
            self.draw_afresh()

    def draw_afresh(self) -> None:
        if self.run:
            self.run.before_replacing()
        self.sitting.draw_afresh()
        self._open_page()
        self.note_place()
        self.sitting.save()
        self.outbox.tell("Here are fresh numbers. They can earn the mark.", good_news=True)

    def hint(self) -> None:
        self.sitting.hint()

    def skip(self) -> None:
        if self.sitting.settled or self._skipped or self.sitting.withheld:
            self.sitting.skip()
        elif self.sitting.would_have_fresh_numbers:
            self.outbox.confirm("See the answer, then try fresh numbers?", self.sitting.skip)
        else:
            self.outbox.confirm("Skip it, and give up its mark?", self._give_up)

    def _give_up(self) -> None:
        self.sitting.skip()
        if self.run and isinstance(self.page.question, Landing):
            showing.play_prediction(self.page, self.run)
        self._show_on_picture()

    def swap(self) -> None:
        self.prefers_working = not self.prefers_working

    def restore(self) -> None:
        if self.walking:
            self.walking.restart()
        elif self.run and self.page.setup:
            self.run.replace(self.page.setup, self.page.source.step)

    def refresh(self) -> bool:
        """Take up a lesson that the teacher has swapped. Returns whether this page changed."""
        self.note_place()
        withheld = self.sitting.withheld
        if not self.sitting.refresh():
            return False
        if self.sitting.page.is_same_as(self.page):
            self.page = self.sitting.page
            return False
        self.outbox.if_confirmed = None
        self._open_page()
        if withheld and not self.sitting.withheld:
            self.outbox.tell("Your teacher has released this homework, with its answers.")
        else:
            self.outbox.tell("Your teacher has just changed this page. Please read it again.")
        return True
