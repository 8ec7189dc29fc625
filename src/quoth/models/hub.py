"""Model files from the Hugging Face hub. A model that is cached opens no socket."""

import os
from pathlib import Path

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # read as the library loads

from quoth.errors import ModelError
from quoth.models.folder import CLASSIFIER, PARTNER, PRUNING, SETTINGS, TOKENIZER_FILES
from quoth.progress import say

_BESIDE_WEIGHTS = [
    *("config.json", "*.index.json", *TOKENIZER_FILES),
    *(SETTINGS, PRUNING, f"{PARTNER}/*", f"{CLASSIFIER}/*"),
]
_WEIGHTS = ("model.safetensors", "model-*.safetensors", "pytorch_model*.bin")
_LONGEST_WAIT = 24 * 3600
"""In seconds. People set the hub's timeouts to years for "never", which overflows its client."""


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
    reference = repository / "refs" / (revision or "main")
    commit = reference.read_text().strip() if reference.is_file() else revision or "main"
    folder = repository / "snapshots" / commit
    return folder if (folder / "config.json").is_file() and _is_complete(folder) else None


def _prepare_client() -> None:
    from huggingface_hub import constants

    constants.HF_HUB_DISABLE_TELEMETRY = True  # the program may have imported it before us
    for timeout in ("HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"):
        setattr(constants, timeout, min(getattr(constants, timeout), _LONGEST_WAIT))


def download(name: str, revision: str | None = None) -> Path:
    """Fetch a model's settings, tokenizer and weights, with progress on standard error."""
    from huggingface_hub import errors, model_info, snapshot_download

    _prepare_client()
    try:
        model_info(name, revision=revision, timeout=30)  # fails at once, where a download retries
        say(f"Downloading {name}, which is kept for next time.")
        for patterns in (_BESIDE_WEIGHTS, *_WEIGHTS):
            folder = Path(snapshot_download(name, revision=revision, allow_patterns=patterns))
            if patterns != _BESIDE_WEIGHTS and _is_complete(folder):
                return folder
    except Exception as error:  # the client raises its own, httpx's and the system's errors
        status = error.response.status_code if isinstance(error, errors.HfHubHTTPError) else None
        refused = status in (401, 403, 404)
        if isinstance(error, errors.HFValidationError) or (refused and not revision):
            raise ModelError(
                f"Unknown model '{name}': it is not default, fast, accurate or a folder, and the "
                "Hugging Face hub does not serve it. For a private model, run `hf auth login`."
            ) from error
        reason = str(error.__cause__ or error).strip().partition("\n")[0]
        raise ModelError(
            f"The model '{name}' is not cached and could not be downloaded ({reason}). Check its "
            "name and run this once with a network connection, or copy the model's folder here "
            "and name it with --model."
        ) from error
    raise ModelError(f"The hub's '{name}' has no PyTorch or safetensors weights with a tokenizer.")


def fetch(name: str, revision: str | None = None) -> Path:
    """The model's folder, downloaded first if it is not cached."""
    return cached(name, revision) or download(name, revision)


def fetch_file(repository: str, name: str) -> Path:
    """One file of a repository, downloaded first if it is not cached."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    _prepare_client()
    found = try_to_load_from_cache(repository, name)
    return Path(found if isinstance(found, str) else hf_hub_download(repository, name))
