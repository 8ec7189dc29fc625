"""Reading order on a page of two columns."""

from bisect import bisect_left
from dataclasses import replace
from itertools import pairwise
from statistics import median

from quoth.documents.grid import Cell
from quoth.documents.pdf.lines import Line


def reading_order(lines: list[Line]) -> list[Line]:
    """The lines as drawn, unless two columns of prose were drawn row by row, or right first."""
    gutter = _gutter([cell for line in lines for cell in line.cells])
    if gutter is None:
        return lines
    pieces = [piece for line in lines for piece in _split(line, gutter)]
    on_right = [p.left > gutter for p in pieces if _is_prose(p.cells[0]) and not _spans(p, gutter)]
    switches = sum(a != b for a, b in pairwise(on_right))
    if switches < len(on_right) / 3 and on_right[:3] != [True] * 3:
        return lines
    # A line across both columns, such as a title, ends the columns above it.
    dividers = sorted(-piece.y for piece in pieces if _spans(piece, gutter))

    def place(line: Line) -> tuple[int, int, float]:
        side = 2 if _spans(line, gutter) else int(line.left > gutter)
        return bisect_left(dividers, -line.y), side, -line.y

    return sorted(pieces, key=place)


def _gutter(cells: list[Cell]) -> float | None:
    """The x between two columns of equal width that are mostly full lines, as a table's are not."""
    prose = [cell for cell in cells if _is_prose(cell)]
    if len(prose) < 6:
        return None
    middle = (min(cell.left for cell in prose) + max(cell.right for cell in prose)) / 2
    starts = [cell.left for cell in prose if cell.left > 0.9 * middle]
    if len(starts) < 3:
        return None
    gutter = median(starts) - 0.04 * middle
    sides = [c for c in cells if c.right < gutter], [c for c in cells if c.left > gutter]
    widths = [max((cell.right - cell.left for cell in side), default=0) for side in sides]
    if min(widths) < 0.7 * max(widths):
        return None
    for side, width in zip(sides, widths, strict=True):
        full = [c for c in side if _is_prose(c) and c.right - c.left > 0.75 * width]
        # Lines of prose start in the middle of a sentence, and the cells of a table do not.
        if (
            len(full) < max(2, len(side) / 2)
            or sum(c.text[0].islower() for c in full) < len(full) / 4
        ):
            return None
    return gutter


def _is_prose(cell: Cell) -> bool:
    return cell.text.count(" ") >= 3


def _spans(line: Line, gutter: float) -> bool:
    return line.left <= gutter <= line.right


def _split(line: Line, gutter: float) -> list[Line]:
    left = [cell for cell in line.cells if cell.right < gutter]
    right = [cell for cell in line.cells if cell.left > gutter]
    if left and right and len(left) + len(right) == len(line.cells):
        return [replace(line, cells=left), replace(line, cells=right)]
    return [line]
