"""Documents of any length in each format, made from a data set's paragraphs."""

import html
import random
import re
import textwrap

import docx
from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas


def draw_pages(paragraphs, count, seed=0):
    """Pages of three paragraphs, about 370 words, each a different draw."""
    chance = random.Random(seed)
    return [chance.sample(paragraphs, 3) for _ in range(count)]


def _pdf(path, pages):
    canvas = Canvas(str(path))
    for page in pages:
        text = canvas.beginText(55, 790)
        text.setFont("Helvetica", 10)
        for paragraph in page:
            lines = simpleSplit(re.sub(r"[^ -~]", "", paragraph), "Helvetica", 10, 480)
            text.textLines([*lines[:20], ""])
        canvas.drawText(text)
        canvas.showPage()
    canvas.save()


def _docx(path, pages):
    document = docx.Document()
    for number, page in enumerate(pages, 1):
        document.add_heading(f"Part {number}")
        for paragraph in page:
            document.add_paragraph(paragraph)
    document.save(str(path))


def _marked(heading, paragraph):
    def write(path, pages):
        parts = (
            [heading.format(f"Part {number}"), *map(paragraph, page)]
            for number, page in enumerate(pages, 1)
        )
        path.write_text("\n\n".join(map("\n\n".join, parts)), encoding="utf-8")

    return write


WRITERS = {
    "pdf": _pdf,
    "docx": _docx,
    "html": _marked("<h2>{}</h2>", lambda text: f"<p>{html.escape(text)}</p>"),
    "md": _marked("## {}", str),
    "txt": _marked("{}\n---------", textwrap.fill),
}
"""By extension: a function of a path and pages."""
