"""One run of `quoth pretrain`, from documents to an encoder that `quoth train` can start from."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
import transformers

from quoth.errors import InputError, ModelError, warn
from quoth.graph.checkpoint import read_config
from quoth.models.encoders import open_tokeniser
from quoth.networks.heads import CONCATENATED
from quoth.records import Document
from quoth.search.loading import load
from quoth.search.passages import UNREAD
from quoth.search.sentences import sentences
from quoth.spans.view import clean
from quoth.training.launching import noting, running
from quoth.training.loop import fit
from quoth.training.machine import part_ways, precision_for
from quoth.training.masking import MaskedText, Stretch, stretches
from quoth.training.questions import CHECKED_QUESTIONS
from quoth.training.recipe import PretrainingRecipe
from quoth.training.runs import Input, Run, fingerprint
from quoth.training.splitting import hold_out, sample
from quoth.training.starts import Start, load_network, start_folder


def _start(recipe: PretrainingRecipe) -> tuple[Start, int, bool]:
    """The network, its mask token, and whether it predicts the next sentence, as only BERT does."""
    folder = start_folder(recipe.model)
    next_sentence = read_config(folder).get("model_type") == "bert"
    loader = transformers.BertForPreTraining if next_sentence else transformers.AutoModelForMaskedLM
    torch.manual_seed(recipe.seed)
    network, new = load_network(loader, folder)
    vars(network.config).pop(CONCATENATED, None)
    if new:
        warn(
            f"{recipe.model} has no pre-training head, so a new one is learnt, which takes much "
            "text. An answer head is not kept: `quoth train` must teach the result to answer."
        )
    start = Start(network, open_tokeniser(folder), folder)
    for token in ("[MASK]", "<mask>"):
        if (mask_id := start.tokeniser.tokenizer.token_to_id(token)) is not None:
            return start, mask_id, next_sentence
    raise ModelError(f"{recipe.model} has no mask token. Name a model of BERT's family.")


def _cut(documents: Sequence[Document], start: Start, window: int) -> list[Stretch]:
    room = min(window, start.positions) - start.tokeniser.special_count
    found: list[Stretch] = []
    for number, document in enumerate(documents):
        ids = [
            start.tokeniser.ids(" " + clean(document.text[first:last]))
            for block in document.blocks
            if block.kind not in UNREAD
            for first, last in sentences(document.text, block.start, block.end)
        ]
        found += stretches(number, ids, room)
    return found


def _split(found: list[Stretch], share: float) -> tuple[list[Stretch], list[Stretch]]:
    """By document, or where there are too few of those, by stretch."""
    keys = [str(stretch.document) for stretch in found]
    if not hold_out(keys, share):
        keys = list(map(str, range(len(found))))
    held = hold_out(keys, share)
    return (
        [stretch for stretch, key in zip(found, keys, strict=True) if key not in held],
        [stretch for stretch, key in zip(found, keys, strict=True) if key in held],
    )


@torch.no_grad()
def _figures(objective: MaskedText, network: Any) -> dict[str, float]:
    return {"loss": objective.score(network.eval()), "total": objective.checked}


def pretrain(
    recipe: PretrainingRecipe, paths: Sequence[Path], locate: Callable[[list[Input]], Path]
) -> Run:
    """Train in the folder that `locate` gives, which is called once all input has proved good."""
    precision_for(recipe)
    with noting() as notes:
        libraries = [load(path) for path in paths]
        inputs = [
            fingerprint(path, (document.text for document in library))
            for path, library in zip(paths, libraries, strict=True)
        ]
        start, mask_id, next_sentence = _start(recipe)
        documents = list({d.text: d for library in libraries for d in library}.values())
        found = sample(_cut(documents, start, recipe.window), recipe.max_examples)
        if not found:
            raise InputError("The documents hold no text to learn from.")
        training, held = _split(found, recipe.validation_share)
        checks = sample(held, CHECKED_QUESTIONS)
        objective = MaskedText(
            training, checks, start.tokeniser, mask_id, recipe.masked_share, next_sentence
        )

    with running(lambda: locate(inputs), inputs, notes) as run:
        run.say(
            f"Learning masked words{' and next sentences' if next_sentence else ''} from "
            f"{len(training):,} stretches of text. Validating on {len(checks):,}."
        )
        metrics = {"before": _figures(objective, start.network)} if checks and run.leads else {}
        network, history = fit(start.network, objective, run)
        part_ways()
        if run.leads:
            if checks:
                metrics["after"] = _figures(objective, network)
                if metrics["after"]["loss"] > metrics["before"]["loss"]:
                    run.warn("The result is worse than the start. Try a lower learning_rate.")
            shutil.rmtree(run.draft, ignore_errors=True)
            start.save(network, run.draft)
            run.publish(metrics | {"encoder": history})
    return run
