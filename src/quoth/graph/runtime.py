"""Runs a model folder's graph on ONNX Runtime."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read as the library loads

import numpy as np
import onnxruntime

from quoth.errors import ModelError
from quoth.graph import sample
from quoth.graph.cache import cached_graph
from quoth.graph.checkpoint import Head, read_network, weight_files
from quoth.graph.threads import usable_cores
from quoth.records import Options
from quoth.spans.decoding import Logits
from quoth.spans.tokens import Tokeniser
from quoth.spans.view import Offsets, clean

MOST_THREADS = 8
"""The default's ceiling for one window, which is too small a job to share among more."""

_stream = threading.local()


def stream_pool(count: int) -> ThreadPoolExecutor:
    """Threads that each run graphs on themselves alone, which is quickest for many questions."""
    return ThreadPoolExecutor(count, "quoth", setattr, (_stream, "alone", True))


@cache
def _saturates() -> bool:
    """Whether this CPU's int8 products overflow, as they do on x86 without VNNI."""

    def write(path: Path) -> None:
        from quoth.graph.build import write_largest_product

        write_largest_product(path)

    session = _open(cached_graph([], "largest product", write), 1)
    nothing = np.zeros(4, np.int64)
    return bool(session.run(None, {"ids": nothing, "types": nothing})[0].min() < 0.99)


def _open(path: Path, threads: int, unsigned: bool = False) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    options.enable_mem_pattern = False  # it would keep a plan for each length
    # Idle threads of the reader would otherwise spin on the re-ranker's cores.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    if unsigned:  # exact on any CPU, but 1.7 times slower where signed weights would have done
        options.add_session_config_entry("session.x64quantprecision", "1")
    return onnxruntime.InferenceSession(
        path,
        options,
        providers=["CPUExecutionProvider"],
        # The fused kernel is several times slower than the two that it replaces.
        disabled_optimizers=["SkipLayerNormFusion"],
    )


class Graph:
    """An encoder with its head. It may be called from several threads at once."""

    def __init__(
        self,
        folder: Path,
        head: Head,
        open_tokeniser: Callable[[Path], Tokeniser],
        options: Options,
        pruning: Path | None = None,
        haste: float = 0.0,
    ) -> None:
        def write(path: Path) -> None:
            from quoth.graph.build import write_exact, write_int8
            from quoth.graph.pruning import apply_pruning

            network, tokeniser = read_network(folder, head), open_tokeniser(folder)
            network = apply_pruning(network, pruning, haste) if pruning else network
            if tokeniser.tokenizer.get_vocab_size() > len(network.weights["words.weight"]):
                raise ModelError(f"The tokenizer in {folder} has more tokens than its model.")
            if options.dtype == "fp32":
                write_exact(network, path)
                return
            room = len(network.weights["positions.weight"]) - tokeniser.special_count
            question = tokeniser.ids(sample.QUESTION)[: room // 2]
            passage = tokeniser.ids(clean(sample.PASSAGE))[: room - len(question)]
            ids, types, _ = tokeniser.join(question, passage)
            inputs = {"ids": ids, "types": types}
            write_int8(network, path, lambda probe: _open(probe, 1).run(None, inputs))

        sources = [folder / "config.json", *weight_files(folder), *filter(None, [pruning])]
        self._locate = partial(cached_graph, sources, f"{head} {options.dtype} {haste}", write)
        self._threads = options.threads or min(usable_cores(), MOST_THREADS)
        self._sessions: dict[int, onnxruntime.InferenceSession] = {}
        self._lock = threading.Lock()
        self._session(self._threads)

    def _session(self, threads: int) -> onnxruntime.InferenceSession:
        with self._lock:
            if threads not in self._sessions:
                self._sessions[threads] = _open(self._locate(), threads, _saturates())
            return self._sessions[threads]

    def logits(self, ids: Offsets, types: Offsets) -> Logits:
        """Start and end logits as (tokens, 2), or class logits as (1, classes)."""
        session = self._session(1 if getattr(_stream, "alone", False) else self._threads)
        logits: Logits = session.run(None, {"ids": ids, "types": types})[0]
        return logits
