"""BM25 over unsorted postings, so that cached documents need no merging before a question."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from quoth.search.index import Postings

_SATURATION, _LENGTH_WEIGHT = 1.2, 0.5


class Bm25:
    """Scores every passage of a library against a question's terms."""

    def __init__(self, postings: Postings, passage_count: int) -> None:
        self._terms, self._passages, self._counts = postings
        lengths = np.bincount(self._passages, self._counts, passage_count)
        relative = lengths / max(lengths.sum() / max(passage_count, 1), 1)
        self._damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * relative)

    @cached_property
    def is_varied(self) -> bool:
        """Whether it has more different terms than a short text could, however often repeated."""
        return len(np.unique(self._terms[:20_000])) > 400

    def holders(self, term: int) -> NDArray[np.uint32]:
        """The passages that hold a term."""
        passages: NDArray[np.uint32] = self._passages[self._terms == term]
        return passages

    def scores(self, terms: Iterable[int]) -> NDArray[np.float64]:
        """One score for each passage; 0 where it has none of the terms."""
        scores = np.zeros(len(self._damping))
        for term in terms:
            found = (self._terms == term).nonzero()[0]
            passages, counts = self._passages[found], self._counts[found]
            rarity = np.log1p((len(scores) - len(found) + 0.5) / (len(found) + 0.5))
            scores[passages] += (
                rarity * counts * (_SATURATION + 1) / (counts + self._damping[passages])
            )
        return scores
