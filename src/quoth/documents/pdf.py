"""PDF."""

from dataclasses import replace

import pypdfium2

from quoth.documents.builder import Builder
from quoth.errors import DocumentError
from quoth.records import Document


def parse_pdf(data: bytes, source: str) -> Document:
    """The text of a PDF."""
    builder, starts = Builder(), []
    try:
        for page in pypdfium2.PdfDocument(data):
            builder.add(page.get_textpage().get_text_range().replace("\r\n", "\n"))
            starts.append(builder.blocks[-1].start if builder.blocks else 0)
    except pypdfium2.PdfiumError as error:
        raise DocumentError(f"{source} is a truncated, damaged or encrypted PDF.") from error
    return replace(builder.document(source, None), page_starts=tuple(starts))
