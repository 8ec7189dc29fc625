"""The search for one question's answer: which passages to rank and read, and when to stop."""

from collections.abc import Iterator
from dataclasses import dataclass
from heapq import merge
from itertools import chain, islice

import numpy as np

from quoth.models.reranker import Reranker
from quoth.models.span_model import SpanModel
from quoth.progress import track
from quoth.search.library import Library
from quoth.search.terms import key_terms
from quoth.spans.decoding import Span

FEW = 3
SHORTLIST, WIDE = 8, 32
MOST_READ = 3


@dataclass(frozen=True, slots=True)
class Candidate:
    """A span, and the passage that it is in."""

    passage: int
    span: Span
    relevance: float | None

    @property
    def score(self) -> float:
        return self.span.margin + 2 * (self.relevance or 0.0)


class Search:
    """One question put to one library. What it reads never depends on how many answers are wanted."""

    def __init__(
        self, question: str, library: Library, model: SpanModel, reranker: Reranker
    ) -> None:
        self.question, self.library = question, library
        self._model, self._reranker = model, reranker
        self._ids = model.encode_question(question)
        self.relevance: dict[int, float] = {}
        self.best: dict[int, Span | None] = {}
        """The best span of each passage that was read."""
        self._later: dict[int, Iterator[Span]] = {}

    def _read(self, number: int) -> None:
        self._later[number] = self._model.read(self._ids, self.library.view(number))
        self.best[number] = next(self._later[number], None)

    def _rate(self, numbers: list[int]) -> None:
        if self._reranker.available():
            for number in numbers:
                if number not in self.relevance:
                    self.relevance[number] = self._reranker.relevance(
                        self.question, self.library.view(number)
                    )

    def run(self, read_all: bool) -> None:
        count = self.library.passage_count
        if count <= FEW or read_all:
            for number in track(range(count), "Reading", count):
                self._read(number)
            return
        order = np.argsort(-self.library.bm25.scores(key_terms(self.question)), kind="stable")[
            :SHORTLIST
        ].tolist()
        self._rate(order)
        for number in sorted(order, key=lambda n: -self.relevance.get(n, 0))[:MOST_READ]:
            self._read(number)

    def candidates(self) -> Iterator[Candidate]:
        """Every span found, best first."""

        def of(number: int, best: Span) -> Iterator[Candidate]:
            for span in chain([best], self._later[number]):
                yield Candidate(number, span, self.relevance.get(number))

        return merge(
            *(of(n, best) for n, best in self.best.items() if best), key=lambda c: -c.score
        )

    def closest(self) -> list[int]:
        """Up to three passages that are relevant enough to show."""
        return list(islice(sorted(self.relevance, key=lambda n: -self.relevance[n]), 3))
