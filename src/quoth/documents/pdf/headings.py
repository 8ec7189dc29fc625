"""Which blocks of a PDF are headings, and how they nest."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from quoth.documents import cues
from quoth.documents.pdf.layout import SENTENCE_END, Body, Group
from quoth.records import Kind

_CAPTION = re.compile(r"(?:Table|Figure|Fig\.) \d")
_PROSE = (Kind.PARAGRAPH, Kind.LIST_ITEM)


def mark_headings(groups: list[Group], body: Body) -> list[Group]:
    """The same text, with its headings marked and each made one block."""
    text = [group for group in groups if group.kind is not Kind.RUNNING]
    for before, group, following in zip([None, *text], text, [*text[1:], None], strict=False):
        is_item = before and before.kind is Kind.LIST_ITEM and _is_next_item(before, group)
        if group.kind in _PROSE and not is_item and _is_heading(group, following, body):
            group.kind = Kind.HEADING
    _clear_title_page(text)
    groups = [part for group in _join_labels(groups) for part in _split_run_in(group)]
    _set_levels([group for group in groups if group.kind is Kind.HEADING])
    return groups


def _is_next_item(item: Group, group: Group) -> bool:
    above, line = item.lines[0], group.lines[0]
    is_alike = (above.size, above.bold) == (line.size, line.bold)
    return is_alike and cues.counts_on(item.text, group.text)


def _clear_title_page(text: list[Group]) -> None:
    """Everything on a book's title page is large, but only its title heads what follows."""
    front = [group for group in text if group.lines[0].page == 0]
    if front and text[-1].lines[0].page > 3 and sum(len(group.text) for group in front) < 300:
        title = max(front, key=lambda group: group.lines[0].size)
        for group in front:
            if group.kind is Kind.HEADING and group is not title and not cues.depth(group.text):
                group.kind = Kind.PARAGRAPH


def _split_run_in(group: Group) -> Iterator[Group]:
    first = group.lines[0]
    length = cues.run_in_title(group.text) if group.kind in _PROSE else 0
    if not 0 < length <= len(first.text):
        yield group
        return
    title, rest = (
        replace(first, cells=[first.cells[0]._replace(text=text.strip())])
        for text in (first.text[:length], first.text[length:])
    )
    yield Group([title], Kind.HEADING)
    yield Group([line for line in (rest, *group.lines[1:]) if line.text], Kind.PARAGRAPH)


def _is_heading(group: Group, following: Group | None, body: Body) -> bool:
    text, first = group.text, group.lines[0]
    if following is None or len(group.lines) > 3 or len(text) > 200:
        return False
    if sum(map(str.isalpha, text)) < 2 or _CAPTION.match(text) or cues.BULLET.match(text):
        return False
    is_numbered = bool(cues.NUMBER.match(text) or cues.LABEL.fullmatch(text))
    if len(first.cells) > 1 + is_numbered:
        return False
    after = following.lines[0]
    is_large = first.size >= 1.12 * body.size
    is_bold = all(line.bold for line in group.lines) and not body.bold
    if is_numbered and (is_large or (is_bold and cues.is_numbered_title(text))):
        return True
    # What heads nothing is a statement: an author, a date or a total.
    if after.size >= first.size and after.bold >= first.bold and (is_large or is_bold):
        return cues.depth(following.text) > 0 and after.size == first.size
    if (text[-1] in ".,;" and not is_numbered) or cues.is_party(text):
        return False
    if first.page == 0 and not is_numbered and after.size < body.size - 1:
        return False
    if first.page == 0 and not is_numbered and not is_bold and len(following.text) < 60:
        return False
    if is_large:
        return is_bold or len(text) <= 80
    if following.kind is Kind.PARAGRAPH and not cues.opens_body(following.text):
        return False
    if is_bold:
        return (
            len(text) <= 80
            and first.size >= body.size - 1
            and ": " not in text
            and text[0].isupper()
        )
    if first.size < body.size - 1 or len(group.lines) > 1 or following.kind is not Kind.PARAGRAPH:
        return False
    is_title = cues.is_bare_title(text) or (cues.is_numbered_title(text) and len(text) <= 60)
    return is_title and bool(SENTENCE_END.search(following.text[-2:]) or len(following.text) > 100)


def _join_labels(groups: list[Group]) -> list[Group]:
    """Make one heading of "Chapter 3" and the title under it."""
    joined: list[Group] = []
    for group in groups:
        last = joined[-1] if joined else None
        if last and last.lines[0].page == group.lines[0].page and _completes(last, group):
            last.kind = Kind.HEADING
            last.lines += group.lines
        else:
            joined.append(group)
    return joined


def _completes(label: Group, group: Group) -> bool:
    if not {label.kind, group.kind} <= {Kind.HEADING, Kind.PARAGRAPH}:
        return False
    if " " not in label.text and cues.LABEL.fullmatch(f"{label.text} {group.text}"):
        return True
    is_title = group.kind is Kind.HEADING or group.lines[0].size > label.lines[0].size
    return is_title and bool(cues.LABEL.fullmatch(label.text)) and not cues.NUMBER.match(group.text)


def _set_levels(headings: list[Group]) -> None:
    """Larger type outranks smaller, and then a shorter number outranks a longer one."""
    looks = [(-heading.lines[-1].size, cues.depth(heading.text)) for heading in headings]
    usual = {size: depth for (size, depth), _ in reversed(Counter(looks).most_common()) if depth}
    ranks = [(size, depth or usual.get(size, 1)) for size, depth in looks]
    for heading, level in zip(headings, cues.nest(ranks), strict=True):
        heading.level = level
