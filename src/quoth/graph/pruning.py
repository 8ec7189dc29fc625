"""A pruning file: which heads and neurons of a network stay, and the weights refitted around them.

It is safetensors. `N.heads` and `N.neurons` list what layer N keeps. Any other tensor replaces the
weight of its name; a matrix is stored as int8, with a `.scale` for each row.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file

from quoth.errors import ModelError
from quoth.graph.checkpoint import Network


def quantise_rows(weight: NDArray[Any]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Whole numbers and a scale for each row, whose product is close to `weight`."""
    scale = (np.maximum(np.abs(weight).max(axis=1), 1e-12) / 127).astype(np.float32)
    return np.rint(weight / scale[:, None]).astype(np.int8), scale


def apply_pruning(network: Network, path: Path) -> Network:
    """The smaller network that the pruning file describes."""
    weights = dict(network.weights)
    try:
        stored = load_file(path)
        for layer in range(network.layers):
            heads, neurons = stored[f"{layer}.heads"], stored[f"{layer}.neurons"]
            rows = np.add.outer(heads * network.head_size, np.arange(network.head_size)).ravel()
            for part, kept in {"query": rows, "key": rows, "value": rows, "up": neurons}.items():
                for name in (f"{layer}.{part}.weight", f"{layer}.{part}.bias"):
                    weights[name] = weights[name][kept]
    except (SafetensorError, KeyError, IndexError) as error:
        raise ModelError(f"{path} is damaged, or was made for another model: {error}") from error
    for name in weights.keys() & stored.keys():
        scale = stored.get(f"{name}.scale")
        weights[name] = stored[name] if scale is None else stored[name] * scale[:, None]
    return replace(network, weights=weights)
