"""Sentence boundaries."""

import re
from collections.abc import Iterator

from sentencex import get_sentence_boundaries

_STRETCH = 8000
"""Characters split at a time, so that an unclosed bracket or quote cannot swallow a document."""
# One for one, so offsets stand: a block's line ends are wraps, and surrogates cannot be encoded.
_NOT_TEXT = re.compile(r"[\r\n\ud800-\udfff]")


def sentences(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The sentences of `text[start:end]`, with no space at their edges."""
    opened = start
    while start < end:
        stop = min(start + _STRETCH, end)
        found = get_sentence_boundaries("en", _NOT_TEXT.sub(" ", text[start:stop]))
        cuts = [start + boundary["end_index"] for boundary in found[:-1]]
        for cut in [*cuts, end] if stop == end else cuts:
            sentence = text[opened:cut]
            if cut < end and text[cut - 1].isalnum() and text[cut].isalnum():
                continue
            if sentence.strip():
                yield cut - len(sentence.lstrip()), opened + len(sentence.rstrip())
            opened = cut
        start = opened if opened > start and stop < end else stop
