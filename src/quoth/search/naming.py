"""Which of several documents a question names, such as "gpl 2" or "the Acme lease".

Naming shuts the other documents out, so a word that only happens to be in a name must not count.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import log
from pathlib import PurePath

import numpy as np
from numpy.typing import NDArray

from quoth.search.bm25 import Bm25
from quoth.search.index import Entry, file_name
from quoth.search.terms import is_stop_word, key_terms, term, words

type Key = frozenset[str]
"""A word, or two that stand together, by which a document may be known."""

_FILLERS = {"v", "version", "no", "number", "of", "the", "s"}
_PARTS_OF_DOCUMENTS = {"section", "clause", "chapter", "article", "paragraph", "page", "table"}
_UNNAMED = re.compile(r"stdin|text( \d+)*")
_ALIKE = 0.5
"""Documents are of one kind if the smaller shares this much of its vocabulary with the larger."""


@dataclass(frozen=True)
class Named:
    """The documents that a question names, and the terms that name them."""

    documents: list[int]
    terms: set[int]


def _keys(text: str) -> dict[frozenset[int], Key]:
    found = [word for word in words(text) if word not in _FILLERS]
    singles = [
        (word,)
        for before, word in pairwise(["", *found])
        if not is_stop_word(word)
        and not (word[0].isdigit() and (len(word) < 3 or before in _PARTS_OF_DOCUMENTS))
    ]
    pairs = [pair for pair in pairwise(found) if not all(map(is_stop_word, pair))]
    return {frozenset(map(term, key)): frozenset(key) for key in (*singles, *pairs)}


class Names:
    """The keys of each document's folders, file name and title."""

    def __init__(self, entries: Sequence[Entry], bm25: Bm25, owners: NDArray[np.int64]) -> None:
        self._entries, self._bm25, self._owners = entries, bm25, owners
        self._holders: dict[frozenset[int], set[int]] = defaultdict(set)
        self._filed: set[frozenset[int]] = set()
        for number, entry in enumerate(entries):
            if not entry.count:
                continue
            folders = " ".join(PurePath(entry.source).parent.parts[-3:])
            filed = (
                {} if _UNNAMED.fullmatch(entry.source) else _keys(f"{folders} {file_name(entry)}")
            )
            title = _keys((entry.title or "")[:200])
            self._filed.update(filed)
            for key, said in (title | filed).items():
                if key in filed or not any(map(is_stop_word, said)):
                    self._holders[key].add(number)
        self._count = sum(bool(entry.count) for entry in entries)

    def scores(self, question: str) -> NDArray[np.float64]:
        """How well each document's name matches. What all names share counts for nothing."""
        scores = np.zeros(len(self._entries))
        for key in _keys(question).keys() & self._holders.keys():
            scores[list(self._holders[key])] += log(self._count / len(self._holders[key]))
        return scores

    def named(self, question: str) -> Named | None:
        """The documents to answer from, if the question means those and no others."""
        named = self._by_name(question) or self._by_party(question)
        if named is None:
            return None
        # A contract with nothing on the question has no answer, whatever its fellows say. But a
        # diary that happens to match must not hide the contracts.
        scores = self._bm25.scores(each for each in key_terms(question) if each not in named.terms)
        if not scores.any() or scores[np.isin(self._owners, named.documents)].any():
            return named
        ours, theirs = (
            np.unique(self._entries[number].postings[0])
            for number in (named.documents[0], self._owners[scores.argmax()])
        )
        alike = len(np.intersect1d(ours, theirs)) >= _ALIKE * min(len(ours), len(theirs))
        return named if alike else None

    def _by_name(self, question: str) -> Named | None:
        scores = self.scores(question)
        if scores.max() <= 0:
            return None
        best = (scores > scores.max() - 1e-9).nonzero()[0].tolist()
        matched = {
            key: said
            for key, said in _keys(question).items()
            if self._holders.get(key, set()) & set(best)
        }
        telling = {
            key: said for key, said in matched.items() if len(self._holders[key]) < self._count
        }
        named = Named(best, set().union(*matched))
        for said in telling.values():
            if any("." in word or (len(said) > 1 and word[0].isdigit()) for word in said):
                return named  # a version, or a numbered document
        key = max(telling, key=lambda key: (len(key), key in self._filed, -len(self._holders[key])))

        # A file may be named after its subject, which other files then speak of too.
        holders = np.concatenate([self._bm25.holders(each) for each in key]).astype(np.int64)
        speaking = self._owners[(np.bincount(holders) == len(key)).nonzero()[0]]
        outside = speaking[~np.isin(speaking, best)]
        if len(key) > 1:
            return named if len(outside) <= max(3, (len(speaking) - len(outside)) / 2) else None
        [word] = telling[key]
        ordinary = any(self._is_ordinary(word, n) for n in np.unique(outside)[:20].tolist())
        return named if key in self._filed and not ordinary else None

    def _is_ordinary(self, word: str, number: int) -> bool:
        """Whether a document has the word other than as a proper name."""
        text = self._entries[number].document.text
        uses = re.findall(rf"\b{re.escape(word)}\b", text, re.IGNORECASE)
        within = re.search(
            rf"[\w,]\s+(?:{re.escape(word.title())}|{re.escape(word.upper())})\b", text
        )
        return not within or not all(use[0].isupper() for use in uses)

    def _by_party(self, question: str) -> Named | None:
        """The one document that has a proper name of the question, and opens with it."""
        for word in words(question):
            holders = np.unique(self._owners[self._bm25.holders(term(word))]).tolist()
            if len(holders) == 1 and not is_stop_word(word):
                entry = self._entries[holders[0]]
                opening = entry.document.text[: entry.passage(min(1, entry.count - 1)).end]
                if word in words(opening) and not self._is_ordinary(word, holders[0]):
                    return Named(holders, {term(word)})
        return None
