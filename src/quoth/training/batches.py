"""Which rows each step trains on. The plan is the same however many processes share it."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from quoth.spans.view import Offsets
from quoth.training.recipe import Schedule

POOL = 16
"""Batches drawn together and sorted by length: little padding, yet not all of one paragraph."""
_PAD_TO = 8
"""oneDNN compiles and keeps a kernel for each shape, so fewer shapes save time and memory."""


def plan_steps(lengths: Sequence[int], schedule: Schedule) -> list[NDArray[np.int64]]:
    """The rows of each step, shortest first. Each epoch holds every row once."""
    size, length = schedule.batch_size, np.asarray(lengths)
    total = ceil(schedule.epochs * ceil(len(length) / size))
    total = min(total, schedule.max_steps or total)
    chance = np.random.default_rng(schedule.seed)
    steps: list[NDArray[np.int64]] = []
    while len(steps) < total:
        order = chance.permutation(len(length))
        pool = np.arange(len(order)) // (POOL * size)
        order = order[np.lexsort((length[order], pool))]
        steps += [order[n : n + size] for n in chance.permutation(range(0, len(order), size))]
    return steps[:total]


@dataclass(frozen=True)
class Share:
    """What one process runs at once."""

    rows: list[int]
    weight: float
    """Times the sum of the rows' losses, this averages over a step's shares to the step's mean."""
    seed: int


class Shares(torch.utils.data.Dataset[Share]):
    """Every step cut into as many shares as there are processes times accumulated batches."""

    def __init__(self, steps: list[NDArray[np.int64]], parts: int, seed: int) -> None:
        self._steps, self._parts, self._seed = steps, parts, seed

    def __len__(self) -> int:
        return len(self._steps) * self._parts

    def __getitem__(self, index: int) -> Share:
        step = self._steps[index // self._parts]
        rows = np.array_split(step, self._parts)[index % self._parts].tolist()
        # A process with no rows must still run, since the others wait for its gradients.
        weight = self._parts / len(step) if rows else 0.0
        return Share(rows or [int(step[0])], weight, self._seed << 32 | index)


def padded(network: Any, pairs: Sequence[tuple[Offsets, Offsets]]) -> dict[str, torch.Tensor]:
    """The network's inputs for some (ids, segment ids), on its device."""
    config = network.config
    longest = max(len(ids) for ids, _ in pairs)
    # The last positions of a table that is not a round size would be overrun.
    most = max(longest, getattr(config, "max_position_embeddings", 512) - 2)
    table = np.zeros((3, len(pairs), min(ceil(longest / _PAD_TO) * _PAD_TO, most)), np.int64)
    table[0] = getattr(config, "pad_token_id", None) or 0
    for row, (ids, types) in enumerate(pairs):
        table[:, row, : len(ids)] = ids, np.ones(len(ids)), types
    names = ["input_ids", "attention_mask"]
    if getattr(config, "type_vocab_size", 0) > 1:
        names.append("token_type_ids")
    tensors = torch.from_numpy(table).to(next(network.parameters()).device)
    return dict(zip(names, tensors, strict=False))
