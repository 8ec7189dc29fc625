"""What `quoth train` with default settings gains on privacy policies, and what it costs on SQuAD.

    python -m benchmarks.finetune_policy DATA

It exits with 1 unless F1 on other policies rises by 20 or more, in under 20 minutes.
"""

import json
import random
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import cyclopts

from quoth import Reader
from quoth.datasets import read_examples
from quoth.evaluation.metrics import score
from quoth.records import Example
from quoth.training.splitting import sample

LEAST_GAIN, MOST_MINUTES = 20, 20


def by_document(examples: Sequence[Example], size: int) -> tuple[list[Example], list[Example]]:
    """`size` questions from documents drawn at random, and all those of the other documents."""
    titles = sorted({str(example.title) for example in examples})
    random.Random(0).shuffle(titles)
    chosen = sorted(examples, key=lambda example: titles.index(str(example.title)))[:size]
    used = {example.title for example in chosen}
    return chosen, [example for example in examples if example.title not in used]


def write_examples(examples: Sequence[Example], path: Path) -> Path:
    """Write a JSON Lines data set."""
    with path.open("w", encoding="utf-8") as file:
        for e in examples:
            answers = [{"text": gold.text, "answer_start": gold.start} for gold in e.answers or ()]
            row = {"id": e.id, "title": e.title, "question": e.question, "context": e.context}
            print(json.dumps(row | {"answers": answers}), file=file)
    return path


def answers_of(reader: Reader, examples: Sequence[Example]) -> dict[str, str]:
    """The reader's answer to each question, by id."""
    results = reader.ask_many((example.question, example.context) for example in examples)
    return {e.id: r.best.text if r.best else "" for e, r in zip(examples, results, strict=True)}


def main(
    data: Path,
    *settings: str,
    questions: int = 1500,
    scored: int = 1000,
    model: str = "default",
    out: Path | None = None,
) -> int:
    """Train on some policies, and score on the others and on SQuAD 2.0 dev.

    Args:
        data: The data folder.
        settings: KEY=VALUE, to try other than the default settings.
        questions: How many questions to train on, the validation split included.
        scored: How many questions to score, of each data set.
        model: The reader to start from.
        out: Keep the run under this folder.
    """
    chosen, others = by_document(read_examples(data / "domains/policyqa-dev.json"), questions)
    squad = read_examples(data / "squad2/dev.json")
    tests = {"Other policies": sample(others, scored), "SQuAD 2.0 dev": sample(squad, scored)}
    with TemporaryDirectory() as scratch:
        file = write_examples(chosen, Path(scratch, "policies.jsonl"))
        command = [sys.executable, "-m", "quoth", "train", file, "--out", out or scratch]
        command += ["--model", model, *(f"--set={setting}" for setting in settings)]
        began = time.perf_counter()
        printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
        minutes = (time.perf_counter() - began) / 60
        readers = Reader(model), Reader(printed.splitlines()[-1])
        figures = {
            name: [score(examples, answers_of(reader, examples)) for reader in readers]
            for name, examples in tests.items()
        }

    print(f"Trained on {len(chosen):,} questions in {minutes:.1f} minutes.\n")
    print("| Questions | Measure | Before | After |\n| --- | --- | --- | --- |")
    for name, (before, after) in figures.items():
        parts = ("HasAns_f1", "NoAns_f1") if "NoAns_f1" in after else ()
        for key in ("f1", *parts, "AvNA"):
            print(f"| {name} ({after['total']:,}) | {key} | {before[key]:.1f} | {after[key]:.1f} |")
    before, after = figures["Other policies"]
    return int(after["f1"] - before["f1"] < LEAST_GAIN or minutes >= MOST_MINUTES)


if __name__ == "__main__":
    sys.exit(cyclopts.App(default_command=main, result_action="return_value")())
