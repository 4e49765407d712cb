"""One step of a network, written out: one example forwards, and one weight's gradient backwards."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mltui.machines import updates
from mltui.machines.formula import put
from mltui.machines.network.model import Marks, Perceptron
from mltui.machines.network.units import Weight
from mltui.machines.terms import dot
from mltui.machines.training import Training
from mltui.machines.working import Equation, Line
from mltui.maths.operations import ACTIVATIONS, softmax
from mltui.maths.tape import GradientTape, Tensor
from mltui.text import clip, count, entry_name, listing, number

BOOK_DIGITS = 9  # enough to check against a worked example in print
BARELY = 1e-4  # a change of this share of the loss shows neither in its digits nor on its plot


class Stage(NamedTuple):
    """One example at one layer. The input counts as layer 0, and e is the example's loss."""

    name: str
    rule: str
    shape: str  # of the W that made it
    z: np.ndarray
    values: np.ndarray  # x, h, or for the last layer p or out
    gradient_z: np.ndarray  # ∂e/∂z
    gradient: np.ndarray  # ∂e/∂h, which for a softmax is ∂e/∂z too


class Journey(NamedTuple):
    place: int  # the example's row of the table, from 0
    answer: np.ndarray  # its class, or its targets
    loss: float
    stages: list[Stage]
    example: int  # its place in the batch, from 0
    examples: int


@np.errstate(all="ignore")
def journey(network: Perceptron, state: Training) -> Journey:
    """The chosen example of the next batch, through every layer and back."""
    rows = network.batch_at(state.step)
    n = min(network.example, len(rows.y)) - 1
    tape = GradientTape()
    x = Tensor(rows.x[n : n + 1], tape)
    layers = network.forward(network.layout.named(state.weights), x)
    loss = network.loss_of(layers, rows.y[n : n + 1])
    tape.run_backwards(loss)
    stages = [Stage("x", "", "", x.value[0], x.value[0], x.gradient[0], x.gradient[0])]
    for k, (z, h) in enumerate(layers, 1):
        name, bend, values = f"h{k}", network.activation, h.value
        if k == len(layers) and network.squared:
            name, bend = "out", network.output
        elif k == len(layers):
            name, bend, values = "p", "softmax", softmax(h.value)
        rule = f"W{k}·{stages[-1].name} + b{k}"
        rule = rule if bend == "none" else f"{bend}({rule})"
        shape = f"{network.sizes[k]}×{network.sizes[k - 1]}"
        stages.append(Stage(name, rule, shape, z.value[0], values[0], z.gradient[0], h.gradient[0]))
    place = int(network.parts.seen_rows[rows.places[n]])
    return Journey(place, rows.y[n], float(loss.value), stages, n, len(rows.y))


def name_for_why(network: Perceptron, trip: Journey, layer: int, unit: int) -> str:
    """What `why` calls the value of a unit, counted from 0. With no bend it goes by its sum."""
    stage = trip.stages[layer]
    name = stage.name
    if name == "out" and network.output == "none":
        name = "scores"
    elif layer <= len(network.hidden) and network.activation == "none":
        name = f"z{layer}"
    return entry_name(name, (trip.examples, len(stage.values)), trip.example, unit)


def _shapes(stages: list[Stage]) -> str:
    later = (f"W{k} ({s.shape}) → {s.name} ({len(s.values)})" for k, s in enumerate(stages[1:], 1))
    if len(stages) > 3:
        later = (f"W{k} ({stage.shape})" for k, stage in enumerate(stages[1:], 1))
    return " → ".join([f"x ({len(stages[0].values)})", *later])


