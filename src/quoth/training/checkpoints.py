"""Checkpoints. Each appears whole under its final name, and is checked before it is used."""

import json
import shutil
from collections.abc import Collection
from pathlib import Path

from quoth.storage import staged

_SIZES = "sizes.json"


def _sizes(checkpoint: Path) -> dict[str, int]:
    return {path.name: path.stat().st_size for path in checkpoint.iterdir() if path.name != _SIZES}


def _is_whole(checkpoint: Path) -> bool:
    try:
        return bool(json.loads((checkpoint / _SIZES).read_bytes()) == _sizes(checkpoint))
    except OSError, ValueError:
        return False


def whole_checkpoints(folder: Path) -> dict[int, Path]:
    """The checkpoints that can be used, by step."""
    paths = {path.name.removeprefix("checkpoint-"): path for path in folder.glob("checkpoint-*")}
    return {int(step): path for step, path in paths.items() if step.isdecimal() and _is_whole(path)}


def commit(written: Path, folder: Path) -> None:
    """Move a checkpoint that has been written in full into `folder`."""
    (written / _SIZES).write_text(json.dumps(_sizes(written)))
    shutil.rmtree(folder / written.name, ignore_errors=True)
    with staged(folder / written.name) as draft:
        written.rename(draft)


def keep_only(folder: Path, steps: Collection[int]) -> None:
    """Remove all but these checkpoints, and whatever a killed run left."""
    for path in folder.iterdir():
        if path.name not in {f"checkpoint-{step}" for step in steps}:
            shutil.rmtree(path, ignore_errors=True)
