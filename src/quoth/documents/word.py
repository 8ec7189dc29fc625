"""DOCX."""

import io

import docx

from quoth.documents.builder import Builder
from quoth.records import Document


def parse_docx(data: bytes, source: str) -> Document:
    """The text of a Word file."""
    builder = Builder()
    for paragraph in docx.Document(io.BytesIO(data)).paragraphs:
        builder.add(paragraph.text)
    return builder.document(source, None)
