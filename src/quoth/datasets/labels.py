"""Keeping labels as they are made, in the format that `label_log` reads."""

import hashlib
import json
import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from quoth.datasets import label_log, structure
from quoth.datasets.examples import to_examples
from quoth.datasets.files import json_values, read_bytes
from quoth.datasets.rows import Row
from quoth.documents.decoding import decode
from quoth.errors import InputError
from quoth.records import Document, Example, Gold
from quoth.spans.edges import word_edges
from quoth.spans.questions import tidy
from quoth.storage import LABELS_FILE, staged

DEFAULT_FILE = Path(LABELS_FILE)
_LONGEST_WORD = 100


def make_label(question: str, document: Document, span: tuple[int, int] | None) -> Example:
    """The label that `span` answers the question, or, for None, that the document does not.

    The context is the whole document, as it was when the question was asked. The id is the same
    for the same question about the same text, so that a second label corrects the first.
    """
    key = f"{tidy(question).casefold()}\0{document.text}"
    name = hashlib.sha256(key.encode()).hexdigest()[:16]
    answers = () if span is None else (_whole_words(document.text, *span),)
    return Example(name, question.strip(), document.text, answers, document.source, document)


def _whole_words(text: str, start: int, end: int) -> Gold:
    """A selection as a reader could give it: no space at its edges, and no word cut."""
    chosen = text[start:end]
    if not 0 <= start < end <= len(text) or chosen.isspace():
        raise InputError(
            f"Characters {start} to {end} are not words of the document, which has {len(text)}."
        )
    start, end = end - len(chosen.lstrip()), start + len(chosen.rstrip())
    low = max(start - _LONGEST_WORD, 0)
    edges = word_edges(text[low : end + _LONGEST_WORD]) + low
    start, end = int(edges[edges <= start][-1]), int(edges[edges >= end][0])
    return Gold(text[start:end], start)


class LabelFile:
    """A file of labels, made with the first label. Threads and processes may share it."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self._threads = threading.Lock()
        self._rows: list[Row] = []
        self._examples: dict[str, Example] = {}
        self._stamp: tuple[int, int, int] | None = None
        self._appendable = False
        self._refresh()

    def examples(self) -> list[Example]:
        """The labels, in the order in which their questions were first labelled."""
        with self._threads:
            self._refresh()
            return list(self._examples.values())

    def add(self, label: Example) -> None:
        """Store a label, in place of any with its id. It is on the disk when this returns."""
        golds = label.answers or ()
        fields = {
            "quoth_labels": label_log.VERSION,
            "id": label.id,
            "title": label.title,
            "question": label.question,
            "answers": {"text": [g.text for g in golds], "answer_start": [g.start for g in golds]},
            "context": label.context,
            "quoth_structure": label.document and structure.pack(label.document),
        }
        with self._writing():
            if self._appendable:
                holders = {known.context: known.id for known in self._examples.values()}
                with self.path.open("ab") as file:
                    file.write(_line(fields, holders))
                    file.flush()
                    os.fsync(file.fileno())
            else:
                self._rewrite([*(row.fields for row in self._rows), fields])
            self._rows.append(Row(str(self.path), fields))
            self._examples[label.id] = label
            self._stamp, self._appendable = self._stamp_now(), True

    def remove(self, name: str) -> None:
        """Take a label out, and its document's text too if no other label needs it."""
        with self._writing():
            if name not in self._examples:
                raise KeyError(name)
            self._rewrite(row.fields for row in self._rows if str(row.fields["id"]) != name)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with self._threads, FileLock(self.path.with_name(f".{self.path.name}.lock")):
            self._refresh()
            yield

    def _rewrite(self, rows: Iterable[dict[str, Any]]) -> None:
        holders: dict[str, str] = {}
        with staged(self.path) as draft:
            draft.touch(0o600)  # it holds the documents' text
            with draft.open("wb") as file:
                for fields in rows:
                    file.write(_line(fields, holders))
                    holders.setdefault(fields["context"], fields["id"])

    def _stamp_now(self) -> tuple[int, int, int] | None:
        try:
            status = self.path.stat()
        except FileNotFoundError:
            return None
        return status.st_ino, status.st_size, status.st_mtime_ns

    def _refresh(self) -> None:
        """Read the file if it has changed: a new row must not refer to one that has gone."""
        stamp = self._stamp_now()
        if stamp == self._stamp:
            return
        data = read_bytes(self.path) if stamp and stamp[1] else b""
        text = decode(label_log.without_torn_line(data, self.path), str(self.path)) if data else ""
        rows = [Row(where, value) for where, value in json_values(text, self.path)]
        if not all(isinstance(row.fields, dict) and "quoth_labels" in row.fields for row in rows):
            raise InputError(
                f"{self.path} holds something other than labels made in Quoth's page. "
                "Choose another file with --labels."
            )
        rows = label_log.replay(rows)
        examples = to_examples(rows, str(self.path)) if rows else []
        self._rows, self._examples, self._stamp = rows, {e.id: e for e in examples}, stamp
        # A file with a torn last line, or saved by an editor as UTF-16, is written anew.
        self._appendable = data.endswith(b"\n") and text.encode() == data


def _line(fields: dict[str, Any], holders: dict[str, str]) -> bytes:
    """A row, which names an earlier one if `holders` knows one with its context."""
    holder = holders.get(fields["context"])
    left_out = ("context_of", *(label_log.SHARED if holder else ()))
    short = {key: value for key, value in fields.items() if key not in left_out}
    short |= {"context_of": holder} if holder else {}
    return json.dumps(short).encode() + b"\n"
