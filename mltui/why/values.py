"""A variable's value in a few characters, for the code view."""

from typing import Any

from mltui.text import count, number

FEW = 6  # entries of an array that are worth writing out


def written(value: Any) -> str:
    if getattr(value, "shape", ()):
        if value.size > FEW:
            return counted(value, "number")
        entries = ", ".join(map(written, value.squeeze() if value.size > 1 else value.flat))
        return f"[{entries}]" if value.size > 1 else entries
    if isinstance(value, set | frozenset | list):
        return ", ".join(sorted(map(written, value))) or "none"
    return number(float(value)) if hasattr(value, "__float__") else str(value)


def counted(array: Any, thing: str, digits: int = 2) -> str:
    """How many entries an array has, and the first few: "16 units: 0.52, -1.3, …"."""
    entries = [number(float(each), digits) for each in array.flat[:FEW]]
    return f"{count(array.size, thing)}: {', '.join(entries)}" + (", …" if array.size > FEW else "")
