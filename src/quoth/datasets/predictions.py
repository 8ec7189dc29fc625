"""Prediction files: the official JSON, the leaderboard CSV, and JSON Lines with full results."""

import csv
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from quoth.datasets.files import is_json, json_values, read_bytes
from quoth.datasets.tables import read_table
from quoth.datasets.values import as_offset, as_text
from quoth.documents.decoding import decode
from quoth.errors import InputError, warn
from quoth.records import Example
from quoth.storage import staged


@dataclass(frozen=True, slots=True)
class Prediction:
    """The best answer to one question. Only JSON Lines files know more than its text."""

    text: str
    """Empty for "no answer"."""
    confidence: float | None = None
    start: int | None = None
    end: int | None = None
    question: str | None = field(default=None, compare=False)


def from_row(row: Mapping[str, Any], where: str = "A prediction") -> Prediction:
    """The prediction in a full row, which is `{"id": ..., **Result.to_dict()}`."""
    question = asked if isinstance(asked := row.get("question"), str) else None
    match row.get("answers"):
        case []:
            return Prediction("", question=question)
        case [{"text": text} as best, *_]:
            confidence = best.get("confidence")
            if confidence is not None and not (
                isinstance(confidence, int | float) and 0 <= confidence <= 1
            ):
                raise InputError(f"{where}: the 'confidence' should be a number from 0 to 1.")
            start, end = as_offset(best.get("start")), as_offset(best.get("end"))
            return Prediction(as_text(text, "text", where), confidence, start, end, question)
    raise InputError(f"{where}: expected 'answers' to be a list of objects with a 'text'.")


def read_predictions(path: Path) -> dict[str, Prediction]:
    """The predictions in a file of any of the three formats, by question id."""
    text = decode(read_bytes(path), str(path))
    entries = _json_entries(text, path) if is_json(text, path) else _table_entries(text, path)
    return _by_key(entries, path)


def _by_key(pairs: Iterable[tuple[str, Any]], path: Path) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found and found[key] != value:
            raise InputError(
                f"{path}: {key!r} occurs twice, with different values. Keep only one of them."
            )
        found[key] = value
    return found


def _json_entries(text: str, path: Path) -> Iterator[tuple[str, Prediction]]:
    for where, value in json_values(text, path, partial(_by_key, path=path)):
        for item in value if isinstance(value, list) else [value]:
            if not isinstance(item, dict):
                raise InputError(f"{where}: expected an object of question ids and answers.")
            alone = item is value and where == str(path)
            if not (alone and all(isinstance(answer, str) for answer in item.values())):
                if item.keys() & {"data", "header", "context"}:
                    raise InputError(
                        f"{path} is a data set, not predictions. "
                        "Name the data set first, and the predictions after it."
                    )
                if "id" in item:
                    yield as_text(item["id"], "id", where).strip(), from_row(item, where)
                    continue
            for name, answer in item.items():
                yield name.strip(), Prediction(as_text(answer, "answer", f"{where}, id {name}"))


def _table_entries(text: str, path: Path) -> Iterator[tuple[str, Prediction]]:
    def column_name(heading: str) -> str:
        return heading.strip().capitalize()

    for _, cells in read_table(text, path, column_name, ("Id", "Predicted")):
        row = {column_name(heading): cell for heading, cell in cells}
        yield row["Id"].strip(), Prediction(row["Predicted"])


def _is_for_another(prediction: Prediction | None, example: Example) -> bool:
    asked = prediction.question if prediction else None
    return (
        asked is not None
        and asked != example.question
        and _letters(asked) != _letters(example.question)
    )


def _letters(question: str) -> list[str]:
    return re.findall(r"\w", unicodedata.normalize("NFKD", question).casefold())


def read_predictions_for(examples: Sequence[Example], path: Path) -> dict[str, Prediction]:
    """The predictions in `path` for these examples, with a warning if some are missing."""
    predictions = read_predictions(path)
    if strays := [e for e in examples if _is_for_another(predictions.get(e.id), e)]:
        warn(
            f"{path} answers another question than the data set's under {len(strays):,} ids "
            f"(first: id {strays[0].id}), and those are left out. If rows were edited or "
            "renumbered, predict again."
        )
        for example in strays:
            del predictions[example.id]
    missing = [example.id for example in examples if example.id not in predictions]
    if len(missing) == len(examples):
        raise InputError(
            f"{path} has no prediction for any question of the data set, such as id {missing[0]}. "
            "Check that it was made from this data set."
        )
    if missing:
        warn(
            f"{path} has no prediction for {len(missing):,} of {len(examples):,} questions "
            f"(first: id {missing[0]}). They count as wrong."
        )
    return {e.id: predictions[e.id] for e in examples if e.id in predictions}


def check_output(path: Path) -> None:
    """Refuse a path that `write_predictions` could not write, before any work is done."""
    if path.suffix.lower() not in (".json", ".csv", ".jsonl"):
        raise InputError(
            f"Cannot tell which format to write to {path}. End its name with .json (official), "
            ".csv (leaderboard) or .jsonl (full results)."
        )
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file for the predictions.")


def write_predictions(path: Path, rows: Iterable[Mapping[str, Any]]) -> None:
    """Write full rows in the format that the extension of `path` names, whole or not at all."""
    check_output(path)
    suffix = path.suffix.lower()
    with staged(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        if suffix == ".jsonl":
            file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
            return
        texts = _by_key(((row["id"], from_row(row).text) for row in rows), path)
        if suffix == ".json":
            file.write(json.dumps(texts, ensure_ascii=False, indent=0) + "\n")
        else:
            csv.writer(file).writerows([("Id", "Predicted"), *sorted(texts.items())])
