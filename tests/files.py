"""Small PDF and DOCX files for any test."""

import re
import textwrap

import docx
from reportlab.pdfgen.canvas import Canvas

_HEADING = re.compile(r"\d+\. [A-Z][^.]{0,40}")


def make_pdf(path, pages, *, title=None, header=None, password=None):
    """Write one page for each string, and return the path.

    Long lines are wrapped. A line such as "3. Term" is set in bold, and one that starts with "# "
    as a title. A page that is None holds only a picture. `header` also turns page numbers on.
    """
    canvas = Canvas(str(path), pagesize=(595, 842), encrypt=password, invariant=True)
    if title:
        canvas.setTitle(title)
    for number, page in enumerate(pages, 1):
        if header:
            canvas.setFont("Helvetica", 8)
            canvas.drawString(72, 805, header)
            canvas.drawCentredString(297, 36, f"Page {number} of {len(pages)}")
        if page is None:
            _draw_picture(canvas)
        else:
            _draw_text(canvas, page)
        canvas.showPage()
    canvas.save()
    return path


def make_docx(path, paragraphs):
    """Write each string as a paragraph, or as a heading if it starts with "# "; return the path."""
    document = docx.Document()
    for text in paragraphs:
        if text.startswith("# "):
            document.add_heading(text[2:])
        else:
            document.add_paragraph(text)
    document.save(str(path))
    return path


def _draw_text(canvas, page):
    y = 770
    for paragraph in page.split("\n"):
        if paragraph.startswith("# "):
            canvas.setFont("Helvetica-Bold", 18)
        elif _HEADING.fullmatch(paragraph):
            canvas.setFont("Helvetica-Bold", 13)
        else:
            canvas.setFont("Helvetica", 11)
        for line in textwrap.wrap(paragraph.removeprefix("# "), 88) or [""]:
            assert y > 50, "too much text for one page"
            canvas.drawString(72, y, line)
            y -= 14


def _draw_picture(canvas):
    from PIL import Image

    canvas.drawInlineImage(Image.new("L", (8, 8), 200), 72, 72, 450, 700)