def introduce(network: Perceptron, state: Training) -> list[Line]:
    stages = journey(network, state).stages
    rules = [f"{stage.name} = {stage.rule}" for stage in stages[1:]]
    loss = "mean(Σ(out - y)²/2)" if network.squared else "mean(-ln p of the right class)"
    if network.l2:
        loss += " + l2·ΣW²"
    digits = BOOK_DIGITS if _from_a_book(network) else 4
    learned = network.layout.size - (0 if network.learn_biases else len(network.units))
    return [
        Line("shapes", _shapes(stages)),
        Line("predict", ", ".join(rules[:-1]) or "there is no hidden layer"),
        Line("", rules[-1] + ("" if network.squared else ", the odds of each class")),
        Line("measure", Equation("L", network.marks(state).loss, None, loss, digits=digits)),
        Line("slopes", f"∂L/∂w for each of {learned:,} weights, by backpropagation"),
        *updates.meaning_of_rule(network.rule),
        Line("update", "w ← " + updates.rule_in_symbols(network.rule, "w", "∂L/∂w")),
    ]


def _from_a_book(network: Perceptron) -> bool:
    """Whether there are given weights and one example, as in a worked example in print."""
    return bool(network.weights) and len(network.samples.y) == 1


@np.errstate(all="ignore")
def explain(network: Perceptron, before: Training, after: Training) -> list[Line]:
    """The loss of the one example is e, and L is the mean of e over the batch."""
    trip, weight = journey(network, before), network.followed
    x, last, place = trip.stages[0], trip.stages[-1], network.layout.place(*weight.entry)
    # There is room for one hidden layer: that of the followed weight, or the one that feeds it.
    k = max(min(weight.layer, len(network.hidden)), 1)
    shown, book = trip.stages[k], _from_a_book(network)
    sizes = f"({shown.shape})·({len(trip.stages[k - 1].values)}) → ({len(shown.values)})"
    if network.squared:
        aim: Equation | str = Equation("y", trip.answer, digits=3)
    else:
        aim = f"class {clip(network.classes[trip.answer], 10)}"
    right = "its target" if network.squared else "y, which is 1 for the right class and else 0"
    meaning = f"how far an output is above {right}"
    miss = Equation(f"{last.name} - y", last.gradient, digits=4 if book else 2, meaning=meaning)
    return [
        Line(f"row {trip.place + 1}", aim, Equation("x", x.values, digits=3), f"W{k}: {sizes}"),
        Line(
            "forward", Equation(shown.name, shown.values, None, shown.rule, digits=6 if book else 2)
        ),
        Line(
            "measure",
            Equation(last.name, last.values, digits=6 if book else 3),
            _loss(network, trip),
        ),
        Line("back", miss, *_back(network, before, trip)),
        Line("chain", _chain(network, trip.stages, weight)),
        *updates.running_means(before, after, place),
        Line("update", _update(network, before, after, place)),
    ]


def _loss(network: Perceptron, trip: Journey) -> Equation:
    last, meaning = trip.stages[-1], "the loss of this one example"
    if not network.squared:
        working = put("-ln({})", last.values[trip.answer])
        return Equation("e", trip.loss, working, digits=3, meaning=meaning)
    squares = put("(" + " + ".join(["{}^2"] * len(last.values)) + ")/2", *last.gradient)
    digits = BOOK_DIGITS if _from_a_book(network) else 3
    return Equation("e", trip.loss, squares, "Σ(out - y)²/2", digits=digits, meaning=meaning)


def _update(network: Perceptron, before: Training, after: Training, place: int) -> Equation | str:
    is_bias = not network.followed.input
    if is_bias and not network.learn_biases:
        return f"the biases are held, so this one stays at {number(after.weights[place])}"
    gradient = "(mean(∂e/∂w) + 2·l2·w)" if network.l2 and not is_bias else "mean(∂e/∂w)"
    rule = updates.rule_in_symbols(network.rule, "w", gradient)
    update = updates.worked_update("w", before, after, place, rule)
    return replace(update, digits=BOOK_DIGITS) if _from_a_book(network) else update


def _back(network: Perceptron, state: Training, trip: Journey) -> list[Equation]:
    """A hidden unit's gradient: that of each unit above it, times the weight between the two."""
    k, unit, _ = network.followed
    if k > len(network.hidden):
        return []
    outgoing = network.layout.named(state.weights)[f"W{k + 1}"][:, unit - 1]
    working = dot(outgoing, trip.stages[k + 1].gradient_z)
    gradient, symbols = trip.stages[k].gradient[unit - 1], f"Σ(W{k + 1}·∂e/∂z{k + 1})"
    meaning = f"how fast this example's loss grows as hidden unit {unit} grows"
    return [Equation(f"∂e/∂h{k}", gradient, working, symbols, digits=2, meaning=meaning)]


