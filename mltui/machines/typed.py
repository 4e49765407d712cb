"""Reads a number as people type it, and refuses text that could mean two different numbers."""

import math
import re

from mltui.errors import InputError
from mltui.text import clip

DIGITS = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)"
POWER_OF_TEN = re.compile(rf"{DIGITS}\s*e\s*[-+]?\s*\d+", re.IGNORECASE)
PERCENTAGE = re.compile(rf"^({DIGITS}) ?%$")
TIMES_TEN = re.compile(r"(?<=[\d.])\s*x\s*(?=10[\^*⁻⁰¹²³⁴-⁹])", re.IGNORECASE)

# As arithmetic, each of these has a value, but it is seldom the one that was meant.
SLIPS = {
    r"-?e[-+]\d+": "write 1e-3 for a power of ten",
    rf"(?:{DIGITS}\s*e\^[({{]?-|1\s*e\^)\d+[)}}]?": "write 4e-2 for a power of ten, or 4*e^-2",
    rf"{DIGITS}\s*[x×·]\s*10-\d+": "write 4e-2 or 4*10^-2 for a power of ten",
    r"-?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?": "leave out the comma, or write decimals with a point",
    r"-?\d+,\d+(?:e[-+]?\d+)?": "write decimals with a point",
    r".*=.*": "leave out the =",
}


def typed_number(text: str) -> float:
    """The value of text such as 0.5, 1e-4, 4 e-2, 4 x 10^-2, 20%, 1/3 or pi/2."""
    text = " ".join(text.split()).replace("−", "-").replace("–", "-")
    refusal = f'needs a number, not "{clip(text, 20)}"'
    text = PERCENTAGE.sub(r"\1e-2", text)
    try:
        value = float("".join(text.split()) if POWER_OF_TEN.fullmatch(text) else text)
    except ValueError:
        for slip, hint in SLIPS.items():
            if re.fullmatch(slip, text, re.IGNORECASE):
                raise InputError(f"{refusal}: {hint}") from None
        value = _worked_out(TIMES_TEN.sub("*", text))
    if math.isnan(value):
        raise InputError(refusal)
    return value


def _worked_out(text: str) -> float:
    from mltui.machines.formula import Formula  # needs numpy, which plain digits do not

    try:
        formula = Formula(text)
    except InputError:
        return math.nan
    return math.nan if formula.uses("x") or formula.fault(0) else formula(0)
