from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.errors import InputError
from quoth.spans.tokens import Tokeniser, Tokens
from quoth.spans.windows import Limits, cut_windows
from tests.tiny import make_tokenizer

TOKENISER = Tokeniser(make_tokenizer("bpe"))


def passage(length):
    ids = np.arange(length) + 1000
    return Tokens(ids, ids, ids + 1, np.zeros(length, int))


@given(st.integers(1, 380), st.integers(1, 3000))
def test_windows_cover_the_passage_and_overlap_by_the_longest_answer(question_length, length):
    tokens = passage(length)
    windows = cut_windows(TOKENISER, np.full(question_length, 9), tokens, Limits())
    assert (windows[0].first, windows[-1].last) == (0, length)
    assert all(a.last - b.first >= 64 and a.first < b.first for a, b in pairwise(windows))
    for window in windows:
        assert len(window.ids) <= (384 if question_length < 250 else 512)
        held = window.ids[window.offset : window.offset + window.last - window.first]
        assert (held == tokens.ids[window.first : window.last]).all()


def test_a_question_that_leaves_no_room_is_refused():
    with pytest.raises(InputError, match="too long: 381 tokens"):
        cut_windows(TOKENISER, np.full(381, 9), passage(10), Limits())
