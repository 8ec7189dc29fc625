"""A toy task that a tiny model learns in seconds, and the command run in this process."""

import json
import random
from pathlib import Path

from quoth.cli import main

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
