"""Lines to blocks, by their font, spacing and indentation."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from quoth.documents import cues
from quoth.documents.pdf.lines import Line
from quoth.documents.pdf.tables import merge_rows
from quoth.records import Kind

SENTENCE_END = re.compile(r"[.!?:][\"”’')]?$")


@dataclass(slots=True)
class Group:
    """The lines of one block."""

    lines: list[Line]
    kind: Kind
    level: int = 0

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)


@dataclass(frozen=True, slots=True)
class Body:
    """The look of a document's ordinary text."""

    size: float
    bold: bool
    fixed_pitch: bool
    leading: float
    """From one baseline to the next, in font sizes."""


def group_lines(pages: list[list[Line]], body: Body) -> list[Group]:
    """The document's blocks, in order.

    A sentence that runs over a page break is kept whole, and the running lines then follow it.
    """
    groups: list[Group] = []
    last: Group | None = None
    for page in pages:
        for group in _group_page(merge_rows(page), body):
            if last and (_turns_page(last, group) or _is_definition(last, group, body)):
                if last.lines[-1].page == group.lines[0].page:
                    last.kind = Kind.LIST_ITEM
                last.lines += group.lines
            else:
                groups.append(group)
                last = last if group.kind is Kind.RUNNING else group
    return groups


def _turns_page(before: Group, after: Group) -> bool:
    last, line = before.lines[-1], after.lines[0]
    return (
        line.page == last.page + 1
        and before.kind in (Kind.PARAGRAPH, Kind.LIST_ITEM)
        and after.kind is Kind.PARAGRAPH
        and last.size == line.size
        and len(last.text) > 30
        and not SENTENCE_END.search(last.text[-2:])
        and line.text[0].islower()
    )


def _is_definition(term: Group, meaning: Group, body: Body) -> bool:
    """Whether a short line, such as an option's name, is explained by an indented paragraph."""
    line, below = term.lines[0], meaning.lines[0]
    if len(term.lines) > 1 or term.kind not in (Kind.PARAGRAPH, Kind.CODE):
        return False
    is_set_off = line.size > body.size or " " in line.text  # unlike the name of a variable
    return (
        meaning.kind is Kind.PARAGRAPH
        and line.page == below.page
        and line.size < 1.12 * body.size
        and 0 < line.y - below.y < (body.leading + 0.45) * body.size
        and all(0.9 < (other.left - line.left) / body.size < 8 for other in meaning.lines[:2])
        and not cues.is_numbered_title(line.text)
        and not (line.bold and is_set_off and cues.is_bare_title(line.text))
        and (term.kind is Kind.CODE or not SENTENCE_END.search(line.text[-2:]))
    )


def measure_body(pages: list[list[Line]]) -> Body:
    """The look of most of the text."""
    lines = [line for page in pages for line in page if line.kind is None]
    sizes: Counter[float] = Counter()
    for line in lines:
        # Listings are set small, and in a programming manual they can outweigh the prose.
        sizes[line.size] += len(line.text) * (1 if line.fixed_pitch else 10)
    size = max(sizes, key=sizes.__getitem__, default=10.0)
    steps = Counter(
        round((above.y - below.y) / size, 1)
        for above, below in pairwise(lines)
        if above.size == below.size == size and 0.9 * size < above.y - below.y < 2.6 * size
        if not SENTENCE_END.search(above.text[-2:]) and len(above.text) > 30
    )
    return Body(
        size,
        bold=sum(line.bold for line in lines) > 0.7 * len(lines),
        fixed_pitch=sum(line.fixed_pitch for line in lines) > 0.85 * len(lines),
        leading=max(steps, key=steps.__getitem__, default=1.3),
    )


def _group_page(lines: list[Line], body: Body) -> list[Group]:
    groups: list[Group] = []
    for at, line in enumerate(lines):
        kind = line.kind or Kind.PARAGRAPH
        if line.kind is None:
            if line.fixed_pitch and not body.fixed_pitch and line.size < 1.15 * body.size:
                kind = Kind.CODE
            elif cues.BULLET.match(line.text) or cues.ENUMERATOR.match(line.text):
                kind = Kind.LIST_ITEM
            near = lines[max(0, at - 4) : at + 4]
            if groups and _continues(groups[-1], line, kind, near, body):
                groups[-1].lines.append(line)
                continue
        groups.append(Group([line], kind))
    return groups


def _continues(group: Group, line: Line, kind: Kind, near: list[Line], body: Body) -> bool:
    last = group.lines[-1]
    drop = (last.y - line.y) / max(last.size, line.size)
    if last.kind is not None:
        return False
    if group.kind is Kind.CODE and kind is Kind.CODE:
        return 0 < drop < 3 * body.leading
    is_large = last.size > 1.15 * body.size
    if abs(last.size - line.size) > (1.1 if not is_large and kind is not Kind.CODE else 0.6):
        return False
    is_ended = bool(SENTENCE_END.search(last.text[-2:]))
    runs_on = not is_ended and line.text[0].islower()
    if drop < 0:  # the top of the next column
        return runs_on and kind is Kind.PARAGRAPH and group.kind is not Kind.CODE
    # An abstract or a quotation may be set looser than the body.
    is_loose = (
        line.size != body.size and not is_ended and len(last.text) > 40 and kind is group.kind
    )
    if drop > max(body.leading + 0.17, 1.6 if is_large else 0, 1.8 if is_loose else 0):
        return False
    if is_large:
        return not cues.NUMBER.match(line.text)

    # Would the first word of this line have fitted on the last one?
    margin = max(other.right for other in near if other.left < last.right or other is last)
    word = len(line.text.partition(" ")[0])
    is_full = margin - last.right < (0.6 * word + 0.12 * len(last.text) + 1) * last.size * 0.9
    if group.kind is Kind.CODE:  # A line of prose may be all code words.
        if is_full and runs_on and len(group.lines) == 1 and abs(line.left - last.left) < 1:
            group.kind = Kind.PARAGRAPH
        return group.kind is not Kind.CODE
    if kind is Kind.CODE:
        return is_full and not is_ended and line.left < last.left + line.size
    if kind is Kind.LIST_ITEM:
        is_marked = line.text[0] not in "-–+*" and cues.BULLET.match(line.text)
        return (
            not (is_marked or is_ended or group.kind is kind or last.text[-1] in ";,") and is_full
        )
    if (
        last.bold != line.bold
        and not runs_on
        and not (is_full and len(last.text) > 40 and not is_ended)
    ):
        return False
    if last.bold and not line.bold and cues.is_bare_title(last.text):
        return False
    if cues.is_numbered_title(line.text) and (is_ended or line.bold):
        return False
    if is_full:
        is_indented = line.left > last.left + 0.8 * line.size
        return not (is_ended and is_indented and (len(group.lines) > 1 or group.kind is kind))
    is_title = cues.is_numbered_title(last.text) or cues.is_bare_title(last.text)
    is_field = ": " in line.text[:30] and not runs_on
    # Browsers draw bullets as shapes, which leaves only the short line to show where an item ends.
    is_brief = last.right - last.left < 0.6 * (margin - last.left) and line.text[0].isupper()
    is_item = is_brief and not cues.ends_mid_phrase(last.text)
    return not (is_ended or is_field or is_item or (is_title and not runs_on))
