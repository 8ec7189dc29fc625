"""`quoth prune`: a faster copy of a user's reader, and how its answers differ."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from quoth.errors import InputError, ModelError, collected_warnings, warn
from quoth.evaluation.metrics import exact, grade
from quoth.graph.checkpoint import Network, read_network
from quoth.models.catalogue import locate
from quoth.models.encoders import open_tokeniser, position_count
from quoth.models.folder import PRUNING, ModelFiles, save_copy
from quoth.reader import Reader
from quoth.records import Example
from quoth.spans.windows import Limits
from quoth.training.labels import Labeller
from quoth.training.pruning.job import prune
from quoth.training.pruning.lessons import made_up, samples_of
from quoth.training.splitting import sample, split

MOST_QUESTIONS = 4000
_FEWEST_QUESTIONS, _MOST_CHECKED, _MOST_GUIDING = 20, 500, 1300
_MADE_UP_EACH, _MOST_MADE_UP = 10, 2000


@dataclass(frozen=True)
class Comparison:
    """The two readers on questions that pruning did not see. Figures are in percent."""

    questions: int
    same: float
    f1s: tuple[float, float] | None
    """Before and after, over the questions that are labelled."""


def _network(files: ModelFiles) -> Network:
    if files.partner or files.settings.architecture == "bidaf":
        raise ModelError(f"{files.name} is not one encoder of the BERT family. Name one that is.")
    network = read_network(files.folder, "span")
    if network.weights["span.weight"].shape[1] != len(network.weights["0.mix.weight"]):
        raise ModelError(f"The head of {files.name} reads several layers, and cannot be pruned.")
    if files.pruning:
        warn(f"{files.name} is already pruned. This starts again from its whole checkpoint.")
    return network


def _answers(model: str | Path, examples: Sequence[Example]) -> list[str]:
    with collected_warnings():
        results = Reader(model).ask_many((e.question, e.source) for e in examples)
        return [result.best.text if result.best else "" for result in results]


def _compare(model: str, pruned: Path, examples: Sequence[Example]) -> Comparison:
    before, after = (_answers(name, examples) for name in (model, pruned))
    same = 100 * fmean(exact(new, [old]) for old, new in zip(before, after, strict=True))

    def f1(texts: list[str]) -> float:
        pairs = zip(examples, texts, strict=True)
        return 100 * fmean(grade(e, text).f1 for e, text in pairs if e.answers is not None)

    labelled = any(example.answers is not None for example in examples)
    return Comparison(len(examples), same, (f1(before), f1(after)) if labelled else None)


def prune_copy(model: str, examples: Sequence[Example], speed: float, out: Path) -> Comparison:
    """Make `out` a model folder with `speed` times less arithmetic, fitted on the examples."""
    files = locate(model)
    network, settings = _network(files), files.settings
    limits = Limits(settings.window, settings.longest_answer, position_count(files.folder))
    labeller = Labeller(open_tokeniser(files.folder), limits, None)
    usable = list(filter(labeller.can_ask, examples))
    training, held_out = split(usable, 0.1) if usable else ([], [])
    lessons = samples_of(sample(training, MOST_QUESTIONS), labeller)
    if len(usable) < _FEWEST_QUESTIONS or not (lessons and held_out):
        raise InputError(
            f"Pruning takes {_FEWEST_QUESTIONS} or more different questions with their texts. "
            "They need no labels."
        )
    count = min(_MADE_UP_EACH * len(training), _MOST_MADE_UP)
    lessons += samples_of(made_up(training, count, random.Random(0)), labeller)
    guide = [each.window for each in sample(lessons, _MOST_GUIDING)]

    calibration = settings.calibration
    if calibration and calibration.precision:
        warn(f"The precision promised for {model} does not carry over. Run `quoth calibrate` anew.")
        calibration = replace(calibration, precision=None)
    with TemporaryDirectory() as scratch:
        prune(network, guide, lessons, speed, Path(scratch, PRUNING))
        settings = replace(settings, pruned=True, calibration=calibration)
        save_copy(replace(files, settings=settings, pruning=Path(scratch, PRUNING)), out)
    return _compare(model, out, sample(held_out, _MOST_CHECKED))
