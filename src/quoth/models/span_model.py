"""The seam: a question and a passage in, spans scored against "no answer" out."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from heapq import merge
from itertools import chain, islice

from quoth.models.encoders import (
    Encoder,
    open_encoder,
    open_span_encoder,
    open_tokeniser,
    position_count,
)
from quoth.models.folder import ModelFiles
from quoth.records import Options
from quoth.spans.decoding import Span, decode
from quoth.spans.tokens import Tokeniser
from quoth.spans.view import Offsets, View
from quoth.spans.windows import Limits, Window, cut_windows, passage_room


@dataclass(frozen=True)
class SpanModel:
    """Any reader: one encoder, an average of two, one with a classifier, or BiDAF."""

    tokeniser: Tokeniser
    encoder: Encoder
    limits: Limits
    classifier: Encoder | None = None

    def encode_question(self, question: str) -> Offsets:
        """The question's ids. Raises InputError if they leave no room for a passage."""
        ids = self.tokeniser.ids(question)
        passage_room(self.tokeniser, len(ids), self.limits)
        return ids

    def read(self, question: Offsets, passage: View) -> Iterator[Span]:
        """The passage's spans, best first. The model runs now; spans are decoded on demand."""
        tokens = self.tokeniser.tokens(passage)
        found = []
        for window in cut_windows(self.tokeniser, question, tokens, self.limits):
            logits = self.encoder.logits(window.ids, window.types)
            spans = decode(logits, window, tokens, self.limits.answer)
            found.append(_overrule(spans, self.classifier, window) if self.classifier else spans)
        return found[0] if len(found) == 1 else merge(*found, key=lambda span: -span.margin)


def _overrule(spans: Iterator[Span], classifier: Encoder, window: Window) -> Iterator[Span]:
    """The paper's ensemble: the span model says which span, and the classifier says whether."""
    possible, impossible = classifier.logits(window.ids, window.types)[0]
    best = list(islice(spans, 1))
    shift = float(possible - impossible) - best[0].margin if best else 0.0
    return (replace(span, margin=span.margin + shift) for span in chain(best, spans))


def limits_of(files: ModelFiles) -> Limits:
    """The lengths that a model reads and answers with."""
    return Limits(
        files.settings.window, files.settings.longest_answer, position_count(files.folder)
    )


def open_model(files: ModelFiles, options: Options) -> SpanModel:
    """Load a model, ready to read."""
    encoder = open_span_encoder(files, options)
    return SpanModel(
        open_tokeniser(files.folder),
        encoder,
        limits_of(files),
        open_encoder(files.classifier, "classify", options) if files.classifier else None,
    )
