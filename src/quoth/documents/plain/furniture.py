"""Running headers and contents lists in plain text. These are never read, so both need proof."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict

from quoth.documents import cues
from quoth.documents.textlines import Line
from quoth.records import Block, Kind

_DIGITS = re.compile(r"\d+")
_LETTERS = re.compile(r"[^\W\d_]+")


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
    """Mark what follows a "Contents" title, for as long as it has leaders or recurs later on."""
    titles = [
        at
        for at, block in enumerate(blocks)
        if cues.CONTENTS_TITLE.fullmatch(
            text[block.start : min(block.end, block.start + 40)].partition("\n")[0].strip()
        )
    ]
    if not titles:
        return blocks
    last_seen = {_key(text[block.start : block.end]): at for at, block in enumerate(blocks)}
    end = 0
    for title in titles:
        if title < end:
            continue
        end, entries = title, 0
        while end < len(blocks):
            lines = text[blocks[end].start : blocks[end].end].splitlines()[end == title :]
            found = sum(
                bool(cues.LEADER.search(line.rstrip()[-200:]))
                or last_seen.get(_key(line), 0) > end
                or (len(lines) > 2 and bool(cues.NUMBER.match(line.strip())) and line[-1] != ".")
                for line in lines
            )
            is_wrapped_entry = last_seen.get(_key(" ".join(lines)), 0) > end
            if end > title and not is_wrapped_entry and found < len(lines) / 2:
                break
            entries += max(found, is_wrapped_entry)
            end += 1
        if entries >= 3:
            blocks[title:end] = [Block(b.start, b.end, Kind.CONTENTS) for b in blocks[title:end]]
    return blocks


def _key(title: str) -> str:
    """A heading's words without its number, as both a contents list and the heading give them."""
    title = title.strip().lstrip("*-• ")
    number = cues.NUMBER.match(title)
    return " ".join(_LETTERS.findall(title[number.end() if number else 0 :][:300].casefold()))
