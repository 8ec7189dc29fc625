import io
import textwrap
import zlib
from base64 import a85encode
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate

from quoth.documents import limits, parse_bytes, read_file
from quoth.errors import DocumentError, QuothWarning
from tests.documents.checks import labelled_rows, outline, texts
from tests.files import make_pdf

LEASE = Path(__file__).parents[2] / "examples" / "lease.pdf"
PROSE = "The ferry leaves the north quay at nine and it comes back on the evening tide."


def drawn(*pages):
    """A PDF of pages that are lists of (x, y, text) or (x, y, text, font, size)."""
    data = io.BytesIO()
    canvas = Canvas(data)
    for page in pages:
        for x, y, text, *font in page:
            canvas.setFont(*(font or ("Helvetica", 10)))
            canvas.drawString(x, y, text)
        canvas.showPage()
    canvas.save()
    return parse_bytes(data.getvalue(), "drawn.pdf")


def column(x, y, text, width=48):
    return [(x, y - 12 * at, line) for at, line in enumerate(textwrap.wrap(text, width))]


def page_texts(document):
    starts = document.page_starts
    return [document.text[a:b] for a, b in zip(starts, [*starts[1:], None], strict=True)]


def test_the_example_lease():
    document = read_file(LEASE)
    assert document.title == "Lease of Unit 4, Alder Wharf"
    assert texts(document, "h2")[:3] == ["1. Parties", "2. Premises", "3. Term"]
    assert texts(document, "running") == [
        document.title,
        "Page 1 of 2",
        document.title,
        "Page 2 of 2",
    ]
    assert "3. Term\n\nThe term starts on 1 April 2024. The term" in page_texts(document)[1]


def test_fonts_and_gaps_give_structure():
    document = drawn([
        (72, 780, "CHAPTER", "Helvetica-Bold", 14),
        (72, 750, "THREE", "Helvetica-Bold", 14),
        (72, 710, "Sailing Times", "Helvetica-Bold", 20),
        (72, 680, "3.1", "Helvetica-Bold", 12), (110, 680, "Fares", "Helvetica-Bold", 12),
        (72, 660, "The harbour master sets the fares, and every pas-"),
        (72, 648, "senger pays them on the quay before boarding."),
        (72, 624, "•"), (90, 624, "Dogs go free."),
        (72, 600, "book --now", "Courier", 10),
        (72, 570, "Ticket", "Helvetica-Bold", 10), (200, 570, "Price", "Helvetica-Bold", 10),
        (72, 555, "Adult"), (200, 555, "4 pounds, or 3"),
        (200, 543, "in winter"),
        (72, 528, "Child"), (200, 528, "1 pound"),
        (72, 490, "4. Lost Tickets. The purser replaces a lost ticket for a small fee."),
    ])  # fmt: skip
    assert outline(document) == [
        ("h1", "CHAPTER THREE Sailing Times"),
        ("h2", "3.1 Fares"),
        (
            "paragraph",
            "The harbour master sets the fares, and every pas-\n"
            "senger pays them on the quay before boarding.",
        ),
        ("list_item", "• Dogs go free."),
        ("code", "book --now"),
        ("table_header", "Ticket | Price"),
        ("table_row", "Adult | 4 pounds, or 3 in winter"),
        ("table_row", "Child | 1 pound"),
        ("h3", "4. Lost Tickets."),
        ("paragraph", "The purser replaces a lost ticket for a small fee."),
    ]


@pytest.mark.parametrize("order", ["left first", "right first", "row by row"])
def test_two_columns_read_in_order(order):
    first, second = " ".join([PROSE] * 5), " ".join([PROSE.replace("ferry", "barge")] * 5)
    left, right = column(60, 700, first), column(310, 700, second)
    lines = {
        "left first": left + right,
        "right first": right + left,
        "row by row": sorted(left + right, key=lambda line: -line[1]),
    }[order]
    title = "A Short Account of the Boats of the North Quay"
    document = drawn([(110, 740, title, "Helvetica-Bold", 16), *lines])
    assert document.text.split() == f"{title} {first} {second}".split()


def test_a_sentence_stays_whole_across_a_page_break():
    ends = "The ferry leaves the north quay at nine and the spare key is kept by"
    document = drawn(
        [(72, 112, PROSE), (72, 100, ends), (290, 40, "1")],
        [(72, 760, "the purser."), (72, 748, PROSE), (290, 40, "2")],
    )
    assert any(f"{ends}\nthe purser." in text for text in texts(document, "paragraph"))
    assert page_texts(document)[1].startswith("the purser.")


