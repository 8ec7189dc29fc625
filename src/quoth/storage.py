"""Where Quoth keeps its caches, and how it writes files whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

LABELS_FILE = "quoth-labels.jsonl"
"""Where the web page keeps labels by default. It is never taken for one of a folder's documents."""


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


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Yield an unused path at which to make a file or folder, which then becomes `target` at once.

    A file replaces an existing file; a folder replaces only an empty folder. If the block raises,
    or the process dies, `target` is as it was.
    """
    target = target.resolve()
    if target.exists() and not (target.is_file() or target.is_dir()):
        raise OSError(f"{target} is a pipe or a device. Name a file.")
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.partial")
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
    finally:
        if draft.is_dir():
            shutil.rmtree(draft, ignore_errors=True)
        else:
            draft.unlink(missing_ok=True)


def write_whole(target: Path, text: str) -> None:
    """Write `text` as UTF-8 with its line ends unchanged, whole or not at all."""
    with staged(target) as draft:
        draft.write_text(text, encoding="utf-8", newline="")
