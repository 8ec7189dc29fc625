"""Makes the pruning file of `default` and `fast`. Run `scripts.calibrate_catalogue` afterwards.

    python -m scripts.prune_catalogue DATA WORK

It needs the `train` extra, and about two hours.
"""

import json
import random
from dataclasses import dataclass, replace
from pathlib import Path

import cyclopts

from benchmarks import real_files
from benchmarks.sets import ALL, PRUNE, examples
from quoth import load
from quoth.graph.checkpoint import read_network
from quoth.models.catalogue import SHIPPED, TINY, checkpoint_folder
from quoth.models.encoders import open_tokeniser
from quoth.models.folder import PRUNING
from quoth.records import Example
from quoth.spans.windows import Limits
from quoth.storage import cache_folder
from quoth.training.labels import Labeller
from quoth.training.pruning.job import MOST_REMOVED, remove_units, teach_labels, thin_tokens
from quoth.training.pruning.lessons import made_up, reworded, samples_of
from scripts import taught
from scripts.calibrate_catalogue import TUNE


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


FOR_REMOVAL = {
    "squad-train": Use(ALL, 5200, 400),
    "new-wiki": Use(PRUNE, 1000, 300, repeats=2, made_up=500),
    "reddit": Use(PRUNE, 1000, 400, repeats=2, made_up=900),
    "covid": Use(PRUNE, 1000, 130, repeats=2, made_up=600),
    "policy": Use(ALL, 400, 50, made_up=300),
}
FOR_THINNING = {
    "squad-train": Use(ALL, 9000, made_up=400, reworded=4000),
    "new-wiki": Use(PRUNE, 1000, repeats=2, made_up=400, reworded=700),
    "reddit": Use(PRUNE, 1000, repeats=2, made_up=900, reworded=1300),
    "covid": Use(PRUNE, 1000, repeats=2, made_up=700, reworded=150),
    "policy": Use(ALL, 600, made_up=400),
    "manuals": Use(ALL, 0, made_up=1400),
}
FOR_TEACHING = {
    "squad-train": Use(ALL, 1400, reworded=400),
    "new-wiki": Use(PRUNE, 300),
}
"""These go with the questions of `scripts.taught`, so that it keeps what it knew."""
THINNING = 1.9
"""How many times less arithmetic the gates are taught to leave. A model's `haste` moves that."""


def manuals(files):
    """The text of the documents that the tuning questions ask, without those questions."""
    cases = map(json.loads, TUNE.read_bytes().splitlines())
    paths = dict.fromkeys(real_files.locate(case, files) for case in cases)
    return [Example("", "", document.text[:40_000], None) for document in load(*paths)]


def typed_lessons(files, labeller, chance):
    """Each typed question's own window, and for some the best ranked that lacks the answer."""
    return [
        replace(sample, trust=1.0)
        for example in [*taught.invented(), *taught.on_manuals(files)]
        for sample in samples_of([example], labeller)[: 1 + (chance.random() < 0.2)]
    ]


def draw(uses, found_in, labeller, chance):
    """The windows that guide removal, and those that are learnt from."""
    guide, lessons = [], []
    for name, use in uses.items():
        found = found_in(name, use.part)
        drawn = chance.sample(found, min(use.questions, len(found)))
        if name == "policy":  # its answers are whole clauses, which a reader should not take up
            drawn = [replace(example, answers=None) for example in drawn]
        samples = samples_of(drawn, labeller)
        guide += [sample.window for sample in samples[: use.guiding]]
        invented = made_up(found, use.made_up, chance) + reworded(found, use.reworded, chance)
        lessons += samples * use.repeats + samples_of(invented, labeller)
    return guide, lessons


def main(data: Path, work: Path, files: Path | None = None):
    """Write pruning.npz in src/quoth/models/shipped/.

    Args:
        data: The folder of public data sets.
        work: A folder for each stage's result, from which a second run goes on.
        files: Where the packages of benchmarks/real_questions and scripts/taught are unpacked.
    """
    files = files or cache_folder() / "real-files"

    def found_in(name, part):
        return manuals(files) if name == "manuals" else examples(data, name, part)

    folder, removed, thinned = checkpoint_folder(TINY), work / "removed.npz", work / "thinned.npz"
    network, labeller = (
        read_network(folder, "span"),
        Labeller(open_tokeniser(folder), Limits(), None),
    )
    if not (removed.exists() or thinned.exists()):
        guide, lessons = draw(FOR_REMOVAL, found_in, labeller, random.Random(0))
        remove_units(network, guide, lessons, MOST_REMOVED, removed)
    if not thinned.exists():
        _, lessons = draw(FOR_THINNING, found_in, labeller, random.Random(1))
        thin_tokens(network, removed, lessons, THINNING, thinned)
    chance = random.Random(2)
    _, lessons = draw(FOR_TEACHING, found_in, labeller, chance)
    teach_labels(
        network, thinned, lessons + typed_lessons(files, labeller, chance), SHIPPED / PRUNING
    )


if __name__ == "__main__":
    cyclopts.run(main)
