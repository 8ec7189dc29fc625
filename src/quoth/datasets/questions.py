"""Question lists as people save them: one to a line, or a spreadsheet's `question` column."""

import re
from collections.abc import Iterator
from pathlib import Path

from quoth.datasets.files import read_bytes
from quoth.datasets.tables import HEADER_WITHIN_LINES, SEPARATORS, read_table
from quoth.documents.decoding import decode
from quoth.errors import InputError, warn
from quoth.spans.questions import tidy

MOST_BYTES = 10_000_000

_PADDING = " \t\u00a0\ufeff,;"
_COMMENT = re.compile(r"#(?! ?of )|sep=.?$")
_MARKER = re.compile(
    r"[-*+•◦–]\s+(\[[ xX]\]\s+)?|•|Q:\s*"
    r"|([·o§\uf0b7\uf0a7]|\(?([a-z]|[ivx]{2,4}|\d+(\.\d+)+)[.)]?)\t\s*"  # as pasted from Word
    r"|\(?Q?\d{1,3}([.)]\s+|[.)](?!x\b)(?=[^\W\d])|[:;\t]\s*(?!\d)|,\s*+(?!\d))"
)
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_RECORD = re.compile(rf"^(?:{_QUOTED.pattern}[ ,;]*$|.*)", re.MULTILINE)
"""A line, or a spreadsheet's cell that runs over several."""
_TITLE = re.compile(r"[^?]*\bquestions\b[^?]*|question:?", re.IGNORECASE)
_SEPARATOR = re.compile(f"[{SEPARATORS}]")
_NEXT_CELL = re.compile(r'[,;]"?[A-Z][a-z]')
"""In a CSV file, this is no comma of a sentence."""
_MORE_CELLS = re.compile(r'\t|\?"?[,;]\S')


def read_questions(path: Path) -> list[str]:
    """The questions of a list, in order and each once."""
    if (
        path.is_dir()
        or len(data := read_bytes(path)) > MOST_BYTES
        or data.startswith((b"%PDF-", b"{\\rtf", b'{"'))
    ):
        raise InputError(
            f"{path} is not a list of questions: plain text of up to {MOST_BYTES // 10**6} MB, "
            "with one question on each line. Name that list first, and the documents after it."
        )
    questions: dict[str, None] = {}
    for where, text in _entries(decode(data, str(path)), path):
        question = " ".join(text.split())
        if not any(character.isalnum() for character in question):
            continue
        try:
            tidy(question)
        except InputError as error:
            raise InputError(f"{where}: {error}") from error
        if question in questions:
            warn(f"{where} repeats an earlier question, which is asked once.")
        questions[question] = None
    if not questions:
        raise InputError(f"{path} holds no questions. Write one on each line.")
    return list(questions)


def _column_name(heading: str) -> str:
    return heading.strip(' \u00a0"').casefold().removesuffix("s")


def _names(line: str) -> list[str]:
    return [name for cell in _SEPARATOR.split(line) if (name := _column_name(cell))]


def _heads_columns(lines: list[str], number: int, path: Path) -> bool:
    """Whether a line that lists "question" among other words is a header, and not keywords."""
    above = [line for line in lines[:number] if _names(line)]
    # A spreadsheet pads a title with separators, even one that is a question.
    if "?" in lines[number] or any(line.rstrip(' "').endswith("?") for line in above):
        return False
    is_typed = ", " in lines[number] and path.suffix.lower() != ".csv"
    rows = [bool(_SEPARATOR.search(line)) for line in lines[number + 1 :] if line.strip()]
    return not above or (not is_typed and 2 * sum(rows) > len(rows))


def _entries(text: str, path: Path) -> Iterator[tuple[str, str]]:
    lines = text.splitlines()
    opening = [_names(line) for line in lines[:HEADER_WITHIN_LINES]]
    for number, names in enumerate(opening):
        if len(names) > 1 and "question" in names and _heads_columns(lines, number, path):
            return _column("\n" * number + "\n".join(lines[number:]), path)  # less any title
    for number, names in enumerate(opening):
        if "?" in lines[number]:
            break
        if names == ["question"]:  # in a single column, a comma is part of its question
            return _listed(lines, number + 1, path)
    filled = [cells for line in lines if (cells := line.strip(_PADDING))]
    has_columns = any(all(re.search(rf"{mark}\S", line) for line in filled) for mark in ",;")
    if path.suffix.lower() == ".csv" and has_columns and not all(map(_MARKER.match, filled)):
        return _column(text, path)  # which says what the header lacks
    return _listed(lines, 0, path)


def _column(text: str, path: Path) -> Iterator[tuple[str, str]]:
    for where, cells in read_table(text, path, _column_name, ["question"]):
        yield where, next(cell for heading, cell in cells if _column_name(heading) == "question")


def _listed(lines: list[str], first: int, path: Path) -> Iterator[tuple[str, str]]:
    started = bool(first)
    may_have_cells = not first and path.suffix.lower() == ".csv"
    number = first + 1
    for record in _RECORD.finditer("\n".join(lines[first:])):
        where, line = f"{path}, line {number}", record[0].strip(_PADDING)
        number += 1 + record[0].count("\n")
        if not line or _COMMENT.match(line):
            continue
        if marker := _MARKER.match(line):
            line = line[marker.end() :]
        elif not started and _TITLE.fullmatch(line):
            warn(f"{where} is taken for a title, and is not asked: {line}")
            started = True
            continue
        started = True
        if quoted := _QUOTED.fullmatch(line):
            line = quoted[1].replace('""', '"')
        elif _MORE_CELLS.search(line) or (may_have_cells and _NEXT_CELL.search(line)):
            raise InputError(
                f"{where} has several columns. Keep only the questions, or add a header row that "
                "names their column 'question'."
            )
        yield where, line
