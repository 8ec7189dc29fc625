"""Rows checked and made into examples, with a count of what was repaired or left out."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from enum import Enum
from itertools import zip_longest
from typing import Any

from quoth.datasets.offsets import as_written, place
from quoth.datasets.rows import Row, field_name
from quoth.datasets.structure import unpack
from quoth.datasets.values import as_flag, as_offset, as_text
from quoth.errors import InputError, warn
from quoth.records import Document, Example, Gold


class _Note(Enum):
    REPAIRED = "answer offsets repaired"
    UNPLACED = "answers with no certain place in their context, scored but not trained on"
    CONTRADICTED = "questions marked unanswerable that have answers, which were kept"
    UNLABELLED = "answerable questions with no answer text, taken as not labelled"
    NO_CONTEXT = "questions with an empty context"
    EDITED = "labels whose document was edited, and is read as plain text"
    RENAMED = "repeated ids, given the endings #2, #3 and so on"
    BLANK = "rows left out for having no question"
    HEADER = "stray header rows left out"


def to_examples(rows: Iterable[Row], source: str) -> list[Example]:
    """The examples of `rows`. One warning counts each kind of flaw, and names its first case."""
    notes: defaultdict[_Note, list[str]] = defaultdict(list)
    contexts: dict[str, str] = {}
    documents: dict[tuple[str | None, str], Document | None] = {}
    examples = []
    for row in rows:
        where, fields = row
        question = as_text(fields.get("question"), "question", where)
        context = as_text(fields.get("context"), "context", where)
        context = contexts.setdefault(context, context)
        is_header = len(context) < 20 and field_name(context) == "context"
        if not question.strip() or (is_header and field_name(question) == "question"):
            kind = _Note.HEADER if question.strip() else _Note.BLANK
            notes[kind].append(where.removeprefix(f"{source}, "))
            continue
        name = as_text(fields.get("id", ""), "id", where).strip() or made_id(question, context)
        title = as_text(fields.get("title", ""), "title", where).strip() or None
        answers, flaws = _answers(row, context)
        if packed := fields.get("quoth_structure"):
            if (title, context) not in documents:
                documents[title, context] = unpack(packed, title or "text", context)
            flaws += [] if documents[title, context] else [_Note.EDITED]
        document = documents.get((title, context))
        for flaw in flaws if context.strip() else [*flaws, _Note.NO_CONTEXT]:
            notes[flaw].append(f"id {name}")
        examples.append(Example(name, question.strip(), context, answers, title, document))
    if not examples:
        raise InputError(f"{source} holds no questions.")
    for index, name in _renamings(examples):
        notes[_Note.RENAMED].append(f"id {examples[index].id}")
        examples[index] = replace(examples[index], id=name)
    if notes:
        counts = (
            f"{k.value}: {len(notes[k]):,} (first: {notes[k][0]})" for k in _Note if k in notes
        )
        warn(f"{source}: {'; '.join(counts)}.")
    return examples


def made_id(question: str, context: str) -> str:
    """An id that survives sorting the file, adding rows, and saving it with other line ends.

    Predictions and runs store these, so they must not change.
    """
    words = " ".join([*question.split(), "\0", *context.split()])
    return hashlib.sha256(words.encode()).hexdigest()[:16]


def _renamings(examples: list[Example]) -> Iterator[tuple[int, str]]:
    taken = {example.id for example in examples}
    uses: Counter[str] = Counter()
    for index, example in enumerate(examples):
        uses[example.id] += 1
        if uses[example.id] > 1:
            while (name := f"{example.id}#{uses[example.id]}") in taken:
                uses[example.id] += 1
            yield index, name


def _answers(row: Row, context: str) -> tuple[tuple[Gold, ...] | None, list[_Note]]:
    impossible = as_flag(row.fields.get("is_impossible"), "is_impossible", row.where)
    golds, flaws, text_lost = [], [], False
    for given, offset in _given_answers(row):
        text, start = (
            as_text("" if given is None else given, "answer", row.where),
            as_offset(offset),
        )
        if not text.strip():
            # Tools write "" at 0 or -1 for "no answer"; any other blank was once an answer.
            text_lost |= given is None or bool(start)
            continue
        if start is not None:
            start += len(text) - len(text.lstrip())
        gold = place(context, text.strip(), start)
        if gold.start is None and (number := as_written(context, gold.text)) != gold.text:
            gold = place(context, number, start)
        golds.append(gold)
        if gold.start is None:
            flaws.append(_Note.UNPLACED)
        elif start not in (None, gold.start):
            flaws.append(_Note.REPAIRED)
    if golds:
        return tuple(golds), [*flaws, _Note.CONTRADICTED] if impossible else flaws
    if impossible is False or (text_lost and not impossible):
        return None, [_Note.UNLABELLED]
    return () if impossible or "answers" in row.fields else None, []


def _given_answers(row: Row) -> Iterator[tuple[Any, Any]]:
    """Each answer's text and offset, from a list of objects or from parallel lists."""
    answers = _listed(row.fields.get("answers"))
    starts = _listed(row.fields.get("answer_start"))[: len(answers)]
    detected = _detected_starts(row)
    for answer, start in zip_longest(answers, starts):
        if not isinstance(answer, dict):
            yield answer, detected.get(answer.lower(), start) if isinstance(answer, str) else start
            continue
        answer = {key.lower(): v for key, v in answer.items()}
        if "text" in answer:
            offsets = _listed(answer.get("answer_start", answer.get("start")))
            texts = answer["text"] if isinstance(answer["text"], list) else [answer["text"]]
            yield from zip_longest(texts, offsets[: len(texts)])
        elif answer:
            raise InputError(f"{row.where}: an answer has no 'text'.")


def _detected_starts(row: Row) -> dict[str, Any]:
    """The first offset of each answer in MRQA, which keeps them apart from the answers to score."""
    starts: dict[str, Any] = {}
    for detected in _listed(row.fields.get("detected_answers")):
        match detected:
            case {"text": str(text), "char_spans": [[start, _], *_]}:
                starts.setdefault(text.lower(), start)
    return starts


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]
