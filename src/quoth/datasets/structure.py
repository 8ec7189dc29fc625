"""A document's structure as a label stores it: its text alone would be read differently."""

import zlib
from typing import Any

from quoth.records import Block, Document, Kind


def pack(document: Document) -> dict[str, Any]:
    """All of a document but its text and source, for JSON."""
    return {
        "crc32": zlib.crc32(document.text.encode()),
        "title": document.title,
        "blocks": document.blocks,
        "page_starts": document.page_starts,
        "page_labels": document.page_labels,
    }


def unpack(packed: Any, source: str, text: str) -> Document | None:
    """The document that `pack` was given, or None if its text or structure has been edited."""
    try:
        blocks = tuple(Block(int(a), int(b), Kind(k), int(n)) for a, b, k, n in packed["blocks"])
        starts = tuple(map(int, packed["page_starts"]))
        labels = tuple(map(str, packed["page_labels"]))
        title = str(packed["title"] or "") or None
        unchanged = packed["crc32"] == zlib.crc32(text.encode())
    except KeyError, TypeError, ValueError, OverflowError:
        return None
    edges = [0, *(edge for block in blocks for edge in block[:2]), len(text)]
    sound = edges == sorted(edges) and all(block.start < block.end for block in blocks)
    if unchanged and sound and len(labels) in (0, len(starts)):
        return Document(source, text, blocks, title, starts, labels)
    return None
