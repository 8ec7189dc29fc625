"""Which column a table's cell is in, where its row has merged or missing cells."""

from collections.abc import Sequence
from typing import NamedTuple

MOST_COLUMNS = 64
"""A wider table is left as it is: filling its gaps could take far more memory than its text."""
_MOST_REPEATED = 300
"""Characters, over all the copies of one cell."""


class Cell(NamedTuple):
    """Words that stand together, between two edges on a page or on a table's grid."""

    text: str
    left: float
    right: float


def in_columns(row: Sequence[Cell], columns: Sequence[Cell]) -> list[Cell]:
    """The row with each cell under the column that it overlaps most, and empty cells between."""
    if not len(row) < len(columns) <= MOST_COLUMNS:
        return list(row)
    placed: list[Cell] = []
    for number, cell in enumerate(row):
        free = columns[len(placed) : len(columns) - len(row) + number + 1]
        overlaps = [min(cell.right, c.right) - max(cell.left, c.left) for c in free]
        placed += [skipped._replace(text="") for skipped in free[: overlaps.index(max(overlaps))]]
        placed.append(cell)
    return placed


def spread_out(row: Sequence[Cell], columns: Sequence[Cell]) -> list[str]:
    """A grid row's text in each column. A short merged cell is in all that it covers.

    The first cell is not repeated, since it is the row's label.
    """
    placed = in_columns(row, columns)
    if not 1 < len(row) < len(columns) <= MOST_COLUMNS:
        return [cell.text for cell in placed]
    texts = [cell.text for cell in placed] + [""] * (len(columns) - len(placed))
    for cell in row[1:]:
        covered = [
            at for at, c in enumerate(columns) if cell.left <= c.left < c.right <= cell.right
        ]
        if len(cell.text) * len(covered) <= _MOST_REPEATED:
            for at in covered:
                texts[at] = texts[at] or cell.text
    return texts
