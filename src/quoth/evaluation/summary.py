"""All figures for one file of predictions, with those that need confidences."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from quoth.datasets.predictions import Prediction
from quoth.evaluation.metrics import calibration_error, is_right, labelled, score
from quoth.records import Example


class GivenAnswer(NamedTuple):
    """An answer that a system gave, rather than abstain."""

    confidence: float
    right: bool
    answerable: bool


def given_answers(
    examples: Iterable[Example], predictions: Mapping[str, Prediction]
) -> list[GivenAnswer]:
    """The answers given to labelled questions; none unless each has a confidence."""
    given = []
    for example in labelled(examples):
        prediction = predictions.get(example.id)
        if prediction is None or not prediction.text.strip():
            continue
        if prediction.confidence is None:
            return []
        golds = [gold.text for gold in example.answers or ()]
        right = bool(golds) and is_right(prediction.text, golds)
        given.append(GivenAnswer(prediction.confidence, right, bool(golds)))
    return given


def summarise(
    examples: Sequence[Example], predictions: Mapping[str, Prediction]
) -> dict[str, float]:
    """What `quoth score` prints. Shares are in percent; the calibration error is from 0 to 1."""
    figures = score(examples, {name: each.text for name, each in predictions.items()})
    figures["missing"] = sum(example.id not in predictions for example in labelled(examples))
    if given := given_answers(examples, predictions):
        right = [answer.right for answer in given]
        figures["calibration_error"] = calibration_error((a.confidence for a in given), right)
        figures["precision"] = 100 * fmean(right)
        if answerable := figures.get("HasAns_total"):
            figures["HasAns_answered"] = 100 * sum(a.answerable for a in given) / answerable
    return figures


class Cutoff(NamedTuple):
    """What answering only from a confidence on would give."""

    confidence: float
    coverage: float
    """The share of all questions that are answered."""
    risk: float
    """The share of those answers that are wrong."""


def risk_coverage(given: Iterable[GivenAnswer], questions: int) -> list[Cutoff]:
    """One cutoff for each distinct confidence, from the highest down."""
    cutoffs = []
    answered = wrong = 0
    for confidence, tied in groupby(sorted(given, reverse=True), key=lambda a: a.confidence):
        for answer in tied:
            answered += 1
            wrong += not answer.right
        cutoffs.append(Cutoff(confidence, answered / questions, wrong / answered))
    return cutoffs
