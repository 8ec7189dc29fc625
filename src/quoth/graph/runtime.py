"""Runs a model folder's graph on ONNX Runtime."""

import os
import threading
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read as the library loads

import onnxruntime

from quoth.graph.cache import cached_graph
from quoth.graph.checkpoint import Head, read_network, weight_files
from quoth.graph.threads import usable_cores
from quoth.spans.decoding import Logits
from quoth.spans.view import Offsets

MOST_THREADS = 8
"""The default's ceiling for one window, which is too small a job to share among more."""

_stream = threading.local()


def become_stream() -> None:
    """Make the calling thread run graphs on itself alone, as one of several parallel streams."""
    _stream.alone = True


class Graph:
    """An encoder with its head. It may be called from several threads at once."""

    def __init__(
        self,
        folder: Path,
        head: Head,
        dtype: str = "int8",
        threads: int | None = None,
        pruning: Path | None = None,
    ) -> None:
        def write(path: Path) -> None:
            from quoth.graph.build import write_graph
            from quoth.graph.pruning import apply_pruning

            network = read_network(folder, head)
            write_graph(
                apply_pruning(network, pruning) if pruning else network, dtype == "int8", path
            )

        sources = [folder / "config.json", *weight_files(folder), *filter(None, [pruning])]
        self._locate = lambda: cached_graph(sources, f"{head} {dtype}", write)
        self._threads = threads or min(usable_cores(), MOST_THREADS)
        self._sessions: dict[int, onnxruntime.InferenceSession] = {}
        self._lock = threading.Lock()
        self._session(self._threads)

    def _session(self, threads: int) -> onnxruntime.InferenceSession:
        with self._lock:
            if threads not in self._sessions:
                options = onnxruntime.SessionOptions()
                options.intra_op_num_threads = threads
                options.log_severity_level = 3
                options.enable_mem_pattern = False  # it would keep a plan for each length
                # Idle threads of the reader would otherwise spin on the re-ranker's cores.
                options.add_session_config_entry("session.force_spinning_stop", "1")
                # Without VNNI, signed int8 products saturate; this keeps them exact there.
                options.add_session_config_entry("session.x64quantprecision", "1")
                self._sessions[threads] = onnxruntime.InferenceSession(
                    self._locate(),
                    options,
                    providers=["CPUExecutionProvider"],
                    # The fused kernel is several times slower than the two that it replaces.
                    disabled_optimizers=["SkipLayerNormFusion"],
                )
            return self._sessions[threads]

    def logits(self, ids: Offsets, types: Offsets) -> Logits:
        """Start and end logits as (tokens, 2), or class logits as (1, classes)."""
        session = self._session(1 if getattr(_stream, "alone", False) else self._threads)
        logits: Logits = session.run(None, {"ids": ids, "types": types})[0]
        return logits
