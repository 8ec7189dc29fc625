"""Answering on Ray Data, on a cluster that is started here or joined."""

import json
import logging
import os
import re
import secrets
import socket
import sys
import warnings
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from quoth.bulk.answering import Answerer, Batch
from quoth.bulk.journal import Row
from quoth.datasets import structure
from quoth.errors import InputError, QuothError, QuothWarning, require_extra, warn
from quoth.graph.threads import usable_cores
from quoth.records import Document, Options

LOCAL = "local"
BLOCK_QUESTIONS = 32
"""About how many questions a worker takes at once, and so what its death costs."""


@dataclass(frozen=True)
class Cluster:
    """Where Ray runs: "local", "auto" or HOST:PORT. By default there is a worker for each core."""

    address: str = LOCAL
    workers: int | None = None

    def __post_init__(self) -> None:
        if not re.fullmatch(r"local|auto|[^/\s]+:\d+", self.address):
            raise InputError(
                f"--ray takes local, auto or the head node's HOST:PORT, not '{self.address}'."
            )
        if self.workers is not None and self.workers < 1:
            raise InputError(f"The number of workers must be 1 or more, not {self.workers}.")
        require_extra("ray", "--ray", "ray", "pyarrow")


def _sent(source: str | Path | Document) -> Any:
    if isinstance(source, Document):
        return structure.pack(source), source.source, source.text
    return str(source)


def _received(sent: Any) -> str | Document:
    return sent if isinstance(sent, str) else structure.unpack(*sent) or sent[-1]


class Worker:
    """One of Ray's workers. It loads the model once, and turns blocks of batches into rows."""

    def __init__(self, options: Options, folder: str | None) -> None:
        self._options, self._folder = options, folder
        self._answerer: Answerer | None = None

    def _rows(self, block: str) -> list[tuple[str, Row]]:
        # Not in the constructor, whose errors Ray would turn into a dead worker.
        if not self._answerer:
            if self._folder:
                if not Path(self._folder).is_dir():
                    raise InputError(
                        f"A Ray worker has no folder {self._folder}. The documents and a model "
                        "folder must be at the same paths on every node."
                    )
                os.chdir(self._folder)
            self._answerer = Answerer(self._options)
        batches = (
            Batch(Path(source) if is_file else _received(source), questions)
            for source, is_file, questions in json.loads(block)
        )
        return list(self._answerer.answer(batches))

    def __call__(self, item: dict[str, str]) -> dict[str, str]:
        reply: dict[str, Any] = {}
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", QuothWarning)
            try:
                reply["rows"] = self._rows(item["block"])
            except QuothError as error:
                reply["error"] = str(error)
        reply["warnings"] = [str(w.message) for w in caught if w.category is QuothWarning]
        return {"reply": json.dumps(reply)}


def blocks(batches: Iterable[Batch]) -> Iterator[str]:
    """The batches as JSON, the small ones joined and the large ones split."""
    block: list[tuple[Any, bool, dict[str, str]]] = []
    for batch in batches:
        questions = list(batch.questions.items())
        for first in range(0, len(questions), BLOCK_QUESTIONS):
            part = dict(questions[first : first + BLOCK_QUESTIONS])
            if len(part) + sum(len(taken) for *_, taken in block) > BLOCK_QUESTIONS:
                yield json.dumps(block)
                block = []
            block.append((_sent(batch.source), isinstance(batch.source, Path), part))
    yield json.dumps(block)


def _check_reachable(address: str) -> None:
    """Ray itself would try a mistyped address for over ten minutes."""
    host, _, port = address.rpartition(":")
    try:
        socket.create_connection((host.strip("[]"), int(port)), timeout=10).close()
    except (OSError, OverflowError, UnicodeError) as error:
        raise InputError(
            f"No Ray cluster answers at {address} ({error}). Name the address that `ray start` "
            "printed on the head node."
        ) from error


@contextmanager
def connected(address: str, cpus: int) -> Iterator[None]:
    """Join the cluster at `address`, or start a private one of `cpus` that calls nowhere."""
    if ":" in address:
        _check_reachable(address)
    # Ray reads these as it loads, and its processes inherit them.
    os.environ |= {
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",  # it would upload the working folder
    }
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")  # Ray Data's own actors trip an "error"
    if address == LOCAL:
        os.environ |= {
            # Despite its name, this is what makes Ray bind to loopback on Linux too.
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
            # Whoever can reach Ray's ports can run code, and that includes other local users.
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": secrets.token_hex(32),
        }
    from unittest.mock import patch

    import ray
    import ray.data

    # A node with a TPU would ask the cloud's metadata service about it.
    own = {"num_cpus": cpus, "resources": {"TPU": 0}, "include_dashboard": False}
    settings: dict[str, Any] = own if address == LOCAL else {}
    try:
        # Even with the dashboard and usage reports off, Ray starts a dashboard process that probes
        # three clouds' metadata services. No option stops that, and Ray Data does not need it.
        with patch("ray._private.node.Node.start_api_server"):
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **settings)
        logging.getLogger("ray.data").setLevel(logging.CRITICAL)
        context = ray.data.DataContext.get_current()
        context.enable_progress_bars = context.print_on_execution_start = False
        yield
    except (ray.exceptions.RayError, ConnectionError) as error:
        raise QuothError(
            f"Ray failed at '{address}': {str(error).strip().partition(chr(10))[0]} "
            "What was answered is kept: run the command again, with or without --ray."
        ) from error
    finally:
        ray.shutdown()


def answer_on_cluster(
    batches: list[Batch], options: Options, cluster: Cluster
) -> Generator[tuple[str, Row]]:
    """What `Answerer.answer` gives, from Ray's workers. A dead worker's block is answered anew."""
    threads = options.threads or 1
    on_gpu = options.device.startswith("cuda")
    has_paths = Path(options.model).is_dir() or any(isinstance(b.source, Path) for b in batches)
    items = [{"block": block} for block in blocks(batches)]
    cpus = cluster.workers * threads if cluster.workers else max(usable_cores(), threads)
    # Ray tells of a worker's death on standard output.
    with redirect_stdout(sys.stderr), connected(cluster.address, cpus):
        import ray

        resources = ray.cluster_resources()
        if on_gpu and cluster.address == LOCAL and not resources.get("GPU"):
            raise InputError(f"The device '{options.device}' cannot be used: Ray finds no GPU.")
        room = resources.get("GPU", 0) if on_gpu else resources.get("CPU", 0) // threads
        workers = min(cluster.workers or max(int(room), 1), len(items))
        replies = ray.data.from_items(items, override_num_blocks=len(items)).map(
            Worker,
            fn_constructor_args=(
                replace(options, threads=threads),
                str(Path.cwd()) if has_paths else None,
            ),
            compute=ray.data.ActorPoolStrategy(size=workers),
            num_cpus=threads,
            num_gpus=int(on_gpu),
        )
        for finished in replies.iter_batches(batch_size=None, prefetch_batches=0):
            for reply in map(json.loads, finished["reply"]):
                for message in reply["warnings"]:
                    warn(message)
                if "error" in reply:
                    raise QuothError(reply["error"])
                yield from reply["rows"]
