"""`quoth prune`: a faster copy of a user's reader, and how its answers differ."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from quoth.errors import InputError, ModelError, collected_warnings, warn
from quoth.evaluation.metrics import exact, score
from quoth.graph.checkpoint import Network, read_network
from quoth.models.catalogue import locate
from quoth.models.encoders import open_tokeniser
from quoth.models.folder import PRUNING, ModelFiles, save_copy
from quoth.models.span_model import limits_of
from quoth.reader import Reader
from quoth.records import Example
from quoth.training.labels import Labeller
from quoth.training.pruning.job import MOST_REMOVED, remove_units, thin_tokens
from quoth.training.pruning.lessons import made_up, reworded, samples_of
from quoth.training.splitting import sample, split

MOST_QUESTIONS = 4000
_FEWEST_QUESTIONS, _MOST_CHECKED, _MOST_GUIDING = 20, 500, 1300
_MADE_UP_EACH, _MOST_MADE_UP = 10, 2000
_FEWEST_FOR_GATES = 1500
"""Windows. Gates start from nothing, and fewer than this would not teach them."""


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
    examples = [replace(e, id=str(n)) for n, e in enumerate(examples)]  # files may share ids
    before, after = (_answers(name, examples) for name in (model, pruned))
    same = 100 * fmean(exact(new, [old]) for old, new in zip(before, after, strict=True))

    labelled = [example for example in examples if example.answers is not None]

    def f1(texts: list[str]) -> float:
        return score(labelled, {e.id: text for e, text in zip(examples, texts, strict=True)})["f1"]

    return Comparison(len(examples), same, (f1(before), f1(after)) if labelled else None)


def prune_copy(model: str, examples: Sequence[Example], speed: float, out: Path) -> Comparison:
    """Make `out` a model folder with `speed` times less arithmetic, fitted on the examples."""
    files = locate(model)
    network, settings = _network(files), files.settings
    labeller = Labeller(open_tokeniser(files.folder), limits_of(files), None)
    usable = list(filter(labeller.can_ask, examples))
    training, held_out = split(usable, 0.1) if usable else ([], [])
    lessons = samples_of(sample(training, MOST_QUESTIONS), labeller)
    if len(usable) < _FEWEST_QUESTIONS or not (lessons and held_out):
        raise InputError(
            f"Pruning takes {_FEWEST_QUESTIONS} or more different questions with their texts. "
            "They need no labels."
        )
    count, chance = min(_MADE_UP_EACH * len(training), _MOST_MADE_UP), random.Random(0)
    lessons += samples_of(made_up(training, count, chance), labeller)
    guide = [each.window for each in sample(lessons, _MOST_GUIDING)]

    calibration = settings.calibration
    if calibration and calibration.precision:
        warn(f"The precision promised for {model} does not carry over. Run `quoth calibrate` anew.")
        calibration = replace(calibration, precision=None)
    with TemporaryDirectory() as scratch:
        pruning = Path(scratch, PRUNING)
        removed = min(speed, MOST_REMOVED) if len(lessons) >= _FEWEST_FOR_GATES else speed
        remove_units(network, guide, lessons, removed, pruning)
        if speed > removed:
            lessons += samples_of(reworded(training, count // 2, chance), labeller)
            thin_tokens(network, pruning, lessons, speed / removed, pruning)
        settings = replace(settings, pruned=True, haste=0.0, calibration=calibration)
        save_copy(replace(files, settings=settings, pruning=pruning), out)
    return _compare(model, out, sample(held_out, _MOST_CHECKED))
