"""The attention weights of any Transformers encoder."""

from pathlib import Path

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

from quoth.errors import ModelError
from quoth.networks.backend import from_folder
from quoth.spans.view import Offsets


class AttentionProbe:
    """An encoder without its head, which needs no training for its attention to be read."""

    def __init__(self, folder: Path) -> None:
        model, loading = from_folder(
            transformers.AutoModel,
            folder,
            dtype=torch.float32,
            weights_only=True,
            output_loading_info=True,
            attn_implementation="eager",  # the fused kernels never form the weights
        )
        # Readers are saved without the pooler, which comes after the last attention.
        if missing := sorted(key for key in loading["missing_keys"] if "pooler" not in key):
            raise ModelError(
                f"The model in {folder} is incomplete: it lacks {missing[0]}, so its attention "
                "would be random. Copy or download it again."
            )
        self._config = model.config
        self._model = (model.get_encoder() if self._config.is_encoder_decoder else model).eval()
        self.layers: int = getattr(self._config, "num_hidden_layers", 0)
        self.heads: int = getattr(self._config, "num_attention_heads", 0)
        if not self.layers or not self.heads:
            raise self._unsupported()

    def weights(self, ids: Offsets, types: Offsets) -> NDArray[np.float32]:
        """How much each token attends to each, as (layers, heads, from, to)."""
        inputs = {"input_ids": torch.tensor(ids[None])}
        if getattr(self._config, "type_vocab_size", 0) > 1 or self._config.model_type == "xlnet":
            inputs["token_type_ids"] = torch.tensor(types[None])
        try:
            with torch.inference_mode():
                output = self._model(**inputs, output_attentions=True, return_dict=True)
        except Exception as error:  # each architecture fails in its own way
            raise ModelError(
                f"This model ({self._config.model_type}) cannot read these {len(ids)} tokens: "
                f"{error}. Name a text encoder with its own tokenizer, or try less text."
            ) from error
        layers = output.get("attentions") or ()
        if {layer.shape[2:] for layer in layers} != {(len(ids), len(ids))}:
            raise self._unsupported()
        weights: NDArray[np.float32] = torch.cat(list(layers)).numpy()
        return weights

    def _unsupported(self) -> ModelError:
        return ModelError(
            f"This model's architecture ({self._config.model_type}) gives no attention from every "
            "token to every token. Name an encoder such as BERT or RoBERTa."
        )
