import numpy as np
import pytest

from quoth.evaluation.bootstrap import mean_interval, paired_interval

SCORES = np.random.default_rng(1).integers(0, 11, 2000) / 10


def test_the_interval_of_a_large_sample_is_the_normal_one():
    margin = 1.96 * SCORES.std() / len(SCORES) ** 0.5
    mean = SCORES.mean()
    assert mean_interval(SCORES) == pytest.approx((mean, mean - margin, mean + margin), abs=5e-4)


def test_pairing_finds_a_gain_that_the_separate_intervals_hide():
    better = SCORES + (np.arange(len(SCORES)) < 10)
    assert mean_interval(better).low < SCORES.mean()
    assert 0 < paired_interval(better, SCORES).low < 0.005 < paired_interval(better, SCORES).high
    assert paired_interval(SCORES, SCORES) == (0, 0, 0)
