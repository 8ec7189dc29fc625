from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.spans.compatible import Rules, find_answers, likeliest_spans, strided_windows
from quoth.spans.tokens import Tokeniser
from tests.tiny import make_tokenizer

TOKENISERS = {kind: Tokeniser(make_tokenizer(kind)) for kind in ("wordpiece", "bpe", "unigram")}
WORDS = TOKENISERS["wordpiece"]


def ask(context, liked, null=0.0, **rules):
    """The answers when the logits are 20 for the token `liked`, `null` for the first, else 0."""

    def run(ids, types):
        scores = 20.0 * (ids == WORDS.tokenizer.token_to_id(liked))
        scores[0] = null
        return np.stack([scores, scores], axis=1).astype(np.float32)

    return find_answers("where", context, WORDS, run, Rules(**rules), 512)


@given(st.integers(1, 500), st.integers(1, 60), st.data())
def test_windows_are_full_and_cover_the_context(length, room, data):
    overlap = data.draw(st.integers(0, room - 1))
    windows = strided_windows(length, 10, Rules(max_seq_len=room + 10, doc_stride=overlap), 512)
    assert (windows[0].start, windows[-1].stop) == (0, length)
    for before, after in pairwise(windows):
        assert before.stop - before.start == room
        assert before.stop - after.start == overlap
        assert after.stop > before.stop


@given(st.integers(1, 20), st.integers(1, 30), st.integers(1, 25), st.integers(0, 1000))
def test_the_likeliest_spans_are_those_of_a_full_search(length, count, longest, seed):
    chances = np.random.default_rng(seed).uniform(0.1, 1, (length, 2))
    every = [
        (first, last, chances[first, 0] * chances[last, 1])
        for first in range(length)
        for last in range(first, min(first + longest, length))
    ]
    assert (
        list(likeliest_spans(chances, count, longest))
        == sorted(every, key=lambda span: -span[2])[:count]
    )


def test_equal_answers_add_up_even_past_one():
    context = "Gate " + "key " * 12 + "gate"
    (best,) = ask(context, "gate", max_seq_len=12, doc_stride=1)
    assert best == {"score": pytest.approx(2), "start": 0, "end": 4, "answer": "Gate"}


def test_no_answer_has_the_score_of_the_window_that_doubts_it_most():
    rules = {"max_seq_len": 12, "doc_stride": 1, "handle_impossible_answer": True, "top_k": 2}
    best, second = ask("key " * 12 + "gate", "gate", null=20 - np.log(3), **rules)
    assert (best["answer"], second["answer"]) == ("gate", "")
    assert (best["score"], second["score"]) == pytest.approx((9 / 16, 1 / 16), rel=1e-4)


def test_answers_widen_to_words_unless_told_not_to():
    assert ask("the qzx key", "##z")[0]["answer"] == "qzx"
    assert ask("the qzx key", "##z", align_to_words=False)[0]["answer"] == "z"


@pytest.mark.parametrize("kind", TOKENISERS)
@given(st.lists(st.text(max_size=9) | st.sampled_from(["</s>", " ", "\ud83d"]), max_size=12))
def test_any_text_gets_answers_that_are_its_own_words(kind, parts):
    context = "".join(parts)

    def run(ids, types):
        return np.random.default_rng(0).normal(size=(len(ids), 2)).astype(np.float32)

    answers = find_answers("a", context, TOKENISERS[kind], run, Rules(top_k=3, max_seq_len=16), 512)
    assert 1 <= len(answers) <= 3
    assert all(context[a["start"] : a["end"]] == a["answer"] for a in answers)
