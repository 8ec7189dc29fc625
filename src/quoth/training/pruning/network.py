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

    opened: Tensor
    """(tokens, units): the queries, or what the neurons took in."""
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

    @property
    def above_embeddings(self) -> list[str]:
        """The names of the weights of the layers, their gates and the answer head."""
        return [name for name in self.weights if name[0].isdigit() or name.startswith("span")]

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

    def _attend(self, query: Tensor, x: Tensor, layer: str, lengths: list[int]) -> Tensor:
        count = self.network.heads[int(layer)]
        flat = query, self.linear(x, f"{layer}.key"), self.linear(x, f"{layer}.value")
        # Each is (1, heads, tokens, width). The quick kernel takes only one width for all three.
        parts = [each.view(1, len(x), count, -1).transpose(1, 2) for each in flat]
        width = max(part.shape[3] for part in parts)
        padded = (functional.pad(part, (0, width - part.shape[3])) for part in parts)
        attend = partial(
            functional.scaled_dot_product_attention, scale=self.network.head_size**-0.5
        )
        mixed = map(attend, *(part.split(lengths, dim=2) for part in padded))
        heads = torch.cat([own[0].transpose(0, 1) for own in mixed])
        return heads[:, :, : parts[2].shape[3]].flatten(1)

    def step(self, x: Tensor, sublayer: str, lengths: list[int]) -> Step:
        layer, _, part = sublayer.partition(".")
        if part == "mix":
            opened = self.linear(x, f"{layer}.query")
            inner = self._attend(opened, x, layer, lengths)
        else:
            opened = self.linear(x, f"{layer}.up")
            inner = _ACTIVATE[self.network.activation](opened)
        summed = x + self.linear(inner, sublayer)
        return Step(opened, inner, summed, self.norm(summed, f"{sublayer}_norm"))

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
