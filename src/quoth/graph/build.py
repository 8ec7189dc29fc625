"""Builds the ONNX graph of a network. It takes one window at a time, so needs no padding."""

import sys
from collections.abc import Callable, Mapping
from functools import cache, partial, reduce
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from onnx import TensorProto, helper, numpy_helper, save_model

from quoth.graph.checkpoint import Floats, Network
from quoth.graph.families import ACTIVATIONS
from quoth.graph.pruning import GATE_STRIDES, STOPPED, quantise_rows


class _Builder:
    """Collects nodes. Values are named by strings; activations are (tokens, width).

    With `peaks`, the largest size seen of each input channel of each product, the graph is int8.
    """

    def __init__(self, network: Network, peaks: Mapping[str, Floats] | None = None) -> None:
        self.network, self.weights, self.peaks = network, network.weights, peaks
        self.nodes: list[Any] = []
        self.constants: list[TensorProto] = []
        self.product_inputs: dict[str, str] = {}
        self._quantised: dict[str, list[str]] = {}

    def constant(self, value: ArrayLike) -> str:
        name = f"c{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [name], name, **attributes))
        return name

    def linear(self, x: str, part: str, gain: float = 1.0, exact: bool = False) -> str:
        weight = self.weights[f"{part}.weight"] * np.float32(gain)
        bias = self.constant(self.weights[f"{part}.bias"] * np.float32(gain))
        self.product_inputs[part] = x
        if exact or self.peaks is None:
            return self.op("Gemm", x, self.constant(weight.T), bias)
        shrink = None
        if not part.endswith("mix"):  # attention's output has no outliers to speak of
            # A few channels are 20 times the rest, and would take most of int8's range. They are
            # shrunk before quantising, and the weights that read them are grown to match.
            peaks = self.peaks[part]
            shrink = np.maximum(peaks / max(float(np.quantile(peaks, 0.97)), 1e-6), 1)
            weight = weight * shrink
        whole, step, zero = self.quantise(x, shrink)
        steps, scale = quantise_rows(weight)
        inputs = whole, self.constant(steps.T), step, self.constant(scale), zero, "", bias
        return self.op("MatMulIntegerToFloat", *inputs, domain="com.microsoft")

    def quantise(self, x: str, shrink: Floats | None) -> list[str]:
        """`x / shrink` as bytes, their step and their zero. Query, key and value share these."""
        if x not in self._quantised:
            even = x if shrink is None else self.op("Mul", x, self.constant(1 / shrink))
            self._quantised[x] = names = [f"{x}.{part}" for part in ("whole", "step", "zero")]
            self.nodes.append(helper.make_node("DynamicQuantizeLinear", [even], names))
        return self._quantised[x]

    def norm(self, x: str, part: str) -> str:
        gain, bias = (self.constant(self.weights[f"{part}.{name}"]) for name in ("weight", "bias"))
        return self.op("LayerNormalization", x, gain, bias, epsilon=self.network.epsilon)

    def activate(self, x: str, name: str) -> str:
        kind, attributes = ACTIVATIONS[name]
        return self.op(kind, x, **attributes)

    def reshape(self, x: str, *shape: int) -> str:
        return self.op("Reshape", x, self.constant(shape))

    def embed(self) -> str:
        words = self.weights["words.weight"]
        stored = self.constant(words if self.peaks is None else words.astype(np.float16))
        x = self.op("Cast", self.op("Gather", stored, "ids"), to=TensorProto.FLOAT)
        table = self.constant(self.weights["positions.weight"])
        x = self.op("Add", x, self.op("Slice", table, self.constant([0]), self.op("Shape", "ids")))
        if (types := self.weights.get("types.weight")) is not None:
            rows = self.op("Min", "types", self.constant(len(types) - 1))
            x = self.op("Add", x, self.op("Gather", self.constant(types), rows))
        x = self.norm(x, "embedding_norm")
        return self.linear(x, "project") if "project.weight" in self.weights else x

    def attend(self, x: str, layer: int, only_first: bool = False) -> str:
        size = self.network.head_size
        wanted = self.op("Gather", x, self.constant([0])) if only_first else x

        def by_head(rows: str, part: str, order: list[int], gain: float = 1.0) -> str:
            flat = self.linear(rows, f"{layer}.{part}", gain)
            return self.op("Transpose", self.reshape(flat, 0, -1, size), perm=order)

        query = by_head(wanted, "query", [1, 0, 2], size**-0.5)
        key = by_head(x, "key", [1, 2, 0])
        attention = self.op("Softmax", self.op("MatMul", query, key))  # (heads, tokens, tokens)
        mixed = self.op("MatMul", attention, by_head(x, "value", [1, 0, 2]))
        flat = self.reshape(self.op("Transpose", mixed, perm=[1, 0, 2]), 0, -1)
        summed = self.op("Add", self.linear(flat, f"{layer}.mix"), wanted)
        return self.norm(summed, f"{layer}.mix_norm")

    def feed_forward(self, x: str, layer: int) -> str:
        wide = self.activate(self.linear(x, f"{layer}.up"), self.network.activation)
        return self.norm(
            self.op("Add", self.linear(wide, f"{layer}.down"), x), f"{layer}.down_norm"
        )

    def gate(self, x: str, gate: str, asked: str) -> str:
        """Which tokens go on: the first `asked`, and those of the rest that rate well enough."""
        seen = self.op("Relu", self.linear(x, f"{gate}.in", exact=True))
        seen = self.op("Slice", seen, asked, self.constant([sys.maxsize]))
        seen = self.op("Unsqueeze", self.op("Transpose", seen), self.constant([0]))
        for stride in GATE_STRIDES:
            weight, bias = (self.weights[f"{gate}.{stride}.{name}"] for name in ("weight", "bias"))
            shape = {"dilations": [stride], "pads": [weight.shape[2] // 2 * stride] * 2}
            near = self.op("Conv", seen, self.constant(weight), self.constant(bias), **shape)
            seen = self.op("Add", seen, self.op("Relu", near))
        rating = self.op("MatMul", self.constant(self.weights[f"{gate}.out.weight"]), seen)
        rating = self.op("LogSoftmax", self.reshape(rating, -1))
        # Where all rate alike, and so low, they all go on.
        near_best = self.op("Sub", self.op("ReduceMax", rating), self.constant(np.float32(1)))
        floor = self.op("Min", self.constant(self.weights[f"{gate}.floor"]), near_best)
        question = self.op("Expand", self.constant(True), asked)
        return self.op("Concat", question, self.op("GreaterOrEqual", rating, floor), axis=0)

    def question_length(self) -> str:
        """The tokens up to the first separator."""
        is_separator = self.op("Equal", "ids", self.op("Gather", "ids", self.constant(-1)))
        first = self.op("ArgMax", self.op("Cast", is_separator, to=TensorProto.INT32))
        return self.op("Add", first, self.constant(1))

    def with_stopped(self, logits: str, passed: list[str]) -> str:
        """Logits for every token, from those of the tokens that `passed` each gate in turn."""
        rows = reduce(partial(self.op, "Gather"), passed)
        shape = self.op("Concat", self.op("Shape", "ids"), self.constant([2]), axis=0)
        stopped = self.op("Expand", self.constant(np.float32(STOPPED)), shape)
        return self.op("ScatterND", stopped, self.reshape(rows, -1, 1), logits)

    def logits(self) -> str:
        states, classifies = [self.embed()], "span.weight" not in self.weights
        asked, passed = cache(self.question_length), []
        for layer in range(self.network.layers):
            # A classifier reads one token, so the last layer need work out no other.
            x = self.attend(states[-1], layer, classifies and layer == self.network.layers - 1)
            if f"{layer}.gate.floor" in self.weights:
                passing = self.gate(x, f"{layer}.gate", asked())
                passed.append(self.reshape(self.op("NonZero", passing), -1))
                x = self.op("Gather", x, passed[-1])
            states.append(self.feed_forward(x, layer))
        if not classifies:
            # A head wider than the encoder reads the last few hidden states, joined in order.
            joined = self.weights["span.weight"].shape[1] // len(self.weights["0.mix.weight"])
            x = self.op("Concat", *states[-joined:], axis=1) if joined > 1 else states[-1]
            logits = self.linear(x, "span", exact=True)
            return self.with_stopped(logits, passed) if passed else logits
        pooled = self.linear(states[-1], "pool", exact=True)
        return self.linear(
            self.activate(pooled, self.network.pool_activation), "classify", exact=True
        )

    def save(self, outputs: list[str], path: Path) -> None:
        describe = helper.make_tensor_value_info
        graph = helper.make_graph(
            self.nodes,
            "encoder",
            [describe(name, TensorProto.INT64, ["tokens"]) for name in ("ids", "types")],
            [describe(name, TensorProto.FLOAT, [None, None]) for name in outputs],
        )
        versions = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, opset_imports=versions, ir_version=10)
        while self.constants:
            model.graph.initializer.append(self.constants.pop())
        # Large models pass protobuf's 2 GB, so the weights are a file of their own.
        path.with_name("weights.bin").unlink(missing_ok=True)
        save_model(model, path, save_as_external_data=True, location="weights.bin")


def write_exact(network: Network, path: Path) -> None:
    """Write the fp32 graph at `path`, with its weights in a file beside it."""
    builder = _Builder(network)
    builder.save([builder.logits()], path)


def write_int8(network: Network, path: Path, run: Callable[[Path], list[Floats]]) -> None:
    """Write the int8 graph. `run` gives a graph's outputs for a sample of ordinary text."""
    probe = _Builder(network)
    probe.logits()
    watched = list(dict.fromkeys(probe.product_inputs.values()))
    probe.save(watched, path)
    peaks = {name: np.abs(seen).max(axis=0) for name, seen in zip(watched, run(path), strict=True)}
    builder = _Builder(network, {part: peaks[name] for part, name in probe.product_inputs.items()})
    builder.save([builder.logits()], path)


def write_largest_product(path: Path) -> None:
    """Write a graph whose int8 product is as large as can be. It gives 1 unless that saturates."""
    weights = {
        "mix.weight": np.full((64, 64), 1 / 64, np.float32),
        "mix.bias": np.zeros(64, np.float32),
    }
    builder = _Builder(Network(weights, 0, 0, "", "", 0.0), peaks={})
    ones = builder.op("Gather", builder.constant(np.ones((1, 64), np.float32)), "ids")
    builder.save([builder.linear(ones, "mix")], path)
