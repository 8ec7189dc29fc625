"""Finding an answer in a passage from its names, and telling it from a chance match."""

from math import ceil
from typing import NamedTuple

import regex

from quoth.records import Gold
from quoth.search.sentences import sentences
from quoth.search.terms import key_terms, terms
from quoth.spans.edges import word_edges

_NAME_BEFORE = regex.compile(r"(?r)\b\p{Lu}\p{L}*[ -]\Z")
_NAME_AFTER = regex.compile(r"[ -]\p{Lu}\p{L}*")


class Found(NamedTuple):
    """An answer, and how many of the question's words its sentence has."""

    gold: Gold
    support: int


class _Match(NamedTuple):
    start: int
    end: int
    alias: str


def _fold(text: str) -> str:
    """`text` in lower case with plain spaces and apostrophes, and every offset unchanged."""
    return text.replace("İ", "I").lower().replace("’", "'").replace("\u00a0", " ")


class Aliases:
    """The names of one question's answer. `value` is the one that the question's author gave."""

    def __init__(self, question: str, value: str, others: list[str]) -> None:
        self._asked = set(key_terms(question))
        self._value = value.strip()
        self._telling = set(key_terms(value)) - self._asked
        named: dict[str, str] = {}
        for alias in filter(None, map(str.strip, [value, *others])):
            named.setdefault(_fold(alias), alias)
        self._named = named

    def hinted_in(self, passage: str) -> bool:
        """Whether the passage may hold the answer: any alias, or a part such as a surname."""
        inside_word = len(self._value) > 2 and _fold(self._value) in _fold(passage)
        return inside_word or bool(self._matches(passage) or self._telling & set(terms(passage)))

    def answer_in(self, passage: str) -> Found | None:
        """The match whose sentence has most of the question's words, if any match has enough."""
        matches = self._matches(passage)
        needed = max(min(2, len(self._asked)), ceil(len(self._asked) / 3))
        rated = []
        for start, end, alias in matches:
            if not self._is_trusted(alias) or self._in_other_name(passage, start, end, matches):
                continue
            touched = [
                (a, b) for a, b in sentences(passage, 0, len(passage)) if a < end and b > start
            ]
            support = len(self._asked & set(terms(passage[touched[0][0] : touched[-1][1]])))
            if support >= needed:
                rated.append((-support, alias != self._value, start - end, start, end))
        if not rated:
            return None
        against, *_, start, end = min(rated)
        return Found(Gold(passage[start:end], start), -against)

    def _matches(self, passage: str) -> list[_Match]:
        folded, found = _fold(passage), []
        for key, alias in self._named.items():
            start = -1
            while (start := folded.find(key, start + 1)) >= 0:
                end = start + len(key)
                is_initials = len(alias) <= 3 and alias.isupper()  # "US" is not "us"
                if not is_initials or not passage[start:end].islower():
                    found.append(_Match(start, end, alias))
        edges = set(word_edges(passage).tolist()) if found else set()
        return [match for match in found if {match.start, match.end} <= edges]

    def _is_trusted(self, alias: str) -> bool:
        # Aliases are Wikipedia's redirects, so a writer's may include his wife. One that only
        # repeats the question, or has only words such as "the", would match anywhere.
        return not self._telling.isdisjoint(key_terms(alias))

    def _in_other_name(self, passage: str, start: int, end: int, matches: list[_Match]) -> bool:
        """Whether a match is like "York" in "New York", with no alias for the whole name."""
        if not passage[start].isupper():
            return False
        around = [match for match in matches if match.start <= start and match.end >= end]
        before = _NAME_BEFORE.search(passage, 0, min(match.start for match in around))
        after = _NAME_AFTER.match(passage, max(match.end for match in around))
        return any(set(key_terms(word[0])) - self._asked for word in (before, after) if word)
