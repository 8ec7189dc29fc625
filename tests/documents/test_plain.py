import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quoth.documents import parse_text, read_file
from tests.documents.checks import check_blocks, outline, texts, uncovered

LICENCE = """\
                       HARBOUR PUBLIC LICENCE
                       Version 2, 4 May 2011

                              Preamble

  This licence lets anyone moor at the quay, so long as they leave it as
they found it.

TERMS AND CONDITIONS

  1. Definitions.

  "Quay" means the stone wall on the north side of the harbour.

  2. Grant of Mooring Rights. Subject to these terms, the harbour master
grants you a berth, provided that:

  (a) you pay the fee, which has been the same since
      1999. It is due in March; and
  (b) you keep the steps clear.

  2.1 Winter berths

  Boats may stay through the winter. To book, run:

      $ berth book --winter
"""

PIECES = [
    *("\n", "\n\n", "\r\n", "\r", "\f", " ", "    ", "\t", "\u00a0", "\u2028", "\x1c"),
    *("Contents", "1. ", "2.1 ", "- ", "Term", "TERMS", "It ends.", "and", "::", "$ ", "é"),
    *(
        "=====",
        "-----",
        "| a | b |",
        "+---+",
        ". . . . 4",
        "Grant of Rights. We give you all of it.",
    ),
]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_licence_has_a_title_headings_items_and_code(line_end):
    text = LICENCE.replace("\n", line_end)
    document = parse_text(text)
    assert document.text is text
    assert document.title == "HARBOUR PUBLIC LICENCE Version 2, 4 May 2011"
    assert [block for block in outline(document) if block[0][0] == "h"] == [
        ("h1", "Preamble"),
        ("h1", "TERMS AND CONDITIONS"),
        ("h2", "1. Definitions."),
        ("h2", "2. Grant of Mooring Rights."),
        ("h3", "2.1 Winter berths"),
    ]
    assert [item[:3] for item in texts(document, "list_item")] == ["(a)", "(b)"]
    assert texts(document, "code") == ["$ berth book --winter"]


def test_underlines_rank_in_the_order_of_first_use():
    text = (
        "*****\nGuide\n*****\n\nSetup\n=====\nPlug it in.\n\nCables\n------\n\nUse\n===\n\nPress."
    )
    assert outline(parse_text(text)) == [
        ("h1", "Guide"),
        ("h2", "Setup"),
        ("paragraph", "Plug it in."),
        ("h3", "Cables"),
        ("h2", "Use"),
        ("paragraph", "Press."),
    ]


def test_headings_need_no_blank_lines():
    text = "1. Rent\nThe rent is 40 pounds a week, paid on Fridays.\n2. Term\nIt ends in May."
    assert [role for role, _ in outline(parse_text(text))] == ["h1", "paragraph"] * 2


@pytest.mark.parametrize(
    "text",
    [
        "The spare key is kept by\nTobias Renner\n\nDogs stay outside at all times of the year.",
        "The winners were:\n\n1. Ada Quill\n2. Ben Marsh\n3. Cy Thorne\n\nThey each won a cup.",
        "The winners were:\n\n1. Ada Quill\n\n2. Ben Marsh\n\n3. Cy Thorne\n\nThey each won a cup.",
        "J. Smith. He was the first keeper of the light on the point.\n\nNobody followed him.",
        "Prices\n\nTea ........ 3\nCoffee ..... 4\nCake ....... 5\n\nPay at the till.",
        "Contents\n\nOne kettle\nTwo cups\nA tin of tea\n\nKeep the box dry.",
        "Contents\n\n1. One kettle\n2. Two cups\n3. A tin of tea\n\nKeep the box dry.",
        "Send it to:\n\nACME TOOLS LTD\n14 Mill Lane\nWexcombe",
        "1. Name: Ada Quill\n2. Town: Wexcombe",
        "14 March 2021\n\nThe meeting opened at nine, and all of the members were present.",
        "12 Mill Lane\n\nThe meeting opened at nine, and all of the members were present.",
    ],
)
def test_facts_are_never_taken_for_headings_or_contents(text):
    assert {role for role, _ in outline(parse_text(text))} <= {
        "paragraph",
        "list_item",
        "table_row",
    }


@pytest.mark.parametrize("entry", ["{}", "{} . . . . . 2"])
def test_a_contents_list_is_marked_up_to_the_first_section(entry):
    titles = ["1. Rent", "2. Term", "3. Notice"]
    listing = "\n".join(map(entry.format, titles))
    body = "".join(f"\n\n{title}\n\nThe parties agree on this." for title in titles)
    document = parse_text(f"Contents\n\n{listing}{body}")
    assert "\n".join(texts(document, "contents")) == f"Contents\n{listing}"
    assert texts(document, "h1") == titles


def test_a_long_list_of_later_headings_needs_no_title():
    titles = [f"{n}. Rule {name}" for n, name in enumerate("ABCDEFGH", 1)]
    listing = [f"* {title}" for title in titles]
    body = "".join(f"\n\n{title}\n\nThe parties agree on this." for title in titles)
    document = parse_text("\n\n".join(listing) + body)
    assert (texts(document, "contents"), texts(document, "h1")) == (listing, titles)


def test_lines_that_repeat_at_form_feeds_are_running():
    pages = [
        f"Tide Tables\n\nIt rose {n}.\nIt fell {n}.\nIt froze {n}.\n\n[Page {n}]\n"
        for n in (1, 2, 3)
    ]
    running = texts(parse_text("\f".join([*pages, ""])), "running")
    assert running == [line for n in (1, 2, 3) for line in ("Tide Tables", f"[Page {n}]")]


@pytest.mark.parametrize(
    "table",
    [
        "Boat     Berth\n--------------\nPuffin   4\nTern     7",
        "+------+-------+\n| Boat | Berth |\n+======+=======+\n| Auk  | 4     |\n| Tern | 7     |",
    ],
)
def test_a_drawn_table_has_a_block_for_each_row(table):
    roles = [role for role, _ in outline(parse_text(table))]
    assert roles == ["table_header", "table_row", "table_row"]


@given(st.text(st.characters(exclude_characters="\r\n")))
def test_one_line_is_one_paragraph(line):
    assert outline(parse_text(line)) == ([("paragraph", line.strip())] if line.strip() else [])


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_blocks_cover_every_word(text):
    document = parse_text(text)
    check_blocks(document)
    assert not any(map(str.isalnum, uncovered(document)))


def test_a_title_heads_the_sections_under_it_as_in_markdown():
    lease = Path(__file__).parents[2] / "examples/studio-lease.md"
    plain = parse_text(re.sub(r"(?m)^#+ ", "", lease.read_text(encoding="utf-8")))
    assert outline(plain) == outline(read_file(lease))
