"""One document with its passages and their terms, in memory or packed for the parse cache."""

import json
import re
from collections import Counter
from functools import cached_property
from pathlib import PurePath

import numpy as np
from numpy.typing import NDArray

from quoth.records import Block, Document, Kind
from quoth.search.passages import Passage, cut_passages, headings_above
from quoth.search.terms import terms

INDEX_VERSION = 4
"""Part of the parse cache's key. Raise it whenever passages, terms or packing change."""

type Postings = NDArray[np.uint32]
"""(3, n): a term, a passage that holds it, and how often."""

# 3_8_0, but no date
_DOTLESS_VERSION = re.compile(r"(?<!\d)(?<!\d_)\d{1,2}(_(0|[1-9]\d?))+(?!_?\d)")
_FORMATS = {".pdf", ".docx", ".html", ".htm", ".md", ".markdown", ".txt", ".rst", ".gz"}


class Indexed:
    """A document that has just been parsed."""

    def __init__(self, document: Document) -> None:
        self.source, self.title = document.source, document.title
        self._document = document
        self._passages = cut_passages(document)
        self.count = len(self._passages)

    @property
    def document(self) -> Document:
        return self._document

    def passage(self, number: int) -> Passage:
        return self._passages[number]

    @cached_property
    def postings(self) -> Postings:
        document = self.document
        found: list[int] = []
        counts: list[int] = []
        sizes = []
        for passage in self._passages:
            heading = " ".join(headings_above(document, passage))
            counted = Counter(terms(f"{heading} {document.text[passage.start : passage.end]}"))
            found += counted
            counts += counted.values()
            sizes.append(len(counted))
        return np.array([found, np.repeat(np.arange(self.count), sizes), counts], np.uint32)

    def pack(self) -> tuple[bytes, bytes, bytes]:
        """A summary, the postings and the document, which `Packed` reads."""
        document = self.document
        body = [
            document.text,
            document.blocks,
            document.page_starts,
            document.page_labels,
            self._passages,
        ]
        summary = json.dumps([self.title, self.count])
        return summary.encode(), self.postings.astype("<u4").tobytes(), json.dumps(body).encode()


class Packed:
    """A document from the parse cache. It can be ranked at once, and is unpacked only if read."""

    def __init__(self, source: str, summary: bytes, postings: bytes, body: bytes) -> None:
        self.source = source
        self.title, self.count = json.loads(summary)
        self.postings: Postings = np.frombuffer(postings, "<u4").reshape(3, -1)
        self._body = body

    @cached_property
    def _unpacked(self) -> tuple[Document, list[Passage]]:
        text, blocks, page_starts, page_labels, passages = json.loads(self._body)
        blocks = tuple(Block(start, end, Kind(kind), level) for start, end, kind, level in blocks)
        document = Document(
            self.source, text, blocks, self.title, tuple(page_starts), tuple(page_labels)
        )
        return document, [Passage(*passage) for passage in passages]

    @property
    def document(self) -> Document:
        return self._unpacked[0]

    def passage(self, number: int) -> Passage:
        return self._unpacked[1][number]


type Entry = Indexed | Packed


def file_name(entry: Entry) -> str:
    """The file's name without its folder or format, as a question might give it."""
    path = PurePath(entry.source)
    while path.suffix.lower() in _FORMATS:
        path = path.with_suffix("")
    name = _DOTLESS_VERSION.sub(lambda found: found[0].replace("_", "."), path.name)
    return re.sub(r"_|(?<=[a-z])(?=[A-Z][a-z])", " ", name)
