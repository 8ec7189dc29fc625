"""The documents that a server holds, each under an id that says nothing of a path."""

import secrets
import sys
import threading
from collections import OrderedDict
from collections.abc import Sequence
from functools import lru_cache

from starlette.exceptions import HTTPException

from quoth.errors import DocumentError
from quoth.records import Document
from quoth.search.index import Entry, Indexed
from quoth.search.library import Library

SERVED = "served"
"""The id that stands for all the served documents."""
_BLOCK_BYTES, _DOCUMENT_BYTES = 250, 5000  # roughly, the Python objects besides the text


class Shelf:
    """Served documents, which every client sees, and uploads, which only their id reaches."""

    def __init__(self, library: Library, room: int) -> None:
        self.library = library
        # Ids last for one run, so that a page never takes an edited file for the one it shows.
        self.served = {secrets.token_hex(16): entry for entry in library.entries}
        self._room = room
        self._uploads: OrderedDict[str, tuple[Entry, int]] = OrderedDict()
        self._used = 0
        self._lock = threading.Lock()
        # People ask the same documents many questions, and indexing them together takes time.
        self._joined = lru_cache(maxsize=4)(Library)

    def add(self, document: Document) -> str:
        """Keep a document in memory, and give its id. The least recently used make room."""
        entry = Indexed(document)
        size = sys.getsizeof(document.text) + entry.postings.nbytes
        size += _DOCUMENT_BYTES + _BLOCK_BYTES * len(document.blocks)
        if size > self._room:
            raise DocumentError(
                f"{document.source} is too large to keep in memory. "
                "Name its file when you start the server."
            )
        name = secrets.token_hex(16)
        with self._lock:
            self._uploads[name] = entry, size
            self._used += size
            while self._used > self._room:
                self._drop(next(iter(self._uploads)))
        return name

    def remove(self, name: str) -> None:
        """Forget an upload."""
        with self._lock:
            if name not in self._uploads:
                raise _unknown()
            self._drop(name)

    def holds(self, name: str) -> bool:
        return name in self.served or name in self._uploads

    def entry(self, name: str) -> Entry:
        """The served or uploaded document with this id."""
        if name in self.served:
            return self.served[name]
        with self._lock:
            if name not in self._uploads:
                raise _unknown()
            self._uploads.move_to_end(name)
            return self._uploads[name][0]

    def select(self, names: Sequence[str]) -> Library:
        """The library of the documents with these ids."""
        chosen: dict[Entry, None] = {}
        for name in dict.fromkeys(names):
            chosen |= dict.fromkeys(self.library.entries if name == SERVED else [self.entry(name)])
        entries = list(chosen)
        return self.library if entries == self.library.entries else self._joined(tuple(entries))

    def _drop(self, name: str) -> None:
        self._used -= self._uploads.pop(name)[1]
        self._joined.cache_clear()


def _unknown() -> HTTPException:
    return HTTPException(
        404,
        "The server holds no such document. Uploads are dropped when it restarts or runs short "
        "of room: add the file again.",
    )
