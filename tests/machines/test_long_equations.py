"""A fitted equation has all its terms wherever there is room, and says how many it leaves out."""

import numpy as np
import pytest

from mltui.machines.working import abridged
from tests.support import opened, run

SUM = "So y = 1·a - 2·b + 3e-05·c + 4·d + 5·e - 6. It is good."


@pytest.mark.parametrize(
    ("room", "short"),
    [
        (len(SUM), SUM),
        (len(SUM) - 1, "So y = 1·a - 2·b + 3e-05·c + … 2 more - 6. It is good."),
        (50, "So y = 1·a - 2·b + … 3 more - 6. It is good."),
        (0, "So y = 1·a + … 4 more - 6. It is good."),
    ],
)
def test_a_sum_gives_up_only_the_terms_that_it_must(room, short):
    assert abridged(SUM, room) == short


def table(path, width):
    rng = np.random.default_rng(0)
    names = [f"column{n}" for n in range(width)]
    rows = np.column_stack([rng.normal(size=(300, width)).round(2), rng.integers(2, size=300)])
    np.savetxt(path, rows, "%g", ",", header=",".join([*names, "y"]), comments="")
    return names


@pytest.mark.parametrize("machine", ["regression", "logistic"])
def test_a_trace_ends_with_every_term(machine, tmp_path):
    names = table(data := tmp_path / "t.csv", 30)
    ending = run("trace", machine, "--data", data).stdout.splitlines()[-1]
    assert ending.startswith("Stopped") and all(f"·{name} " in ending for name in names)


@pytest.mark.parametrize("machine", ["regression", "logistic"])
async def test_the_screen_has_the_terms_that_fit_and_the_help_has_them_all(machine, tmp_path):
    names = table(data := tmp_path / "t.csv", 14)
    async with opened(machine, at=1000, data=str(data)) as student:
        assert "(? shows more)" in student.words and "·column2 " in student.words
        await student.press("?")
        assert all(f"·{name} " in student.words for name in names)
