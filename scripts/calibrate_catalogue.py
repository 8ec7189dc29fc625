"""Fits the confidence and the abstention rule of the catalogue's models.

    python -m scripts.calibrate_catalogue DATA default accurate ...

It sees none of the questions that `benchmarks/` reports on, nor any that pruning learned from.
"""

import json
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import cyclopts
import numpy as np

from benchmarks import real_files
from benchmarks.sets import (
    CALIBRATE,
    examples,
    misplaced,
    single_sentences,
    spread,
    without_answers,
)
from quoth import Reader, Result, load
from quoth.evaluation.calibration import Observation, fit_logistic, observe
from quoth.models.catalogue import CATALOGUE, SHIPPED
from quoth.models.confidence import Calibration
from quoth.models.folder import write_settings
from quoth.search.evidence import ALWAYS_SEARCHED, DOUBTS
from quoth.storage import cache_folder

TUNE = Path(real_files.__file__).parent / "real_questions" / "tune.jsonl"
SPAN_EVIDENCE = (
    *("bias", "margin", "lead", "clear_lead", "log_share", "log_length"),
    *("log_question_length", "negated", "missing", "informal", "brief"),
)
ABSTAINING_EVIDENCE = (
    *("bias", "margin", "informal", "brief"),  # more than these does a short text no good
    *(*DOUBTS, "block", "open_ended"),
    *("searched_margin", "searched_clear_lead", "searched_missing", "searched_question_length"),
)
FLOOR = 0.25
"""F1 rewards a long shot, but a person is not served by an answer that is so likely wrong."""


@dataclass(frozen=True)
class Role:
    """How much a set of questions counts, and what a wrong answer costs beside saying nothing."""

    for_confidence: float
    for_abstaining: float
    wrong_cost: float = 0.0


ROLES = {
    "squad": Role(7000, 3000),
    "new-wiki": Role(1500, 500),
    "reddit": Role(800, 300),
    "covid": Role(200, 600),
    "answer removed": Role(100, 200),
    "one sentence": Role(400, 300),
    "wrong sentence": Role(80, 60),
    "wrong paragraph": Role(100, 200),
    "wrong paper": Role(100, 200),
    "real files": Role(600, 1200, wrong_cost=1.2),
    "real files, answer removed": Role(50, 80, wrong_cost=1.2),
}
CAUTIOUS = {"new-wiki": Role(1200, 0)}
"""On Wikipedia text, `accurate` abstains wherever SQuAD's near misses say that it should."""


def real_observations(reader, files, removed=False):
    """The typed questions; or, with `removed`, the answerable ones with their answers taken out."""
    load_once = cache(load)
    found = []
    for case in map(json.loads, TUNE.read_bytes().splitlines()):
        documents = load_once(real_files.locate(case, files))
        if removed and not case["expect"]:
            continue
        if removed:
            documents = [real_files.without_answer(case, document) for document in documents]
            case["expect"] = None
        attempt = reader.attempt(case["question"], documents)
        verdict = real_files.judge(case, Result(case["question"], (attempt.answer,)))
        right = float(verdict.outcome == "right")
        found.append(
            Observation(attempt.answer.text, attempt.evidence, right, bool(case["expect"]))
        )
    return found


def gather(reader, data, files):
    squad, covid = examples(data, "squad-dev"), examples(data, "covid", CALIBRATE)
    wiki, reddit = (examples(data, name, CALIBRATE) for name in ("new-wiki", "reddit"))
    shifts = wiki + reddit
    sets = {
        "squad": squad,
        "new-wiki": wiki,
        "reddit": reddit,
        "covid": covid,
        "answer removed": without_answers(spread(shifts, 300)),
        "one sentence": single_sentences(spread(shifts, 400), answering=True),
        "wrong sentence": single_sentences(spread(shifts, 400), answering=False),
        "wrong paragraph": misplaced(spread(squad, 150), shifts),
        "wrong paper": misplaced(spread(squad, 100), covid),
    }
    observed = {name: observe(reader, found) for name, found in sets.items()}
    return observed | {
        "real files": real_observations(reader, files),
        "real files, answer removed": real_observations(reader, files, removed=True),
    }


def fit(rows, names):
    """Weights for `names`, from rows of (evidence, target, weight)."""
    evidence, targets, weights = zip(*rows, strict=True)
    features = np.array([[each.get(name, 0.0) for name in names] for each in evidence])
    fitted = fit_logistic(features, targets, weights, np.zeros(len(names)), pull=1.0)
    return {name: round(float(value), 4) for name, value in zip(names, fitted, strict=True)}


def fit_calibration(observed, model):
    rightness, worth = [], []
    for name, found in observed.items():
        role = (ROLES | CAUTIOUS if model == "accurate" else ROLES)[name]
        for seen in found:
            rightness.append((seen.evidence, seen.right, role.for_confidence / len(found)))
            gain = (seen.f1 or -role.wrong_cost) if seen.answerable else -max(role.wrong_cost, 1)
            worth.append((seen.evidence, gain > 0, abs(gain) * role.for_abstaining / len(found)))
    names = [*SPAN_EVIDENCE, *DOUBTS, *ALWAYS_SEARCHED]
    right = fit(rightness, names)
    while raising := [name for name in names if name in DOUBTS and right[name] > 0]:
        names.remove(max(raising, key=right.get))
        right = fit(rightness, names)
    return Calibration(right, fit(worth, ABSTAINING_EVIDENCE), FLOOR)


def main(data: Path, *models: str, files: Path | None = None):
    """Write each model's file in src/quoth/models/shipped/.

    Args:
        data: The folder of public data sets.
        models: Names from the catalogue; by default, all.
        files: Where the packages of benchmarks/real_questions are unpacked.
    """
    for model in models or CATALOGUE:
        reader = Reader(model)
        observed = gather(reader, data, files or cache_folder() / "real-files")
        settings = replace(reader.files.settings, calibration=fit_calibration(observed, model))
        write_settings(settings, SHIPPED / f"{CATALOGUE[model].stem}.json")
        print(model, settings.calibration)


if __name__ == "__main__":
    cyclopts.run(main)
