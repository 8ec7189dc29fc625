"""A model's tokenizer, used so that no text is cut off and no text acts as a special token."""

import json
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
from tokenizers import BertWordPieceTokenizer, ByteLevelBPETokenizer, Tokenizer, processors

from quoth.errors import ModelError
from quoth.spans.edges import word_edges
from quoth.spans.view import Offsets, View


@dataclass(frozen=True, slots=True)
class Tokens:
    """A view's tokens. Their `starts` and `ends` in the original are widened to whole words."""

    ids: Offsets
    starts: Offsets
    ends: Offsets
    pieces: Offsets
    """The view's piece that each token is in; -1 where it cannot be quoted."""


class Tokeniser:
    """Tokenises questions and passages apart, and joins their ids as the model expects."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True

        # How the model frames a pair: before, question, between, passage, after.
        probe = tokenizer.encode("a", "a")
        first = [i for i, part in enumerate(probe.sequence_ids) if part == 0]
        second = [i for i, part in enumerate(probe.sequence_ids) if part == 1]
        ids, types = np.array(probe.ids), np.array(probe.type_ids)
        frame = [slice(first[0]), slice(first[-1] + 1, second[0]), slice(second[-1] + 1, None)]
        self._ids = [ids[part] for part in frame]
        self._types = [types[part] for part in frame]
        self._question_type, self._passage_type = types[first[0]], types[second[0]]
        self.special_count = sum(len(part) for part in self._ids)
        self.null_position = 0 if first[0] else -1
        """Where "no answer" is scored: the first token, or the last in XLNet's frame."""

        # A Unigram vocabulary holds "</s>" as an ordinary piece, so text can still reach its id.
        self._framing = set(np.concatenate(self._ids).tolist())
        self._unknown = tokenizer.token_to_id("<unk>") or 0

    def plain(self, ids: list[int]) -> Offsets:
        """The ids of some text, with any that would frame a pair made unknown."""
        if not self._framing.isdisjoint(ids):
            ids = [self._unknown if token in self._framing else token for token in ids]
        return np.array(ids, np.int64)

    def ids(self, text: str) -> Offsets:
        """The ids of `text`, with no special tokens."""
        return self.plain(self.tokenizer.encode(text, add_special_tokens=False).ids)

    def tokens(self, view: View) -> Tokens:
        """The tokens of a view, placed in the original text."""
        if self not in view.tokens:
            view.tokens[self] = self._place(view)
        tokens: Tokens = view.tokens[self]
        return tokens

    def _place(self, view: View) -> Tokens:
        encoding = self.tokenizer.encode(view.text, add_special_tokens=False)
        offsets = np.fromiter(chain.from_iterable(encoding.offsets), np.int64)
        final = len(view.text) - 1
        space = np.frombuffer(view.text.encode("utf-32-le"), np.uint32) == ord(" ")
        solid = (~space).nonzero()[0]
        # A token that is only a space goes with the character after it.
        first = solid[solid.searchsorted(np.minimum(offsets[::2], final))]
        last = np.maximum(solid[solid.searchsorted(offsets[1::2]) - 1], first)
        last = np.where(offsets[1::2] == 0, first, last)
        edges = word_edges(view.text)
        word_first = edges[edges.searchsorted(first, "right") - 1]
        word_last = edges[edges.searchsorted(last, "right")] - 1
        # A stray accent binds to the space before it, and a token may take in an added full stop.
        word_first += space[word_first]
        pieces = view.pieces[word_first]
        if len(real := (view.pieces >= 0).nonzero()[0]):
            word_last = real[np.maximum(real.searchsorted(word_last, "right") - 1, 0)]
        return Tokens(
            self.plain(encoding.ids), view.starts[word_first], view.ends[word_last], pieces
        )

    def join(self, question: Offsets, passage: Offsets) -> tuple[Offsets, Offsets, int]:
        """The ids and segment ids of a pair, and the position at which the passage starts."""
        before, between, after = self._ids
        types = [
            self._types[0],
            np.full(len(question), self._question_type),
            self._types[1],
            np.full(len(passage), self._passage_type),
            self._types[2],
        ]
        ids = np.concatenate([before, question, between, passage, after])
        return ids, np.concatenate(types), len(before) + len(question) + len(between)


def read_tokenizer(folder: Path) -> Tokenizer:
    """The tokenizer of a model folder, from `tokenizer.json` or an older folder's vocabulary."""
    try:
        if (folder / "tokenizer.json").is_file():
            return Tokenizer.from_file(str(folder / "tokenizer.json"))
        path = folder / "tokenizer_config.json"
        settings = json.loads(path.read_bytes()) if path.is_file() else {}
        if (folder / "merges.txt").is_file():
            spaced = settings.get("add_prefix_space", False)
            pairs = ByteLevelBPETokenizer(
                str(folder / "vocab.json"), str(folder / "merges.txt"), add_prefix_space=spaced
            )
            end, start = ((token, pairs.token_to_id(token)) for token in ("</s>", "<s>"))
            pairs.post_processor = processors.RobertaProcessing(end, start, add_prefix_space=spaced)
            return Tokenizer.from_str(pairs.to_str())
        if (folder / "vocab.txt").is_file():
            pieces = BertWordPieceTokenizer(
                str(folder / "vocab.txt"),
                lowercase=settings.get("do_lower_case", True),
                strip_accents=settings.get("strip_accents"),
                handle_chinese_chars=settings.get("tokenize_chinese_chars", True),
            )
            return Tokenizer.from_str(pieces.to_str())
    except Exception as error:  # tokenizers raises plain Exception
        raise ModelError(f"The tokenizer in {folder} is damaged: {error}") from error
    raise ModelError(f"{folder} has no tokenizer.json, vocab.txt, or vocab.json with merges.txt.")


def has_tokenizer(folder: Path) -> bool:
    """Whether `read_tokenizer` can read the folder without Transformers."""
    return any((folder / name).is_file() for name in ("tokenizer.json", "merges.txt", "vocab.txt"))
