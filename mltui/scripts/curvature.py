"""Logistic regression's Newton's steps as a script, as in machines/logistic/landscape.py.

The curvature is worked out by numpy in every library. The library finds the loss and its slopes.
"""

from typing import cast

from mltui.errors import InputError
from mltui.machines.features import NOISE
from mltui.machines.logistic import Logistic
from mltui.machines.logistic.landscape import DAMPING, ROUNDING
from mltui.scripts import tables
from mltui.scripts.libraries import Library
from mltui.scripts.loop import Problem, finding_gradient, subtracting
from mltui.scripts.rehearsal import Rehearsal
from mltui.scripts.script import function, lines, under


def is_used(run: Rehearsal) -> bool:
    """Whether the run takes Newton's steps. Raises InputError if only some of its steps are."""
    changed_at = [change.step for change in run.schedule.changes if change.step < run.steps]
    by_newton = [cast(Logistic, run.schedule.at(step)).by_newton for step in (0, *changed_at)]
    if any(by_newton) and not all(by_newton):
        raise InputError(
            "this run changes between Newton's steps and gradient descent, and a script does only"
            f" one; give a step size, such as --eta {run.algorithm.rule.eta!r}",
            "eta",
        )
    return all(by_newton)


def definitions(model: Logistic) -> list[str]:
    """The blocks that define `newton_direction`. They must come while x is still numpy's."""
    columns, penalty, penalty_curve = "(x - middle) / np.sqrt(len(x))", "", ""
    if model.l2:
        own_units = "np.diag(1 / spread)" if model.scale else "np.eye(x.shape[1])"
        penalty = f"penalty = np.sqrt({model.l2!r}) * {own_units}  # it curves the loss as rows do"
        columns = f"np.vstack([{columns}, penalty])"
        penalty_curve = "curvature += 2 * (penalty @ mixing[:-1]).T @ (penalty @ mixing[:-1])"
    mixing = lines(
        "# The curvature is found along decorrelated columns, so that near copies lose no digits.",
        f"middle = {tables.mean_of('x', model.ground.x)}",
        penalty,
        f"columns = {columns}",
        "sizes = np.linalg.norm(columns, axis=0)",
        "sizes[sizes == 0] = 1",
        "_, lengths, axes = np.linalg.svd(columns / sizes, full_matrices=False)",
        f"lengths[lengths < {NOISE!r}] = np.inf  # nothing varies along these, so no step is taken",
        "mixing = np.eye(len(sizes) + 1)",
        "mixing[:-1, :-1] = (axes.T / lengths) @ axes / sizes[:, None]",
        "mixing[-1, :-1] = -middle @ mixing[:-1, :-1]",
        "with_ones = np.column_stack([x, np.ones(len(x))])  # the ones multiply b",
        "mixed = with_ones @ mixing",
    )
    direction = function(
        "newton_direction(weights, gradient)",
        '"""The gradient divided by the curvature. Each array has w, with b on its end."""',
        "unlikely = np.exp(-abs(with_ones @ weights))",
        "bend = unlikely / (1 + unlikely) ** 2  # p * (1 - p), without rounding a p near 1",
        "curvature = (mixed.T * bend) @ mixed / len(bend)",
        penalty_curve,
        "slopes = gradient @ mixing",
        f"curvature += {DAMPING!r} * np.linalg.norm(slopes) * np.eye(len(slopes))"
        "  # keeps the step finite",
        f"return mixing @ np.linalg.pinv(curvature, {ROUNDING!r}, hermitian=True) @ slopes",
    )
    return [mixing, direction]


def training(run: Rehearsal, library: Library, problem: Problem) -> list[str]:
    def joined(w: str, b: str) -> str:
        """One numpy array, from two of the library's."""
        listed = library.listed if library.gradient else "{}"
        return f"np.append({listed.format(w)}, {listed.format(b)})"

    move_w, move_b = (library.constant.format(f"direction[{part}]") for part in (":-1", "-1"))
    step = lines(
        finding_gradient(library, problem),
        f"weights = {joined('w', 'b')}",
        f"gradient = {joined('gradient_w', 'gradient_b')}",
        "direction = newton_direction(weights, gradient)",
        f"move_w, move_b = {move_w}, {move_b}",
        f"eta, most = 1.0, {problem.call} * (1 + {ROUNDING!r})",
        under(
            f"while eta > {ROUNDING!r}"
            " and loss_of(w - eta * move_w, b - eta * move_b, x, y) > most",
            "eta /= 2  # the whole step overshoots",
        ),
        subtracting(library, {"w": "eta * move_w", "b": "eta * move_b"}),
        "report(step)",
    )
    return [run.steps_line, lines("report(0)", under("for step in range(1, steps + 1)", step))]
