"""Cutting a document into passages, and the view of one that a model reads."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

import regex

from quoth.records import Block, Document, Kind
from quoth.search.sentences import sentences
from quoth.spans.view import Piece, View, make_view

# In characters. A passage closes once it has ENOUGH, and takes nothing that would pass MOST.
ENOUGH, MOST = 500, 1000
WHOLE = 1700
"""A text with no headings that is this short fits one window, and is read as one passage."""
_RUN_ON_WORDS, _OVERLAP_WORDS = 240, 64

UNREAD = (Kind.CONTENTS, Kind.RUNNING)
_WORD = regex.compile(r"[\p{L}\p{N}\p{M}]++(?:[.,]\d++)*+|\S\p{M}*+")
_SECTION_NUMBER = regex.compile(
    r"((chapter|section|article|appendix|part|clause|§)\s*)?"
    r"((\d{1,3}|[A-Z](?=\.))(\.\d+)*|(?(1)\w+|[IVX]+(?=\.)))[.):]?(\s+|$)",
    regex.IGNORECASE,
)
_ITEM_NUMBER = regex.compile(r"(\d{1,3}(\.\d+)*[.)]|\(?\w\)|[-*•])\s+")


class Passage(NamedTuple):
    """A stretch of one section."""

    start: int
    end: int
    heading: int
    """The index of the heading block that it stands under, or -1."""


def block_at(document: Document, offset: int) -> int:
    """The index of the last block that starts at or before `offset`, or -1."""
    return bisect_right(document.blocks, offset, key=lambda block: block.start) - 1


def _units(text: str, block: Block) -> Iterator[tuple[int, int]]:
    """A block in parts that are not to be cut. Those of an endless sentence overlap."""
    if block.end - block.start <= MOST:
        yield block.start, block.end
        return
    for start, end in sentences(text, block.start, block.end):
        if end - start <= WHOLE:
            yield start, end
            continue
        found = [word.span() for word in _WORD.finditer(text, start, end)]
        for first in range(0, max(len(found) - _OVERLAP_WORDS, 1), _RUN_ON_WORDS - _OVERLAP_WORDS):
            yield found[first][0], found[first : first + _RUN_ON_WORDS][-1][1]


def cut_passages(document: Document) -> list[Passage]:
    """Passages that cover all the document's readable blocks, cut at headings."""
    text = document.text
    blocks = [(n, block) for n, block in enumerate(document.blocks) if block.kind not in UNREAD]
    if not blocks:
        return []
    start, end = blocks[0][1].start, blocks[-1][1].end
    if end - start <= WHOLE and all(block.kind != Kind.HEADING for _, block in blocks):
        return [Passage(start, end, -1)]

    passages: list[Passage] = []
    heading, has_body = -1, True
    for number, block in blocks:
        is_heading = block.kind == Kind.HEADING
        heading = number if is_heading else heading
        for start, end in _units(text, block):
            last = passages[-1] if passages else None
            if last is None:
                joins = False
            elif not has_body:
                joins = last.end - last.start < ENOUGH
            else:
                leads_in = text[last.end - 1] == ":" or block.kind in (Kind.LIST_ITEM, Kind.CODE)
                wanted = last.end - last.start < ENOUGH or leads_in
                joins = not is_heading and wanted and end - last.start <= MOST
            if last and joins:
                passages[-1] = Passage(last.start, end, heading)
            else:
                passages.append(Passage(start, end, heading))
            has_body = not is_heading
    return passages


def heading_text(document: Document, index: int) -> str:
    """The heading block at `index` on one line, or "" for -1."""
    if index < 0:
        return ""
    block = document.blocks[index]
    return " ".join(document.text[block.start : block.end].split())


def _label_length(text: str, block: Block) -> int:
    pattern = {Kind.HEADING: _SECTION_NUMBER, Kind.LIST_ITEM: _ITEM_NUMBER}.get(block.kind)
    label = pattern and pattern.match(text, block.start, block.end)
    return len(label[0]) if label else 0


def passage_view(document: Document, passage: Passage, name: str = "") -> View:
    """The passage after its document's `name` and its heading. Section numbers cannot be quoted."""
    text = document.text
    pieces: list[Piece] = []
    previous_text = ""
    for block in document.blocks[
        block_at(document, passage.start) : block_at(document, passage.end - 1) + 1
    ]:
        start, end = max(block.start, passage.start), min(block.end, passage.end)
        if block.kind in UNREAD or text[start:end] == previous_text:
            continue
        body = min(block.start + _label_length(text, block), end)
        if start < body:
            pieces.append(Piece(start, body, quotable=False))
        pieces.append(Piece(max(start, body), end))
        previous_text = text[start:end]
    lead = [name] if name else []
    if passage.heading >= 0 and document.blocks[passage.heading].start < passage.start:
        lead.append(heading_text(document, passage.heading)[:200])
    return make_view(text, pieces, ". ".join(lead))
