"""A page that asks for a run to be played gives the key and the number that it speaks of."""

import pytest

from mltui.screens import footer
from tests.support import plainly, started


def one_page(folder, page):
    (path := folder / "one.toml").write_text(f'version = 1\ntitle = "One"\n[[page]]\n{page}')
    return path


@pytest.mark.parametrize(("text", "offers"), [("Press space.", 1), ("Mind the spaces.", 0)])
def test_the_bottom_line_offers_space_if_the_page_names_it(tmp_path, text, offers):
    path = one_page(tmp_path, f'text = "{text}"\nmachine = "regression"\nview = "the_line"')
    assert footer.for_page(started(lesson=path).lesson, False).count(("space", "play")) == offers


@pytest.mark.parametrize(
    ("page", "said"),
    [
        ('machine = "regression"\nview = "the_line"\nlayers = ["line", "loss"]', "is 41."),
        ('machine = "logistic"\nview = "fit"\nlayers = ["curve", "loss"]', "is 0.693."),
        ('machine = "transformer"\nview = "samples"\nlayers = ["samples", "loss"]', "is "),
    ],
)
def test_plain_mode_gives_the_loss_that_is_written_above_a_picture(tmp_path, page, said):
    assert f"The loss {said}" in plainly([], lesson=one_page(tmp_path, f'text = "A"\n{page}'))[1]
    without = one_page(tmp_path, 'text = "A"\n' + page.replace(', "loss"', ""))
    assert "The loss is" not in plainly([], lesson=without)[1]
