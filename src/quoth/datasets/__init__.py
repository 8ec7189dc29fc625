"""Data sets of questions, and files of predictions for them."""

from collections.abc import Iterator
from pathlib import Path

from quoth.datasets import label_log
from quoth.datasets.examples import to_examples
from quoth.datasets.files import is_json, json_values, parquet_rows, read_bytes
from quoth.datasets.rows import Row, question_rows, table_rows
from quoth.documents.decoding import decode
from quoth.records import Example

__all__ = ["read_examples"]


def read_examples(path: Path) -> list[Example]:
    """The questions of a data set in any known format, in the file's order, each with its own id.

    One warning counts whatever was repaired or left out. Equal contexts share one `str`.
    """
    return to_examples(label_log.replay(_rows(path)), str(path))


def _rows(path: Path) -> Iterator[Row]:
    data = read_bytes(path)
    if data.startswith(b"PAR1"):
        for where, row in parquet_rows(data, path):
            yield from question_rows(row, where)
        return
    text = decode(label_log.without_torn_line(data, path), str(path))
    del data
    if not is_json(text, path):
        yield from table_rows(text, path)
        return
    for where, value in json_values(text, path):
        if isinstance(value, dict) and "Data" in value:
            from quoth.datasets.triviaqa import triviaqa_rows  # loads all of search

            yield from triviaqa_rows(value, path)
        else:
            yield from question_rows(value, where)
