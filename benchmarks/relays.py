"""The same link under tmux and screen: seconds until a step is shown, and until play is still."""

import contextlib
import shlex
import shutil
import subprocess
import tempfile
from concurrent.futures import ProcessPoolExecutor

from benchmarks.common import MLTUI, report
from benchmarks.slowlink import RIGHT, SPACE, Terminal

RUNS = ["regression", "turing loop", "network spiral", "language"]


@contextlib.contextmanager
def under(relay, command, env=None, **link):
    """The command inside a tmux or screen of its own, as if the user had come by SSH."""
    with tempfile.TemporaryDirectory() as folder:
        if relay == "tmux":
            own = ["tmux", "-u", "-f", "/dev/null", "-S", f"{folder}/socket"]
            start, stop = [*own, "new-session", shlex.join(command)], [*own, "kill-server"]
        else:
            own = ["env", f"SCREENDIR={folder}", "screen", "-U", "-c", "/dev/null", "-S", "mltui"]
            start, stop = [*own, *command], [*own, "-X", "quit"]
        env = {"SSH_CONNECTION": "127.0.0.1 50000 127.0.0.1 22"} | (env or {})
        with Terminal(start, env=env, **link) as terminal:
            terminal.socket = f"{folder}/socket"
            try:
                yield terminal
            finally:
                subprocess.run(stop, capture_output=True)


def measure(relay, command):
    with under(relay, command, kbps=9.6, rtt=0.3) as terminal:
        terminal.wait_for("step 0", timeout=60)
        terminal.burst(quiet=1)
        step = terminal.burst(RIGHT, quiet=1).seconds
        terminal.burst(">>>", quiet=0.5)
        terminal.press(SPACE)
        terminal.run_for(5)
        return step, terminal.burst(SPACE, quiet=2, timeout=10).seconds


def main():
    with ProcessPoolExecutor(4) as pool:  # these mostly wait for the link
        trials = {
            f"{run} under {relay}": pool.submit(measure, relay, [*MLTUI, *run.split()])
            for relay in filter(shutil.which, ["tmux", "screen"])
            for run in RUNS
        }
        for name, trial in trials.items():
            step, pause = trial.result()
            report(name, f"step {step:.2f}, pause {pause:.2f}", pause <= 3)
