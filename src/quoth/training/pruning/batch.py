"""Windows run together. Their tokens lie end to end as rows, and are padded only where need be."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from quoth.spans.windows import Window

HEAT = 2.0
"""What logits are divided by, so that the runners-up count too."""
NEVER = -1e4
"""A logit whose chance is exactly 0, and which can still be subtracted from itself."""
_SORTED_TOGETHER = 8
"""Batches. More would save little padding, and leave each batch with one kind of text."""


@dataclass(frozen=True)
class Sample:
    """A window to learn from, with the positions of its gold answer where it has a label."""

    window: Window
    label: tuple[int, int] | None = None
    trust: float = 0.3
    """What the label counts for, beside the teacher."""


def in_batches(samples: Sequence[Sample], size: int) -> list[list[Sample]]:
    """The samples in a random order, in batches of like length, which need little padding."""
    chance, batches = random.Random(0), []
    shuffled = chance.sample(samples, len(samples))
    for start in range(0, len(shuffled), size * _SORTED_TOGETHER):
        pool = shuffled[start : start + size * _SORTED_TOGETHER]
        pool.sort(key=lambda sample: len(sample.window.ids))
        batches += [pool[at : at + size] for at in range(0, len(pool), size)]
    return chance.sample(batches, len(batches))


class Packing:
    """Goes between (rows, ...) and (windows, places, ...)."""

    def __init__(self, lengths: Tensor) -> None:
        self.places = torch.arange(int(lengths.max()))
        self.held = self.places < lengths[:, None]
        self._cells = self.held.flatten().nonzero()[:, 0]

    def spread(self, x: Tensor) -> Tensor:
        padded = x.new_zeros(self.held.numel(), *x.shape[1:])
        return padded.index_copy_(0, self._cells, x).view(*self.held.shape, *x.shape[1:])

    def pack(self, x: Tensor) -> Tensor:
        return x.flatten(0, 1).index_select(0, self._cells)


def question_length(window: Window) -> int:
    """The tokens up to the first separator. Gates never stop these."""
    return int((window.ids == window.ids[-1]).argmax()) + 1


class Batch:
    """The tensors of some samples."""

    def __init__(self, samples: Sequence[Sample]) -> None:
        windows = [sample.window for sample in samples]
        self.ids = torch.tensor(np.concatenate([window.ids for window in windows]))
        self.types = torch.tensor(np.concatenate([window.types for window in windows]))
        lengths, self.asked, starts, counts = torch.tensor(
            [(len(w.ids), question_length(w), w.offset, w.last - w.first) for w in windows]
        ).T
        self.packing = Packing(lengths)
        self.labels = torch.tensor([sample.label or (0, 0) for sample in samples])
        self.trusts = torch.tensor([sample.trust if sample.label else 0.0 for sample in samples])
        places = self.packing.places
        self.positions = self.packing.pack(places.expand_as(self.packing.held))
        passage = (places >= starts[:, None]) & (places < (starts + counts)[:, None])
        self._choices = torch.stack([passage | (places == 0), passage])[..., None]

    def log_chances(self, logits: Tensor, heat: float = HEAT) -> Tensor:
        """(2, windows, places, start and end): where it may abstain, and where it must answer."""
        return (self.packing.spread(logits) / heat).where(self._choices, NEVER).log_softmax(2)
