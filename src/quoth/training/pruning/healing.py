"""Distils the unpruned network into the pruned one."""

from collections.abc import Callable, Mapping, Sequence

import torch
from torch import Tensor

from quoth.graph.pruning import STOPPED
from quoth.progress import track
from quoth.training.pruning.network import HEAT, Net, Sample, fast_products, log_chances

_BATCH, _WARM_UP = 8, 30
_STATE_WEIGHT = 4.0


def _divergence(wanted: Tensor, given: Tensor) -> Tensor:
    return (wanted.exp() * (wanted - given)).sum()


def answer_loss(given: Tensor, wanted: Tensor, batch: Sequence[Sample]) -> Tensor:
    """How far the `given` logits are from the teacher's, and from any labels."""
    windows, total = [sample.window for sample in batch], torch.zeros(())
    stopped = (given == STOPPED).split([len(window.ids) for window in windows])
    for sample, theirs, ours, gone in zip(
        batch, log_chances(wanted, windows), log_chances(given, windows), stopped, strict=True
    ):
        forced = _divergence(theirs[1:].log_softmax(0), ours[1:].log_softmax(0))
        total = total + _divergence(theirs, ours) + forced
        if sample.label and not gone[list(sample.label)].any():
            rows = [max(position - sample.window.offset + 1, 0) for position in sample.label]
            total = total - sample.trust * (ours * HEAT).log_softmax(0)[rows, [0, 1]].sum()
    return total / len(batch)


def state_loss(given: Sequence[Tensor], wanted: Sequence[Tensor]) -> Tensor:
    """How far each layer's states are from the teacher's."""
    errors = [(g - w).square().mean() / w.var() for g, w in zip(given, wanted, strict=True)]
    return _STATE_WEIGHT * torch.stack(errors).mean()


def descend(
    net: Net,
    rates: Mapping[str, float],
    samples: Sequence[Sample],
    loss: Callable[[Sequence[Sample], float], Tensor],
    title: str,
) -> None:
    """One pass that trains the weights in `rates`. `loss` takes a batch and the share done."""
    trained = [net.weights[name].requires_grad_() for name in rates]
    groups = [{"params": [weight]} for weight in trained]
    optimiser = torch.optim.Adam(groups, betas=(0.9, 0.99), fused=True)
    starts = range(0, len(samples), _BATCH)
    for step, start in enumerate(track(starts, title, len(starts))):
        done = step / len(starts)
        for group, rate in zip(optimiser.param_groups, rates.values(), strict=True):
            group["lr"] = rate * min((step + 1) / _WARM_UP, 1 - done)
        optimiser.zero_grad()
        loss(samples[start : start + _BATCH], done).backward()
        torch.nn.utils.clip_grad_norm_(trained, 1.0)
        optimiser.step()


def heal(student: Net, teacher: Net, samples: Sequence[Sample], rate: float) -> None:
    """One pass over `samples`, matching the teacher's hidden states and answers, and any labels."""

    def loss(batch: Sequence[Sample], _: float) -> Tensor:
        windows = [sample.window for sample in batch]
        with fast_products():
            wanted, given = teacher.states(windows), student.states(windows)
        logits = student.linear(given[-1], "span"), teacher.linear(wanted[-1], "span")
        return answer_loss(*logits, batch) + state_loss(given, wanted)

    # Only output matrices and small vectors change, which keeps the pruning file small.
    small = [name for name, weight in student.weights.items() if weight.ndim == 1]
    names = [*small, "span.weight", *(f"{name}.weight" for name in student.sublayers)]
    descend(student, dict.fromkeys(names, rate), samples, loss, "Healing")
