"""Makes the pruning file of `default` or `fast`. Run `scripts.calibrate_catalogue` afterwards.

    python -m scripts.prune_catalogue DATA default

It needs the `train` extra, and about forty minutes of one core.
"""

import random
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import cyclopts

from benchmarks.sets import ALL, PRUNE, examples
from quoth.graph.checkpoint import read_network
from quoth.models.catalogue import CATALOGUE, SHIPPED, TINY, checkpoint_folder
from quoth.models.encoders import open_tokeniser
from quoth.spans.windows import Limits
from quoth.training.labels import Labeller
from quoth.training.pruning.job import prune
from quoth.training.pruning.lessons import made_up, samples_of


@dataclass(frozen=True)
class Use:
    """How one data set is drawn on."""

    part: tuple[int, ...]
    questions: int
    """At most."""
    guiding: int
    """How many of their windows choose what is removed."""
    repeats: int = 1
    made_up: int = 0


USES = {
    "squad-train": Use(ALL, 5200, 400),
    "new-wiki": Use(PRUNE, 1000, 300, repeats=2, made_up=500),
    "reddit": Use(PRUNE, 1000, 400, repeats=2, made_up=900),
    "covid": Use(PRUNE, 1000, 130, repeats=2, made_up=600),
    "policy": Use(ALL, 400, 50, made_up=300),
}
SPEEDS = {"default": 1.4, "fast": 1.8}
"""How many times less arithmetic each has."""


def main(data: Path, model: Literal["default", "fast"]):
    """Write the model's .npz file in src/quoth/models/shipped/.

    Args:
        data: The folder of public data sets.
        model: Which to make.
    """
    folder, chance = checkpoint_folder(TINY), random.Random(0)
    labeller = Labeller(open_tokeniser(folder), Limits(), None)
    guide, lessons = [], []
    for name, use in USES.items():
        found = examples(data, name, use.part)
        drawn = chance.sample(found, min(use.questions, len(found)))
        if name == "policy":  # its answers are whole clauses, which a reader should not take up
            drawn = [replace(example, answers=None) for example in drawn]
        samples = samples_of(drawn, labeller)
        guide += [sample.window for sample in samples[: use.guiding]]
        lessons += samples * use.repeats + samples_of(made_up(found, use.made_up, chance), labeller)
    out = SHIPPED / f"{CATALOGUE[model].stem}.npz"
    prune(read_network(folder, "span"), guide, lessons, SPEEDS[model], out)


if __name__ == "__main__":
    cyclopts.run(main)
