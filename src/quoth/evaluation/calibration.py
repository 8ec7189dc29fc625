"""Fitting a reader's confidence, and its threshold, to labelled questions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from quoth.errors import InputError
from quoth.evaluation.metrics import f1
from quoth.models.confidence import Calibration, Evidence, weigh
from quoth.progress import track
from quoth.records import RIGHT_F1, Example

if TYPE_CHECKING:
    from quoth.reader import Reader

FEWEST_QUESTIONS = 20


@dataclass(frozen=True)
class Observation:
    """A reader's best answer to one labelled question, whether or not it would be given."""

    answer: str
    evidence: Evidence | None
    """None where there was nothing to quote, or the question was refused."""
    f1: float
    answerable: bool

    @property
    def right(self) -> bool:
        return self.f1 >= RIGHT_F1


def observe(reader: Reader, examples: Sequence[Example]) -> list[Observation]:
    """Put each labelled question to the reader."""
    from quoth.search.loading import as_library

    library = lru_cache(maxsize=8)(as_library)

    def one(example: Example) -> Observation:
        golds = [gold.text for gold in example.answers or ()]
        try:
            attempt = reader.attempt(example.question, library(example.source))
        except InputError:
            attempt = None
        if attempt is None:
            return Observation("", None, 0.0, bool(golds))
        text = attempt.answer.text
        return Observation(text, attempt.evidence, f1(text, golds) if golds else 0.0, bool(golds))

    labelled = [example for example in examples if example.answers is not None]
    with reader.stream_pool() as pool:
        return list(track(pool.map(one, labelled), "Reading", len(labelled)))


def fit_logistic(
    features: ArrayLike, targets: ArrayLike, weights: ArrayLike, prior: ArrayLike, pull: float
) -> NDArray[np.float64]:
    """Weighted logistic regression, with each coefficient drawn towards `prior` by `pull`."""
    x, y, w, start = (np.asarray(a, np.float64) for a in (features, targets, weights, prior))

    def loss(beta: NDArray[np.float64]) -> float:
        z = x @ beta
        return float(
            (w * (np.logaddexp(0, z) - y * z)).sum() + pull * ((beta - start) ** 2).sum() / 2
        )

    beta = start
    for _ in range(50):
        chance = (1 + np.tanh(x @ beta / 2)) / 2
        gradient = x.T @ (w * (chance - y)) + pull * (beta - start)
        curvature = (x.T * (w * chance * (1 - chance))) @ x + pull * np.eye(len(beta))
        step = np.linalg.solve(curvature, gradient)
        if np.abs(step).max() < 1e-7:
            break
        beta = min((beta - step / 4**n for n in range(6)), key=loss)  # Newton's step can overshoot
    return beta


def fit_confidence(observations: Sequence[Observation], start: Calibration) -> Calibration:
    """Rescale the log-odds of `start` to these questions. The order of answers stays as it was."""
    seen = [(weigh(start.right, o.evidence), o.right) for o in observations if o.evidence]
    if len(seen) < FEWEST_QUESTIONS:
        raise InputError(
            f"Fitting the confidence takes {FEWEST_QUESTIONS} or more labelled questions, "
            f"and there are {len(seen)}."
        )
    odds, right = np.array(seen).T
    slope, shift = fit_logistic(np.stack([odds, np.ones_like(odds)], 1), right, 1.0, [1, 0], 0.5)
    if slope < 0.05:  # the evidence says next to nothing here, but must not be read backwards
        slope = 0.05
        shift = np.log((right.sum() + 1) / ((1 - right).sum() + 1)) - slope * odds.mean()
    return start.rescaled(float(slope), float(shift))


def best_f1_threshold(observations: Sequence[Observation], calibration: Calibration) -> Calibration:
    """Set the threshold that gives these questions the best F1.

    Where all are answerable, never abstaining would be best, so the model's own rule is kept.
    """
    seen = [(calibration.confidence(o.evidence), o) for o in observations if o.evidence]
    if all(o.answerable for _, o in seen):
        return replace(calibration, threshold=None, precision=None)
    seen.sort(key=lambda pair: -pair[0])
    gains = np.cumsum([0.0, *(o.f1 if o.answerable else -1.0 for _, o in seen)])
    edges = np.array([1.0, *(confidence for confidence, _ in seen), 0.0])
    given = int(np.where(edges[:-1] > edges[1:], gains, -np.inf).argmax())
    return replace(calibration, threshold=float(edges[given : given + 2].mean()), precision=None)
