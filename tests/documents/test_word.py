import io
import zipfile

import docx
import pytest

from quoth.documents import limits, parse_bytes, read_file
from quoth.errors import DocumentError
from tests.documents.checks import labelled_rows, outline

NAMESPACE = 'xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def package(document, **parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, xml in (parts | {"document": document}).items():
            archive.writestr(f"word/{name}.xml", f"<{name} {NAMESPACE}>{xml}</{name}>")
    return data.getvalue()


def run(text):
    return f"<r><t>{text}</t></r>"


def test_styles_give_structure(tmp_path):
    word = docx.Document()
    word.add_heading("Mooring Agreement", 0)
    word.add_heading("Fees", 2)
    word.add_paragraph("Pay in March.", "List Number")
    word.add_paragraph("Keep the receipt.", "List Number")
    word.add_paragraph("No jet skis", "List Bullet")
    word.add_paragraph().add_run("Late payment").bold = True
    table = word.add_table(0, 3)
    for texts in [("Days", "Fee", "Payee"), ("30", "£5", "Harbour\nmaster")]:
        for cell, text in zip(table.add_row().cells, texts, strict=True):
            cell.text = text
    word.save(tmp_path / "agreement")
    document = read_file(tmp_path / "agreement")
    assert document.title == "Mooring Agreement"
    assert outline(document) == [
        ("h1", "Mooring Agreement"),
        ("h2", "Fees"),
        ("list_item", "1. Pay in March."),
        ("list_item", "2. Keep the receipt."),
        ("list_item", "• No jet skis"),
        ("h3", "Late payment"),
        ("table_header", "Days | Fee | Payee"),
        ("table_row", "30 | £5 | Harbour master"),
    ]


def test_text_is_found_wherever_word_keeps_it():
    box = f"<txbxContent><p>{run('In a box.')}</p></txbxContent>"
    body = (
        f'<p><pPr><pStyle val="TOC1"/></pPr>{run("Fees 2")}</p>'
        f"<sdt><sdtContent><p><hyperlink>{run('The fee')}</hyperlink><ins>{run(' is £9')}</ins>"
        f"<del><r><delText> is £7</delText></r></del><moveFrom>{run('moved')}</moveFrom>"
        '<r><instrText>PAGE</instrText></r><r><t>.</t><footnoteReference id="2"/></r>'
        f"<r><Choice>{box}</Choice><Fallback>{box}</Fallback></r></p></sdtContent></sdt>"
    )
    note = f'<footnote id="2"><p>{run("Before tax.")}</p></footnote>'
    assert outline(parse_bytes(package(body, footnotes=note), "a.docx")) == [
        ("contents", "Fees 2"),
        ("paragraph", "The fee is £9."),
        ("paragraph", "Before tax."),
        ("paragraph", "In a box."),
    ]


def test_clauses_have_the_numbers_that_word_shows():
    formats = [("upperRoman", "%1."), ("decimal", "%1.%2"), ("lowerLetter", "(%3)")]
    levels = "".join(
        f'<lvl ilvl="{at}"><numFmt val="{style}"/><lvlText val="{text}"/></lvl>'
        for at, (style, text) in enumerate(formats)
    )
    numbering = (
        f'<abstractNum abstractNumId="0">{levels}</abstractNum>'
        '<num numId="1"><abstractNumId val="0"/></num>'
    )
    body = "".join(
        f'<p><pPr><numPr><ilvl val="{depth}"/><numId val="1"/></numPr></pPr>{run("x")}</p>'
        for depth in (0, 1, 2, 2, 0, 1, 2)
    )
    labels = parse_bytes(package(body, numbering=numbering), "a.docx").text.split()[::2]
    assert labels == ["I.", "I.1", "(a)", "(b)", "II.", "II.1", "(a)"]


def test_a_signers_name_in_bold_is_no_heading():
    name = "<p><r><rPr><b/></rPr><t>Jane Doe</t></r></p>"
    document = parse_bytes(package(f"{name}<p>{run('Director')}</p>"), "a.docx")
    assert outline(document) == [("paragraph", "Jane Doe"), ("paragraph", "Director")]


