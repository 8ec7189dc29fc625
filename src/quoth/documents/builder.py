"""The text of a document whose format has none of its own: PDF, DOCX and HTML."""

from collections.abc import Iterable

from quoth.records import Block, Document, Kind

_ROWS = (Kind.TABLE_HEADER, Kind.TABLE_ROW)


class Builder:
    """Joins blocks into one text, with a blank line between all but a list's or table's."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._pieces: list[str] = []
        self._length = 0

    def add(self, text: str, kind: Kind = Kind.PARAGRAPH, level: int = 0) -> None:
        """Append a block, unless it is blank."""
        text = text.strip()
        if not text:
            return
        if self.blocks:
            last = self.blocks[-1].kind
            together = (last in _ROWS and kind is Kind.TABLE_ROW) or (
                last is kind and kind in (Kind.LIST_ITEM, Kind.CONTENTS)
            )
            self._write("\n" if together else "\n\n")
        self.blocks.append(Block(self._length, self._length + len(text), kind, level))
        self._write(text)

    def add_row(self, cells: Iterable[str], *, header: bool = False) -> None:
        """Append a table's row as one line. Empty cells keep their place, except at the end."""
        line = " | ".join(" ".join(cell.split()) for cell in cells).rstrip(" |")
        self.add(line, Kind.TABLE_HEADER if header else Kind.TABLE_ROW)

    def document(self, source: str, title: str | None) -> Document:
        """What was built."""
        return Document(source, "".join(self._pieces), tuple(self.blocks), title)

    def _write(self, text: str) -> None:
        self._pieces.append(text)
        self._length += len(text)
