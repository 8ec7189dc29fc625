"""One run of `quoth train`, from the data files to a model folder."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from quoth.models.folder import CLASSIFIER, SETTINGS, Settings, write_settings
from quoth.spans.windows import Limits
from quoth.training.assessment import assess
from quoth.training.labels import Labeller
from quoth.training.launching import noting, running
from quoth.training.learnt import read_learnt, write_learnt
from quoth.training.loop import fit
from quoth.training.machine import part_ways, precision_for, processes
from quoth.training.objectives import Answerability, Spans
from quoth.training.questions import prepare, read_questions
from quoth.training.recipe import Recipe
from quoth.training.runs import Input, Run
from quoth.training.splitting import split
from quoth.training.starts import start_classifier, start_reader


def finetune(recipe: Recipe, paths: Sequence[Path], locate: Callable[[list[Input]], Path]) -> Run:
    """Train in the folder that `locate` gives, which is called once all input has proved good."""
    precision_for(recipe)
    with noting() as notes:
        examples, inputs = read_questions(paths, recipe.max_examples)
        learnt = read_learnt(recipe.model)
        training, validation = split(examples, recipe.validation_share, learnt)
        start = start_reader(recipe, training)
        limits = Limits(recipe.window, recipe.longest_answer, start.positions)
        labeller = Labeller(start.tokeniser, limits, recipe.longest_question)
        data = prepare(training, validation, labeller, recipe)

    with running(lambda: locate(inputs), inputs, notes) as run:
        run.say(data.summary)
        spans = Spans(data.training, data.checks, limits.answer)
        reader, history = fit(start.network, spans, run)
        metrics = {"reader": history}
        if run.leads:
            shutil.rmtree(run.draft, ignore_errors=True)
            start.save(reader, run.draft)
        if recipe.classifier:
            objective = Answerability(data.training, data.checks)
            classifier, metrics["classifier"] = fit(
                start_classifier(start, recipe.seed), objective, run
            )
            if run.leads:
                start.save(classifier, run.draft / CLASSIFIER)
        device = str(processes().device) if processes().device.type == "cuda" else "cpu"
        part_ways()
        if run.leads:
            settings = Settings(
                architecture=recipe.architecture,
                window=recipe.window,
                longest_answer=recipe.longest_answer,
                classifier=recipe.classifier,
            )
            write_settings(settings, run.draft / SETTINGS)
            write_learnt(run.draft, learnt, training)
            run.publish(assess(run, recipe, data.validation, start.reader, device) | metrics)
    return run
