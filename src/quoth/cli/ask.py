"""`quoth ask`."""

import json
import sys
from typing import Annotated

from cyclopts import Parameter

from quoth.cli.options import DEFAULTS, Reading, open_reader
from quoth.documents import parse_bytes, parse_text
from quoth.documents.limits import FILE_BYTES
from quoth.errors import InputError, warn
from quoth.search.loading import Source, as_library, load
from quoth.spans.questions import tidy


def _sources(paths: tuple[str, ...], text: str | None) -> list[Source]:
    sources: list[Source] = [] if text is None else [parse_text(text)]
    piped = not paths and text is None and sys.stdin is not None and not sys.stdin.isatty()
    if "-" in paths or piped:
        document = parse_bytes(sys.stdin.buffer.read(FILE_BYTES + 1) if sys.stdin else b"", "stdin")
        if document.blocks or not piped:
            sources.append(document)
        if not document.blocks and not piped:
            warn("Standard input is empty.")
    if files := [path for path in paths if path != "-"]:
        sources.append(load(files))
    if not sources:
        raise InputError("There is nothing to read. Name a file or a folder, or give --text.")
    return sources


def run(
    question: Annotated[str, Parameter(allow_leading_hyphen=True)],
    /,
    *paths: str,
    text: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None,
    top_k: int = 1,
    as_json: Annotated[bool, Parameter(name="--json")] = False,
    reading: Reading = DEFAULTS,
) -> None:
    """Quote the words that answer a question, or say that there is no answer.

    Example: `quoth ask "When does the lease end?" examples/lease.pdf`

    Args:
        question: A question, or just its keywords.
        paths: Files and folders to read; - is standard input.
        text: Text to read, in place of or besides files.
        top_k: Give up to this many different answers.
        as_json: Print one JSON object.
    """
    tidy(question)  # refuse a bad question before the work of loading
    sources = _sources(paths, text)
    library = as_library(sources[0] if len(sources) == 1 else sources)
    result = open_reader(reading).ask(question, library, top_k)
    if as_json:
        print(json.dumps(result.to_dict()))
    else:
        from quoth.cli.showing import show_result

        show_result(result)
