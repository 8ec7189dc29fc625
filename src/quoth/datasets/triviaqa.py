"""TriviaQA as training data: `qa/*.json` beside `evidence/`, made into labelled passages.

TriviaQA names each answer, but not its place, and its evidence runs to many pages. Most passages
that hold an alias do not answer the question, so a passage is labelled only where the signs agree.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import regex

from quoth.datasets.aliases import Aliases
from quoth.datasets.files import read_bytes
from quoth.datasets.rows import Row
from quoth.datasets.values import as_text
from quoth.documents.decoding import decode
from quoth.errors import InputError, warn
from quoth.progress import track
from quoth.records import Block, Document, Gold
from quoth.search.library import Library
from quoth.search.loading import as_library
from quoth.search.terms import key_terms

_FOLDERS = {"EntityPages": "wikipedia", "SearchResults": "web"}
_LINE = regex.compile(r"\S(?:[^\r\n]*\S)?")


def triviaqa_rows(value: dict[str, Any], path: Path) -> Iterator[Row]:
    """For each question, at most one passage that answers it and one that does not."""
    evidence = path.parent.resolve().parent / "evidence"
    if not evidence.is_dir():
        raise InputError(
            f"{path} is a TriviaQA file, but its evidence is not at {evidence}. "
            "Keep the folders qa and evidence side by side, as they were unpacked."
        )
    questions = _listed(value, "Data", dict, str(path))
    read = lru_cache(maxsize=256)(_read_evidence)  # many questions share a Wikipedia page
    notes: defaultdict[str, list[str]] = defaultdict(list)
    used = 0
    for index, item in enumerate(track(questions, "Reading evidence", len(questions))):
        where = f"{path}, at Data[{index}]"
        name = as_text(item.get("QuestionId"), "QuestionId", where)
        question = as_text(item.get("Question"), "Question", where)
        libraries = []
        for file in dict.fromkeys(_evidence_files(item, evidence, where)):
            try:
                libraries.append(read(file))
            except InputError:
                notes["evidence files that are missing, empty or not text"].append(str(file))
        passages = _ranked(question, as_library(libraries))
        chosen = _choose(passages, _answer(item, question, where))
        if not chosen:
            notes["questions left out, as no passage could be labelled"].append(f"id {name}")
        used += len(chosen)
        for context, answers in chosen:
            fields: dict[str, Any] = {
                "id": f"{name}-none" if answers == () else name,
                "title": f"TriviaQA {name}",
                "question": question,
                "context": context,
            }
            if answers is not None:
                fields["answers"] = [{"text": a.text, "start": a.start} for a in answers]
            yield Row(where, fields)
    counts = "; ".join(f"{k}: {len(cases):,} (first: {cases[0]})" for k, cases in notes.items())
    if notes and not used:
        raise InputError(f"{path} gives no examples: {counts}. Check the files in {evidence}.")
    if notes:
        warn(f"{path}: {counts}.")


def _listed(node: dict[str, Any], key: str, kind: type, where: str) -> list[Any]:
    items = node.get(key) or []
    if not isinstance(items, list) or not all(isinstance(item, kind) for item in items):
        wanted = "objects" if kind is dict else "strings"
        raise InputError(f"{where}: {key!r} should be a list of {wanted}, as TriviaQA has it.")
    return items


def _evidence_files(item: dict[str, Any], evidence: Path, where: str) -> Iterator[Path]:
    for key, subfolder in _FOLDERS.items():
        folder = (evidence / subfolder).resolve()
        for page in _listed(item, key, dict, where):
            if "Filename" not in page:  # the unfiltered set lists pages that were not fetched
                continue
            name = as_text(page["Filename"], "Filename", where)
            if "\0" in name or not (file := (folder / name).resolve()).is_relative_to(folder):
                raise InputError(
                    f"{where}: the evidence file {name!r} is not inside {folder}. "
                    "Move it there, and name it relative to that folder."
                )
            yield file


def _read_evidence(file: Path) -> Library:
    text = decode(read_bytes(file), str(file))
    # Each line is a paragraph: evidence is never wrapped.
    blocks = tuple(Block(*line.span()) for line in _LINE.finditer(text))
    return as_library(Document(str(file), text, blocks))


def _ranked(question: str, library: Library) -> list[str]:
    """Every passage, best first by the question's words alone."""
    order = np.argsort(-library.bm25.scores(key_terms(question)), kind="stable")
    placed = map(library.passage, order.tolist())
    return [document.text[passage.start : passage.end] for document, passage in placed]


def _answer(item: dict[str, Any], question: str, where: str) -> Aliases | None:
    answer = item.get("Answer")
    if answer is None:
        return None
    if not isinstance(answer, dict):
        raise InputError(f"{where}: 'Answer' should be an object with a 'Value' and 'Aliases'.")
    others = [
        *_listed(answer, "Aliases", str, where),
        *_listed(answer, "NormalizedAliases", str, where),
    ]
    return Aliases(question, as_text(answer.get("Value"), "Value", where), others)


def _choose(
    passages: list[str], aliases: Aliases | None
) -> list[tuple[str, tuple[Gold, ...] | None]]:
    if aliases is None:  # the test files have no answers
        return [(passage, None) for passage in passages[:1]]
    if found := [(passage, match) for passage in passages if (match := aliases.answer_in(passage))]:
        answering, match = max(found, key=lambda pair: pair[1].support)  # of equals, the first
        silent = (passage for passage in passages if not aliases.hinted_in(passage))
        return [(answering, (match.gold,)), *((passage, ()) for passage in islice(silent, 1))]
    # Were a question with only doubtful matches to give an unanswerable passage alone, the set
    # would lean towards "no answer".
    if any(map(aliases.hinted_in, passages)):
        return []
    return [(passage, ()) for passage in passages[:1]]
