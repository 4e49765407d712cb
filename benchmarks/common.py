"""What the sections share: commands, timers, a light terminal, and how a figure is printed."""

import fcntl
import os
import pty
import select
import signal
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path

ROOT = Path(__file__).parent.parent  # every program that is started runs the code found here
MLTUI = [str(Path(sys.executable).with_name("mltui"))]
STOCK = [sys.executable, str(Path(__file__).with_name("stock.py"))]
QUESTION = b"\x1b[6n"


def report(name, figures, met=True):
    print(f"{name:<44} {figures}{'' if met else '   MISSED'}", flush=True)


def seconds(work, repeats=5):
    """The median time that a function takes."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def run(*args):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    subprocess.run([*MLTUI, *map(str, args)], check=True, env=env, **quiet)


def command_seconds(*args, repeats=5):
    return seconds(lambda: run(*args), repeats)


class Session:
    """mltui on a local pseudo-terminal that answers at once and draws nothing.

    An emulator would use more of the two cores than the program that is being timed.
    """

    def __init__(self, *args, size=(80, 24)):
        self._home = tempfile.TemporaryDirectory()
        env = {"HOME": self._home.name, "TERM": "xterm", "LANG": "C.UTF-8"}
        env["PYTHONPATH"] = str(ROOT)
        self.pid, self.fd = pty.fork()
        if self.pid == 0:
            fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
            os.chdir(self._home.name)
            os.execve(MLTUI[0], [*MLTUI, *map(str, args)], env)
        os.set_inheritable(self.fd, False)
        self.received = bytearray()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        os.kill(self.pid, signal.SIGKILL)
        os.waitpid(self.pid, 0)
        os.close(self.fd)
        self._home.cleanup()

    def read(self):
        """Take what has been sent. Returns how many frames it completed."""
        start = max(len(self.received) - len(QUESTION) + 1, 0)
        self.received += os.read(self.fd, 1 << 16)
        frames = self.received.count(QUESTION, start)
        os.write(self.fd, b"\x1b[1;1R" * frames)
        return frames

    def frame(self, timeout=60.0):
        """Wait for the end of a frame. Returns False if none came."""
        while select.select([self.fd], [], [], timeout)[0]:
            if self.read():
                return True
        return False

    def settle(self, quiet=0.02):
        """Wait until the program has sent nothing for a while, and is asleep."""
        while self.frame(quiet) or self._status()[0] != "S":
            pass

    def opened(self):
        """Wait for the first frame that has something in it, which may end with no question."""
        while len(self.received) < 200:
            if not select.select([self.fd], [], [], 60)[0]:
                raise TimeoutError(f"the program sent only {bytes(self.received)}")
            self.read()
        return self

    def ready(self):
        self.opened().settle(0.1)
        return self

    def press(self, keys):
        """Seconds from a key to the end of the frame that follows it."""
        began = time.perf_counter()
        os.write(self.fd, keys.encode())
        if not self.frame(10):
            raise TimeoutError(f"{keys!r} changed nothing")
        return time.perf_counter() - began

    def memory_mb(self):
        lines = Path(f"/proc/{self.pid}/smaps_rollup").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith("Pss:")) / 1024

    def cpu_ticks(self):
        return sum(map(int, self._status()[11:13]))

    def _status(self):
        return Path(f"/proc/{self.pid}/stat").read_text().rsplit(")")[-1].split()


def write_table(path, rows, features, seed=0):
    """A CSV file of correlated, unscaled columns."""
    import numpy as np

    random = np.random.default_rng(seed)
    x = (random.normal(size=(rows, features)) + random.normal(size=(rows, 1))) * 30 + 100
    table = np.column_stack([x, x @ random.normal(size=features) + random.normal(size=rows) * 40])
    header = ",".join(f"c{n}" for n in range(features + 1))
    np.savetxt(path, table, "%.3f", ",", header=header, comments="")
    return path
