"""Builds the ONNX graph of a network. It takes one window at a time, so it needs no padding or mask."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from onnx import TensorProto, helper, numpy_helper, save_model

from quoth.graph.checkpoint import Floats, Network
from quoth.graph.families import ACTIVATIONS
from quoth.graph.pruning import quantise_rows


class _Builder:
    """Collects nodes. Values are named by strings; activations are (tokens, width)."""

    def __init__(self, network: Network, quantise: bool) -> None:
        self.network, self.weights, self.quantise = network, network.weights, quantise
        self.nodes: list[Any] = []
        self.constants: list[TensorProto] = []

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
        if exact or not self.quantise:
            return self.op("Gemm", x, self.constant(weight.T), bias)
        steps, scale = quantise_rows(weight)
        inputs = x, self.constant(steps.T), self.constant(scale), "", bias
        return self.op("DynamicQuantizeMatMul", *inputs, domain="com.microsoft")

    def norm(self, x: str, part: str) -> str:
        gain, bias = (self.constant(self.weights[f"{part}.{name}"]) for name in ("weight", "bias"))
        return self.op("LayerNormalization", x, gain, bias, epsilon=self.network.epsilon)

    def activate(self, x: str, name: str) -> str:
        kind, attributes = ACTIVATIONS[name]
        return self.op(kind, x, **attributes)

    def look_up(self, table: Floats, rows: str) -> str:
        stored = self.constant(table.astype(np.float16) if self.quantise else table)
        return self.op("Cast", self.op("Gather", stored, rows), to=TensorProto.FLOAT)

    def embed(self) -> str:
        table = self.constant(self.weights["positions.weight"])
        positions = self.op("Slice", table, self.constant([0]), self.op("Shape", "ids"))
        x = self.op("Add", self.look_up(self.weights["words.weight"], "ids"), positions)
        if (types := self.weights.get("types.weight")) is not None:
            rows = self.op("Min", "types", self.constant(len(types) - 1))
            x = self.op("Add", x, self.op("Gather", self.constant(types), rows))
        x = self.norm(x, "embedding_norm")
        return self.linear(x, "project") if "project.weight" in self.weights else x

    def attend(self, x: str, layer: int) -> str:
        size = self.network.head_size

        def by_head(part: str, order: list[int], gain: float = 1.0) -> str:
            flat = self.linear(x, f"{layer}.{part}", gain)
            return self.op(
                "Transpose", self.op("Reshape", flat, self.constant([0, -1, size])), perm=order
            )

        scores = self.op(
            "MatMul", by_head("query", [1, 0, 2], size**-0.5), by_head("key", [1, 2, 0])
        )
        mixed = self.op("MatMul", self.op("Softmax", scores), by_head("value", [1, 0, 2]))
        flat = self.op(
            "Reshape", self.op("Transpose", mixed, perm=[1, 0, 2]), self.constant([0, -1])
        )
        return self.linear(flat, f"{layer}.mix")

    def encode(self) -> list[str]:
        states = [self.embed()]
        for layer in range(self.network.layers):
            x = self.norm(
                self.op("Add", self.attend(states[-1], layer), states[-1]), f"{layer}.mix_norm"
            )
            wide = self.activate(self.linear(x, f"{layer}.up"), self.network.activation)
            x = self.op("Add", self.linear(wide, f"{layer}.down"), x)
            states.append(self.norm(x, f"{layer}.down_norm"))
        return states

    def logits(self) -> str:
        states = self.encode()
        if "span.weight" in self.weights:
            # A head wider than the encoder reads the last few hidden states, joined in order.
            joined = self.weights["span.weight"].shape[1] // len(self.weights["0.mix.weight"])
            return self.linear(self.op("Concat", *states[-joined:], axis=1), "span", exact=True)
        first = self.op("Gather", states[-1], self.constant([0]))
        pooled = self.activate(self.linear(first, "pool", exact=True), self.network.pool_activation)
        return self.linear(pooled, "classify", exact=True)


def write_graph(network: Network, quantise: bool, path: Path) -> None:
    """Write the graph at `path`, with its weights in a file beside it."""
    builder = _Builder(network, quantise)
    output = helper.make_tensor_value_info(builder.logits(), TensorProto.FLOAT, ["rows", "columns"])
    inputs = [
        helper.make_tensor_value_info(name, TensorProto.INT64, ["n"]) for name in ("ids", "types")
    ]
    model = helper.make_model(
        helper.make_graph([], "encoder", inputs, [output]),
        opset_imports=[helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)],
        ir_version=10,
    )
    model.graph.node.extend(builder.nodes)
    while builder.constants:
        model.graph.initializer.append(builder.constants.pop())
    save_model(model, path, save_as_external_data=True, location="weights.bin")
