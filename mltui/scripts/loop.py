"""The training loop of a script: its optimiser, and any changes to it in mid-run."""

import itertools
from collections.abc import Mapping, Sequence
from typing import NamedTuple, cast

from mltui.machines.training import Learner
from mltui.maths.optimisers import ADAM_KEEPS_M, ADAM_KEEPS_S, RMSPROP_KEEPS, TINY, Optimiser
from mltui.scripts.formulas import differentiating
from mltui.scripts.libraries import Library
from mltui.scripts.rehearsal import Rehearsal
from mltui.scripts.script import function, lines, under

Phases = dict[int, Optimiser]  # each optimiser, by the first step that it takes


class Problem(NamedTuple):
    """What the loop is to minimise. In numpy, the script also defines `gradient_of`."""

    function: str
    arguments: Sequence[str]
    learned: Sequence[str]  # the arguments that are updated; none, for a PyTorch `model`
    batched: bool = False  # the arguments use `rows`, which the script's `batches` deals out
    parameters: str = "model.parameters()"  # what is updated in a PyTorch model
    clipped_to: float = 0  # the greatest length of a model's gradient, if there is one
    share_of_eta: str = ""  # an expression in `step`, if η decays
    first_loss: str = ""  # the loss at step 0, if `report` is to be given each step's loss

    @property
    def call(self) -> str:
        return f"{self.function}({', '.join(self.arguments)})"


def reporting(library: Library, *body: str) -> str:
    decorator = f"@{library.untracked}" if library.untracked else ""
    return lines(decorator, function("report(step)", *body))


def subtracting(library: Library, amounts: Mapping[str, str]) -> str:
    changes = [library.subtract.format(*pair) for pair in amounts.items()]
    return under(f"with {library.untracked}", *changes) if library.untracked else lines(*changes)


def training(run: Rehearsal, library: Library, problem: Problem) -> list[str]:
    """The settings, and then the loop."""
    phases = _phases(run)
    # A library's momentum remembers gradients and mltui's remembers moves. They are the same
    # only while the settings stay as they are.
    only_eta_changes = {rule._replace(eta=0) for rule in phases.values()} == {
        (phases[1].name, 0, 0)
    }
    steady = len(phases) == 1 and not problem.share_of_eta
    if library.optimisers and (steady or only_eta_changes):
        settings, step = _by_the_library(phases, library, problem)
    else:
        settings, step = _by_hand(phases, library, problem)
    if problem.batched:
        head = "for step, rows in zip(range(1, steps + 1), batches())"
    else:
        head = "for step in range(1, steps + 1)"
    first, each = "report(0)", "report(step)"
    if problem.first_loss:
        first, each = f"report(0, {problem.first_loss})", "report(step, loss)"
    return [lines(settings, run.steps_line), lines(first, under(head, step, each))]


def _phases(run: Rehearsal) -> Phases:
    def rule_after(step: int) -> Optimiser:
        return cast(Learner, run.schedule.at(step)).rule

    phases = {1: rule_after(0)}
    for change in run.schedule.changes:
        rule = rule_after(change.step)
        if change.step < run.steps and rule != phases[max(phases)]:
            phases[change.step + 1] = rule
    return phases


def _by_the_library(phases: Phases, library: Library, problem: Problem) -> tuple[str, str]:
    name, eta, momentum = phases[1]
    weights = f"[{', '.join(problem.learned)}]" if problem.learned else problem.parameters
    options = f"lr=eta, momentum={momentum!r}" if momentum else "lr=eta"
    settings = f"eta = {eta!r}", f"optimiser = {library.optimisers[name]}({weights}, {options})"
    step = [under(f"if step == {n}", f"eta = {rule.eta!r}") for n, rule in phases.items() if n > 1]
    if step or problem.share_of_eta:
        rate = f"eta * {problem.share_of_eta}" if problem.share_of_eta else "eta"
        step.append(f'optimiser.param_groups[0]["lr"] = {rate}')
    step += ["optimiser.zero_grad()", _backward(problem), "optimiser.step()"]
    return lines(*settings), lines(*step)


def _backward(problem: Problem) -> str:
    clip = f"torch.nn.utils.clip_grad_norm_({problem.parameters}, {problem.clipped_to})"
    return lines(f"loss = {problem.call}", "loss.backward()", clip if problem.clipped_to else "")


