"""CSV and TSV as people save them: any usual separator, a title above the header, empty rows."""

import csv
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from io import StringIO
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

from quoth.datasets.files import MAX_BYTES
from quoth.errors import InputError

SEPARATORS = ",\t;|"
HEADER_WITHIN_LINES = 30
_MOST_HEADER_LINES = 8


def read_table(
    text: str, path: Path, column_name: Callable[[str], str], required: Sequence[str]
) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """Each row that is not empty, as (heading, cell) pairs, after the words for its place.

    The header is the first line with every `required` column, as `column_name` names its cells.
    """
    csv.field_size_limit(MAX_BYTES)  # a cell may hold a whole document
    lines = StringIO(text, newline="")
    opening = list(islice(lines, HEADER_WITHIN_LINES))
    for first, line in enumerate(opening):
        # A quoted heading may hold line breaks.
        record = opening[first : first + (_MOST_HEADER_LINES if line.count('"') % 2 else 1)]
        for separator in SEPARATORS:
            reader = csv.reader(record, delimiter=separator, skipinitialspace=True)
            header = next(reader)
            if reader.line_num == _MOST_HEADER_LINES:  # the quotation mark was a stray one
                continue
            names = [column_name(heading) for heading in header]
            if set(required) <= set(names):
                # Only where the header is padded too is a space after a separator not content.
                dialect = {"delimiter": separator, "skipinitialspace": f"{separator} " in line}
                fewest = 1 + max(map(names.index, required))
                end = first + reader.line_num
                return _rows([*opening[end:], *lines], header, fewest, dialect, path, end)
    raise InputError(
        f"{path} is neither JSON nor a table with the columns {' and '.join(map(repr, required))}. "
        "If it is a table, give it a header row with those names."
    )


def _rows(
    lines: list[str],
    header: list[str],
    fewest: int,
    dialect: dict[str, Any],
    path: Path,
    header_line: int,
) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    if dialect["delimiter"] == "\t" and _is_unquoted(lines, len(header)):
        dialect = dialect | {"quoting": csv.QUOTE_NONE}
    reader = csv.reader(lines, strict=True, **dialect)
    while True:
        where = f"{path}, line {header_line + reader.line_num + 1}"
        try:
            cells = next(reader, None)
        except csv.Error as error:
            raise InputError(
                f"{where}: a quoted cell is not closed properly ({error}). "
                'Write a quotation mark inside a cell as "".'
            ) from error
        if cells is None:
            return
        if not any(cell.strip() for cell in cells):
            continue
        if len(cells) < fewest or any(cell.strip() for cell in cells[len(header) :]):
            raise InputError(
                f"{where} does not fit the header: {len(cells)} cells against {len(header)}. "
                f"Remove it if it is a note, or quote cells that hold {dialect['delimiter']!r} "
                "or a line break."
            )
        yield where, list(zip_longest(header, cells[: len(header)], fillvalue=""))


def _is_unquoted(lines: list[str], width: int) -> bool:
    """Whether this TSV was joined with tabs by a script, so that its quotation marks are text."""
    if any(line.count("\t") != width - 1 for line in lines if line.strip()):
        return False
    with suppress(csv.Error):
        rows = csv.reader(lines, delimiter="\t", strict=True)
        return sum(1 for _ in rows) != len(lines)
    return True
