"""The threshold at which a precision holds with 90% probability, by exact binomial tests.

Thresholds on a grid that is fixed beforehand are tested from the top down. The 10% risk is dealt
out at a few of them, and a test that passes hands its share to the next. This is the fallback
procedure for ordered hypotheses: the chance that any passing threshold is too low stays within 10%.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil, log

import numpy as np
from numpy.typing import ArrayLike, NDArray

from quoth.errors import InputError, warn
from quoth.evaluation.calibration import Observation, fit_confidence
from quoth.models.confidence import Calibration
from quoth.records import Example

RISK = 0.1
_STEPS = 200
_LAST_SHARE = 0.1


@dataclass(frozen=True)
class Promise:
    """A calibration, and what it does on the questions that it was fitted to."""

    calibration: Calibration
    questions: int
    answered: int
    right: int
    answerable: int
    answerable_answered: int


def _tail(right: int, total: int, precision: float) -> float:
    """The chance of `right` or more in `total`, were the true precision only `precision`."""
    counts = np.arange(total + 1)
    ways = np.concatenate([[0.0], np.cumsum(np.log((total - counts[:-1]) / counts[1:]))])
    chances = ways + counts * log(precision) + (total - counts) * log(1 - precision)
    return float(np.exp(chances[right:]).sum())


def _shares(precision: float) -> NDArray[np.float64]:
    """The share of the risk that is dealt out at each step of the grid.

    With an honest confidence, the surest test is at or just above the precision itself, so most
    goes there. The rest is for readers that are too sure, or too modest.
    """
    room = 1 - precision
    lots = [
        (precision + 0.9 * room, 0.05),
        *((precision + part * room, 0.2) for part in (0.5, 0.25, 0.0)),
        (0.85 * precision, 0.15),
        (0.55 * precision, 0.1),
        (0.0, _LAST_SHARE),
    ]
    steps = [round(threshold * _STEPS) for threshold, _ in lots]
    return np.bincount(steps, [share for _, share in lots], _STEPS + 1).astype(np.float64)


def safe_threshold(confidences: ArrayLike, right: ArrayLike, precision: float) -> float | None:
    """The lowest threshold shown to give `precision`, or None if there is none."""
    confidences, right = np.asarray(confidences), np.asarray(right, bool)
    lowest, budget, shares = None, 0.0, _shares(precision)
    for step in range(_STEPS, -1, -1):
        threshold = step / _STEPS
        budget += RISK * shares[step]
        given = right[confidences >= threshold]
        if budget and _tail(int(given.sum()), len(given), precision) <= budget:
            lowest = threshold
        else:
            budget = 0.0
    return lowest


def each_once(examples: Sequence[Example]) -> list[Example]:
    """The labelled questions, with the copies of each made one: they are no further evidence."""
    merged: dict[tuple[str, str], Example] = {}
    labelled = [example for example in examples if example.answers is not None]
    for example in labelled:
        key = " ".join(example.question.casefold().split()), example.context
        first = merged.get(key, example)
        answers = dict.fromkeys((*(first.answers or ()), *(example.answers or ())))
        merged[key] = replace(first, answers=tuple(answers))
    if copies := len(labelled) - len(merged):
        warn(f"{copies:,} rows repeat a question on the same text. Each question counts once.")
    return list(merged.values())


def check_precision(precision: float) -> None:
    """Refuse a precision that no data could show."""
    if not 0 < precision < 1:
        raise InputError(
            f"The precision must be above 0 and below 1, such as 0.9, not {precision}."
        )


def _refusal(confidences: list[float], right: list[bool], precision: float) -> InputError:
    needed = ceil(log(RISK * _LAST_SHARE) / log(precision))
    opening = f"These questions cannot support a precision of {precision}"
    if len(right) < needed:
        return InputError(
            f"{opening}: that takes about {needed} right answers with no wrong one, and there are "
            f"only {len(right)} labelled questions. Label more, or ask for less."
        )
    ranked = np.array(right)[np.argsort(confidences)[::-1]]
    rates = (np.cumsum(ranked) / np.arange(1, len(ranked) + 1))[needed - 1 :]
    best = int(rates.argmax())
    advice = (
        "too few to rule out luck. Label more questions, or ask for less"
        if rates[best] > precision
        else "the best that any threshold gives. Ask for less, or fine-tune with `quoth train`"
    )
    return InputError(
        f"{opening}: {rates[best]:.0%} of the {best + needed} most confident answers are right, "
        f"which is {advice}."
    )


def promise_precision(
    observations: Sequence[Observation], start: Calibration, precision: float
) -> Promise:
    """Fit the confidence and a threshold that keeps `precision`, or raise InputError."""
    check_precision(precision)
    seen = [(start.confidence(o.evidence), o) for o in observations if o.evidence]
    confidences, right = [confidence for confidence, _ in seen], [o.right for _, o in seen]
    threshold = safe_threshold(confidences, right, precision)
    if threshold is None:
        raise _refusal(confidences, right, precision)
    given = [o for confidence, o in seen if confidence >= threshold]
    return Promise(
        fit_confidence(observations, replace(start, threshold=threshold, precision=precision)),
        len(observations),
        len(given),
        sum(o.right for o in given),
        sum(o.answerable for o in observations),
        sum(o.answerable for o in given),
    )
