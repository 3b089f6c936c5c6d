"""Writing a trained network as ONNX graphs that run without torch.

The graphs hold all that was trained except the adapter, and only name the encoder's own matrices.
`extractors.neural.sessions` supplies those from the checkpoint, merged with the adapter.
"""

import copy
import logging
import warnings
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from safetensors.torch import save_file
from torch import Tensor, nn

from extractors.neural.card import ADAPTER, RELATER, TAGGER
from extractors.neural.encoders import Adapted
from extractors.neural.network import Network
from extractors.neural.sessions import ENCODER

_SMALL_TABLE = 16
"""The exporter may fold a table this small, such as that of token types, into a constant."""


class _Merged(nn.Module):
    """Stands in for an adapted layer: one matrix product, in onnxruntime's 8 bits or in 32."""

    weight: Tensor
    scale: Tensor

    def __init__(self, layer: Adapted, quantised: bool) -> None:
        super().__init__()
        self.bias = layer.bias
        # Random, since the exporter would fold equal tensors into one.
        dtype = torch.int8 if quantised else torch.float32
        self.register_buffer("weight", torch.randint(99, layer.weight.T.shape, dtype=dtype))
        self.register_buffer("scale", torch.rand(len(layer.weight)))

    def forward(self, states: Tensor) -> Tensor:
        if self.weight.is_floating_point():
            return states @ self.weight + self.bias
        if self.weight.shape[0] == self.weight.shape[1]:
            return self._product(states, self.bias)
        # onnxruntime has one scale for all tokens, and in feed-forward layers a few dwarf the rest.
        peaks = states.abs().amax(-1, keepdim=True) + 1e-6
        return self._product(states / peaks, None) * peaks + self.bias

    def _product(self, states: Tensor, bias: Tensor | None) -> Tensor:
        return torch.onnx.ops.symbolic(
            "com.microsoft::DynamicQuantizeMatMul",
            (states, self.weight, self.scale, None, bias),
            dtype=states.dtype,
            shape=(*states.shape[:-1], len(self.scale)),
            version=1,
        )


def compile_network(network: Network, folder: Path, quantised: bool) -> None:
    tagger = copy.deepcopy(network.tagger).eval()
    supplied = part_with_adapter(tagger, folder, quantised)
    pieces, words, mentions = (torch.export.Dim(name) for name in ("pieces", "words", "mentions"))
    tagger_inputs = {
        "pieces": (_zeros(1, 9), pieces),
        "features": (_zeros(1, 9, len(network.recipe.features) + 1), pieces),
        "places": (_zeros(1, 7, 2), words),
    }
    relater_inputs = {
        "states": (torch.zeros(1, 7, tagger.width), words),
        "tags": (_zeros(1, 7), words),
        "is_word": (torch.ones(1, 7), words),
        "spans": (_zeros(1, 4, 3), mentions),
        "is_mention": (torch.ones(1, 4), mentions),
    }
    export(tagger, tagger_inputs, supplied, folder / TAGGER)
    if network.card.relations:
        export(network.relater.eval(), relater_inputs, (), folder / RELATER)


def part_with_adapter(module: nn.Module, folder: Path, quantised: bool) -> set[str]:
    """Take the adapter out of a module's encoder, into a file. Gives the tensors to be supplied."""
    encoder = module.get_submodule(ENCODER.rstrip("."))
    adapter: dict[str, Tensor] = {}
    supplied: set[str] = set()
    for name, layer in list(encoder.named_modules()):
        if isinstance(layer, Adapted):
            encoder.set_submodule(name, _Merged(layer, quantised))
            adapter |= _packed(name, layer.up, layer.down)
            supplied |= {f"{ENCODER}{name}.weight", f"{ENCODER}{name}.scale"}
        elif isinstance(layer, nn.Embedding) and layer.num_embeddings > _SMALL_TABLE:
            # An empty entry says that the table is taken from the checkpoint as it is.
            adapter[f"{name}.weight"] = torch.empty(0)
            supplied.add(f"{ENCODER}{name}.weight")
    save_file(adapter, folder / ADAPTER)
    return supplied


def _packed(name: str, up: Tensor, down: Tensor) -> dict[str, Tensor]:
    """An adapter's two matrices in 8 bits, with a scale for each rank."""
    up, down = up.detach().float(), down.detach().float()
    up_scale, down_scale = (
        each.abs().amax(axis) / 127 + 1e-12 for each, axis in [(up, 0), (down, 1)]
    )
    return {
        f"{name}.up": (up / up_scale).round().to(torch.int8),
        f"{name}.down": (down / down_scale[:, None]).round().to(torch.int8),
        f"{name}.scale": up_scale * down_scale,
    }


def _zeros(*shape: int) -> Tensor:
    return torch.zeros(shape, dtype=torch.long)


def export(
    module: nn.Module, inputs: dict[str, tuple[Tensor, Any]], supplied: Collection[str], path: Path
) -> None:
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    logging.getLogger("onnx_ir").setLevel(logging.ERROR)
    examples = tuple(example for example, _ in inputs.values())
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            module,
            examples,
            input_names=list(inputs),
            output_names=list(module(*examples)),
            dynamic_shapes=[{1: length} for _, length in inputs.values()],
            opset_version=20,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    for part in (model.graph, *model.graph.node, *model.graph.input, *model.graph.output):
        # Stack traces, with the paths of the machine that trained.
        part.ClearField("metadata_props")
    model.graph.ClearField("value_info")
    for tensor in model.graph.initializer:
        tensor.ClearField("metadata_props")
        if tensor.name in supplied:
            onnx.external_data_helper.set_external_data(tensor, location="encoder")
            tensor.ClearField("raw_data")
        elif tensor.data_type == onnx.TensorProto.FLOAT and np.prod(tensor.dims) > 256:
            model.graph.node.insert(0, _halve(tensor))
    path.write_bytes(model.SerializeToString())


def _halve(tensor: onnx.TensorProto) -> onnx.NodeProto:
    """Keep a tensor in 16 bits, and give the node that widens it again on loading."""
    name, values = tensor.name, onnx.numpy_helper.to_array(tensor).astype(np.float16)
    tensor.CopyFrom(onnx.numpy_helper.from_array(values, f"{name}.half"))
    return onnx.helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT)
