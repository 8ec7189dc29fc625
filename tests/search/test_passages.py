from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.documents import parse_bytes, parse_text
from quoth.search.passages import MOST, UNREAD, cut_passages
from quoth.search.sentences import sentences
from quoth.search.views import passage_view
from tests.texts import FILLER, awkward, is_inside_word

MANUAL = b"""# Pumps

## 2.1 Prices

| Model | Price |
| --- | --- |
| Otter | 40 euros |
| Heron | 95 euros |

## 2.2 Care

1. Drain it.
2. Oil it.
"""


def views(document):
    return [passage_view(document, passage) for passage in cut_passages(document)]


@given(
    st.lists(awkward | st.sampled_from([FILLER * 7, "and on " * 400, "\n\n"]), max_size=8).map(
        "".join
    )
)
def test_passages_reach_every_readable_character_and_cut_no_word(text):
    document = parse_text(text)
    passages = cut_passages(document)
    covered = {offset for passage in passages for offset in range(passage.start, passage.end)}
    for block in document.blocks:
        if block.kind not in UNREAD:
            assert all(i in covered or text[i].isspace() for i in range(block.start, block.end))
    assert not any(is_inside_word(text, edge) for passage in passages for edge in passage[:2])


@given(awkward, st.integers(1, 300))
def test_sentences_cover_the_text_in_order(text, repeats):
    text *= repeats
    found = [text[start:end] for start, end in sentences(text, 0, len(text))]
    assert "".join("".join(found).split()) == "".join(text.split())


def test_long_prose_is_cut_at_sentence_ends():
    text = FILLER * 100
    passages = cut_passages(parse_text(text))
    assert len(passages) > 15
    assert all(text[end - 1] == "." and end - start <= MOST for start, end, *_ in passages)


def test_the_parts_of_an_endless_sentence_overlap_by_the_longest_answer():
    text = "and on " * 2000
    passages = cut_passages(parse_text(text))
    assert len(passages) > 1
    assert all(len(text[b.start : a.end].split()) >= 64 for a, b in pairwise(passages))


def test_passages_are_cut_at_headings_and_cells_follow_their_column():
    prices, care = (view.text for view in views(parse_bytes(MANUAL, "manual.md")))
    assert "Model: Heron, Price: 95 euros" in prices
    assert care == "Pumps. 2.2. Care. 1. Drain it. 2. Oil it."


def test_section_and_item_numbers_cannot_be_quoted():
    care = views(parse_bytes(MANUAL, "manual.md"))[1]
    quotable = "".join(c for c, piece in zip(care.text, care.pieces, strict=True) if piece >= 0)
    assert quotable == "CareDrain it.Oil it."


@pytest.mark.parametrize(
    ("heading", "quotable"),
    [
        ("Partridge Holdings", "Partridge Holdings"),
        ("30 days of notice", "30 days of notice"),
        ("Part IV: Fees", "Fees"),
        ("Chapter three Fees", "Fees"),
        ("4.2 fees", "fees"),
        ("12. Fees", "Fees"),
    ],
)
def test_only_a_headings_number_is_barred(heading, quotable):
    [view] = views(parse_bytes(f"# {heading}".encode(), "a.md"))
    assert "".join(np.array(list(view.text))[view.pieces >= 0]) == quotable
