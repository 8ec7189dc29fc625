"""The lines of a text that must stay as it is, with their offsets."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from quoth.documents.cues import run_in_title
from quoth.records import Block, Kind

_LINE = re.compile(r"([^\r\n]*+)(?:\r\n?|\n|\Z)")


class Line(NamedTuple):
    """A line less the space at its edges. A blank line has no text."""

    text: str
    start: int
    end: int
    indent: int


def split_lines(text: str) -> list[Line]:
    """Every line, whether it ends in LF, CRLF or CR."""
    lines = []
    for match in _LINE.finditer(text):
        raw = match[1]
        words = raw.strip()
        margin = len(raw) - len(raw.lstrip())
        start = match.start() + margin
        indent = margin + 7 * raw.count("\t", 0, margin)
        lines.append(Line(words, start, start + len(words), indent))
    return lines


def block_of(lines: Sequence[Line], kind: Kind, level: int = 0) -> Block:
    """The block from the first of these lines to the last. Neither may be blank."""
    return Block(lines[0].start, lines[-1].end, kind, level)


def split_run_in(text: str, block: Block) -> list[Block]:
    """A numbered paragraph that opens with a title as a heading and a paragraph; else itself."""
    opening = text[block.start : min(block.end, block.start + 400)]
    length = run_in_title(opening) if block.kind in (Kind.PARAGRAPH, Kind.LIST_ITEM) else 0
    if not length:
        return [block]
    rest = len(opening) - len(opening[length:].lstrip())
    return [
        Block(block.start, block.start + length, Kind.HEADING),
        Block(block.start + rest, block.end),
    ]
