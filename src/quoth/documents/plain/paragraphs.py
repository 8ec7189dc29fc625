"""Paragraphs, list items and code among lines that no blank line parts."""

import re

from quoth.documents import cues
from quoth.documents.textlines import Line
from quoth.records import Kind

_ENDED = re.compile(r"[.!?:;][\"”’')]?$")
_FIELD = re.compile(r"[A-Z][\w /-]{0,30}:\s+\S")
_WORD = re.compile(r"[\"“'(*]*[^\W\d_]+(?:['’-][^\W\d_]+)*[\"”')*]*[.,;:!?]?[\"”')]*")
_PROMPT = ("$ ", "#!", ">>> ", "% ", "# ", "sudo ")
_WIDEST_WRAP = 140
"""Nobody wraps text wider than this, so such a line that ends a sentence ends its paragraph."""


def split_paragraphs(lines: list[Line]) -> list[tuple[Kind, list[Line]]]:
    """Cut the lines where a line end is more than a wrap."""
    width = max(line.indent + len(line.text) for line in lines)
    parts: list[tuple[Kind, list[Line]]] = []
    for line in lines:
        is_item = bool(cues.BULLET.match(line.text) or cues.ENUMERATOR.match(line.text))
        if parts and not _breaks(*parts[-1], line, width, is_item=is_item):
            parts[-1][1].append(line)
        else:
            parts.append((Kind.LIST_ITEM if is_item else Kind.PARAGRAPH, [line]))
    return parts


def _breaks(kind: Kind, above: list[Line], line: Line, width: int, *, is_item: bool) -> bool:
    last = above[-1]
    is_ended = bool(_ENDED.search(last.text[-2:]))
    # Wrapping fills a line for as long as the next word fits.
    is_short = last.indent + len(last.text) + len(line.text.partition(" ")[0]) < 0.7 * width
    if is_item:
        is_sibling = kind is Kind.LIST_ITEM and (line.indent <= above[0].indent or len(above) == 1)
        is_introduced = is_ended or last.text.endswith((",", " and", " or"))
        return is_sibling or is_introduced or is_short or line.text[0] == "•" or width < 40
    if line.text[0].islower():
        return False
    if is_ended and (cues.is_numbered_title(line.text) or cues.run_in_title(line.text)):
        return True
    if _FIELD.match(line.text) and _FIELD.match(above[0].text):
        return True
    if is_ended:
        opens_section = cues.is_bare_title(line.text) and not last.text.isupper()
        return is_short or opens_section or len(last.text) > _WIDEST_WRAP
    is_title = cues.is_numbered_title(last.text) or cues.is_bare_title(last.text)
    is_centred = last.indent > 8
    is_set_off = is_short or (width < 50 and line.text.endswith("."))
    return len(above) == 1 and is_title and is_set_off and not is_centred


def is_code(lines: list[Line], introduction: Line) -> bool:
    """Whether lines are a listing: indented beyond the paragraph before them, and not prose."""
    first = lines[0]
    if first.text.startswith("$ "):
        return True
    if first.indent < introduction.indent + 2 or cues.BULLET.match(first.text):
        return False
    if introduction.text.endswith("::") or first.text.startswith(_PROMPT):
        return True
    if cues.ENUMERATOR.match(first.text) or cues.NUMBER.match(first.text):
        return False
    tokens = [token for line in lines[:20] for token in line.text[:400].split()]
    words = sum(bool(_WORD.fullmatch(token)) for token in tokens)
    if introduction.text.endswith(":") and len(tokens) < 12 and first.text[0].islower():
        return lines[-1].text[-1] not in ".,"
    return words < 0.55 * len(tokens)
