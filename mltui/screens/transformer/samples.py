"""What a transformer can do so far: texts that it writes, or unseen lists that it sorts."""

from collections.abc import Iterable

from mltui.machines.texts.working import shortened
from mltui.machines.training import Training
from mltui.machines.transformer import Transformer, inside
from mltui.screens.transformer.odds import draw_bar
from mltui.screens.widgets import fills
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.text import clip, columns, number

MOST_SAMPLES, DESCRIBED = 36, 4
LONGEST_SAMPLE = 100  # tokens: each is a whole pass through the model
LARGE_MODEL = 50_000  # weights, beyond which a screen full of samples would make every key slow
LIST_WIDTH = 38  # two lists of six letters, an arrow and a verdict
SHORT, FEW_WORDS = 17, 10  # lines of so few characters, or words, are set in columns
LINE_OF_WORDS = 46  # columns
WHOLE = "│100%"  # where a full bar would end


def _texts(model: Transformer, state: Training, count: int, width: int) -> tuple[str, list[str]]:
    """The opening, and what it writes after that."""
    task = model.task
    opening = shortened(model.opening, 24) + task.between if model.opening else ""
    length = min(width - columns(opening), LONGEST_SAMPLE)
    samples = model.samples(state, count, length // 4 if task.in_words else length)
    texts = [sample.removesuffix("¶").rstrip() for sample in samples]
    return opening, [text or "(ends at once)" for text in texts]


def draw_texts(canvas: Canvas, title: Canvas, model: Transformer, state: Training) -> None:
    title.line(0, 0, f"What it writes, at temperature {number(model.temperature)}")
    task = model.task
    across = 1
    if task.has_lines and task.reach <= (FEW_WORDS if task.in_words else SHORT):
        across = max(canvas.width // (LINE_OF_WORDS if task.in_words else SHORT + 2), 1)
    # A blank row at the foot keeps the last sample from the sliders.
    down = min((canvas.height - 1) // 2, MOST_SAMPLES // across, 12 if task.has_lines else 6)
    if model.layout.size > LARGE_MODEL:
        down = min(down, 2)
    apart, width = min((canvas.height - 1) // max(down, 1), 3), canvas.width // across
    opening, samples = _texts(model, state, max(across * down, 1), width)
    for n, sample in enumerate(samples):
        line = canvas.part(n % across * width, 1 + n // across * apart, width - 1)
        line.line(line.put(0, 0, opening, Ink.HERE), 0, sample)


def describe_texts(model: Transformer, state: Training) -> list[str]:
    opening, samples = _texts(model, state, DESCRIBED, 70)
    heading = f"At temperature {number(model.temperature)} it writes:"
    return [heading, *(clip(f"  {opening}{sample}", 76) for sample in samples)]


def draw_sorting(canvas: Canvas, title: Canvas, model: Transformer, state: Training) -> None:
    heading = "Lists that it has never seen, sorted by always taking its likeliest letter"
    if len(heading) > title.width:
        heading = "Unseen lists, sorted by its likeliest letters"
    title.line(0, 0, heading)
    across, down = max(canvas.width // LIST_WIDTH, 1), max((canvas.height - 2) // 2, 1)
    width = canvas.width // across
    for n, (given, answer, right) in enumerate(inside.quiz(model, state, across * down)):
        line = canvas.part(n % across * width, 1 + n // across * 2, width)
        x = line.put(_draw_letters(line, 0, model, given) + 1, 0, "→")
        x = _draw_letters(line, x + 1, model, answer) + 1
        line.put(x, 0, *(("right", Ink.GOAL) if right.all() else ("wrong", Ink.TROUBLE)))
    foot = canvas.part(0, canvas.height - 1)
    x = foot.put(0, 0, f"of all {len(model.task.held_out.tokens)} lists, wholly right:")
    foot.right(0, WHOLE, Ink.FAINT)
    draw_bar(foot.part(x + 1, 0, foot.width - x - 1 - len(WHOLE)), model.marks(state)[1])


def _draw_letters(canvas: Canvas, x: int, model: Transformer, tokens: Iterable[int]) -> int:
    """Each letter has its own colour, so a sorted list is three bands."""
    for token in tokens:
        canvas.fill(x, 0, 2, 1, fills.of_class((0, 1, 3)[token]))
        x = canvas.put(x, 0, model.task.name(token) + " ")
    return x


def describe_sorting(model: Transformer, state: Training) -> list[str]:
    lines, decode = (
        ["Lists that it never learned from, and its likeliest answers:"],
        model.task.decode,
    )
    for given, answer, right in inside.quiz(model, state, DESCRIBED):
        lines.append(f"  {decode(given)} → {decode(answer)}  {'right' if right.all() else 'wrong'}")
    total, (_, accuracy) = len(model.task.held_out.tokens), model.marks(state)
    return [*lines, f"Of all {total}, it gets {accuracy:.0%} wholly right."]
