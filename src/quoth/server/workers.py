"""The threads that do the slow work, so that the event loop stays free."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor

from quoth.errors import collected_warnings
from quoth.reader import Reader


async def _run[T](pool: Executor, work: Callable[[], T]) -> tuple[T, list[str]]:
    def quietly() -> tuple[T, list[str]]:
        with collected_warnings() as warnings:  # they may quote a client's text
            return work(), warnings

    return await asyncio.wrap_future(pool.submit(quietly))


class Workers:
    """Gives a lone question all the cores, and each of several questions one."""

    def __init__(self, reader: Reader) -> None:
        self._streams = reader.stream_pool()
        self._alone = ThreadPoolExecutor(1, "quoth-alone")
        self._parser = ThreadPoolExecutor(1, "quoth-parser")
        self._questions = 0

    async def answer[T](self, work: Callable[[], T]) -> T:
        """The result of work that runs a model."""
        pool = self._streams if self._questions else self._alone
        self._questions += 1
        try:
            return (await _run(pool, work))[0]
        finally:
            self._questions -= 1

    async def parse[T](self, work: Callable[[], T]) -> tuple[T, list[str]]:
        """The result and warnings of parsing. One file at a time bounds its memory."""
        return await _run(self._parser, work)

    def close(self) -> None:
        for pool in (self._streams, self._alone, self._parser):
            pool.shutdown()
