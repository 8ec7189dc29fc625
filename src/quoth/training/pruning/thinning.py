"""Teaches a network's gates which tokens matter, and the network to do without the others."""

from collections.abc import Callable, Sequence
from math import log

import torch
from torch import Tensor

from quoth.errors import warn
from quoth.graph.pruning import STOPPED
from quoth.spans.windows import Window
from quoth.training.pruning.gates import Level, add_gates, question_length, read_gated, set_floors
from quoth.training.pruning.healing import answer_loss, descend, state_loss
from quoth.training.pruning.network import HEAT, Net, Sample, fast_products
from quoth.training.pruning.removal import HEAD_COST, fisher_noise

_GATE_RATE, _GATE_WEIGHT = 2e-3, 0.3
_OPEN, _STRICTEST = -10.0, -4.0
"""The floor that stops next to nothing, and one that leaves little more than the answer."""
_STEERING, _JITTER = 0.4, 0.3
"""How fast the floor moves towards the speed wanted, and how much it varies from batch to batch."""
_RAMP = 0.2
"""The share of the lessons over which the gates close."""


def _watch(teacher: Net, windows: Sequence[Window]) -> tuple[list[Tensor], list[Tensor]]:
    """Each layer's states, and how much each token's state there bears on the answer."""
    with fast_products():
        states = teacher.states(windows, traced=True)
    noise = fisher_noise(teacher.linear(states[-1], "span"), windows)
    gradients = torch.autograd.grad(noise, states)
    return [x.detach() for x in states], [each.square().sum(1) for each in gradients]


def _gate_loss(level: Level, worth: Tensor, windows: Sequence[Window]) -> Tensor:
    """How far the ratings are from `worth`, which is (tokens, signs that a token matters)."""
    left, losses = worth[level.entered], []
    for rating, window in zip(level.ratings, windows, strict=True):
        asked = question_length(window)
        own, left = left[asked : asked + len(rating)] + 1e-12, left[asked + len(rating) :]
        losses.append(-(own / own.sum(0)).mean(1) @ rating)
    return torch.stack(losses).mean()


def _read(student: Net, batch: Sequence[Sample]) -> list[Level]:
    with fast_products():
        return read_gated(student, [sample.window for sample in batch])


def _loss(student: Net, teacher: Net, levels: list[Level], batch: Sequence[Sample]) -> Tensor:
    windows = [sample.window for sample in batch]
    states, bearings = _watch(teacher, windows)
    wanted, rows = teacher.linear(states[-1], "span"), levels[-1].rows
    given = torch.full_like(wanted, STOPPED)
    given[rows] = student.linear(levels[-1].out, "span")
    answers = answer_loss(given, wanted.where(given != STOPPED, STOPPED), batch)

    edges = (wanted / HEAT).exp().sum(1)
    gates = [
        _gate_loss(level, torch.stack([edges, bearing], 1), windows)
        for level, bearing in zip(levels, bearings, strict=True)
        if level.ratings
    ]
    drift = state_loss(
        [level.out for level in levels],
        [x[level.rows] for x, level in zip(states, levels, strict=True)],
    )
    return answers + drift + _GATE_WEIGHT * torch.stack(gates).sum()


def _saving(net: Net, levels: list[Level]) -> float:
    """How many times less arithmetic the gates left."""
    whole = done = 0.0
    for number, level in enumerate(levels):
        heads = HEAD_COST * len(net.weights[f"{number}.query.bias"])
        neurons = len(net.weights[f"{number}.up.bias"])
        whole += (heads + neurons) * len(levels[0].entered)
        done += heads * len(level.entered) + neurons * len(level.rows)
    return whole / done


def _train(
    student: Net,
    samples: Sequence[Sample],
    loss: Callable[[Sequence[Sample], float], Tensor],
    rate: float,
    gate_rate: float,
) -> None:
    names = [name for name in student.weights if name[0].isdigit() or name.startswith("span")]
    began = {name: student.weights[name].clone() for name in names if ".gate." not in name}
    rates = {name: rate if name in began else gate_rate for name in names}
    descend(student, rates, samples, loss, "Thinning" if gate_rate else "Teaching")
    # Half of each change keeps what was learnt, and abstains better than all of it does.
    student.weights |= {
        name: (old + student.weights[name].detach()) / 2 for name, old in began.items()
    }


def thin(student: Net, teacher: Net, samples: Sequence[Sample], speed: float, rate: float) -> None:
    """Add gates that leave `1 / speed` of the arithmetic, in one pass over `samples`."""
    layers = add_gates(student)
    floor, steady = _OPEN, _OPEN

    def loss(batch: Sequence[Sample], done: float) -> Tensor:
        nonlocal floor, steady
        set_floors(student, layers, floor + _JITTER * float(torch.randn(())))
        levels = _read(student, batch)
        short = min(done / _RAMP, 1) * log(speed) - log(_saving(student, levels))
        floor = min(floor + _STEERING * short, _STRICTEST)
        steady += (floor - steady) / 20
        return _loss(student, teacher, levels, batch)

    _train(student, samples, loss, rate, _GATE_RATE)
    set_floors(student, layers, steady)
    if steady > _STRICTEST - 0.1:
        warn("These texts have too few tokens to spare, so the copy is slower than was asked.")


def teach(student: Net, teacher: Net, samples: Sequence[Sample], rate: float) -> None:
    """One more pass over `samples`, in which the gates stay as they are."""

    def loss(batch: Sequence[Sample], _: float) -> Tensor:
        return _loss(student, teacher, _read(student, batch), batch)

    _train(student, samples, loss, rate, 0.0)
