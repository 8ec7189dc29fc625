"""Markdown."""

from quoth.documents.plain import parse_text
from quoth.records import Document


def parse_markdown(text: str, source: str) -> Document:
    """The structure of Markdown, which is kept unchanged."""
    return parse_text(text, source)
