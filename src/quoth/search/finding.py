"""The search for one question's answer: which passages to rate and read, and when to stop.

The constants were chosen on `benchmarks/real_questions/tune.jsonl` and on the COVID-QA papers
that are not reported on. `benchmarks.real_files` and `benchmarks.accuracy` measure them.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from heapq import merge, nlargest
from itertools import chain, islice

from quoth.models.reranker import Reranker
from quoth.models.span_model import SpanModel
from quoth.progress import track
from quoth.search.candidates import Candidate, appraise, margin_weight
from quoth.search.library import Library
from quoth.search.passages import block_at
from quoth.search.quoting import sentence_around
from quoth.search.ranking import rank, unrepeated
from quoth.search.terms import key_terms, terms
from quoth.search.views import passage_view
from quoth.spans.decoding import Span
from quoth.spans.edges import without_emoji
from quoth.spans.questions import is_open_ended
from quoth.spans.view import View

FEW = 3
"""A document of this many passages is read whole, with no ranking."""
_MOST_READ = 3
_DEPTHS = ((5.0, 5, 0.6), (0.0, 8, 0.4), (-100.0, 16, 0.0))
"""Once a passage is this relevant: how many to rate in all, down to what share of the top BM25."""
_RELEVANCE_WEIGHT, _BM25_WEIGHT, _SENTENCE_WEIGHT = 3.0, 10.0, 2.5
"""In a score: of a passage's relevance, its share of the top BM25, and a sentence's relevance."""
_USUAL_MARGIN = 15.0
"""That of a plain answer. The answer is settled when no unread passage could win with this."""
_SPANS_TRIED, _WITHIN_REACH = 5, 12.0
_WORTH_SHOWING = -8.0


class Search:
    """One question put to one library. What it reads never depends on `top_k`."""

    def __init__(
        self, question: str, library: Library, model: SpanModel, reranker: Reranker
    ) -> None:
        self.question, self.library = question, library
        self._model, self._reranker = model, reranker
        self._ids = model.encode_question(question)
        self._relevance: dict[int, float] = {}
        self._priors: dict[int, float] = {}
        self._spans: dict[int, Iterator[Span]] = {}
        self._missing: dict[int, set[int]] = {}
        self._leading: list[Candidate] = []
        self._trailing: list[Iterator[Candidate]] = []

    @property
    def passages_read(self) -> int:
        return len(self._spans)

    @cached_property
    def terms(self) -> set[int]:
        """The question's key terms."""
        return set(key_terms(self.question))

    def run(self, read_all: bool, rate_open: bool) -> None:
        """Rank, rate and read until the answer is settled.

        A short text is simply read, unless the question is open-ended and `rate_open` is set.
        """
        count = self.library.passage_count
        short = count <= FEW and len(self.library) == 1
        if short and not (rate_open and is_open_ended(self.question)):
            self._trailing = [self._plain(number, self._read(number)) for number in range(count)]
        elif count:
            if read_all:
                self._read_all()
            else:
                self._read_best()
            self._weigh_sentences()

    @staticmethod
    def _plain(number: int, spans: Iterator[Span]) -> Iterator[Candidate]:
        return (Candidate(number, span, span.margin) for span in spans)

    def _read_best(self) -> None:
        top = 0.0
        for number, score in unrepeated(rank(self.question, self.library), self.library):
            top = top or score
            best = max(self._relevance.values(), default=-100.0)
            most, share = next((most, share) for level, most, share in _DEPTHS if best >= level)
            if len(self._priors) >= most or (len(self._priors) >= 2 and score < share * top):
                break
            self._rate(number, score / top if top else 0.0)
        for number in nlargest(_MOST_READ, self._priors, key=self._priors.__getitem__):
            hoped = self._priors[number] + _USUAL_MARGIN * margin_weight(self.question)
            if any(candidate.score >= hoped for candidate in self._leading):
                break
            self._consider(number)

    def _read_all(self) -> None:
        """Read everything, and rate the passages whose spans are best."""
        margins, count = {}, self.library.passage_count
        for number in track(range(count), "Reading", count):
            spans = self._read(number)
            if best := next(spans, None):
                margins[number], self._spans[number] = best.margin, chain([best], spans)
        scores = dict(rank(self.question, self.library))
        top = max(scores.values(), default=0.0) or 1.0
        allowed = (number for number in scores if number in margins)
        for number in nlargest(_MOST_READ, allowed, key=margins.__getitem__):
            self._rate(number, scores[number] / top)
            self._consider(number)

    def _view(self, number: int) -> View:
        return self.library.view(number, self.terms)

    def _rate(self, number: int, bm25_share: float) -> None:
        self._priors[number] = _BM25_WEIGHT * bm25_share
        if self._reranker.available():
            relevance = self._reranker.relevance(self.question, self._view(number))
            self._relevance[number] = relevance
            self._priors[number] += _RELEVANCE_WEIGHT * relevance

    def _read(self, number: int) -> Iterator[Span]:
        if number not in self._spans:
            self._spans[number] = self._model.read(self._ids, self._view(number))
        return self._spans[number]

    def _consider(self, number: int) -> None:
        document, _ = self.library.passage(number)
        known = self._priors[number], self._relevance.get(number)
        found = (
            appraise(self.question, document, Candidate(number, span, *known))
            for span in self._read(number)
        )
        self._leading += islice(found, _SPANS_TRIED)
        self._trailing.append(found)

    def _weigh_sentences(self) -> None:
        """Where the leading candidates are in different sentences, the re-ranker weighs those."""
        self._leading.sort(key=lambda candidate: -candidate.score)
        rivals = [c for c in self._leading if c.score >= self._leading[0].score - _WITHIN_REACH]
        rivals = [c for c in rivals if c.span.share > 1e-5][:_SPANS_TRIED]
        places = [self._sentence(candidate) for candidate in rivals]
        if len(set(places)) < 2 or not self._relevance:
            return
        rated = {}
        for number, start, end in dict.fromkeys(places):
            document, passage = self.library.passage(number)
            view = passage_view(document, passage._replace(start=start, end=end))
            rated[number, start, end] = self._reranker.relevance(self.question, view)
        weighed = [
            replace(candidate, score=candidate.score + _SENTENCE_WEIGHT * rated[place])
            for candidate, place in zip(rivals, places, strict=True)
        ]
        weighed.sort(key=lambda candidate: -candidate.score)
        self._leading = weighed + [c for c in self._leading if c not in rivals]

    def _sentence(self, candidate: Candidate) -> tuple[int, int, int]:
        (document, _), span = self.library.passage(candidate.passage), candidate.span
        block = document.blocks[block_at(document, span.start)]
        return candidate.passage, *sentence_around(document.text, block, span.start, span.end)

    def candidates(self) -> Iterator[Candidate]:
        """Every span found, best first."""
        for found in chain(self._leading, merge(*self._trailing, key=lambda found: -found.score)):
            text = self.library[self.library.owner(found.passage)].text
            start, end = without_emoji(text, found.span.start, found.span.end)
            yield replace(found, span=replace(found.span, start=start, end=end))

    def missing_terms(self, number: int) -> set[int]:
        """The question's key terms that a passage and its document's title lack."""
        if number not in self._missing:
            title = self.library.entries[self.library.owner(number)].title or ""
            text = f"{title[:200]} {self.library.view(number).text}"
            self._missing[number] = self.terms.difference(terms(text))
        return self._missing[number]

    def closest(self) -> list[int]:
        """Up to three passages that are relevant enough to show, best first."""
        if self._relevance:
            shown = [n for n, relevance in self._relevance.items() if relevance > _WORTH_SHOWING]
            return nlargest(3, shown, key=self._priors.__getitem__)
        lacking = {number: len(self.missing_terms(number)) for number in self._spans}
        near = (number for number in lacking if lacking[number] < 0.7 * len(self.terms))
        return sorted(near, key=lacking.__getitem__)[:3]
