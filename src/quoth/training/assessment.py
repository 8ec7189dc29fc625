"""The end of a run: calibration, F1 before and after, and the error report."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from quoth.datasets.predictions import Prediction, write_predictions
from quoth.errors import InputError, collected_warnings
from quoth.evaluation.calibration import (
    FEWEST_QUESTIONS,
    Observation,
    best_f1_threshold,
    fit_confidence,
    observe,
)
from quoth.evaluation.summary import summarise
from quoth.models.catalogue import locate
from quoth.models.confidence import Calibration
from quoth.models.folder import SETTINGS, read_settings, write_settings
from quoth.reader import Reader
from quoth.records import Example
from quoth.reports.errors import write_report
from quoth.training.recipe import Recipe
from quoth.training.runs import Run


def _reader(model: str | Path, device: str) -> Reader:
    with collected_warnings():  # that it has no calibration yet
        return Reader(model, device=device)


def _predictions(
    examples: Sequence[Example], seen: Sequence[Observation], calibration: Calibration
) -> dict[str, Prediction]:
    return {
        example.id: Prediction(one.answer, calibration.confidence(one.evidence))
        if one.evidence and calibration.accepts(one.evidence)
        else Prediction("")
        for example, one in zip(examples, seen, strict=True)
    }


def _inherited(start: str | None, recipe: Recipe) -> Calibration | None:
    """The start's calibration, less its promise, where the run would have chosen a rule itself."""
    own = locate(start).settings.calibration if start else None
    if not own or not recipe.fit_threshold or recipe.classifier:
        return None
    # The labels may have taught it yes/no questions, on which it should not be overruled.
    answer = {name: weight for name, weight in own.answer.items() if name != "open_ended"}
    return replace(own, answer=answer, precision=None)


def _calibrate(
    run: Run, recipe: Recipe, seen: Sequence[Observation], start: str | None
) -> Calibration | None:
    try:
        calibration = fit_confidence(seen, Calibration())
    except InputError:
        kept = _inherited(start, recipe)
        run.warn(
            f"There are too few validation questions ({len(seen)}, of {FEWEST_QUESTIONS} needed) "
            "to fit the confidence and when to abstain, so "
            + (f"those of {start} are kept." if kept else "both are rough estimates.")
        )
        return kept
    # A threshold would overrule the classifier, whose word is final in the paper's ensemble.
    fitted = recipe.fit_threshold and not recipe.classifier
    return best_f1_threshold(seen, calibration) if fitted else calibration


def _keep(run: Run, calibration: Calibration | None) -> None:
    path = run.draft / SETTINGS
    write_settings(replace(read_settings(path), calibration=calibration), path)


def assess(
    run: Run, recipe: Recipe, examples: Sequence[Example], start: str | None, device: str
) -> dict[str, Any]:
    """Calibrate the run's draft, and score it and the reader it began as, as users run them."""
    if not examples:
        _keep(run, _calibrate(run, recipe, [], start))
        return {}
    run.say(f"Answering the {len(examples):,} validation questions.")
    reader = _reader(run.draft, device)
    seen = observe(reader, examples)
    calibration = _calibrate(run, recipe, seen, start)
    _keep(run, calibration)

    systems = {"after": _predictions(examples, seen, calibration or Calibration())}
    if start:
        reader = _reader(start, device)
        before = _predictions(examples, observe(reader, examples), reader.calibration)
        systems = {"before": before} | systems
    write_report(examples, systems, run.draft / "report.html", title=f"Run {run.folder.name}")
    rows = (
        {"id": name, "answers": [{"text": each.text}]} for name, each in systems["after"].items()
    )
    write_predictions(run.draft / "predictions.json", rows)
    figures = {name: summarise(examples, own) for name, own in systems.items()}
    if start and figures["after"]["f1"] < figures["before"]["f1"]:
        run.warn(
            "The result is worse than the model that it started from. Keep using that one, or try "
            "more questions or a lower learning_rate."
        )
    return figures
