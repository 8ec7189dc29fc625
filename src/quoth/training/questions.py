"""Training files read, checked, split and balanced."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from pathlib import Path

from quoth.datasets import read_examples
from quoth.errors import InputError, warn
from quoth.records import Example
from quoth.training.labels import Labelled, Labeller
from quoth.training.negatives import balance
from quoth.training.recipe import Recipe
from quoth.training.runs import Input, fingerprint
from quoth.training.splitting import sample

CHECKED_QUESTIONS = 2000
"""The most validation questions that a check during training reads. The final one reads all."""


def _is_trainable(example: Example) -> bool:
    return not example.answers or any(gold.start is not None for gold in example.answers)


def read_questions(paths: Sequence[Path], most: int | None) -> tuple[list[Example], list[Input]]:
    """The usable questions of all files, with different ids, and each file's fingerprint."""
    files, inputs = [], []
    for path in paths:
        examples = read_examples(path)
        inputs.append(fingerprint(path, map(astuple, examples)))
        labelled = [example for example in examples if example.answers is not None]
        if not labelled:
            raise InputError(
                f"{path} has no labelled questions. Give it an 'answers' field or column."
            )
        if unlabelled := len(examples) - len(labelled):
            warn(f"{path}: questions that are not labelled, and so left out: {unlabelled:,}.")
        files.append(labelled)
    uses = Counter(example.id for examples in files for example in examples)
    examples = [
        replace(example, id=f"{number}:{example.id}") if uses[example.id] > 1 else example
        for number, examples in enumerate(files, 1)
        for example in examples
    ]
    if not any(example.answers and _is_trainable(example) for example in examples):
        raise InputError(
            f"No question in {', '.join(map(str, paths))} has an answer with a known place in its "
            "context, so there is nothing to learn from. Answers must be the context's exact words."
        )
    return sample(examples, most), inputs


@dataclass(frozen=True)
class Prepared:
    """The data of one run."""

    training: list[Labelled]
    checks: list[Labelled]
    """Windows of validation questions, for the checks during training."""
    validation: list[Example]
    summary: str


def prepare(
    training: list[Example], validation: list[Example], labeller: Labeller, recipe: Recipe
) -> Prepared:
    """Balance and label the two halves of a split, with a warning about what cannot be used."""
    usable = list(filter(_is_trainable, training))
    balanced = balance(usable, recipe.unanswerable_share, recipe.seed)
    rows, left_out = labeller.label_all(balanced)
    left_out |= {e.id: "It is empty or too long." for e in validation if not labeller.can_ask(e)}
    if left_out:
        name, why = next(iter(left_out.items()))
        warn(f"Questions left out: {len(left_out):,}. The first is id {name}. {why}")
    if not any(row.start for row in rows):
        raise InputError("No answerable question is left to train on. Add more questions.")
    if recipe.classifier and all(row.start for row in rows):
        raise InputError(
            "The classifier needs unanswerable questions, and there are none. Add some."
        )

    validation = [example for example in validation if example.id not in left_out]
    checks, _ = labeller.label_all(sample(validation, CHECKED_QUESTIONS))
    summary = (
        f"Training on {len(balanced):,} questions in {len(rows):,} windows; "
        f"{sum(not example.answers for example in balanced):,} are unanswerable"
    )
    if (made := len(balanced) - len(usable)) > 0:
        summary += f", {made:,} of them made from the others"
    summary += f". Validating on {len(validation):,} questions."
    return Prepared(rows, checks, validation, summary)
