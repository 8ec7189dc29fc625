"""Cutting a passage into overlapping windows. Training and inference both use this."""

from dataclasses import dataclass
from math import ceil

from quoth.errors import InputError
from quoth.spans.tokens import Tokeniser, Tokens
from quoth.spans.view import Offsets


@dataclass(frozen=True, slots=True)
class Limits:
    """Lengths, in tokens."""

    window: int = 384
    answer: int = 64
    positions: int = 512
    """The most that the model can take. A window grows towards this for a long question."""


@dataclass(frozen=True, slots=True)
class Window:
    """One model input, which holds the passage's tokens `first:last` from position `offset`."""

    ids: Offsets
    types: Offsets
    offset: int
    first: int
    last: int
    null: int = 0
    """The position that stands for "no answer"."""


def passage_room(tokeniser: Tokeniser, question_length: int, limits: Limits) -> tuple[int, int]:
    """How many passage tokens fit beside a question, and by how many windows overlap."""
    overlap = min(limits.answer, limits.positions // 4)  # only toy models have so few positions
    taken = question_length + tokeniser.special_count
    longest = limits.positions - tokeniser.special_count - 2 * overlap
    if question_length > longest:
        raise InputError(
            f"The question is too long: {question_length} tokens, where this model takes "
            f"{longest}. Shorten it."
        )
    return max(min(limits.window, limits.positions) - taken, 2 * overlap), overlap


def cut_windows(
    tokeniser: Tokeniser, question: Offsets, passage: Tokens, limits: Limits
) -> list[Window]:
    """As few windows of even length as cover the passage; any answer lies whole in one of them."""
    room, overlap = passage_room(tokeniser, len(question), limits)
    length = len(passage.ids)
    if not length:
        return []
    count = max(1, ceil((length - overlap) / (room - overlap)))
    step = ceil((length - overlap) / count)
    windows = []
    for number in range(count):
        first, last = number * step, min((number + 1) * step + overlap, length)
        ids, types, offset = tokeniser.join(question, passage.ids[first:last])
        windows.append(Window(ids, types, offset, first, last, tokeniser.null_position))
    return windows


def label_window(window: Window, passage: Tokens, start: int, end: int) -> tuple[int, int] | None:
    """The first and last position of `original[start:end]`, if the window has it all."""
    inside = (passage.ends > start) & (passage.starts < end) & (passage.pieces >= 0)
    covering = inside.nonzero()[0]
    if not len(covering) or covering[0] < window.first or covering[-1] >= window.last:
        return None
    shift = window.offset - window.first
    return int(covering[0]) + shift, int(covering[-1]) + shift
