"""A passage as a model reads it: under its headings, with table cells after their column."""

from collections.abc import Iterator

import regex

from quoth.records import Block, Document, Kind
from quoth.search.passages import UNREAD, Passage, block_at, headings_above
from quoth.search.tables import label_and_value, named_cells
from quoth.spans.view import Piece, View, make_view

_SECTION_NUMBER = regex.compile(
    r"""(
        (?i: (chapter|section|article|appendix|part|clause) \s+
             (\d+(\.\d+)* | [ivx]+ | [a-z] | one|two|three|four|five|six|seven|eight|nine|ten) )
      | (§\s*)? \d{1,3} (\.\d+)* (?!\s+\p{Ll}) | \d+(\.\d+)+ | [A-Z](\.\d+)+ | ([IVX]+|[A-F])(?=\.)
    ) [.):]? (\s+|$)""",
    regex.VERBOSE,
)
_ITEM_NUMBER = regex.compile(r"(\d{1,3}(\.\d+)*[.)]|\(?\w\)|[-*•])\s+")
_TAG_OR_WORDS = regex.compile(r"</?([A-Za-z!][\w-]*+)[^<>]*+>|.[^<]*+", regex.DOTALL)
_CELL_TAGS = ("td", "th", "dd", "br")


def _between_tags(text: str, block: Block, passage: Passage) -> Iterator[Piece]:
    joint = ". "
    start = max(text.rfind("<", block.start, passage.start + 1), block.start)  # it may be in a tag
    for run in _TAG_OR_WORDS.finditer(text, start, block.end):
        if run.start() >= passage.end:
            return
        if run[1]:
            joint = ": " if joint == " " and run[1].lower() in _CELL_TAGS else joint
        elif not run[0].isspace():
            yield Piece(*run.span(), joint=joint)
            joint = " "


def _pieces(document: Document, index: int, passage: Passage) -> Iterator[Piece]:
    text, block = document.text, document.blocks[index]
    if cells := named_cells(document, index):
        for column, (start, end, name) in enumerate(cells):
            yield Piece(start, end, label=name, joint=", " if column else ". ")
        return
    if pair := label_and_value(text, block):
        yield from (Piece(*pair[0]), Piece(*pair[1], joint=": "))
        return
    if block.kind == Kind.MARKUP:
        yield from _between_tags(text, block, passage)
        return
    pattern = {Kind.HEADING: _SECTION_NUMBER, Kind.LIST_ITEM: _ITEM_NUMBER}.get(block.kind)
    number = pattern and pattern.match(text, block.start, block.end)
    if number:
        yield Piece(block.start, number.end(), quotable=False)
    yield Piece(number.end() if number else block.start, block.end)


def passage_view(document: Document, passage: Passage, *names: str) -> View:
    """The passage after its document's `names` and headings. Section numbers cannot be quoted."""
    pieces: list[Piece] = []
    previous = ""
    for index in range(block_at(document, passage.start), block_at(document, passage.end - 1) + 1):
        block = document.blocks[index]
        text = document.text[max(block.start, passage.start) : min(block.end, passage.end)]
        if block.kind not in UNREAD and text != previous:
            previous = text
            for piece in _pieces(document, index, passage):
                start, end = max(piece.start, passage.start), min(piece.end, passage.end)
                pieces.append(piece._replace(start=start, end=end))
    lead = [*names, *headings_above(document, passage)]
    return make_view(document.text, pieces, ". ".join(filter(None, lead)))
