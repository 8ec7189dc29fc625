"""A toy task that a tiny model learns in seconds, and the command run in this process."""

import json
import operator
import random
from pathlib import Path

from quoth import Reader
from quoth.cli import main
from tests.tiny import make_model

THINGS = ["ferry", "gate", "key", "lease", "rent", "fair", "spring", "term"]
PLACES = ["Pelham Quay", "March", "Nadia Fenwick", "May 2011"]
FAST = ["learning_rate=3e-3", "precision=fp32", "dropout=0"]


def toy_rows(count, unanswerable=True, seed=0):
    """Contexts that name a place, which is the answer; or, for every third, that name none."""
    chance = random.Random(seed)
    for number in range(count):
        thing, place = chance.choice(THINGS), chance.choice(PLACES)
        filler = [
            f"The {' '.join(chance.sample(THINGS, chance.randint(2, 4)))} ends." for _ in "ab"
        ]
        lost = unanswerable and number % 3 == 0
        filler.insert(
            chance.randrange(3), f"The {thing} {'was lost' if lost else f'is at {place}'}."
        )
        context = " ".join(filler)
        yield {
            "id": f"q{number}",
            "title": f"document {number // 2}",
            "question": f"Where is the {thing}?",
            "context": context,
            "answers": [] if lost else [{"text": place, "answer_start": context.index(place)}],
        }


def write_toy(path, count=60, **options):
    path.write_text("".join(json.dumps(row) + "\n" for row in toy_rows(count, **options)))
    return path


def arguments(data, out, model, *sets, command="train"):
    settings = [
        part
        for setting in sets
        for part in ([setting] if setting.startswith("--") else ["--set", setting])
    ]
    return [
        command,
        str(data),
        "--out",
        str(out),
        *(["--model", str(model)] if model else []),
        *settings,
    ]


def train(data, out, model, *sets, command="train"):
    """Run the command, and give the new run folder. Each of `sets` is KEY=VALUE or an --option."""
    before = set(Path(out).glob("*"))
    assert main(arguments(data, out, model, *sets, command=command)) == 0
    (folder,) = set(Path(out).glob("*")) - before
    return folder


def read(folder, name):
    return json.loads((folder / f"{name}.json").read_text())


def check_pruned_toy(folder, questions, *options):
    """Train a toy reader, prune it with no labels, and see that it keeps its answers.

    Gives the pruned folder, and the (question, context) pairs that it was tried on.
    """
    taught = write_toy(folder / "toy.jsonl", 150)
    run = train(taught, folder / "runs", make_model(folder / "model"), *FAST, "epochs=12")
    unlabelled, out = folder / "questions.jsonl", folder / "pruned"
    rows = ({key: r[key] for key in ("question", "context")} for r in toy_rows(questions, seed=1))
    unlabelled.write_text("".join(json.dumps(row) + "\n" for row in rows))
    assert main(["prune", str(unlabelled), "--model", str(run), "--out", str(out), *options]) == 0

    pairs = [(row["question"], row["context"]) for row in toy_rows(50, seed=2)]
    before, after = (
        [result.best and result.best.text for result in Reader(model).ask_many(pairs)]
        for model in (run, out)
    )
    assert len(set(before)) > 3
    assert sum(map(operator.eq, before, after, strict=True)) >= 47
    return out, pairs
