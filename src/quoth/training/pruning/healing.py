"""Distils the unpruned network into the pruned one, and saves what changed."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from quoth.graph.pruning import write_pruning
from quoth.progress import track
from quoth.training.pruning.network import Net, Sample, fast_products

_BATCH, _HEAT, _WARM_UP = 8, 2.0, 30
_STATE_WEIGHT, _LABEL_WEIGHT = 4.0, 0.3


def _changed(net: Net) -> list[str]:
    """Only output matrices and small vectors change, which keeps the pruning file small."""
    small = [name for name, weight in net.weights.items() if weight.ndim == 1]
    return [*small, "span.weight", *(f"{name}.weight" for name in net.sublayers)]


def _divergence(wanted: Tensor, given: Tensor) -> Tensor:
    return (wanted.exp() * (wanted - given)).sum()


def _loss(student: Net, teacher: Net, batch: Sequence[Sample]) -> Tensor:
    windows = [sample.window for sample in batch]
    lengths = [len(window.ids) for window in windows]
    with fast_products():
        with torch.no_grad():
            wanted = [step.out for step in teacher.steps(teacher.embed(windows), lengths)][1::2]
        given = [step.out for step in student.steps(student.embed(windows), lengths)][1::2]
    states = torch.stack(
        [(g - w).square().mean() / w.var() for g, w in zip(given, wanted, strict=True)]
    )
    answers = torch.zeros(())
    for sample, theirs, ours in zip(
        batch,
        teacher.log_chances(wanted[-1], windows, _HEAT),
        student.log_chances(given[-1], windows, _HEAT),
        strict=True,
    ):
        forced = _divergence(theirs[1:].log_softmax(0), ours[1:].log_softmax(0))
        answers = answers + _divergence(theirs, ours) + forced
        if sample.label:
            rows = [max(position - sample.window.offset + 1, 0) for position in sample.label]
            answers = answers - _LABEL_WEIGHT * (ours * _HEAT).log_softmax(0)[rows, [0, 1]].sum()
    return answers / len(batch) + _STATE_WEIGHT * states.mean()


def heal(student: Net, teacher: Net, samples: Sequence[Sample], rate: float) -> None:
    """One pass over `samples`, matching the teacher's hidden states and answers, and any labels."""
    trained = [student.weights[name].requires_grad_() for name in _changed(student)]
    optimiser = torch.optim.Adam(trained, rate, betas=(0.9, 0.99), fused=True)
    starts = range(0, len(samples), _BATCH)
    for step, start in enumerate(track(starts, "Healing", len(starts))):
        optimiser.param_groups[0]["lr"] = rate * min((step + 1) / _WARM_UP, 1 - step / len(starts))
        optimiser.zero_grad()
        _loss(student, teacher, samples[start : start + _BATCH]).backward()
        torch.nn.utils.clip_grad_norm_(trained, 1.0)
        optimiser.step()


def save_pruning(net: Net, kept: dict[str, Tensor], path: Path) -> None:
    """Write the file that `quoth.graph.pruning` reads."""
    size, units = net.network.head_size, {}
    for name, rows in kept.items():
        layer, _, part = name.partition(".")
        key, own = ("heads", rows[::size] // size) if part == "mix" else ("neurons", rows)
        units[f"{layer}.{key}"] = own.numpy().astype(np.int32)
    changed = {name: net.weights[name].detach().numpy() for name in _changed(net)}
    write_pruning(net.network, units, changed, path)
