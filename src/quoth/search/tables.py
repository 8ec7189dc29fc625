"""The cells of a table row, and the cell that a question asks for by its column's name."""

import regex

from quoth.records import Block, Document, Kind
from quoth.search.passages import UNREAD, block_at
from quoth.search.terms import key_terms

_CELL = regex.compile(r"(?:\\\||[^|])*+")
_MOST_ROWS = 5000


def _cells(text: str, block: Block) -> list[tuple[int, int]]:
    start = block.start + text.startswith("|", block.start)
    cells = []
    while start < block.end:
        cell = _CELL.match(text, start, block.end)
        assert cell  # the pattern matches nothing, too
        cells.append(cell.span())
        start = cell.end() + 1
    return cells


def _column_names(document: Document, row: int) -> list[str]:
    for index in range(row - 1, max(row - _MOST_ROWS, -1), -1):
        block = document.blocks[index]
        if block.kind == Kind.TABLE_HEADER:
            return [document.text[a:b].strip()[:60] for a, b in _cells(document.text, block)]
        if block.kind not in (Kind.TABLE_ROW, *UNREAD):
            break
    return []


def named_cells(document: Document, index: int) -> list[tuple[int, int, str]]:
    """A block's cells as (start, end, column name), if it is a row that lines up with a header."""
    if document.blocks[index].kind != Kind.TABLE_ROW:
        return []
    cells, names = _cells(document.text, document.blocks[index]), _column_names(document, index)
    if len(cells) != len(names):
        return []
    return [(start, end, name) for (start, end), name in zip(cells, names, strict=True)]


def asked_cell(document: Document, offset: int, asked: list[int]) -> tuple[int, int] | None:
    """The cell to quote instead, if `offset` is in the cell by which the question picks its row.

    Readers are trained on prose. They find the row, and then often quote its first cell.
    """
    cells = named_cells(document, block_at(document, offset))
    keys = [cell for cell in cells if set(key_terms(document.text[cell[0] : cell[1]])) & set(asked)]
    if not any(start <= offset < end for start, end, _ in keys):
        return None

    def match(cell: tuple[int, int, str]) -> list[int]:
        return sorted((asked.index(t) for t in key_terms(cell[2]) if t in asked), reverse=True)

    # Of "compression ratio", the last word says what is wanted.
    others = [
        cell for cell in cells if cell not in keys and document.text[cell[0] : cell[1]].strip()
    ]
    best = max(others, key=lambda cell: (len(match(cell)), match(cell)), default=None)
    if not best or not (match(best) or len(others) == 1):
        return None
    start, end, _ = best
    text = document.text[start:end]
    return end - len(text.lstrip()), start + len(text.rstrip())
