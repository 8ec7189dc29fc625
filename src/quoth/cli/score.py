"""`quoth score`."""

import json as json_format
from pathlib import Path

from quoth.datasets import read_examples
from quoth.datasets.predictions import read_predictions_for
from quoth.evaluation.metrics import labelled
from quoth.evaluation.summary import summarise

_LINES = {
    "exact": "{:8.3f}  % exact match",
    "f1": "{:8.3f}  % word overlap with the best gold answer",
    "total": "{:8,}  questions",
    "HasAns_total": "{:8,}  answerable questions",
    "NoAns_total": "{:8,}  unanswerable questions",
    "AvNA": "{:8.3f}  % rightly answered or not",
    "missing": "{:8,}  questions with no prediction, counted as wrong",
    "calibration_error": "{:8.3f}  mean gap between confidence and accuracy, from 0 to 1",
    "precision": "{:8.3f}  % of the given answers are right",
    "HasAns_answered": "{:8.3f}  % of the answerable questions got an answer",
}


def run(data: Path, predictions: Path, /, *, json: bool = False) -> None:
    """Score predictions against a data set's labels, as the official SQuAD 2.0 scorer does.

    Example: `quoth score dev.json predictions.jsonl`

    Parameters
    ----------
    data
        A labelled data set: SQuAD JSON, MRQA, JSON Lines, Parquet or CSV.
    predictions
        Official .json, leaderboard .csv, or full .jsonl, whose confidences are scored too.
    json
        Print one JSON object.
    """
    examples = labelled(read_examples(data))
    figures = summarise(examples, read_predictions_for(examples, predictions))
    if json:
        print(json_format.dumps(figures, indent=2))
        return
    for key, value in figures.items():
        print(f"{key:<18}{_LINES.get(key, '{:8.3f}').format(value)}")
