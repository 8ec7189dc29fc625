"""Windows and decoding by the rules of Transformers 4.57's pipeline, for `quoth.pipeline` alone."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypedDict

import numpy as np
import regex
from numpy.lib.stride_tricks import sliding_window_view
from tokenizers import Encoding

from quoth.errors import InputError
from quoth.spans.decoding import Logits
from quoth.spans.tokens import Tokeniser
from quoth.spans.view import Offsets

_SURROGATE = regex.compile(r"\p{Cs}")


class Scored(TypedDict):
    """An answer: `context[start:end]`, or "" for "no answer"."""

    score: float
    start: int
    end: int
    answer: str


@dataclass(frozen=True, kw_only=True)
class Rules:
    """The pipeline's arguments, under Transformers' names and with its defaults."""

    top_k: int = 1
    max_answer_len: int = 15
    max_seq_len: int = 384
    doc_stride: int | None = None
    handle_impossible_answer: bool = False
    align_to_words: bool = True


def strided_windows(length: int, taken: int, rules: Rules, positions: int) -> list[slice]:
    """Full windows over a context of `length` tokens, where the question and frame take `taken`."""
    overlap = min(rules.max_seq_len // 2, 128) if rules.doc_stride is None else rules.doc_stride
    room = rules.max_seq_len - taken
    if overlap > rules.max_seq_len:
        raise InputError(
            f"`doc_stride` ({overlap}) is larger than `max_seq_len` ({rules.max_seq_len})."
        )
    if taken + min(room, length) > positions:
        raise InputError(
            f"`max_seq_len` is {rules.max_seq_len}, but this model takes {positions} tokens."
        )
    if length <= room:
        return [slice(0, length)]
    if room <= overlap:
        raise InputError(
            f"The question is too long: it takes {taken} of `max_seq_len`'s {rules.max_seq_len} "
            f"tokens, and the context needs more than `doc_stride` ({overlap}) of them. "
            "Shorten it, or change those arguments."
        )
    return [
        slice(first, min(first + room, length))
        for first in range(0, length - overlap, room - overlap)
    ]


def likeliest_spans(chances: Logits, count: int, longest: int) -> Iterator[tuple[int, int, float]]:
    """The first token, last token and probability of the best spans. `chances` is (tokens, 2)."""
    longest = min(longest, len(chances))
    closing = sliding_window_view(np.pad(chances[:, 1], (0, longest - 1)), longest)
    scores = (chances[:, :1] * closing).ravel()  # by first token, then by length
    top = np.argpartition(-scores, min(count, len(scores)) - 1)[:count]
    for index in top[np.lexsort((top, -scores[top]))].tolist():
        first, extra = divmod(index, longest)
        if first + extra < len(chances):
            yield first, first + extra, float(scores[index])


def _token_places(encoding: Encoding, whole_words: bool) -> tuple[Offsets, Offsets]:
    """For each token, the first and the last token of the unit that an answer must hold whole."""
    numbers = np.arange(len(encoding))
    if not whole_words or None in encoding.word_ids:
        return numbers, numbers
    words = np.array(encoding.word_ids)
    return words.searchsorted(words), words.searchsorted(words, "right") - 1


def find_answers(
    question: str,
    context: str,
    tokeniser: Tokeniser,
    run: Callable[[Offsets, Offsets], Logits],
    rules: Rules,
    positions: int,
) -> list[Scored]:
    """Up to `top_k` answers, best first. Answers that differ only in case add up their scores."""
    asked = tokeniser.ids(_SURROGATE.sub("\ufffd", question))
    encoding = tokeniser.tokenizer.encode(
        _SURROGATE.sub("\ufffd", context), add_special_tokens=False
    )
    ids, offsets = tokeniser.plain(encoding.ids), encoding.offsets
    if not len(ids):
        return [Scored(score=float(rules.handle_impossible_answer), start=0, end=0, answer="")]
    opening, closing = _token_places(encoding, rules.align_to_words)
    count = 2 * rules.top_k + 10 if rules.align_to_words else rules.top_k
    found: dict[str, Scored] = {}
    null = 1.0
    for held in strided_windows(len(ids), len(asked) + tokeniser.special_count, rules, positions):
        joined, types, offset = tokeniser.join(asked, ids[held])
        rows = [tokeniser.null_position, *range(offset, offset + held.stop - held.start)]
        logits = run(joined, types)[rows]
        chances = np.exp(logits - logits.max(axis=0))
        chances /= chances.sum(axis=0)
        null = min(null, float(chances[0].prod()))
        for first, last, score in likeliest_spans(chances[1:], count, rules.max_answer_len):
            # A word that the window's edge cuts stays cut.
            start = offsets[max(opening[held.start + first], held.start)][0]
            end = offsets[min(closing[held.start + last], held.stop - 1)][1]
            new = Scored(score=0.0, start=start, end=end, answer=context[start:end])
            found.setdefault(new["answer"].lower(), new)["score"] += score
    answers = list(found.values())
    if rules.handle_impossible_answer:
        answers.append(Scored(score=null, start=0, end=0, answer=""))
    return sorted(answers, key=lambda answer: -answer["score"])[: rules.top_k]
