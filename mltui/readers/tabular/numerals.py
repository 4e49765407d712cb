"""How one cell is spelled: as a number, as a missing value, or as text."""

import re
from functools import lru_cache
from typing import NamedTuple

LONGEST = 150  # characters in a number
ABSENT = {"", "na", "n/a", "n.a.", "nan", "-nan", "null", "<na>", "#n/a", "\\n", "?", "."}
# These are missing where a number should be, but could be the name of a class.
PLACEHOLDERS = {"-", "--", "---", "–", "—", "..", "...", "none", "missing"}
# Spreadsheets translate their errors: #DIV/0!, #¿NOMBRE?, #Н/Д, #NV, Err:502.
ERROR_CELL = re.compile(r"#[¡¿]?[\w/.]+ ?[!?]|#\w/\w|#NV|Err:\d{3}")
# Other translations, such as #SAKNAS and Fehler:502, can be told only where a number should be.
ERROR_AMONG_NUMBERS = re.compile(r"#[^\W\da-z]{2,}(/\d)?|#{3,}|[^\W\d]+ ?: ?\d{3}")

GAPS = " \u00a0\u202f\u2009'’"  # may stand between thousands whatever the decimal mark
MINUS = "−–"
UNIT = re.compile(
    r"(?:US|NZ|HK|[ACR])?\$|[€£¥₹₽₩₪₺฿%]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|[SND][EOK]K|kr|zł|Kč"
)
DASHES = ("-", "–", "—", "−")
POINT_CURRENCIES = {"$", "US$", "£", "¥", "₹"}  # where these are used, a comma groups thousands
PARTS = re.compile(
    rf"(\D*?)((?:\d|(?<![^\W\d])[.,]\d)(?:[\d.,]|[{GAPS}](?=\d))*)(?:[eE][-+]?\d+)?(\D*)", re.ASCII
)
SIGNS = {("", ""), ("+", ""), ("-", ""), ("(", ")"), *((minus, "") for minus in MINUS)}


def _digits(mark: str, group: str) -> re.Pattern[str]:
    western = rf"\d{{1,3}}([{group}{GAPS}])\d{{3}}(?:\1\d{{3}})*"
    indian = r"|\d\d?(?:,\d\d)+,\d{3}" if group == "," else ""
    return re.compile(rf"(?:\d*|{western}{indian})(?:[{mark}]\d*)?")


DIGITS = {".": _digits(".", ","), ",": _digits(",", ".")}
NINES = bytes.maketrans(b"012345678", b"999999999")
LEADING_ZERO = re.compile(r"0(?<!\d0)(?=[.,])")


class Numeral(NamedTuple):
    marks: str  # the decimal marks under which it is a number: "." or "," or both
    doubt: str  # the separator in 1,234 or 1.234, whose value depends on the mark
    unit: str  # a currency or %
    dash: bool = False  # it is `$-`, as an accountant writes 0


def shape(text: str) -> str:
    """The text with every digit a 9, so that a long column has few spellings to look at."""
    # 0,123 cannot be thousands, and four digits before the mark say the same.
    return LEADING_ZERO.sub("0000", text).encode().translate(NINES).decode()


def numeral(cell: str) -> Numeral | None:
    """How a cell, or its shape, is spelled, if it is a number."""
    return _numeral(shape(cell)) if len(cell) <= LONGEST else None


@lru_cache(maxsize=4096)
def _numeral(spelling: str) -> Numeral | None:
    parts = PARTS.fullmatch(spelling.strip(" \t"))
    if not parts:
        return _accountants_zero(spelling)
    before, digits, after = parts.groups()
    units = UNIT.findall(f"{before} {after}")
    sign = tuple(re.sub(f"[{GAPS}]", "", UNIT.sub("", side)) for side in (before, after))
    marks = "".join(mark for mark, pattern in DIGITS.items() if pattern.fullmatch(digits))
    if not marks or units[1:] or sign not in SIGNS:
        return None
    unit = "".join(units)
    doubt = "".join(mark for mark in marks if mark in digits) if len(marks) == 2 else ""
    if doubt and "e9" in spelling.lower().replace("+", "").replace("-", ""):
        return Numeral(doubt, "", unit)
    if doubt == "," and unit in POINT_CURRENCIES and unit in before:
        return Numeral(".", doubt, unit)
    return Numeral(marks, doubt, unit)


def _accountants_zero(spelling: str) -> Numeral | None:
    units = UNIT.findall(spelling)
    if len(units) == 1 and units != ["%"] and UNIT.sub("", spelling).strip() in DASHES:
        return Numeral(".,", "", units[0], dash=True)
    return None


def plain(text: str, mark: str, unit: str) -> str:
    """Numbers that have this decimal mark and unit, respelled for `float`."""
    for noise in filter(None, (unit, "," if mark == "." else ".", ")", *GAPS)):
        text = text.replace(noise, "")
    for minus in f"({MINUS}":
        text = text.replace(minus, "-")
    return text.replace(",", ".")


def is_absent(cell: str) -> bool:
    """Whether a cell has no value, in a column of any kind."""
    cell = cell.strip()
    return cell.lower() in ABSENT or bool(ERROR_CELL.fullmatch(cell))


def is_missing(cell: str) -> bool:
    """Whether a cell stands for a number that is not there."""
    cell = cell.strip()
    if is_absent(cell) or cell.lower() in PLACEHOLDERS:
        return True
    return bool(ERROR_AMONG_NUMBERS.fullmatch(cell))


def is_text(cell: str) -> bool:
    return not numeral(cell) and not is_missing(cell)


def is_word(cell: str) -> bool:
    """Whether a cell is text that does not even start like a number, as `3.l` does."""
    return is_text(cell) and not cell.lstrip(" +-.,$€£")[:1].isdigit()
