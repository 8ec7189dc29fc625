"""Model files from the Hugging Face hub. A model that is cached opens no socket."""

import os
from pathlib import Path

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # read as the library loads

from quoth.errors import ModelError

_SMALL_FILES = [
    "config.json",
    "quoth.json",
    "*token*.json",
    "vocab.*",
    "merges.txt",
    "*.model",
    "*.index.json",
]


def _is_complete(folder: Path) -> bool:
    """A cut download leaves whole files only, and the weights are fetched last."""
    for stem, suffix in (("model", "safetensors"), ("pytorch_model", "bin")):
        shards = sorted(folder.glob(f"{stem}-*-of-*.{suffix}"))
        whole = shards and len(shards) == int(shards[0].stem.rpartition("-")[2])
        if whole or (folder / f"{stem}.{suffix}").is_file():
            return any(any(folder.glob(name)) for name in ("tokenizer.json", "vocab.*", "*.model"))
    return False


def cached(name: str, revision: str | None = None) -> Path | None:
    """The model's folder in the hub's local cache, if all of it is there."""
    from huggingface_hub import constants

    repository = Path(constants.HF_HUB_CACHE, "models--" + name.replace("/", "--"))
    branch = repository / "refs" / "main"
    revision = revision or (branch.read_text().strip() if branch.is_file() else "main")
    folder = repository / "snapshots" / revision
    return folder if (folder / "config.json").is_file() and _is_complete(folder) else None


def download(name: str, revision: str | None = None) -> Path:
    """Fetch a model's settings, tokenizer and weights, with progress on standard error."""
    from huggingface_hub import constants, errors, snapshot_download

    constants.HF_HUB_DISABLE_TELEMETRY = True  # the program may have imported it before us
    parts = ["pruning.safetensors", "partner/*", "classifier/*"]
    try:
        snapshot_download(
            name, revision=revision, allow_patterns=_SMALL_FILES, ignore_patterns=["*/*"]
        )
        for weights in (
            [*parts, "model.safetensors", "model-*.safetensors"],
            ["pytorch_model*.bin"],
        ):
            folder = Path(snapshot_download(name, revision=revision, allow_patterns=weights))
            if _is_complete(folder):
                return folder
    except Exception as error:  # the client raises its own, httpx's and the system's errors
        cause = error.__cause__ or error
        if isinstance(error, errors.HFValidationError) or isinstance(cause, errors.HfHubHTTPError):
            raise ModelError(
                f"Unknown model '{name}': it is not a folder, and the Hugging Face hub does not "
                "serve it. Check the name; for a private model, log in with `hf auth login`."
            ) from error
        raise ModelError(
            f"The model '{name}' is not cached and could not be downloaded "
            f"({str(cause).partition(chr(10))[0] or type(cause).__name__}). Run this once with a "
            "network connection, or copy the model's folder here and name it with --model."
        ) from error
    raise ModelError(f"The hub's '{name}' has no PyTorch or safetensors weights with a tokenizer.")


def fetch(name: str, revision: str | None = None) -> Path:
    """The model's folder, downloaded first if it is not cached."""
    return cached(name, revision) or download(name, revision)
