"""The graph's network in torch, so that layers of any width can be run, probed and trained."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from quoth.graph.checkpoint import Floats, Network
from quoth.spans.windows import Window
from quoth.training.machine import cpu_has_bf16

HEAT = 2.0
"""What logits are divided by, so that the runners-up count too."""
_ACTIVATE: dict[str, Callable[[Tensor], Tensor]] = {
    "gelu": functional.gelu,
    "gelu_new": partial(functional.gelu, approximate="tanh"),
    "gelu_pytorch_tanh": partial(functional.gelu, approximate="tanh"),
    "relu": functional.relu,
    "tanh": torch.tanh,
}


@dataclass(frozen=True)
class Sample:
    """A window to learn from, with the positions of its gold answer where it has a label."""

    window: Window
    label: tuple[int, int] | None = None
    trust: float = 0.3
    """What the label counts for, beside the teacher."""


@dataclass(frozen=True)
class Step:
    """One sublayer's work on a batch. Rows are the tokens of all its windows, end to end."""

    inner: Tensor
    """(tokens, units): what the heads or neurons gave."""
    summed: Tensor
    """(tokens, hidden): the residual sum, before the layer norm."""
    out: Tensor


class Net:
    """A sublayer is named by its output matrix: `2.mix` is attention, and `2.down` feed-forward."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self.weights = {name: torch.tensor(value) for name, value in network.weights.items()}
        self.sublayers = [f"{n}.{part}" for n in range(network.layers) for part in ("mix", "down")]

    def arrays(self) -> dict[str, Floats]:
        return {name: weight.detach().numpy() for name, weight in self.weights.items()}

    def linear(self, x: Tensor, part: str) -> Tensor:
        return functional.linear(x, self.weights[f"{part}.weight"], self.weights[f"{part}.bias"])

    def norm(self, x: Tensor, part: str) -> Tensor:
        gain, bias = self.weights[f"{part}.weight"], self.weights[f"{part}.bias"]
        return functional.layer_norm(x, gain.shape, gain, bias, self.network.epsilon)

    def embed(self, windows: Sequence[Window]) -> Tensor:
        x = self.weights["words.weight"][np.concatenate([window.ids for window in windows])]
        x = x + torch.cat([self.weights["positions.weight"][: len(w.ids)] for w in windows])
        if (types := self.weights.get("types.weight")) is not None:
            x = x + types[np.concatenate([w.types for w in windows]).clip(max=len(types) - 1)]
        x = self.norm(x, "embedding_norm")
        return self.linear(x, "project").float() if "project.weight" in self.weights else x

    def inner(self, x: Tensor, sublayer: str, lengths: list[int]) -> Tensor:
        layer, _, part = sublayer.partition(".")
        if part == "down":
            return _ACTIVATE[self.network.activation](self.linear(x, f"{layer}.up"))
        # Each is (1, heads, tokens, head size), for each window.
        query, key, value = (
            self.linear(x, f"{layer}.{name}")
            .view(1, len(x), -1, self.network.head_size)
            .transpose(1, 2)
            .split(lengths, dim=2)
            for name in ("query", "key", "value")
        )
        mixed = map(functional.scaled_dot_product_attention, query, key, value, strict=True)
        return torch.cat([heads[0].transpose(0, 1).flatten(1) for heads in mixed])

    def step(self, x: Tensor, sublayer: str, lengths: list[int]) -> Step:
        inner = self.inner(x, sublayer, lengths)
        summed = x + self.linear(inner, sublayer)
        return Step(inner, summed, self.norm(summed, f"{sublayer}_norm"))

    def steps(self, x: Tensor, lengths: list[int]) -> Iterator[Step]:
        for sublayer in self.sublayers:
            step = self.step(x, sublayer, lengths)
            x = step.out
            yield step

    def states(self, windows: Sequence[Window], traced: bool = False) -> list[Tensor]:
        """What each layer gives. If `traced`, gradients can be taken with respect to them."""
        steps = self.steps(self.embed(windows), [len(window.ids) for window in windows])
        # Steps are made on demand, so a state is traced before the next layer reads it.
        outs = (step.out for step in islice(steps, 1, None, 2))
        return [x.requires_grad_() if traced else x for x in outs]


def log_chances(logits: Tensor, windows: Sequence[Window]) -> list[Tensor]:
    """For each window, (1 + passage tokens, 2), softened: "no answer" first, then each token."""
    return [
        (rows[[w.null, *range(w.offset, w.offset + w.last - w.first)]] / HEAT).log_softmax(0)
        for rows, w in zip(logits.split([len(w.ids) for w in windows]), windows, strict=True)
    ]


def fast_products() -> torch.autocast:
    """Matrix products in bfloat16, where the CPU has it."""
    return torch.autocast("cpu", torch.bfloat16, enabled=cpu_has_bf16())