def _by_hand(phases: Phases, library: Library, problem: Problem) -> tuple[str, str]:
    rules = list(phases.values())
    names = list(dict.fromkeys(rule.name for rule in rules))
    coasts = any(rule.momentum for rule in rules)
    settings = ["eta"]
    if coasts:
        settings.append("momentum")
    if len(names) > 1:
        settings.append("name")

    one = len(problem.learned) == 1
    zeros = "0.0" if one else f"[0.0] * {len(problem.learned) or 'len(weights)'}"
    means = []
    if "adam" in names:
        means.append("t = 0  # how many gradients have gone into the means")
        means.append(f"m = {zeros}  # a running mean of the gradient")
    if names != ["sgd"]:
        means.append(f"s = {zeros}  # a running mean of the gradient's square")

    step = []
    for (_, last), (first_step, rule) in itertools.pairwise(phases.items()):
        changed = [each for each in settings if getattr(rule, each) != getattr(last, each)]
        afresh = [line.split("  #")[0] for line in means if rule.name != last.name]
        step.append(under(f"if step == {first_step}", _assigning(rule, changed), *afresh))
    step.append(finding_gradient(library, problem))
    start = [_assigning(phases[1], settings), *means]
    if not problem.learned:
        start.insert(0, f"weights = list({problem.parameters})")
    if problem.learned and names == ["sgd"] and not coasts:
        amounts = {name: f"eta * gradient_{name}" for name in problem.learned}
        return lines(*start), lines(*step, subtracting(library, amounts))

    start.append(f"move = {zeros}  # what is taken off the weights")
    if "adam" in names:
        step.append("t += 1")
    rate, index = "eta", "" if one else "[i]"
    if problem.share_of_eta:
        rate = "rate"
        step.append(f"rate = eta * {problem.share_of_eta}")
    branches = [library.spelled(_rule(name, rate, coasts, index)) for name in names]
    if len(names) > 1:
        pairs = zip(names, branches, strict=True)
        branches = [under(f'if optimiser == "{name}"', branch) for name, branch in pairs]
    return lines(*start), lines(*step, _moving(library, problem, lines(*branches)))


def _assigning(rule: Optimiser, settings: Sequence[str]) -> str:
    texts = {
        "eta": f"eta = {rule.eta!r}",
        "momentum": f"momentum = {rule.momentum!r}",
        "name": f'optimiser = "{rule.name}"',
    }
    return lines(*(texts[each] for each in settings))


def finding_gradient(library: Library, problem: Problem) -> str:
    if not problem.learned:
        return lines("model.zero_grad()", _backward(problem))
    gradients = {name: f"gradient_{name}" for name in problem.learned}
    if library.gradient:
        return differentiating(library, problem.function, problem.arguments, gradients)
    return f"{', '.join(gradients.values())} = gradient_of({', '.join(problem.arguments)})"


def _rule(name: str, rate: str, coasts: bool, index: str) -> str:
    """The lines that turn the gradient g into a move, as in maths/optimisers.py."""
    m, s, move = (each + index for each in ("m", "s", "move"))
    repeated = f" + momentum * {move}" if coasts else ""
    if name == "sgd":
        return f"{move} = {rate} * g{repeated}"
    if name == "rmsprop":
        return lines(
            f"{s} = {RMSPROP_KEEPS} * {s} + (1 - {RMSPROP_KEEPS}) * g**2",
            f"{move} = {rate} * g / (np.sqrt({s}) + {TINY}){repeated}",
        )
    return lines(
        f"{m} = {ADAM_KEEPS_M} * {m} + (1 - {ADAM_KEEPS_M}) * g",
        f"{s} = {ADAM_KEEPS_S} * {s} + (1 - {ADAM_KEEPS_S}) * g**2",
        f"m_hat, s_hat = {m} / (1 - {ADAM_KEEPS_M}**t), {s} / (1 - {ADAM_KEEPS_S}**t)",
        f"{move} = {rate} * m_hat / (np.sqrt(s_hat) + {TINY})",
    )


def _moving(library: Library, problem: Problem, rule: str) -> str:
    """The rule, applied to each array of weights."""
    match problem.learned:
        case []:
            moved = subtracting(library, {"weight": "move[i]"})
            return under("for i, weight in enumerate(weights)", "g = weight.grad", rule, moved)
        case [name]:
            return lines(f"g = gradient_{name}", rule, subtracting(library, {name: "move"}))
    gradients = ", ".join(f"gradient_{name}" for name in problem.learned)
    moved = subtracting(library, {name: f"move[{i}]" for i, name in enumerate(problem.learned)})
    return lines(under(f"for i, g in enumerate([{gradients}])", rule), moved)
