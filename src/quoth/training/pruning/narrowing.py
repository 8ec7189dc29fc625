"""Narrows attention heads to the few directions of their queries, or values, that matter."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor


def _root(matrices: Tensor) -> Tensor:
    values, vectors = torch.linalg.eigh(matrices.double())
    values = values.clamp(min=0) + 1e-4 * values.mean(1, keepdim=True) + 1e-30
    root: Tensor = vectors * values.sqrt()[:, None] @ vectors.mT
    return root


class Directions:
    """Each head's directions, best first, from its activations and their Fisher information."""

    def __init__(self, seen: Tensor) -> None:
        moments, fisher = seen
        bearing = fisher.diagonal(dim1=1, dim2=2).sum(1).clamp(min=1e-30)
        self._weighing = _root(fisher)
        spread = _root(moments / bearing[:, None, None])
        self._best, sizes, _ = torch.linalg.svd(self._weighing @ spread)
        self.errors: Tensor = sizes.square().sum(0)
        """What losing each direction, in every head, adds to the error of the answers."""

    def bases(self, heads: Tensor, width: int) -> tuple[NDArray[np.float16], NDArray[np.float16]]:
        """Each (heads, width, head size). The first narrows, and the second, turned, widens."""
        weighing, best = self._weighing[heads], self._best[heads, :, :width]
        kept = torch.linalg.qr(weighing @ best).Q
        # Any rotation would do. The one nearest the old channels spreads the values evenly over
        # the new ones, as int8 needs.
        left, _, right = torch.linalg.svd(kept[:, :width])
        narrow = left @ right @ kept.mT
        widen = torch.linalg.solve(weighing, best @ best.mT @ weighing @ narrow.mT).mT
        return narrow.half().numpy(), widen.half().numpy()
