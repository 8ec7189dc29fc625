"""Tables: lines whose cells stand in the same columns."""

from dataclasses import replace
from statistics import mode

from quoth.documents.cues import NUMBER
from quoth.documents.grid import Cell, in_columns
from quoth.documents.pdf.lines import Line
from quoth.records import Kind

_SLACK = 2.5
"""How far apart, in points, two edges may be and still be in line."""


def merge_rows(lines: list[Line]) -> list[Line]:
    """A page's lines, with each row of a table made one line and marked."""
    result: list[Line] = []
    at = 0
    while at < len(lines):
        rows, end = _table(lines, at)
        if len(rows) < 2:
            # Trying again from each line that was absorbed would take quadratic time.
            result += lines[at:end]
        else:
            for row in rows:
                row.kind = Kind.TABLE_ROW
            rows[0].opens_table = True
            if _is_header(*rows[:2]):
                rows[0].kind = Kind.TABLE_HEADER
                _keep_empty_cells(rows)
            result += rows
        at = end
    return result


def _keep_empty_cells(rows: list[Line]) -> None:
    """Nothing is drawn for an empty cell, so the cells after it would slip under other headings."""
    width = max(len(rows[0].cells), mode(len(row.cells) for row in rows[1:]))
    columns = [
        Cell("", min(cell.left for cell in cells), max(cell.right for cell in cells))
        for cells in zip(*(row.cells for row in rows if len(row.cells) == width), strict=True)
    ]
    for row in rows:
        row.cells = in_columns(row.cells, columns)


def _table(lines: list[Line], start: int) -> tuple[list[Line], int]:
    """The rows that start at this line, and the line after them."""
    first = lines[start]
    if not _is_row(first) or (first.bold and len(first.cells) == 2 and NUMBER.match(first.text)):
        return [], start + 1
    rows = [replace(first, cells=list(first.cells))]
    for at in range(start + 1, len(lines)):
        line, row = lines[at], rows[-1]
        drop = (lines[at - 1].y - line.y) / line.size
        if line.kind is not None or drop > 3.2 or line.y > row.y + 2 * line.size:
            return rows, at
        if not _wraps(row, line, drop):
            if not _is_row(line) or not (_aligned(row, line) or _aligned(rows[0], line)):
                if at + 1 < len(lines) and _opens_row(rows[0], line, lines[at + 1 : at + 5]):
                    rows.append(replace(line, cells=list(line.cells)))
                    continue
                return rows, at
            rows.append(replace(line, cells=list(line.cells)))
    return rows, len(lines)


def _is_row(line: Line) -> bool:
    return line.kind is None and 1 < len(line.cells) <= 40 and not line.fixed_pitch


def _aligned(above: Line, below: Line) -> bool:
    """Whether a cell after the first shares its left edge, right edge or centre with one above.

    A browser centres bold headings over cells that it does not centre.
    """
    return (above.bold > below.bold and 2 < len(below.cells) <= len(above.cells)) or any(
        min(
            abs(a.left - b.left),
            abs(a.right - b.right),
            abs(a.left + a.right - b.left - b.right) / 2,
        )
        < _SLACK
        or (len(above.cells) == len(below.cells) > 2 and a.left < b.right and b.left < a.right)
        for a in above.cells[1:]
        for b in below.cells[1:]
    )


def _opens_row(header: Line, line: Line, following: list[Line]) -> bool:
    """Whether a lone cell is a row's first, wrapped: the next column then starts at its height."""
    if len(line.cells) > 1 or line.right >= header.cells[1].left:
        return False
    return any(
        other.left > line.right and abs(other.y - line.y) < 1.3 * line.size for other in following
    )


def _wraps(row: Line, line: Line, drop: float) -> bool:
    """Add a line to the row if it is more of the row's cells, or its next cell."""
    if len(row.cells) > 40 or sum(len(cell.text) for cell in row.cells) > 2000:
        return False
    if drop < 0.5 and line.left > row.right:
        row.cells += line.cells
        return True
    if drop > 1.45 or abs(line.size - row.size) > 1.1:
        return False
    first, *rest = line.cells
    columns = [at for at, cell in enumerate(row.cells) if abs(cell.left - first.left) < _SLACK]
    if not columns:
        return False
    column = columns[0]
    if column + 1 < len(row.cells) and first.right > row.cells[column + 1].left:
        return False
    if rest and (rest[0].left < row.right or column + 1 < len(row.cells)):
        return False
    if column == 0 and len(row.cells) > 1 and not first.text[0].islower():
        return False
    cell = row.cells[column]
    is_hyphenated = (
        cell.text.endswith("-") and cell.text[-2:-1].islower() and first.text[0].islower()
    )
    text = cell.text[:-1] + first.text if is_hyphenated else f"{cell.text} {first.text}"
    row.cells[column] = Cell(text, cell.left, max(cell.right, first.right))
    row.cells += rest
    return True


def _is_header(first: Line, second: Line) -> bool:
    if first.is_field:
        return False
    if first.bold != second.bold:
        return first.bold
    has_digits = [any(map(str.isdigit, row.text)) for row in (first, second)]
    return len(first.cells) > 2 and has_digits == [False, True]
