"""Tell titles, the header and the data apart in a table's first rows."""

import re
from collections import Counter
from itertools import pairwise
from statistics import mode
from typing import NamedTuple

from mltui.errors import InputError
from mltui.readers import limits
from mltui.readers.tabular import SourceRow
from mltui.readers.tabular.numerals import is_text, is_word, numeral
from mltui.readers.text import quote

HEAD_ROWS = 200
RULER = re.compile(r"[-=:+_ ]*(---|===)[-=:+_ ]*")
UNITS = re.compile(r"\(.*\)|\[.*\]|[^\w\s]\w?|[mck]?[mgsl][23²³]?|h|min|EUR|USD|GBP|years?|sq ?ft")
YEAR = re.compile(r"(19|20)\d\d")


class TableLayout(NamedTuple):
    header: list[str]  # as written, or empty where there is none
    row_names: bool  # the header is one name short, as R writes it
    width: int
    numeric: list[int]  # the columns that hold numbers
    first: int  # the line where the data starts
    warnings: list[str]


class _DataRows(NamedTuple):
    """The rows from the first one that is plainly data."""

    rows: list[SourceRow]
    numeric: list[int]
    length: int  # cells in a usual row
    width: int  # without the empty cells that end every row
    spaced: bool  # so no cell can be empty

    def fits(self, cells: list[str]) -> bool:
        return len(cells) == self.width or (len(cells) > self.width and not self.spaced)

    def touches(self, line: int, below: int) -> bool:
        """Whether no more empty lines lie between these two than between rows of data."""
        return below - line <= min((b[0] - a[0] for a, b in pairwise(self.rows)), default=1)


def is_comment(cells: list[str]) -> bool:
    return cells[0].startswith(("# ", "#\t", "##"))


def filled(cells: list[str]) -> list[str]:
    return [cell for cell in cells if cell.strip()]


def is_data(cells: list[str], numeric: list[int]) -> bool:
    """Whether a row has numbers in most of the numeric columns, and text in none."""
    own = _pick(cells, numeric)
    return 2 * len(list(filter(numeral, own))) > len(numeric) and not any(map(is_text, own))


def find_layout(head: list[SourceRow], separator: str) -> TableLayout:
    """The layout of a table that starts with these rows."""
    limits.check_count(max((len(cells) for _, cells in head), default=0), limits.COLUMNS, "columns")
    head = [(line, [cell.strip() for cell in cells]) for line, cells in head]
    head = [row for row in head if not RULER.fullmatch("".join(row[1]))]
    rows = [row for row in head if not is_comment(row[1])]
    if not any(numeral(cell) for _, cells in rows for cell in cells):
        return _layout_of_words(rows, separator)
    body = _find_body(rows, spaced=separator.startswith(" "))
    above = rows[: len(rows) - len(body.rows)]
    header = _written_header(above, body) or _comment_header(head, body)
    warnings = []
    if not header and _is_numbered(body):
        header = body.rows[0]
    line, names = header or (0, [])
    if any(map(numeral, names)):
        warnings.append(f"line {line}: taken as the header, although it holds numbers")

    row_names = bool(names) and not body.fits(names)
    if row_names and (not _check_row_names(line, names, body) or separator == ","):
        warnings.append(f"line {line}: one name short, so the first column is taken as row labels")
    below = [row for row in rows if row[0] > line]
    start = next((row for row in below if row in body.rows[:2] or _is_entry(row, body, line)), None)
    if start is None:
        raise InputError("there are no rows of numbers below the header")
    for number, cells in above:
        beside = len(filled(cells)) == len(filled(names)) and body.touches(number, line)
        if number != line and number < start[0] and (number > line or beside):
            warnings.append(f"line {number}: {quote(' '.join(filled(cells)))} is skipped")
    width = len(names) or body.length
    if row_names:
        width += 1
    return TableLayout(names, row_names, width, body.numeric, start[0], warnings)


def _layout_of_words(rows: list[SourceRow], separator: str) -> TableLayout:
    """The layout of a table with no numbers. It is told from prose by values that come again."""
    if not rows:
        raise InputError("there is no data")
    width = mode(len(filled(cells)) for _, cells in reversed(rows))
    full = [row for row in rows if len(filled(row[1])) >= width]
    (line, names), *body = full
    values = Counter(place for _, cells in body for place in enumerate(cells) if place[1])
    if separator.startswith(" ") or width < 2 or max(values.values(), default=0) < 2:
        raise InputError("there are no rows of numbers")
    if any(values[place] for place in enumerate(names)):
        return TableLayout([], False, len(names), [], line, [])
    return TableLayout(names, False, len(names), [], line + 1, [])


def _pick(cells: list[str], columns: list[int]) -> list[str]:
    return [cells[column] for column in columns if column < len(cells)]


