"""Which of several documents a question names, such as "gpl 2" or "the Acme lease"."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import log
from pathlib import PurePath

import numpy as np
from numpy.typing import NDArray

from quoth.search.bm25 import Bm25
from quoth.search.index import Entry, file_name
from quoth.search.terms import key_terms, term, words

_PARTS_OF_DOCUMENTS = {"section", "clause", "chapter", "article", "paragraph", "page", "table"}


@dataclass(frozen=True)
class Named:
    """The documents that a question names, and the terms that name them."""

    documents: list[int]
    terms: list[int]


class Names:
    """The terms of each document's folder, file name and title."""

    def __init__(self, entries: Sequence[Entry], bm25: Bm25, owners: NDArray[np.int64]) -> None:
        self._entries, self._bm25, self._owners = entries, bm25, owners
        self._holders: dict[int, set[int]] = defaultdict(set)
        self._filed: list[list[int]] = []
        for number, entry in enumerate(entries):
            self._filed.append(
                key_terms(f"{PurePath(entry.source).parent.name} {file_name(entry)}")
            )
            for name_term in (*self._filed[-1], *key_terms((entry.title or "")[:200])):
                self._holders[name_term].add(number)

    def of(self, document: int, asked: Sequence[int]) -> list[int]:
        """Those of the terms `asked` that are in a document's name."""
        return [each for each in asked if document in self._holders.get(each, ())]

    def scores(self, asked: Sequence[int]) -> NDArray[np.float64]:
        """How well each document's name matches. A term that all names share counts for nothing."""
        scores = np.zeros(len(self._entries))
        for each in asked:
            if holders := self._holders.get(each):
                scores[list(holders)] += log(len(self._entries) / len(holders))
        return scores

    def named(self, question: str) -> Named | None:
        """The documents to answer from, if the question means those and no others."""
        found = words(question)
        asked = key_terms(question)
        versions = [term(word) for n, word in enumerate(found) if self._is_version(found, n)]
        numbers = {term(word) for word in found if word[0].isdigit()}
        asked = [each for each in asked if each not in numbers or each in versions]
        return self._by_name(asked, versions) or self._by_party(found)

    def _is_version(self, found: list[str], at: int) -> bool:
        """Whether a word is a number that could name a document, unlike that of "in 3 days"."""
        before = found[max(at - 2, 0) : at]
        if not found[at][0].isdigit() or _PARTS_OF_DOCUMENTS.intersection(before[-1:]):
            return False
        if before[-1:] in (["v"], ["version"]):
            return True
        before = before[:1] if before[-1:] in (["no"], ["number"]) else before[-1:]
        return len(found[at]) >= 3 or any(term(word) in self._holders for word in before)

    def _by_name(self, asked: list[int], versions: list[int]) -> Named | None:
        scores = self.scores(asked)
        if scores.max() <= 0:
            return None
        best = (scores > scores.max() - 1e-9).nonzero()[0].tolist()
        matched = [each for each in asked if any(self.of(document, [each]) for document in best)]
        telling = [each for each in matched if len(self._holders[each]) < len(self._entries)]
        if set(telling) & set(versions):
            return Named(best, matched)
        if len(telling) < 2 and not any(telling[0] in self._filed[document] for document in best):
            return None  # one word of a title is as likely to be chance
        # A file may be named after its subject, which other files then speak of too.
        passages = np.concatenate([self._bm25.holders(each) for each in telling]).astype(np.int64)
        speaking = self._owners[(np.bincount(passages) == len(telling)).nonzero()[0]]
        inside = int(np.isin(speaking, best).sum())
        return Named(best, matched) if len(speaking) - inside <= max(3, inside / 2) else None

    def _by_party(self, found: list[str]) -> Named | None:
        """The one document that has a proper name of the question, and opens with it."""
        for word in found:
            holders = np.unique(self._owners[self._bm25.holders(term(word))])
            if len(holders) == 1 and key_terms(word):
                entry = self._entries[holders[0]]
                opening = entry.document.text[: entry.passage(min(1, entry.count - 1)).end]
                uses = re.findall(rf"\b{re.escape(word)}\b", entry.document.text, re.IGNORECASE)
                proper = re.search(rf"[\w,] {re.escape(word.title())}\b", opening)
                if proper and all(use[0].isupper() for use in uses):
                    return Named(holders.tolist(), [])
        return None
