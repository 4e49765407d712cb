"""An .xlsx workbook to rows."""

import io
from collections.abc import Iterator, Sequence
from itertools import islice

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from mltui.errors import InputError
from mltui.readers.tabular import Row
from mltui.readers.tabular.archive import checked
from mltui.readers.tabular.header import HEAD_ROWS
from mltui.readers.tabular.numerals import numeral
from mltui.readers.text import quote, shorten

MOST_SHEETS = 10

Cells = Sequence[Sequence[object]]


def split(data: bytes) -> tuple[Iterator[Row], int, list[str]]:
    """The rows of the first sheet that has numbers, how many there are, and any warning."""
    packed = checked(data)
    try:
        cells, warnings = _first_table(packed)
    except BaseException as error:
        # A panic in calamine is not an Exception, and its class cannot be imported.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        raise InputError(f"the workbook cannot be read: {shorten(str(error), 80)}") from None
    return _rows(cells), len(cells), warnings


def _first_table(packed: io.BytesIO) -> tuple[Cells, list[str]]:
    book = CalamineWorkbook.from_filelike(packed)
    names = [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    ]
    chosen: Cells = []
    for name in names[:MOST_SHEETS]:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        cells = sheet.to_python(skip_empty_area=False)
        numbers = [
            sum(bool(numeral(cell)) for cell in row) for _, row in islice(_rows(cells), HEAD_ROWS)
        ]
        # A cover sheet may hold a number or two, but not rows of them.
        if sum(map(bool, numbers)) > 1 and (sum(numbers) > 3 or name == names[-1]):
            return cells, [f"only the sheet {quote(name)} is read"] if names[1:] else []
        chosen = chosen or cells
    return chosen, []


def _rows(cells: Cells) -> Iterator[Row]:
    for number, row in enumerate(cells, 1):
        texts = list(map(_text, row))
        if "".join(texts).strip():
            yield number, texts


def _text(value: object) -> str:
    """A cell as it would be in a CSV file, so that one reader decides what everything means."""
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        # A fourth decimal keeps a true 1.234 from looking like thousands.
        return f"{text}0" if text[-4:-3] == "." and "e" not in text else text
    return str(value).replace("\n", " ")
