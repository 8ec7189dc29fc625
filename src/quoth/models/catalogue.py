"""The models that Quoth knows by name, and how any `--model` becomes files."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from quoth.errors import ModelError
from quoth.models import hub
from quoth.models.folder import PRUNING, ModelFiles, Settings, open_folder, read_settings
from quoth.records import Options

TINY = "deepset/tinyroberta-squad2"
BASE = "deepset/roberta-base-squad2"
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"

REVISIONS = {
    TINY: "12b287c9df677e28b07f0a023850dba68c997dbf",  # deepset, CC BY 4.0, 326 MB
    BASE: "adc3b06f79f797d1c575d5479d6f5efe54a9e3b4",  # deepset, CC BY 4.0, 496 MB
    RERANKER: "233902d25c440f23af6f7d6e94d2946bac0bee0a",  # UKP Lab, Apache-2.0, 91 MB
}
SHIPPED = Path(__file__).parent / "shipped"


@dataclass(frozen=True)
class Entry:
    """A published checkpoint, and the files in `shipped/` that go with it."""

    checkpoint: str
    stem: str
    """`<stem>.json` is its `quoth.json`."""
    partner: str | None = None

    def settings(self) -> Settings:
        path = SHIPPED / f"{self.stem}.json"
        return replace(read_settings(path), partner=bool(self.partner))


CATALOGUE = {
    "default": Entry(TINY, "default"),
    "fast": Entry(TINY, "fast"),
    "accurate": Entry(BASE, "accurate", partner=TINY),
    TINY: Entry(TINY, "tinyroberta"),
    BASE: Entry(BASE, "roberta-base"),
}


def _as_path(name: str) -> Path:
    return Path(name).expanduser() if name.startswith("~/") else Path(name)


def checkpoint_folder(name: str) -> Path:
    """The Transformers files behind a folder, an alias or a hub name, downloaded if need be."""
    if name in CATALOGUE:  # before folders, so that a stray ./default changes nothing
        name = CATALOGUE[name].checkpoint
    elif (path := _as_path(name)).is_dir() and name:
        return path
    elif path.exists() or not name or name.startswith((".", "/", "~")) or name.count("/") > 1:
        raise ModelError(f"Unknown model '{name}': there is no such folder.")
    return hub.fetch(name, REVISIONS.get(name))


def locate(name: str) -> ModelFiles:
    """The files of a reader. Downloading one also fetches the re-ranker, for later use offline."""
    checkpoint = CATALOGUE[name].checkpoint if name in CATALOGUE else name
    was_here = (name not in CATALOGUE and _as_path(name).is_dir()) or hub.cached(
        checkpoint, REVISIONS.get(checkpoint)
    )
    folder = checkpoint_folder(name)
    if not was_here:
        with suppress(ModelError):  # it is tried again, with a warning, when it is needed
            checkpoint_folder(RERANKER)
    if name not in CATALOGUE:
        return open_folder(folder, name)
    entry = CATALOGUE[name]
    settings = entry.settings()
    return ModelFiles(
        name,
        folder,
        settings,
        pruning=SHIPPED / PRUNING if settings.pruned else None,
        partner=checkpoint_folder(entry.partner) if entry.partner else None,
    )


def locate_for(options: Options) -> ModelFiles:
    """The files to read with. Pruning only pays on a CPU, so elsewhere nothing is pruned."""
    entry = CATALOGUE.get(options.model)
    if entry and options.device != "cpu" and entry.settings().pruned:
        return locate(entry.checkpoint)
    return locate(options.model)
