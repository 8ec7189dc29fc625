"""A pruning file: which heads and neurons of a network stay, and how the rest were refitted.

It is a compressed NumPy archive. `N.heads` and `N.neurons` list what layer N keeps. Where the
heads are narrowed, `N.query.basis` and its like are (heads, new width, old width). Any other array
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

Arrays = Mapping[str, NDArray[Any]]

GATE_STRIDES = (1, 3, 9)
"""How far apart, in tokens, the taps of each of a gate's convolutions are."""
STOPPED = -20.0
"""The logit of a token that a gate stopped. It is below any that a reader gives."""


def quantise_rows(weight: NDArray[Any]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Whole numbers and a scale for each row, whose product is close to `weight`."""
    scale = (np.maximum(np.abs(weight).max(axis=1), 1e-12) / 127).astype(np.float32)
    return np.rint(weight / scale[:, None]).astype(np.int8), scale


def what_is_left(network: Network, kept: Arrays) -> Network:
    """The network with only these heads, neurons and directions, and nothing refitted."""
    weights = dict(network.weights)

    def shrink(rows: Floats, layer: int, part: str) -> Floats:
        if part in ("up", "down"):
            return rows.take(kept[f"{layer}.neurons"], axis=0)
        heads = rows.reshape(network.heads[layer], network.head_size, -1)[kept[f"{layer}.heads"]]
        if (basis := kept.get(f"{layer}.{part}.basis")) is not None:
            heads = basis.astype(np.float32) @ heads
        return heads.reshape(-1, *rows.shape[1:])

    for layer in range(network.layers):
        for part in ("query", "key", "value", "up"):
            for name in (f"{layer}.{part}.weight", f"{layer}.{part}.bias"):
                weights[name] = shrink(weights[name], layer, part)
        for part in ("mix", "down"):
            name = f"{layer}.{part}.weight"
            weights[name] = np.ascontiguousarray(shrink(weights[name].T, layer, part).T)
    heads = tuple(len(kept[f"{layer}.heads"]) for layer in range(network.layers))
    return replace(network, weights=weights, heads=heads)


def read_kept(path: Path) -> Arrays:
    """The part of a pruning file that says what stays."""
    with np.load(path, allow_pickle=False) as stored:
        return {n: stored[n] for n in stored if n.endswith((".heads", ".neurons", ".basis"))}


def _gates(arrays: Arrays) -> dict[str, Floats]:
    return {name: array for name, array in arrays.items() if ".gate." in name}


def write_pruning(network: Network, kept: Arrays, weights: Arrays, path: Path) -> None:
    """Write the file that turns `network` into the one with these units and `weights`."""
    stored: dict[str, Any] = {**kept, **_gates(weights)}
    for name, old in what_is_left(network, kept).weights.items():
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
        left = what_is_left(network, stored)
        weights = left.weights
        for name in weights.keys() & stored.keys():
            scale = stored.get(f"{name}.scale")
            change = stored[name] if scale is None else stored[name] * scale[:, None]
            weights[name] = weights[name] + change
    except (BadZipFile, ZlibError, EOFError, LookupError, ValueError) as error:
        raise ModelError(f"{path} is damaged, or was made for another model: {error}") from error
    for name, array in _gates(stored).items():
        weights[name] = array + np.float32(haste) if name.endswith("floor") else array
    return left
