"""The reader: a question and documents in, quoted answers or "no answer" out."""

import os
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Literal

from quoth.errors import InputError, warn
from quoth.graph.runtime import stream_pool
from quoth.graph.threads import usable_cores
from quoth.models.catalogue import locate_for
from quoth.models.confidence import Calibration, Evidence
from quoth.models.reranker import Reranker
from quoth.models.span_model import open_model
from quoth.records import Answer, Options, Result
from quoth.search.candidates import Candidate
from quoth.search.evidence import measure
from quoth.search.finding import Search
from quoth.search.library import Library
from quoth.search.loading import Source, as_library
from quoth.search.quoting import quote_answer, quote_passage
from quoth.spans.decoding import distinct
from quoth.spans.questions import tidy, wants_block

_STOPS = ".,;:!? "
"""These alone are no runner-up."""


@dataclass(frozen=True)
class Attempt:
    """The best answer that a reader found, given or not, and what its confidence rests on."""

    answer: Answer
    evidence: Evidence


class Reader:
    """Answers questions by quoting documents. One reader may be used from several threads.

    Args:
        model: "default", "fast", "accurate", a Hugging Face name, or a model folder.
        min_confidence: Give no answer whose confidence is below this.
        always_answer: Never abstain.
        read_all: Read every passage, in place of the most promising ones.
        dtype: "fp32" runs the model unquantised.
        device: "cpu", or a torch device such as "cuda" or "mps".
        threads: CPU threads; by default the cores that this process may use.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] = "default",
        *,
        min_confidence: float | None = None,
        always_answer: bool = False,
        read_all: bool = False,
        dtype: Literal["int8", "fp32"] = "int8",
        device: str = "cpu",
        threads: int | None = None,
    ) -> None:
        self.options = Options(
            model=model if isinstance(model, str) else str(Path(model).absolute()),
            min_confidence=min_confidence,
            always_answer=always_answer,
            read_all=read_all,
            dtype=dtype,
            device=device,
            threads=threads,
        )
        self.files = locate_for(self.options)
        self._model = open_model(self.files, self.options)
        self._reranker = Reranker(self.options)
        self.calibration = self.files.settings.calibration or Calibration()
        if not self.files.settings.calibration:
            warn(
                f"The model '{self.options.model}' has no calibration of its own, so its "
                "confidence is a rough estimate. `quoth calibrate` fits one to labelled questions."
            )
        if min_confidence is not None:
            self.calibration = replace(self.calibration, threshold=min_confidence)

    def ask(self, question: str, source: Source, top_k: int = 1) -> Result:
        """Answer from text (`str`), a file or folder (`Path`), loaded documents, or a list.

        `top_k` asks for up to that many different answers. It never changes the best one.
        """
        if top_k < 1:
            raise InputError(f"top_k must be 1 or more, not {top_k}.")
        search = self._search(question, source)
        attempts = self._attempts(search)
        best = next(attempts, None)
        counts = search.passages_read, search.library.passage_count
        if best is None or not (
            self.options.always_answer or self.calibration.accepts(best.evidence)
        ):
            closest = tuple(quote_passage(*search.library.passage(n)) for n in search.closest())
            return Result(question, (), closest, *counts)
        answers = [best.answer]
        others = (each for each in attempts if each.answer.text.strip(_STOPS))
        for attempt in islice(others, min(top_k, sys.maxsize) - 1):
            confidence = min(attempt.answer.confidence, answers[-1].confidence)
            if confidence < (self.options.min_confidence or 0.0):
                break
            answers.append(replace(attempt.answer, confidence=confidence))
        return Result(question, tuple(answers), (), *counts)

    def ask_many(self, pairs: Iterable[tuple[str, Source]], top_k: int = 1) -> Iterator[Result]:
        """Answer (question, source) pairs in order, as they come, with one stream on each core.

        The results are those of `ask`. Consecutive pairs with one source parse it once.
        """
        waiting: deque[Future[Result]] = deque()
        ahead = 2 * self.streams
        with self.stream_pool() as pool:
            for future in self._submit(pool, pairs, top_k):
                waiting.append(future)
                if len(waiting) > ahead:
                    yield waiting.popleft().result()
            yield from (future.result() for future in waiting)

    def _submit(
        self, pool: ThreadPoolExecutor, pairs: Iterable[tuple[str, Source]], top_k: int
    ) -> Iterator[Future[Result]]:
        previous: tuple[Source, Library] | None = None
        for question, source in pairs:
            try:
                if not (
                    previous and isinstance(source, str | os.PathLike) and source == previous[0]
                ):
                    previous = source, as_library(source)
            except InputError as error:  # raised in its turn, after the results before it
                failed: Future[Result] = Future()
                failed.set_exception(error)
                yield failed
                return
            yield pool.submit(self.ask, question, previous[1], top_k)

    @property
    def streams(self) -> int:
        """How many questions are worth answering at once."""
        return self.options.threads or usable_cores()

    def stream_pool(self) -> ThreadPoolExecutor:
        """Threads for that many questions, each of which runs the model on one core."""
        return stream_pool(self.streams)

    def attempt(self, question: str, source: Source) -> Attempt | None:
        """The best answer whether or not `ask` would give it; None if there is no text."""
        return next(self._attempts(self._search(question, source)), None)

    def _search(self, question: str, source: Source) -> Search:
        search = Search(tidy(question), as_library(source), self._model, self._reranker)
        search.run(self.options.read_all, self.calibration.rates_open_questions)
        return search

    def _attempts(self, search: Search) -> Iterator[Attempt]:
        library, whole = search.library, wants_block(search.question)

        def place(candidate: Candidate) -> tuple[int, int, int, str]:
            owner, span = library.owner(candidate.passage), candidate.span
            return owner, span.start, span.end, library[owner].text[span.start : span.end]

        for candidate in distinct(search.candidates(), place):
            span = candidate.span
            evidence = measure(search, candidate)
            confidence = self.calibration.confidence(evidence)
            document, passage = library.passage(candidate.passage)
            yield Attempt(
                quote_answer(document, passage, span.start, span.end, confidence, whole), evidence
            )
