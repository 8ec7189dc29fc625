"""Running headers, contents pages and indexes. These are never read, so they need proof."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, pairwise

from quoth.documents.cues import CONTENTS_TITLE, LABEL, LEADER
from quoth.documents.pdf.lines import Line
from quoth.records import Kind

_FOLIO = re.compile(
    r"(?i:page )?[-–— ]{0,2}(\d{1,5}|[ivxlc]{1,7})(?: ?(?:of|/) ?\d{1,5})?[-–— ]{0,2}"
)
_OUTER_NUMBER = re.compile(r"^(\d{1,5})\b|\b(\d{1,5})(?: ?(?:of|/) ?\d{1,5})?$")
_FIELD = re.compile(r"[^\d:#]{2,40}+(?:: |#)[^a-z]")
_CHAPTER = re.compile(r"[^\W\d]+ (?:\d{1,2}|[A-Z])[.:] |\d{1,2}(?:\.\d{1,2})*\.? [A-Z]{2}")
_MOST_AHEAD = 60
"""How far ahead of its page a number among other words may be: "Invoice 1041" counts no pages."""
_INDEX_TITLE = re.compile(r"(?:\S+ ){0,6}index(?: of [\w ]{1,40})?", re.IGNORECASE)
_PAGE_REFERENCE = re.compile(r"[\s.,](\d{1,4}|[ivx]{1,5}),?$")


def mark_running(pages: list[list[Line]], labels: tuple[str, ...]) -> None:
    """Mark the lines at the top and bottom of pages that repeat, or that count the pages."""
    margins = {id(line): line for line in _candidates(pages)}
    rows: defaultdict[int, list[Line]] = defaultdict(list)
    for line in margins.values():
        rows[round(line.y / 3)].append(line)
    # A height at which other pages have body text is no margin.
    body = Counter(round(line.y / 3) for page in pages for line in page if id(line) not in margins)
    often = min(max(2, len(pages) / 4), 8)
    for height, row in rows.items():
        repeats = Counter(line.text for line in row if not LABEL.fullmatch(line.text + " 1"))
        # Each page has one vote, or a row of figures would agree with itself.
        votes = {(line.page, shift) for line in row for shift in _shifts(line)}
        shifts = Counter(shift for _, shift in votes)
        counting = {
            id(line)
            for line in row
            if (labels and labels[line.page] == line.text)
            or any(
                shifts[shift] >= (2 if _FOLIO.fullmatch(line.text) else max(3, often))
                for shift in _shifts(line)
            )
        }
        if body[height] > len(row):
            running = [line for line in row if id(line) in counting and _FOLIO.fullmatch(line.text)]
        else:
            running = [line for line in row if id(line) in counting or repeats[line.text] >= often]
            regular = sum(
                id(line) in counting or repeats[line.text] > 1 or bool(_CHAPTER.match(line.text))
                for line in row
            )
            if regular >= max(4, len(pages) / 3, 0.7 * len(row)) and not body[height]:
                # The rest name chapters and sections that last a page.
                running += [line for line in row if not line.text.endswith(".")]
        for line in running:
            line.kind = Kind.RUNNING
            line.is_field = id(line) not in counting and bool(_FIELD.match(line.text))
    for page in pages:
        middle = sum(line.y for line in page) / max(len(page), 1)
        page.sort(key=lambda line: 0 if line.kind is None else -1 if line.y > middle else 1)


def _candidates(pages: list[list[Line]]) -> Iterator[Line]:
    """The lines in the margins that are neither titles nor sentences of the text."""
    sizes: Counter[float] = Counter()
    for line in chain.from_iterable(pages):
        sizes[line.size] += len(line.text)
    body_size = max(sizes, key=sizes.__getitem__, default=0)
    margins = [_margins(page) for page in pages]
    # A book has a few pages with nothing but a header. If most are like that, it is the content.
    bare = [
        len(set(map(id, found))) == len(page) for found, page in zip(margins, pages, strict=True)
    ]
    is_sparse = sum(bare) > len(pages) / 2
    for found, is_bare in zip(margins, bare, strict=True):
        for line in found:
            is_sentence = (
                line.text.endswith(".") and line.size >= body_size and len(line.cells) == 1
            )
            is_text = is_sentence or (is_bare and is_sparse) or line.size > 1.25 * body_size
            if not is_text or _FOLIO.fullmatch(line.text):
                yield line


def _margins(page: list[Line]) -> list[Line]:
    """Up to three rows at each end of the page, where clear space sets them off from the rest."""
    found: list[Line] = []
    ordered = sorted(page, key=lambda line: line.y)
    for inwards in (ordered[:7], ordered[:-8:-1]):
        gaps = [
            count
            for count, (outer, inner) in enumerate(pairwise(inwards), 1)
            if abs(outer.y - inner.y) > 1.7 * outer.size
            and abs(outer.y - inwards[0].y) < 3 * outer.size
        ]
        outer = inwards[: max(gaps, default=0)]
        found += outer or [line for line in inwards[:1] if _FOLIO.fullmatch(line.text)]
    return found


def _shifts(line: Line) -> set[int]:
    """How far each number that could be the page's own is from the page's position."""
    texts = [line.text] if len(line.cells) == 1 else [cell.text for cell in line.cells]
    if line.text.endswith(".") and len(line.cells) == 1:
        return set()
    return {
        shift
        for text in texts
        for number in _OUTER_NUMBER.finditer(text.strip("-–— "))
        if (shift := int(number[1] or number[2]) - line.page) <= _MOST_AHEAD
        or "page" in text.lower()
        or _FOLIO.fullmatch(text)
    }


def mark_contents(pages: list[list[Line]]) -> None:
    """Mark the lines that follow a title such as "Contents" or "Index" and end in page numbers."""
    is_open = is_index = False
    for page in pages:
        lines = [line for line in page if line.kind is None]
        if not lines:
            continue
        titles = [at for at, line in enumerate(lines) if _opens_contents(line.text, at, len(pages))]
        numbers = {at: m[1] for at, line in enumerate(lines) if (m := _reference(line, len(pages)))}
        led = [at for at in numbers if LEADER.search(lines[at].text[-200:])]
        if is_open and (is_index or _ascend(list(numbers.values()))):
            start = 0
        elif titles:
            start = titles[0]
        elif len(led) >= 10 and len(pages) >= 8 and _ascend([numbers[at] for at in led]):
            start = led[0]
        else:
            is_open = False
            continue
        is_index = not CONTENTS_TITLE.fullmatch(lines[titles[-1]].text) if titles else is_index
        entries = _entries(lines, start, set(numbers))
        count = sum(at in numbers for at in entries)
        is_listing = count >= max(1 if is_open and led else 3, 0.4 * len(entries))
        if is_listing:
            for at in entries:
                lines[at].kind = Kind.CONTENTS
        is_open = is_listing and not any(len(line.text) > 60 for line in lines[entries.stop :])


def _opens_contents(text: str, position: int, page_count: int) -> bool:
    is_index = page_count >= 8 and position < 3 and _INDEX_TITLE.fullmatch(text)
    return bool(is_index or CONTENTS_TITLE.fullmatch(text))


def _reference(line: Line, page_count: int) -> re.Match[str] | None:
    match = _PAGE_REFERENCE.search(line.text[-8:])
    return None if match and match[1].isdigit() and int(match[1]) > page_count else match


def _entries(lines: list[Line], start: int, numbered: set[int]) -> range:
    """From `start` to the last entry before a stretch of lines that have no page number."""
    last, prose = start, 0
    for at in range(start, len(lines)):
        prose += len(lines[at].text) > 60
        if at in numbered:
            last, prose = at, 0
        elif prose > 2 or at - last > 12:
            break
    return range(start, last + 1)


def _ascend(numbers: list[str]) -> bool:
    values = [int(number) for number in numbers if number.isdigit()]
    # A wrapped entry may end in a number of its own.
    return sum(a > b for a, b in pairwise(values)) <= len(values) / 5
