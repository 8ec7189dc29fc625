import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quoth.documents.markdown import parse_markdown
from tests.documents.checks import check_blocks, outline, uncovered

GUIDE = """\
---
title: "Kettle guide"
---
# Kettle #

- [Use](#use)

Use
---
<!-- check this --> Fill it first. <!-- twice -->

<!-- not shown -->

1. Boil
   the water.
   - Wait.

```sh
# no heading
```

| Size | Cups |
| ---- | ---- |
| Big  | 8    |

[maker]: https://example.org
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_blocks_point_into_the_unchanged_text(line_end):
    document = parse_markdown(GUIDE.replace("\n", line_end), "guide.md")
    assert document.text == GUIDE.replace("\n", line_end)
    assert document.title == "Kettle guide"
    assert outline(document) == [
        ("paragraph", 'title: "Kettle guide"'),
        ("h1", "Kettle"),
        ("contents", "- [Use](#use)"),
        ("h2", "Use"),
        ("paragraph", "<!-- check this --> Fill it first. <!-- twice -->"),
        ("list_item", f"1. Boil{line_end}   the water."),
        ("list_item", "- Wait."),
        ("code", "# no heading"),
        ("table_header", "| Size | Cups |"),
        ("table_row", "| Big  | 8    |"),
        ("paragraph", "[maker]: https://example.org"),
    ]


def test_a_no_break_space_after_the_hash_still_makes_a_heading():
    assert outline(parse_markdown("#\u00a0Kettle", "a.md")) == [("h1", "Kettle")]


def test_text_nested_beyond_the_parser_is_kept():
    assert "deep" not in uncovered(parse_markdown("> " * 500 + "deep\n\nafter", "a.md"))


@settings(max_examples=400)
@given(
    st.lists(
        st.sampled_from(
            [
                "\n",
                "\n\n",
                "\r\n",
                "\r",
                "\f",
                " ",
                "    ",
                "# ",
                "#",
                "- ",
                "> ",
                "\n```\n",
                "---",
                "===",
                "|",
                "word",
                "\u00a0",
            ]
        ),
        max_size=30,
    ).map("".join)
)
def test_blocks_cover_every_word(text):
    document = parse_markdown(text, "a.md")
    check_blocks(document)
    assert "word" not in uncovered(document)
