"""Measures a network's activations, and how much an error in each changes the answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor

from quoth.progress import track
from quoth.spans.windows import Window
from quoth.training.pruning.network import Net, fast_products, log_chances

_BATCH, _ROWS_PER_WINDOW = 8, 64


@dataclass
class Probe:
    """What a pass over the unpruned network saw at one sublayer."""

    gram: Tensor
    """The summed outer products of what its heads or neurons gave, and a one."""
    fisher: Tensor
    rows: list[Tensor] = field(default_factory=list)
    """For each batch, the tokens that were sampled, by their bearing on the answer."""
    sums: list[Tensor] = field(default_factory=list)
    """The residual sums of those tokens."""
    heads: dict[str, Tensor] = field(default_factory=dict)
    """For attention, the summed `_by_head` of its "query" and of its mixed "value"."""


def batches(windows: Sequence[Window]) -> Iterator[tuple[Sequence[Window], list[int]]]:
    """A few windows at a time, with their lengths."""
    for start in range(0, len(windows), _BATCH):
        group = windows[start : start + _BATCH]
        yield group, [len(window.ids) for window in group]


def with_one(inner: Tensor) -> Tensor:
    """The activations and a one, so that the bias is refitted too."""
    return torch.nn.functional.pad(inner.float(), (0, 1), value=1.0)


def damped(gram: Tensor) -> tuple[Tensor, float]:
    """The Gram matrix made safe to invert, and what that added to its diagonal."""
    ridge = 0.01 * float(gram.diagonal().median()) + 1e-6
    return gram.double() + ridge * torch.eye(len(gram)), ridge


def fisher_noise(logits: Tensor, windows: Sequence[Window]) -> Tensor:
    """A random sum whose gradient has the answers' Fisher information as its covariance."""
    chances = log_chances(logits, windows)
    chances += [rows[1:].log_softmax(0) for rows in chances]  # as when it must answer
    every = torch.cat(chances)
    return (every * (every.detach() / 2).exp() * torch.randn_like(every)).sum()


def _by_head(x: Tensor, gradient: Tensor, size: int) -> Tensor:
    """(2, heads, size, size): the outer products of `x`, weighted by bearing, and of `gradient`."""
    x, gradient = (t.detach().float().view(len(t), -1, size).transpose(0, 1) for t in (x, gradient))
    return torch.stack([(x * gradient.square().sum(2, True)).mT @ x, gradient.mT @ gradient])


def probe(net: Net, windows: Sequence[Window]) -> dict[str, Probe]:
    """Gather each sublayer's statistics."""
    probes, size = {}, net.network.head_size
    for name in net.sublayers:
        hidden, units = net.weights[f"{name}.weight"].shape
        probes[name] = Probe(torch.zeros(units + 1, units + 1), torch.zeros(hidden, hidden))
    groups = list(batches(windows))
    for batch, lengths in track(groups, "Probing", len(groups)):
        with fast_products():
            steps = list(net.steps(net.embed(batch).requires_grad_(), lengths))
        noise = fisher_noise(net.linear(steps[-1].out, "span"), batch)
        watched = [x for step in steps for x in (step.opened, step.inner, step.summed)]
        gradients = dict(zip(watched, torch.autograd.grad(noise, watched), strict=True))
        for (name, seen), step in zip(probes.items(), steps, strict=True):
            gradient = gradients[step.summed]
            bearing = gradient.norm(dim=1)
            count = min(_ROWS_PER_WINDOW * len(batch), len(bearing))
            rows = torch.multinomial(bearing + bearing.mean() / 10, count)
            inner = with_one(step.inner.detach()[rows])
            seen.gram.addmm_(inner.T, inner)
            seen.fisher.addmm_(gradient[rows].T, gradient[rows])
            seen.rows.append(rows)
            seen.sums.append(step.summed.detach()[rows].bfloat16())
            if name.endswith("mix"):
                for part, x in {"query": step.opened, "value": step.inner}.items():
                    seen.heads[part] = seen.heads.get(part, 0) + _by_head(x, gradients[x], size)
    return probes
