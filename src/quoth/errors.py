"""What Quoth raises and warns with. Each message says what was wrong, where, and what to do."""

import importlib.util
import warnings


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
    warnings.warn(message, QuothWarning, stacklevel=3)


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    """Say what to install unless all `modules` can be imported."""
    if not all(importlib.util.find_spec(module) for module in modules):
        raise QuothError(
            f"{purpose} needs Quoth's '{extra}' extra. "
            f"In Quoth's source folder, run: pip install '.[{extra}]'"
        )
