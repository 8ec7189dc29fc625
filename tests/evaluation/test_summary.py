import pytest

from quoth.datasets.predictions import Prediction
from quoth.evaluation.summary import given_answers, risk_coverage, summarise
from quoth.records import Example, Gold

SEA = (Gold("sea", 0),)
EXAMPLES = [Example(str(n), "?", "sea", golds) for n, golds in enumerate([SEA] * 4 + [()])]
PREDICTIONS = {
    "0": Prediction("sea", 0.9),
    "1": Prediction("sea", 0.6),
    "2": Prediction(""),
    "4": Prediction("sea", 0.6),
}


def test_figures_of_the_given_answers():
    figures = summarise(EXAMPLES, PREDICTIONS)
    assert figures["missing"] == 1
    assert figures["precision"] == pytest.approx(200 / 3)
    assert figures["HasAns_answered"] == 50
    assert figures["calibration_error"] == pytest.approx(0.1)


def test_they_need_a_confidence_for_every_answer():
    assert "precision" not in summarise(EXAMPLES, PREDICTIONS | {"3": Prediction("sea")})


def test_equal_confidences_are_never_split():
    curve = risk_coverage(given_answers(EXAMPLES, PREDICTIONS), len(EXAMPLES))
    assert curve == [(0.9, 1 / 5, 0), (0.6, 3 / 5, 1 / 3)]
