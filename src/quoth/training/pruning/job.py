"""From a network and some questions to a pruning file, in two stages."""

import random
from collections.abc import Sequence
from pathlib import Path

import torch

from quoth.graph.checkpoint import Network
from quoth.graph.pruning import apply_pruning, read_kept, what_is_left, write_pruning
from quoth.progress import say
from quoth.spans.windows import Window
from quoth.training.pruning.gates import expected_shares
from quoth.training.pruning.healing import heal
from quoth.training.pruning.network import Net, Sample
from quoth.training.pruning.probing import probe
from quoth.training.pruning.refitting import refit
from quoth.training.pruning.removal import choose
from quoth.training.pruning.thinning import thin

MOST_REMOVED = 1.4
"""Past this saving, gates cost less F1 than removing more heads and neurons does."""
_HEALING_RATE, _THINNING_RATE = 2e-5, 1e-5
"""The refit is already close to the whole network, and higher rates only shake it."""


def remove_units(
    network: Network,
    guide: Sequence[Window],
    lessons: Sequence[Sample],
    speeds: tuple[float, float],
    out: Path,
) -> None:
    """Remove what the `guide` needs least, and heal on the `lessons`.

    `speeds` are how many times less arithmetic this is to leave, and the gates after it.
    """
    torch.manual_seed(0)
    chance = random.Random(0)
    guide, teacher = chance.sample(guide, len(guide)), Net(network)
    say(f"Choosing what to remove, on {len(guide):,} windows.")
    probes = probe(teacher, guide)
    kept = choose(teacher, probes, expected_shares(network.layers, speeds[1]), speeds[0])
    student = Net(what_is_left(network, kept))
    refit(student, guide, probes)
    del probes
    say(f"Healing on {len(lessons):,} windows, which is the long part.")
    heal(student, teacher, chance.sample(lessons, len(lessons)), _HEALING_RATE)
    write_pruning(network, kept, student.arrays(), out)


def thin_tokens(
    network: Network, pruning: Path, lessons: Sequence[Sample], speed: float, out: Path
) -> None:
    """Go on from the file `pruning`, with gates that leave `1 / speed` of its arithmetic."""
    torch.manual_seed(0)
    ungated = apply_pruning(network, pruning)
    student = Net(ungated)
    say(f"Teaching the gates on {len(lessons):,} windows.")
    shuffled = random.Random(1).sample(lessons, len(lessons))
    thin(student, Net(ungated), shuffled, speed, _THINNING_RATE)
    write_pruning(network, read_kept(pruning), student.arrays(), out)
