"""The text of a document whose format has none of its own: PDF, DOCX and HTML."""

from collections.abc import Sequence

from quoth.documents import cues
from quoth.documents.grid import Cell, spread_out
from quoth.records import Block, Document, Kind

_ROWS = (Kind.TABLE_HEADER, Kind.TABLE_ROW)
# These label a box within a section. As headings they would claim the rest of that section.
_ASIDES = frozenset({"note", "tip", "warning", "caution", "important"})


class Builder:
    """Joins blocks into one text, with a blank line between all but a list's or table's."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._pieces: list[str] = []
        self._length = 0
        self._tagged_level = 0
        self._in_table = False

    def add(self, text: str, kind: Kind = Kind.PARAGRAPH, level: int = 0) -> None:
        """Append a block, unless it is blank."""
        text = text.strip()
        if not text:
            return
        if kind is Kind.HEADING and text.lower() in _ASIDES:
            kind, level = Kind.PARAGRAPH, 0
        if self.blocks:
            last = self.blocks[-1].kind
            together = (self._in_table and kind in _ROWS) or (
                last is kind and kind in (Kind.LIST_ITEM, Kind.CONTENTS)
            )
            self._write("\n" if together else "\n\n")
        self._in_table = kind in _ROWS
        self._tagged_level = level or self._tagged_level
        self.blocks.append(Block(self._length, self._length + len(text), kind, level))
        self._write(text)

    def add_prose(self, text: str, kind: Kind = Kind.PARAGRAPH) -> None:
        """Append a paragraph or item; a title that runs into it becomes a heading."""
        if length := cues.run_in_title(text):
            self.add_untagged_heading(text[:length])
        self.add(text[length:], Kind.PARAGRAPH if length else kind)

    def add_untagged_heading(self, text: str) -> None:
        """Append a heading that the file does not call one, under the last that it does."""
        tagged = self._tagged_level
        self.add(text, Kind.HEADING, tagged + 1 + cues.depth(text))
        self._tagged_level = tagged

    def first(self, kind: Kind) -> str | None:
        """The text of the first block of this kind."""
        texts = zip(self.blocks, self._pieces[::2], strict=True)
        return next((text for block, text in texts if block.kind is kind), None)

    def start_table(self) -> None:
        """Set the next row apart from any table just before it."""
        self._in_table = False

    def add_table(self, rows: Sequence[tuple[Sequence[Cell], bool]]) -> None:
        """Append a line for each row, which is its cells and whether it is a header.

        Empty and merged cells keep their place, except at the end.
        """
        columns = max((cells for cells, _ in rows), key=len, default=())
        self.start_table()
        for cells, is_header in rows:
            texts = [" ".join(text.split()) for text in spread_out(cells, columns)]
            while texts and not texts[-1]:
                texts.pop()
            self.add(" | ".join(texts), Kind.TABLE_HEADER if is_header else Kind.TABLE_ROW)

    def document(self, source: str, title: str | None) -> Document:
        """What was built."""
        return Document(source, "".join(self._pieces), tuple(self.blocks), title)

    def _write(self, text: str) -> None:
        self._pieces.append(text)
        self._length += len(text)
