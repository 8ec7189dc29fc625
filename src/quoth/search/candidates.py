"""Candidate answers: spans, scored with what the search knows of their passages."""

from dataclasses import dataclass, replace

from quoth.records import Document, Kind
from quoth.search.passages import block_at
from quoth.search.tables import asked_cell
from quoth.search.terms import key_terms, only_repeats
from quoth.spans.decoding import Span
from quoth.spans.figures import lacks_figure
from quoth.spans.questions import wants_block

_HOLLOW_PENALTY, _NO_FIGURE_PENALTY = 8.0, 8.0
_BLOCK_WEIGHT = 0.3
"""What a span's margin counts for where the answer is a whole block."""


@dataclass(frozen=True, slots=True)
class Candidate:
    """A span, and the passage that it is in."""

    passage: int
    span: Span
    score: float
    relevance: float | None = None
    """None where the passage was not rated."""
    hollow: bool = False
    """It only repeats the question, or is a heading with no figure in it."""
    no_figure: bool = False
    """The question asks for a number or a date, and this is neither."""


def margin_weight(question: str) -> float:
    """What a span's margin counts for in its score."""
    return _BLOCK_WEIGHT if wants_block(question) else 1.0


def appraise(question: str, document: Document, found: Candidate) -> Candidate:
    """Finish a candidate that has only its passage's score, by the place and words of its span."""
    asked, span = key_terms(question), found.span
    if cell := asked_cell(document, span.start, asked):
        span = replace(span, start=cell[0], end=cell[1])
    text = document.text[span.start : span.end]
    repeats = only_repeats(text, question) and " or " not in question
    in_heading = document.blocks[block_at(document, span.start)].kind == Kind.HEADING
    hollow = repeats or (in_heading and not any(map(str.isdigit, text)))
    no_figure = lacks_figure(question, text)
    penalty = _HOLLOW_PENALTY * hollow + _NO_FIGURE_PENALTY * no_figure
    score = found.score + margin_weight(question) * (span.margin - penalty)
    return replace(found, span=span, score=score, hollow=hollow, no_figure=no_figure)
