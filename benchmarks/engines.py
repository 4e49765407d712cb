"""The machines with no screen: through the Python API, and through `trace`."""

import subprocess
import sys
import time
from collections import deque

from benchmarks.common import MLTUI, command_seconds, report, seconds
from benchmarks.keys import COUNTER
from mltui import load
from mltui.machines import MACHINES
from mltui.machines.turing.presets import PALINDROME

BEAVER = "1RB1LC_1RC1RB_1RD0LE_1LA1LD_1RZ0LA"
NOT_SWEEPING = {
    "a binary counter": {"rules": COUNTER},
    "two states taking turns": {"rules": "1RB0LB_1LA0RA"},
    "a chaotic five-state machine": {"rules": "1RB0LD_1LC0RA_1RE1LB_1LA1LE_0LB0RC"},
    "a palindrome of 300": {"rules": PALINDROME, "input": "ab" * 75 + "ba" * 75},
}
SMALL_PARENT = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def bare_loop():
    """The five-state beaver, as quickly as a plain loop can run it."""
    rules = [
        [(int(row[n]), 1 if row[n + 1] == "R" else -1, ord(row[n + 2]) - 65) for n in (0, 3)]
        for row in BEAVER.split("_")
    ]
    tape, head, state, steps = [0] * 40_000, 20_000, 0, 0
    while state < 5:
        tape[head], move, state = rules[state][tape[head]]
        head += move
        steps += 1
    assert steps == 47_176_870


def beaver():
    bare = seconds(bare_loop, 1)
    ours = seconds(lambda: load("turing", "beaver-5").seek(47_176_870))
    whole = command_seconds("trace", "turing", "beaver-5", "--last")
    figures = (
        f"seek {bare / ours:.0f}x a bare loop of {bare:.1f} s; whole trace {bare / whole:.0f}x"
    )
    report("five-state beaver", figures, bare / ours >= 50 and bare / whole >= 15)
    (machine := load("turing", "beaver-5")).seek(10**9)
    back = 1000 * seconds(machine.back, 1)
    report("one step back from its end", f"{back:.1f} ms", back < 50)


def automata_lib_seconds(turing, steps):
    from automata.tm.dtm import DTM

    program, table = turing.program, {}
    for state in set(program.states) - program.halting:
        rules = {symbol: program.find(state, symbol) for symbol in turing.table.symbols}
        table[state] = {
            symbol: (
                (rule := program.rules[n]).next or state,
                rule.write or symbol,
                "LNR"[rule.move + 1],
            )
            for symbol, n in rules.items()
            if n is not None
        }
    peer = DTM(
        states={*program.states, "never"},
        input_symbols=set(turing.table.symbols[1:]),
        tape_symbols=set(turing.table.symbols),
        transitions=table,
        initial_state=program.start,
        blank_symbol=program.blank,
        final_states={*program.halting, "never"},
    )
    began = time.perf_counter()
    deque(zip(range(steps), peer.read_input_stepwise(turing.input or ""), strict=False), 0)
    return time.perf_counter() - began


def peers():
    for name, values in (NOT_SWEEPING | {"the five-state beaver": {"rules": BEAVER}}).items():
        (machine := load("turing", **values)).seek(40_000)
        ours = seconds(lambda values=values: load("turing", **values).seek(40_000))
        try:
            ratio = automata_lib_seconds(machine.algorithm, machine.index) / ours
        except ImportError:
            print("automata-lib is not installed, so that comparison is skipped")
            return
        report(f"{name}, {machine.index:,} steps", f"{ratio:.0f}x automata-lib", ratio >= 20)


def peak_mb(*args):
    """A process inherits its parent's peak, so a small parent stands between this one and it."""
    words = [sys.executable, "-c", SMALL_PARENT, *MLTUI, *map(str, args)]
    return int(subprocess.run(words, check=True, capture_output=True).stdout) / 1024


def main():
    beaver()
    peers()
    for name in MACHINES:
        opening, machine = seconds(lambda name=name: load(name)), load(name)
        seek = seconds(lambda machine=machine: machine.seek(200), 1)
        each, back = 1e6 * seek / machine.index, 1000 * seconds(machine.back, 1)
        traced = command_seconds("trace", name, "--steps", machine.index, repeats=1)
        figures = f"opens in {1000 * opening:.1f} ms, {each:.0f} µs a step, back {back:.1f} ms"
        report(f"{name}, {machine.index + 1} steps", f"{figures}, text trace {traced:.2f} s")
    for args in ["turing", "loop"], ["regression", "too-small"]:
        short, long = (
            peak_mb("trace", *args, "--format", "csv", "--steps", n) for n in (5000, 50_000)
        )
        report(
            f"trace {args[0]}, ten times the steps",
            f"{long / short:.2f}x the memory",
            long < 1.03 * short,
        )
