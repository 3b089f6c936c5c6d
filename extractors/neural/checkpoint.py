"""The pretrained encoder's files, from a folder, the hub's cache or the hub."""

import hashlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from kg.errors import OntokeelError

WEIGHTS, TOKENIZER = "model.safetensors", "tokenizer.json"

Arrays = dict[str, NDArray[Any]]


def encoder_file(encoder: str, name: str) -> Path:
    """Where one of the encoder's files is. The hub is asked only for what is not cached."""
    if Path(encoder).is_dir():
        if not Path(encoder, name).is_file():
            raise OntokeelError(f"{encoder}: the encoder's folder has no {name}.")
        return Path(encoder, name)

    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(encoder, name)
        return Path(cached if isinstance(cached, str) else hf_hub_download(encoder, name))
    # The hub's client lets through the errors of whichever HTTP library it is built on.
    except Exception as error:
        raise OntokeelError(
            f"{encoder}: this encoder is neither a folder nor cached, and it could not be "
            f"downloaded ({type(error).__name__}). Copy its {WEIGHTS} and {TOKENIZER} from "
            "huggingface.co into a folder, and name that with --encoder FOLDER or ONTOKEEL_ENCODER."
        ) from error


def read_tensors(encoder: str, names: Iterable[str]) -> Arrays:
    """Checkpoints differ in what they put before a tensor's name, so its ending is matched."""
    path = encoder_file(encoder, WEIGHTS)
    tensors: Arrays = {}
    try:
        with safe_open(path, "numpy") as checkpoint:
            stored = checkpoint.keys()
            for name in names:
                key = min((key for key in stored if f".{key}".endswith(f".{name}")), default=name)
                tensors[name] = checkpoint.get_tensor(key).astype(np.float32, copy=False)
    except SafetensorError as error:
        raise OntokeelError(f"{path}: this is damaged, or another encoder ({error}).") from error
    return tensors


def digest(tensors: Mapping[str, NDArray[Any]]) -> str:
    total = hashlib.sha256()
    for name in sorted(tensors):
        total.update(tensors[name].data)
    return total.hexdigest()


def whole_digest(encoder: str) -> str:
    with encoder_file(encoder, WEIGHTS).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
