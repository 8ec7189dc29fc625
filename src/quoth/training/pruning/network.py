"""The graph's network in torch, so that layers of any width can be run, probed and trained."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

from quoth.graph.checkpoint import Floats, Network
from quoth.training.machine import cpu_has_bf16, on_cpu
from quoth.training.pruning.batch import Batch, Packing

_ACTIVATE: dict[str, Callable[[Tensor], Tensor]] = {
    "gelu": functional.gelu,
    "gelu_new": partial(functional.gelu, approximate="tanh"),
    "gelu_pytorch_tanh": partial(functional.gelu, approximate="tanh"),
    "relu": functional.relu,
    "tanh": torch.tanh,
}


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
        return {name: weight.numpy(force=True) for name, weight in self.weights.items()}

    def above_embeddings(self) -> list[str]:
        return [name for name in self.weights if name[0].isdigit() or name.startswith("span")]

    def linear(self, x: Tensor, part: str) -> Tensor:
        return functional.linear(x, self.weights[f"{part}.weight"], self.weights[f"{part}.bias"])

    def norm(self, x: Tensor, part: str) -> Tensor:
        gain, bias = self.weights[f"{part}.weight"], self.weights[f"{part}.bias"]
        return functional.layer_norm(x, gain.shape, gain, bias, self.network.epsilon)

    def embed(self, batch: Batch) -> Tensor:
        x = self.weights["words.weight"][batch.ids]
        x = x + self.weights["positions.weight"][batch.positions]
        if (types := self.weights.get("types.weight")) is not None:
            x = x + types[batch.types.clip(max=len(types) - 1)]
        x = self.norm(x, "embedding_norm")
        return self.linear(x, "project").float() if "project.weight" in self.weights else x

    def inner(self, x: Tensor, sublayer: str, packing: Packing) -> Tensor:
        layer, _, part = sublayer.partition(".")
        if part == "down":
            return _ACTIVATE[self.network.activation](self.linear(x, f"{layer}.up"))
        # Each is (windows, heads, places, head size).
        query, key, value = (
            packing.spread(self.linear(x, f"{layer}.{name}"))
            .view(*packing.held.shape, -1, self.network.head_size)
            .transpose(1, 2)
            for name in ("query", "key", "value")
        )
        heads = functional.scaled_dot_product_attention(
            query, key, value, packing.held[:, None, None]
        )
        return packing.pack(heads.transpose(1, 2)).flatten(1)

    def step(self, x: Tensor, sublayer: str, packing: Packing) -> Step:
        inner = self.inner(x, sublayer, packing)
        summed = x + self.linear(inner, sublayer)
        return Step(inner, summed, self.norm(summed, f"{sublayer}_norm"))

    def steps(self, x: Tensor, packing: Packing) -> Iterator[Step]:
        for sublayer in self.sublayers:
            step = self.step(x, sublayer, packing)
            x = step.out
            yield step

    def states(self, batch: Batch, traced: bool = False) -> list[Tensor]:
        """What each layer gives. If `traced`, gradients can be taken with respect to them."""
        steps = self.steps(self.embed(batch), batch.packing)
        # Steps are made on demand, so a state is traced before the next layer reads it.
        outs = (step.out for step in islice(steps, 1, None, 2))
        return [x.requires_grad_() if traced else x for x in outs]


@contextmanager
def best_device() -> Iterator[None]:
    """Tensors made within are on the CUDA GPU, if there is one."""
    # cuDNN's attention is left out: it plans anew for each shape, and gates make many shapes.
    kernels = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]
    device = "cuda" if torch.cuda.is_available() and not on_cpu() else "cpu"
    with torch.device(device), sdpa_kernel(kernels):
        yield


def fast_products() -> torch.autocast:
    """Matrix products in bfloat16, where the hardware has it."""
    kind = torch.get_default_device().type
    native = torch.cuda.is_bf16_supported(False) if kind == "cuda" else cpu_has_bf16()
    return torch.autocast(kind, torch.bfloat16, enabled=native)
