"""The order in which a question's passages are worth looking at, by their words alone."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from quoth.search.library import Library
from quoth.search.terms import key_terms

_NAME_WEIGHT = 0.3
"""What a term of a named document's name still counts for in ranking that document's passages."""


def rank(question: str, library: Library) -> Iterator[tuple[int, float]]:
    """Passages with their scores, best first: only those of a named document, if there is one."""
    asked = key_terms(question)
    named = library.names.named(question) if len(library) > 1 else None
    if named:
        scores = library.bm25.scores(each for each in asked if each not in named.terms)
        scores += _NAME_WEIGHT * library.bm25.scores(named.terms)
        numbers = np.isin(library.owners, named.documents).nonzero()[0]
        # What is asked about a document itself, such as its date, is in its opening.
        openings = numbers[np.diff(library.owners[numbers], prepend=-1) != 0]
        if len(openings) <= 3 and len(numbers):
            scores[openings] = np.maximum(scores[openings], 0.9 * scores[numbers].max())
    else:
        scores = library.bm25.scores(asked)
        if len(library) > 1:
            scores += library.names.scores(question)[library.owners]
        numbers = np.arange(len(scores))
    for number in numbers[np.argsort(-scores[numbers], kind="stable")]:
        yield int(number), float(scores[number])


def unrepeated(
    ranked: Iterator[tuple[int, float]], library: Library
) -> Iterator[tuple[int, float]]:
    """The ranked passages, less those that read the same as an earlier one."""
    seen = set()
    for number, score in islice(ranked, 2000):
        if (text := library.view(number).text) not in seen:
            seen.add(text)
            yield number, score
