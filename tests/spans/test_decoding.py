from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.spans.decoding import decode, distinct
from quoth.spans.tokens import Tokens
from quoth.spans.windows import Window


def spans(starts, ends, pieces=None, longest=64):
    """Decode one-letter words, where position 0 is "no answer"."""
    count = len(starts) - 1
    places = np.arange(count) * 2
    tokens = Tokens(places, places, places + 1, np.array(pieces or [0] * count))
    window = Window(np.zeros(count + 1), np.zeros(count + 1), 1, 0, count)
    return list(decode(np.array([starts, ends], np.float32).T, window, tokens, longest))


def test_the_margin_is_against_no_answer():
    best = spans([1, -30, 5, -30], [2, -30, -30, 4])[0]
    assert (best.start, best.end, best.tokens) == (2, 5, 2)
    assert best.margin == pytest.approx(6)
    assert best.share == pytest.approx(1)


def test_near_identical_spans_support_each_other():
    # Words 0-2 have 0.4, words 1-2 have 0.3, and so has word 4 alone.
    low, less, more = -30, np.log(0.3), np.log(0.4)
    best = spans([0, more, less, low, low, less], [0, low, low, 0, low, 0], [0, 0, 0, 1, 1])[0]
    assert (best.start, best.end) == (0, 5)
    assert best.share == pytest.approx(0.7)


@given(st.data())
def test_spans_are_short_enough_within_one_piece_and_apart(data):
    pieces = sorted(data.draw(st.lists(st.integers(-1, 2), min_size=1, max_size=30)))
    logits = st.lists(st.floats(-20, 20), min_size=len(pieces) + 1, max_size=len(pieces) + 1)
    found = spans(data.draw(logits), data.draw(logits), pieces, longest=4)
    assert bool(found) == (max(pieces) >= 0)
    for span in found:
        assert 1 <= span.tokens <= 4
        assert pieces[span.start // 2] == pieces[span.end // 2] >= 0
        assert 0 < span.share <= 1 + 1e-9
    assert all(a.end <= b.start or b.end <= a.start for a, b in combinations(found, 2))


def test_distinct_drops_overlaps_and_repeats():
    items = [(0, 0, 4, "6 pm"), (0, 2, 6, "pm x"), (0, 9, 14, "6\n PM"), (1, 0, 4, "noon")]
    assert list(distinct(items, lambda item: item)) == [items[0], items[3]]
