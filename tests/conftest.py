import gc
import os
import shutil
from functools import partial
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("TEXTUAL_FPS", "500")

import pytest
from hypothesis import HealthCheck, settings

from mltui.control import courtesy, player
from mltui.control.courtesy import Courtesy
from mltui.lessons.authoring import TEMPLATE
from mltui.text import Charset

SNAPSHOTS = Path(__file__).parent / "snapshots"

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


def pytest_collection_finish():
    """Thousands of tests are in memory by now, and no collection of garbage need look at them."""
    gc.freeze()
    gc.set_threshold(10_000)


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """Each test has its own working folder and saves, and a UTF-8 terminal."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.delenv("COLUMNS", raising=False)
    # Work never gives way to the tests that run beside it.
    monkeypatch.setattr(player, "Courtesy", partial(Courtesy, cpu=lambda: 0.0))
    monkeypatch.setattr(courtesy, "queue_for_cores", lambda: 0)
    for name in "ascii", "blocks", "keeps_wide", "shades":
        monkeypatch.setattr(Charset, name, False)


@pytest.fixture
def lesson(tmp_path):
    """The lesson that `author new` writes, which has every kind of question."""
    return shutil.copy(TEMPLATE, tmp_path / "mine.toml")


@pytest.fixture
def snapshot():
    """Compares a screen with its file. UPDATE_SNAPSHOTS=1 writes the file instead."""

    def compare(name, text):
        path = SNAPSHOTS / f"{name}.txt"
        if os.environ.get("UPDATE_SNAPSHOTS"):
            path.write_text(text, encoding="utf-8")
        assert text == path.read_text(encoding="utf-8")

    return compare
