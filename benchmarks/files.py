"""Seconds to load a table or a file of rules, and to fit the table from the command line."""

import tempfile
from pathlib import Path

from benchmarks.common import command_seconds, report, seconds, write_table
from mltui import load


def main():
    with tempfile.TemporaryDirectory() as folder:
        for rows, features in (100_000, 1), (100_000, 4), (1_000_000, 4), (1000, 500):
            path = write_table(Path(folder, "table.csv"), rows, features)
            loading = seconds(lambda path=path: load("regression", data=path), 1)
            figures = f"loads in {loading:.2f}"
            if rows <= 100_000:
                fitting = command_seconds(
                    "trace", "regression", "--data", path, "--last", repeats=1
                )
                figures += f", fits in {fitting:.2f}"
            report(
                f"{rows:,} rows by {features}", figures, loading < rows / 100_000 or features > 4
            )
        (path := Path(folder, "rules.txt")).write_text(
            "".join(f"{n} _ 1 r {n + 1}\n" for n in range(10_000))
        )
        report(
            "10,000 rules",
            f"loads and runs in {seconds(lambda: load('turing', file=path).seek(10**6), 1):.2f}",
        )
