"""`make bench` runs the usual sections; `make bench ARGS="wire soak"` runs those named."""

import os
import platform
import subprocess
import sys
import tempfile
import time

from benchmarks.common import ROOT

USUAL = [
    "wire",
    "link",
    "relays",
    "startup",
    "keys",
    "engines",
    "files",
    "report",
    "training",
    "transformer",
    "why",
    "following",
    "crowd",
    "busy",
    "alone",
    "large",
]
ONLY_BY_NAME = ["hall", "history", "soak"]  # each of these takes a minute or more
START = """
import benchmarks.{0} as section
print("\\n== {0}:", section.__doc__.splitlines()[0], flush=True)
section.main()
"""


def succeeds(name):
    """Each section has a process of its own, so that none can slow or stop the next."""
    began = time.perf_counter()
    with tempfile.TemporaryDirectory() as state:
        env = {"OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": str(ROOT), "XDG_STATE_HOME": state}
        done = subprocess.run([sys.executable, "-c", START.format(name)], env=os.environ | env)
    print(f"-- {name} took {time.perf_counter() - began:.0f} s", flush=True)
    return done.returncode == 0


def main(names):
    if unknown := set(names) - {*USUAL, *ONLY_BY_NAME}:
        sys.exit(f"no section {min(unknown)}; choose from {' '.join(USUAL + ONLY_BY_NAME)}")
    version = platform.python_version()
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {version}", flush=True)
    began = time.perf_counter()
    failed = [name for name in names or USUAL if not succeeds(name)]
    print(f"\n{(time.perf_counter() - began) / 60:.1f} minutes in all")
    if not names:
        print(f"These run only when named: {' '.join(ONLY_BY_NAME)}")
    if failed:
        sys.exit(f"These did not finish: {' '.join(failed)}")


main(sys.argv[1:])
