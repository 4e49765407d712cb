"""What a page's machine does by itself, once its question has been answered."""

from mltui.control.run import Run
from mltui.lessons.format import Build, Goal, Mend, NumberQuestion, Walk
from mltui.lessons.page import Page

LONGEST_SHOW = 6  # seconds in which a run of known length is played, once its goal is met


def play_prediction(page: Page, run: Run) -> None:
    """Take the steps that the student has just foretold."""
    if (last := page.last_open_step) is None:
        return
    question = page.question
    step = page.steps_to(question.at) if isinstance(question, NumberQuestion) else last + 1
    if run.place < step:
        run.seek(step)


def play_success(page: Page, run: Run) -> None:
    """Play the run that has just been judged, unless the page opens on its result."""
    question, first = page.question, page.source.step
    if not isinstance(question, Goal | Build) or isinstance(question, Walk | Mend):
        return
    at = question.at if isinstance(question, Goal) else "end"
    if at == "here" or (last := question.steps if at == "end" else at) <= first:
        return
    run.seek(first)
    if at != "end":
        run.player.speed = max(run.player.speed, (last - first) // LONGEST_SHOW + 1)
    run.player.play_by_itself(None, until=last)
