"""Data sets of questions, and files of predictions for them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from quoth.datasets import label_log
from quoth.datasets.examples import to_examples
from quoth.datasets.files import is_json, json_values, parquet_rows, read_bytes
from quoth.datasets.rows import Row, field_name, holds_context, question_rows, table_rows
from quoth.datasets.tables import read_table
from quoth.documents.decoding import decode
from quoth.errors import InputError
from quoth.records import Example

__all__ = ["check_no_data_set", "read_examples"]

_KEY = re.compile(r'"([\w .]{1,40})"\s*:')


def read_examples(path: Path) -> list[Example]:
    """The questions of a data set in any known format, in the file's order, each with its own id.

    One warning counts whatever was repaired or left out. Equal contexts share one `str`.
    """
    return to_examples(label_log.replay(_rows(path)), str(path))


def check_no_data_set(out: Path) -> None:
    """Refuse an output that would replace a data set or labels."""
    if out.is_file() and _is_data_set(out):
        raise InputError(f"{out} is a data set, and would be overwritten. Name another file.")


def _is_data_set(path: Path) -> bool:
    """By its header or its keys, so that one with a faulty row still counts."""
    needed = ("question", "context")
    with suppress(InputError):
        text = decode(read_bytes(path), str(path))
        if not is_json(text, path):
            read_table(text, path, field_name, needed)  # which raises if there is no such header
            return True
        keys = {key[1].lower() for key in _KEY.finditer(text)}
        if "passages_read" in keys:  # results, whose answers have a "text"
            keys.discard("text")
        return set(needed) <= set(map(field_name, keys))
    return False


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
