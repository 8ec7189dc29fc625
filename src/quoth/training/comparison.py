"""Runs side by side, in the columns of the paper's table."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from quoth.errors import printable
from quoth.training.recipe import Recipe
from quoth.training.runs import Run

type Row = dict[str, Any]

_HEADINGS = {
    "run": "Run",
    "recipe": "Recipe",
    "model": "Model",
    "epochs": "Epochs",
    "batch_size": "Batch",
    "head_layers": "Head",
    "keep_best": "Best",
    "last_layers": "Layers in",
    "classifier": "Classifier",
    "total": "Held out",
    "exact": "EM",
    "f1": "F1",
    "AvNA": "AvNA",
    "loss": "Loss",
    "status": "Status",
    "differences": "Other differences",
}


def _setting(key: str, value: object) -> str:
    """As `--set` takes it."""
    return f"{key}={value if isinstance(value, str) else str(value).lower()}"


def _row(run: Run, root: Path, varying: list[str]) -> Row:
    settings, name = run.recipe.model_dump(), run.record.recipe_name
    row = settings | run.metrics().get("after", {})
    row |= {
        "run": run.folder.name if run.folder == root else str(run.folder.relative_to(root)),
        "recipe": Path(name).name if name else run.record.command,
        "model": Path(run.recipe.model).name,
        "differences": " ".join(_setting(key, settings[key]) for key in varying if key in settings),
        "status": "finished" if run.finished else "unfinished",
    }
    if settings.get("architecture") == "bidaf":
        row |= {"model": "BiDAF", "head_layers": None, "last_layers": None, "differences": ""}
    return {key: row.get(key) for key in _HEADINGS}


def compare(runs: Sequence[Run], root: Path) -> list[Row]:
    """One row for each run. Settings that have no column are named where the readers differ."""
    recipes = [run.recipe for run in runs if isinstance(run.recipe, Recipe)]
    recipes = [recipe for recipe in recipes if recipe.architecture != "bidaf"]
    varying = [
        key
        for key in Recipe.model_fields
        if key not in _HEADINGS and len({getattr(recipe, key) for recipe in recipes}) > 1
    ]
    return [_row(run, root, varying) for run in runs]


def _cell(key: str, value: object) -> str:
    if value is None or isinstance(value, bool):
        return "yes" if value else ""
    if isinstance(value, float):
        return f"{value:g}" if key == "epochs" else f"{value:.2f}"
    return printable(value).replace("\n", " ")


def as_table(rows: Sequence[Row]) -> str:
    """The rows as aligned text, without the columns that all leave empty."""
    columns = [
        [heading, *(_cell(key, row[key]) for row in rows)] for key, heading in _HEADINGS.items()
    ]
    shown = [(column, max(map(len, column))) for column in columns if any(column[1:])]
    lines = zip(*([cell.ljust(width) for cell in column] for column, width in shown), strict=True)
    return "\n".join("  ".join(line).rstrip() for line in lines)
