"""The paper's error analysis: no, partial and exact matches in each group of questions."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from statistics import fmean
from typing import Literal, NamedTuple

import regex

from quoth.evaluation.metrics import Grade
from quoth.records import Example

QUESTION_WORDS = ("what", "who", "how", "when", "where", "which", "why")
FACETS = (
    "Answerable or not",
    "Question word",
    "Question length",
    "Context length",
    "Gold answer length",
    "Predicted answer length",
)

# A predictions file names no model, so a token is a word, a punctuation mark or a Han character.
_TOKEN = regex.compile(r"[^\W\p{Han}]+|\S")

type Match = Literal["exact", "partial", "none"]


class Group(NamedTuple):
    """A kind of question. Groups sort in the order in which they are shown."""

    facet: int
    """An index into `FACETS`."""
    order: int
    label: str


@dataclass(frozen=True, slots=True)
class Tally:
    """How the questions of one group did."""

    group: Group
    matches: Counter[Match]
    f1: float


def match_of(grade: Grade) -> Match:
    """Whether a prediction matched a gold answer exactly, in part, or not at all."""
    return "exact" if grade.exact else "partial" if grade.f1 else "none"


def _length(text: str) -> int:
    return len(_TOKEN.findall(text))


def _length_group(facet: int, length: int) -> Group:
    """Ranges widen with length, so that they suit phrases and books: 4, 5-6, 7-8, 9-12, 13-16."""
    if not length:
        return Group(facet, 0, "none")
    width = 1 << max((length - 1).bit_length() - 2, 0)
    low = (length - 1) // width * width + 1
    return Group(facet, low, f"{low:,}–{low + width - 1:,}" if width > 1 else str(low))


def question_groups(examples: Iterable[Example]) -> list[list[Group]]:
    """The groups of each question. It counts under every question word that it holds."""
    context_length = cache(_length)
    groups = []
    for example in examples:
        tokens = _TOKEN.findall(example.question.lower())
        words = [Group(1, at, word) for at, word in enumerate(QUESTION_WORDS) if word in tokens]
        groups.append(
            [
                Group(0, 0, "answerable") if example.answers else Group(0, 1, "unanswerable"),
                *(words or [Group(1, len(QUESTION_WORDS), "other")]),
                _length_group(2, len(tokens)),
                _length_group(3, context_length(example.context)),
                _length_group(4, _length(example.answers[0].text) if example.answers else 0),
            ]
        )
    return groups


def prediction_group(text: str | None) -> Group:
    """The group of a predicted answer, or of a missing one."""
    return Group(5, -1, "missing") if text is None else _length_group(5, _length(text))


def tally(groups: Sequence[Sequence[Group]], grades: Sequence[Grade]) -> list[Tally]:
    """The tally of every group that has a question, given each question's groups and grade."""
    members: defaultdict[Group, list[Grade]] = defaultdict(list)
    for own, grade in zip(groups, grades, strict=True):
        for group in own:
            members[group].append(grade)
    return [
        Tally(group, Counter(map(match_of, marks)), fmean(grade.f1 for grade in marks))
        for group, marks in sorted(members.items())
    ]
