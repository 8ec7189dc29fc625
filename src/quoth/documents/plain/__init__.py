"""Plain text: structure from blank lines, underlines, numbers and indentation."""

from itertools import groupby

from quoth.documents import cues
from quoth.documents.plain.furniture import mark_contents, running_lines
from quoth.documents.plain.headings import Underlines, stands_as_heading
from quoth.documents.plain.paragraphs import is_code, split_paragraphs
from quoth.documents.plain.tables import is_rule, table_rows
from quoth.documents.textlines import Line, block_of, split_lines, split_run_in
from quoth.records import Block, Document, Kind


def parse_text(text: str, source: str = "text") -> Document:
    """The structure of plain text, which is kept unchanged. One line is always one paragraph."""
    words = text.strip()
    if "\n" not in words and "\r" not in words:
        start = len(text) - len(text.lstrip())
        return Document(source, text, (Block(start, start + len(words)),) if words else ())
    lines = split_lines(text)
    running = running_lines(text, lines)
    runs = groupby(lines, key=lambda line: bool(line.text) and line.start not in running)
    chunks = [list(run) for is_text, run in runs if is_text]
    underlines = Underlines()
    blocks = _blocks(text, chunks, underlines)
    blocks = _set_levels(text, mark_contents(text, blocks), underlines)
    title = _title(text, blocks)
    if title and ": " not in title and title == text[blocks[0].start : blocks[0].end]:
        blocks = _under_title(blocks)
    blocks += [block_of([line], Kind.RUNNING) for line in lines if line.start in running]
    return Document(source, text, tuple(sorted(blocks)), title)


def _blocks(text: str, chunks: list[list[Line]], underlines: Underlines) -> list[Block]:
    blocks: list[Block] = []
    prose: Line | None = None  # the last line of the last paragraph, which may introduce code
    for at, chunk in enumerate(chunks):
        following = chunks[at + 1] if at + 1 < len(chunks) else []
        heading, chunk = underlines.take_heading(chunk)
        if heading:
            blocks.append(heading)
            prose = None
        if not chunk:
            continue
        if rows := table_rows(chunk):
            blocks += rows
        elif prose and is_code(chunk, prose):
            start = blocks.pop().start if blocks[-1].kind is Kind.CODE else chunk[0].start
            blocks.append(Block(start, chunk[-1].end, Kind.CODE))
        else:
            runs = groupby(chunk, key=lambda line: is_rule(line.text))
            parts = [part for rule, run in runs if not rule for part in split_paragraphs(list(run))]
            for number, (kind, lines) in enumerate(parts, 1):
                after = parts[number][1] if number < len(parts) else following
                if not _continues_list(text, blocks, lines[0]) and stands_as_heading(
                    lines, after, is_first=not blocks, is_alone=len(parts) == 1
                ):
                    blocks.append(block_of(lines, Kind.HEADING))
                    prose = None
                else:
                    blocks += split_run_in(text, block_of(lines, kind))
                    prose = lines[-1]
    return blocks


def _continues_list(text: str, blocks: list[Block], line: Line) -> bool:
    if not blocks or blocks[-1].kind is not Kind.LIST_ITEM:
        return False
    return cues.counts_on(text[blocks[-1].start : blocks[-1].end], line.text)


def _set_levels(text: str, blocks: list[Block], underlines: Underlines) -> list[Block]:
    """Underlines outrank "Chapter 3" and titles with no number, which outrank "3." and "3.1"."""
    headings = [at for at, block in enumerate(blocks) if block.kind is Kind.HEADING]
    ranks = []
    for at in headings:
        start, end, _, style = blocks[at]
        depth = 0 if cues.LABEL.match(text, start, end) else cues.depth(text[start:end])
        ranks.append((style or underlines.count + 1, depth))
    for at, level in zip(headings, cues.nest(ranks), strict=True):
        blocks[at] = blocks[at]._replace(level=level)
    return blocks


def _under_title(blocks: list[Block]) -> list[Block]:
    """A line that opens a text with sections heads them all, as it would in any other format."""
    if blocks[0].kind is not Kind.PARAGRAPH or not any(block.level for block in blocks):
        return blocks
    lowered = (block._replace(level=block.level and block.level + 1) for block in blocks[1:])
    return [blocks[0]._replace(kind=Kind.HEADING, level=1), *lowered]


def _title(text: str, blocks: list[Block]) -> str | None:
    """The opening lines, if they are short and no sentence."""
    blocks = [block for block in blocks[:4] if not text.startswith(".. ", block.start)]  # reST
    if len(blocks) < 2 or blocks[0].kind not in (Kind.HEADING, Kind.PARAGRAPH):
        return None
    lines = text[blocks[0].start : blocks[0].end][:2000].splitlines()
    title = " ".join(word for line in lines for word in line.split() if "://" not in word)
    is_sentence = blocks[0].kind is Kind.PARAGRAPH and title.endswith((".", ",", ":", "!", "?"))
    return (
        None
        if is_sentence or len(lines) > 3 or cues.NUMBER.match(title) or not 0 < len(title) <= 120
        else title
    )
