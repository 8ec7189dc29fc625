"""A table of every question's answer in every file."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import product
from pathlib import Path

from quoth.bulk.cluster import Cluster
from quoth.bulk.journal import Row
from quoth.bulk.runner import check_target, run
from quoth.datasets import check_no_data_set
from quoth.datasets.questions import read_questions
from quoth.errors import DocumentError, InputError, warn
from quoth.records import Options
from quoth.search.loading import PathLike, find_files
from quoth.storage import staged

COLUMNS = (
    *("file", "question", "answer", "confidence"),
    *("page", "line", "section", "excerpt", "closest", "error"),
)
_SUFFIXES = (".csv", ".jsonl")
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")
_TABLE_START = re.compile(
    rb"(\xef\xbb\xbf)?" + "[,;]".join(COLUMNS).encode() + rb'|\{"file": ".*?", "question": "'
)


def make_table(
    question_list: Path,
    paths: Sequence[PathLike],
    out: Path,
    options: Options,
    cluster: Cluster | None = None,
) -> None:
    """Ask each question of each file at or under `paths`, and write a row for each to `out`."""
    if out.suffix.lower() not in _SUFFIXES:
        raise InputError(
            f"Cannot tell which format to write to {out}. End its name with .csv (for a "
            "spreadsheet) or .jsonl (full results)."
        )
    check_target(out, [question_list])
    check_no_data_set(out)
    questions = read_questions(question_list)
    files = _documents(paths, question_list, out)
    pairs = [(question, file) for file, question in product(files, questions)]
    failures = []

    def named(rows: Iterator[Row]) -> Iterator[Row]:
        for (_, file), row in zip(pairs, rows, strict=True):
            if "error" in row:
                failures.append(row["error"])
            yield {"file": str(file), **row}

    run(pairs, out, lambda rows: write_table(out, named(rows)), options, cluster)
    if failures:
        warn(
            f"{len(failures):,} of {len(pairs):,} rows have an error in place of an answer. "
            f"The first: {failures[0]}"
        )


def _is_table(path: Path) -> bool:
    """Whether this file is a table that Quoth wrote."""
    with suppress(OSError):
        if path.suffix.lower() in _SUFFIXES and path.is_file():
            with path.open("rb") as file:
                return bool(_TABLE_START.match(file.read(1 << 14)))
    return False


def _documents(paths: Sequence[PathLike], question_list: Path, out: Path) -> list[Path]:
    """The files to ask, less the question list and earlier tables."""
    if not paths:
        raise InputError("There is nothing to read. Name files or folders after the question list.")
    for path in paths:
        if not Path(path).exists():
            raise DocumentError(f"{path} does not exist: no such file or folder.")
    files = []
    own = question_list.resolve()
    for file, named in find_files(paths).items():
        real = file.resolve()
        if real == out.resolve() and (_is_table(out) or not out.stat().st_size):
            continue
        if not named and _is_table(file):
            warn(f"Skipped {file}, which is a table of answers.")
        elif real != own:
            files.append(file)
    check_target(out, files)
    if not files:
        raise InputError("There is nothing to read but the question list and tables of answers.")
    return files


def as_cell(value: object) -> object:
    """A value that a spreadsheet will show, and not run as a formula."""
    if not isinstance(value, str):
        return value
    text = _CONTROL.sub(" ", value)
    return f"'{text}" if _FORMULA.match(text) else text


def _cells(row: Row) -> list[object]:
    cells = dict(row, closest=row["closest"][0]["text"] if row["closest"] else None)
    for best in row["answers"][:1]:
        cells |= best | {"answer": best["text"], "confidence": round(best["confidence"], 3)}
    return [as_cell(cells.get(column)) for column in COLUMNS]


def write_table(out: Path, rows: Iterable[Row]) -> None:
    """Write rows as CSV or JSON Lines, whole or not at all."""
    is_csv = out.suffix.lower() == ".csv"
    encoding = "utf-8-sig" if is_csv else "utf-8"  # without the mark, Excel assumes a code page
    # A file's name may hold bytes that are not text.
    with staged(out) as draft, draft.open("w", -1, encoding, "backslashreplace", "") as file:
        if is_csv:
            writer = csv.writer(file)
            writer.writerow(COLUMNS)
            writer.writerows(map(_cells, rows))
        else:
            file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
