"""The layouts of data sets, flattened to one row per question with its fields under our names."""

import ast
import json
import re
import warnings
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from quoth.datasets.tables import read_table
from quoth.errors import InputError

# Each field's spellings, less case and punctuation. Where a row has several, the first one wins:
# MRQA has both `qid` and `id`, and its predictions are keyed by `qid`.
_SPELLINGS = {
    "id": ("qid", "id", "questionid"),
    "title": ("title",),
    "question": ("question", "questiontext", "questions", "query"),
    "context": ("context", "passage", "paragraph", "document", "text"),
    "answers": ("answers", "answerstext", "answertext", "answer"),
    "answer_start": ("answerstart", "answersanswerstart", "start"),
    "is_impossible": ("isimpossible", "unanswerable"),
    "detected_answers": ("detectedanswers",),
    "quoth_labels": ("quothlabels",),
    "context_of": ("contextof",),
    "quoth_structure": ("quothstructure",),
}
_FIELDS = {
    spelling: (rank, field)
    for field, spellings in _SPELLINGS.items()
    for rank, spelling in enumerate(spellings)
}
_NESTS = ("data", "paragraphs", "qas")
MAX_DEPTH = 10
_NAME = re.compile(r".{0,98}[\w)]|")
"""Short, and no sentence."""
_ITEM = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|-?\d++""")
_ARRAY = re.compile(rf"\[\s*+(?:(?:{_ITEM.pattern})(?:\s++|(?=\])))++\]")


class Row(NamedTuple):
    """One question as its file gives it, not yet checked."""

    where: str
    fields: dict[str, Any]


@lru_cache(maxsize=256)
def _lookup(key: str) -> tuple[int, str]:
    return _FIELDS.get(re.sub(r"[\W_]", "", key.lower()), (0, ""))


def field_name(key: str) -> str:
    """Our name for a key or column heading, or "" for one that we do not use."""
    return _lookup(key)[1]


def _fields(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    ranked = sorted(pairs, key=lambda pair: _lookup(pair[0]), reverse=True)
    # pandas writes a missing value as NaN, which alone differs from itself.
    given = {_lookup(key): value for key, value in ranked if value is not None and value == value}
    fields = {name: value for (_, name), value in given.items() if name}
    # Beside a `text`, a short `document` or `paragraph` is that text's name or number.
    text = given.get(_lookup("text"))
    if isinstance(text, str) and not given.keys() & {_lookup("context"), _lookup("passage")}:
        name = str(fields["context"])
        if len(name) < len(text) and _NAME.fullmatch(name):
            fields["context"] = text
    # Flattened SQuAD has `context`, `text` and `answer_start`: there, `text` is the answer.
    if "answer_start" in fields and {_lookup("context"), _lookup("text")} <= given.keys():
        fields.setdefault("answers", given[_lookup("text")])
    return fields


def question_rows(node: Any, where: str) -> Iterator[Row]:
    """The questions under a JSON value: a SQuAD file, an MRQA line, a flat row or a list."""
    return _walk(node, where, (), {})


def _nest(node: dict[str, Any]) -> str | None:
    lists = {
        key.lower(): key
        for key, value in node.items()
        if isinstance(value, list) and not (value and isinstance(value[0], str))
    }
    return next((lists[name] for name in _NESTS if name in lists), None)


def holds_context(node: dict[str, Any]) -> bool:
    """Whether a row has a context, or rows under it that may."""
    return "context" in map(field_name, node) or bool(_nest(node))


def _walk(node: Any, origin: str, steps: tuple[str, ...], outer: dict[str, Any]) -> Iterator[Row]:
    where = f"{origin}, at {''.join(steps).lstrip('.')}" if steps else origin
    if len(steps) > MAX_DEPTH:
        raise InputError(f"{where}: the data set is nested more than {MAX_DEPTH} levels deep.")
    if isinstance(node, list):
        for index, child in enumerate(node):
            yield from _walk(child, origin, (*steps, f"[{index}]"), outer)
        return
    if not isinstance(node, dict):
        raise InputError(f"{where}: expected an object with a 'question' and a 'context'.")
    fields = outer | _fields(node.items())
    if nest := _nest(node):
        shared = {name: value for name, value in fields.items() if name in ("title", "context")}
        yield from _walk(node[nest], origin, (*steps, f".{nest}"), shared)
    elif "question" in fields or "header" not in node:  # MRQA opens with a header line
        yield Row(where, fields)


def table_rows(text: str, path: Path) -> list[Row]:
    """The questions of a CSV or TSV file."""
    rows = []
    for where, cells in read_table(text, path, field_name, ("question", "context")):
        used = [_lookup(heading) for heading, _ in cells if field_name(heading)]
        if len(set(used)) < len(used):
            repeated = next(name for rank, name in used if used.count((rank, name)) > 1)
            raise InputError(f"{path} has two {repeated!r} columns. Remove or rename one.")
        fields = _fields(cells)
        for name in ("answers", "answer_start"):
            if name in fields and fields[name].strip() not in fields["context"]:
                fields[name] = _unpack(fields[name])
        rows.append(Row(where, fields))
    # An empty cell means "unanswerable", but a wholly empty column is yet to be filled in.
    cells_given = (row.fields.get("answers") for row in rows)
    if all(isinstance(cell, str) and not cell.strip() for cell in cells_given):
        for row in rows:
            del row.fields["answers"]
    return rows


class _WithoutNumPy(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.expr:
        return node.args[0] if node.args else node


def _unpack(cell: str) -> Any:
    """The list or object in a cell, as JSON or as pandas prints it; otherwise the cell's text."""
    source = cell.strip()
    if not source.startswith(("[", "{")):
        return cell
    try:
        return json.loads(source)
    except ValueError, RecursionError:
        pass
    if _ARRAY.fullmatch(source):  # Python would join the texts that NumPy prints without commas.
        source = f"[{', '.join(_ITEM.findall(source))}]"
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(_WithoutNumPy().visit(ast.parse(source, mode="eval")))
    except SyntaxError, ValueError, TypeError, RecursionError, MemoryError:
        return cell
