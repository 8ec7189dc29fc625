"""Where an answer may start and end: never inside a word or a number, nor before an accent."""

from functools import lru_cache

import numpy as np
import regex

from quoth.spans.view import Offsets

_OTHER, _SEPARATOR, _UNDERSCORE, _LETTER, _DIGIT, _MARK = range(6)
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}\u30fc"
_CLASSES = regex.compile(rf"([.,])|(_)|((?![{_UNSPACED}])[\p{{L}}\p{{Nl}}\p{{No}}])|(\d)|(\p{{M}})")
# Not every pictograph: "©" and "™" are words' own.
_EMOJI = r"(?:\p{Emoji_Presentation}|\p{Extended_Pictographic}\ufe0f)[\p{M}\u200d\s\p{Cc}]*+"
_DECORATED = regex.compile(rf"(?:{_EMOJI})*+(.*?)[\s\p{{Cc}}]*+(?:{_EMOJI})*+", regex.DOTALL)
_HAS_EMOJI = regex.compile(_EMOJI)


def without_emoji(text: str, start: int, end: int) -> tuple[int, int]:
    """A span of words, less the emoji at its edges, which readers take for parts of them."""
    if not _HAS_EMOJI.search(text, start, end):
        return start, end
    inner = _DECORATED.fullmatch(text, start, end)
    return inner.span(1) if inner and any(map(str.isalnum, inner[1])) else (start, end)


@lru_cache(maxsize=1 << 16)
def _class(code: int) -> int:
    match = _CLASSES.match(chr(code))
    return (match and match.lastindex) or _OTHER


_ASCII = np.array([_class(code) for code in range(128)], np.int8)


def word_edges(text: str) -> Offsets:
    """The offsets at which `text` may be cut, in order, with 0 and its length."""
    codes = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    classes = _ASCII.take(codes, mode="clip")
    if not text.isascii():
        wide = codes > 127
        classes[wide] = [_class(code) for code in codes[wide].tolist()]
    inside = classes >= _LETTER
    digit = classes == _DIGIT
    inside[1:-1] |= (classes[1:-1] == _SEPARATOR) & digit[:-2] & digit[2:]
    inside[1:-1] |= (classes[1:-1] == _UNDERSCORE) & inside[:-2] & inside[2:]
    cut = np.ones(len(text) + 1, bool)
    cut[1:-1] = ~(inside[:-1] & inside[1:]) & (classes[1:] != _MARK)
    return cut.nonzero()[0]
