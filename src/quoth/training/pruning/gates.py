"""Gates: small networks after a layer's attention, which stop the tokens that do not matter.

This is the twin, for training, of `gate` in `quoth.graph.build`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from quoth.graph.pruning import GATE_STRIDES
from quoth.spans.windows import Window
from quoth.training.pruning.network import Net

_WIDTH, _TAPS, _MOST_GATES = 32, 7, 4
_STRICTER = 0.2
"""How much higher each gate's floor is than the one before, which had less to go on."""


@dataclass(frozen=True)
class Level:
    """What one layer did with a batch. Tokens are numbered through all its windows."""

    entered: Tensor
    """The tokens that its attention read."""
    ratings: list[Tensor]
    """If it has a gate: for each window, the log-shares of those that follow the question."""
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


def question_length(window: Window) -> int:
    """The tokens up to the first separator. Gates never stop these."""
    return int((window.ids == window.ids[-1]).argmax()) + 1


def _rate(net: Net, x: Tensor, layer: int) -> Tensor:
    with torch.autocast("cpu", enabled=False):
        seen = net.linear(x, f"{layer}.gate.in").relu().T
        for stride in GATE_STRIDES:
            weight, bias = (net.weights[f"{layer}.gate.{stride}.{n}"] for n in ("weight", "bias"))
            seen = seen + functional.conv1d(seen, weight, bias, 1, "same", stride).relu()
        return (net.weights[f"{layer}.gate.out.weight"][0] @ seen).log_softmax(0)


def read_gated(net: Net, windows: Sequence[Window]) -> list[Level]:
    """Run every layer, each on the tokens that the gates below it let through."""
    x, lengths = net.embed(windows), [len(window.ids) for window in windows]
    rows, asked = torch.arange(len(x)), list(map(question_length, windows))
    levels = []
    for layer in range(net.network.layers):
        x, rated, ratings = net.step(x, f"{layer}.mix", lengths).out, rows, []
        if (floor := net.weights.get(f"{layer}.gate.floor")) is not None:
            passing = []
            for own, count in zip(x.split(lengths), asked, strict=True):
                ratings.append(rating := _rate(net, own[count:], layer))
                enough = rating >= floor.minimum(rating.max() - 1)
                passing.append(functional.pad(enough, (count, 0), value=True))
            kept = torch.cat(passing)
            x, rows, lengths = x[kept], rows[kept], [int(own.sum()) for own in passing]
        x = net.step(x, f"{layer}.down", lengths).out
        levels.append(Level(rated, ratings, rows, x))
    return levels