def _chain(network: Perceptron, stages: list[Stage], weight: Weight) -> Equation:
    """The gradient at a unit, times the slope of its bend, times what the weight multiplies."""
    stage, below, unit = stages[weight.layer], stages[weight.layer - 1], weight.unit - 1
    factors = {f"∂e/∂z{weight.layer}": stage.gradient[unit]}
    if stage is not stages[-1] or network.squared:
        bend = network.output if stage is stages[-1] else network.activation
        name, slope = "1" if bend == "none" else f"{bend}'", _slope_of_bend(bend, stage.z[unit])
        factors = {f"∂e/∂{stage.name}": stage.gradient[unit], name: slope}
    if weight.input:
        factors[below.name] = below.values[weight.input - 1]
    working = put("*".join(["{}"] * len(factors)), *factors.values())
    gradient = float(math.prod(factors.values()))
    meaning = "how fast this example's loss grows as the weight grows"
    symbols = "·".join(factors)
    return Equation(f"∂e/∂{weight}", gradient, working, symbols, digits=3, meaning=meaning)


@np.errstate(all="ignore")
def mean_in_words(network: Perceptron, state: Training, trip: Journey) -> str:
    """Why the update does not use the slope that the working finds for one example."""
    weight, place = network.followed, network.layout.place(*network.followed.entry)
    if trip.examples == 1 or not (weight.input or network.learn_biases):
        return ""
    penalty = 2 * network.l2 * state.weights[place] if weight.input else 0
    mean = number(float(state.gradient[place] - penalty), 2)
    return f"Each row has its own ∂e/∂{weight}. The update uses their mean, {mean}."


def _slope_of_bend(activation: str, z: np.ndarray) -> float:
    tape = GradientTape()
    watched = Tensor(z, tape)
    tape.run_backwards(ACTIVATIONS[activation](watched))
    return float(watched.gradient)


def remark(network: Perceptron, before: Training, after: Training) -> str:
    old, new = network.marks(before, whole=True), network.marks(after, whole=True)
    fell = f"The loss {updates.went(old.loss, new.loss, noise=1e-14)}"
    if 1e-14 < abs(new.loss - old.loss) < BARELY * old.loss:
        fell = f"The loss is nearly level at {number(new.loss)}"
    outcome = f"{fell}, with {_right(new)}." if network.classes else f"{fell}."
    if network.off:
        return f"{outcome} {without_units(network, after)}"
    guessing = math.inf if network.squared else math.log(len(network.classes))
    if new.loss > 3 * guessing and after.step > 20 and not network.l2:
        return f"{outcome} That is far worse than guessing: try a smaller η."
    if network.held_out:
        return f"{outcome} {_on_unseen_rows(network, after)}"
    if network.classes and not new.hits.all() and after.step > 1:  # step 1 has enough that is new
        if not network.hidden:
            return f"{outcome} With no hidden layer, every border is straight."
        if network.activation == "none":
            return f"{outcome} With no bend, every border is straight."
    return outcome


def _right(marks: Marks) -> str:
    return f"{marks.hits.sum():,} of {count(marks.hits.size, 'row')} right"


def _on_unseen_rows(network: Perceptron, state: Training) -> str:
    loss, hits = network.marks(state, held_out=True)
    if not network.classes:
        return f"On the {hits.size:,} held out, it is {number(loss)}."
    right = f"{hits.sum():,} right, with a loss of {number(loss, 3)}"
    return f"Of the {hits.size:,} held out, it gets {right}."


def without_units(network: Perceptron, state: Training) -> str:
    """What the network does with some units switched off."""
    marks = network.marks(state)
    which = ("units " if network.off[1:] else "unit ") + listing(map(str, network.off), 4)
    right = f", with {_right(marks)}" if network.classes else ""
    return f"Without {which} the loss is {number(marks.loss)}{right}."
