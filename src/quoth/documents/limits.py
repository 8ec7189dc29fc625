"""The largest documents that are read. Past a limit, a file is refused whole."""

from quoth.errors import DocumentError

MEGABYTE = 1_000_000
FILE_BYTES = 500 * MEGABYTE
"""Any file, before and after gzip. Most of a PDF or DOCX this large is pictures."""
TEXT_BYTES = 100 * MEGABYTE
"""A text, Markdown or HTML file, or one XML part of a DOCX file."""
PAGES = 20_000
NESTING = 500
"""Elements within elements, in HTML."""


def check_size(size: int, limit: int, subject: str) -> None:
    """Refuse `subject`, which names a file, if its size in bytes is over the limit."""
    if size > limit:
        raise DocumentError(
            f"{subject} is over the limit of {limit // MEGABYTE} MB. Split it into smaller files."
        )
