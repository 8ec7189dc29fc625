"""Makes the pruning file of `--model fast`. Run `scripts.calibrate_catalogue` afterwards.

    python -m scripts.prune_fast DATA

It needs the `train` extra, and about twenty minutes on two cores.
"""

import random
from dataclasses import replace
from pathlib import Path

import cyclopts
import torch

from benchmarks.sets import ALL, PRUNE, examples
from quoth.graph.checkpoint import read_network
from quoth.models.catalogue import CATALOGUE, SHIPPED, TINY, checkpoint_folder
from quoth.models.encoders import open_tokeniser
from quoth.spans.windows import Limits
from quoth.training.labels import Labeller
from quoth.training.pruning.healing import heal, save_pruning
from quoth.training.pruning.network import Net, Sample
from quoth.training.pruning.removal import choose, cut, probe, removal_order

SETS = {
    "squad-train": (ALL, 3500, 400),
    "new-wiki": (PRUNE, None, 300),
    "reddit": (PRUNE, None, 400),
    "covid": (PRUNE, None, 130),
    "policy": (ALL, 300, 50),
}
"""Which part of each set, how many of its questions, and how many of those guide the removal."""


def samples(labeller, found, count):
    """One window for each question: the one with its answer, if it has one."""
    windows = (labeller.label(example) for example in random.sample(found, count or len(found)))
    return [Sample(rows[0].window, (rows[0].start, rows[0].end)) for rows in windows if rows]


def main(data: Path, *, speed: float = 1.8):
    """Write fast.safetensors in src/quoth/models/shipped/.

    Args:
        data: The folder of public data sets.
        speed: How many times less arithmetic to leave.
    """
    random.seed(0)
    torch.manual_seed(0)
    folder = checkpoint_folder(TINY)
    network, labeller = (
        read_network(folder, "span"),
        Labeller(open_tokeniser(folder), Limits(), None),
    )
    drawn = {
        name: samples(labeller, examples(data, name, part), count)
        for name, (part, count, _) in SETS.items()
    }
    # PolicyQA's answers are whole clauses, which a general reader should not take up.
    drawn["policy"] = [replace(sample, label=None) for sample in drawn["policy"]]
    windows = [
        sample.window for name, (*_, count) in SETS.items() for sample in drawn[name][:count]
    ]
    random.shuffle(windows)

    teacher = Net(network)
    probes = probe(teacher, windows)
    orders = {name: removal_order(teacher, name, seen) for name, seen in probes.items()}
    student = Net(network)
    kept = choose(student, orders, speed)
    cut(student, kept, windows, probes)
    lessons = drawn["squad-train"] + drawn["policy"]
    lessons += 2 * (drawn["new-wiki"] + drawn["reddit"] + drawn["covid"])
    random.shuffle(lessons)
    heal(student, teacher, lessons)
    save_pruning(student, kept, SHIPPED / f"{CATALOGUE['fast'].stem}.safetensors")


if __name__ == "__main__":
    cyclopts.run(main)
