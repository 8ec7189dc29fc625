"""From a network and some questions to a pruning file."""

import random
from collections.abc import Sequence
from pathlib import Path

import torch

from quoth.graph.checkpoint import Network
from quoth.progress import say
from quoth.spans.windows import Window
from quoth.training.pruning.healing import heal, save_pruning
from quoth.training.pruning.network import Net, Sample
from quoth.training.pruning.removal import choose, cut, probe, removal_order

_RATE = 4e-5
"""Twice this healed the default model less well."""


def prune(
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
    heal(student, teacher, chance.sample(lessons, len(lessons)), _RATE)
    save_pruning(student, kept, out)
