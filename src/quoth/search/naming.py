"""Which of several documents a question names."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import log
from pathlib import PurePath

import numpy as np

from quoth.search.index import Entry, file_name
from quoth.search.terms import key_terms, term, words

_ALIKE = 0.2


@dataclass(frozen=True)
class Named:
    """The documents that best match a question by name, and the question's terms that matched."""

    documents: list[int]
    terms: set[int]


class Names:
    """The terms of each document's file name, folder name and title."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = entries
        self._holders: dict[int, list[int]] = defaultdict(list)
        for number, entry in enumerate(entries):
            name = f"{PurePath(entry.source).parent.name} {file_name(entry)} {(entry.title or '')[:200]}"
            for name_term in key_terms(name):
                self._holders[name_term].append(number)

    def match(self, question: str) -> Named | None:
        """The documents whose names hold the question's most telling terms."""
        count = len(self._entries)
        scores = np.zeros(count)
        for asked in key_terms(question):
            if holders := self._holders.get(asked):
                scores[holders] += log(count / len(holders))
        if scores.max() <= 0:
            return None
        best = (scores > scores.max() - 1e-9).nonzero()[0].tolist()
        return Named(best, {t for t in key_terms(question) if best[0] in self._holders.get(t, ())})
