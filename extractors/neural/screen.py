"""A network of 100,000 weights that tells the sentences in which the large one finds no relation.

Most of a manual states none. The screen reads the encoder's own word-piece embeddings, so it knows
more words than it was trained on. `corpora/train_screen.py` has the same network in torch.
"""

from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from extractors.neural.card import SCREEN
from extractors.neural.checkpoint import Arrays, read_tensors
from extractors.neural.sessions import damage_reported, one_core_each
from extractors.neural.tokens import WINDOW_PIECES, tokenizer_of

EMBEDDINGS = "embeddings.word_embeddings.weight"
WINDOW = 5
_LEAST_CHANCE = 0.01


def screen_input(text: str, tokenizer: Tokenizer) -> tuple[list[int], list[bool]]:
    """The pieces, and which of them are in capitals."""
    encoding = tokenizer.encode(text, add_special_tokens=False)
    return encoding.ids, [text[start:end].isupper() for start, end in encoding.offsets]


class Screen:
    def __init__(self, folder: Path, encoder: str) -> None:
        with damage_reported(folder):
            weights: Arrays = {
                k: v.astype(np.float32) for k, v in load_file(folder / SCREEN).items()
            }
        embeddings = read_tensors(encoder, [EMBEDDINGS])[EMBEDDINGS]
        with one_core_each():
            self._pieces = embeddings @ weights["piece.weight"].T + weights["piece.bias"]
        self._context = weights["context.weight"].reshape(len(weights["context.bias"]), -1).T
        self._weights, self._tokenizer = weights, tokenizer_of(encoder)

    def passes(self, text: str) -> bool:
        pieces, capitals = screen_input(text, self._tokenizer)
        if not 0 < len(pieces) <= WINDOW_PIECES:
            return True
        weights, margin = self._weights, WINDOW // 2
        padded = np.zeros((len(pieces) + 2 * margin, self._pieces.shape[1]), np.float32)
        states = padded[margin:-margin]
        states += _relu(self._pieces[pieces] + np.outer(capitals, weights["capital"]))
        around = sliding_window_view(padded, WINDOW, axis=0).reshape(len(pieces), -1)
        states = states + _relu(around @ self._context + weights["context.bias"])
        pooled = np.concatenate([states.max(axis=0), np.log1p(states.sum(axis=0))])
        hidden = _relu(weights["hidden.weight"] @ pooled + weights["hidden.bias"])
        odds = float((weights["verdict.weight"] @ hidden + weights["verdict.bias"])[0])
        return bool(odds >= np.log(_LEAST_CHANCE / (1 - _LEAST_CHANCE)))


def _relu(values: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.maximum(values, 0)
