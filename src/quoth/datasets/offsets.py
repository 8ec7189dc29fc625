"""Where in its context a labelled answer stands, when the given offset is wrong or missing."""

import re
from collections.abc import Callable
from decimal import Decimal

from quoth.records import Gold

NEAR = 10
"""How many characters off an offset may be and still pick one of several occurrences."""

_NUMBER = re.compile(r"[0-9]++(?:,[0-9]{3})*+(?:\.[0-9]++)?")

# How other tools count a stretch of text: in UTF-16 units, in bytes, before LF became CRLF, and
# before CRLF became LF.
_COUNTS: tuple[Callable[[str], int], ...] = (
    lambda text: len(text.encode("utf-16-le")) // 2,
    lambda text: len(text.encode()),
    lambda text: len(text) - text.count("\r\n"),
    lambda text: len(text) + text.count("\n") - text.count("\r\n"),
)


def as_written(context: str, text: str) -> str:
    """`text`, unless it is a number that a spreadsheet respelt, as 12 to 12.0 or 2.50 to 2.5."""
    if "." not in text or not _NUMBER.fullmatch(text):
        return text
    spellings = {n for n in _NUMBER.findall(context) if _value(n) == _value(text)}
    return spellings.pop() if len(spellings) == 1 else text


def _value(number: str) -> Decimal:
    return Decimal(number.replace(",", ""))


def place(context: str, text: str, start: int | None) -> Gold:
    """The answer `text` at its certain place in `context`, or with no start if it has none.

    Where the context differs in letter case or spacing, which scoring ignores, its words are taken.
    """
    if start is not None and context.startswith(text, start):
        return Gold(text, start)
    ends = _occurrences(context, re.escape(text))
    if not ends:
        ends = _occurrences(context, "(?i)" + r"\s+".join(map(re.escape, text.split())))
    # "25" inside "2025" is the answer only if the offset points there.
    starts = [at for at in ends if not (_cuts_word(context, at) or _cuts_word(context, ends[at]))]
    if start is not None:
        starts = _pointed(context, starts, start) or _pointed(context, list(ends), start) or starts
    if len(starts) != 1:
        return Gold(text, None)
    words = context[starts[0] : ends[starts[0]]]
    same = words.lower().split() == text.lower().split()
    return Gold(words, starts[0]) if same else Gold(text, None)


def _occurrences(context: str, pattern: str) -> dict[int, int]:
    """The start and end of each match, overlapping ones too."""
    search, ends, position = re.compile(pattern).search, {}, 0
    while match := search(context, position):
        ends[match.start()] = match.end()
        position = match.start() + 1
    return ends


def _cuts_word(context: str, at: int) -> bool:
    # Scripts without letter case often have no spaces either, so any place in them will do.
    return 0 < at < len(context) and all(
        c.isdigit() or c.islower() or c.isupper() for c in context[at - 1 : at + 1]
    )


def _pointed(context: str, starts: list[int], given: int) -> list[int]:
    """Those of `starts` that a wrong offset plainly means."""
    return _counted_otherwise(context, starts, given) or _clearly_nearest(starts, given)


def _counted_otherwise(context: str, starts: list[int], given: int) -> list[int]:
    found = set()
    for count in _COUNTS:
        counted = previous = 0
        for start in starts:
            counted += count(context[previous:start])
            previous = start
            if counted == given:
                found.add(start)
            if counted >= given:
                break
    return sorted(found)


def _clearly_nearest(starts: list[int], given: int) -> list[int]:
    distance = min((abs(start - given) for start in starts), default=NEAR + 1)
    rivals = [start for start in starts if abs(start - given) <= 3 * distance]
    return rivals if distance <= NEAR else []
