"""The layer's parameters, and the rows of arithmetic that they come to."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from mltui.errors import InputError
from mltui.machines.algorithm import Algorithm
from mltui.machines.layer import algorithm, binary, geometry
from mltui.machines.layer.algorithm import Affine, Passed
from mltui.machines.params import Choice, Vector, Vectors, Whole, param
from mltui.maths.operations import ACTIVATIONS
from mltui.text import count

Matrix = tuple[tuple[float, ...], ...]
MOST = 100  # inputs or outputs of a layer


class RowSum(NamedTuple):
    """One row of one layer, which is what a step works out."""

    layer: int  # these two count from 0
    row: int
    name: str  # of the result, such as y[1]
    weights: np.ndarray
    inputs: np.ndarray
    b: float
    total: float
    result: float  # the total, after any bend


class Addition(NamedTuple):
    """One of the additions that a row is made of."""

    row: RowSum
    term: int  # which of the row's terms is being added on, counting from 0
    so_far: float
    added: float


@dataclass(frozen=True)
class Layers(Algorithm[int]):
    """The state is the number of steps taken."""

    w: tuple[tuple[float, ...], ...] = param(
        ((2, 1), (-1, 1)), Vectors("row"), "the matrix W, by rows", symbol="W", subject=True
    )
    x: tuple[float, ...] = param((1, 2), Vector(), "the vector that goes in")
    b: tuple[float, ...] | None = param(None, Vector(), "what is added to each row; unset, 0")
    w2: tuple[tuple[float, ...], ...] | None = param(
        None, Vectors("row"), "the matrix of a second layer", symbol="W2"
    )
    b2: tuple[float, ...] | None = param(None, Vector(), "what the second layer adds")
    bend: str = param("none", Choice(*ACTIVATIONS), "the bend between two layers")
    addition: int = param(1, Whole(1), "which of a row's additions to open", role="shown")
    column: int | None = param(
        None,
        Whole(1, binary.WIDTHS[-1]),
        "the column to open into gates; 1 is the units; unset, one that carries",
        role="shown",
    )

    def check(self) -> None:
        _check_layer(self.w, self.b, len(self.x), "x has", ("x", "w", "b"))
        if self.w2:
            _check_layer(self.w2, self.b2, len(self.w), "the first layer gives", ("w2", "w2", "b2"))
        elif self.b2 or self.bend != "none":
            raise InputError("needs a second layer: give w2 too", "b2" if self.b2 else "bend")
        if self.addition > (most := self.most_additions):
            raise InputError(
                f"needs a number from 1 to {most:,}, one for each addition of a row", "addition"
            )

    @cached_property
    def layers(self) -> list[Affine]:
        given = [(self.w, self.b), (self.w2, self.b2)]
        return [Affine(np.array(W), np.array(b or [0.0] * len(W))) for W, b in given if W]

    @np.errstate(all="ignore")
    def through(self, x: np.ndarray) -> Passed:
        """What becomes of a vector, or of each column of x. With one layer, z, h and y are one."""
        layers = self.layers if x.ndim == 1 else [Affine(W, b[:, None]) for W, b in self.layers]
        if self.w2:
            return algorithm.two_layers(layers[0], layers[1], x, ACTIVATIONS[self.bend])
        y = algorithm.one_layer(layers[0].W, x, layers[0].b)
        return Passed(y, y, y)

    @cached_property
    def worked(self) -> Passed:
        return self.through(np.array(self.x))

    @cached_property
    def whole(self) -> Affine | None:
        """The single layer that does all of the work. With a bend there is none."""
        if not self.w2:
            return self.layers[0]
        if self.bend != "none":
            return None
        first, second = self.layers
        W, b = algorithm.merged(first, second)
        return Affine(geometry.without_rounding(W, second.W, first.W), b)

    @cached_property
    def effect(self) -> geometry.Effect | None:
        return geometry.effect_of(self.whole.W) if self.whole else None

    @cached_property
    def sums(self) -> list[RowSum]:
        z, h, y = self.worked
        stages = [("h" if self.w2 else "y", np.array(self.x), z, h), ("y", h, y, y)]
        sums = []
        for layer, (W, b) in enumerate(self.layers):
            letter, inputs, totals, results = stages[layer]
            for row in range(len(W)):
                name = f"{letter}[{row + 1}]"
                sums.append(
                    RowSum(layer, row, name, W[row], inputs, b[row], totals[row], results[row])
                )
        return sums

    @property
    def last_step(self) -> int:
        """Two layers with no bend take one step more, which merges them."""
        return len(self.sums) + 1 if self.w2 and self.whole else len(self.sums)

    @property
    def most_additions(self) -> int:
        """A row adds its products from left to right, and then b: one addition for each input."""
        return max(len(layer.W[0]) for layer in self.layers)

    def opened(self, step: int) -> Addition:
        """The chosen addition of the row that this step worked out. At step 0, of the first row."""
        row = self.sums[min(max(step, 1), len(self.sums)) - 1]
        term = min(self.addition, len(row.inputs))
        terms = np.append(row.weights * row.inputs, row.b)
        return Addition(row, term, float(terms[:term].sum()), float(terms[term]))

    @cached_property
    @np.errstate(all="ignore")
    def opened_column(self) -> int:
        """The student's choice, or else the column that carries in most rows."""
        additions = (self.opened(step + 1) for step in range(len(self.sums)))
        counts = (binary.as_counts(each.so_far, each.added) for each in additions)
        carrying = Counter(
            column
            for each in counts
            for column, adder in enumerate(binary.add_in_columns(each.a, each.b), 1)
            if adder.carry_out
        )
        return self.column or max(sorted(carrying), key=carrying.__getitem__, default=1)

    def symbols(self) -> dict[str, str]:
        return {"w": "W", "w2": "W2"}

    def chosen(self) -> dict[str, Any]:
        biases = [tuple(layer.b.tolist()) for layer in self.layers]
        return dict(zip(("b", "b2"), biases, strict=False)) | {"column": self.opened_column}


def _check_layer(
    W: Matrix, b: tuple[float, ...] | None, inputs: int, source: str, blamed: tuple[str, str, str]
) -> None:
    """`blamed` names the parameters that give the layer's input, its matrix and its b."""
    input_name, w_name, b_name = blamed
    if max(len(W), len(W[0])) > MOST:
        raise InputError(f"can have at most {MOST} rows and {MOST} columns", w_name)
    if len(W[0]) != inputs:
        sizes = f"{source} {count(inputs, 'number')} but each row of {w_name} has {len(W[0])}"
        raise InputError(f"{sizes}; a row needs one weight for each", input_name)
    if b and len(b) != len(W):
        sizes = f"{w_name} has {count(len(W), 'row')} but {b_name} has {count(len(b), 'number')}"
        raise InputError(f"{sizes}; each row needs one", b_name)
