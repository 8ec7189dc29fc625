"""PDF: lines from PDFium, put in reading order, then grouped into blocks by their look."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from quoth.documents import cues
from quoth.documents.builder import Builder
from quoth.documents.pdf.columns import reading_order
from quoth.documents.pdf.extraction import Extract, extract
from quoth.documents.pdf.furniture import mark_contents, mark_running
from quoth.documents.pdf.headings import mark_headings
from quoth.documents.pdf.layout import Group, group_lines, measure_body
from quoth.documents.pdf.streams import check_streams
from quoth.errors import DocumentError, warn
from quoth.records import Document, Kind

_NO_TITLE = re.compile(
    r"untitled.*|\(?(?:anonymous|unspecified)\)?|microsoft \w+ - .*|.*\.[a-z]{3,4}|\S*[_\\/]\S*"
    r"|(?:document|slide|(?:powerpoint )?presentation|title|name)? ?\d*",
    re.IGNORECASE,
)


def parse_pdf(data: bytes, source: str) -> Document:
    """The text of a PDF, with its structure and pages."""
    check_streams(data, source)
    pdf = extract(data, source)
    _report_scans(pdf, source)
    pages = [reading_order(page) for page in pdf.pages]
    mark_running(pages, pdf.labels)
    mark_contents(pages)
    body = measure_body(pages)
    groups = mark_headings(group_lines(pages, body), body)

    builder = Builder()
    starts: list[int] = []
    for group in _with_fields(groups):
        if group.lines[0].opens_table:
            builder.start_table()
        texts = [line.text_as(group.kind) for line in group.lines]
        builder.add(
            (" " if group.kind is Kind.HEADING else "\n").join(texts), group.kind, group.level
        )
        offset = builder.blocks[-1].start
        for line, text in zip(group.lines, texts, strict=True):
            starts += [offset] * (line.page + 1 - len(starts))
            offset += len(text) + 1
    document = builder.document(source, _title(pdf.title, groups))
    starts += [len(document.text)] * (len(pages) - len(starts))
    return replace(document, page_starts=tuple(starts), page_labels=pdf.labels)


def _with_fields(groups: list[Group]) -> Iterator[Group]:
    """A running field, such as an invoice's number, may be stated nowhere else. It is read once.

    It goes to the top of a page, where it cuts no sentence, unless it would cut a table.
    """
    seen: set[str] = set()
    for number, run in groupby(groups, key=lambda group: group.lines[0].page):
        page, rest = list(run), []
        first = next((group.kind for group in page if group.kind is not Kind.RUNNING), None)
        for group in page:
            is_new = (
                group.kind is Kind.RUNNING and group.lines[0].is_field and group.text not in seen
            )
            if is_new and not (number and first is Kind.TABLE_ROW):
                seen.add(group.text)
                yield Group(group.lines, Kind.PARAGRAPH)
            else:
                rest.append(group)
        yield from rest


def _title(declared: str, groups: list[Group]) -> str | None:
    if not _NO_TITLE.fullmatch(declared):
        return declared
    front = [
        g for g in groups[:30] if g.kind in (Kind.HEADING, Kind.PARAGRAPH) and len(g.text) <= 200
    ]
    front = [g for g in front if g.lines[0].page == front[0].lines[0].page]
    largest = max(front, key=lambda group: group.lines[0].size, default=None)
    if largest is None or largest.text.endswith(".") or cues.NUMBER.match(largest.text):
        return None
    is_generic = cues.USUAL_SECTION.fullmatch(largest.text) or _NO_TITLE.fullmatch(largest.text)
    return None if is_generic else largest.text


def _report_scans(pdf: Extract, source: str) -> None:
    if not pdf.scans:
        return
    advice = "Run it through OCR first, with OCRmyPDF for example."
    if all(not lines or number in pdf.scans for number, lines in enumerate(pdf.pages, 1)):
        raise DocumentError(f"{source} has no text: it is an image-only PDF, or a scan. {advice}")
    listed = ", ".join(map(str, sorted(pdf.scans)[:20]))
    more = f" and {len(pdf.scans) - 20} more" if len(pdf.scans) > 20 else ""
    pages = "pages" if len(pdf.scans) > 1 else "page"
    warn(f"{source} has images but no text on {pages} {listed}{more}. {advice}")
