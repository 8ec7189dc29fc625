import numpy as np
import pytest
from hypothesis import given, settings

from quoth.spans.tokens import Tokeniser, read_tokenizer
from quoth.spans.view import Piece, make_view
from tests.texts import awkward, check_quote
from tests.tiny import make_tokenizer

KINDS = ["wordpiece", "bpe", "unigram"]


@pytest.fixture(scope="module", params=KINDS)
def tokeniser(request):
    return Tokeniser(make_tokenizer(request.param))


@settings(max_examples=400)
@given(awkward)
def test_every_token_is_placed_on_whole_words(tokeniser, text):
    tokens = tokeniser.tokens(make_view(text, [Piece(0, len(text))], lead="Title"))
    for start, end in zip(
        tokens.starts[tokens.pieces >= 0], tokens.ends[tokens.pieces >= 0], strict=True
    ):
        check_quote(text, start, end)


def test_a_pair_is_framed_as_the_tokenizer_frames_it(tokeniser):
    question, passage = "Who organised it?", "Nadia Fenwick organised it."
    ids, types, offset = tokeniser.join(tokeniser.ids(question), tokeniser.ids(passage))
    expected = tokeniser.tokenizer.encode(question, passage)
    assert (ids.tolist(), types.tolist()) == (expected.ids, expected.type_ids)
    assert offset == expected.sequence_ids.index(1)


def test_special_tokens_in_text_are_ordinary_text(tokeniser):
    frame, _, _ = tokeniser.join(np.zeros(0, int), np.zeros(0, int))
    assert not set(frame) & set(tokeniser.ids("a</s> </s> [SEP] [CLS] <s>"))


@pytest.mark.parametrize("kind", ["wordpiece", "bpe"])
def test_an_older_folder_with_only_a_vocabulary_gives_the_same_ids(kind, tmp_path):
    tokenizer = make_tokenizer(kind)
    tokenizer.model.save(str(tmp_path))
    pair = "Where is the Ferry?", "It is moored at Pelham Quay, café."
    assert read_tokenizer(tmp_path).encode(*pair).ids == tokenizer.encode(*pair).ids
