"""Teaches a network's gates which tokens matter, and the network to do without the others."""

from collections.abc import Sequence
from math import log

import torch
from torch import Tensor

from quoth.errors import warn
from quoth.graph.pruning import STOPPED
from quoth.training.pruning.batch import HEAT, Batch, Sample
from quoth.training.pruning.gates import Level, Rating, add_gates, read_gated, set_floors
from quoth.training.pruning.healing import Pace, Teacher, answer_loss, descend, state_loss
from quoth.training.pruning.network import Net, fast_products
from quoth.training.pruning.removal import HEAD_COST, fisher_noise

_GATE_RATE, _GATE_WEIGHT = 2e-3, 0.3
_OPEN, _STRICTEST = -10.0, -4.0
"""The floor that stops next to nothing, and one that leaves little more than the answer."""
_STEERING, _JITTER = 0.4, 0.3
"""How fast the floor moves towards the speed wanted, and how much it varies from batch to batch."""
_RAMP = 0.2
"""The share of the lessons over which the gates close."""


def _watch(teacher: Teacher, batch: Batch) -> tuple[list[Tensor], list[Tensor]]:
    """Each layer's states, and how much each token's state there bears on the answer."""
    with fast_products():
        states = teacher.net.states(batch, traced=True)
    noise = fisher_noise(teacher.net.linear(states[-1], "span"), batch)
    gradients = torch.autograd.grad(noise, states)
    return [x.detach() for x in states], [each.square().sum(1) for each in gradients]


def _gate_loss(rating: Rating, worth: Tensor) -> Tensor:
    """How far the rating is from `worth`, which is (tokens, signs that a token matters)."""
    own = (rating.packing.spread(worth) + 1e-12) * rating.rated[..., None]
    return -((own / own.sum(1, keepdim=True)).mean(2) * rating.log_shares).sum(1).mean()


def _loss(student: Net, teacher: Teacher, levels: list[Level], batch: Batch, pace: Pace) -> Tensor:
    states, bearings = _watch(teacher, batch)
    wanted, rows = teacher.logits(batch, states[-1]), levels[-1].rows
    given = torch.full_like(wanted, STOPPED)
    given[rows] = student.linear(levels[-1].out, "span")
    answers = answer_loss(given, wanted.where(given != STOPPED, STOPPED), batch)

    edges = (wanted / HEAT).exp().sum(1)
    gates = [
        _gate_loss(level.rating, torch.stack([edges, bearing], 1)[level.entered])
        for level, bearing in zip(levels, bearings, strict=True)
        if level.rating
    ]
    drift = state_loss(
        [level.out for level in levels],
        [x[level.rows] for x, level in zip(states, levels, strict=True)],
    )
    return answers + pace.likeness * drift + _GATE_WEIGHT * torch.stack(gates).sum()


def _saving(net: Net, levels: list[Level]) -> float:
    """How many times less arithmetic the gates left."""
    whole = done = 0.0
    for number, level in enumerate(levels):
        heads = HEAD_COST * len(net.weights[f"{number}.query.bias"])
        neurons = len(net.weights[f"{number}.up.bias"])
        whole += (heads + neurons) * len(levels[0].entered)
        done += heads * len(level.entered) + neurons * len(level.rows)
    return whole / done


def thin(
    student: Net, teacher: Teacher, samples: Sequence[Sample], speed: float, pace: Pace
) -> None:
    """Add gates that leave `1 / speed` of the arithmetic, in one pass over `samples`."""
    began = {name: student.weights[name].clone() for name in student.above_embeddings()}
    layers = add_gates(student)
    floor, steady = _OPEN, _OPEN

    def loss(batch: Batch, done: float) -> Tensor:
        nonlocal floor, steady
        set_floors(student, layers, floor + _JITTER * float(torch.randn(())))
        with fast_products():
            levels = read_gated(student, batch)
        short = min(done / _RAMP, 1) * log(speed) - log(_saving(student, levels))
        floor = min(floor + _STEERING * short, _STRICTEST)
        steady += (floor - steady) / 20
        return _loss(student, teacher, levels, batch, pace)

    gates = [name for name in student.weights if ".gate." in name]
    descend(student, {pace.rate: list(began), _GATE_RATE: gates}, samples, pace, loss, "Thinning")
    student.weights |= {
        name: old.lerp(student.weights[name].detach(), pace.retained) for name, old in began.items()
    }
    set_floors(student, layers, steady)
    if steady > _STRICTEST - 0.1:
        warn("These texts have too few tokens to spare, so the copy is slower than was asked.")
