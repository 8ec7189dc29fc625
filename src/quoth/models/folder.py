"""A model folder: standard Transformers files, and `quoth.json` for what those cannot say."""

import json
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from quoth.errors import ModelError
from quoth.models.confidence import Calibration
from quoth.storage import staged, write_whole

FORMAT = 1
SETTINGS = "quoth.json"
PRUNING, PARTNER, CLASSIFIER = "pruning.npz", "partner", "classifier"
TOKENIZER_FILES = ("*token*.json", "vocab.*", "merges.txt", "*.model")
MODEL_FILES = ("config.json", *TOKENIZER_FILES, "model*.safetensors*", "pytorch_model*.bin*")


@dataclass(frozen=True)
class Settings:
    """The content of `quoth.json`."""

    format: int = FORMAT
    architecture: Literal["transformers", "bidaf"] = "transformers"
    window: int = 384
    longest_answer: int = 64
    pruned: bool = False
    """The weights are read through `pruning.npz`."""
    haste: float = 0.0
    """Added to the floors of that file's gates: above 0, they stop more tokens."""
    partner: bool = False
    """Logits are averaged, two to one, with those of the model in `partner/`."""
    classifier: bool = False
    """The model in `classifier/` says whether there is an answer; class 1 is "impossible"."""
    calibration: Calibration | None = None


@dataclass(frozen=True)
class ModelFiles:
    """Where a model's parts are."""

    name: str
    folder: Path
    settings: Settings
    pruning: Path | None = None
    partner: Path | None = None
    classifier: Path | None = None


def read_settings(path: Path) -> Settings:
    """A `quoth.json`, checked."""
    from pydantic import TypeAdapter

    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise ModelError(
                f"{path} has format {stored['format']}, and this Quoth reads up to {FORMAT}. "
                "Upgrade Quoth."
            )
        return TypeAdapter(Settings).validate_python(stored)
    except (ValueError, KeyError, TypeError) as error:
        raise ModelError(f"{path} is damaged: {error}") from error


def write_settings(settings: Settings, path: Path) -> None:
    """Write a `quoth.json`."""
    write_whole(path, json.dumps(asdict(settings), indent=2) + "\n")


def open_folder(folder: Path, name: str) -> ModelFiles:
    """The model in `folder`, which needs no `quoth.json`."""
    settings = read_settings(folder / SETTINGS) if (folder / SETTINGS).is_file() else Settings()

    def part(file: str, present: bool) -> Path | None:
        if present and not (folder / file).exists():
            raise ModelError(f"The model in {folder} is incomplete: it lacks {file}.")
        return folder / file if present else None

    return ModelFiles(
        name,
        folder,
        settings,
        part(PRUNING, settings.pruned),
        part(PARTNER, settings.partner),
        part(CLASSIFIER, settings.classifier),
    )


def check_unused(out: Path) -> None:
    """Refuse to put a model where something already is."""
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise ModelError(f"{out} already exists. Name a new folder, or remove this one.")
    if file := next((parent for parent in out.parents if parent.is_file()), None):
        raise ModelError(f"{out} cannot be made, because {file} is a file.")


def save_copy(files: ModelFiles, out: Path) -> None:
    """Make `out` a model folder that holds all of `files`, and so depends on no cache."""
    check_unused(out)
    with staged(out) as draft:
        for source, name in (
            (files.folder, ""),
            (files.partner, PARTNER),
            (files.classifier, CLASSIFIER),
        ):
            if source:
                (draft / name).mkdir()
                for path in {path for pattern in MODEL_FILES for path in source.glob(pattern)}:
                    shutil.copyfile(path, draft / name / path.name)
        if files.pruning:
            shutil.copyfile(files.pruning, draft / PRUNING)
        write_settings(files.settings, draft / SETTINGS)
