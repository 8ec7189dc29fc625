"""The questions that a run has trained on, so that a run from it is not judged on them."""

from collections.abc import Iterable
from pathlib import Path

from quoth.datasets.examples import made_id
from quoth.records import Example

_FILE = "learnt.txt"


def mark(example: Example) -> str:
    """A hash of a question and its context, whatever their id, spacing or letter case."""
    return made_id(example.question.casefold(), example.context.casefold())


def read_learnt(model: str) -> set[str]:
    """The marks of a recipe's `model`. Only a run's folder has any."""
    path = Path(model, _FILE)
    return (
        set(path.read_text("latin-1").split()) if path.is_absolute() and path.is_file() else set()
    )


def write_learnt(folder: Path, before: set[str], examples: Iterable[Example]) -> None:
    """Store the marks of `examples`, with those that the run started from."""
    marks = sorted(before.union(map(mark, examples)))
    (folder / _FILE).write_text("".join(f"{each}\n" for each in marks))
