"""`quoth calibrate`."""

from dataclasses import replace
from pathlib import Path

from quoth.cli.options import DEFAULTS, Reading, open_reader
from quoth.datasets import read_examples
from quoth.errors import InputError, collected_warnings
from quoth.evaluation.calibration import observe
from quoth.evaluation.precision import RISK, check_precision, each_once, promise_precision
from quoth.models.folder import check_unused, save_copy


def run(data: Path, /, *, precision: float, out: Path, reading: Reading = DEFAULTS) -> None:
    """Fit the confidence to your labelled questions, and pick a threshold that keeps a precision.

    Example: `quoth calibrate labels.jsonl --precision 0.9 --out my-reader`

    Args:
        data: Labelled questions like those that will be asked, unanswerable ones included.
        precision: The share of given answers that must be right.
        out: A new folder, which is then a --model.
    """
    check_precision(precision)
    check_unused(out)
    if reading.always_answer or reading.min_confidence is not None:
        raise InputError(
            "Calibrating picks the threshold: leave out --always-answer and --min-confidence."
        )
    examples = each_once(read_examples(data))
    if not examples:
        raise InputError(f"{data} has no labelled questions to calibrate on.")
    with collected_warnings():  # that the model has no calibration yet is no news
        reader = open_reader(reading)
    promise = promise_precision(observe(reader, examples), reader.calibration, precision)
    files = reader.files
    save_copy(
        replace(files, settings=replace(files.settings, calibration=promise.calibration)), out
    )
    print(
        f"Threshold: {promise.calibration.threshold:.3f}. On questions like these, a precision of "
        f"{precision} holds with {1 - RISK:.0%} probability.\n"
        f"Answered: {promise.answered / promise.questions:.1%} of {promise.questions:,} "
        "questions, and "
        f"{promise.answerable_answered / promise.answerable:.1%} of the answerable ones.\n"
        f"Right: {promise.right / promise.answered:.1%} of those answers.\n"
        f"Use it with: --model {out.absolute()}"
    )
