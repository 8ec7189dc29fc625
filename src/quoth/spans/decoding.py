"""From a window's start and end logits to scored spans."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate
from math import exp, log
from operator import itemgetter, ne

import numpy as np
from numpy.typing import NDArray

from quoth.records import RIGHT_F1
from quoth.spans.tokens import Tokens
from quoth.spans.windows import Window

type Logits = NDArray[np.float32]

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


def _pairs(logits: Logits, pieces: list[int], longest: int) -> list[tuple[float, int, int]]:
    """The score, first token and last token of each span between likely edges, best first.

    They are so few that lists are quicker than arrays.
    """
    opens, closes = logits[: len(pieces)].T.tolist()
    quotable = [token for token, piece in enumerate(pieces) if piece >= 0]
    firsts = sorted(quotable, key=opens.__getitem__, reverse=True)[:EDGES]
    lasts = sorted(quotable, key=closes.__getitem__, reverse=True)[:EDGES]
    # The top start may also end where it starts, so that there is always a span.
    lasts = sorted({*lasts, *firsts[:1]})
    pairs = [
        (opens[first] + closes[last], first, last)
        for first in firsts
        for last in lasts
        if 0 <= last - first < longest and pieces[first] == pieces[last]
    ]
    return sorted(pairs, key=itemgetter(0), reverse=True)


def decode(logits: Logits, window: Window, passage: Tokens, longest: int) -> Iterator[Span]:
    """The window's spans, likeliest first and none overlapping. `logits` is (positions, 2).

    A span's margin takes in the spans much like it, so a model torn between "in May 1990" and
    "May 1990" is not taken to doubt the answer.
    """
    held = slice(window.first, window.last)
    live = _pairs(logits[window.offset :], passage.pieces[held].tolist(), longest)
    if not live:
        return
    starts, ends = passage.starts[held].tolist(), passage.ends[held].tolist()
    peak, null = live[0][0], sum(logits[window.null].tolist())
    total = sum(exp(score - peak) for score, _, _ in live)
    # Overlap is counted in words, as F1 counts it: the tokens of one word share their start.
    word = list(accumulate(map(ne, starts, [-1, *starts], strict=False)))
    while live:
        _, first, last = live[0]
        low, high, alike = word[first], word[last] + 1, 0.0
        for score, a, b in live:
            shared = min(word[b] + 1, high) - max(word[a], low)
            if 2 * shared >= RIGHT_F1 * (word[b] + 1 - word[a] + high - low):
                alike += exp(score - peak)
        alike = max(alike, 1e-300)
        begin, finish = starts[first], ends[last]
        yield Span(begin, finish, last - first + 1, peak + log(alike) - null, alike / total)
        live = [(s, a, b) for s, a, b in live[1:] if starts[a] >= finish or ends[b] <= begin]


def distinct[T](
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
