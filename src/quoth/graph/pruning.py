"""A pruning file: which heads and neurons of a network stay, and how the rest were refitted.

It is a compressed NumPy archive. `N.heads` and `N.neurons` list what layer N keeps. Any other array
is added to what is left of the weight of its name; that of a matrix is whole numbers, with a
`.scale` for each row. Changes are small, so they compress far better than the weights would.
The arrays `N.gate.*`, if there are any, are the gate in layer N, and are stored as they are.
"""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any
from zipfile import BadZipFile
from zlib import error as ZlibError

import numpy as np
from numpy.typing import NDArray

from quoth.errors import ModelError
from quoth.graph.checkpoint import Floats, Network
from quoth.storage import staged

type Arrays = Mapping[str, NDArray[Any]]

GATE_STRIDES = (1, 3, 9)
"""How far apart, in tokens, the taps of each of a gate's convolutions are."""
STOPPED = -20.0
"""The logit of a token that a gate stopped. It is below any that a reader gives."""


def quantise_rows(weight: NDArray[Any]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Whole numbers and a scale for each row, whose product is close to `weight`."""
    scale = (np.maximum(np.abs(weight).max(axis=1), 1e-12) / 127).astype(np.float32)
    return np.rint(weight / scale[:, None]).astype(np.int8), scale


def _what_is_left(network: Network, kept: Arrays) -> dict[str, Floats]:
    weights = dict(network.weights)
    for layer in range(network.layers):
        heads, neurons = kept[f"{layer}.heads"], kept[f"{layer}.neurons"]
        rows = np.add.outer(heads * network.head_size, np.arange(network.head_size)).ravel()
        for part, own in {"query": rows, "key": rows, "value": rows, "up": neurons}.items():
            for name in (f"{layer}.{part}.weight", f"{layer}.{part}.bias"):
                weights[name] = weights[name][own]
        for name, own in {f"{layer}.mix.weight": rows, f"{layer}.down.weight": neurons}.items():
            weights[name] = weights[name][:, own]
    return weights


def _gates(arrays: Arrays) -> dict[str, Floats]:
    return {name: array for name, array in arrays.items() if ".gate." in name}


def write_pruning(network: Network, kept: Arrays, weights: Arrays, path: Path) -> None:
    """Write the file that turns `network` into the one with these units and `weights`."""
    stored: dict[str, Any] = {**kept, **_gates(weights)}
    for name, old in _what_is_left(network, kept).items():
        if np.array_equal(weight := weights[name], old):
            continue
        stored[name] = weight - old
        if weight.ndim == 2:
            # The int8 graph's own steps are fine enough, unless they would round the change away.
            step = np.minimum(quantise_rows(weight)[1], stored[name].std(axis=1))
            scale = np.maximum(step, quantise_rows(stored[name])[1])
            stored[name] = np.rint(stored[name] / scale[:, None]).astype(np.int8)
            stored[f"{name}.scale"] = scale
    with staged(path) as draft, draft.open("wb") as file:
        np.savez_compressed(file, **stored)


def apply_pruning(network: Network, path: Path, haste: float = 0.0) -> Network:
    """The smaller network that the pruning file describes, its gates' floors raised by `haste`."""
    try:
        with path.open("rb") as file:
            stored = dict(np.load(file, allow_pickle=False))
        weights = _what_is_left(network, stored)
        for name in weights.keys() & stored.keys():
            scale = stored.get(f"{name}.scale")
            change = stored[name] if scale is None else stored[name] * scale[:, None]
            weights[name] = weights[name] + change
    except (BadZipFile, ZlibError, EOFError, LookupError, ValueError) as error:
        raise ModelError(f"{path} is damaged, or was made for another model: {error}") from error
    for name, array in _gates(stored).items():
        weights[name] = array + np.float32(haste) if name.endswith("floor") else array
    return replace(network, weights=weights)
