"""The cross-encoder that says how relevant a passage is to a question."""

import threading
from dataclasses import replace

from quoth.errors import ModelError, warn
from quoth.models.catalogue import RERANKER, checkpoint_folder
from quoth.models.encoders import Encoder, open_encoder, open_tokeniser
from quoth.records import Options
from quoth.spans.tokens import Tokeniser
from quoth.spans.view import View
from quoth.spans.windows import Limits, cut_windows

_QUESTION_TOKENS = 128
"""It was trained on short queries, so only the end of a longer question is shown to it."""


class Reranker:
    """Loaded when first needed, which a short text never does."""

    def __init__(self, options: Options) -> None:
        self._options = replace(options, device="cpu")
        self._parts: tuple[Tokeniser, Encoder] | None = None
        self._tried = False
        self._lock = threading.Lock()

    def available(self) -> bool:
        """Load the model, or warn once that it cannot be had."""
        with self._lock:
            if not self._tried:
                try:
                    folder = checkpoint_folder(RERANKER)
                    self._parts = (
                        open_tokeniser(folder),
                        open_encoder(folder, "classify", self._options),
                    )
                except ModelError as error:
                    warn(f"Passages are ranked by their words alone. {error}")
                self._tried = True
        return self._parts is not None

    def relevance(self, question: str, passage: View) -> float:
        """A logit: about -11 for an unrelated passage, and above 0 for one that answers."""
        assert self._parts, "call available() first"
        tokeniser, encoder = self._parts
        ids = tokeniser.ids(question)[-_QUESTION_TOKENS:]
        windows = cut_windows(tokeniser, ids, tokeniser.tokens(passage), Limits(window=512))
        return max((float(encoder.logits(w.ids, w.types)[0, 0]) for w in windows), default=-11.0)
