"""Running headers and contents lists in plain text. These are never read, so both need proof."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict

from quoth.documents import cues
from quoth.documents.textlines import Line
from quoth.records import Block, Kind

_DIGITS = re.compile(r"\d+")
_WORD = re.compile(r"\w+")


def running_lines(text: str, lines: list[Line]) -> set[int]:
    """The starts of the lines that open or close most pages, where form feeds make pages."""
    breaks = [match.start() for match in re.finditer("\f", text)]
    if len(breaks) < 3:
        return set()
    pages: defaultdict[int, list[Line]] = defaultdict(list)
    for line in lines:
        if line.text:
            pages[bisect_right(breaks, line.start)].append(line)
    edges = [
        (page[at], number) for number, page in pages.items() if len(page) > 4 for at in (0, -1)
    ]
    shapes = {line.start: _shape(line.text, number) for line, number in edges}
    counts = Counter(shapes.values())
    return {start for start, shape in shapes.items() if counts[shape] >= max(3, len(pages) / 2)}


def _shape(line: str, page: int) -> str:
    """The line with its last number counted from the page's own, so that page numbers repeat."""
    words = " ".join(line.split())
    number = re.search(r"\b(\d{1,5})(?: of \d{1,5})?[] -]{0,2}$", words[-20:])
    return f"{_DIGITS.sub('', words)} {int(number[1]) - page}" if number else words


def mark_contents(text: str, blocks: list[Block]) -> list[Block]:
    """Mark each run of entries: lines that name a later heading, or lead to a page number.

    Dotted lines may be a price list, so they count only under a title such as "Contents".
    """
    texts = [text[block.start : block.end] for block in blocks]
    is_title = [bool(cues.CONTENTS_TITLE.fullmatch(t[:40].splitlines()[0].strip())) for t in texts]
    headings = {_key(texts[at]): at for at, b in enumerate(blocks) if b.kind is Kind.HEADING}
    if len(headings) < 3 and not any(is_title):
        return blocks

    def entries(at: int, *, titled: bool) -> int:
        if headings.get(_key(texts[at]), 0) > at:
            return 1
        lines = texts[at].splitlines()[is_title[at] :]
        found = sum(
            headings.get(_key(line), 0) > at
            or (titled and bool(cues.LEADER.search(line.rstrip()[-200:])))
            for line in lines
        )
        return found if found >= len(lines) / 2 else 0

    start = 0
    while start < len(blocks):
        titled = is_title[start]
        end, count = start + 1, entries(start, titled=titled)
        for at in range(end, len(blocks) if titled or count else end):
            if found := entries(at, titled=titled):
                end, count = at + 1, count + found
            # Step over a few numbered entries that were wrapped or reworded.
            elif at - end > 3 or not _is_numbered(texts[at]) or headings.get(_key(texts[at])) == at:
                break
        if count >= (3 if titled else 8):
            blocks[start:end] = [Block(b.start, b.end, Kind.CONTENTS) for b in blocks[start:end]]
        start = end
    return blocks


def _is_numbered(entry: str) -> bool:
    return len(entry) < 400 and bool(cues.NUMBER.match(entry.lstrip("*-• ")))


def _key(title: str) -> str:
    """A heading's number and words, as both a contents list and the heading itself give them."""
    words = _WORD.findall(title.casefold()) if len(title) < 300 else [title]
    return " ".join(words[1:] if words[:1] in (["chapter"], ["appendix"]) else words)
