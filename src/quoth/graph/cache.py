"""Built graphs, kept on disk. An entry appears whole, and is checked whenever it is opened."""

import atexit
import hashlib
import os
import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from quoth.errors import warn
from quoth.storage import cache_folder, file_stamp, staged

GRAPH_VERSION = 5
"""Raise this whenever the same weights would give another graph."""
KEPT_GRAPHS = 12
_GRAPH, _CHECKSUM = "graph.onnx", "checksum"


def graphs_folder() -> Path:
    """Where built graphs are kept. Its name keeps it apart from a user's own folders."""
    return cache_folder() / "quoth-graphs"


def _identity(path: Path) -> str:
    real = path.resolve()
    if "blobs" in real.parts[-3:-1] and len(real.name) >= 40:
        return real.name  # the hub's cache names a file by its content
    return f"{real} {file_stamp(real.stat())}"  # hashing the weights would slow each start


def _checksum(entry: Path) -> bytes:
    total = 0
    for path in sorted(entry.iterdir()):
        if path.name != _CHECKSUM:
            with path.open("rb", buffering=0) as file:
                while chunk := file.read(1 << 18):
                    total = zlib.crc32(chunk, total)
    return str(total).encode()


def _is_whole(entry: Path) -> bool:
    try:
        return (entry / _CHECKSUM).read_bytes() == _checksum(entry)
    except OSError:
        return False


def _fill(entry: Path, write: Callable[[Path], None]) -> None:
    from filelock import FileLock

    entry.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(entry.parent / "lock"):
        if _is_whole(entry):
            return  # another process built it while this one waited
        drafts = list(entry.parent.glob(".*.partial"))  # left by builders that were killed
        others = sorted(entry.parent.glob("[0-9a-f]*"), key=lambda path: -path.stat().st_mtime)
        for stale in [entry, *drafts, *others[KEPT_GRAPHS - 1 :]]:
            shutil.rmtree(stale, ignore_errors=True)
        with staged(entry) as draft:
            draft.mkdir()
            write(draft / _GRAPH)
            (draft / _CHECKSUM).write_bytes(_checksum(draft))


def cached_graph(sources: Iterable[Path], variant: str, write: Callable[[Path], None]) -> Path:
    """The graph of the files `sources`. Calls `write(path)` if it is missing or damaged."""
    key = "\n".join([str(GRAPH_VERSION), variant, *map(_identity, sources)])
    entry = graphs_folder() / hashlib.sha256(os.fsencode(key)).hexdigest()[:32]
    if not _is_whole(entry):
        try:
            _fill(entry, write)
        except OSError as error:
            warn(f"Cannot write to the cache ({error}), so the model is prepared anew on each run.")
            entry = Path(tempfile.mkdtemp(prefix="quoth-"))
            atexit.register(shutil.rmtree, entry, ignore_errors=True)
            write(entry / _GRAPH)
    with suppress(OSError):
        os.utime(entry)
    return entry / _GRAPH
