"""From whatever a caller passes to a library."""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from quoth.documents import parse_text, read_file, walk
from quoth.errors import DocumentError, InputError, collected_warnings, warn
from quoth.progress import track
from quoth.records import Document
from quoth.search.index import Entry, Indexed
from quoth.search.library import Library
from quoth.search.parse_cache import ParseCache, stamp_of

type PathLike = str | os.PathLike[str]
type Source = str | os.PathLike[str] | Document | Library | Iterable[Source]
"""What can be asked. A `str` is always text; a file or folder is a `Path`."""


def _entry(path: Path, cache: ParseCache) -> Entry:
    stamp = stamp_of(path)
    entry: Entry
    if stamp and (found := cache.get(path, stamp)):
        entry, notes = found
    else:
        with collected_warnings() as notes:
            entry = Indexed(read_file(path))
        if stamp:
            cache.put(path, stamp, entry, notes)
    for note in notes:
        warn(note)
    return entry


def find_files(paths: Iterable[PathLike]) -> dict[Path, bool]:
    """Each file at or under `paths` once, and whether it was named itself."""
    files: dict[Path, bool] = {}
    spellings: dict[Path, Path] = {}
    for given in paths:
        if given == "":  # as from an unset variable; Path would make it the working folder
            raise InputError("A path is empty. Name a file or a folder.")
        path = Path(given)
        named = not path.is_dir()
        found = [path] if named else list(walk(path))
        if not found:
            raise DocumentError(f"The folder {path} has no files to read.")
        folder = path.parent if named else path
        real = Path(os.path.realpath(folder))
        for file in found:
            first = spellings.setdefault(real.joinpath(*file.parts[len(folder.parts) :]), file)
            files[first] = named or files.get(first, False)
    return files


def _entries(paths: Iterable[PathLike]) -> Iterator[Entry]:
    files = find_files(paths)
    readable = 0
    with closing(ParseCache()) as cache:
        for path, named in track(files.items(), "Loading", len(files)):
            try:
                entry = _entry(path, cache)
            except DocumentError as error:
                if named:
                    raise
                warn(f"Skipped a file. {error}")
                continue
            if not entry.count:
                warn(f"{path} is empty.")
            readable += 1
            yield entry
    if not readable:
        raise DocumentError(f"None of the {len(files)} files could be read.")


def load(*paths: PathLike | Iterable[PathLike]) -> Library:
    """Parse and index files and folders, to be asked many times.

    A file in a folder that cannot be read is skipped with a warning. One that is named itself
    raises `DocumentError`.
    """
    flat = [
        p for given in paths for p in ([given] if isinstance(given, str | os.PathLike) else given)
    ]
    if not flat:
        raise InputError("There is nothing to load. Name a file or a folder.")
    library = Library(_entries(flat))
    library.bm25  # noqa: B018 - indexed now, so that the first question is as quick as the rest
    return library


def as_library(source: Source, name: str = "text") -> Library:
    """The library of a text, a path, a document, or a list of those."""
    if isinstance(source, Library):
        return source
    if isinstance(source, str):
        return Library([Indexed(parse_text(source, name))])
    if isinstance(source, Document):
        return Library([Indexed(source)])
    if isinstance(source, os.PathLike):
        return load(source)
    if isinstance(source, bytes) or not isinstance(source, Iterable):
        raise InputError(
            f"Cannot ask a {type(source).__name__}. Pass text as a str, or a file as a Path."
        )
    parts = list(source)
    paths = [part for part in parts if isinstance(part, os.PathLike)]
    if paths and len(paths) == len(parts):
        return load(paths)
    libraries = (as_library(part, f"{name} {n}") for n, part in enumerate(parts, 1))
    return Library(entry for library in libraries for entry in library.entries)
