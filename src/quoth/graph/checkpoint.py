"""A Transformers checkpoint's weights, under one set of names for every family."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from quoth.errors import ModelError, advice_inside
from quoth.graph.families import EMBEDDING_PARTS, OPTIONAL_PARTS, Config, Family, family_of

type Floats = NDArray[np.float32]
type Head = Literal["span", "classify"]


@dataclass(frozen=True)
class Network:
    """All that the graph is built from. Weights are named like `3.query.weight`, as (out, in)."""

    weights: dict[str, Floats]
    layers: int
    head_size: int
    activation: str
    pool_activation: str
    epsilon: float


def read_config(folder: Path) -> Config:
    """A model folder's `config.json`."""
    path = folder / "config.json"
    try:
        return dict(json.loads(path.read_bytes()))
    except FileNotFoundError:
        advice = advice_inside(folder, path.name)
        raise ModelError(
            f"{folder} is not a model folder: it has no config.json.{advice}"
        ) from None
    except (ValueError, TypeError) as error:
        raise ModelError(f"{path} is damaged: {error}") from error


def weight_files(folder: Path) -> list[Path]:
    """The safetensors file of a model folder, or its shards; empty if it has none."""
    whole = folder / "model.safetensors"
    return [whole] if whole.is_file() else sorted(folder.glob("model-*-of-*.safetensors"))


def _read_tensors(folder: Path, family: Family) -> dict[str, Floats]:
    import onnx  # noqa: F401 - teaches NumPy bfloat16
    from safetensors import SafetensorError
    from safetensors.numpy import load_file

    tensors = {}
    for path in weight_files(folder):
        try:
            stored = load_file(path)
        except SafetensorError as error:
            raise ModelError(
                f"{path} is damaged ({error}). Delete it and fetch it again."
            ) from error
        for name, tensor in stored.items():
            name = name.removeprefix(f"{family.prefix}.")
            name = name.replace("Norm.gamma", "Norm.weight").replace("Norm.beta", "Norm.bias")
            tensors[name] = tensor.astype(np.float32, copy=False)
    return tensors


def read_network(folder: Path, head: Head) -> Network:
    """The encoder in `folder` with its answer head or its classification head."""
    config = read_config(folder)
    family = family_of(config)
    if family is None:
        raise ModelError(f"{folder} is not a model of the BERT family.")
    tensors = _read_tensors(folder, family)
    heads = (
        {"span": "qa_outputs"}
        if head == "span"
        else {"pool": family.pool, "classify": family.classify}
    )
    if any(f"{name}.weight" not in tensors for name in heads.values()):
        raise ModelError(
            f"The model in {folder} has no trained {'answer' if head == 'span' else 'class'} "
            "head. Name a question-answering model, or fine-tune this one with `quoth train`."
        )
    try:
        layers = config[family.layers_key]
        parts = EMBEDDING_PARTS | heads
        parts |= {
            ours: name for ours, name in OPTIONAL_PARTS.items() if f"{name}.weight" in tensors
        }
        for layer in range(layers):
            stem = family.layer.format(layer)
            parts |= {
                f"{layer}.{ours}": f"{stem}.{name}" for ours, name in family.layer_parts.items()
            }
        weights = {}
        for ours, name in parts.items():
            weights[f"{ours}.weight"] = tensors[f"{name}.weight"]
            if ours not in ("words", "positions", "types"):
                weights[f"{ours}.bias"] = tensors[f"{name}.bias"]
        head_size = len(weights["0.mix.weight"]) // config[family.heads_key]
    except KeyError as error:
        raise ModelError(f"The model in {folder} is incomplete: it lacks {error}.") from error
    weights["positions.weight"] = weights["positions.weight"][family.first_position(config) :]
    return Network(
        weights,
        layers,
        head_size,
        config.get(family.activation_key, "gelu"),
        family.pool_activation,
        config.get("layer_norm_eps", 1e-12),
    )
