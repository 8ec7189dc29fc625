"""The largest documents that are read. Past a limit, a file is refused whole."""

from quoth.errors import DocumentError

MEGABYTE = 1_000_000
FILE_BYTES = 500 * MEGABYTE
"""Any file, before and after gzip. Most of a PDF or DOCX this large is pictures."""
TEXT_BYTES = 100 * MEGABYTE
"""A text, Markdown or HTML file, or one XML part of a DOCX file."""
PDF_STREAMS_BYTES = 2_000 * MEGABYTE
"""A PDF's pages and fonts together, decompressed. No one of them may pass TEXT_BYTES."""
PAGES = 20_000
HTML_NESTING = 2_000
"""Elements within elements. Careless pages leave many open."""
XML_NESTING = 200
"""Elements within elements, in a DOCX file: about 60 tables within one another."""


def check_nesting(depth: int, limit: int, source: str) -> None:
    """Refuse a file whose elements nest deeper than the limit."""
    if depth > limit:
        raise DocumentError(
            f"{source} nests elements over the limit of {limit:,} deep. Save it as text or PDF."
        )


def check_size(size: int, limit: int, subject: str) -> None:
    """Refuse `subject`, which names a file, if its size in bytes is over the limit."""
    if size > limit:
        raise DocumentError(
            f"{subject} is over the limit of {limit // MEGABYTE:,} MB. Split it into smaller files."
        )
