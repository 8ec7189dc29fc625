"""Data sets of questions, and files of predictions for them."""

from collections.abc import Iterator
from pathlib import Path

from quoth.datasets import label_log
from quoth.datasets.examples import to_examples
from quoth.datasets.files import is_json, json_values, parquet_rows, read_bytes
from quoth.datasets.rows import Row, holds_context, question_rows, table_rows
from quoth.documents.decoding import decode
from quoth.errors import InputError, collected_warnings
from quoth.records import Example

__all__ = ["check_no_data_set", "read_examples"]


def read_examples(path: Path) -> list[Example]:
    """The questions of a data set in any known format, in the file's order, each with its own id.

    One warning counts whatever was repaired or left out. Equal contexts share one `str`.
    """
    return to_examples(label_log.replay(_rows(path)), str(path))


def check_no_data_set(out: Path) -> None:
    """Refuse an output that would replace a data set or labels."""
    try:
        with collected_warnings():
            first = next(_rows(out), None) if out.is_file() else None
    except InputError:
        return
    if first and {"question", "context"} <= first.fields.keys():
        raise InputError(f"{out} is a data set, and would be overwritten. Name another file.")


def _is_triviaqa(value: object) -> bool:
    match value:
        case {"Data": [dict(first), *_]}:
            return not holds_context(first)
    return isinstance(value, dict) and "Data" in value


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
        if _is_triviaqa(value):
            from quoth.datasets.triviaqa import triviaqa_rows  # loads all of search

            yield from triviaqa_rows(value, path)
        else:
            yield from question_rows(value, where)
