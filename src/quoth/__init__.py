"""Extractive question answering: the exact words, their place, and an honest confidence."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from quoth.errors import DocumentError, InputError, ModelError, QuothError, QuothWarning
from quoth.pipeline import pipeline
from quoth.records import Answer, Document, Quote, Result

if TYPE_CHECKING:
    from quoth.reader import Reader
    from quoth.search.library import Library
    from quoth.search.loading import load

__all__ = [
    "Answer",
    "Document",
    "DocumentError",
    "InputError",
    "Library",
    "ModelError",
    "Quote",
    "QuothError",
    "QuothWarning",
    "Reader",
    "Result",
    "load",
    "pipeline",
]

# These bring in the runtime, which `quoth --help` and `quoth score` should not wait for.
_LAZY = {"Reader": "reader", "Library": "search.library", "load": "search.loading"}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'quoth' has no attribute '{name}'")
    return getattr(import_module(f"quoth.{_LAZY[name]}"), name)
