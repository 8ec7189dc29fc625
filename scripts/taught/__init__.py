"""Questions as people type them, which teach the default model. `README.md` describes them."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from benchmarks import real_files
from quoth.documents import parse_bytes, read_file
from quoth.errors import InputError
from quoth.records import Document, Example, Gold

INVENTED, MANUALS = (Path(__file__).with_name(f"{name}.jsonl") for name in ("invented", "manuals"))


def _examples(row, document: Document) -> Iterator[Example]:
    for question, *answer in row["questions"]:
        golds = (Gold(*answer),) if answer else ()
        if not all(document.text.startswith(gold.text, gold.start) for gold in golds):
            raise InputError(f"{document.source} does not read as it did when it was labelled.")
        yield Example(question, question, document.text, golds, document=document)


def invented() -> Iterator[Example]:
    """Those on texts that were written for the purpose."""
    for row in map(json.loads, INVENTED.read_bytes().splitlines()):
        yield from _examples(row, parse_bytes(row["text"].encode(), row["name"]))


def on_manuals(files: Path) -> Iterator[Example]:
    """Those on stretches of Debian's manuals, whose packages are fetched into `files`."""
    read_once = cache(read_file)
    for row in map(json.loads, MANUALS.read_bytes().splitlines()):
        document = read_once(real_files.locate(row, files))
        blocks = (block for block in document.blocks if row["start"] <= block.start < row["end"])
        yield from _examples(row, replace(document, blocks=tuple(blocks)))
