import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.datasets.aliases import Aliases

QUESTION = "In which town was Mara Quill born?"
WICK = Aliases(QUESTION, "Wick", ["Wick, Caithness", "Royal Burgh of Wick", "Pulteney School", "A"])


def marked(aliases, passage):
    found = aliases.answer_in(passage)
    if not found:
        return None
    start, text = found.gold.start, found.gold.text
    return f"{passage[:start]}[{text}]{passage[start + len(text) :]}"


@pytest.mark.parametrize(
    "expected",
    [
        "Quill was born in [Wick].",
        "İİ 😀 Quill was born in [WICK].",
        "Quill was born in [Wick], Caithness.",
        "In [Wick] Mara Quill was born.",
        "Wick has a harbour. Mara Quill sang in Wick. Mara Quill was born in [Wick].",
    ],
)
def test_the_match_that_answers_is_found(expected):
    assert marked(WICK, expected.replace("[", "").replace("]", "")) == expected


@pytest.mark.parametrize(
    "passage",
    [
        "Quill was born in Berwick.",
        "Quill was born in Hackney Wick.",
        "Quill was born near Wick Academy.",
        "Quill was born at Pulteney School.",
        "Mara Quill was born at sea. Herring were landed at Wick.",
    ],
)
def test_a_doubtful_match_is_neither_an_answer_nor_its_absence(passage):
    assert WICK.answer_in(passage) is None
    assert WICK.hinted_in(passage)


def test_a_longer_alias_vouches_for_the_words_around_a_match():
    aliases = Aliases("Who built the tower?", "Orme", ["Edith Orme"])
    assert marked(aliases, "Edith Orme built the tower.") == "Edith [Orme] built the tower."
    assert marked(aliases, "Basil Orme built the tower.") is None


def test_a_surname_is_a_hint_but_a_word_of_the_question_is_not():
    aliases = Aliases("Which Edith built the tower?", "Edith Orme", [])
    assert aliases.hinted_in("Orme built the tower.")
    assert not aliases.hinted_in("Edith built the tower.")


def test_an_alias_that_repeats_the_question_is_not_an_answer():
    aliases = Aliases("Which Edith built the tower?", "Edith Orme", ["Edith"])
    assert aliases.answer_in("Edith built the tower.") is None


def test_numbers_and_initials_match_only_whole():
    assert not Aliases("How many bells hang?", "12", []).answer_in("Its 12,000 bells hang.")
    assert not Aliases("Where do the bells hang?", "US", []).answer_in("The bells hang by us.")
    assert Aliases("Where do the bells hang?", "US", []).answer_in("The bells hang in the US.")


@given(st.text(), st.text(), st.text(max_size=8))
def test_an_answer_is_at_its_offset_and_is_a_hint(before, after, value):
    aliases = Aliases(QUESTION, value, [])
    passage = f"{before} Mara Quill was born in {value} {after}"
    if found := aliases.answer_in(passage):
        assert passage.startswith(found.gold.text, found.gold.start)
        assert aliases.hinted_in(passage)
