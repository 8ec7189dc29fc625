"""`quoth train`."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from quoth.errors import InputError
from quoth.training import jobs
from quoth.training.resolving import resolve
from quoth.training.runs import Run

Sets = Annotated[tuple[str, ...], Parameter(name="--set", consume_multiple=False)]


def begin_or_resume(
    begin: Callable[[Path], Run],
    paths: tuple[Path, ...],
    out: Path | None,
    resume: Path | None,
    *others: object,
) -> None:
    """Do what `train` or `pretrain` was asked, and print the result and then the run folder."""
    if resume and (paths or out or any(others)):
        raise InputError("--resume goes on with the run's own data and settings. Give it alone.")
    if resume:
        finished = jobs.resume(resume)
    elif paths and out:
        finished = begin(out)
    else:
        raise InputError("Name the files to train on, and with --out a folder for the runs.")
    if finished.leads:
        print(jobs.outcome(finished))
        print(finished.folder)


def run(
    *data: Path,
    out: Path | None = None,
    recipe: str | None = None,
    model: str | None = None,
    tiny: bool = False,
    sets: Sets = (),
    resume: Path | None = None,
) -> None:
    """Fine-tune a reader on labelled questions. The run folder, printed last, is then a --model.

    Example: `quoth train questions.json --out runs --set epochs=2`

    Args:
        data: Labelled data sets in any format that `quoth score` reads. Several are mixed.
        out: The folder in which each run gets its own, named by the time.
        recipe: paper-01 to paper-16, or a TOML or JSON file of settings.
        model: The encoder, reader or run folder to start from; by default, the default reader.
        tiny: Use 128 questions and at most 2 epochs, to try things out.
        sets: One setting, as KEY=VALUE. May be repeated.
        resume: A run folder to finish, from its last checkpoint.
    """

    def begin(out: Path) -> Run:
        return jobs.begin(resolve(recipe, model, tiny, sets), data, out, recipe)

    begin_or_resume(begin, data, out, resume, recipe, model, tiny, sets)
