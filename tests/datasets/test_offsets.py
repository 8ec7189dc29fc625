import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.datasets.offsets import place
from quoth.evaluation.metrics import exact
from quoth.records import Gold

TWICE = "Oslo is far from here, and so is Oslo."


@pytest.mark.parametrize(
    ("context", "text", "given", "found"),
    [
        (TWICE, "Oslo", 33, 33),
        (TWICE, "Oslo", 31, 33),
        (TWICE, "Oslo", 2, 0),
        (TWICE, "Oslo", 17, None),
        (TWICE, "Oslo", None, None),
        (TWICE, "far", 900, 8),
        (TWICE, "Bergen", 0, None),
        ("ox or ox", "ox", 2, None),
        ("In 2025 there were 25.", "25", None, 19),
        ("It is known.", "no", None, None),
        ("It spread to swine.", "to swin", 11, 10),
        ("他住在北京市", "北京", None, 3),
    ],
)
def test_an_answer_is_placed_only_where_that_is_certain(context, text, given, found):
    assert place(context, text, given) == Gold(text, found)


@pytest.mark.parametrize(
    ("lead", "counted"), [("😀" * 20, 40), ("語" * 20, 60), ("a\r\n" * 20, 40), ("a\n" * 20, 60)]
)
def test_offsets_counted_in_other_units(lead, counted):
    context = lead + " " * 50 + "Oslo" + " " * 40 + "Oslo"
    assert place(context, "Oslo", counted + 50).start == len(lead) + 50


def test_case_and_spacing_give_way_to_the_context():
    assert place("In New\r\nYork.", "new york", 0) == Gold("New\r\nYork", 3)


@given(st.text("aAİıß \r\n😀1", max_size=30), st.data(), st.none() | st.integers(0, 40))
def test_a_placed_answer_is_in_its_place_and_scores_the_same(context, data, start):
    text = context[data.draw(st.slices(len(context)))].strip() or "a"
    text = data.draw(st.sampled_from([text, text.upper()]))
    gold = place(context, text, start)
    assert exact(gold.text, [text]) == 1
    assert gold.start is None or context.startswith(gold.text, gold.start)
