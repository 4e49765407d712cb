"""The transformer's pictures. Each is drawn and described in the file of its name."""

from typing import cast

from mltui.control import keymap, why
from mltui.control.run import Run
from mltui.control.views import Marker, Slider
from mltui.engine.machine import Machine
from mltui.machines.transformer import Transformer, inside, is_marked
from mltui.screens.base import MachineScreen
from mltui.screens.transformer import block, heads, samples, writing
from mltui.screens.widgets.canvas import Canvas
from mltui.text import number

SPAN = 200  # steps on a new plot
TITLE_COLUMNS = 46
TALL = 22  # with this many rows, the accuracy has a plot of its own
TEMPERATURE = Slider("temperature", 0.1, 3, notch=0.1, meaning="higher is more daring")


class TransformerScreen(MachineScreen[Transformer]):
    views = ("heads", "the_block", "writing", "samples", "learning")
    titles = {"heads": "where each head looks"}
    layers = {
        "heads": ("attention", "odds", "loss"),
        "the_block": ("map", "array"),
        "writing": ("scores", "odds", "draw"),
        "samples": ("samples", "loss"),
        "learning": ("loss", "held_out_loss", "accuracy"),
    }

    @property
    def _opened(self) -> inside.Insides:
        return inside.opened(self.algorithm, self.machine.state)

    def _title_row(self, canvas: Canvas) -> Canvas:
        """The part of the top row that the loss leaves free."""
        if not self.shows("loss"):
            return canvas.part(0, 0, height=1)
        return self.draw_latest(canvas, "loss", "loss", for_key=TITLE_COLUMNS)

    def usual_sliders(self) -> list[Slider]:
        return [Slider("positions"), Slider("mask"), Slider("residual")]

    def note_on_setting(self) -> str:
        """η decays, so the update uses less than was set. The note keeps its width."""
        run, used = self.run, self.machine.state.rule or self.algorithm.rule
        setting = run.chosen_setting if isinstance(run, Run) else None
        if setting and setting.param.name == "eta" and self.algorithm.decay:
            return f", now {number(used.eta):8}"
        return ""

    # Where each head looks

    def _asking(self) -> heads.Asking:
        token = int(self.marker[0]) - 1 if self.marker else self.algorithm.asking
        return heads.Asking(self.algorithm, self._opened, token)

    def draw_heads(self, canvas: Canvas) -> None:
        self._asking().draw(canvas, self._title_row(canvas), self.shows)

    def describe_heads(self) -> list[str]:
        return self._asking().describe(self.shows)

    def marker_heads(self) -> Marker:
        start, tokens = self.algorithm.asking + 1, len(self.algorithm.example)
        return Marker("choose who asks", ("token",), (start,), cells=(tokens,))

    # The block

    def _array(self) -> block.OpenArray:
        array = block.OpenArray(self.algorithm, self._opened, self.algorithm.asking)
        if self.marker:
            array.move_to(int(self.marker[1]) - 1, int(self.marker[0]) - 1)
        return array

    def draw_the_block(self, canvas: Canvas) -> None:
        self._array().draw(canvas, self.shows)

    def describe_the_block(self) -> list[str]:
        run = self.run
        can_ask = isinstance(run, Run) and keymap.offers(run, why.begin) and not run.holds_back
        return self._array().describe(self.shows, can_ask_why=can_ask)

    def sliders_the_block(self) -> list[Slider]:
        model = self.algorithm
        array = Slider("array", label="show")
        return [array, Slider("head", 1, model.heads), Slider("block", 1, model.layers)]

    def marker_the_block(self) -> Marker:
        array = self._array()
        start, cells = (array.column + 1, array.row + 1), array.values.shape[::-1]
        return Marker("choose a cell", ("column", "row"), start, cells=cells)

    # Writing

    def _writing(self) -> writing.NextToken:
        return writing.NextToken(self.algorithm, inside.written(self.algorithm, self.machine.state))

    def draw_writing(self, canvas: Canvas) -> None:
        self._writing().draw(canvas, self.shows)

    def describe_writing(self) -> list[str]:
        return self._writing().describe(self.shows)

    def sliders_writing(self) -> list[Slider]:
        return [Slider("written", 0, 40, meaning="more tokens"), TEMPERATURE]

    # Samples

    def draw_samples(self, canvas: Canvas) -> None:
        title = self._title_row(canvas)
        if self.shows("samples"):
            draw = samples.draw_sorting if self.algorithm.sort else samples.draw_texts
            draw(canvas.part(0, 1), title, self.algorithm, self.machine.state)

    def describe_samples(self) -> list[str]:
        loss = [self.describe_latest("loss", "loss")]
        if not self.shows("samples"):
            return loss
        describe = samples.describe_sorting if self.algorithm.sort else samples.describe_texts
        return describe(self.algorithm, self.machine.state) + (loss if self.shows("loss") else [])

    def sliders_samples(self) -> list[Slider]:
        return self.usual_sliders() if self.algorithm.sort else [TEMPERATURE]

    # Learning

    def curve_of(self, machine: Machine[Transformer], name: str) -> tuple[list[float], list[float]]:
        """The held-out text is marked only at some steps, and at the present one."""
        if name == "loss":
            return super().curve_of(machine, name)
        steps, values = machine.curve(name)
        marks = {n: value for n, value in zip(steps, values, strict=True) if is_marked(int(n))}
        marks[machine.index] = cast(float, machine.readings[name])
        return list(marks), list(marks.values())

    def draw_learning(self, canvas: Canvas) -> None:
        if self.shows("accuracy") and not self.shows("loss"):
            self._draw_accuracy(canvas)
            return
        if self.shows("accuracy") and canvas.height >= TALL:
            self._draw_accuracy(canvas.part(0, canvas.height * 3 // 5 + 1))
            canvas = canvas.part(0, 0, height=canvas.height * 3 // 5)
        elif self.shows("accuracy") and self.algorithm.sort:
            canvas, right = canvas.halves()
            self._draw_accuracy(right)
        state, beside = self.machine.state, []
        name = self.loss_title(f"loss {self.curve_of(self.machine, 'loss')[1][-1]:.2f}")
        if self.shows("held_out_loss"):
            name += f", held out (unseen) {self.algorithm.marks(state)[0]:.2f}"
            beside = [("held_out_loss", "held out")]
        self.draw_history(canvas, "loss", name, span=SPAN, beside=beside)

    def _draw_accuracy(self, canvas: Canvas) -> None:
        _, accuracy = self.algorithm.marks(self.machine.state)
        name = f"accuracy {accuracy:.0%}, held out"
        self.draw_history(canvas, "accuracy", name, span=SPAN, held_out=True)

    def describe_learning(self) -> list[str]:
        names = {
            "loss": self.loss_title("loss"),
            "held_out_loss": "held-out loss",
            "accuracy": "held-out accuracy",
        }
        shown = [name for name in names if self.shows(name)]
        return [line for name in shown for line in self.describe_history(name, names[name])]

    def sliders_learning(self) -> list[Slider]:
        return [Slider("eta", 0.001, 1), Slider("layers"), Slider("batch", 1, 64)]
