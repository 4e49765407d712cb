"""Words that give way to shorter ones, rather than be cut off."""

from mltui.text import columns


def fullest(room: int, *forms: str) -> str:
    """The first form that fits so many columns, or else the last."""
    return next((form for form in forms if columns(form) <= room), forms[-1])
