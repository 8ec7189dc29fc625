"""Cutting a document into passages."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

import regex

from quoth.records import Block, Document, Kind
from quoth.search.sentences import sentences

# In characters. A passage closes once it has ENOUGH, and takes nothing that would pass MOST.
ENOUGH, MOST = 500, 1000
WHOLE = 3000
"""A text with no headings that is this short fits two windows, and is read as one passage."""
_RUN_ON, _RUN_ON_WORDS, _OVERLAP_WORDS = 1700, 240, 64

UNREAD = (Kind.CONTENTS, Kind.RUNNING)
_WORD = regex.compile(r"[\p{L}\p{N}\p{M}]++(?:[.,]\d++)*+|\S\p{M}*+")


class Passage(NamedTuple):
    """A stretch of one section."""

    start: int
    end: int
    heading: int
    """The index of the heading block that it stands under, or -1."""
    parent: int = -1
    """Likewise, of the heading above that one."""


def block_at(document: Document, offset: int) -> int:
    """The index of the last block that starts at or before `offset`, or -1."""
    return bisect_right(document.blocks, offset, key=lambda block: block.start) - 1


def _units(text: str, block: Block) -> Iterator[tuple[int, int]]:
    """A block in parts that are not to be cut. Those of an endless sentence overlap."""
    if block.end - block.start <= MOST:
        yield block.start, block.end
        return
    for start, end in sentences(text, block.start, block.end):
        if end - start <= _RUN_ON:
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
    outline = [-1, -1]  # the headings in force, outermost first
    has_body = True
    for number, block in blocks:
        is_heading = block.kind == Kind.HEADING
        if is_heading:
            while outline[-1] >= 0 and document.blocks[outline[-1]].level >= block.level:
                outline.pop()
            outline.append(number)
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
                passages[-1] = Passage(last.start, end, outline[-1], outline[-2])
            else:
                passages.append(Passage(start, end, outline[-1], outline[-2]))
            has_body = not is_heading
    return passages


def heading_text(document: Document, index: int) -> str:
    """The heading block at `index` on one line, or "" for -1."""
    if index < 0:
        return ""
    block = document.blocks[index]
    return " ".join(document.text[block.start : block.end].split())


def headings_above(document: Document, passage: Passage) -> list[str]:
    """The passage's heading and the one above that, where they are not in the passage itself."""
    return [
        heading_text(document, index)[:200]
        for index in (passage.parent, passage.heading)
        if index >= 0 and document.blocks[index].start < passage.start
    ]
