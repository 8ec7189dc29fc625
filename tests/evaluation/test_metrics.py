import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.errors import InputError, QuothWarning
from quoth.evaluation.metrics import calibration_error, exact, f1, is_right, score
from quoth.records import Example, Gold


@pytest.mark.parametrize(
    ("prediction", "golds", "is_exact", "overlap"),
    [
        ("The  Red-Sea!", ["redsea"], 1, 1),
        ("red sea coast", ["blue", "the red sea"], 0, 0.8),
        ("no no no", ["no"], 0, 0.5),
        ("“sea”", ["sea"], 0, 0),  # the official scorer removes ASCII punctuation only
        ("", [], 1, 1),
        ("sea", [], 0, 0),
        ("", ["sea"], 0, 0),
        ("", [".", "sea"], 0, 0),
        ("", ["the"], 1, 1),
    ],
)
def test_official_normalisation(prediction, golds, is_exact, overlap):
    assert exact(prediction, golds) == is_exact
    assert f1(prediction, golds) == pytest.approx(overlap)
    assert is_right(prediction, golds) == (overlap >= 0.5)


@given(st.text("ab. ", max_size=12), st.text("ab. ", max_size=12))
def test_f1_is_symmetric_and_never_below_exact(one, other):
    assert exact(one, [other]) <= f1(one, [other]) == f1(other, [one]) <= 1


def test_missing_predictions_are_wrong_even_where_there_is_no_answer():
    sea = (Gold("red sea", None),)
    examples = [Example(str(n), "?", "", golds) for n, golds in enumerate([sea, sea, (), ()])]
    assert score(examples, {"0": "red sea coast", "2": "", "extra": "x"}) == pytest.approx(
        {"exact": 25, "f1": 45, "total": 4, "AvNA": 50}
        | {"HasAns_exact": 0, "HasAns_f1": 40, "HasAns_total": 2}
        | {"NoAns_exact": 50, "NoAns_f1": 50, "NoAns_total": 2}
    )


def test_unlabelled_questions_are_not_scored():
    unlabelled = Example("a", "?", "")
    with pytest.warns(QuothWarning, match="not scored: 1"):
        assert score([unlabelled, Example("b", "?", "", ())], {"a": "", "b": ""})["total"] == 1
    with pytest.raises(InputError, match="no labelled questions"):
        score([unlabelled], {"a": ""})


def test_calibration_error_weighs_each_bin_by_its_size():
    error = calibration_error([1.0, 0.9, 0.95, 0.2], [True, True, False, True])
    assert error == pytest.approx((3 * (0.95 - 2 / 3) + 0.8) / 4)
