"""At 80x24 nothing that a reader needs is cut short, unnamed or compared unfairly."""

import pytest

from benchmarks.frames import on_view
from mltui.screens.frame import Frame
from mltui.screens.widgets.canvas import drawn_in_margins
from tests.screens.drawing import drawn, screen_of, text_of


def shown(controller):
    return text_of(drawn_in_margins(Frame(controller).draw, 80, 24))


@pytest.mark.parametrize("prompt", ["the hungry cats in the garden eat", "hungry garden " * 3])
def test_the_block_names_its_columns_in_whole_words(prompt):
    picture = text_of(drawn(screen_of("transformer", prompt=prompt), "the_block", (78, 11)))
    headings = picture.splitlines()[1]
    assert "…" not in headings
    assert headings.count("hungry") == prompt.count("hungry")


def test_a_close_up_has_the_values_of_a_nodes_inputs_and_names_its_user():
    """n4 is 2·tanh(0.5), and n8 is tanh(-0.8)."""
    picture = text_of(drawn(screen_of("backprop", "two-layers", at=9), "graph", (78, 14)))
    for words in "0.9242", "-0.664", "n9 = n4 + n8", "0.2602", "n10 = n9 - y":
        assert words in picture


@pytest.mark.parametrize(("name", "at"), [("language", 1), ("network", 0)])
def test_the_plotted_loss_leaves_out_the_penalty(name, at):
    """So far both runs have measured the same weights, whatever the penalty is."""
    free, fined = (screen_of(name, at=at, l2=l2) for l2 in (0, 0.01))
    assert fined.machine.readings["loss"] > free.machine.readings["loss"] + 0.01
    assert fined.machine.readings.keys() == free.machine.readings.keys()
    assert fined.curve_of(fined.machine, "loss")[1] == pytest.approx(free.machine.curve("loss")[1])


def test_the_top_line_gives_the_decayed_eta_that_the_update_uses():
    controller = on_view("transformer", "heads")
    controller.run.machine.seek(11)
    text = shown(controller)
    assert "η 0.02, now 0.01982" in text  # 0.02·(1 - 0.9·10/1000)
    assert " - 0.01982(" in text


def test_recent_steps_show_all_of_a_short_tape():
    picture = text_of(drawn(screen_of("turing", "beaver-4", at=107), "recent_steps", (78, 14)))
    assert " ".join("10111111111111") in picture


def test_events_that_fit_the_window_are_not_cut_into_pages():
    picture = text_of(drawn(screen_of("fsm", "traffic-light", at=8), "table", (78, 17)))
    assert "tick  button  button" in picture
