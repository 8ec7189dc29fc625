"""Answering batches of questions in one process, be it the command's own or a Ray worker."""

from collections.abc import Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from queue import SimpleQueue

from quoth.bulk.journal import Row
from quoth.errors import DocumentError, InputError
from quoth.graph.threads import usable_cores
from quoth.reader import Reader
from quoth.records import Document, Options, Result
from quoth.search.library import Library
from quoth.search.loading import as_library

_QUEUED_PER_STREAM = 8
"""Enough to keep the streams busy while the next file is parsed."""


@dataclass(frozen=True)
class Batch:
    """Questions for one text or file, each under its key in the journal."""

    source: str | Path | Document
    questions: dict[str, str]


def _failed(question: str, error: InputError) -> Row:
    return Result(question).to_dict() | {"error": str(error)}


class Answerer:
    """A reader with one stream for each of its threads."""

    def __init__(self, options: Options) -> None:
        # Every stream runs on one core, so the model need not also be loaded for several.
        self._reader = Reader(**asdict(replace(options, threads=1)))
        self._streams = options.threads or usable_cores()

    def _ask(self, key: str, question: str, library: Library) -> tuple[str, Row]:
        try:
            return key, self._reader.ask(question, library).to_dict()
        except InputError as error:
            return key, _failed(question, error)

    def answer(self, batches: Iterable[Batch]) -> Generator[tuple[str, Row]]:
        """Each question's key and row, as it is finished. A bad question or file has an `error`."""
        finished: SimpleQueue[Future[tuple[str, Row]]] = SimpleQueue()
        queued = 0
        pool = ThreadPoolExecutor(self._streams, "quoth")
        try:
            for batch in batches:
                try:
                    library = as_library(batch.source)
                except DocumentError as error:
                    for key, question in batch.questions.items():
                        yield key, _failed(question, error)
                    continue
                for key, question in batch.questions.items():
                    pool.submit(self._ask, key, question, library).add_done_callback(finished.put)
                    queued += 1
                    while queued >= _QUEUED_PER_STREAM * self._streams or not finished.empty():
                        queued -= 1
                        yield finished.get().result()
            for _ in range(queued):
                yield finished.get().result()
        finally:
            pool.shutdown(cancel_futures=True)
