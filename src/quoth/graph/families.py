"""How each family of the BERT architecture names its weights and settings."""

from dataclasses import dataclass, field, replace
from typing import Any

type Config = dict[str, Any]

ACTIVATIONS = {
    "gelu": ("Gelu", {}),
    "gelu_new": ("Gelu", {"approximate": "tanh"}),
    "gelu_pytorch_tanh": ("Gelu", {"approximate": "tanh"}),
    "relu": ("Relu", {}),
    "tanh": ("Tanh", {}),
}
"""Transformers' name, and the ONNX operator with its attributes."""


@dataclass(frozen=True)
class Family:
    """Our name for each part, and the checkpoint's."""

    prefix: str
    layer: str = "encoder.layer.{}"
    layer_parts: dict[str, str] = field(
        default_factory=lambda: {
            "query": "attention.self.query",
            "key": "attention.self.key",
            "value": "attention.self.value",
            "mix": "attention.output.dense",
            "mix_norm": "attention.output.LayerNorm",
            "up": "intermediate.dense",
            "down": "output.dense",
            "down_norm": "output.LayerNorm",
        }
    )
    heads_key: str = "num_attention_heads"
    layers_key: str = "num_hidden_layers"
    activation_key: str = "hidden_act"
    positions_after_padding: bool = False
    """RoBERTa numbers positions from just after its padding id."""
    pool: str = "pooler.dense"
    pool_activation: str = "tanh"
    classify: str = "classifier"

    def first_position(self, config: Config) -> int:
        """The row of the position table that the first token takes."""
        return int(config.get("pad_token_id", 1)) + 1 if self.positions_after_padding else 0


EMBEDDING_PARTS = {
    "words": "embeddings.word_embeddings",
    "positions": "embeddings.position_embeddings",
    "embedding_norm": "embeddings.LayerNorm",
}
OPTIONAL_PARTS = {"types": "embeddings.token_type_embeddings", "project": "embeddings_project"}

_ROBERTA = Family(
    "roberta", positions_after_padding=True, pool="classifier.dense", classify="classifier.out_proj"
)
FAMILIES = {
    "bert": Family("bert"),  # MiniLM checkpoints are of this type
    "roberta": _ROBERTA,
    "xlm-roberta": _ROBERTA,
    "camembert": _ROBERTA,
    "electra": replace(
        _ROBERTA, prefix="electra", positions_after_padding=False, pool_activation="gelu"
    ),
    "distilbert": Family(
        "distilbert",
        layer="transformer.layer.{}",
        layer_parts={
            "query": "attention.q_lin",
            "key": "attention.k_lin",
            "value": "attention.v_lin",
            "mix": "attention.out_lin",
            "mix_norm": "sa_layer_norm",
            "up": "ffn.lin1",
            "down": "ffn.lin2",
            "down_norm": "output_layer_norm",
        },
        heads_key="n_heads",
        layers_key="n_layers",
        activation_key="activation",
        pool="pre_classifier",
        pool_activation="relu",
    ),
}


def family_of(config: Config) -> Family | None:
    """The family of a `config.json`, or None if the graph cannot express the model."""
    family = FAMILIES.get(config.get("model_type", ""))
    covered = (
        family is not None
        and config.get(family.activation_key, "gelu") in ACTIVATIONS
        and config.get("position_embedding_type", "absolute") == "absolute"
        and not config.get("is_decoder")
    )
    return family if covered else None
