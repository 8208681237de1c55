"""Builds and times the models that Plotline is compared with.

Speed does not depend on the weights, so they are random. The graphs have the operators of a PyTorch export, and are
quantised as transformers.js models are, with onnxruntime's dynamic quantisation.
"""

import json
import math
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic


@dataclass(frozen=True)
class Shape:
    layers: int
    width: int
    heads: int
    feed_forward: int
    vocabulary: int


PEERS = {"distilbert": Shape(6, 768, 12, 3072, 30522), "same-shape": Shape(12, 384, 12, 1536, 30000)}
OUTPUTS = 9


class Graph:
    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self.random = np.random.default_rng(0)

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [name], name=f"{kind}{len(self.nodes)}", **attributes))
        return name

    def constant(self, values: Any, dtype: type = np.float32) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(values, dtype=dtype), name))
        return name

    def weights(self, *size: int) -> str:
        return self.constant(self.random.normal(0, 0.04, size))

    def linear(self, rows: str, inputs: int, outputs: int) -> str:
        return self.op("Add", self.op("MatMul", rows, self.weights(inputs, outputs)), self.weights(outputs))

    def add_norm(self, update: str, residual: str) -> str:
        gain, bias = self.constant(np.ones(self.shape.width)), self.weights(self.shape.width)
        return self.op("LayerNormalization", self.op("Add", update, residual), gain, bias, epsilon=1e-12)

    def attention(self, rows: str) -> str:
        width, heads = self.shape.width, self.shape.heads

        def by_head(order: list[int]) -> str:
            size = self.constant([1, -1, heads, width // heads], np.int64)
            return self.op("Transpose", self.op("Reshape", self.linear(rows, width, width), size), perm=order)

        queries = self.op("Div", by_head([0, 2, 1, 3]), self.constant(math.sqrt(width // heads)))
        weights = self.op("Softmax", self.op("MatMul", queries, by_head([0, 2, 3, 1])), axis=-1)
        mixed = self.op("Transpose", self.op("MatMul", weights, by_head([0, 2, 1, 3])), perm=[0, 2, 1, 3])
        return self.linear(self.op("Reshape", mixed, self.constant([1, -1, width], np.int64)), width, width)

    def gelu(self, rows: str) -> str:
        twice_cdf = self.op("Add", self.op("Erf", self.op("Div", rows, self.constant(math.sqrt(2)))), self.constant(1))
        return self.op("Mul", self.op("Mul", rows, twice_cdf), self.constant(0.5))

    def encoder(self) -> onnx.ModelProto:
        width, feed_forward = self.shape.width, self.shape.feed_forward
        tokens = self.op("Gather", self.weights(self.shape.vocabulary, width), "ids")
        rows = self.add_norm(tokens, self.op("Gather", self.weights(512, width), "positions"))
        for _ in range(self.shape.layers):
            rows = self.add_norm(self.attention(rows), rows)
            expanded = self.gelu(self.linear(rows, width, feed_forward))
            rows = self.add_norm(self.linear(expanded, feed_forward, width), rows)
        logits = helper.make_tensor_value_info(self.linear(rows, width, OUTPUTS), TensorProto.FLOAT, [1, "n", OUTPUTS])
        inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, [1, "n"]) for name in ("ids", "positions")]
        graph = helper.make_graph(self.nodes, "encoder", inputs, [logits], self.constants)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)


def build(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, shape in PEERS.items():
        if not (path := folder / f"{name}.onnx").exists():
            quantize_dynamic(Graph(shape).encoder(), path.with_suffix(".part"), weight_type=QuantType.QInt8)
            path.with_suffix(".part").rename(path)


def time_native(model: Path, lengths: list[int]) -> float:
    """Milliseconds for native onnxruntime, on one thread, to load a model and run windows of these lengths."""
    start = time.perf_counter()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options)
    for length in lengths:
        positions = np.arange(length, dtype=np.int64)[None]
        session.run(None, {"ids": positions * 37 % 30000, "positions": positions})
    return 1000 * (time.perf_counter() - start)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["build", folder]:
            build(Path(folder))
        case ["time", model]:
            print(time_native(Path(model), json.load(sys.stdin)))
        case _:
            sys.exit("usage: peers.py build FOLDER | peers.py time MODEL < lengths.json")
