"""The networks that a run starts from, and how they are saved as a model folder."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers

from quoth.errors import ModelError, warn
from quoth.graph.checkpoint import read_config
from quoth.models.catalogue import CATALOGUE, checkpoint_folder
from quoth.models.encoders import open_tokeniser, position_count
from quoth.models.folder import TOKENIZER_FILES, open_folder
from quoth.networks.backend import from_folder
from quoth.networks.bidaf import Bidaf, BidafConfig, load_bidaf
from quoth.networks.heads import CONCATENATED, attach_head, fold, stored_head, unfold
from quoth.records import Example
from quoth.spans.tokens import Tokeniser
from quoth.training.machine import on_cpu
from quoth.training.recipe import Recipe
from quoth.training.resolving import LEARNED
from quoth.training.vectors import SPECIAL, count_words, read_vectors, word_tokenizer


@dataclass(frozen=True)
class Start:
    """A network that is ready to train."""

    network: Any
    tokeniser: Tokeniser
    folder: Path | None = None
    """None for a new BiDAF."""
    reader: str | None = None
    """Its name as a `--model`, if it can already answer questions."""

    @property
    def positions(self) -> int:
        return position_count(self.folder) if self.folder else 512

    def save(self, network: Any, out: Path) -> None:
        """Write a network that was trained from this start, with the tokenizer."""
        out.mkdir(parents=True)
        if hasattr(network, "qa_outputs"):
            network.qa_outputs = fold(network.qa_outputs)
        network.save_pretrained(out)
        if self.folder:
            for path in {path for pattern in TOKENIZER_FILES for path in self.folder.glob(pattern)}:
                shutil.copyfile(path, out / path.name)
        if not (out / "tokenizer.json").exists():
            self.tokeniser.tokenizer.save(str(out / "tokenizer.json"))


def load_network(loader: Any, folder: Path, **options: Any) -> tuple[Any, list[str]]:
    """The encoder in `folder` under the loader's head, and the head's weights that it lacked."""
    read_config(folder)
    network, loading = from_folder(
        loader,
        folder,
        dtype=torch.float32,
        weights_only=True,
        output_loading_info=True,
        ignore_mismatched_sizes=True,
        # The fused attention trains at little over half the speed on a CPU.
        attn_implementation="eager" if on_cpu() else None,
        **options,
    )
    new = sorted([*loading["missing_keys"], *(name for name, *_ in loading["mismatched_keys"])])
    for name in new:
        if name.startswith(f"{network.base_model_prefix}.") and ".pooler." not in name:
            raise ModelError(f"The model in {folder} is incomplete: it lacks {name}.")
        if name.endswith("head.bias"):  # which some families leave as unset memory
            torch.nn.init.zeros_(network.get_parameter(name))
    return network, new


def start_folder(name: str) -> Path:
    """The Transformers files to train from."""
    folder = checkpoint_folder(name)
    is_alias = name in CATALOGUE and name != "default"  # which is known to mean its checkpoint
    settings = CATALOGUE[name].settings() if is_alias else open_folder(folder, name).settings
    if settings.pruned or settings.partner:
        warn(
            f"{name} is {'pruned' if settings.pruned else 'an average of two models'}. "
            "Training starts from the whole checkpoint in its model.safetensors."
        )
    return folder


def _transformer(recipe: Recipe) -> Start:
    folder = start_folder(recipe.model)
    # Start and end, even where the checkpoint was a classifier with another number of labels.
    network, new = load_network(transformers.AutoModelForQuestionAnswering, folder, num_labels=2)
    config, head = network.config, getattr(network, "qa_outputs", None)
    if not isinstance(head, torch.nn.Linear) or config.is_encoder_decoder:
        raise ModelError(
            f"{recipe.model} is a {config.model_type} model. Name one of BERT's family."
        )
    if getattr(config, CONCATENATED, 1) > 1:
        head, new = stored_head(folder / "model.safetensors"), []
    hidden, last = config.hidden_size, min(recipe.last_layers, config.num_hidden_layers + 1)
    if last < recipe.last_layers:
        warn(f"The encoder has only {last} hidden states, so the head reads those.")
    # Hidden states that the starting head does not read begin with no weight.
    weight = torch.nn.functional.pad(head.weight, (last * hidden - head.in_features, 0))
    attach_head(network, unfold(weight, head.bias, recipe.head_layers, hidden), last)
    name = CATALOGUE[recipe.model].checkpoint if recipe.model in CATALOGUE else recipe.model
    return Start(network, open_tokeniser(folder), folder, None if new else name)


def _bidaf(recipe: Recipe, examples: Sequence[Example]) -> Start:
    if recipe.model != "default":
        folder = checkpoint_folder(recipe.model)
        return Start(load_bidaf(folder), open_tokeniser(folder), folder, recipe.model)
    texts = dict.fromkeys(text for e in examples for text in (e.question, e.context))
    if recipe.vectors in (None, LEARNED):
        warn("BiDAF has no word vectors, so it learns its embeddings. Set `vectors` to use GloVe.")
        # Words seen once stay unknown, so that the unknown word is trained too.
        words = [word for word, n in count_words(map(str.lower, texts)).items() if n > 1]
        network = Bidaf(BidafConfig(len(SPECIAL) + len(words), frozen_vectors=False))
    else:
        words, vectors = read_vectors(str(recipe.vectors), count_words(texts))
        network = Bidaf(BidafConfig(vocab_size=len(vectors), vector_size=vectors.shape[1]))
        network.words.weight.copy_(torch.from_numpy(vectors))
    return Start(network, Tokeniser(word_tokenizer(words)))


def start_reader(recipe: Recipe, examples: Sequence[Example]) -> Start:
    """The span model. A new BiDAF takes its vocabulary from the training examples."""
    torch.manual_seed(recipe.seed)
    return _bidaf(recipe, examples) if recipe.architecture == "bidaf" else _transformer(recipe)


def start_classifier(start: Start, seed: int) -> Any:
    """The answerability classifier: the start's own if it has one, or else its encoder again."""
    assert start.folder, "BiDAF takes no classifier"
    torch.manual_seed(seed)
    network, _ = load_network(
        transformers.AutoModelForSequenceClassification,
        open_folder(start.folder, "").classifier or start.folder,
        id2label={0: "possible", 1: "impossible"},
        label2id={"possible": 0, "impossible": 1},
    )
    vars(network.config).pop(CONCATENATED, None)
    return network
