"""The Transformers back end, for GPUs and for architectures that the graph does not cover."""

import inspect
from pathlib import Path
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer

from quoth.errors import ModelError
from quoth.networks.heads import CONCATENATED, attach_head, stored_head
from quoth.spans.decoding import Logits
from quoth.spans.view import Offsets


def place(model: torch.nn.Module, device: str, threads: int | None) -> None:
    """Put a model on its device, ready for inference."""
    if threads:
        torch.set_num_threads(threads)
    try:
        model.to(device).eval()
    except (RuntimeError, AssertionError) as error:  # a CPU build of torch asserts
        reason = str(error).partition("\n")[0]
        raise ModelError(f"The device '{device}' cannot be used: {reason}") from error


def from_folder(loader: Any, folder: Path, **options: Any) -> Any:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        return loader.from_pretrained(
            folder, local_files_only=True, trust_remote_code=False, **options
        )
    except Exception as error:  # each file format raises its own
        reason = str(error).strip().partition("\n")[0]
        raise ModelError(f"Transformers cannot load {folder}: {reason}") from error


def convert_tokenizer(folder: Path) -> Tokenizer:
    """The tokenizer of a folder that has only a SentencePiece model."""
    tokenizer: Tokenizer = from_folder(transformers.AutoTokenizer, folder).backend_tokenizer
    return tokenizer


class TorchEncoder:
    """A Transformers model with its answer head or its classification head, in full precision."""

    def __init__(self, folder: Path, head: str, device: str, threads: int | None) -> None:
        loader = (
            transformers.AutoModelForQuestionAnswering
            if head == "span"
            else transformers.AutoModelForSequenceClassification
        )
        joined = getattr(from_folder(transformers.AutoConfig, folder), CONCATENATED, 1)
        self._model, loading = from_folder(
            loader,
            folder,
            dtype=torch.float32,
            weights_only=True,
            output_loading_info=True,
            ignore_mismatched_sizes=joined > 1,
        )
        if joined > 1:
            attach_head(self._model, stored_head(folder / "model.safetensors"), joined)
        if missing := sorted(loading["missing_keys"]):
            raise ModelError(
                f"The model in {folder} has no trained answer head, or is incomplete: it lacks "
                f"{missing[0]}. Name a question-answering model, or fine-tune this one with "
                "`quoth train`."
            )
        place(self._model, device, threads)
        self._head = head
        self._typed = (
            "token_type_ids" in inspect.signature(self._model.forward).parameters
            and getattr(self._model.config, "type_vocab_size", 2) > 1
        )

    def logits(self, ids: Offsets, types: Offsets) -> Logits:
        """Start and end logits as (tokens, 2), or class logits as (1, classes)."""
        inputs = {"input_ids": ids} | ({"token_type_ids": types} if self._typed else {})
        with torch.inference_mode():
            output = self._model(
                **{
                    name: torch.tensor(row[None], device=self._model.device)
                    for name, row in inputs.items()
                }
            )
            scores = (
                torch.stack([output.start_logits[0], output.end_logits[0]], dim=1)
                if self._head == "span"
                else output.logits
            )
        logits: Logits = scores.cpu().numpy()
        return logits
