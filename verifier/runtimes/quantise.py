"""Rewrites an ONNX graph's dense layers to 8-bit integers, which doubles their speed.

The stock dynamic quantiser has one scale for a whole tensor, and the few huge activations in a
transformer then round all the others to nothing. Here each token has its own scale, and a Hadamard
rotation first spreads any huge channel over its neighbours. The weights are rotated to match, so the
product is unchanged. Nothing is calibrated on data, so this holds for any checkpoint.
"""

from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper
from scipy.linalg import hadamard

BLOCK = 64
# Without VNNI, x86 adds pairs of products in 16 bits, which full 8-bit weights would overflow.
WEIGHT_LIMIT = 64
ROTATION = (hadamard(BLOCK) * np.random.default_rng(0).choice([-1, 1], (BLOCK, 1)) / BLOCK**0.5).astype("f")
SMALLEST_LAYER = 100_000


def quantise(model: onnx.ModelProto, vocabularies: dict[str, np.ndarray]) -> None:
    """Change `model` in place. Its constants must have been folded already.

    `vocabularies` are half-precision tables, to put in place of the weights with those names.
    """
    rewriter = Rewriter(model.graph, dict(vocabularies))
    for node in model.graph.node:
        if not (rewriter.dense(node) or rewriter.lookup(node)):
            rewriter.nodes.append(node)
    if rewriter.vocabularies:
        raise ValueError("its vocabulary is used in a way that cannot be converted.")
    rewriter.finish()
    if not any(entry.domain == "com.microsoft" for entry in model.opset_import):
        model.opset_import.append(helper.make_opsetid("com.microsoft", 1))


class Rewriter:
    def __init__(self, graph: onnx.GraphProto, vocabularies: dict[str, np.ndarray]) -> None:
        self.vocabularies = vocabularies
        self.graph = graph
        self.weights = {tensor.name: tensor for tensor in graph.initializer}
        self.nodes: list[onnx.NodeProto] = []
        self.rounded: dict[str, tuple[str, str]] = {}

    def constant(self, value: Any, dtype: Any) -> str:
        name = f"constant_{len(self.weights)}"
        self.weights[name] = numpy_helper.from_array(np.asarray(value, dtype), name)
        return name

    def add(self, operation: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or f"value_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operation, inputs, [output], **attributes))
        return output

    def dense(self, node: onnx.NodeProto) -> bool:
        options = {option.name: helper.get_attribute_value(option) for option in node.attribute}
        plain = options.get("alpha", 1) == options.get("beta", 1) == 1 and not options.get("transA")
        if node.op_type not in ("MatMul", "Gemm") or node.input[1] not in self.weights or not plain:
            return False
        weight = numpy_helper.to_array(self.weights[node.input[1]])
        weight = weight.T if options.get("transB") else weight
        if weight.ndim != 2 or len(weight) % BLOCK or weight.size < SMALLEST_LAYER:
            return False

        rotated = (ROTATION.T @ weight.reshape(-1, BLOCK, weight.shape[1])).reshape(weight.shape)
        steps = np.maximum(np.abs(rotated).max(axis=0), 1e-12) / WEIGHT_LIMIT
        tokens, peaks = self.round_tokens(node.input[0])
        product = self.add(
            "MatMulIntegerToFloat",
            tokens,
            self.constant(np.rint(rotated / steps), np.int8),
            self.constant(1 / 127, np.float32),
            self.constant(steps, np.float32),
            self.constant(128, np.uint8),
            domain="com.microsoft",
        )
        if bias := node.input[2:]:
            self.add("Add", self.add("Mul", product, peaks), *bias, output=node.output[0])
        else:
            self.add("Mul", product, peaks, output=node.output[0])
        return True

    def round_tokens(self, values: str) -> tuple[str, str]:
        """The rotated values as bytes, and each token's largest magnitude. Layers share an input's."""
        if values not in self.rounded:
            blocks = self.add("Reshape", values, self.constant([-1, BLOCK], np.int64))
            turned = self.add("MatMul", blocks, self.constant(ROTATION, np.float32))
            rotated = self.add("Reshape", turned, self.add("Shape", values))
            largest = self.add("ReduceMax", self.add("Abs", rotated), self.constant([-1], np.int64))
            peaks = self.add("Max", largest, self.constant(1e-12, np.float32))
            unit = self.add("Mul", rotated, self.add("Reciprocal", peaks))
            step, zero = self.constant(1 / 127, np.float32), self.constant(128, np.uint8)
            self.rounded[values] = self.add("QuantizeLinear", unit, step, zero), peaks
        return self.rounded[values]

    def lookup(self, node: onnx.NodeProto) -> bool:
        if node.op_type != "Gather" or node.input[0] not in self.vocabularies:
            return False
        rows = self.add(
            "Gather", self.constant(self.vocabularies.pop(node.input[0]), np.float16), node.input[1]
        )
        self.add("Cast", rows, output=node.output[0], to=onnx.TensorProto.FLOAT)
        return True

    def finish(self) -> None:
        used = {name for node in self.nodes for name in node.input}
        for part in ("node", "initializer", "value_info"):
            self.graph.ClearField(part)
        self.graph.node.extend(self.nodes)
        self.graph.initializer.extend(tensor for name, tensor in self.weights.items() if name in used)
