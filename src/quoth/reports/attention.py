"""The attention view: lines from each token to the tokens that it attends to."""

from base64 import b64encode
from math import isqrt
from pathlib import Path

import numpy as np

from quoth.errors import InputError, ModelError, require_extra, warn
from quoth.models.catalogue import checkpoint_folder
from quoth.models.encoders import open_tokeniser, position_count
from quoth.models.folder import open_folder
from quoth.reports.page import check_page_path, write_page
from quoth.spans.edges import word_edges
from quoth.spans.questions import tidy
from quoth.spans.tokens import Tokeniser

MOST_WEIGHTS = 6_000_000
"""Layers × heads × tokens². Each takes 16 bits, in base 64, so a page stays within about 16 MB."""
_FULL = 2**16 - 1


def write_attention(question: str, text: str, out: Path, model: str = "default") -> None:
    """Write the page. Of a text too long for it, the start is shown, with a warning."""
    check_page_path(out)
    tidy(question)  # only to refuse a bad one: the model is given the words as they were typed
    if not text.strip():
        raise InputError("The text is empty. Give the passage that the question is about.")
    # Bytes of a command line that are not Unicode arrive as surrogates, which tokenizers refuse.
    question, text = (part.encode(errors="replace").decode() for part in (question, text))
    require_extra("train", "The attention view", "torch", "transformers")
    folder = _encoder_folder(model)
    from quoth.networks.attention import AttentionProbe

    probe, tokeniser = AttentionProbe(folder), open_tokeniser(folder)
    most = min(position_count(folder), isqrt(MOST_WEIGHTS // (probe.layers * probe.heads)))
    asked, read = tokeniser.ids(question), tokeniser.ids(text)
    room = most - tokeniser.special_count - len(asked)
    if room < 1:
        raise InputError(
            f"The question is too long: {len(asked):,} tokens, where this model's page holds "
            f"{most} with the text. Shorten it."
        )
    cut = ""
    if len(read) > room:
        cut = (
            f"Only the first {room} of the text's {len(read):,} tokens were read, since this "
            f"model's page holds {most} in all. To see a later part, give that part as the text."
        )
        warn(cut)
    ids, types, _ = tokeniser.join(asked, read[:room])

    # Joining ids that no vocabulary has shows where the model's frame puts each part.
    parts = tokeniser.join(np.full(len(asked), -1), np.full(len(read[:room]), -2))[0].tolist()
    labels = {-1: iter(_labels(tokeniser, question)), -2: iter(_labels(tokeniser, text))}
    tokens = [
        [next(labels[part]), "question" if part == -1 else "text"]
        if part in labels
        else [tokeniser.tokenizer.id_to_token(part), "special"]
        for part in parts
    ]
    weights = np.rint(probe.weights(ids, types) * _FULL).astype("<u2")
    layers = [b64encode(layer.tobytes()).decode() for layer in weights]
    write_page(
        "attention.html",
        out,
        question=question,
        model=model,
        cut=cut,
        data={"tokens": tokens, "heads": weights.shape[1], "full": _FULL, "layers": layers},
    )


def _encoder_folder(model: str) -> Path:
    folder = checkpoint_folder(model)
    settings = open_folder(folder, model).settings
    if settings.architecture == "bidaf":
        raise ModelError(f"{model} is BiDAF, which has no layers of heads. Name a Transformer.")
    if settings.pruned:
        warn(f"{model} is pruned. The page shows its attention before pruning.")
    return folder


def _labels(tokeniser: Tokeniser, text: str) -> list[str]:
    """Each token in the text's own characters, which byte-level vocabularies would garble."""
    edges = set(word_edges(text).tolist())
    return [
        ("" if start in edges else "…") + (text[start:end].strip() or "␣")
        for start, end in tokeniser.tokenizer.encode(text, add_special_tokens=False).offsets
    ]
