"""The cells of a table row, and the cell that a question asks for by its column's name."""

from itertools import takewhile

import regex

from quoth.records import Block, Document, Kind
from quoth.search.passages import UNREAD, block_at
from quoth.search.terms import key_terms

_CELL = regex.compile(r"(?:\\\||[^|])*+")
_MOST_ROWS, _MOST_HEADERS = 5000, 3


def _is_boxed(text: str, block: Block) -> bool:
    """Whether a row's first bar is a border. Otherwise it ends an empty cell."""
    return text[block.start] == text[block.end - 1] == "|"


def _cells(text: str, block: Block, boxed: bool) -> list[tuple[int, int]]:
    start = block.start + (text[block.start] == "|" and (boxed or _is_boxed(text, block)))
    cells = []
    while start < block.end:
        cell = _CELL.match(text, start, block.end)
        assert cell  # the pattern matches nothing, too
        cells.append(cell.span())
        start = cell.end() + 1
    return cells


def _headers(document: Document, row: int) -> tuple[list[Block], bool]:
    """The header rows over a row, lowest first, and whether they are in one piece with it."""
    blocks, joined = document.blocks, True
    for index in range(row - 1, max(row - _MOST_ROWS, -1), -1):
        block = blocks[index]
        if block.kind not in (Kind.TABLE_ROW, Kind.TABLE_HEADER, *UNREAD):
            break
        if joined and document.text.startswith("\n\n", block.end):
            joined = False
        if block.kind == Kind.TABLE_HEADER:
            over = reversed(blocks[max(index - _MOST_HEADERS + 1, 0) : index + 1])
            return list(takewhile(lambda each: each.kind == Kind.TABLE_HEADER, over)), joined
    return [], False


def named_cells(document: Document, index: int) -> list[tuple[int, int, str]]:
    """A block's cells as (start, end, column name), if it is a row that lines up with a header.

    A row may stop short of the last columns, which are then empty. After a break, such as a new
    page, it must have them all, or it is taken for a row of another table.
    """
    text, row = document.text, document.blocks[index]
    headers, joined = _headers(document, index) if row.kind == Kind.TABLE_ROW else ([], False)
    if not headers:
        return []
    boxed = _is_boxed(text, headers[0])
    cells = _cells(text, row, boxed)
    tiers = [[text[a:b].strip()[:60] for a, b in _cells(text, each, boxed)] for each in headers]
    width = len(tiers[0])
    if not (min(2, width) if joined else width) <= len(cells) <= width:
        return []
    columns = zip(*(tier for tier in reversed(tiers) if len(tier) == width), strict=True)
    names = (" ".join(dict.fromkeys(filter(None, column))) for column in columns)
    return [(*cell, name) for cell, name in zip(cells, names, strict=False)]


def label_and_value(text: str, block: Block) -> list[tuple[int, int]]:
    """The cells of a row that has just two, or else nothing."""
    cells = _cells(text, block, boxed=False) if block.kind == Kind.TABLE_ROW else []
    return cells if len(cells) == 2 else []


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
