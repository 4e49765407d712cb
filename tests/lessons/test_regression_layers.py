"""Regression's pictures keep back what a page has not named, on the screen and in plain mode."""

import pytest

from tests.support import opened, plainly

# The figures are for houses of 1 to 4 rooms, sold for 3, 5, 7 and 9, and the line 0·x + 1.
CASES = [
    ("three_guesses", "lookup", "lookup says: no answer", "mean says"),
    ("three_guesses", "mean", "mean says: 6", "lookup says"),
    ("three_guesses", "data", "price", "says"),
    ("nudging", "chord", "-22.5", "tangent"),
    ("nudging", "slope", "tangent", "-22.5"),
    ("landscape", "ground", "loss", "slope"),
    ("the_line", "line", "price", "predicted"),
    ("cliff", "swings", "0.85", "Hessian"),
]


def page_showing(folder, view, layer):
    path = folder / "mine.toml"
    path.write_text(
        'version = 1\ntitle = "Mine"\n[[page]]\ntext = "Look."\nmachine = "regression"\n'
        f'preset = "nudging"\nview = "{view}"\nlayers = ["{layer}"]\n',
        encoding="utf-8",
    )
    return path


@pytest.mark.parametrize(("view", "layer", "shown", "hidden"), CASES)
async def test_the_screen_shows_only_the_named_layer(tmp_path, view, layer, shown, hidden):
    async with opened(lesson=page_showing(tmp_path, view, layer)) as student:
        assert shown in student.text and hidden not in student.text


@pytest.mark.parametrize(("view", "layer", "shown", "hidden"), CASES)
def test_plain_mode_describes_only_the_named_layer(tmp_path, view, layer, shown, hidden):
    _, printed = plainly([], lesson=page_showing(tmp_path, view, layer))
    assert shown in printed and hidden not in printed
