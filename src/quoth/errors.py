"""What Quoth raises and warns with. Each message says what was wrong, where, and what to do."""

import importlib.util
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

_collected: ContextVar[list[str] | None] = ContextVar("collected", default=None)


class QuothError(Exception):
    """A problem that the user can put right. The command prints it and exits with status 2."""


class InputError(QuothError, ValueError):
    """A question, option or data set that cannot be used."""


class DocumentError(InputError):
    """A file that cannot be read as a document."""


class ModelError(QuothError):
    """A model that cannot be found, fetched or run."""


class QuothWarning(UserWarning):
    """Something was skipped, repaired or assumed, and the work went on."""


def warn(message: str) -> None:
    """Tell the user, as a `QuothWarning`. The command prints these on standard error."""
    if (messages := _collected.get()) is not None:
        messages.append(message)
    else:
        warnings.warn(message, QuothWarning, stacklevel=3)


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    """Gather this thread's warnings in a list, in place of showing them."""
    messages: list[str] = []
    token = _collected.set(messages)
    try:
        yield messages
    finally:
        _collected.reset(token)


def printable(text: object) -> str:
    """`text` with nothing that could drive a terminal, as a file's name might."""
    return "".join(c if c.isprintable() or c == "\n" else "\ufffd" for c in str(text))


def advice_inside(folder: Path, marker: str) -> str:
    """A sentence that names a folder within `folder` which has the file `marker`, if any has."""
    inside = sorted(folder.glob(f"*/{marker}"))
    return f" Name one of those in it, such as {inside[-1].parent}." if inside else ""


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    """Say what to install unless all `modules` can be imported."""
    if not all(importlib.util.find_spec(module) for module in modules):
        raise QuothError(
            f"{purpose} needs Quoth's '{extra}' extra. "
            f"In Quoth's source folder, run: pip install '.[{extra}]'"
        )
