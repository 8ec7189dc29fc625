"""The paper's comparisons at a size that a CPU can train, over several seeds.

    python -m benchmarks.replay DATA --out replay

Run it again to go on after a break: finished runs and scores are kept, and an unfinished run
resumes from its last checkpoint.
"""

import json
import math
import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import fmean, stdev

import cyclopts

from benchmarks.finetune_policy import answers_of
from quoth import Reader
from quoth.datasets import read_examples
from quoth.errors import InputError, QuothError
from quoth.evaluation.metrics import score
from quoth.models.catalogue import RERANKER
from quoth.models.folder import open_folder, save_copy
from quoth.records import Example
from quoth.storage import write_whole
from quoth.training import jobs
from quoth.training.recipe import Recipe
from quoth.training.resolving import LEARNED, resolve
from quoth.training.runs import list_runs
from quoth.training.splitting import sample

RECIPES = {"plain": "paper-03", "layers": "paper-08", "ensemble": "paper-10"}
"""The 3-layer head, paper-05, is the ensemble's span model, so it is trained only once."""
SCHEDULE = ["epochs=1", "batch_size=16", "learning_rate=2e-4"]
"""A short run needs more and larger steps than the paper's."""
CLAIMS = [  # what is compared, with what, and the paper's gain in F1
    ("The encoder over BiDAF", "plain", "bidaf", 13.2),
    ("The 3-layer head over the plain one", "head", "plain", 2.4),
    ("The last 4 layers over the last one", "layers", "head", -0.5),
    ("The classifier ensemble over its span model", "ensemble", "head", 1.4),
]
STUDENT_T = {2: 12.71, 3: 4.30, 4: 3.18, 5: 2.78}
"""By the number of seeds: the standard errors on either side of a 95% interval."""


def trained(recipe: Recipe, name: str, file: Path, out: Path) -> Path:
    """Train under `out`, or finish the run that is there."""
    runs = list_runs(out) if out.exists() else []
    if runs and runs[0].recipe != recipe:
        raise InputError(f"{out} holds a run with other settings. Name another --out folder.")
    return (jobs.resume(runs[0].folder) if runs else jobs.begin(recipe, [file], out, name)).folder


def without_classifier(ensemble: Path, out: Path) -> Path:
    """The ensemble's span model, as a model folder of its own under `out`."""
    if not (out / "model").exists():
        files = open_folder(ensemble, "")
        alone = replace(files.settings, classifier=False)
        save_copy(replace(files, settings=alone, classifier=None), out / "model")
    return out / "model"


def scores_of(model: Path, test: list[Example]) -> dict:
    """The model's scores, which are worked out once and kept beside its folder."""
    kept = model.with_name(f"dev-{len(test)}.json")
    if not kept.exists():
        write_whole(kept, json.dumps(score(test, answers_of(Reader(model), test))))
    return json.loads(kept.read_bytes())


def verdict(gains: list[float], claimed: float) -> str:
    """The mean gain with its 95% interval over seeds, and what that says of the claim."""
    mean = fmean(gains)
    if len(gains) == 1:
        return f"{mean:+.1f} | one seed cannot tell"
    reach = STUDENT_T[min(len(gains), max(STUDENT_T))] * stdev(gains) / math.sqrt(len(gains))
    word = "within noise" if abs(mean) <= reach else "held" if mean * claimed > 0 else "reversed"
    return f"{mean:+.1f} ± {reach:.1f} | {word}"


def show(figures: dict[str, list[dict]]) -> None:
    f1s = {name: [each["f1"] for each in runs] for name, runs in figures.items()}
    print("| Model | EM | F1 | F1 of each seed |\n| --- | --- | --- | --- |")
    for name, runs in figures.items():
        exact, each = fmean(run["exact"] for run in runs), ", ".join(f"{f:.1f}" for f in f1s[name])
        print(f"| {name} | {exact:.1f} | {fmean(f1s[name]):.1f} | {each} |")
    f1s["bidaf"] *= len(f1s["plain"])
    print("\n| Gain in F1 | Paper | Here | Verdict |\n| --- | --- | --- | --- |")
    for claim, better, worse, claimed in CLAIMS:
        gains = [a - b for a, b in zip(f1s[better], f1s[worse], strict=True)]
        print(f"| {claim} | {claimed:+.1f} | {verdict(gains, claimed)} |")


def main(
    data: Path,
    *,
    out: Path,
    model: str = RERANKER,
    questions: int = 8_000,
    seeds: int = 3,
    bidaf_epochs: int = 3,
    vectors: str = LEARNED,
    scored: int | None = None,
) -> None:
    """Train each variant on squad2/train-part.json and score it on squad2/dev.json.

    Args:
        data: The data folder.
        out: The folder that keeps the runs.
        model: The encoder, which should not have been trained to point at answers.
        questions: How many questions to use, for one epoch; a tenth is held out.
        seeds: How many times to train each variant.
        bidaf_epochs: Epochs for BiDAF, which is trained once.
        vectors: A GloVe file for BiDAF; by default it learns its embeddings.
        scored: Score only this many of the dev questions.
    """
    file = data / "squad2/train-part.json"
    test = sample(read_examples(data / "squad2/dev.json"), scored)
    size = f"max_examples={questions}"
    figures: dict[str, list[dict]] = defaultdict(list)
    for seed in range(seeds):
        # All keep their last checkpoint, so that each comparison has one difference.
        sets = [size, f"seed={seed}", *SCHEDULE, "keep_best=false"]
        models = {
            variant: trained(resolve(name, model, sets=sets), name, file, out / f"{variant}-{seed}")
            for variant, name in RECIPES.items()
        }
        models["head"] = without_classifier(models["ensemble"], out / f"head-{seed}")
        for variant, folder in models.items():
            figures[variant].append(scores_of(folder, test))
    recipe = resolve("paper-01", sets=[size, f"epochs={bidaf_epochs}", f"vectors={vectors}"])
    figures["bidaf"] = [scores_of(trained(recipe, "paper-01", file, out / "bidaf"), test)]
    show(figures)


if __name__ == "__main__":
    try:
        cyclopts.run(main)
    except QuothError as error:
        sys.exit(str(error))
