"""`quoth pretrain`."""

from pathlib import Path

from quoth.cli.train import Sets, begin_or_resume
from quoth.training import jobs
from quoth.training.resolving import resolve_pretraining
from quoth.training.runs import Run


def run(
    *paths: Path,
    out: Path | None = None,
    model: str | None = None,
    tiny: bool = False,
    sets: Sets = (),
    resume: Path | None = None,
) -> None:
    """Adapt an encoder to your documents. The run folder, printed last, is a --model for train.

    Example: `quoth pretrain contracts --out runs`

    Args:
        paths: Files and folders of documents, which need no labels.
        out: The folder in which each run gets its own, named by the time.
        model: The encoder to start from; by default, bert-base-uncased.
        tiny: Use 128 stretches of text and at most 2 epochs, to try things out.
        sets: One setting, as KEY=VALUE. May be repeated.
        resume: A run folder to finish, from its last checkpoint.
    """

    def begin(out: Path) -> Run:
        return jobs.begin(resolve_pretraining(model, tiny, sets), paths, out)

    begin_or_resume(begin, paths, out, resume, model, tiny, sets)
