"""Questions made into the windows that inference reads, each with its answer's positions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from quoth.errors import InputError
from quoth.progress import track
from quoth.records import Example
from quoth.search.library import Library
from quoth.search.loading import Source, as_library
from quoth.search.passages import Passage
from quoth.search.ranking import rank
from quoth.search.terms import key_terms
from quoth.search.views import passage_view
from quoth.spans.questions import tidy
from quoth.spans.tokens import Tokeniser, Tokens
from quoth.spans.windows import Limits, Window, cut_windows, label_window, passage_room

EMPTY_WINDOWS = 2
"""The windows without an answer that a question keeps, or one fewer beside those that have it.
They are the best ranked, which mislead most."""


@dataclass(frozen=True, slots=True)
class Labelled:
    """A window, and the positions of its answer's first and last token; 0 and 0 if it has none."""

    example: Example
    window: Window
    passage: Tokens
    start: int = 0
    end: int = 0


def _positions(example: Example, window: Window, passage: Tokens) -> tuple[int, int] | None:
    """Where the window holds a whole gold answer, if it does."""
    for gold in example.answers or ():
        if gold.start is None:
            continue
        end = gold.start + len(gold.text)
        if found := label_window(window, passage, gold.start, end):
            first, last = (position - window.offset + window.first for position in found)
            # The gold may run out of this passage, or into a section number.
            missed = (
                example.context[gold.start : passage.starts[first]]
                + example.context[passage.ends[last] : end]
            )
            if not any(character.isalnum() for character in missed):
                return found
    return None


class Labeller:
    """Cuts and labels windows for one model."""

    def __init__(self, tokeniser: Tokeniser, limits: Limits, longest_question: int | None) -> None:
        self._tokeniser, self._limits, self._longest = tokeniser, limits, longest_question
        self._library = lru_cache(maxsize=256)(self._parse)

    @staticmethod
    def _parse(context: Source) -> tuple[Library, list[Passage]]:
        library = as_library(context)
        return library, [library.passage(n)[1] for n in range(library.passage_count)]

    def label(self, example: Example) -> list[Labelled]:
        """The question's windows; none if it has an answer that no window can hold."""
        library, passages = self._library(example.source)
        question = tidy(example.question)
        asked, ids = key_terms(question), self._tokeniser.ids(question)[: self._longest]

        def windows(passage: Tokens) -> Iterator[Labelled]:
            for window in cut_windows(self._tokeniser, ids, passage, self._limits):
                yield Labelled(
                    example, window, passage, *_positions(example, window, passage) or ()
                )

        def of(number: int) -> Iterator[Labelled]:
            return windows(self._tokeniser.tokens(library.view(number, asked)))

        spans = [
            (g.start, g.start + len(g.text)) for g in example.answers or () if g.start is not None
        ]
        touched = [
            [n for n, passage in enumerate(passages) if passage.start < end and start < passage.end]
            for start, end in spans
        ]
        holders = sorted({number for numbers in touched for number in numbers})
        found = [row for number in holders for row in of(number) if row.start]
        if not found and touched and len(touched[0]) > 1:
            # An answer that runs across passages is learnt from them joined.
            joined = passages[touched[0][0]]._replace(end=passages[touched[0][-1]].end)
            tokens = self._tokeniser.tokens(passage_view(library[0], joined))
            found = [row for row in windows(tokens) if row.start]
        if example.answers and not found:
            return []

        order = [0] if len(passages) == 1 else (number for number, _ in rank(question, library))
        empty = (row for n in order for row in of(n) if not row.start and not _may_answer(row))
        return found + list(islice(empty, EMPTY_WINDOWS - bool(found)))

    def can_ask(self, example: Example) -> bool:
        """Whether a reader would take the question."""
        try:
            length = len(self._tokeniser.ids(tidy(example.question)))
            passage_room(self._tokeniser, length, self._limits)
        except InputError:
            return False
        return True

    def label_all(self, examples: Sequence[Example]) -> tuple[list[Labelled], dict[str, str]]:
        """All windows, and by id why each question that gave none did not."""
        rows: list[Labelled] = []
        left_out = {}
        by_context = sorted(examples, key=lambda example: example.context)
        for example in track(by_context, "Cutting windows", len(examples)):
            try:
                own = self.label(example)
            except InputError as error:
                left_out[example.id] = str(error)
                continue
            if not own:
                left_out[example.id] = "Its context has no text, or its answer fits no window."
            rows += own
        return rows, left_out


def _may_answer(row: Labelled) -> bool:
    """Whether the answer's words are here too, where a label of "no answer" could be false."""
    held = slice(row.window.first, row.window.last)
    quotable = row.passage.pieces[held] >= 0
    if not quotable.any():
        return False
    start, end = row.passage.starts[held][quotable][0], row.passage.ends[held][quotable][-1]
    return any(gold.text in row.example.context[start:end] for gold in row.example.answers or ())
