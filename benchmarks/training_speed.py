"""`quoth train` against a plain Transformers `Trainer` script: fp32, padded to 384 tokens.

    python -m benchmarks.training_speed DATA

Each runs in a process of its own, with the same model, questions, batch size, learning rate and
schedule. The clock covers loading, tokenising, training and saving, but not imports. It exits with
1 if Quoth is less than twice as fast, or if its F1 is lower beyond the paired 95% interval.
"""

import multiprocessing
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import cyclopts

from benchmarks.finetune_policy import answers_of, by_document, write_examples
from quoth import Reader
from quoth.datasets import read_examples
from quoth.errors import collected_warnings
from quoth.evaluation.bootstrap import paired_interval
from quoth.evaluation.metrics import grade
from quoth.models.catalogue import checkpoint_folder
from quoth.training.recipe import Recipe
from quoth.training.splitting import sample

FILES = {"policy": "domains/policyqa-dev.json", "squad": "squad2/dev.json"}
LEAST_RATIO = 2


def padded_features(tokenizer, examples):
    """Windows of 384 tokens with a stride of 128, as Transformers' own example cuts them."""
    encoded = tokenizer(
        [example.question for example in examples],
        [example.context for example in examples],
        truncation="only_second",
        max_length=384,
        stride=128,
        padding="max_length",
        return_overflowing_tokens=True,
    )
    for row, number in enumerate(encoded.pop("overflow_to_sample_mapping")):
        places = [0, 0]
        for gold in [gold for gold in examples[number].answers if gold.start is not None][:1]:
            edges = gold.start, gold.start + len(gold.text) - 1
            places = [encoded.char_to_token(row, edge, sequence_index=1) for edge in edges]
        start, end = (0, 0) if None in places else places
        inputs = {name: column[row] for name, column in encoded.items()}
        yield inputs | {"start_positions": start, "end_positions": end}


def plain(recipe: Recipe, file: Path, out: Path) -> tuple[float, Path]:
    """The seconds that the plain script takes, and its model."""
    from transformers import (
        AutoModelForQuestionAnswering,
        AutoTokenizer,
        PrinterCallback,
        Trainer,
        TrainingArguments,
    )

    began = time.perf_counter()
    folder = checkpoint_folder(recipe.model)
    tokenizer = AutoTokenizer.from_pretrained(folder)
    arguments = TrainingArguments(
        output_dir=str(out),
        num_train_epochs=recipe.epochs,
        per_device_train_batch_size=recipe.batch_size,
        learning_rate=recipe.learning_rate,
        warmup_steps=recipe.warmup,
        weight_decay=recipe.weight_decay,
        seed=recipe.seed,
        save_strategy="no",
        report_to="none",
        disable_tqdm=True,
        dataloader_pin_memory=False,
    )
    trainer = Trainer(
        AutoModelForQuestionAnswering.from_pretrained(folder),
        arguments,
        train_dataset=list(padded_features(tokenizer, read_examples(file))),
        processing_class=tokenizer,
    )
    trainer.remove_callback(PrinterCallback)
    trainer.train()
    trainer.save_model()
    return time.perf_counter() - began, out


def quoth(recipe: Recipe, file: Path, out: Path) -> tuple[float, Path]:
    """The seconds that Quoth takes, checkpoints included, and its model."""
    import quoth.training.finetuning  # noqa: F401 - before the clock starts
    from quoth.training.jobs import begin

    began = time.perf_counter()
    with collected_warnings():  # that nothing is held out
        folder = begin(recipe, [file], out).folder
    return time.perf_counter() - began, folder


def main(
    data: Path,
    *,
    domain: Literal["policy", "squad"] = "policy",
    questions: int = 400,
    scored: int = 600,
    epochs: int = 1,
    model: str = "default",
    precision: Literal["auto", "fp32"] = "auto",
) -> int:
    """Train both ways, then score both models on other documents, never abstaining.

    Args:
        data: The data folder.
        domain: PolicyQA, where there is much to learn; or SQuAD, whose paragraphs are longer.
        questions: How many answerable questions to train on.
        scored: How many to score.
        epochs: How many times to go through them.
        model: The model to start from.
        precision: fp32 shows Quoth's speed on a CPU without bf16.
    """
    answerable = [example for example in read_examples(data / FILES[domain]) if example.answers]
    chosen, others = by_document(answerable, questions)
    test = sample(others, scored)
    recipe = Recipe(
        model=model, epochs=epochs, precision=precision, validation_share=0, unanswerable_share=0
    )
    checkpoint_folder(model)  # no download on the clock
    rates, f1s = {}, {}
    with TemporaryDirectory() as scratch:
        file = write_examples(chosen, Path(scratch, "questions.jsonl"))
        for way in (plain, quoth):
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                job = process.submit(way, recipe, file, Path(scratch, way.__name__))
                seconds, folder = job.result()
            with collected_warnings():  # that it has no calibration
                answers = answers_of(Reader(folder, always_answer=True), test)
            rates[way] = epochs * len(chosen) / seconds
            f1s[way] = [100 * grade(example, answers[example.id]).f1 for example in test]

    print(f"| Trained by | Questions/s | F1 on {len(test):,} others |\n| --- | --- | --- |")
    for way, name in ((plain, "A plain `Trainer` script"), (quoth, "`quoth train`")):
        print(f"| {name} | {rates[way]:.1f} | {sum(f1s[way]) / len(test):.1f} |")
    ratio, gap = rates[quoth] / rates[plain], paired_interval(f1s[quoth], f1s[plain])
    print(f"\n{ratio:.1f}x as fast. F1 {gap.mean:+.1f} (95%: {gap.low:+.1f} to {gap.high:+.1f}).")
    return int(ratio < LEAST_RATIO or gap.high < 0)


if __name__ == "__main__":
    sys.exit(cyclopts.App(default_command=main, result_action="return_value")())
