"""Plain text."""

import re

from quoth.records import Block, Document

_PARAGRAPH = re.compile(r"\S[^\r\n]*+(?:(?:\r\n|\r|\n)[^\S\r\n]*+\S[^\r\n]*+)*+")


def parse_text(text: str, source: str = "text") -> Document:
    """The structure of plain text, which is kept unchanged."""
    found = _PARAGRAPH.finditer(text)
    return Document(
        source, text, tuple(Block(m.start(), m.start() + len(m[0].rstrip())) for m in found)
    )
