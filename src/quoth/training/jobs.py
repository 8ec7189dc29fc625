"""Starting and resuming runs of either kind."""

from collections.abc import Callable, Sequence
from pathlib import Path

from quoth.errors import InputError, require_extra
from quoth.training.recipe import PretrainingRecipe, Recipe
from quoth.training.runs import Input, Run, create_run, open_run


def _carry_out(
    recipe: Recipe | PretrainingRecipe, paths: Sequence[Path], locate: Callable[[list[Input]], Path]
) -> Run:
    require_extra("train", "Training", "torch", "transformers", "accelerate", "tensorboard")
    if isinstance(recipe, Recipe):
        from quoth.training.finetuning import finetune

        run = finetune(recipe, paths, locate)
    else:
        from quoth.training.pretraining import pretrain

        run = pretrain(recipe, paths, locate)
    if run.leads:
        run.log(outcome(run))
    return run


def begin(
    recipe: Recipe | PretrainingRecipe, paths: Sequence[Path], out: Path, name: str | None = None
) -> Run:
    """Carry out a recipe in a new folder under `out`."""
    if out.is_file():
        raise InputError(f"{out} is a file. Name a folder for the runs.")
    for path in paths:
        if not path.exists():
            raise InputError(f"There is no file or folder {path}.")
    return _carry_out(recipe, paths, lambda data: create_run(out, recipe, name, data))


def resume(folder: Path) -> Run:
    """Finish a run from its last whole checkpoint, or from its beginning if it has none."""
    run = open_run(folder)
    if run.finished:
        run.say("This run has already finished.")
        return run
    return _carry_out(run.recipe, [each.path for each in run.record.data], lambda _: folder)


def outcome(run: Run) -> str:
    """A finished run's result, in one line."""
    metrics = run.metrics()
    key, label, unit = ("f1", "F1", "questions")
    if run.record.command == "pretrain":
        key, label, unit = "loss", "Loss", "stretches of text"
    if "after" not in metrics:
        return f"Nothing was held out, so there is no {label} to give."
    before = f"{metrics['before'][key]:.2f}" if "before" in metrics else "(not yet a reader)"
    after = metrics["after"]
    return f"{label} on {after['total']:,} held-out {unit}: before {before}, after {after[key]:.2f}"
