"""From offsets to quotes: their place in the document, and the excerpt around them."""

from bisect import bisect_right
from typing import Any

from quoth.records import Answer, Block, Document, Kind, Quote
from quoth.search.passages import UNREAD, Passage, block_at, heading_text
from quoth.search.sentences import sentences

LONGEST_EXCERPT = 1500
_RUNS = (Kind.LIST_ITEM, Kind.CODE, Kind.TABLE_HEADER, Kind.TABLE_ROW)


def _place(document: Document, start: int, end: int, heading: int) -> dict[str, Any]:
    text = document.text
    page = bisect_right(document.page_starts, start) or None
    label = document.page_labels[page - 1] if page and document.page_labels else None
    line_ends = (
        text.count("\n", 0, start) + text.count("\r", 0, start) - text.count("\r\n", 0, start)
    )
    return {
        "text": text[start:end],
        "source": document.source,
        "start": start,
        "end": end,
        "page": page,
        "page_label": label if label and label != str(page) else None,
        "line": line_ends + 1,
        "section": heading_text(document, heading) or None,
    }


def quote_passage(document: Document, passage: Passage) -> Quote:
    """A whole passage, with its place."""
    return Quote(**_place(document, passage.start, passage.end, passage.heading))


def sentence_around(text: str, block: Block, start: int, end: int) -> tuple[int, int]:
    low, high = max(block.start, start - LONGEST_EXCERPT), min(block.end, end + LONGEST_EXCERPT)
    if block.kind in (Kind.PARAGRAPH, Kind.LIST_ITEM):
        touched = [(a, b) for a, b in sentences(text, low, high) if a < end and b > start]
        low, high = min(touched[0][0], start), max(touched[-1][1], end)
    if high - low > LONGEST_EXCERPT:  # no sentence ends near: show the words on either side
        reach = LONGEST_EXCERPT // 6
        low = max(low, text.find(" ", max(start - reach, 0), start) + 1 or start)
        high = min(high, max(text.rfind(" ", end, end + reach), end))
    return low, high


def _blocks_around(document: Document, index: int) -> tuple[int, int]:
    """A block with what belongs to it: its list or code, and the paragraph that leads into them."""
    blocks, text = document.blocks, document.text
    own = blocks[index]
    low, high = own.start, own.end

    def is_open(block: Block) -> bool:
        return block.kind in (*_RUNS, Kind.HEADING) or text[block.end - 1] not in ".!?"

    previous = own
    for block in (b for b in blocks[index + 1 : index + 100] if b.kind not in UNREAD):
        if previous.kind in _RUNS:  # steps go on, each with a line that leads into its code
            follows = block.kind in _RUNS or text[block.end - 1] == ":"
        else:
            follows = block.kind in _RUNS or is_open(previous) or text[block.end - 1] == ":"
        if block.kind == Kind.HEADING or not follows or block.end - low > LONGEST_EXCERPT:
            break
        high, previous = block.end, block
    previous = own
    for block in (b for b in reversed(blocks[max(index - 100, 0) : index]) if b.kind not in UNREAD):
        leads = previous.kind in _RUNS or (is_open(block) and block.kind == Kind.PARAGRAPH)
        if block.kind == Kind.HEADING or not leads or high - block.start > LONGEST_EXCERPT:
            break
        low, previous = block.start, block
    return low, high


def quote_answer(
    document: Document, passage: Passage, start: int, end: int, confidence: float, whole: bool
) -> Answer:
    """An answer, with its place. Its excerpt is its sentence or, if `whole`, all of its block."""
    index = block_at(document, start)
    low, high = _blocks_around(document, index) if whole else (start, end)
    if not whole or high - low > 2 * LONGEST_EXCERPT:
        low, high = sentence_around(document.text, document.blocks[index], start, end)
    heading = min(passage.heading, index)  # a passage may open with several headings
    return Answer(
        **_place(document, start, end, heading),
        confidence=confidence,
        excerpt=document.text[low:high],
        excerpt_start=low,
    )
