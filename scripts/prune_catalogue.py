"""Makes the pruning file of `default` and `fast`. Run `scripts.calibrate_catalogue` afterwards.

    python -m scripts.prune_catalogue DATA WORK

It needs the `train` extra, and about an hour and a half.
"""

import random
from dataclasses import dataclass, replace
from pathlib import Path

import cyclopts

from benchmarks.sets import ALL, PRUNE, examples, single_sentences
from quoth.graph.checkpoint import read_network
from quoth.models.catalogue import SHIPPED, TINY, checkpoint_folder
from quoth.models.encoders import open_tokeniser
from quoth.models.folder import PRUNING
from quoth.spans.windows import Limits
from quoth.storage import cache_folder
from quoth.training.labels import Labeller
from quoth.training.pruning.job import MOST_REMOVED, remove_units, thin_tokens
from quoth.training.pruning.lessons import made_up, reworded, samples_of
from scripts import taught


@dataclass(frozen=True)
class Use:
    """How one data set is drawn on."""

    part: tuple[int, ...]
    questions: int
    """At most."""
    guiding: int = 0
    """How many of their windows choose what is removed."""
    repeats: int = 1
    made_up: int = 0
    reworded: int = 0
    brief: int = 0
    """How many are also put to one sentence alone."""


FOR_REMOVAL = {
    "squad-train": Use(ALL, 4000, 600, brief=200, reworded=600),
    "new-wiki": Use(PRUNE, 1000, 350, brief=100, reworded=200),
    "reddit": Use(PRUNE, 1000, 400, brief=100, reworded=200),
    "covid": Use(PRUNE, 300, 150),
    "policy": Use(ALL, 100, 50),
    "taught": Use(ALL, 4000, 400, repeats=2),
}
FOR_THINNING = {
    "squad-train": Use(ALL, 9000, made_up=400, reworded=3500, brief=400),
    "new-wiki": Use(PRUNE, 1000, repeats=2, made_up=400, reworded=700, brief=200),
    "reddit": Use(PRUNE, 1000, repeats=2, made_up=900, reworded=1300, brief=200),
    "covid": Use(PRUNE, 1000, repeats=2, made_up=600, reworded=150),
    "policy": Use(ALL, 500, made_up=300),
    "taught": Use(ALL, 4000),
}
UNLABELLED = ("policy",)
"""Its answers are whole clauses."""
THINNING = 1.9
"""How many times less arithmetic the gates are taught to leave. A model's `haste` moves that."""


def taught_samples(found, labeller, chance):
    """Each question's own window, and for some the best ranked of those that lack the answer."""
    samples = []
    for example in found:
        own = samples_of([example], labeller)
        samples += [replace(each, trust=1.0) for each in own[: 1 + (chance.random() < 0.2)]]
    return samples


def draw(uses, found_in, labeller, chance):
    """The windows that guide removal, and those that are learnt from."""
    guide, lessons = [], []
    for name, use in uses.items():
        found = found_in(name, use.part)
        drawn = chance.sample(found, min(use.questions, len(found)))
        if name == "taught":
            samples = taught_samples(drawn * use.repeats, labeller, chance)
            lessons += samples
        else:
            samples = samples_of(drawn, labeller)
            if name in UNLABELLED:
                samples = [replace(sample, label=None) for sample in samples]
            others = made_up(found, use.made_up, chance) + reworded(found, use.reworded, chance)
            others += [replace(e, answers=None) for e in single_sentences(drawn[: use.brief], True)]
            lessons += samples * use.repeats + samples_of(others, labeller)
        guide += [sample.window for sample in samples[: use.guiding]]
    return guide, lessons


def main(data: Path, work: Path, files: Path | None = None):
    """Write pruning.npz in src/quoth/models/shipped/.

    Args:
        data: The folder of public data sets.
        work: A folder for the first stage's result, from which a second run goes on.
        files: Where the packages of scripts/taught are unpacked.
    """

    def found_in(name, part):
        if name == "taught":
            return [*taught.invented(), *taught.on_manuals(files or cache_folder() / "real-files")]
        return examples(data, name, part)

    folder, removed = checkpoint_folder(TINY), work / "removed.npz"
    network, labeller = (
        read_network(folder, "span"),
        Labeller(open_tokeniser(folder), Limits(), None),
    )
    if not removed.exists():
        guide, lessons = draw(FOR_REMOVAL, found_in, labeller, random.Random(0))
        remove_units(network, guide, lessons, (MOST_REMOVED, THINNING), removed)
    _, lessons = draw(FOR_THINNING, found_in, labeller, random.Random(1))
    thin_tokens(network, removed, lessons, THINNING, SHIPPED / PRUNING)


if __name__ == "__main__":
    cyclopts.run(main)