def test_bombs_are_refused(monkeypatch):
    with pytest.raises(DocumentError, match="nests elements over the limit"):
        parse_bytes(package("<sdt>" * 5000 + "</sdt>" * 5000), "a.docx")
    monkeypatch.setattr(limits, "TEXT_BYTES", 1_000_000)
    with pytest.raises(DocumentError, match="once decompressed, is over the limit of 1 MB"):
        parse_bytes(package(" " * 2_000_000), "a.docx")


def set_as(settings, text):
    return f"<r><rPr>{settings}</rPr><t>{text}</t></r>"


UP = '<vertAlign val="superscript"/>'


@pytest.mark.parametrize(
    ("runs", "text"),
    [
        (
            run("10") + set_as(UP, "-") + set_as(UP, "3") + run(" on the 1") + set_as(UP, "st"),
            "10⁻³ on the 1st",
        ),
        ('<r><t>50 </t><sym font="Symbol" char="F06D"/><t>g</t></r>', "50 µg"),
        (set_as('<rFonts ascii="Symbol"/>', "£\uf02d") + run("20"), "≤−20"),
        ('<r><sym font="Wingdings" char="F0FE"/><sym font="Webdings" char="F061"/></r>', "☑\ufffd"),
        ('<r><t>a</t><sym font="Symbol" char="D800"/><sym/></r>', "a\ufffd\ufffd"),
        (set_as("<strike/>", "£9") + set_as('<strike val="0"/>', "£7"), "£7"),
        (
            f"{run(2)}<oMath><f><fPr/><num>{run(1)}</num><den>{run('n+3')}</den></f></oMath>",
            "2 1/(n+3)",
        ),
        (f"<sSup><e>{run(2)}</e><sup>{run(8)}</sup></sSup><d><e>{run(4)}</e></d>", "2⁸(4)"),
        (f"<rad><deg/><e>{run(2)}</e></rad><rad><deg>{run(3)}</deg><e>{run(8)}</e></rad>", "√2³√8"),
        (f"<sSup><e>{run('x')}</e><sup>{run('n+1')}</sup></sSup>", "x^(n+1)"),
        (f'<nary><naryPr><chr val="∑"/></naryPr><sub/><sup/><e>{run("x")}</e></nary>', "∑x"),
        (run(10) + set_as('<rStyle val="Up"/>', 6), "10⁶"),
    ],
)
def test_the_text_says_what_word_shows(runs, text):
    styles = f'<style styleId="Up"><rPr>{UP}</rPr></style>'
    assert parse_bytes(package(f"<p>{runs}</p>", styles=styles), "a.docx").text == text


def test_cells_stay_under_their_headings_beside_empty_or_merged_ones():
    word = docx.Document()
    table = word.add_table(0, 3)
    for texts in [
        ("Unit", "Rent", "Deposit"),
        ("Shed", "", "£2"),
        ("", "", "£3"),
        ("Shop", "£4", ""),
    ]:
        for cell, text in zip(table.add_row().cells, texts, strict=True):
            cell.text = text
    table.cell(1, 0).merge(table.cell(2, 1))
    word.save(data := io.BytesIO())
    assert labelled_rows(parse_bytes(data.getvalue(), "a.docx")) == [
        {"Unit": "Shed", "Deposit": "£2"},
        {"Unit": "Shed", "Deposit": "£3"},
        {"Unit": "Shop", "Rent": "£4"},
    ]


def table_of(*rows):
    """A cell is its text, in bold if it is in capitals, and spans a column more for each "+"."""

    def cell(text):
        words = set_as("<b/>" * text.isupper(), text.rstrip("+"))
        return f'<tc><tcPr><gridSpan val="{1 + text.count("+")}"/></tcPr><p>{words}</p></tc>'

    body = "".join(f"<tr>{''.join(map(cell, row.split()))}</tr>" for row in rows)
    return parse_bytes(package(f"<tbl>{body}</tbl>"), "a.docx")


def test_a_title_and_two_rows_of_headings_name_the_columns():
    document = table_of("FARES++", "QUAY Y1+", "QUAY Adult Child", "North 4 2")
    assert labelled_rows(document) == [{"QUAY": "North", "Y1 Adult": "4", "Y1 Child": "2"}]


def test_a_forms_first_row_is_no_header():
    assert labelled_rows(table_of("NAME Ada TEAM Sales", "FROM May TO June")) == []
