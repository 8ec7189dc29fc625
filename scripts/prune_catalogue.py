"""Makes the pruning file of `default` and `fast`. Run `scripts.calibrate_catalogue` afterwards.

    python -m scripts.prune_catalogue DATA WORK

It needs the `train` extra and a GPU with 80 GB, on which it takes about half an hour.
"""

import lzma
import pickle
import random
from dataclasses import dataclass, replace
from pathlib import Path

import cyclopts

from benchmarks.sets import ALL, PRUNE, examples
from quoth.graph.checkpoint import read_network
from quoth.models.catalogue import BASE, SHIPPED, TINY, checkpoint_folder
from quoth.models.encoders import open_tokeniser
from quoth.models.folder import PRUNING
from quoth.spans.windows import Limits
from quoth.storage import cache_folder, staged
from quoth.training.labels import Labeller
from quoth.training.pruning.batch import Sample
from quoth.training.pruning.healing import Pace
from quoth.training.pruning.job import remove_units, thin_tokens, with_labels
from scripts import taught
from scripts.distilling import asking, writer
from scripts.distilling.texts import gather_texts

LABELLED = {"squad-train": ALL, "new-wiki": PRUNE, "reddit": PRUNE, "covid": PRUNE}
QUESTIONS, GUIDING, HEALING, THINNING = 600_000, 4000, 100_000, 1_400_000
"""How many questions are written, and how many windows of them each stage reads."""
REMOVED, THINNED = 1.75, 1.9
"""How many times less arithmetic each stage leaves. A model's `haste` moves the second."""


@dataclass(frozen=True)
class Gathered:
    """All that is read from the data sets and the packages."""

    texts: dict[str, list[str]]
    pairs: list[tuple[str, str]]
    """What teaches the writer."""
    labelled: dict[str, list[Sample]]


def gather(data, files, tokeniser):
    labeller, chance = Labeller(tokeniser, Limits(), None), random.Random(0)
    sets = {name: examples(data, name, part) for name, part in LABELLED.items()}
    sets["typed"] = [*taught.invented(), *taught.on_manuals(files)]
    pairs, labelled = [], {}
    for name, found in sets.items():
        typed, own = name == "typed", labelled.setdefault(name, [])
        for rows in filter(None, map(labeller.label, filter(labeller.can_ask, found))):
            pairs += [writer.pair_of(rows[0], typed, tokeniser.tokenizer.decode)] * (1 + typed)
            # Each question's own window, and for some the best ranked that lacks the answer.
            for row in rows[: 1 + (chance.random() < 0.2)]:
                sample = Sample(row.window, (row.start, row.end))
                own.append(replace(sample, trust=1.0) if typed else sample)
    return Gathered(gather_texts(data, files), pairs, labelled)


def write(pairs, requests):
    prompts = [request.prompt() for request in requests]
    return writer.write_questions(checkpoint_folder(writer.MODEL), pairs, prompts)


def teacher(network, labelled):
    """The network, taught the questions that it has not met beside some of SQuAD's."""
    new = [sample for name in labelled if name != "squad-train" for sample in labelled[name]]
    known = random.Random(0).sample(labelled["squad-train"], len(new))
    return with_labels(network, (new + known) * 2, Pace(4e-5, batch=64, likeness=0.5))


def distil(labelled, asked, tokeniser, removed, out):
    """Prune the small model, and teach it the mean answers of its whole self and the base model."""
    small, base = (read_network(checkpoint_folder(name), "span") for name in (TINY, BASE))
    if not removed.exists():
        lessons = asking.windows(asked, tokeniser, HEALING, seed=1)
        guide = [sample.window for sample in lessons[:GUIDING]]
        remove_units(small, guide, lessons, REMOVED, removed, Pace(1e-4, batch=128))
    teachers = [teacher(network, labelled) for network in (small, base)]
    real = [sample for samples in labelled.values() for sample in samples]
    lessons = asking.windows(asked, tokeniser, THINNING, seed=2) + (real + labelled["typed"]) * 2
    thin_tokens(small, removed, lessons, THINNED, out, Pace(1e-4, 256, likeness=2.0), teachers)


def kept(path, make):
    """What `make` gives, which is stored at `path` for the next run."""
    if not path.exists():
        with staged(path) as draft:
            draft.write_bytes(lzma.compress(pickle.dumps(make()), preset=1))
    return pickle.loads(lzma.decompress(path.read_bytes()))


def main(data: Path, work: Path, files: Path | None = None):
    """Write pruning.npz in src/quoth/models/shipped/.

    Args:
        data: The folder of public data sets.
        work: A folder of your own for each stage's result, from which a second run goes on.
        files: Where the packages that hold the texts are unpacked.
    """
    files = files or cache_folder() / "real-files"
    tokeniser = open_tokeniser(checkpoint_folder(TINY))
    gathered = kept(work / "gathered.xz", lambda: gather(data, files, tokeniser))
    requests = asking.requests(gathered.texts, QUESTIONS)
    questions = kept(work / "questions.xz", lambda: write(gathered.pairs, requests))
    asked = list(zip(requests, questions, strict=True))
    distil(gathered.labelled, asked, tokeniser, work / "removed.npz", SHIPPED / PRUNING)


if __name__ == "__main__":
    cyclopts.run(main)
