"""Chooses the heads and neurons whose loss changes the answers least, and refits around the rest.

This is optimal brain surgeon, with each sublayer's error weighed by the Fisher information of the
answer logits, so that heads and neurons of all layers compete for one budget.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor

from quoth.progress import track
from quoth.spans.windows import Window
from quoth.training.pruning.network import Net, fast_products, log_chances

HEAD_COST = 2.8
"""What a row of attention costs, in neurons: four products to their two, and the softmax."""
_BATCH, _NEURON_STEP, _ROWS_PER_WINDOW = 8, 64, 64


@dataclass
class Probe:
    """What a pass over the unpruned network saw at one sublayer."""

    gram: Tensor
    fisher: Tensor
    rows: list[Tensor] = field(default_factory=list)
    """For each batch, the tokens that were sampled, by their bearing on the answer."""
    sums: list[Tensor] = field(default_factory=list)
    """The residual sums of those tokens."""


def _batches(windows: Sequence[Window]) -> list[tuple[Sequence[Window], list[int]]]:
    groups = [windows[i : i + _BATCH] for i in range(0, len(windows), _BATCH)]
    return [(group, [len(window.ids) for window in group]) for group in groups]


def _with_one(inner: Tensor) -> Tensor:
    return torch.nn.functional.pad(inner.float(), (0, 1), value=1.0)  # the bias is refitted too


def fisher_noise(logits: Tensor, windows: Sequence[Window]) -> Tensor:
    """A random sum whose gradient has the answers' Fisher information as its covariance."""
    chances = log_chances(logits, windows)
    chances += [rows[1:].log_softmax(0) for rows in chances]  # as when it must answer
    every = torch.cat(chances)
    return (every * (every.detach() / 2).exp() * torch.randn_like(every)).sum()


def probe(net: Net, windows: Sequence[Window]) -> dict[str, Probe]:
    """Gather each sublayer's statistics."""
    probes = {}
    for name in net.sublayers:
        hidden, units = net.weights[f"{name}.weight"].shape
        probes[name] = Probe(torch.zeros(units + 1, units + 1), torch.zeros(hidden, hidden))
    batches = _batches(windows)
    for batch, lengths in track(batches, "Probing", len(batches)):
        with fast_products():
            steps = list(net.steps(net.embed(batch).requires_grad_(), lengths))
        noise = fisher_noise(net.linear(steps[-1].out, "span"), batch)
        gradients = torch.autograd.grad(noise, [step.summed for step in steps])
        for seen, step, gradient in zip(probes.values(), steps, gradients, strict=True):
            bearing = gradient.norm(dim=1)
            count = min(_ROWS_PER_WINDOW * len(batch), len(bearing))
            rows = torch.multinomial(bearing + bearing.mean() / 10, count)
            inner = _with_one(step.inner.detach()[rows])
            seen.gram.addmm_(inner.T, inner)
            seen.fisher.addmm_(gradient[rows].T, gradient[rows])
            seen.rows.append(rows)
            seen.sums.append(step.summed.detach()[rows].bfloat16())
    return probes


def _damped(gram: Tensor) -> tuple[Tensor, float]:
    ridge = 0.01 * float(gram.diagonal().median()) + 1e-6
    return gram.double() + ridge * torch.eye(len(gram)), ridge


def removal_order(net: Net, name: str, seen: Probe) -> list[tuple[float, Tensor]]:
    """Groups of a sublayer's rows in the order to remove them, each with the error that it adds."""
    size = net.network.head_size if name.endswith("mix") else 1
    gram, _ = _damped(seen.gram)
    inverse = torch.cholesky_inverse(torch.linalg.cholesky(gram)).float()[:-1, :-1]
    values, vectors = torch.linalg.eigh(seen.fisher)
    weight = (vectors * values.clamp(min=0).sqrt()).T @ net.weights[f"{name}.weight"]
    left = torch.arange(weight.shape[1])
    step = size if size > 1 else min(_NEURON_STEP, len(left) // 4)

    def error(rows: Tensor) -> float:
        block = weight[:, rows].T
        return float((torch.linalg.solve(inverse[rows][:, rows], block) * block).sum())

    order = []
    while len(left) >= 2 * step:
        if size > 1:
            gone = min(torch.arange(len(left)).split(size), key=error)
        else:
            gone = (weight.square().sum(0) / inverse.diagonal()).argsort()[:step]
        order.append((error(gone), left[gone]))
        stay = torch.isin(torch.arange(len(left)), gone, invert=True)
        spill = torch.linalg.solve(inverse[gone][:, gone], inverse[gone][:, stay])
        weight = weight[:, stay] - weight[:, gone] @ spill
        inverse = inverse[stay][:, stay] - inverse[stay][:, gone] @ spill
        left = left[stay]
    return order


def choose(
    net: Net, orders: dict[str, list[tuple[float, Tensor]]], speed: float
) -> dict[str, Tensor]:
    """The rows that each sublayer keeps, so that the whole costs `1 / speed` of what it did."""
    cost = {name: HEAD_COST if name.endswith("mix") else 1.0 for name in orders}
    kept = {name: torch.arange(net.weights[f"{name}.weight"].shape[1]) for name in orders}
    queues = {name: list(order) for name, order in orders.items()}

    def total() -> float:
        return sum(cost[name] * len(rows) for name, rows in kept.items())

    budget = total() / speed
    while total() > budget and any(queues.values()):
        name = min(
            (name for name in queues if queues[name]),
            key=lambda name: queues[name][0][0] / (cost[name] * len(queues[name][0][1])),
        )
        kept[name] = kept[name][torch.isin(kept[name], queues[name].pop(0)[1], invert=True)]
    return kept


@torch.no_grad()
def cut(
    net: Net, kept: dict[str, Tensor], windows: Sequence[Window], probes: dict[str, Probe]
) -> None:
    """Remove the other rows. Each output matrix is refitted to undo all the error below it too."""
    batches = _batches(windows)
    states = [net.embed(batch) for batch, _ in batches]
    for name in track(net.sublayers, "Refitting", len(net.sublayers)):
        layer, _, part = name.partition(".")
        for source in ("query", "key", "value") if part == "mix" else ("up",):
            for key in (f"{layer}.{source}.weight", f"{layer}.{source}.bias"):
                net.weights[key] = net.weights[key][kept[name]]
        old = torch.cat(
            [net.weights[f"{name}.weight"][:, kept[name]].T, net.weights[f"{name}.bias"][None]]
        )
        gram, moment = torch.zeros(len(old), len(old)), torch.zeros_like(old)
        with fast_products():
            inners = [
                net.inner(x, name, lengths) for x, (_, lengths) in zip(states, batches, strict=True)
            ]
        for x, inner, rows, sums in zip(
            states, inners, probes[name].rows, probes[name].sums, strict=True
        ):
            sampled = _with_one(inner[rows])
            gram.addmm_(sampled.T, sampled)
            moment.addmm_(sampled.T, sums - x[rows])
        gram, ridge = _damped(gram)
        new = torch.linalg.solve(gram, moment.double() + ridge * old).float()
        net.weights[f"{name}.weight"], net.weights[f"{name}.bias"] = (
            new[:-1].T.contiguous(),
            new[-1].clone(),
        )
        with fast_products():
            for number, inner in enumerate(inners):
                states[number] = net.norm(states[number] + net.linear(inner, name), f"{name}_norm")
