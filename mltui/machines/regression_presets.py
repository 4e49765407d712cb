"""The regression experiments that come with mltui."""

from typing import Any

from mltui.machines.algorithm import Preset

HOUSES = "rooms,price\n1,3\n2,5\n3,7\n4,9\n"


def _textbook(title: str, watch: str, **values: Any) -> Preset:
    """A run of the plain update, on numbers that can be followed by hand."""
    return Preset(title, watch, **{"rows": HOUSES, "eta": 0.01, "scale": False} | values)


PRESETS = {
    "houses": _textbook(
        "four houses", "The line starts flat. Watch the misses shrink as it learns."
    ),
    "too-large": _textbook("η too large", "At η = 0.13 each update overshoots by more.", eta=0.13),
}
