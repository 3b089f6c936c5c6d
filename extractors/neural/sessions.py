"""Loading a model folder's graphs into onnxruntime, with the encoder's weights filled in."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from json import JSONDecodeError
from pathlib import Path

import numpy as np
import onnxruntime
from onnxruntime.capi import onnxruntime_pybind11_state as status
from safetensors import SafetensorError
from safetensors.numpy import load_file
from threadpoolctl import ThreadpoolController

from extractors.neural.card import ADAPTER, RELATER, TAGGER, Card
from extractors.neural.checkpoint import Arrays, digest, read_tensors
from kg.errors import OntokeelError

ENCODER = "encoder.model."
"""What the tagger's graph puts before the names of the encoder's tensors."""
THREADS = "ONTOKEEL_THREADS"
_LARGEST_WEIGHT = 63
"""Seven bits: with eight, products overflow on processors without VNNI and the results differ."""
_DAMAGE = (
    OSError,
    KeyError,
    JSONDecodeError,
    SafetensorError,
    status.Fail,
    status.InvalidProtobuf,
    status.NoSuchFile,
)


def cores() -> int:
    """How many texts to run at once."""
    if (wanted := os.environ.get(THREADS, "")).isdecimal():
        return max(int(wanted), 1)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def threads(count: int) -> Iterator[ThreadPoolExecutor]:
    """A pool that drops what is waiting when the work fails or is interrupted."""
    pool = ThreadPoolExecutor(count)
    try:
        with one_core_each():
            yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def one_core_each() -> AbstractContextManager[object]:
    """numpy's own threads would spin on the cores, and their number would change its sums."""
    limit: AbstractContextManager[object] = _thread_pools().limit(limits=1, user_api="blas")
    return limit


_thread_pools = cache(ThreadpoolController)


def encoder_digest(folder: Path, encoder: str) -> str:
    return digest(_frozen(load_file(folder / ADAPTER), encoder))


class Sessions:
    """The tagger and the relater of a compiled model."""

    def __init__(self, folder: Path, card: Card) -> None:
        encoder, quantised = str(card.recipe.encoder), card.recipe.quantised
        self._tagger = adapted_session(folder / TAGGER, encoder, card.encoder_digest, quantised)
        with damage_reported(folder):
            self._relater = Session(folder / RELATER, {}) if card.relations else None

    def tag(self, inputs: Arrays) -> Arrays:
        return self._tagger(inputs)

    def relate(self, inputs: Arrays) -> Arrays:
        return self._relater(inputs) if self._relater else {}


def adapted_session(graph: Path, encoder: str, trained_on: str, quantised: bool) -> "Session":
    """A graph that starts with the encoder, whose adapter lies beside it."""
    with damage_reported(graph.parent):
        adapter = load_file(graph.with_name(ADAPTER))
        frozen = _frozen(adapter, encoder)
        check_encoder(encoder, digest(frozen), trained_on, graph.parent)
        with one_core_each():
            return Session(graph, _merged(frozen, adapter, quantised))


def check_encoder(encoder: str, found: str, trained_on: str, folder: Path) -> None:
    if found != trained_on:
        raise OntokeelError(
            f"{encoder}: these are not the encoder weights that the model in {folder} "
            "was trained on. Its card.json names the right encoder."
        )


@contextmanager
def damage_reported(folder: Path) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise OntokeelError(f"{folder}: the model is damaged ({error}). Copy it anew.") from error


def _frozen(adapter: Arrays, encoder: str) -> Arrays:
    return read_tensors(encoder, {f"{name.rpartition('.')[0]}.weight" for name in adapter})


def _merged(frozen: Arrays, adapter: Arrays, quantised: bool) -> Arrays:
    """Takes the tensors out of `frozen` as it goes, so that memory does not hold both."""
    merged: Arrays = {}
    while frozen:
        name, weight = frozen.popitem()
        layer = name.removesuffix(".weight")
        if name not in adapter:
            up, down = (adapter[f"{layer}.{part}"].astype(np.float32) for part in ("up", "down"))
            weight = weight + (up * adapter[f"{layer}.scale"]) @ down
            if quantised:
                scale = np.abs(weight).max(axis=1) / _LARGEST_WEIGHT + np.float32(1e-12)
                weight = np.rint(weight / scale[:, None]).astype(np.int8)
                merged[f"{ENCODER}{layer}.scale"] = scale
            weight = np.ascontiguousarray(weight.T)
        merged[ENCODER + name] = weight
    return merged


class Session:
    def __init__(self, path: Path, supplied: Arrays) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # Sentences are too short to share among cores, so each core takes its own.
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(tensor) for tensor in supplied.values()]
        if supplied:
            options.add_external_initializers(list(supplied), values)
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]
        self._outputs = [each.name for each in self._session.get_outputs()]

    def __call__(self, inputs: Arrays) -> Arrays:
        outputs = self._session.run(None, {name: inputs[name] for name in self._inputs})
        return dict(zip(self._outputs, outputs, strict=True))
