"""Progress bars for long work, on standard error."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

from quoth.errors import printable

QUIET_SECONDS = 1.0
_showing = False


def say(message: str) -> None:
    """Tell the user how the work is going."""
    with suppress(OSError):  # a closed terminal or pipe is no reason to stop it
        print(f"quoth: {printable(message)}", file=sys.stderr)


def track[T](items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """Yield `items`, with a bar once the work has proved long, if standard error is a terminal."""
    global _showing
    remaining = iter(items)
    if not sys.stderr.isatty():
        yield from remaining
        return
    began = time.monotonic()
    for done, item in enumerate(remaining):
        if _showing or time.monotonic() - began < QUIET_SECONDS:
            yield item
            continue
        from rich.console import Console
        from rich.progress import MofNCompleteColumn, Progress

        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        _showing = True
        try:
            with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
                task = bar.add_task(label, total=total, completed=done)
                for later in chain([item], remaining):
                    yield later
                    bar.advance(task)
        finally:
            _showing = False
