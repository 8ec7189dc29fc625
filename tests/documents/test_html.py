import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quoth.documents import limits, parse_bytes
from quoth.errors import DocumentError
from quoth.search.loading import as_library
from tests.documents.checks import check_blocks, labelled_rows, outline


def page(markup):
    return parse_bytes(markup.encode(), "page.html")


def test_a_page_gives_its_structure():
    document = page("""<title>Ferry  times</title><style>p {}</style>
        <nav>Home</nav><div class="main-menu"><a href=a>Shop</a> <a href=b>Help</a></div>
        <h1>Ferry<a class="headerlink">¶</a></h1><script>var a = "<p>"</script>
        <ul><li><a href="#a">Fares</a><li><a href="#b">Pets</a><li><a href="#c">Cars</a></ul>
        <p>It  sails
           <b>dai</b>ly.<p hidden>Draft</p>
        <ol start=3><li><p>Queue.<p>Wait.<ul><li>Left lane</ul><li>Board.</ol>
        <dl><dt>Adult<dt>Senior<dd>Over 16.</dl>
        <pre>  book\n    --now</pre>
        <table><tr><th>Day<th>Boat<tr><td rowspan=2>Monday<td><p>Tern<tr><td>Puffin</table>""")
    assert document.title == "Ferry times"
    assert outline(document) == [
        ("h1", "Ferry"),
        *[("contents", f"• {entry}") for entry in ("Fares", "Pets", "Cars")],
        ("paragraph", "It sails daily."),
        ("list_item", "3. Queue.\nWait."),
        ("list_item", "• Left lane"),
        ("list_item", "4. Board."),
        ("list_item", "Adult, Senior: Over 16."),
        ("code", "book\n    --now"),
        ("table_header", "Day | Boat"),
        ("table_row", "Monday | Tern"),
        ("table_row", "Monday | Puffin"),
    ]


@pytest.mark.parametrize("name", ["contents", "has-sidebar", "header", "footer"])
def test_a_name_alone_does_not_make_navigation(name):
    markup = f"<div class={name}>Call <a href=a>Ada</a> or <a href=b>Ben</a> after nine.</div>"
    assert outline(page(markup)) == [("paragraph", "Call Ada or Ben after nine.")]


def test_a_table_used_for_layout_is_ordinary_text():
    markup = "<table><tr><td>Welcome<td><h2>Fares</h2>Two pounds.<br><br>Dogs go free.</table>"
    assert outline(page(markup)) == [
        ("paragraph", "Welcome"),
        ("h2", "Fares"),
        ("paragraph", "Two pounds."),
        ("paragraph", "Dogs go free."),
    ]


@pytest.mark.parametrize(
    ("declared", "encoding", "words"),
    [
        ("koi8-r", "koi8-r", "Паром"),
        ("gb2312", "gbk", "朱镕基"),
        ("Shift_JIS", "cp932", "①髙橋"),
        ("euc-kr", "cp949", "똠방각하"),
        ("iso-8859-1", "cp1252", "The café’s fare is €2."),
        ("iso-8859-1", "utf-16", "The café’s fare is €2."),
        ("utf-8", "cp1252", "The café’s fare is €2, and the crêpes are free."),
    ],
)
def test_encodings(declared, encoding, words):
    data = f'<html><meta charset="{declared}"><p>{words}'.encode(encoding)
    assert parse_bytes(data, "page").text == words


def test_nesting_is_limited():
    assert page("<div>" * (limits.HTML_NESTING - 1) + "deep").text == "deep"
    assert len(page("<p><font>sloppy" * 3000).blocks) == 3000
    with pytest.raises(DocumentError, match=r"page\.html nests elements over the limit"):
        page("<div>" * 1_000_000)


TAGS = [
    "p",
    "div",
    "ul",
    "ol",
    "li",
    "dl",
    "dt",
    "dd",
    "table",
    "tr",
    "td",
    "h2",
    "pre",
    "br",
    "b",
    "caption",
]


@settings(max_examples=500)
@given(
    st.lists(
        st.sampled_from([f"<{s}{t}>" for t in TAGS for s in ("", "/")] + ["w"] * 12), max_size=40
    )
)
def test_no_word_is_lost_or_repeated(pieces):
    document = page("".join(pieces))
    check_blocks(document)
    assert document.text.count("w") == pieces.count("w")


@given(st.lists(st.lists(st.booleans(), min_size=4, max_size=4), max_size=4))
def test_cells_stay_under_their_headings_beside_empty_ones(filled):
    names = ["", "Floor", "Rent", "Deposit"]
    rows = [
        {n: f"{n}{at}" for n, f in zip(names, row, strict=True) if f}
        for at, row in enumerate(filled)
    ]
    rows = [row for row in rows if len(row) > 1]
    markup = "<table><tr>" + "".join(f"<th>{name}" for name in names)
    markup += "".join("<tr>" + "".join(f"<td>{row.get(n, '')}" for n in names) for row in rows)
    assert labelled_rows(page(markup)) == rows


def test_a_merged_cell_is_under_each_heading_that_it_spans():
    document = page("""<table><tr><th rowspan=2>Quay<th colspan=2>2025<th>2026
        <tr><th>Boats<th>Fare<th>Fare
        <tr><td>North<td colspan=2>shut<td>£3<tr><td colspan=3>Total<td>£9</table>""")
    assert labelled_rows(document) == [
        {"Quay": "North", "2025 Boats": "shut", "2025 Fare": "shut", "2026 Fare": "£3"},
        {"Quay": "Total", "2026 Fare": "£9"},
    ]


def test_labels_and_values_are_read_as_such_and_not_under_the_table_before():
    document = page("""<table><tr><th>Item<th>Count<th>Sum<tr><td>Rope<td>2<td>£8</table>
        <table><tr><td>VAT<td>£2<tr><td>Total<td>£10</table>""")
    assert as_library(document).view(0).text.endswith("Sum: £8. VAT: £2. Total: £10")


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("2<sup>32</sup>-1 or 10<sup>-<i>3</i></sup>", "2³²-1 or 10⁻³"),
        (
            "£<b>500</b><sup><a href=#n>1</a></sup>, 2<sup>k</sup>, 101<sub>2</sub>",
            "£500¹, 2^k, 101₂",
        ),
        ("1<sup>st</sup>, H<sub>2</sub>O, 1990<sup>[4]</sup>", "1st, H2O, 1990[4]"),
        ('£9<b style="text-decoration: line-through">9</b>', "£9"),
        ("<ol type=a><li>x<li>y</ol><ol type=I><li value=4>x<li>y</ol>", "a. x\nb. y\nIV. x\nV. y"),
        ("It is <del>£900</del><s>£800</s><ins>£750</ins>.", "It is £750."),
        ('<html xmlns="x"><head><script src="a.js"/><title/></head><p>Open.</p>', "Open."),
    ],
)
def test_the_text_says_what_the_page_shows(markup, text):
    assert page(markup).text == text