def _find_body(rows: list[SourceRow], spaced: bool) -> _DataRows:
    with_numbers = [row for row in rows if any(map(numeral, row[1]))]
    # From the bottom, so that a tie goes to the data and not to a title.
    usual = mode(len(cells) for _, cells in reversed(with_numbers))
    typical = [cells for _, cells in with_numbers if len(cells) == usual]
    numbers = Counter(at for cells in typical for at, cell in enumerate(cells) if numeral(cell))
    texts = Counter(at for cells in typical for at, cell in enumerate(cells) if is_text(cell))
    numeric = sorted(at for at in numbers if numbers[at] >= texts[at])
    first = next((row for row in with_numbers if is_data(row[1], numeric)), with_numbers[0])
    width = max(at + 1 for cells in typical for at, cell in enumerate(cells) if cell)
    return _DataRows(rows[rows.index(first) :], numeric, usual, usual if spaced else width, spaced)


def _written_header(above: list[SourceRow], body: _DataRows) -> SourceRow | None:
    """The likeliest row of names above the data; of several, the nearest."""
    merits = {}
    for at, (line, cells) in enumerate(above):
        # A row of the wrong width is a title, unless the data follows it directly.
        last = at == len(above) - 1 and body.touches(line, body.rows[0][0])
        if _could_name(cells, body) and (last or body.fits(cells)):
            merits[at] = _merit(cells, body)
    if not merits:
        return None
    at = max(reversed(merits), key=merits.__getitem__)
    line, cells = above[at]
    # Two full rows are names and then descriptions, but a title easily fills two columns.
    if merits.get(at - 1) == merits[at] and len(filled(cells)) > 2 and not body.spaced:
        upper_line, upper = above[at - 1]
        if upper_line == line - 1 and len(filled(upper)) == len(filled(cells)):
            return upper_line, upper
    return line, cells


def _could_name(cells: list[str], body: _DataRows) -> bool:
    if len(filled(cells)) < min(2, body.width) or not any(map(is_text, cells)):
        return False
    if not any(map(numeral, cells)):
        return True
    # Some names are numbers, as in `dose,10,20`, but one word among numbers is usually a typo.
    own = _pick(cells, body.numeric)
    values = sum(bool(numeral(cell)) and not YEAR.fullmatch(cell) for cell in own)
    return sum(map(is_word, own)) > values or (0 in body.numeric and is_word(cells[0]))


def _merit(cells: list[str], body: _DataRows) -> tuple[int, ...]:
    """The signs that a row is the header, the strongest first."""
    lacks_one = len(cells) == body.width - 1
    exact = (lacks_one or body.fits(cells)) and not filled(cells[body.length :])
    units = all(map(UNITS.fullmatch, filled(cells))) or len(set(cells)) == 1
    # An index may go unnamed, so the first column's name is not counted.
    names = filled(cells if lacks_one else cells[1 : body.width])
    numbers = any(map(numeral, cells))
    return exact, not numbers, not units, len(names), len(set(filter(is_word, names)))


def _comment_header(head: list[SourceRow], body: _DataRows) -> SourceRow | None:
    """Names in the comment just above the data, where numpy and gnuplot put them."""
    comments = [row for row in head if row[0] < body.rows[0][0] and is_comment(row[1])]
    if not comments:
        return None
    line, (first, *others) = comments[-1]
    cells = [first if first.startswith("# of ") else first.lstrip("# \t"), *others]
    return (line, cells) if len(cells) == body.width and not any(map(numeral, cells)) else None


def _is_numbered(body: _DataRows) -> bool:
    """Whether the first row is years, or pandas' 0, 1, 2, above numbers of another kind."""
    first, *others = (filled(_pick(cells, body.numeric)) for _, cells in body.rows)
    rest = [cell for cells in others for cell in cells]
    if len(first) < 2 or len(others) < 2:
        return False
    if all(map(YEAR.fullmatch, first)):
        years_below = sum(bool(YEAR.fullmatch(cell)) for cell in rest)
        return first == sorted(set(first)) and 2 * years_below < len(others)
    counts = first == [str(number) for number in range(len(first))]
    return counts and (not body.rows[0][1][0] or not any(map(str.isdigit, rest)))


def _is_entry(row: SourceRow, body: _DataRows, header_line: int) -> bool:
    """Whether a row above the plain data is data too, with a typo or missing values."""
    line, cells = row
    own = _pick(cells, body.numeric)
    if header_line:
        return not any(map(is_word, own)) or any(map(numeral, own))
    if any(map(is_word, own)):
        return body.fits(cells) and any(map(numeral, own)) and body.touches(line, body.rows[0][0])
    return body.fits(cells) and bool(filled(own))


def _check_row_names(line: int, names: list[str], body: _DataRows) -> bool:
    """Refuse a short header unless the first column could be row names. True if it plainly is."""
    labels = [cells[0] for _, cells in body.rows if len(cells) >= body.width]
    if len(names) == body.width - 1 and len(set(labels)) == len(labels):
        counted = [str(number) for number in range(len(labels) + 1)]
        if labels in (counted[:-1], counted[1:]) or all(map(is_text, labels)):
            return True
        if all(label.isdigit() or is_text(label) for label in labels):
            return False
    advice = "a name that holds a space" if body.spaced else "a number that holds a comma"
    raise InputError(
        f"line {line}: the header has {len(names)} names, but the rows have {body.width} cells; "
        f"name every column, and put quotes round {advice}"
    )
