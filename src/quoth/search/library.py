"""Documents that are parsed and indexed once, to be asked many times."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import accumulate
from typing import overload

import numpy as np
from numpy.typing import NDArray

from quoth.records import Document
from quoth.search.bm25 import Bm25
from quoth.search.index import Entry, file_name
from quoth.search.naming import Names
from quoth.search.passages import Passage
from quoth.search.terms import terms
from quoth.search.views import passage_view
from quoth.spans.view import View

_KEPT_VIEWS, _LONGEST_TITLE = 2048, 100


class Library(Sequence[Document]):
    """A sequence of documents, whose passages are numbered from the first document to the last."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self.entries = list(entries)
        self._firsts = [0, *accumulate(entry.count for entry in self.entries)]
        self._views: dict[tuple[int, str], View] = {}

    def __len__(self) -> int:
        return len(self.entries)

    @overload
    def __getitem__(self, index: int) -> Document: ...
    @overload
    def __getitem__(self, index: slice) -> list[Document]: ...
    def __getitem__(self, index: int | slice) -> Document | list[Document]:
        if isinstance(index, slice):
            return [entry.document for entry in self.entries[index]]
        return self.entries[index].document

    def __repr__(self) -> str:
        return f"<Library of {len(self)} documents, {self.passage_count} passages>"

    @property
    def passage_count(self) -> int:
        return self._firsts[-1]

    def document(self, source: str) -> Document:
        """The document that an answer's `source` names."""
        for entry in self.entries:
            if entry.source == source:
                return entry.document
        raise KeyError(source)

    def owner(self, number: int) -> int:
        """The index of the document that a passage is in."""
        return bisect_right(self._firsts, number) - 1

    def passage(self, number: int) -> tuple[Document, Passage]:
        """A passage, with its document."""
        owner = self.owner(number)
        entry = self.entries[owner]
        return entry.document, entry.passage(number - self._firsts[owner])

    def view(self, number: int, asked: Collection[int] = ()) -> View:
        """A passage as models read it. Among several documents, it is led by its file's name.

        A reader doubts a passage that lacks the question's words, so the document's title leads
        it too if that has any of the terms `asked` that the passage has not.
        """
        view = self._view(number, "")
        title = self.entries[self.owner(number)].title or ""
        if asked and title and len(title) <= _LONGEST_TITLE:
            named = set(terms(title)).intersection(asked)
            if named and not named.issubset(terms(view.text)):
                return self._view(number, title)
        return view

    def _view(self, number: int, title: str) -> View:
        view = self._views.get((number, title))
        if view is None:
            name = file_name(self.entries[self.owner(number)]) if len(self) > 1 else ""
            view = passage_view(*self.passage(number), name, title)
            if len(self._views) >= _KEPT_VIEWS:
                self._views.clear()
            self._views[number, title] = view
        return view

    @cached_property
    def owners(self) -> NDArray[np.int64]:
        """The index of each passage's document."""
        return np.repeat(np.arange(len(self)), np.diff(self._firsts))

    @cached_property
    def bm25(self) -> Bm25:
        postings = np.concatenate(
            [np.zeros((3, 0), np.uint32), *(e.postings for e in self.entries)], axis=1
        )
        sizes = [entry.postings.shape[1] for entry in self.entries]
        postings[1] += np.repeat(np.array(self._firsts[:-1], np.uint32), sizes)
        return Bm25(postings, self.passage_count)

    @cached_property
    def names(self) -> Names:
        return Names(self.entries, self.bm25, self.owners)
