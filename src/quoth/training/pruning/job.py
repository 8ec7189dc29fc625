"""From a network and some questions to a pruning file, in stages."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from quoth.graph.checkpoint import Network
from quoth.graph.pruning import Arrays, apply_pruning, write_pruning
from quoth.progress import say
from quoth.spans.windows import Window
from quoth.training.pruning.batch import Sample
from quoth.training.pruning.healing import Pace, Teacher, heal
from quoth.training.pruning.network import Net, best_device
from quoth.training.pruning.removal import choose, cut, probe, removal_order
from quoth.training.pruning.thinning import thin

MOST_REMOVED = 1.4
"""Past this saving, gates cost less F1 than removing more heads and neurons does."""
_HEALING, _THINNING = Pace(4e-5), Pace(2e-5, retained=0.5)
"""For a few thousand lessons. There, a higher rate or the whole change abstains less well."""


def units_of(kept: dict[str, Tensor], head_size: int) -> Arrays:
    """The rows that each sublayer keeps, as a pruning file lists them."""
    units = {}
    for name, rows in kept.items():
        layer, _, part = name.partition(".")
        key, own = ("heads", rows[::head_size] // head_size) if part == "mix" else ("neurons", rows)
        units[f"{layer}.{key}"] = own.numpy(force=True).astype(np.int32)
    return units


@best_device()
def remove_units(
    network: Network,
    guide: Sequence[Window],
    lessons: Sequence[Sample],
    speed: float,
    out: Path,
    pace: Pace = _HEALING,
) -> None:
    """Leave `1 / speed` of the arithmetic, chosen on the `guide`, and heal on the `lessons`."""
    torch.manual_seed(0)
    teacher, student = Teacher(network), Net(network)
    say(f"Choosing what to remove, on {len(guide):,} windows.")
    probes = probe(teacher.net, guide)
    orders = {name: removal_order(teacher.net, name, seen) for name, seen in probes.items()}
    kept = choose(student, orders, speed)
    cut(student, kept, guide, probes)
    del probes
    say(f"Healing on {len(lessons):,} windows, which is the long part.")
    # Only output matrices and small vectors change, which keeps the pruning file small.
    small = [name for name, weight in student.weights.items() if weight.ndim == 1]
    names = [*small, "span.weight", *(f"{name}.weight" for name in student.sublayers)]
    heal(student, names, teacher, lessons, pace)
    write_pruning(network, units_of(kept, network.head_size), student.arrays(), out)


@best_device()
def thin_tokens(
    network: Network,
    pruning: Path,
    lessons: Sequence[Sample],
    speed: float,
    out: Path,
    pace: Pace = _THINNING,
    teachers: Sequence[Network] = (),
) -> None:
    """Go on from the file `pruning`, with gates that leave `1 / speed` of its arithmetic.

    It learns from `network`, or else from `teachers`, the first of which is a version of it.
    """
    torch.manual_seed(0)
    student = Net(apply_pruning(network, pruning))
    say(f"Teaching the gates on {len(lessons):,} windows.")
    thin(student, Teacher(*teachers or [network]), lessons, speed, pace)
    with np.load(pruning) as stored:
        units = {name: stored[name] for name in stored if name.endswith(("heads", "neurons"))}
    write_pruning(network, units, student.arrays(), out)


@best_device()
def with_labels(network: Network, lessons: Sequence[Sample], pace: Pace) -> Network:
    """A network that has learnt the labels, and otherwise stayed as it was."""
    student = Net(network)
    say(f"Teaching the labels of {len(lessons):,} windows.")
    heal(student, student.above_embeddings(), Teacher(network), lessons, pace)
    return replace(network, weights=student.arrays())
