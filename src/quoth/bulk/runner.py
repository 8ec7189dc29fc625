"""The runner behind `predict` and `table`: it answers what its journal lacks, then writes."""

import hashlib
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from pathlib import Path

from quoth.bulk.answering import Answerer, Batch
from quoth.bulk.cluster import Cluster, answer_on_cluster
from quoth.bulk.journal import Journal, Row, open_journal
from quoth.errors import InputError, warn
from quoth.models.catalogue import locate_for
from quoth.models.folder import MODEL_FILES, SETTINGS, ModelFiles
from quoth.progress import say, track
from quoth.records import Document, Options
from quoth.storage import file_stamp

type Pair = tuple[str, str | Path | Document]
"""A question, and the text or file to ask."""

_FIRST_LINE_SECONDS, _LINE_SECONDS = 10, 60


def check_target(out: Path, inputs: Iterable[Path]) -> None:
    """Refuse an output that is one of the inputs, or that must not be replaced."""
    if not out.exists():
        return
    if not out.is_file():
        raise InputError(f"{out} is a folder, pipe or device. Name a file for the output.")
    if any(path.exists() and out.samefile(path) for path in inputs):
        raise InputError(f"{out} is an input, and would be overwritten. Name another file.")
    if not os.access(out, os.W_OK):
        raise InputError(f"{out} is read-only. Name another file.")


def run(
    pairs: Sequence[Pair],
    out: Path,
    write: Callable[[Iterator[Row]], None],
    options: Options,
    cluster: Cluster | None = None,
) -> None:
    """Answer each pair, and have `write` make `out` from the rows, which come in the same order."""
    with open_journal(out) as journal:
        model = locate_for(options)
        parts = _model_parts(model)
        check_target(out, parts)
        # Neither the threads nor the way that the model was named changes an answer.
        reading = replace(options, model="", threads=None)
        keys = _keys(pairs, repr((version("quoth"), reading, model.settings, *map(_stamp, parts))))
        batches = _unanswered(pairs, keys, journal)
        waiting = sum(len(batch.questions) for batch in batches)
        _tell_of_earlier_run(keys, journal)
        if batches:
            rows = (
                answer_on_cluster(batches, options, cluster)
                if cluster
                else Answerer(options).answer(batches)
            )
            try:
                with closing(rows):
                    for key, row in _with_progress(rows, waiting):
                        journal.add(key, row)
            except KeyboardInterrupt:
                say("Interrupted. Run the same command again to go on from here.")
                raise
        answered = 0

        def finished() -> Iterator[Row]:
            nonlocal answered
            for row in map(journal.__getitem__, keys):
                answered += bool(row["answers"])
                yield row

        write(finished())
    say(f"Wrote {out}: {answered:,} of {len(keys):,} questions have an answer.")


def _model_parts(model: ModelFiles) -> list[Path]:
    folders = filter(None, (model.folder, model.partner, model.classifier))
    names = (*MODEL_FILES, SETTINGS)
    parts = {path for folder in folders for name in names for path in folder.glob(name)}
    return [path.resolve() for path in (*sorted(parts), model.pruning) if path]


def _stamp(path: Path) -> tuple[object, ...]:
    """A file's name, and what changes whenever it does."""
    with suppress(OSError):
        return str(path), file_stamp(path.stat())
    return (str(path),)


def _keys(pairs: Sequence[Pair], fingerprint: str) -> list[str]:
    def digest(*parts: object) -> str:
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]

    @cache
    def of_source(source: str | Path | Document) -> str:
        return digest(fingerprint, _stamp(source) if isinstance(source, Path) else source)

    return [digest(of_source(source), question) for question, source in pairs]


def _unanswered(pairs: Sequence[Pair], keys: list[str], journal: Journal) -> list[Batch]:
    """What the journal lacks, by source, so that each source is parsed once."""
    questions: dict[str | Path | Document, dict[str, str]] = {}
    for key, (question, source) in zip(keys, pairs, strict=True):
        if key not in journal.places:
            questions.setdefault(source, {})[key] = question
    return [Batch(*item) for item in questions.items()]


def _tell_of_earlier_run(keys: list[str], journal: Journal) -> None:
    if kept := sum(key in journal.places for key in keys):
        say(f"Resuming: {kept:,} of {len(keys):,} questions are answered already.")
    if stale := len(journal.places.keys() - set(keys)):
        warn(
            f"Answers of an interrupted run that are not used, since the inputs, model or options "
            f"differ: {stale:,}."
        )


def _with_progress(rows: Iterable[tuple[str, Row]], total: int) -> Iterator[tuple[str, Row]]:
    """A bar on a terminal, and a plain line now and then in a log."""
    due = float("inf") if sys.stderr.isatty() else time.monotonic() + _FIRST_LINE_SECONDS
    for done, row in enumerate(track(rows, "Answering", total), 1):
        yield row
        if time.monotonic() >= due:
            say(f"Done {done:,} of {total:,} questions so far.")
            due = time.monotonic() + _LINE_SECONDS
