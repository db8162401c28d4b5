"""The transformer as an int8 ONNX graph, and back again for further training.

Every scale is fixed here, so that a sentence's result never depends on the rest of its batch.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from centrosum.arrays import Vectors
from centrosum.training.points.network import ATTENTION_HEADS, EPSILON, WIDTH, Transformer

# With 8 bits, sums overflow on processors that lack VNNI, so machines would differ.
_WEIGHT_STEPS = 63
_ORT = "com.microsoft"

Ranges = dict[str, tuple[Vectors, Vectors]]
"""The least and the greatest input of each channel, for each linear layer."""


def calibrate(transformer: Transformer, batches: Iterable[tuple[Tensor, Tensor]]) -> Ranges:
    seen: dict[str, list[Tensor]] = {}
    mask = torch.zeros(0)

    def watch(name: str, layer: nn.Module) -> Any:
        def note(_: nn.Module, inputs: tuple[Tensor]) -> None:
            seen.setdefault(name, []).extend(inputs[0][mask].aminmax(dim=0))

        return layer.register_forward_pre_hook(note)

    layers = transformer.layers.named_modules(prefix="layers")
    hooks = [watch(name, layer) for name, layer in layers if isinstance(layer, nn.Linear)]
    with torch.no_grad():
        for ids, mask in batches:
            transformer.eval()(ids, mask)
    for hook in hooks:
        hook.remove()
    extremes = {name: torch.stack(rows).numpy() for name, rows in seen.items()}
    return {name: (rows.min(axis=0), rows.max(axis=0)) for name, rows in extremes.items()}


class _Graph:
    def __init__(self, transformer: Transformer, ranges: Ranges) -> None:
        self._weights = {name: value.numpy() for name, value in transformer.state_dict().items()}
        self._ranges = ranges
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def constant(self, name: str, value: Any, dtype: type = np.float32) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value, dtype), name))
        return name

    def apply(self, operator: str, *inputs: str, outputs: int = 1, **attributes: Any) -> list[str]:
        names = [f"{len(self.nodes)}.{index}" for index in range(outputs)]
        self.nodes.append(helper.make_node(operator, inputs, names, **attributes))
        return names

    def norm(self, name: str, values: str) -> str:
        parts = (f"{name}.weight", f"{name}.bias")
        gain, bias = (self.constant(part, self._weights[part]) for part in parts)
        return self.apply("LayerNormalization", values, gain, bias, epsilon=EPSILON)[0]

    def linear(self, name: str, values: str) -> str:
        """A few channels are far wider than the rest, so they pass half of that to the weights."""
        weight, (low, high) = self._weights[f"{name}.weight"].T, self._ranges[name]
        narrowing = np.sqrt(abs(weight).max(axis=1) / np.maximum(high, -low).clip(0.05))
        low, high = np.minimum((low * narrowing).min(), 0), (high * narrowing).max()
        step = self.constant(f"{name}.step", (high - low) / 255)
        zero = self.constant(f"{name}.zero", round(-255 * low / (high - low)), np.uint8)
        rows, scales = in_steps((weight / narrowing[:, None]).T, _WEIGHT_STEPS)
        (narrowed,) = self.apply("Mul", values, self.constant(f"{name}.narrowing", narrowing))
        return self.apply(
            "MatMulIntegerToFloat",
            *self.apply("QuantizeLinear", narrowed, step, zero),
            self.constant(f"{name}.weight", rows.T, np.int8),
            step,
            self.constant(f"{name}.scales", scales),
            zero,
            "",
            self.constant(f"{name}.bias", self._weights[f"{name}.bias"]),
            domain=_ORT,
        )[0]

    def layer(self, name: str, states: str) -> str:
        three = self.apply("Split", self.linear(f"{name}.attend", states), outputs=3, axis=2)
        (heard,) = self.apply("MultiHeadAttention", *three, num_heads=ATTENTION_HEADS, domain=_ORT)
        (states,) = self.apply("Add", states, self.linear(f"{name}.attended", heard))
        states = self.norm(f"{name}.attended_norm", states)
        (wide,) = self.apply("Gelu", self.linear(f"{name}.widen", states), domain=_ORT)
        (states,) = self.apply("Add", states, self.linear(f"{name}.narrow", wide))
        return self.norm(f"{name}.narrow_norm", states)


def in_steps(rows: Vectors, steps: int) -> tuple[NDArray[np.int8], Vectors]:
    """Whole numbers up to `steps`, and what each row is to be multiplied by."""
    scales = abs(rows).max(axis=1, initial=1e-9) / steps
    return np.rint(rows / scales[:, None]).astype(np.int8), scales


def to_onnx(transformer: Transformer, ranges: Ranges) -> bytes:
    """From embedded word pieces of sentences of one length, to their states."""
    graph = _Graph(transformer, ranges)
    states = graph.norm("norm", "embedded")
    for index in range(len(transformer.layers)):
        states = graph.layer(f"layers.{index}", states)
    shape: list[str | int] = ["sentences", "pieces", WIDTH]
    ends = [
        [helper.make_tensor_value_info(n, TensorProto.FLOAT, shape)] for n in ("embedded", states)
    ]
    whole = helper.make_graph(graph.nodes, "points", ends[0], ends[1], graph.constants)
    operators = [helper.make_opsetid("", 17), helper.make_opsetid(_ORT, 1)]
    return bytes(
        helper.make_model(whole, opset_imports=operators, ir_version=9).SerializeToString()
    )


def from_onnx(stored: bytes) -> dict[str, Tensor]:
    """The transformer's layers, as near as their rounding allows."""
    constants = onnx.load_from_string(stored).graph.initializer
    found = {each.name: numpy_helper.to_array(each) for each in constants}
    for name in [name.removesuffix(".scales") for name in found if name.endswith(".scales")]:
        weight = found[f"{name}.weight"] * found[f"{name}.scales"]
        found[f"{name}.weight"] = weight.T * found[f"{name}.narrowing"]
    kept = (name for name in found if name.endswith((".weight", ".bias")))
    return {name: torch.tensor(found[name]) for name in kept}
