"""What the transformer learns, and how fast beside PyTorch and JAX, in processor time.

Both are optional: pip install torch jax. For the figures on a list of names, set NAMES to the path
of names.txt from github.com/karpathy/makemore.
"""

import json
import os
import resource
import subprocess
import sys

import numpy as np

from benchmarks.common import report
from benchmarks.training import compare, installed
from mltui import Setup

STEPS, SEEDS = 1000, 20
TRACE = ["mltui", "trace", "transformer", "--last", "--format", "json"]
DESIGNS = {}, {"layers": 2, "heads": 4}, {"positions": False}, {"mask": False}, {"residual": False}


def whole_process(*module):
    """The processor time of the quickest of three runs of `python -m`, and what it printed."""
    times = []
    for _ in range(3):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        done = subprocess.run([sys.executable, "-m", *module], check=True, capture_output=True)
        times.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
    return min(times), done.stdout


def sorting():
    accuracies = []
    for seed in range(SEEDS):
        model = Setup.of("transformer", "sort", seed=seed).algorithm
        accuracies.append(model.marks(model.advance(model.start(), STEPS)[0])[1])
    good = sum(accuracy >= 0.97 for accuracy in accuracies)
    figures = f"{good} of {SEEDS} seeds; the worst is {min(accuracies):.3f}"
    report(f"sort, 0.97 or better at step {STEPS:,}", figures, good == SEEDS)


def naming(path):
    seconds, printed = whole_process(*TRACE, "--text", path)
    [last] = json.loads(printed)["steps"]
    figures = f"{last['held_out_loss']:.3f} at step {last['step']:,}, in {seconds:.2f} s"
    report("names, the held-out loss", figures, last["held_out_loss"] <= 2.2 and seconds <= 2)


def agreement(their_gradient):
    """Compare the loss and every gradient in double precision, after a little training."""
    worst = 0
    for design in DESIGNS:
        model = Setup.of("transformer", **design).algorithm
        weights = model.advance(model.start(), 20)[0].weights.astype(float)
        ours = model.loss_and_gradient(weights, model.batch_at(20))
        theirs = their_gradient(model, weights, model.batch_at(20))
        worst = max(worst, abs(np.append(*ours) - np.append(*theirs)).max())
    figures = f"differ by at most {worst:.1e}, over {len(DESIGNS)} designs"
    report("the loss and gradients, beside PyTorch's", figures, worst < 1e-9)


def beside(peer, steps_of, setups, target):
    for name, setup in setups.items():
        compare(
            f"a step of {name}, beside {peer}", setup.algorithm, steps_of(setup.algorithm), target
        )
    ours, _ = whole_process(*TRACE, "sort")
    theirs, _ = whole_process(f"benchmarks.in_{peer}", str(STEPS))
    figures = f"{ours:.2f} s against {theirs:.2f}: {theirs / ours:.1f}x as fast"
    report(f"the whole run of sort, beside {peer}", figures, theirs >= 2 * ours)


def main():
    setups = {preset: Setup.of("transformer", preset) for preset in ("sentences", "sort")}
    sorting()
    if path := os.environ.get("NAMES"):
        setups["names"] = Setup.of("transformer", text=path)
        naming(path)
    else:
        report("names", "skipped, since NAMES is not set")
    if installed("torch"):
        from benchmarks import in_torch

        agreement(in_torch.transformer_gradient)
        beside("torch", in_torch.transformer_steps, setups, target=1.5)
    if installed("jax"):
        from benchmarks import in_jax

        beside("jax", in_jax.transformer_steps, setups, target=0)
