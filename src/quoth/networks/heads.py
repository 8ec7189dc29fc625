"""The paper's answer heads, fitted onto a Transformers question-answering model."""

from itertools import pairwise
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from torch import nn

CONCATENATED = "concatenated_layers"
"""The key in `config.json` for how many hidden states the head reads, where that is not 1."""
_NARROWING = {1: (), 3: (2, 4), 6: (1, 2, 2, 4, 4)}
"""The hidden size divided by each inner width."""
_DROPOUT = 0.1


def _linear(weight: torch.Tensor, bias: torch.Tensor) -> nn.Linear:
    layer = nn.Linear(weight.shape[1], weight.shape[0])
    layer.load_state_dict({"weight": weight, "bias": bias})
    return layer


@torch.no_grad()
def fold(head: nn.Sequential) -> nn.Linear:
    """The head as one layer, which is exact because it has no activation."""
    first, *rest = (layer for layer in head if isinstance(layer, nn.Linear))
    weight, bias = first.weight.double(), first.bias.double()
    for layer in rest:
        weight, bias = layer.weight.double() @ weight, layer.weight.double() @ bias + layer.bias
    return _linear(weight, bias)


@torch.no_grad()
def unfold(weight: torch.Tensor, bias: torch.Tensor, layers: int, hidden: int) -> nn.Sequential:
    """A head of 1, 3 or 6 layers that starts out as this one layer, so a reader forgets nothing."""
    widths = [weight.shape[1], *(hidden // n for n in _NARROWING[layers]), 2]
    stack = [nn.Linear(inputs, outputs) for inputs, outputs in pairwise(widths)]
    for layer in stack:
        nn.init.orthogonal_(layer.weight)
        nn.init.zeros_(layer.bias)
    # The later layers have orthonormal rows, so their transpose undoes them.
    later = torch.eye(2)
    for layer in reversed(stack[1:]):
        later = later @ layer.weight
    stack[0].weight.add_(later.T @ (weight - later @ stack[0].weight))
    stack[-1].bias.add_(bias)
    return nn.Sequential(*[part for layer in stack for part in (nn.Dropout(_DROPOUT), layer)][1:])


def attach_head(model: Any, head: nn.Module, last_layers: int) -> None:
    """Give the model a head that reads its last hidden states, joined from the earliest on."""
    model.qa_outputs = head
    vars(model.config).pop(CONCATENATED, None)
    if last_layers == 1:
        return
    setattr(model.config, CONCATENATED, last_layers)

    def ask(_: nn.Module, args: Any, kwargs: dict[str, Any]) -> Any:
        return args, kwargs | {"output_hidden_states": True}

    def join(_: nn.Module, args: Any, output: Any) -> None:
        output["last_hidden_state"] = torch.cat(output.hidden_states[-last_layers:], dim=-1)

    model.base_model.register_forward_pre_hook(ask, with_kwargs=True)
    model.base_model.register_forward_hook(join)


def stored_head(path: Path) -> nn.Linear:
    """The head in a `model.safetensors`, which Transformers does not load if it is concatenated."""
    with safe_open(path, "pt") as file:
        return _linear(file.get_tensor("qa_outputs.weight"), file.get_tensor("qa_outputs.bias"))
