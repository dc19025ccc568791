"""Rewrites of RapidOCR's networks that save CPU and leave the text as it was."""

from collections.abc import Iterator

import numpy as np
import onnx
from onnx import NodeProto, helper, numpy_helper

RUNTIME = "com.microsoft"  # onnxruntime's own operators
MIXER = ["Conv", "Add", "Div", "Erf", "Add", "Mul", "Mul", "Conv", "Add"]  # two 1×1 convolutions around a GELU
WIDE = 96  # channels, from which whole numbers repay the conversion
WEIGHT_RANGE = 63  # seven bits: with eight, processors without VNNI overflow


def tuned(original: bytes) -> bytes:
    """The network with its heavy layers in 8-bit arithmetic, taking lines of any height."""
    model = onnx.load_from_string(original)
    graph = model.graph
    rewriter = _Rewriter(graph)
    nodes = list(rewriter.rewritten(_without_copies(graph)))
    used = {name for node in nodes for name in node.input}
    weights = [tensor for name, tensor in rewriter.tensors.items() if name in used]
    graph.input[0].type.tensor_type.shape.dim[2].dim_param = "height"
    result = helper.make_model(
        helper.make_graph(nodes, graph.name, graph.input, graph.output, weights),
        ir_version=model.ir_version,
        opset_imports=[*model.opset_import, helper.make_opsetid(RUNTIME, 1)],
    )
    result.metadata_props.extend(model.metadata_props)
    return bytes(result.SerializeToString())


def _without_copies(graph: onnx.GraphProto) -> list[NodeProto]:
    source: dict[str, str] = {}
    nodes = []
    for node in graph.node:
        node.input[:] = [source.get(name, name) for name in node.input]
        if node.op_type == "Identity" and node.output[0] != graph.output[0].name:
            source[node.output[0]] = node.input[0]
        else:
            nodes.append(node)
    return nodes


class _Rewriter:
    def __init__(self, graph: onnx.GraphProto) -> None:
        self.tensors = {tensor.name: tensor for tensor in graph.initializer}

    def rewritten(self, nodes: list[NodeProto]) -> Iterator[NodeProto]:
        while nodes:
            node, run = nodes[0], nodes[: len(MIXER)]
            taken = 1
            if [step.op_type for step in run] == MIXER and self.tensors[node.input[1]].dims[1] >= WIDE:
                yield from self._mixer(run)
                taken = len(MIXER)
            elif [step.op_type for step in run[:3]] == ["MatMul", "Add", "Softmax"]:
                yield self._dense(node.input[0], self._weights(node), run[1], run[1].output[0])
                taken = 2
            elif node.op_type == "AveragePool":  # made for a height of 48 alone, though training had others
                yield helper.make_node("ReduceMean", node.input, ["one_row"], axes=[2])
                yield helper.make_node("AveragePool", ["one_row"], node.output, kernel_shape=[1, 2], strides=[1, 2])
            else:
                yield node
            nodes = nodes[taken:]

    def _mixer(self, run: list[NodeProto]) -> Iterator[NodeProto]:
        widen, first_bias, *_, narrow, second_bias = run
        pixels, wide, active, mixed = (f"{widen.output[0]}.{step}" for step in range(4))
        yield helper.make_node("Transpose", widen.input[:1], [pixels], perm=[0, 2, 3, 1])
        yield self._dense(pixels, self._weights(widen)[:, :, 0, 0].T, first_bias, wide)
        yield helper.make_node("Gelu", [wide], [active], domain=RUNTIME)
        yield self._dense(active, self._weights(narrow)[:, :, 0, 0].T, second_bias, mixed)
        yield helper.make_node("Transpose", [mixed], second_bias.output, perm=[0, 3, 1, 2])

    def _dense(self, source: str, weights: np.ndarray, bias: NodeProto, target: str) -> NodeProto:
        scale = (np.abs(weights).max(axis=0) / WEIGHT_RANGE).clip(1e-12)
        inputs = [
            source,
            self._constant(f"{target}.weights", np.round(weights / scale).astype(np.int8)),
            self._constant(f"{target}.scale", scale),
            "",
            self._constant(f"{target}.bias", self._weights(bias).ravel()),
        ]
        return helper.make_node("DynamicQuantizeMatMul", inputs, [target], domain=RUNTIME)

    def _weights(self, node: NodeProto) -> np.ndarray:
        return numpy_helper.to_array(self.tensors[node.input[1]])

    def _constant(self, name: str, value: np.ndarray) -> str:
        self.tensors[name] = numpy_helper.from_array(value, name)
        return name
