"""Word's paragraphs and tables to blocks."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from quoth.documents import cues
from quoth.documents.builder import Builder
from quoth.documents.grid import Cell
from quoth.documents.word.runs import OFF, UNSEEN, RunReader
from quoth.documents.word.styles import Numbering, Styles, value, whole_number
from quoth.records import Kind

_CONTENTS_STYLE = re.compile(r"toc ?(?:\d|heading)|index \d|table of figures")
_CODE_STYLE = re.compile(r"\bcode\b|preformatted|verbatim|macro")


class BodyWriter:
    """Adds a document's content to a builder. A note or text box follows its paragraph."""

    def __init__(
        self, builder: Builder, styles: Styles, numbering: Numbering, notes: list[Element]
    ) -> None:
        self._builder, self._styles, self._numbering = builder, styles, numbering
        self._notes = {(f"{note.tag}Reference", note.get("id")): note for note in notes}
        self._asides: list[Element] = []
        self._runs = RunReader(styles, self._set_aside)
        self.title: str | None = None

    def write(self, root: Element) -> None:
        """Add every paragraph and table under `root`."""
        pending = list(_find(root, "p", "tbl"))[::-1]
        while pending:
            element = pending.pop()
            if element.tag == "p":
                self._paragraph(element, pending)
            else:
                self._table(element)
            pending += [e for aside in self._asides for e in _find(aside, "p", "tbl")][::-1]
            self._asides.clear()

    def _paragraph(self, paragraph: Element, pending: list[Element]) -> None:
        label, words = self._labelled(paragraph)
        if not words.strip():
            return
        text, style = f"{label} {words.strip()}".strip(), self._styles.name(paragraph)
        one_line = " ".join(text.split())
        named = re.fullmatch(r"heading ?(\d)", style)
        outline = whole_number(self._styles.setting(paragraph, "pPr/outlineLvl"), 9) + 1
        level = int(named[1]) if named else outline
        # Contracts give heading styles to whole clauses, for the sake of their numbering.
        is_clause = len(text) > 200 or (text[-1] in ".;" and not cues.is_title_case(words))
        if _CONTENTS_STYLE.fullmatch(style):
            self._builder.add(one_line, Kind.CONTENTS)
        elif style == "title":
            self.title = self.title or one_line
            self._builder.add(one_line, Kind.HEADING, 1)
        elif level < 10 and not is_clause:
            self._builder.add(one_line, Kind.HEADING, max(level, 1))
        elif _CODE_STYLE.search(style):
            self._builder.add(text, Kind.CODE)
        elif label != "•" and _looks_like_heading(paragraph, one_line) and _is_body(pending):
            self._builder.add_untagged_heading(one_line)
        else:
            is_item = label or cues.BULLET.match(text) or cues.ENUMERATOR.match(text)
            self._builder.add_prose(text, Kind.LIST_ITEM if is_item else Kind.PARAGRAPH)

    def _table(self, table: Element) -> None:
        rows = [(row, list(_find(row, "tc"))) for row in _find(table, "tr")]
        if all(len(cells) < 2 for _, cells in rows):  # a frame around ordinary text
            self._asides += [cell for _, cells in rows for cell in cells]
            return
        table_rows: list[tuple[list[Cell], bool]] = []
        above: dict[float, str] = {}
        for row, cells in rows:
            placed, left = [], whole_number(value(row, "trPr/gridBefore"), 0)
            for cell in cells:
                text = " ".join(" ".join(self._labelled(p)) for p in _find(cell, "p"))
                is_merged = value(cell, "tcPr/vMerge") not in (None, "restart")
                if is_merged and len(carried := above.get(left, "")) <= 200:
                    text = text.strip() or carried
                right = left + whole_number(value(cell, "tcPr/gridSpan"), 1)
                placed.append(Cell(text, left, right))
                left = right
            table_rows.append((placed, _is_header(rows, table_rows, placed)))
            above = {cell.left: cell.text for cell in placed}
        self._builder.add_table(table_rows)

    def _labelled(self, paragraph: Element) -> tuple[str, str]:
        """A paragraph's number or bullet, and its words."""
        words = self._runs.text(paragraph)
        list_id = self._styles.setting(paragraph, "pPr/numPr/numId")
        if list_id is None or list_id == "0" or paragraph.find("pPr/rPr/del") is not None:
            return "", words
        depth = whole_number(self._styles.setting(paragraph, "pPr/numPr/ilvl"), 0)
        return self._numbering.label(list_id, depth), words

    def _set_aside(self, element: Element) -> bool:
        """Keep a text box, or the note that a mark refers to, for after the paragraph."""
        is_box = element.tag == "txbxContent"
        aside = element if is_box else self._notes.pop((element.tag, element.get("id")), None)
        if aside is not None:
            self._asides.append(aside)
        return aside is not None


def _find(parent: Element, *tags: str) -> Iterator[Element]:
    """The outermost elements with these tags, through content controls and tracked insertions."""
    for element in parent:
        if element.tag in tags:
            yield element
        elif element.tag not in UNSEEN:
            yield from _find(element, *tags)


def _is_header(
    rows: list[tuple[Element, list[Element]]],
    above: list[tuple[list[Cell], bool]],
    placed: list[Cell],
) -> bool:
    """Whether the row after those `above` names columns. Up to three may, a title among them."""
    row, cells = rows[len(above)]
    if value(row, "trPr/tblHeader") not in OFF:
        return True
    if len(above) > 2 or not all(is_header or len(own) == 1 for own, is_header in above):
        return False
    is_first = all(len(own) == 1 for own, _ in above)
    has_figures = any(map(str.isdigit, "".join(cell.text for cell in placed)))
    if not is_first:  # It may divide the merged cells above it.
        return len(cells) > len(above[-1][0]) and (_is_bold(row) or not has_figures)
    # With two columns, or labels in bold, a first row is as often fields and their values.
    is_form = list(map(_is_bold, cells[:4])) == [True, False, True, False]
    is_wide = len(cells) > 2 and len(rows) > len(above) + 1
    return _is_bold(row) or (is_wide and not is_form and not has_figures)


def _is_body(pending: list[Element]) -> bool:
    """Whether what comes next, at the end of `pending`, is something that a heading could head."""
    for element in pending[:-5:-1]:
        if text := "".join(part.text or "" for part in _find(element, "t")).strip():
            is_listed = element.tag == "tbl" or element.find("pPr/numPr") is not None
            return is_listed or cues.opens_body(text)
    return False


def _is_bold(element: Element) -> bool:
    runs = [run for run in _find(element, "r") if (run.findtext("t") or "").strip()]
    return bool(runs) and all(value(run, "rPr/b") not in OFF for run in runs)


def _looks_like_heading(paragraph: Element, text: str) -> bool:
    """Many authors make a heading by hand, with bold type or capitals."""
    if len(text) > 100 or cues.is_party(text):
        return False
    if cues.is_numbered_title(text):
        return text.isupper() or _is_bold(paragraph)
    is_name = text[-1].isalpha() and ": " not in text and len(text.split()) <= 8
    return cues.is_bare_title(text) or (is_name and _is_bold(paragraph))
