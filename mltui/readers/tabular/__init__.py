"""The steps from a file to numbers: rows, then a header and a grid, then columns."""

Row = tuple[int, list[str]]  # a line number, and the cells on that line
