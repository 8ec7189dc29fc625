"""From a window's start and end logits to scored spans."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from math import log
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from quoth.records import RIGHT_F1
from quoth.spans.tokens import Tokens
from quoth.spans.windows import Window

Logits = NDArray[np.float32]
T = TypeVar("T")

EDGES = 10
"""How many starts and how many ends of a window are paired."""


@dataclass(frozen=True, slots=True)
class Span:
    """A candidate answer, by its offsets in the original text."""

    start: int
    end: int
    tokens: int
    margin: float
    """The log-odds of this span, or one much like it, against "no answer"."""
    share: float
    """The probability of this span, or one much like it, given that the window has an answer."""


def decode(logits: Logits, window: Window, passage: Tokens, longest: int) -> Iterator[Span]:
    """The window's spans, likeliest first and none overlapping. `logits` is (positions, 2).

    A span's margin takes in the spans much like it, so a model torn between "in May 1990" and
    "May 1990" is not taken to doubt the answer.
    """
    held = slice(window.first, window.last)
    pieces, starts, ends = passage.pieces[held], passage.starts[held], passage.ends[held]
    scores = logits[window.offset : window.offset + len(pieces)].astype(np.float64)
    quotable = (pieces >= 0).nonzero()[0]
    if not len(quotable):
        return
    top = quotable[np.argsort(-scores[quotable], axis=0, kind="stable")[:EDGES]]
    # Each top start may also end where it starts, so that there is always a span.
    closing = np.union1d(top[:, 1], top[:1, 0])
    opening = top[:, :1]
    length = closing - opening
    rows, columns = (
        (length >= 0) & (length < longest) & (pieces[opening] == pieces[closing])
    ).nonzero()
    first, last = top[rows, 0], closing[columns]
    score = scores[first, 0] + scores[last, 1]
    peak = score.max()
    weight = np.exp(score - peak)
    total = weight.sum()
    null = float(logits[window.null].sum())

    # Overlap is counted in words, as F1 counts it: the tokens of one word share their start.
    word = np.cumsum(np.diff(starts, prepend=-1) != 0)
    low, high = word[first], word[last] + 1
    size = high - low

    begin, finish = starts[first], ends[last]
    live = np.ones(len(first), bool)
    while live.any():
        best = int(np.where(live, score, -np.inf).argmax())
        shared = np.minimum(high, high[best]) - np.maximum(low, low[best])
        like = live & (2 * shared >= RIGHT_F1 * (size + size[best]))
        alike = max(float(weight[like].sum()), 1e-300)
        yield Span(
            int(begin[best]),
            int(finish[best]),
            int(last[best] - first[best]) + 1,
            float(peak + log(alike) - null),
            float(alike / total),
        )
        live &= (begin >= finish[best]) | (finish <= begin[best])


def distinct(
    ranked: Iterable[T], place: Callable[[T], tuple[object, int, int, str]]
) -> Iterator[T]:
    """Drop each item that overlaps or repeats an earlier one.

    `place` gives an item's document, start, end and text.
    """
    taken: list[tuple[object, int, int]] = []
    texts: set[str] = set()
    for item in ranked:
        document, start, end, text = place(item)
        text = " ".join(text.casefold().split())
        if text in texts or any(document == d and start < e and s < end for d, s, e in taken):
            continue
        taken.append((document, start, end))
        texts.add(text)
        yield item
