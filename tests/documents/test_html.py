import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quoth.documents import limits, parse_bytes
from quoth.errors import DocumentError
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


@given(st.lists(st.lists(st.booleans(), min_size=4, max_size=4), max_size=4), st.booleans())
def test_cells_stay_under_their_headings_beside_empty_or_merged_ones(filled, merged):
    names = ["", "Floor", "Rent", "Deposit"]
    rows = [
        {n: f"{n}{at}" for n, f in zip(names, row, strict=True) if f}
        for at, row in enumerate(filled)
    ]
    rows = [row for row in rows if len(row) > 1]
    markup = "<table><tr>" + "".join(f"<th>{name}" for name in names)
    for row in rows:
        cells = "".join(f"<td>{row.get(name, '')}</td>" for name in names)
        markup += "<tr>" + (
            re.sub(r"<td>(\w+</td>)<td></td>", r"<td colspan=2>\1", cells) if merged else cells
        )
    assert labelled_rows(page(markup)) == rows


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("2<sup>32</sup>-1 or 10<sup>-<i>3</i></sup>", "2³²-1 or 10⁻³"),
        (
            "£<b>500</b><sup><a href=#n>1</a></sup>, 2<sup>k</sup>, 101<sub>2</sub>",
            "£500¹, 2^k, 101₂",
        ),
        ("1<sup>st</sup>, H<sub>2</sub>O, 1990<sup>[4]</sup>", "1st, H2O, 1990[4]"),
        ("It is <del>£900</del><s>£800</s><ins>£750</ins>.", "It is £750."),
        ('<html xmlns="x"><head><script src="a.js"/><title/></head><p>Open.</p>', "Open."),
    ],
)
def test_the_text_says_what_the_page_shows(markup, text):
    assert page(markup).text == text
