from math import comb

import numpy as np
import pytest

from quoth.errors import InputError
from quoth.evaluation.calibration import Observation, best_f1_threshold, fit_confidence
from quoth.evaluation.precision import RISK, promise_precision, safe_threshold
from quoth.models.confidence import Calibration

START = Calibration({"bias": 0.0, "margin": 1.0})


def drawn(count, slope=1.0, shift=0.0, seed=0):
    """Answers that are right with log-odds `slope * margin + shift`, or else had no answer."""
    chance = np.random.default_rng(seed)
    margins = chance.normal(2, 3, count)
    right = chance.random(count) < 1 / (1 + np.exp(-slope * margins - shift))
    return [
        Observation("a", {"bias": 1.0, "margin": margin}, float(hit), bool(hit))
        for margin, hit in zip(margins, right, strict=True)
    ]


def test_fitting_recovers_the_true_odds():
    fitted = fit_confidence(drawn(5000, slope=0.5, shift=-1), START)
    assert fitted.right == pytest.approx({"margin": 0.5, "bias": -1}, abs=0.1)


def test_fitting_never_reverses_the_order_and_needs_some_questions():
    assert fit_confidence(drawn(500, slope=-1), START).right["margin"] > 0
    with pytest.raises(InputError, match="there are 5"):
        fit_confidence(drawn(5), START)


def test_the_best_f1_threshold_is_at_even_odds():
    assert best_f1_threshold(drawn(5000), START).threshold == pytest.approx(0.5, abs=0.1)
    answerable = [seen for seen in drawn(100) if seen.answerable]
    assert best_f1_threshold(answerable, START).threshold is None


def test_the_bound_is_the_binomial_tail():
    def passes(wrong):
        return (
            safe_threshold([1.0] * 100, [False] * wrong + [True] * (100 - wrong), 0.9) is not None
        )

    def tail(wrong):
        return sum(comb(100, k) * 0.1**k * 0.9 ** (100 - k) for k in range(wrong + 1))

    assert tail(3) < 0.02 < tail(4)  # the largest share of the risk that one test starts with
    assert (passes(3), passes(4)) == (True, False)


@pytest.mark.parametrize(
    ("size", "precision", "power"), [(150, 0.8, 1), (600, 0.9, 1), (3000, 0.9, 2)]
)
def test_the_promise_fails_no_more_often_than_stated(size, precision, power):
    """Many random splits, each judged on the whole population. Power 2 is overconfident."""
    chance = np.random.default_rng(size)
    confidences = chance.beta(2, 0.6, 200_000)
    right = chance.random(len(confidences)) < confidences**power
    kept = []
    for _ in range(300):
        picked = chance.integers(len(right), size=size)
        threshold = safe_threshold(confidences[picked], right[picked], precision)
        if threshold is not None:
            kept.append(right[confidences >= threshold].mean() >= precision)
    assert len(kept) > 250
    assert kept.count(False) <= RISK * 300


def test_a_reader_whose_best_answers_are_only_just_good_enough_is_seldom_refused():
    """As on SQuAD 2.0, where even the surest answers are wrong one time in twenty."""
    chance, found = np.random.default_rng(0), []
    for _ in range(100):
        confidences = chance.uniform(0.6, 0.97, 6000)
        found.append(safe_threshold(confidences, chance.random(6000) < confidences - 0.015, 0.9))
    assert found.count(None) <= 15


def test_the_saved_threshold_gives_the_answers_that_were_tested():
    observations = drawn(1000, slope=0.6, shift=-0.5)
    promise = promise_precision(observations, START, 0.8)
    given = [seen for seen in observations if promise.calibration.accepts(seen.evidence)]
    assert (len(given), sum(seen.right for seen in given)) == (promise.answered, promise.right)
    assert promise.right / promise.answered > 0.8


@pytest.mark.parametrize(
    ("observations", "reason"),
    [(drawn(12), "only 12 labelled"), (drawn(500, slope=0), "best that any threshold gives")],
)
def test_a_promise_that_the_data_cannot_support_is_refused(observations, reason):
    with pytest.raises(InputError, match=reason):
        promise_precision(observations, START, 0.9)
