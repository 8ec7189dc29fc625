"""What is measured about a candidate answer, for its confidence and for whether to give it.

Nothing here counts passages or matches, so repeating a passage changes none of it.
"""

from math import log

import regex

from quoth.models.confidence import Evidence
from quoth.search.candidates import Candidate
from quoth.search.finding import Search
from quoth.search.terms import term, words
from quoth.spans.questions import is_open_ended, wants_block

RELEVANT, UNRELATED = 6.0, -3.0
"""The re-ranker's logits above which a passage is plainly on the question, and below which not."""

DOUBTS = (
    "searched",
    "searched_lead",
    "searched_spread",
    "searched_length",
    "irrelevance",
    "unrelated",
    "hollow",
    "unknown",
    "wrong_number",
    "no_figure",
)
"""Measured only in a search. They may only lower the confidence, since repeating a short text
enough times turns reading it into a search."""

ALWAYS_SEARCHED = ("open_ended", "varied", "varied_margin", "varied_question_length")
"""These cannot come of repeating a short text, so they may raise the confidence too."""

_CLEAR = 8.0
"""The margin above which near misses become rare."""
_USUAL_WORDS = 9
"""Data sets have few questions shorter than this and people type many, so those count as usual."""
_SENTENCE = 160
"""In characters."""
_STOPS = regex.compile(r"[.!?]")
_NEGATION = regex.compile(r"\b(not|never|no|neither|least)\b|n't\b", regex.IGNORECASE)
# After a name, as in "World War I", that letter is a number.
_PERSONAL = regex.compile(r" (?:(?<!\w \p{Lu}\p{L}+ )I|i|[Mm]y|me|[Yy]our?)[ ']")


def _style(text: str) -> dict[str, float]:
    """Two kinds of text that readers doubt unduly, each from 0 to 1.

    One often says "I" or "you". The other is a sentence or two, where they learnt on paragraphs.
    """
    distinct = "".join({f" {part.strip()} " for part in _STOPS.split(text)})
    return {
        "informal": min(len(_PERSONAL.findall(distinct)) * 200 / len(distinct), 1.0),
        "brief": min(max(2 - len(distinct) / _SENTENCE, 0.0), 1.0),
    }


def measure(search: Search, candidate: Candidate) -> Evidence:
    """The evidence for one candidate."""
    library, span, relevance = search.library, candidate.span, candidate.relevance
    missing = search.missing_terms(candidate.passage)
    length = search.question.count(" ") + 1
    evidence = {
        "bias": 1.0,
        "margin": span.margin,
        "lead": max(span.margin, 0.0),
        "clear_lead": max(span.margin - _CLEAR, 0.0),
        "log_share": log(max(span.share, 1e-6)),
        "log_length": log(span.tokens),
        "log_question_length": log(max(length, _USUAL_WORDS)),
        "negated": float(bool(_NEGATION.search(search.question))),
        "missing": len(missing) / max(len(search.terms), 1),
    }
    if relevance is None:
        return evidence | _style(library.view(candidate.passage).text)
    numbers = {term(word) for word in words(search.question) if word[0].isdigit()}
    open_ended, varied = is_open_ended(search.question), float(library.bm25.is_varied)
    return evidence | {
        "searched": 1.0,
        "searched_lead": evidence["lead"],
        "searched_margin": span.margin,
        "searched_spread": min(-evidence["log_share"], 2.0),
        "searched_length": evidence["log_length"],
        "searched_clear_lead": evidence["clear_lead"],
        "searched_missing": evidence["missing"],
        "searched_question_length": evidence["log_question_length"],
        "irrelevance": max(RELEVANT - relevance, 0.0),
        "unrelated": max(UNRELATED - relevance, 0.0),
        "hollow": float(candidate.hollow and not open_ended),
        "unknown": float(any(not len(library.bm25.holders(each)) for each in missing)),
        "wrong_number": float(bool(missing & numbers)),
        "no_figure": float(candidate.no_figure),
        "block": float(wants_block(search.question)),
        "open_ended": float(open_ended),
        "varied": varied,
        "varied_margin": varied * span.margin,
        "varied_question_length": varied * log(length),
    }
