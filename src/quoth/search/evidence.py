"""What is measured about a candidate answer, for its confidence and for whether to give it.

Nothing here counts passages or matches, so repeating a passage changes none of it.
"""

from math import log

from quoth.models.confidence import Evidence
from quoth.spans.decoding import Span

RELEVANT, UNRELATED = 6.0, -4.0
"""The re-ranker's logits above which a passage is plainly on the question, and below which it is not."""


def measure(span: Span, relevance: float | None, wants_block: bool) -> Evidence:
    """The evidence for a span. `relevance` is None for a text that is short enough to read whole."""
    evidence = {
        "bias": 1.0,
        "margin": span.margin,
        "lead": max(span.margin, 0.0),
        "log_share": log(max(span.share, 1e-6)),
        "log_length": log(span.tokens),
        "block": float(wants_block),
    }
    if relevance is not None:
        evidence |= {
            "searched": 1.0,
            "irrelevance": max(RELEVANT - relevance, 0.0),
            "unrelated": max(UNRELATED - relevance, 0.0),
        }
    return evidence
