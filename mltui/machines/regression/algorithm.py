"""Linear regression by gradient descent: the loop behind nearly all machine learning.

    predict    ŷ = x·w + b                  x (n, d), w (d,), ŷ (n,)
    measure    L = mean(e²), e = ŷ - y
    gradient   ∂L/∂w = 2·mean(e·x)          ∂L/∂b = 2·mean(e)
    update     w ← w - η·∂L/∂w              b ← b - η·∂L/∂b

There are n rows, each with d features. `weights` is w with b on its end, and so is `gradient`.
"""

import numpy as np

from mltui.machines.formula import Formula
from mltui.maths.optimisers import Carried, Optimiser


def predict(weights: np.ndarray, x: np.ndarray) -> np.ndarray:
    w = weights[:-1]  # what one more of a feature adds to the prediction
    b = weights[-1]  # the prediction when every feature is 0
    y_hat = x.dot(w) + b  # the prediction for one row
    return y_hat


def measure(weights: np.ndarray, x: np.ndarray, y: np.ndarray) -> tuple[float, np.ndarray]:
    """The mean squared error, and its gradient."""
    n = len(y)
    e = predict(weights, x) - y  # how far the prediction missed
    loss = e.dot(e) / n  # the mean of the squared errors
    gradient_w = 2 * e.dot(x) / n  # how fast the loss grows as w grows
    gradient_b = 2 * e.sum() / n  # how fast the loss grows as b grows
    return loss, np.concatenate([gradient_w, [gradient_b]])


def update(
    weights: np.ndarray, gradient: np.ndarray, optimiser: Optimiser, carried: Carried
) -> tuple[np.ndarray, Carried]:
    """One step downhill. With the plain optimiser, sgd, the move is -η·gradient."""
    carried = optimiser.step(gradient, carried)
    move = carried.move
    weights = weights + move  # the weight after the update
    return weights, carried


def measure_by(
    cost: Formula, slope: Formula, weights: np.ndarray, x: np.ndarray, y: np.ndarray
) -> tuple[float, np.ndarray]:
    """`measure` for any other loss, given what an error e costs and the slope of that cost."""
    n = len(y)
    e = predict(weights, x) - y  # how far the prediction missed
    costs = cost.over(e)  # what that miss adds to the loss
    slopes = slope.over(e)  # how fast that cost grows as the miss grows
    loss = costs.sum() / n  # the mean of the costs
    gradient_w = slopes.dot(x) / n  # how fast the loss grows as w grows
    gradient_b = slopes.sum() / n  # how fast the loss grows as b grows
    return loss, np.concatenate([gradient_w, [gradient_b]])


def penalty(weights: np.ndarray, to_w: np.ndarray, l2: float) -> tuple[float, np.ndarray]:
    """Ridge regression adds l2·Σw² to the loss. `to_w` gives w in the table's own units."""
    own_w = to_w @ weights  # w, in the table's own units
    extra_loss = l2 * (own_w @ own_w)  # the penalty on large weights
    extra_gradient = 2 * l2 * (own_w @ to_w)  # how fast the penalty grows as the weight grows
    return extra_loss, extra_gradient
