"""How `train` and `pretrain` get their run folder, new or resumed."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from quoth.errors import InputError, QuothError, collected_warnings, warn
from quoth.training.machine import from_leader, processes
from quoth.training.runs import Input, Run, open_run

_NO_ROOM = re.compile(
    "No space left|quota exceeded|File too large|file write failed|unexpected pos|iostream error",
    re.IGNORECASE,
)
"""What Python, safetensors and torch say of a full disk. Only the first gives an error number."""


@contextmanager
def noting() -> Iterator[list[str]]:
    """Show warnings once, not in every process, and keep them for a log that does not exist yet."""
    notes: list[str] = []
    try:
        with collected_warnings() as notes:
            yield notes
    finally:
        for note in notes if processes().is_main_process else ():
            warn(note)


@contextmanager
def running(locate: Callable[[], Path], data: list[Input], notes: list[str]) -> Iterator[Run]:
    """The run in the folder that `locate` makes or names, which must be for this data."""
    run = open_run(from_leader(locate), processes().is_main_process)
    for then, now in zip(run.record.data, data, strict=True):
        if then.sha256 != now.sha256:
            raise InputError(
                f"{now.path} has changed since this run began. Put it back, or start a new run."
            )
    with run.claimed():
        try:
            run.say(f"Run folder: {run.folder}")
            for note in notes if run.leads else ():
                run.log(f"Warning: {note}")
            yield run
        except KeyboardInterrupt:
            run.say(f"Interrupted. To go on: quoth {run.record.command} --resume {run.folder}")
            raise
        except Exception as error:
            with suppress(OSError):
                run.log(f"Failed: {error!r}")
            if _NO_ROOM.search(str(error)):
                raise QuothError(
                    f"There is no room left for {run.folder}. Make some, and go on with: "
                    f"quoth {run.record.command} --resume {run.folder}"
                ) from error
            raise
