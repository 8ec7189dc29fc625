"""Gates: small networks after a layer's attention, which stop the tokens that do not matter.

This is the twin, for training, of `gate` in `quoth.graph.build`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from quoth.graph.pruning import GATE_STRIDES
from quoth.training.pruning.batch import NEVER, Batch, Packing
from quoth.training.pruning.network import Net

_WIDTH, _TAPS, _MOST_GATES = 32, 7, 4
_STRICTER = 0.2
"""How much higher each gate's floor is than the one before, which had less to go on."""


@dataclass(frozen=True)
class Rating:
    """What a gate made of the tokens that reached it, as (windows, places)."""

    packing: Packing
    rated: Tensor
    """Which places hold a token that follows the question."""
    log_shares: Tensor


@dataclass(frozen=True)
class Level:
    """What one layer did with a batch. Tokens are numbered through all its windows."""

    entered: Tensor
    """The tokens that its attention read."""
    rating: Rating | None
    rows: Tensor
    """The tokens that went on."""
    out: Tensor


def add_gates(net: Net) -> list[int]:
    """Give the lower two thirds of the layers untrained gates, and return those layers."""
    reach = max(2 * net.network.layers // 3, 1)
    count = min(reach, _MOST_GATES)
    layers = [(number + 1) * reach // count - 1 for number in range(count)]
    for layer in layers:
        parts = {
            "in": torch.nn.Linear(len(net.weights["0.mix.bias"]), _WIDTH),
            **{str(stride): torch.nn.Conv1d(_WIDTH, _WIDTH, _TAPS) for stride in GATE_STRIDES},
            "out": torch.nn.Linear(_WIDTH, 1, bias=False),
        }
        for part, module in parts.items():
            for name, weight in module.state_dict().items():
                net.weights[f"{layer}.gate.{part}.{name}"] = weight
    return layers


def set_floors(net: Net, layers: Sequence[int], lowest: float) -> None:
    """Set the log-share below which each gate stops a token."""
    for number, layer in enumerate(layers):
        net.weights[f"{layer}.gate.floor"] = torch.tensor(lowest + _STRICTER * number)


def _rate(net: Net, x: Tensor, layer: int, packing: Packing, asked: Tensor) -> Rating:
    rated = packing.held & (packing.places >= asked[:, None])
    with torch.autocast(x.device.type, enabled=False):
        seen = packing.spread(net.linear(x, f"{layer}.gate.in").relu()).mT
        for stride in GATE_STRIDES:
            weight, bias = (net.weights[f"{layer}.gate.{stride}.{n}"] for n in ("weight", "bias"))
            seen = seen * rated[:, None]
            seen = seen + functional.conv1d(seen, weight, bias, 1, "same", stride).relu()
        scores = seen.mT @ net.weights[f"{layer}.gate.out.weight"][0]
    return Rating(packing, rated, scores.where(rated, NEVER).log_softmax(1))


def read_gated(net: Net, batch: Batch) -> list[Level]:
    """Run every layer, each on the tokens that the gates below it let through."""
    x, packing, rows = net.embed(batch), batch.packing, torch.arange(len(batch.ids))
    levels = []
    for layer in range(net.network.layers):
        x, entered, rating = net.step(x, f"{layer}.mix", packing).out, rows, None
        if (floor := net.weights.get(f"{layer}.gate.floor")) is not None:
            rating = _rate(net, x, layer, packing, batch.asked)
            near_best = rating.log_shares.amax(1, keepdim=True) - 1
            passing = (rating.log_shares >= floor.minimum(near_best)) | ~rating.rated & packing.held
            kept = packing.pack(passing).nonzero()[:, 0]
            x, rows, packing = x.index_select(0, kept), rows[kept], Packing(passing.sum(1))
        x = net.step(x, f"{layer}.down", packing).out
        levels.append(Level(entered, rating, rows, x))
    return levels
