import shutil

import pytest

from mltui.lessons.authoring import TEMPLATE


@pytest.fixture
def lesson(tmp_path):
    """The lesson that `author new` writes, which has every kind of question."""
    return shutil.copy(TEMPLATE, tmp_path / "mine.toml")
