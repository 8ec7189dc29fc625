"""Chooses what a network can lose with the least change to its answers.

Heads and neurons go by optimal brain surgeon, and the heads that stay are narrowed. Each error is
weighed by the Fisher information of the answer logits, so that all compete for one budget.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from quoth.graph.pruning import Arrays
from quoth.training.pruning.narrowing import Directions
from quoth.training.pruning.network import Net
from quoth.training.pruning.probing import Probe, damped

ROW_COST = 1.45
"""What a row of queries or of values costs, in neurons: the same two products, and attention."""
_NEURON_STEP, _WIDTH_STEPS = 64, 8


@dataclass(frozen=True)
class _Order:
    """A layer's heads, neurons or directions, best first. The last go, `step` at a time."""

    units: Tensor
    step: int
    errors: list[float]
    """What each step adds."""

    def next_error(self, left: int) -> float:
        taken = (len(self.units) - left) // self.step
        return self.errors[taken] if taken < len(self.errors) else float("inf")


def _surgery_order(weight: Tensor, seen: Probe, size: int) -> _Order:
    """The order of the units that `weight` reads, each of which is `size` of its columns."""
    gram, _ = damped(seen.gram)
    inverse = torch.cholesky_inverse(torch.linalg.cholesky(gram / gram[-1, -1])).float()[:-1, :-1]
    values, vectors = torch.linalg.eigh(seen.fisher)
    weight = (vectors * values.clamp(min=0).sqrt()).T @ weight
    left = torch.arange(weight.shape[1])
    step = size if size > 1 else min(_NEURON_STEP, len(left) // 4)

    def error(rows: Tensor) -> float:
        block = weight[:, rows].T
        return float((torch.linalg.solve(inverse[rows][:, rows], block) * block).sum())

    errors, lost = [], []
    while len(left) >= 2 * step:
        if size > 1:
            gone = min(torch.arange(len(left)).split(size), key=error)
        else:
            gone = (weight.square().sum(0) / inverse.diagonal()).argsort()[:step]
        errors.append(error(gone))
        lost.append(left[gone])
        stay = torch.isin(torch.arange(len(left)), gone, invert=True)
        spill = torch.linalg.solve(inverse[gone][:, gone], inverse[gone][:, stay])
        weight = weight[:, stay] - weight[:, gone] @ spill
        inverse = inverse[stay][:, stay] - inverse[stay][:, gone] @ spill
        left = left[stay]
    return _Order(torch.cat([left, *reversed(lost)])[::size] // size, step // size, errors)


def _narrowing_order(directions: Directions) -> _Order:
    size = len(directions.errors)
    step = max(size // _WIDTH_STEPS, 1)
    groups = directions.errors.flip(0).split(step)[:-1]
    return _Order(torch.arange(size), step, [float(group.sum()) for group in groups])


def _fit_budget(
    orders: Mapping[str, _Order], shares: Sequence[float], speed: float
) -> dict[str, int]:
    def cost(left: Mapping[str, int]) -> float:
        return sum(
            attended * ROW_COST * left[f"{n}.heads"] * (left[f"{n}.query"] + left[f"{n}.value"])
            + fed * left[f"{n}.neurons"]
            for n, (attended, fed) in enumerate(zip(shares[::2], shares[1::2], strict=True))
        )

    def price(name: str) -> float:
        saved = cost(left) - cost(left | {name: left[name] - orders[name].step})
        return orders[name].next_error(left[name]) / saved

    left = {name: len(order.units) for name, order in orders.items()}
    budget = cost(left) / speed
    while cost(left) > budget and price(name := min(orders, key=price)) < float("inf"):
        left[name] -= orders[name].step
    return left


def choose(net: Net, probes: Mapping[str, Probe], shares: Sequence[float], speed: float) -> Arrays:
    """What to keep, as a pruning file lists it, for `1 / speed` of the arithmetic.

    `shares` is the share of the tokens that each sublayer will read.
    """
    size, orders, directions = net.network.head_size, {}, dict[str, Directions]()
    for name, seen in probes.items():
        layer, _, part = name.partition(".")
        kind, columns = ("heads", size) if part == "mix" else ("neurons", 1)
        orders[f"{layer}.{kind}"] = _surgery_order(net.weights[f"{name}.weight"], seen, columns)
        directions |= {f"{layer}.{side}": Directions(each) for side, each in seen.heads.items()}
    left = _fit_budget(
        orders | {name: _narrowing_order(each) for name, each in directions.items()}, shares, speed
    )
    units = {name: order.units[: left[name]].sort().values for name, order in orders.items()}
    kept: dict[str, Any] = {name: own.numpy().astype(np.int32) for name, own in units.items()}
    for name, each in directions.items():
        if left[name] < size:
            layer, _, side = name.partition(".")
            other = f"{layer}.{'key' if side == 'query' else 'mix'}"
            bases = each.bases(units[f"{layer}.heads"], left[name])
            kept[f"{name}.basis"], kept[f"{other}.basis"] = bases
    return kept
