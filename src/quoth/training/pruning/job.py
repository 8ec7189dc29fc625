"""From a network and some questions to a pruning file, in stages."""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from quoth.graph.checkpoint import Network
from quoth.graph.pruning import Arrays, apply_pruning, write_pruning
from quoth.progress import say
from quoth.spans.windows import Window
from quoth.training.pruning.healing import heal
from quoth.training.pruning.network import Net, Sample
from quoth.training.pruning.removal import choose, cut, probe, removal_order
from quoth.training.pruning.thinning import teach, thin

MOST_REMOVED = 1.4
"""Past this saving, gates cost less F1 than removing more heads and neurons does."""
_HEALING_RATE, _THINNING_RATE, _TEACHING_RATE = 4e-5, 2e-5, 3e-5
"""Twice the first healed the default model less well."""


def units_of(kept: dict[str, Tensor], head_size: int) -> Arrays:
    """The rows that each sublayer keeps, as a pruning file lists them."""
    units = {}
    for name, rows in kept.items():
        layer, _, part = name.partition(".")
        key, own = ("heads", rows[::head_size] // head_size) if part == "mix" else ("neurons", rows)
        units[f"{layer}.{key}"] = own.numpy().astype(np.int32)
    return units


def remove_units(
    network: Network, guide: Sequence[Window], lessons: Sequence[Sample], speed: float, out: Path
) -> None:
    """Leave `1 / speed` of the arithmetic, chosen on the `guide`, and heal on the `lessons`."""
    torch.manual_seed(0)
    chance = random.Random(0)
    guide = chance.sample(guide, len(guide))
    teacher, student = Net(network), Net(network)
    say(f"Choosing what to remove, on {len(guide):,} windows.")
    probes = probe(teacher, guide)
    orders = {name: removal_order(teacher, name, seen) for name, seen in probes.items()}
    kept = choose(student, orders, speed)
    cut(student, kept, guide, probes)
    del probes
    say(f"Healing on {len(lessons):,} windows, which is the long part.")
    heal(student, teacher, chance.sample(lessons, len(lessons)), _HEALING_RATE)
    write_pruning(network, units_of(kept, network.head_size), student.arrays(), out)


def thin_tokens(
    network: Network, pruning: Path, lessons: Sequence[Sample], speed: float, out: Path
) -> None:
    """Go on from the file `pruning`, with gates that leave `1 / speed` of its arithmetic."""
    torch.manual_seed(0)
    student = Net(apply_pruning(network, pruning))
    say(f"Teaching the gates on {len(lessons):,} windows.")
    shuffled = random.Random(1).sample(lessons, len(lessons))
    thin(student, Net(network), shuffled, speed, _THINNING_RATE)
    _rewrite(network, pruning, student, out)


def teach_labels(network: Network, pruning: Path, lessons: Sequence[Sample], out: Path) -> None:
    """Go on from the gated file `pruning`: learn the labels, and otherwise stay as it is."""
    torch.manual_seed(0)
    pruned = apply_pruning(network, pruning)
    student = Net(pruned)
    say(f"Teaching the labels of {len(lessons):,} windows.")
    teach(student, Net(pruned), random.Random(2).sample(lessons, len(lessons)), _TEACHING_RATE)
    _rewrite(network, pruning, student, out)


def _rewrite(network: Network, pruning: Path, student: Net, out: Path) -> None:
    with np.load(pruning) as stored:
        units = {name: stored[name] for name in stored if name.endswith(("heads", "neurons"))}
    write_pruning(network, units, student.arrays(), out)
