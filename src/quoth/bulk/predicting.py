"""Predictions for every question of a data set."""

from collections.abc import Iterator
from pathlib import Path

from quoth.bulk.cluster import Cluster
from quoth.bulk.journal import Row
from quoth.bulk.runner import check_target, run
from quoth.datasets import check_no_data_set, read_examples
from quoth.datasets.predictions import check_output, write_predictions
from quoth.errors import warn
from quoth.records import Options


def predict(data: Path, out: Path, options: Options, cluster: Cluster | None = None) -> None:
    """Answer the data set's questions, and write them in the format that `out`'s name calls for."""
    check_output(out)
    check_target(out, [data])
    check_no_data_set(out)
    examples = read_examples(data)
    failures = []

    def named(rows: Iterator[Row]) -> Iterator[Row]:
        for example, row in zip(examples, rows, strict=True):
            if "error" in row:
                failures.append(f"id {example.id}: {row['error']}")
            yield {"id": example.id, **row}

    pairs = [(example.question, example.source) for example in examples]
    run(pairs, out, lambda rows: write_predictions(out, named(rows)), options, cluster)
    if failures:
        warn(
            f"{len(failures):,} of {len(examples):,} questions could not be asked, and have no "
            f"answer. The first is {failures[0]}"
        )
