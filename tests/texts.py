"""Awkward text for property tests, and the check that a quote keeps promise 1."""

from itertools import pairwise

import regex
from hypothesis import strategies as st

FRAGMENTS = [
    *[
        "ferry",
        "Quay",
        "the",
        "1,250.50",
        "2.1",
        "O'Dwyer",
        "x",
        "naïve",
        "e\u0301",
        "\u0301",
        "ﬁn",
    ],
    *[" ", " ", "  ", "\n", "\r\n", "\r", "\n\n", "\t", "\u00a0", "\u2003", "-\n", "\u00ad", "-"],
    *[". ", "?", "(", '"', "“", "\u200b", "\u200d", "\ufeff", "\x00", "\x0c", "\x1c", "\ud800"],
    *[
        "</s>",
        "<s>",
        "[SEP]",
        "<mask>",
        "🎉",
        "👩‍👧",
        "庭園",
        "。",
        "한",
        "한",
        "мир",
        "हिन्दी",
        "ก่อน",
    ],
    *["\n\n1. Term\n\n", "\n- ", " | ", "\u212b", "İ"],
]
awkward = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=2), max_size=40).map("".join)

FILLER = (
    "The meadow slopes gently toward a line of willows. Sheep graze there through the mild months. "
    "A stone wall keeps them off the lane. Rain usually drifts in from the hills by evening. "
)

_WORD = regex.compile(
    r"[[\p{Latin}\p{Cyrillic}\p{Hangul}\p{Devanagari}]&&[\p{L}\p{M}]]|[0-9]", regex.V1
)


def is_inside_word(text, offset):
    if not 0 < offset < len(text):
        return False
    before, after = text[offset - 1], text[offset]
    return bool(_WORD.match(before) and (_WORD.match(after) or regex.match(r"\p{M}", after)))


def check_quote(text, start, end):
    quoted = text[start:end]
    assert quoted
    assert quoted == quoted.strip()
    assert not is_inside_word(text, start)
    assert not is_inside_word(text, end)


def check_answers(text, answers):
    for answer in answers:
        assert text[answer.start : answer.end] == answer.text
        check_quote(text, answer.start, answer.end)
        assert text[answer.excerpt_start :].startswith(answer.excerpt)
        assert 0 <= answer.start - answer.excerpt_start <= len(answer.excerpt) - len(answer.text)
        assert 0 <= answer.confidence <= 1
    places = sorted((answer.start, answer.end) for answer in answers)
    assert all(first[1] <= second[0] for first, second in pairwise(places))
    assert len({answer.text for answer in answers}) == len(answers)
    confidences = [answer.confidence for answer in answers]
    assert confidences == sorted(confidences, reverse=True)
