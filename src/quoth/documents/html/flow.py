"""An element tree to blocks."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from selectolax.lexbor import LexborNode

from quoth.documents.builder import Builder
from quoth.documents.grid import Cell
from quoth.documents.html.navigation import is_contents, is_unread
from quoth.documents.numerals import spell
from quoth.documents.superscripts import scripted
from quoth.records import Kind

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCK = re.compile(
    "address|article|aside|blockquote|body|caption|center|details|dialog|div|dl|fieldset|figcaption"
    "|figure|footer|form|header|hr|legend|main|p|section|summary|table|tbody|td|tfoot|th|thead|tr"
)
_SPACE = re.compile(r"[ \t\r\n\f]+")
_SPANNING_COLUMNS = 10
"""A cell that spans rows is repeated in each, if it is short and among this many first columns."""

_Steps = Iterator["_Steps"]


class Flow:
    """Gathers inline text, and ends a block wherever an element calls for it."""

    def __init__(self, builder: Builder) -> None:
        self._builder = builder
        self._words: list[str] = []
        self._marker = ""
        self._kind, self._level = Kind.PARAGRAPH, 0
        self._in_contents = False
        self._counters: list[tuple[int, str | None]] = []
        """For each open list, the next item's number, and its style or None for bullets."""
        self._special: dict[str, Callable[[LexborNode], _Steps]] = {
            **dict.fromkeys(_HEADINGS, self._heading),
            **dict.fromkeys(("ul", "ol", "menu"), self._list),
            "li": self._item,
            "dt": self._term,
            "dd": self._definition,
            "pre": self._code,
            "table": self._table,
        }

    def write(self, root: LexborNode) -> None:
        """Add everything under `root`. A step yields its substeps, in place of recursing."""
        stack = [self._children(root)]
        while stack:
            if (step := next(stack[-1], None)) is None:
                stack.pop()
            else:
                stack.append(step)
        self._end_block()

    def _children(self, parent: LexborNode) -> _Steps:
        for node in parent.iter(include_text=True):
            if node.is_text_node:
                text = node.text_content or ""
                self._words.append(text if self._kind is Kind.CODE else _SPACE.sub(" ", text))
            elif node.is_element_node:
                yield self._element(node)

    def _element(self, node: LexborNode) -> _Steps:
        tag, attributes = node.tag or "", node.attributes
        if is_unread(node, tag, attributes):
            return
        if tag == "br":
            self._words.append("\n")
        elif tag in ("sup", "sub") and self._words:
            before, count = self._words[-1], len(self._words)
            yield self._children(node)
            if text := "".join(self._words[count:]):
                self._words[count:] = [scripted(before, text, raised=tag == "sup")]
        elif not self._in_contents and is_contents(node, tag, attributes):
            self._end_block()
            self._in_contents = True
            yield self._element(node)
            self._end_block()
            self._in_contents = False
        elif self._kind in (Kind.TABLE_ROW, Kind.CODE):  # Nothing divides a cell or a listing.
            yield self._children(node)
            if _BLOCK.fullmatch(tag) or tag in self._special:
                self._words.append("\n")
        elif tag in self._special:
            yield self._special[tag](node)
        elif _BLOCK.fullmatch(tag):
            self._break()
            yield self._children(node)
            self._break()
        else:
            yield self._children(node)

    def _break(self) -> None:
        if self._kind is Kind.PARAGRAPH:
            self._end_block()
        else:
            self._words.append("\n")

    def _take(self) -> str:
        text, self._words = "".join(self._words), []
        return text

    def _end_block(self) -> None:
        text = self._take()
        if not text.strip():
            return
        kind = Kind.CONTENTS if self._in_contents else self._kind
        if kind is Kind.HEADING:
            self._builder.add(" ".join(text.split()).rstrip("¶"), kind, self._level)
        elif kind is Kind.CODE:
            self._builder.add(text, kind)
        else:
            # Two <br> in a row part paragraphs, as older pages have it.
            tidy = "\n".join(" ".join(line.split()) for line in text.split("\n")).strip()
            if kind is Kind.PARAGRAPH:
                for paragraph in tidy.split("\n\n"):
                    self._builder.add_prose(paragraph)
            else:
                self._builder.add(
                    self._marker + re.sub(r"\n+", "\n", tidy).replace(":\n", ": "), kind
                )
            self._marker = ""

    @contextmanager
    def _block(self, kind: Kind) -> Iterator[None]:
        self._end_block()
        self._kind = kind
        yield
        self._end_block()
        self._kind = Kind.PARAGRAPH

    def _heading(self, node: LexborNode) -> _Steps:
        with self._block(Kind.HEADING):
            self._level = _HEADINGS[node.tag or ""]
            yield self._children(node)

    def _code(self, node: LexborNode) -> _Steps:
        with self._block(Kind.CODE):
            yield self._children(node)

    def _list(self, node: LexborNode) -> _Steps:
        style = node.attributes.get("type") or "1" if node.tag == "ol" else None
        self._counters.append((_number(node, "start"), style))
        with self._block(Kind.PARAGRAPH):
            yield self._children(node)
        self._counters.pop()

    def _item(self, node: LexborNode) -> _Steps:
        number, style = self._counters[-1] if self._counters else (1, None)
        if style:
            number = _number(node, "value", number)
            self._counters[-1] = number + 1, style
        with self._block(Kind.LIST_ITEM):
            self._marker = f"{spell(number, style)}. " if style else "• "
            yield self._children(node)
        self._marker = ""

    def _term(self, node: LexborNode) -> _Steps:
        """Start an item, and leave it open for more terms and the definition."""
        if _sibling(node, forwards=False) != "dt":
            self._end_block()
        self._kind = Kind.LIST_ITEM
        yield self._children(node)
        following = _sibling(node, forwards=True)
        if following is None or self._in_contents or sum(map(len, self._words)) > 500:
            self._end_block()
            self._kind = Kind.PARAGRAPH
        else:
            term = self._take().strip()
            mark = "," if following == "dt" else ":"
            self._words.append(f"{term} " if term[-1:] in ":?.," else f"{term}{mark} ")

    def _definition(self, node: LexborNode) -> _Steps:
        if self._kind is not Kind.LIST_ITEM:
            self._end_block()
        self._kind = Kind.LIST_ITEM
        yield self._children(node)
        self._end_block()
        self._kind = Kind.PARAGRAPH

    def _table(self, node: LexborNode) -> _Steps:
        rows = [row for part in node.iter() for row in part.iter() if row.tag == "tr"]
        grid = [[cell for cell in row.iter() if cell.tag in ("td", "th")] for row in rows]
        with self._block(Kind.PARAGRAPH):
            if self._in_contents or _is_layout(grid):
                yield self._children(node)
                return
            for caption in (part for part in node.iter() if part.tag == "caption"):
                yield self._element(caption)
            self._kind = Kind.TABLE_ROW
            table: list[tuple[list[Cell], bool]] = []
            carried: dict[float, tuple[Cell, int]] = {}  # by left edge: a cell, and its last row
            for at, (row, cells) in enumerate(zip(rows, grid, strict=True)):
                if is_unread(row, "tr", row.attributes):
                    continue
                placed: list[Cell] = []
                left = 0.0
                for cell in [*cells, None]:
                    while left in carried and carried[left][1] >= at:
                        placed.append(carried[left][0])
                        left = placed[-1].right
                    if cell is None:
                        break
                    yield self._element(cell)
                    text, right = self._take(), left + max(_number(cell, "colspan"), 1)
                    placed.append(Cell(text, left, right))
                    if len(placed) <= _SPANNING_COLUMNS:
                        repeated = Cell(text if len(text) <= 200 else "", left, right)
                        carried[left] = repeated, at + _number(cell, "rowspan") - 1
                    left = right
                in_head = row.parent is not None and row.parent.tag == "thead"
                table.append((placed, in_head or all(c.tag == "th" for c in cells)))
            self._builder.add_table(table)


def _is_layout(grid: list[list[LexborNode]]) -> bool:
    """Whether a table only places things on the page."""
    cells = [cell for row in grid for cell in row]
    if any(cell.css_first("table, h1, h2, h3") or len(cell.text()) > 3000 for cell in cells):
        return True
    return all(sum(bool(cell.text().strip()) for cell in row) < 2 for row in grid)


def _sibling(node: LexborNode, *, forwards: bool) -> str | None:
    """The tag of the element beside this one, if it is a term or a definition."""
    other = node.next if forwards else node.prev
    while other and not other.is_element_node:
        other = other.next if forwards else other.prev
    return other.tag if other and other.tag in ("dt", "dd") else None


def _number(node: LexborNode, attribute: str, default: int = 1) -> int:
    value = (node.attributes.get(attribute) or "").strip()
    return int(value) if value.isdecimal() and len(value) < 9 else default
