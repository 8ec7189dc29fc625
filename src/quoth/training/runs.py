"""A run folder: what was asked, what happened, and in the end the model itself."""

import hashlib
import json
import platform
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel

from quoth.errors import InputError, advice_inside, warn
from quoth.storage import RUN_RECIPE, RUN_RECORD, write_whole
from quoth.training.recipe import PretrainingRecipe, Recipe

FORMAT = 1
RECORD, RECIPE, METRICS = RUN_RECORD, RUN_RECIPE, "metrics.json"
_PACKAGES = ("quoth", "torch", "transformers", "accelerate", "tokenizers", "numpy")


class Input(BaseModel):
    """One file or folder of training data."""

    path: Path
    items: int
    sha256: str
    """Of the questions or text as they were read, so that saving a file anew does not change it."""


class Record(BaseModel):
    """The content of `run.json`."""

    format: int = FORMAT
    command: Literal["train", "pretrain"]
    recipe_name: str | None
    seed: int
    data: list[Input]
    versions: dict[str, str]


def fingerprint(path: Path, items: Iterable[object]) -> Input:
    """What identifies the data that was read from `path`. Items must be JSON values."""
    digest, total = hashlib.sha256(), 0
    for item in items:
        digest.update(json.dumps(item).encode())
        total += 1
    return Input(path=path.absolute(), items=total, sha256=digest.hexdigest())


@dataclass(frozen=True)
class Run:
    """An existing run folder."""

    folder: Path
    record: Record
    recipe: Recipe | PretrainingRecipe
    leads: bool = True
    """Of several processes, only the one that leads writes and speaks."""

    @property
    def checkpoints(self) -> Path:
        return self.folder / "checkpoints"

    @property
    def draft(self) -> Path:
        """Where the model and its results are put together."""
        return self.checkpoints / "draft"

    @property
    def finished(self) -> bool:
        return (self.folder / "config.json").is_file()

    def metrics(self) -> dict[str, Any]:
        """The results, which are empty until the run has finished."""
        return _read(self.folder / METRICS) if self.finished else {}

    def say(self, message: str) -> None:
        """Tell the user and the log file."""
        if self.leads:
            print(message, file=sys.stderr, flush=True)
            self.log(message)

    def warn(self, message: str) -> None:
        """Warn the user and the log file."""
        if self.leads:
            warn(message)
            self.log(f"Warning: {message}")

    def log(self, message: str) -> None:
        """Add a line to the log file."""
        with (self.folder / "train.log").open("a", encoding="utf-8", errors="replace") as file:
            file.write(f"{datetime.now():%Y-%m-%d %H:%M:%S} {message}\n")

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Keep other commands from training in this folder meanwhile."""
        lock = FileLock(self.folder / ".lock", blocking=False)
        try:
            if self.leads:
                lock.acquire()
        except Timeout:
            raise InputError(f"{self.folder} is still being trained by another process.") from None
        try:
            yield
        finally:
            lock.release()

    def publish(self, metrics: dict[str, Any]) -> None:
        """Move the draft up. With `config.json` last, only a whole run is ever a model."""
        write_whole(self.draft / METRICS, json.dumps(metrics, indent=2) + "\n")
        for path in sorted(self.draft.iterdir(), key=lambda path: path.name == "config.json"):
            shutil.rmtree(self.folder / path.name, ignore_errors=True)
            path.replace(self.folder / path.name)
        shutil.rmtree(self.checkpoints)


def create_run(
    out: Path, recipe: Recipe | PretrainingRecipe, name: str | None, data: list[Input]
) -> Path:
    """Make a new folder under `out`, named by the time."""
    record = Record(
        command="train" if isinstance(recipe, Recipe) else "pretrain",
        recipe_name=name,
        seed=recipe.seed,
        data=data,
        versions={"python": platform.python_version()} | {p: version(p) for p in _PACKAGES},
    )
    out.mkdir(parents=True, exist_ok=True)
    stamp = f"{datetime.now():%Y%m%d-%H%M%S}"
    for number in count(1):
        folder = out / (stamp if number == 1 else f"{stamp}-{number}")
        with suppress(FileExistsError):
            folder.mkdir()
            break
    write_whole(folder / RECIPE, recipe.model_dump_json(indent=2) + "\n")
    write_whole(folder / RECORD, json.dumps(record.model_dump(), indent=2, default=str) + "\n")
    return folder


def _read(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"{path} is missing or damaged: {error}") from error


def open_run(folder: Path, leads: bool = True) -> Run:
    """The run in `folder`."""
    if not (folder / RECORD).is_file():
        advice = advice_inside(folder, RECORD)
        raise InputError(f"{folder} is not a run folder: it has no {RECORD}.{advice}")
    stored = _read(folder / RECORD)
    try:
        newer = stored["format"] > FORMAT
        record = None if newer else Record.model_validate(stored)
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"{folder / RECORD} is damaged: {error}") from error
    if record is None:
        raise InputError(
            f"{folder} has format {stored['format']}, and this Quoth reads up to {FORMAT}. "
            "Upgrade Quoth."
        )
    kind = Recipe if record.command == "train" else PretrainingRecipe
    return Run(folder, record, kind.checked(_read(folder / RECIPE), str(folder / RECIPE)), leads)


def list_runs(folder: Path) -> list[Run]:
    """The runs at or under `folder`, by name. One that is damaged is left out with a warning."""
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}. Name the --out folder of `quoth train`.")
    runs = []
    for depth in ("", "*/", "*/*/"):
        for path in folder.glob(depth + RECORD):
            try:
                run = open_run(path.parent)
                run.metrics()
                runs.append(run)
            except InputError as error:
                warn(f"Skipped a run. {error}")
    return sorted(runs, key=lambda run: run.folder)
