"""Where Quoth keeps its caches, and how it writes files whole or not at all."""

import glob
import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

LABELS_FILE = "quoth-labels.jsonl"
"""Where the web page keeps labels by default. It is never taken for one of a folder's documents."""
RUN_RECORD, RUN_RECIPE = "run.json", "recipe.json"
"""These mark the folder of a training run, whose logs and vocabulary are no documents."""
_ABANDONED_SECONDS = 3600
"""A draft that has not changed for so long was left by a process that was killed."""


def cache_folder() -> Path:
    """The folder of Quoth's caches: `QUOTH_CACHE`, or the user's cache folder. It may not exist."""
    return Path(os.environ.get("QUOTH_CACHE") or platformdirs.user_cache_path("quoth"))


def file_stamp(stat: os.stat_result) -> str:
    """What changes whenever a file does, even if its size and date are put back."""
    return f"{stat.st_ino} {stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"


def _flush(path: Path, mode: int) -> None:
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        with suppress(OSError):
            path.unlink()


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Yield an unused path at which to make a file or folder, which then becomes `target` at once.

    A file replaces an existing file; a folder replaces only an empty folder. If the block raises,
    or the process dies, `target` is as it was. The system's errors name `target`, not the draft.
    """
    target = target.resolve()
    if target.exists() and not (target.is_file() or target.is_dir()):
        raise OSError(f"{target} is a pipe or a device. Name a file.")
    target.parent.mkdir(parents=True, exist_ok=True)
    stem = f".{target.name[:100]}"
    for old in target.parent.glob(f"{glob.escape(stem)}.????????.partial"):
        with suppress(OSError):
            if time.time() - old.stat().st_mtime > _ABANDONED_SECONDS:
                _remove(old)
    draft = target.with_name(f"{stem}.{secrets.token_hex(4)}.partial")
    try:
        yield draft
        for path in draft.rglob("*") if draft.is_dir() else [draft]:
            if path.is_file():
                _flush(path, os.O_RDWR)
        if target.is_file():
            shutil.copymode(target, draft)
        draft.replace(target)
        with suppress(OSError):  # Windows cannot open a folder
            _flush(target.parent, os.O_RDONLY)
    except OSError as error:
        if error.errno and (error.filename is None or draft.name in str(error)):
            raise OSError(error.errno, error.strerror, str(target)) from error
        raise
    finally:
        _remove(draft)


def write_whole(target: Path, text: str) -> None:
    """Write `text` as UTF-8 with its line ends unchanged, whole or not at all."""
    with staged(target) as draft:
        draft.write_text(text, encoding="utf-8", newline="")
