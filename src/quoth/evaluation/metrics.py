"""The official SQuAD 2.0 metrics, and the calibration error of confidences."""

import re
import string
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from quoth.errors import InputError, warn
from quoth.records import RIGHT_F1, Example

BINS = 10

_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)
_ARTICLE = re.compile(r"\b(?:a|an|the)\b")


def _words(text: str) -> list[str]:
    return _ARTICLE.sub(" ", text.lower().translate(_NO_PUNCTUATION)).split()


def _references(golds: Sequence[str]) -> list[list[str]]:
    # As in the official scorer, a gold such as "." is dropped, and with none left "" is right.
    return [words for gold in golds if (words := _words(gold))] or [[]]


def _overlap(predicted: list[str], gold: list[str]) -> float:
    if not predicted or not gold:
        return float(predicted == gold)
    return 2 * (Counter(predicted) & Counter(gold)).total() / (len(predicted) + len(gold))


def exact(prediction: str, golds: Sequence[str]) -> float:
    """1 if `prediction` is one of `golds` but for case, punctuation and articles; otherwise 0."""
    return float(_words(prediction) in _references(golds))


def f1(prediction: str, golds: Sequence[str]) -> float:
    """The best word-overlap F1 with any of `golds`, from 0 to 1. No golds means unanswerable."""
    predicted = _words(prediction)
    return max(_overlap(predicted, gold) for gold in _references(golds))


def is_right(prediction: str, golds: Sequence[str]) -> bool:
    """Whether `prediction` is close enough to a gold answer to count as right."""
    return f1(prediction, golds) >= RIGHT_F1


class Grade(NamedTuple):
    """How one prediction did, each part from 0 to 1."""

    exact: float
    f1: float
    avna: float
    """1 where "answered or not" agrees with the gold."""


def grade(example: Example, prediction: str | None) -> Grade:
    """Grade the prediction for a labelled question. A missing one (None) is wrong in every way."""
    if prediction is None:
        return Grade(0.0, 0.0, 0.0)
    golds = [gold.text for gold in example.answers or ()]
    agrees = bool(prediction.strip()) == bool(golds)
    return Grade(exact(prediction, golds), f1(prediction, golds), float(agrees))


def labelled(examples: Iterable[Example]) -> list[Example]:
    """The examples that can be scored. There must be some, and a warning counts the others."""
    examples = list(examples)
    kept = [example for example in examples if example.answers is not None]
    if not kept:
        raise InputError(
            "The data set has no labelled questions, so there is nothing to score against. "
            "Give it an 'answers' field or column."
        )
    if left_out := len(examples) - len(kept):
        warn(f"Questions that are not labelled, and so not scored: {left_out:,}.")
    return kept


def score(examples: Iterable[Example], predictions: Mapping[str, str]) -> dict[str, float]:
    """The official SQuAD 2.0 figures and AvNA, in percent, over the labelled `examples`."""
    graded = [(bool(e.answers), grade(e, predictions.get(e.id))) for e in labelled(examples)]
    groups = {
        "": [marks for _, marks in graded],
        "HasAns_": [marks for answerable, marks in graded if answerable],
        "NoAns_": [marks for answerable, marks in graded if not answerable],
    }
    figures: dict[str, float] = {}
    for prefix, group in groups.items():
        if group:
            figures[f"{prefix}exact"] = 100 * fmean(marks.exact for marks in group)
            figures[f"{prefix}f1"] = 100 * fmean(marks.f1 for marks in group)
            figures[f"{prefix}total"] = len(group)
    return figures | {"AvNA": 100 * fmean(marks.avna for marks in groups[""])}


class Bin(NamedTuple):
    """The answers whose confidence lies in one tenth of the range."""

    low: float
    size: int
    confidence: float
    accuracy: float


def reliability(confidences: Iterable[float], right: Iterable[float]) -> list[Bin]:
    """Mean confidence against the share right, in each equal-width bin that is not empty."""
    bins: dict[int, list[tuple[float, float]]] = {}
    for confidence, outcome in zip(confidences, right, strict=True):
        index = min(int(confidence * BINS), BINS - 1)
        bins.setdefault(index, []).append((float(confidence), float(outcome)))
    return [
        Bin(index / BINS, len(pairs), fmean(c for c, _ in pairs), fmean(r for _, r in pairs))
        for index, pairs in sorted(bins.items())
    ]


def calibration_error(confidences: Iterable[float], right: Iterable[float]) -> float:
    """The expected calibration error over ten equal-width bins; 0 where there are no answers."""
    bins = reliability(confidences, right)
    gaps = sum(each.size * abs(each.confidence - each.accuracy) for each in bins)
    return gaps / sum(each.size for each in bins) if bins else 0.0
