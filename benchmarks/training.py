"""A training step beside PyTorch's, in processor time.

Both sides run the same model from the same weights, on one thread, and draw the same batches. Their
losses are compared before anything is timed. PyTorch is optional: pip install torch.
"""

import math
import statistics
import time
from importlib.util import find_spec
from itertools import islice

from benchmarks.common import report
from mltui import Setup
from mltui.maths.memories import MEMORIES

ROUNDS, STEPS = 15, 15


def installed(peer):
    if find_spec(peer) is None:
        report(f"beside {peer}", "skipped, since it is not installed")
    return find_spec(peer) is not None


def processor_seconds(work, *args):
    began = time.process_time()
    work(*args)
    return time.process_time() - began


def compare(name, algorithm, their_steps, target=0):
    """Report the median over several rounds, which the two sides take in turn."""
    losses = list(islice(their_steps, 5))
    state, _ = algorithm.advance(algorithm.start(), len(losses))
    if not math.isclose(losses[-1], state.last_loss, rel_tol=1e-3):
        raise RuntimeError(f"{name}: the other model is not the same, since the losses differ")
    ours, theirs = [], []
    for _ in range(ROUNDS):
        began = time.process_time()
        state, _ = algorithm.advance(state, STEPS)
        ours.append(time.process_time() - began)
        theirs.append(processor_seconds(list, islice(their_steps, STEPS)))
    ratio = statistics.median(b / a for a, b in zip(ours, theirs, strict=True))
    times = [1e3 * statistics.median(each) / STEPS for each in (ours, theirs)]
    report(name, "{:.3f} ms against {:.3f}: {:.2f}x as fast".format(*times, ratio), ratio >= target)


def main():
    if installed("torch"):
        from benchmarks import in_torch

        for preset in "xor", "circle", "spiral":
            network = Setup.of("network", preset).algorithm
            compare(f"a step, network {preset}", network, in_torch.network_steps(network))
        for preset in "sentences", "recall":
            for kind in MEMORIES:
                language = Setup.of("language", preset, memory=kind).algorithm
                compare(f"a step, {preset} {kind}", language, in_torch.language_steps(language))
