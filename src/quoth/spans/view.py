"""The clean view: text as a model should read it, with each character's place in the original."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

type Offsets = NDArray[np.int64]

# A stretch that the view rewrites. Each branch is possessive, so the search is linear.
_IRREGULAR = regex.compile(
    r"""
      (?P<wrap> (?<=[\p{L}\p{M}\d]) [-\u2010\u00ad] [ \t]*+ (?:\r\n?|\n) [ \t]*+ (?=[\p{L}\d]) )
    | (?P<space> [\s\p{Cc}] [\s\p{Cc}\p{Cf}]*+ (?<!(?<![\s\p{Cc}\p{Cf}])[ ]) )
    | (?P<hidden> [\p{Cf}\ufffe\uffff]++ )
    | (?P<marked> [^\s\p{C}]? [\p{M}\u1160-\u11ff]++ | [\ufb00-\ufb06] | \p{NFC_QC=N} )
    """,
    regex.VERBOSE,
)
# One for one, so offsets stand. Readers know straight quotes best; tokenizers refuse surrogates.
_PLAIN = str.maketrans("‘’“”\u2010\u2011", "''\"\"--") | dict.fromkeys(
    range(0xD800, 0xE000), 0xFFFD
)


class Piece(NamedTuple):
    """A stretch of the original text. No answer runs from one piece into another."""

    start: int
    end: int
    quotable: bool = True
    label: str = ""
    """Read before the piece, as a table cell is after its column's name."""
    joint: str = ". "
    """Read before it, after a word. Readers have seen few line breaks, so a stop stands for one."""


@dataclass(frozen=True, eq=False)
class View:
    """Clean text. Character `i` stands for `original[starts[i]:ends[i]]`."""

    text: str
    starts: Offsets
    ends: Offsets
    pieces: Offsets
    """Which piece each character is in; -1 where it cannot be quoted."""
    tokens: dict[object, Any] = field(default_factory=dict, repr=False)
    """Each tokeniser's result, kept so that a passage is tokenised once."""


def _rewrite(match: regex.Match[str]) -> str:
    found = match[0]
    if match.lastgroup == "wrap":
        before, after = match.string[match.start() - 1], match.string[match.end()]
        return "" if found[0] == "\u00ad" or (after.islower() and not before.isdigit()) else "-"
    if match.lastgroup == "marked":
        return unicodedata.normalize("NFKC" if "\ufb00" <= found <= "\ufb06" else "NFC", found)
    return " " if match.lastgroup == "space" else ""


def _clean(text: str) -> tuple[str, Offsets, Offsets]:
    if text.isascii() and text.isprintable() and "  " not in text:
        clean, starts = text, np.arange(len(text))
        ends = starts + 1
    else:
        parts: list[str] = []
        start_list: list[int] = []
        end_list: list[int] = []
        done = 0
        for match in [*_IRREGULAR.finditer(text), None]:
            start, end = match.span() if match else (len(text), len(text))
            new = _rewrite(match) if match else ""
            parts += text[done:start], new
            start_list += [*range(done, start), *[start] * len(new)]
            end_list += [
                *range(done + 1, start + 1),
                *[start + 1 if new == "-" else end] * len(new),
            ]
            done = end
        clean = "".join(parts).translate(_PLAIN)
        starts, ends = np.array(start_list, np.int64), np.array(end_list, np.int64)
    kept = slice(len(clean) - len(clean.lstrip()), len(clean.rstrip()))
    return clean[kept], starts[kept], ends[kept]


def clean(text: str) -> str:
    """`text` in NFC on one line, with no invisible characters and line-end hyphens joined."""
    return _clean(text)[0]


def make_view(text: str, pieces: Iterable[Piece], lead: str = "") -> View:
    """The view of some pieces of `text`, after a `lead` (such as a heading) that is only read."""
    parts: list[tuple[str, Offsets, Offsets, int]] = []

    def add_filler(filler: str) -> None:
        nowhere = np.zeros(len(filler), np.int64)
        parts.append((filler, nowhere, nowhere, -1))

    add_filler(previous := clean(lead))
    for number, piece in enumerate(pieces):
        part, starts, ends = _clean(text[piece.start : piece.end])
        if not part:
            continue
        if previous:
            add_filler(piece.joint if previous[-1].isalnum() else " ")
        if piece.label:
            add_filler(f"{clean(piece.label)}: ")
        parts.append(
            (part, starts + piece.start, ends + piece.start, number if piece.quotable else -1)
        )
        previous = part
    texts, all_starts, all_ends, numbers = zip(*parts, strict=True)
    return View(
        "".join(texts),
        np.concatenate(all_starts),
        np.concatenate(all_ends),
        np.repeat(numbers, [len(part) for part in texts]),
    )
