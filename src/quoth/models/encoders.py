"""Opens a folder's network on the right back end: our graph, or torch where that cannot serve."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from quoth.errors import ModelError, require_extra
from quoth.graph.checkpoint import Head, read_config, weight_files
from quoth.graph.families import family_of
from quoth.graph.runtime import Graph
from quoth.models.folder import ModelFiles
from quoth.records import Options
from quoth.spans.decoding import Logits
from quoth.spans.tokens import Tokeniser, has_tokenizer, read_tokenizer
from quoth.spans.view import Offsets


class Encoder(Protocol):
    """A network with its head, over one window."""

    def logits(self, ids: Offsets, types: Offsets) -> Logits:
        """Start and end logits as (tokens, 2), or class logits as (1, classes)."""


@dataclass(frozen=True)
class Average:
    """Two encoders that share a vocabulary. The first, which is the stronger, counts double."""

    first: Encoder
    second: Encoder

    def logits(self, ids: Offsets, types: Offsets) -> Logits:
        return (2 * self.first.logits(ids, types) + self.second.logits(ids, types)) / 3


def open_encoder(
    folder: Path, head: Head, options: Options, pruning: Path | None = None, haste: float = 0.0
) -> Encoder:
    """The network of one Transformers checkpoint."""
    config = read_config(folder)
    if not weight_files(folder) and not any(folder.glob("pytorch_model*.bin")):
        raise ModelError(f"The model in {folder} is incomplete: it has no model.safetensors.")
    if options.device != "cpu":
        purpose = f"The device '{options.device}'"
    elif not family_of(config):
        purpose = f"This model's architecture ({config.get('model_type')})"
    elif not weight_files(folder):
        purpose = "A model with no model.safetensors"
    else:
        return Graph(folder, head, open_tokeniser, options, pruning, haste)
    if pruning:
        raise ModelError(f"A pruned model runs on the CPU alone, not on '{options.device}'.")
    require_extra("torch", purpose, "torch", "transformers")
    from quoth.networks.backend import TorchEncoder

    return TorchEncoder(folder, head, options.device, options.threads)


def open_span_encoder(files: ModelFiles, options: Options) -> Encoder:
    """The network, or average of two, that gives a model's start and end logits."""
    if files.settings.architecture == "bidaf":
        require_extra("torch", "BiDAF", "torch", "transformers")
        from quoth.networks.bidaf import BidafEncoder

        return BidafEncoder(files.folder, options.device, options.threads)
    encoder = open_encoder(files.folder, "span", options, files.pruning, files.settings.haste)
    return (
        Average(encoder, open_encoder(files.partner, "span", options)) if files.partner else encoder
    )


def open_tokeniser(folder: Path) -> Tokeniser:
    """The tokeniser of a model folder."""
    if has_tokenizer(folder) or not any(folder.glob("*.model")):
        return Tokeniser(read_tokenizer(folder))
    require_extra("torch", "A model with no tokenizer.json", "transformers")
    from quoth.networks.backend import convert_tokenizer

    return Tokeniser(convert_tokenizer(folder))


def position_count(folder: Path) -> int:
    """The longest input that the model in `folder` takes."""
    config = read_config(folder)
    family = family_of(config)
    positions = int(config.get("max_position_embeddings") or 512)
    if family:
        return positions - family.first_position(config)
    return 512 if positions < 0 or positions > 512 else positions
