"""Rules and tables drawn with characters."""

import re
from itertools import groupby

from quoth.documents.cues import BULLET, ENUMERATOR
from quoth.documents.textlines import Line, block_of
from quoth.records import Block, Kind

GAP = re.compile(r"(?<=\S)(?:\s{3,}+|\s?\t\s*+|(?<![.:?!])  )(?=\S)")
"""The space between two cells. Two spaces after a full stop are a typist's habit."""
_RULE = re.compile(r"[-=~^*#_+|:\s\u2500-\u257f]{3,}+|\"{3,}+|'{3,}+|`{3,}+")
_BARS = "|│┃║"


def is_rule(text: str) -> bool:
    """Whether a line is an underline, a border or a separator."""
    return _RULE.fullmatch(text) is not None


def table_rows(chunk: list[Line]) -> list[Block]:
    """One block for each row, if all these lines are a table."""
    lines = [line for line in chunk if not is_rule(line.text)]
    if len(lines) < 2:
        return []
    if not all(line.text[0] in _BARS or " | " in line.text for line in lines) and not _aligned(
        lines
    ):
        return []
    bands = [list(run) for rule, run in groupby(chunk, key=_is_border) if not rule]
    # With a border under every row, a row may have many lines.
    rows = bands if len(bands) > 2 else [[line] for line in lines]
    has_header = len(bands) > 1 and rows[0] == bands[0]
    return [
        block_of(row, Kind.TABLE_HEADER if has_header and at == 0 else Kind.TABLE_ROW)
        for at, row in enumerate(rows)
    ]


def _is_border(line: Line) -> bool:
    return is_rule(line.text) and bool(line.text.strip(_BARS + " "))


def _aligned(lines: list[Line]) -> bool:
    """Whether every line has tabs, or has a gap at one and the same column."""
    if BULLET.match(lines[0].text) or ENUMERATOR.match(lines[0].text):
        return False
    if all("\t" in line.text for line in lines):
        return True
    shared: set[int] | None = None
    for line in lines:
        gaps = {line.indent + at for gap in GAP.finditer(line.text) for at in range(*gap.span())}
        shared = gaps if shared is None else shared & gaps
        if not shared:
            return False
    # Justified prose has stray double spaces, and two lines may share one by chance.
    return len(lines) > 2 or all("   " in line.text for line in lines)
