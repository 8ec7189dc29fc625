"""Reading the file that the web page appends labels to: JSON Lines, with corrections.

Each row has `"quoth_labels": VERSION`. A later row replaces an earlier one with the same id, and
`"context_of": ID` stands for the context of an earlier row.
"""

import json
from collections.abc import Iterable
from pathlib import Path

from quoth.datasets.rows import Row
from quoth.datasets.values import as_text
from quoth.errors import InputError, warn

VERSION = 1
SHARED = ("context", "quoth_structure")
"""The fields that `context_of` stands for."""


def without_torn_line(data: bytes, path: Path) -> bytes:
    """`data`, less its last line if it is a file of labels whose last write was cut short.

    This works on bytes because the cut may fall inside a character.
    """
    last_start = data.rfind(b"\n") + 1
    if b'"quoth_labels"' not in data[: data.find(b"\n") + 1] or not data[last_start:].strip():
        return data
    try:
        json.loads(data[last_start:].decode("latin-1"))  # any bytes pass; only the syntax matters
    except ValueError, RecursionError:
        warn(f"{path}: the last line was cut short as it was written, and is left out.")
        return data[:last_start]
    return data


def replay(rows: Iterable[Row]) -> list[Row]:
    """`rows` with corrections applied and contexts filled in. Rows of other formats pass as is."""
    kept: list[Row] = []
    positions: dict[str, int] = {}
    for row in rows:
        where, fields = row
        if "quoth_labels" not in fields:
            kept.append(row)
            continue
        _check_version(row)
        if "context" not in fields and "context_of" in fields:
            earlier = as_text(fields["context_of"], "context_of", where)
            if earlier not in positions:
                raise InputError(
                    f"{where} takes its context from {earlier!r}, but no earlier row has that id. "
                    "Put that row back, or give this one a 'context'."
                )
            fields |= {key: kept[positions[earlier]].fields.get(key) for key in SHARED}
        position = positions.setdefault(as_text(fields.get("id"), "id", where), len(kept))
        kept[position : position + 1] = [row]
    return kept


def _check_version(row: Row) -> None:
    version = as_text(row.fields["quoth_labels"], "quoth_labels", row.where)
    if version != str(VERSION):
        raise InputError(
            f"{row.where} is in label format {version}, but this Quoth reads only format "
            f"{VERSION}. Upgrade Quoth to read labels from a newer release."
        )
