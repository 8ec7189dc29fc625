"""The rows that a run has finished, kept beside its output until that is written.

Each line is `[key, row]` in JSON. A key covers all that its row depends on, so a row from other
inputs, options or releases is never found.
"""

import errno
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from filelock import FileLock, Timeout

from quoth.errors import InputError, QuothError

type Row = dict[str, Any]


class Journal:
    """Rows by key. Only their places in the file are held in memory."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.places: dict[str, int] = {}
        self._end = file.seek(0)
        for line in file:
            if not line.endswith(b"\n"):  # torn by a kill or a full disk
                break
            with suppress(ValueError):  # a power cut can also leave a hole further up
                match json.loads(line):
                    case [str(key), dict()]:
                        self.places[key] = self._end
            self._end += len(line)
        file.truncate(self._end)

    def add(self, key: str, row: Row) -> None:
        """Keep a row. It outlives this process at once; a power cut may cost the last few."""
        line = json.dumps([key, row]).encode() + b"\n"
        self._file.write(line)
        self._file.flush()
        self.places[key] = self._end
        self._end += len(line)

    def __getitem__(self, key: str) -> Row:
        self._file.seek(self.places[key])
        row: Row = json.loads(self._file.readline())[1]
        return row


def journal_path(out: Path) -> Path:
    """Where the journal of `out` lies. It is hidden, so it is never taken for a document."""
    out = out.resolve()
    return out.with_name(f".{out.name[:100]}.journal")


@contextmanager
def open_journal(out: Path) -> Iterator[Journal]:
    """The journal of `out`, for this process alone. It is removed unless the block fails."""
    path = journal_path(out)
    lock = FileLock(path.with_suffix(".lock"), blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(
            f"Another run is writing {out}. Wait for it to end, or name another file."
        ) from None
    except OSError as error:
        raise InputError(f"Cannot write {out}: {error.strerror}. Name another place.") from error
    try:
        with path.open("a+b") as file:
            yield Journal(file)
        path.unlink(missing_ok=True)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise QuothError(
            f"Cannot write {out}: {error.strerror}. Make room, and run the same command to go on."
        ) from error
    finally:
        with suppress(OSError):
            if not path.stat().st_size:
                path.unlink()
        with suppress(OSError):  # Windows removes it on release
            Path(lock.lock_file).unlink()
        lock.release()
