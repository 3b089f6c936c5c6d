"""Loading a model folder's graphs into onnxruntime, with the encoder's weights filled in."""

from pathlib import Path

import numpy as np
import onnxruntime
from onnxruntime.capi import onnxruntime_pybind11_state as status
from safetensors import SafetensorError
from safetensors.numpy import load_file

from extractors.neural.card import ADAPTER, RELATER, TAGGER
from extractors.neural.checkpoint import Tensors, digest, read_tensors
from kg.errors import OntokeelError

_LARGEST_WEIGHT = 63
"""Seven bits: with eight, products overflow on processors without VNNI and the results differ."""
_DAMAGE = (OSError, SafetensorError, status.Fail, status.InvalidProtobuf, status.NoSuchFile)


def encoder_digest(folder: Path, encoder: str) -> str:
    return digest(_frozen(load_file(folder / ADAPTER), encoder))


def open_sessions(
    folder: Path, encoder: str, expected_digest: str
) -> tuple[onnxruntime.InferenceSession, onnxruntime.InferenceSession]:
    """The tagger and the relater."""
    try:
        adapter = load_file(folder / ADAPTER)
        frozen = _frozen(adapter, encoder)
        if digest(frozen) != expected_digest:
            raise OntokeelError(
                f"{encoder}: these are not the encoder weights that the model in {folder} was "
                "trained on. Its card.json names the right encoder."
            )
        return _session(folder / TAGGER, _merged(frozen, adapter)), _session(folder / RELATER, {})
    except _DAMAGE as error:
        raise OntokeelError(f"{folder}: the model is damaged ({error}). Copy it anew.") from error


def _frozen(adapter: Tensors, encoder: str) -> Tensors:
    return read_tensors(encoder, {f"{name.rpartition('.')[0]}.weight" for name in adapter})


def _merged(frozen: Tensors, adapter: Tensors) -> Tensors:
    merged: Tensors = {}
    for name, weight in frozen.items():
        layer = name.removesuffix(".weight")
        if name not in adapter:
            up, down = (adapter[f"{layer}.{part}"].astype(np.float32) for part in ("up", "down"))
            weight = weight + up @ down
            scale = np.abs(weight).max(axis=1) / _LARGEST_WEIGHT + np.float32(1e-12)
            weight = np.ascontiguousarray(np.rint(weight / scale[:, None]).astype(np.int8).T)
            merged[f"encoder.{layer}.scale"] = scale
        merged[f"encoder.{name}"] = weight
    return merged


def _session(path: Path, supplied: Tensors) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # Sentences are too short to share among cores, so each core takes its own.
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    values = [onnxruntime.OrtValue.ortvalue_from_numpy(tensor) for tensor in supplied.values()]
    if supplied:
        options.add_external_initializers(list(supplied), values)
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
