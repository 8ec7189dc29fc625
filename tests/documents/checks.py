"""What every parsed document must satisfy, and a short way to state its structure."""

from itertools import pairwise

from quoth.records import Kind
from quoth.search.tables import named_cells


def outline(document):
    """Each block as (role, text), where the role of a heading is "h" and its level."""
    check_blocks(document)
    return [
        (f"h{b.level}" if b.level else b.kind.name.lower(), document.text[b.start : b.end])
        for b in document.blocks
    ]


def texts(document, *roles):
    return [text for role, text in outline(document) if role in roles]


def check_blocks(document):
    for block in document.blocks:
        text = document.text[block.start : block.end]
        assert text and text == text.strip()
        assert block.end <= len(document.text)
        assert (block.level >= 1) == (block.kind is Kind.HEADING)
    assert all(a.end <= b.start for a, b in pairwise(document.blocks))
    assert list(document.page_starts) == sorted(document.page_starts)


def uncovered(document):
    """The text that lies in no block."""
    edges = [0, *(at for b in document.blocks for at in b[:2]), len(document.text)]
    return "".join(document.text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))


def labelled_rows(document):
    """Each table row's cells that have words, by the column name that a reader sees them under."""
    rows = (named_cells(document, index) for index in range(len(document.blocks)))
    return [
        {name: text for start, end, name in cells if (text := document.text[start:end].strip())}
        for cells in rows
        if cells
    ]