def test_contents_and_index_are_marked_but_a_price_list_is_not(tmp_path):
    prices = "Tea . . . . . . 3\nCake . . . . . . 2\nPie . . . . . . 4"
    contents = "Contents\nRent . . . . . . 2\nTerm . . . . . . 3\nNotice . . . . . . 5"
    index = "Index\nferry, 3, 4\nquay, 2\ntide, 7"
    pages = [f"{contents}\n\n{PROSE}", prices, *[PROSE] * 6, index]
    document = read_file(make_pdf(tmp_path / "a.pdf", pages))
    assert texts(document, "contents") == f"{contents}\n{index}".split("\n")
    assert texts(document, "paragraph").count(PROSE) == 7


def test_like_pages_keep_their_text(tmp_path):
    pages = [f"Invoice {n}\n\n{PROSE}\n\nThe total is {n}0 pounds." for n in (7, 31, 52, 90)]
    assert texts(read_file(make_pdf(tmp_path / "a.pdf", pages)), "running") == []


def test_pages_with_little_text_or_the_same_text_keep_it(tmp_path):
    gates = [f"Gate {n}\n\n\nIts code is {100 + n}" for n in range(1, 6)]
    copies = [f"The gate is green.\n\n{PROSE}\n\n\n{PROSE}\n\nThe key is lost."] * 5
    for pages in (gates, copies):
        assert texts(read_file(make_pdf(tmp_path / "a.pdf", pages)), "running") == []


def test_blank_and_scanned_pages_keep_their_numbers(tmp_path):
    with pytest.warns(QuothWarning, match=r"a\.pdf has images but no text on pages 1, 4\."):
        document = read_file(make_pdf(tmp_path / "a.pdf", [None, "", "It rained.", None]))
    assert page_texts(document) == ["", "", "It rained.", ""]


def test_a_list_and_a_signature_block_are_not_headings():
    bold = ("Helvetica-Bold", 10)
    lines = [(PROSE,), ("1. Ada Quill",), ("2. Ben Marsh",), (PROSE,), ("Jane Doe", *bold)]
    lines += [("Director",), ("ACME TOOLS LIMITED", *bold), (PROSE,)]
    document = drawn([(72, 700 - 24 * at, *line) for at, line in enumerate(lines)])
    assert {role for role, _ in outline(document)} == {"paragraph", "list_item"}


def test_spaces_drawn_as_letter_spacing_are_put_back():
    data = io.BytesIO()
    canvas = Canvas(data)
    canvas.setProducer("GPL Ghostscript 10.0")
    text = canvas.beginText(72, 700)
    for spacing, letters in [(0, "Print lines as the"), (3, "ya"), (0, "")]:
        text.setCharSpace(spacing)
        text.textOut(letters)
    canvas.drawText(text)
    canvas.save()
    assert parse_bytes(data.getvalue(), "a.pdf").text == "Print lines as they a"


def test_printed_page_labels():
    data = io.BytesIO()
    canvas = Canvas(data)
    canvas.addPageLabel(0, "ROMAN_LOWER")
    canvas.addPageLabel(2, "ARABIC")
    for _ in range(3):
        canvas.showPage()
    canvas.save()
    assert parse_bytes(data.getvalue(), "a.pdf").page_labels == ("i", "ii", "1")


@pytest.mark.parametrize(
    ("pages", "options", "cause"),
    [
        ([None], {}, "image-only"),
        ([None, None], {"header": "Scanned"}, "image-only"),
        ([PROSE], {"password": "secret"}, "encrypted"),
        ([PROSE] * 4, {}, "4 pages, over the limit of 3"),
    ],
)
def test_refusals_name_the_cause(tmp_path, monkeypatch, pages, options, cause):
    monkeypatch.setattr(limits, "PAGES", 3)
    with pytest.raises(DocumentError, match=rf"a\.pdf .*{cause}"):
        read_file(make_pdf(tmp_path / "a.pdf", pages, **options))


def test_threads_get_the_same_document():
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(read_file, [LEASE] * 32)) == {read_file(LEASE)}


def with_page_content(stream, filters):
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        b"<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        b"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents 4 0 R >>",
        b"<< /Length %d /Filter [%s] >>\nstream\n%s\nendstream" % (len(stream), filters, stream),
    ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % pair for pair in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer\n<< /Root 1 0 R >>\n%%EOF"


