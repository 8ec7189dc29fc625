"""Headings in plain text. A heading is not quoted as an answer, so doubt leaves a paragraph."""

from quoth.documents import cues
from quoth.documents.plain.tables import GAP, is_rule
from quoth.documents.textlines import Line, block_of
from quoth.records import Block, Kind


class Underlines:
    """Underlined headings, as in reStructuredText: styles rank in the order of their first use."""

    def __init__(self) -> None:
        self._styles: dict[tuple[str, bool], int] = {}

    @property
    def count(self) -> int:
        return len(self._styles)

    def take_heading(self, chunk: list[Line]) -> tuple[Block | None, list[Line]]:
        """The heading that opens these lines, with its style's rank as level, and the rest."""
        is_overlined = is_rule(chunk[0].text)
        lines = chunk[is_overlined:]
        if len(lines) < 2 or is_rule(lines[0].text) or len(set(lines[1].text)) > 1:
            return None, chunk
        title, rule = lines[0].text, lines[1].text
        fits = abs(len(rule) - len(title)) <= 3 or (rule[0] in "=-" and title[-1] not in ".,")
        is_table = GAP.search(title) and len(lines) > 2 and GAP.search(lines[2].text)
        if not is_rule(rule) or not fits or is_table or len(title) > 160:
            return None, chunk
        rank = self._styles.setdefault((rule[0], is_overlined), self.count + 1)
        return block_of(lines[:1], Kind.HEADING, rank), lines[2:]


def stands_as_heading(
    lines: list[Line], after: list[Line], *, is_first: bool, is_alone: bool
) -> bool:
    """Whether lines with no underline head the lines `after` them.

    `is_alone` says that blank lines set them off on both sides.
    """
    if not after or len(lines) > 2 or lines[-1].end - lines[0].start > 300:
        return False
    title, below = " ".join(line.text for line in lines), after[0]
    is_prose = cues.opens_body(below.text)
    if cues.is_numbered_title(title):
        if is_alone and (cues.LABEL.match(title) or cues.depth(title) > 1):
            return len(lines) == 1 or title.endswith("?")
        # The items of a numbered list follow one another, and head nothing.
        depth, next_depth = cues.depth(title), cues.depth(below.text)
        is_item = 0 < next_depth <= depth or len(title.split()) > 10 or len(lines) > 1
        return not is_item and (is_prose or next_depth > depth or (is_alone and len(after) > 1))
    if all(cues.is_bare_title(line.text) for line in lines):
        is_shouted = below.text.isupper() and not is_alone
        return not is_shouted and is_prose
    if not is_alone or len(lines) > 1 or len(title) > 60 or is_first:
        return False
    is_centred = lines[0].indent > 8 and abs(2 * lines[0].indent + len(title) - 72) <= 10
    is_outdented = lines[0].indent == 0 and below.indent >= 4
    is_name = title[0].isupper() and title[-1].isalnum() and ": " not in title
    return is_name and is_prose and (is_centred or (is_outdented and len(title.split()) <= 4))
