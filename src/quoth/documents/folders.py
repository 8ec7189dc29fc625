"""The files in a folder."""

import os
from collections.abc import Iterator
from pathlib import Path

from quoth.errors import warn
from quoth.storage import LABELS_FILE, RUN_RECIPE, RUN_RECORD

_HIDDEN = (".", "~$")  # Office names its lock files ~$...
_SYSTEM = {"thumbs.db", "desktop.ini", "__macosx", "__pycache__", LABELS_FILE}


def walk(folder: Path) -> Iterator[Path]:
    """Every file under `folder` that is not hidden, once, in sorted order.

    Links are followed last, so that a file goes by its real name where it has one in the folder.
    """
    files: list[Path] = []
    seen: set[str] = set()
    # Each entry is a path as shown, its real path, and whether it is a folder.
    pending = [(folder, os.path.realpath(folder), True)]
    links: list[Path] = []
    while pending or links:
        if not pending:
            pending = [(p, os.path.realpath(p), p.is_dir()) for p in sorted(links, reverse=True)]
            links = []
        path, real, is_folder = pending.pop()
        if real in seen:
            continue
        seen.add(real)
        if not is_folder:
            files.append(path)
            continue
        for entry in _entries(path):
            if not entry.is_symlink():
                pending.append((path / entry.name, real + os.sep + entry.name, entry.is_dir()))
            elif _is_worth_following(entry, folder):
                links.append(path / entry.name)
    return iter(sorted(files, key=lambda file: file.parts))


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as listing:
            entries = list(listing)
    except OSError as error:
        warn(f"Skipped the folder {folder}: {error.strerror}.")
        return []
    if {RUN_RECORD, RUN_RECIPE}.issubset(entry.name for entry in entries):
        return []
    return [
        entry
        for entry in entries
        if not entry.name.startswith(_HIDDEN) and entry.name.lower() not in _SYSTEM
    ]


def _is_worth_following(link: os.DirEntry[str], root: Path) -> bool:
    try:
        target = Path(os.path.realpath(link, strict=True))
        link.stat()
    except OSError as error:
        warn(f"Skipped the link {link.path}: {error.strerror}.")
        return False
    # A link up to a parent is a loop, and would bring in everything beside the folder asked for.
    return not root.resolve().is_relative_to(target)
