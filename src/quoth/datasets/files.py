"""The containers that data sets and predictions come in: gzip, JSON, JSON Lines and Parquet."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from quoth.documents.limits import MEGABYTE, check_size
from quoth.documents.unpacking import gunzipped, read_within
from quoth.errors import InputError, require_extra

MAX_BYTES = 1000 * MEGABYTE
"""Of a file once decompressed. SQuAD 2.0's training set has about 42 MB."""

_NOT_SPACE = re.compile(r"[^\s\ufeff]")  # files joined with `cat` keep their byte-order marks


def read_bytes(path: Path) -> bytes:
    """The content of a file, decompressed if it is gzipped."""
    try:
        check_size(path.stat().st_size, MAX_BYTES, str(path))
        with path.open("rb") as file:
            data = read_within(file, MAX_BYTES, str(path))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    data = gunzipped(data, MAX_BYTES, str(path))
    if data.startswith(b"PK\x03\x04"):
        raise InputError(f"{path} is a workbook or a zip archive. Save it as CSV, or unpack it.")
    if not data or data.isspace():
        raise InputError(f"{path} is empty.")
    return data


def is_json(text: str, path: Path) -> bool:
    """Whether to read `text` as JSON rather than as a table."""
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix in (".csv", ".tsv"):
        return False
    return suffix in (".json", ".jsonl") or re.match(r"\s*[{\[]", text) is not None


def json_values(
    text: str, path: Path, make_object: Callable[[list[tuple[str, Any]]], Any] | None = None
) -> Iterator[tuple[str, Any]]:
    """The one value of a JSON file, or each value of JSON Lines, after the words for its place."""
    decoder = json.JSONDecoder(object_pairs_hook=make_object)
    line, start, end = 1, 0, 0
    while found := _NOT_SPACE.search(text, end):
        line += text.count("\n", start, found.start())
        start = found.start()
        try:
            value, end = decoder.raw_decode(text, start)
        except InputError:
            raise
        except json.JSONDecodeError as error:
            raise InputError(
                f"{path}, line {error.lineno}, column {error.colno}, is not valid JSON "
                f"({error.msg.removesuffix(' at')}). Check that the file is whole."
            ) from error
        except (RecursionError, ValueError) as error:
            raise InputError(
                f"{path}, line {line}: the JSON is nested too deeply or holds too long a number."
            ) from error
        alone = line == 1 and not _NOT_SPACE.search(text, end)
        yield str(path) if alone else f"{path}, line {line}", value


def parquet_rows(data: bytes, path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each row of a Parquet file, after the words for its place."""
    require_extra("parquet", "Reading Parquet", "pyarrow")
    import pyarrow
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(data))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        check_size(sum(group.total_byte_size for group in groups), MAX_BYTES, str(path))
        # Small batches, since a long context is stored once but expands in each of its rows.
        rows = (row for batch in file.iter_batches(batch_size=256) for row in batch.to_pylist())
        for number, row in enumerate(rows, 1):
            yield f"{path}, row {number}", row
    except (pyarrow.ArrowException, OSError, UnicodeError) as error:
        raise InputError(f"{path} is a truncated or damaged Parquet file: {error}") from error