@pytest.mark.parametrize(
    ("filters", "encode"),
    [
        (b"/FlateDecode", zlib.compress),
        (b"/FlateDecode /FlateDecode", lambda data: zlib.compress(zlib.compress(data))),
        (b"/ASCII85Decode /FlateDecode", lambda data: a85encode(zlib.compress(data)) + b"~>"),
    ],
    ids=["deflated", "twice", "as-ascii"],
)
def test_a_page_that_decompresses_past_the_limit_is_refused(filters, encode, monkeypatch):
    monkeypatch.setattr(limits, "TEXT_BYTES", 2 * limits.MEGABYTE)
    words = b"BT /F1 12 Tf 72 700 Td (The ferry leaves at nine.) Tj ET"
    within, past = (with_page_content(encode(words + b" " * n), filters) for n in (10**6, 10**7))
    assert parse_bytes(within, "a.pdf").text == "The ferry leaves at nine."
    with pytest.raises(DocumentError, match="once decompressed, is over the limit of 2 MB"):
        parse_bytes(past, "a.pdf")


def test_cells_stay_under_their_headings_beside_empty_ones():
    names = ("Unit", "Floor", "Rent", "Deposit")
    rows = [("Shop", "Ground", "900", "1800"), ("Shed", "", "100", "250"), ("", "Top", "700", "")]
    document = drawn(
        [
            (72 + 100 * across, 700 - 16 * down, text)
            for down, row in enumerate([names, *rows])
            for across, text in enumerate(row)
        ]
    )
    filled = [{name: text for name, text in zip(names, row, strict=True) if text} for row in rows]
    assert labelled_rows(document) == filled


def test_a_raised_digit_is_not_part_of_the_number_before_it():
    data = io.BytesIO()
    words = "Of 2<super>32</super>-1 keys, 10<super>-3</super> cost 500<super>1</super> in 1990-91."
    SimpleDocTemplate(data).build([Paragraph(words)])
    text = parse_bytes(data.getvalue(), "a.pdf").text
    assert text.replace(" ", "") == "Of2³²-1keys,10⁻³cost500¹in1990-91."


def with_margins(top, bottom):
    return [(72, 780, top), *column(72, 700, f"{PROSE} {PROSE}"), (72, 500, bottom)]


def test_lines_that_differ_on_each_page_are_read():
    slips = [
        with_margins(f"Invoice {1041 + n}", f"Net pay this month: ${n * 731}") for n in range(6)
    ]
    assert texts(drawn(*slips), "running") == []


def test_headers_that_name_each_section_are_not_read():
    tops = [f"CHAPTER 2. FARES 2.{7 * n % 10}. {name}" for n, name in enumerate("ABCDE")]
    assert texts(drawn(*(with_margins(top, PROSE) for top in tops)), "running") == tops


def test_a_field_in_a_running_header_is_read_once():
    field = "Invoice number: INV-20417"
    document = drawn(*(with_margins(field, f"Page {n}") for n in (1, 2)))
    assert texts(document, "running") == ["Page 1", field, "Page 2"]


def test_a_field_in_a_footer_cuts_no_sentence():
    footer = (72, 40, "Company number: 417")
    ends = "The ferry leaves the north quay at nine and the spare key is kept by"
    document = drawn(
        [*column(72, 700, PROSE * 6, 80), (72, 112, PROSE), (72, 100, ends), footer],
        [(72, 760, "the purser."), *column(72, 748, PROSE * 6, 80), footer],
    )
    assert outline(document)[0] == ("paragraph", footer[2])
    assert f"{ends}\nthe purser." in document.text


def test_turned_text_has_no_false_superscripts():
    canvas = Canvas(data := io.BytesIO())
    canvas.rotate(90)
    canvas.drawString(72, -100, "It starts on 2025-03-01.")
    canvas.save()
    assert parse_bytes(data.getvalue(), "a.pdf").text == "It starts on 2025-03-01."


BOLD = ("Helvetica-Bold", 10)


def test_headings_centred_over_their_columns_name_them():
    head = [(x, 700, name, *BOLD) for x, name in [(120, "Plan"), (270, "Seats"), (420, "Price")]]
    row = [(72, 684, "Pro"), (222, 684, "10"), (372, 684, "15")]
    assert labelled_rows(drawn(head + row)) == [{"Plan": "Pro", "Seats": "10", "Price": "15"}]


def test_a_forms_first_row_is_no_header():
    rows = [("Name", "Ada Byron", "Team", "Sales"), ("From", "3 May", "To", "17 May")]
    cells = [
        (72 + 110 * across, 700 - 16 * down, text, *(() if across % 2 else BOLD))
        for down, row in enumerate(rows)
        for across, text in enumerate(row)
    ]
    assert [role for role, _ in outline(drawn(cells))] == ["table_row"] * 2
