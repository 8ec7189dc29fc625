"""Distils a teacher into a student."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import torch
from torch import Tensor

from quoth.graph.checkpoint import Network
from quoth.graph.pruning import STOPPED
from quoth.progress import track
from quoth.training.pruning.batch import Batch, Sample, in_batches
from quoth.training.pruning.network import Net, fast_products

_WARM_UP_STEPS, _WARM_UP_SHARE = 30, 0.03


@dataclass(frozen=True)
class Pace:
    """How one pass over the lessons trains."""

    rate: float
    batch: int = 8
    likeness: float = 4.0
    """What the teacher's hidden states count for, beside its answers."""
    retained: float = 1.0
    """The share of each weight's change that thinning keeps."""


class Teacher:
    """The network whose states are copied. Its answers are averaged with those of any partners."""

    def __init__(self, network: Network, *partners: Network) -> None:
        self.net, self._partners = Net(network), list(map(Net, partners))

    def logits(self, batch: Batch, last_state: Tensor) -> Tensor:
        with fast_products():
            lasts = [(net, net.states(batch)[-1]) for net in self._partners]
        every = [net.linear(x, "span") for net, x in [(self.net, last_state), *lasts]]
        return torch.stack(every).mean(0)


def answer_loss(given: Tensor, wanted: Tensor, batch: Batch) -> Tensor:
    """How far the `given` logits are from the teacher's, and from any labels."""
    theirs, ours = batch.log_chances(wanted), batch.log_chances(given)
    divergence = (theirs.exp() * (theirs - ours)).sum()
    labels = batch.labels[:, None]
    reached = (batch.packing.spread(given).gather(1, labels) != STOPPED).all(2)
    surprise = -batch.log_chances(given, heat=1)[0].gather(1, labels).sum(2)
    return (divergence + batch.trusts @ (reached * surprise)[:, 0]) / len(labels)


def state_loss(given: Sequence[Tensor], wanted: Sequence[Tensor]) -> Tensor:
    """How far each layer's states are from the teacher's."""
    errors = [(g - w).square().mean() / w.var() for g, w in zip(given, wanted, strict=True)]
    return torch.stack(errors).mean()


def descend(
    net: Net,
    rates: Mapping[float, Sequence[str]],
    samples: Sequence[Sample],
    pace: Pace,
    loss: Callable[[Batch, float], Tensor],
    title: str,
) -> None:
    """One pass that trains the weights of each rate. `loss` takes a batch and the share done."""
    groups = [[net.weights[name].requires_grad_() for name in names] for names in rates.values()]
    optimiser = torch.optim.Adam([{"params": own} for own in groups], betas=(0.9, 0.99), fused=True)
    batches = in_batches(samples, pace.batch)
    warm_up = max(_WARM_UP_STEPS, _WARM_UP_SHARE * len(batches))
    for step, own in enumerate(track(batches, title, len(batches))):
        done = step / len(batches)
        for group, rate in zip(optimiser.param_groups, rates, strict=True):
            group["lr"] = rate * min((step + 1) / warm_up, 1 - done)
        optimiser.zero_grad()
        loss(Batch(own), done).backward()
        torch.nn.utils.clip_grad_norm_(list(chain(*groups)), 1.0)
        optimiser.step()


def heal(
    student: Net, names: Sequence[str], teacher: Teacher, samples: Sequence[Sample], pace: Pace
) -> None:
    """Train the named weights to match the teacher's states and answers, and any labels."""

    def loss(batch: Batch, _: float) -> Tensor:
        with fast_products():
            wanted, given = teacher.net.states(batch), student.states(batch)
        logits = student.linear(given[-1], "span"), teacher.logits(batch, wanted[-1])
        return answer_loss(*logits, batch) + pace.likeness * state_loss(given, wanted)

    descend(student, {pace.rate: names}, samples, pace, loss, "Healing")
