"""A passage as a model reads it: under its headings, with table cells after their columns' names."""

from collections.abc import Iterator

import regex

from quoth.records import Block, Document, Kind
from quoth.search.passages import UNREAD, Passage, block_at, headings_above
from quoth.spans.view import Piece, View, make_view

_SECTION_NUMBER = regex.compile(
    r"((chapter|section|article|appendix|part|clause|§)\s*)?"
    r"((\d{1,3}|[A-Z](?=\.))(\.\d+)*|(?(1)\w+|[IVX]+(?=\.)))[.):]?(\s+|$)",
    regex.IGNORECASE,
)
_ITEM_NUMBER = regex.compile(r"(\d{1,3}(\.\d+)*[.)]|\(?\w\)|[-*•])\s+")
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


def _pieces(document: Document, index: int) -> Iterator[Piece]:
    text, block = document.text, document.blocks[index]
    if block.kind == Kind.TABLE_ROW:
        cells, names = _cells(text, block), _column_names(document, index)
        if len(cells) == len(names):
            for column, ((start, end), name) in enumerate(zip(cells, names, strict=True)):
                yield Piece(start, end, label=name, follows_on=column > 0)
            return
    pattern = {Kind.HEADING: _SECTION_NUMBER, Kind.LIST_ITEM: _ITEM_NUMBER}.get(block.kind)
    number = pattern and pattern.match(text, block.start, block.end)
    if number:
        yield Piece(block.start, number.end(), quotable=False)
    yield Piece(number.end() if number else block.start, block.end)


def passage_view(document: Document, passage: Passage, name: str = "") -> View:
    """The passage after its document's `name` and its headings. Section numbers cannot be quoted."""
    pieces: list[Piece] = []
    previous = ""
    for index in range(block_at(document, passage.start), block_at(document, passage.end - 1) + 1):
        block = document.blocks[index]
        text = document.text[max(block.start, passage.start) : min(block.end, passage.end)]
        if block.kind not in UNREAD and text != previous:
            previous = text
            for piece in _pieces(document, index):
                start, end = max(piece.start, passage.start), min(piece.end, passage.end)
                pieces.append(piece._replace(start=start, end=end))
    lead = [name, *headings_above(document, passage)]
    return make_view(document.text, pieces, ". ".join(filter(None, lead)))
