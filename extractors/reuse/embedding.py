"""Texts as vectors, in which a problem lies near its finding. No torch is needed."""

import hashlib
import json
from collections.abc import Callable, Container, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from extractors.neural.card import CARD
from extractors.neural.sessions import Session, adapted_session, cores, threads
from extractors.neural.tokens import tokenizer_of

BUNDLED = Path(__file__).with_name("models")
EMBEDDER, TUNED_ON = "embedder.onnx", "tuned-on.npy"
_OPENING, _CLOSING = 48, 208
"""A longer text is read by this many pieces from its two ends. Its outcome is told last."""

_MOST_STATES = 5000

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class EmbedderCard:
    encoder: str
    encoder_digest: str
    width: int
    pairs: int
    epochs: int
    adapter_digest: str
    format: int = 1

    def write(self, folder: Path) -> None:
        (folder / CARD).write_text(json.dumps(asdict(self), indent=2) + "\n", encoding="utf-8")


class Pieces:
    def __init__(self, encoder: str) -> None:
        self._tokenizer = tokenizer_of(encoder)

    def __call__(self, text: str) -> list[int]:
        pieces: list[int] = self._tokenizer.encode(text.encode(errors="replace").decode()).ids
        return pieces[:_OPENING] + pieces[_OPENING:][-_CLOSING:]


class Vectors:
    """Gives texts their vectors, and remembers them. The first new text loads the encoder."""

    def __init__(self, folder: Path = BUNDLED, encoder: str | None = None) -> None:
        self._folder = folder
        self.card = EmbedderCard(**json.loads((folder / CARD).read_bytes()))
        self._encoder = encoder or self.card.encoder
        self.known: dict[int, Floats] = {}
        """By `key_of` their texts."""
        self._states: dict[int, NDArray[np.float16]] = {}
        self.progress: Callable[[float], None] = lambda share: None

    def __call__(self, texts: Sequence[str]) -> Floats:
        self._embed(texts, self.known)
        vectors = [self.known[key_of(text)] for text in texts]
        return np.array(vectors, np.float32).reshape(-1, self.card.width)

    def states(self, texts: Sequence[str]) -> list[Floats]:
        """For each text, a short vector for each of its pieces."""
        if len(self._states) > _MOST_STATES:
            self._states.clear()
        self._embed(texts, self._states)
        return [self._states[key_of(text)].astype(np.float32) for text in texts]

    def load(self) -> None:
        """For a run that should fail before its work if the encoder cannot be had."""
        self._loaded  # noqa: B018

    def was_tuned_on(self, problem: str) -> bool:
        return key_of(problem) in self._tuned_on

    @cached_property
    def _tuned_on(self) -> set[int]:
        return set(np.load(self._folder / TUNED_ON).tolist())

    def _embed(self, texts: Sequence[str], have: Container[int]) -> None:
        """One text a call, so that its neighbours do not sway its vector."""
        new = {key: text for text in texts if (key := key_of(text)) not in have}
        if not new:
            return
        pieces, session = self._loaded
        with threads(cores()) as pool:
            outputs = pool.map(lambda t: session({"pieces": np.array([pieces(t)])}), new.values())
            for count, (key, output) in enumerate(zip(new, outputs, strict=True), 1):
                self.known[key] = output["vectors"][0].copy()
                if have is self._states:
                    self._states[key] = output["states"][0].astype(np.float16)
                self.progress(count / len(new))

    @cached_property
    def _loaded(self) -> tuple[Pieces, Session]:
        graph, digest = self._folder / EMBEDDER, self.card.encoder_digest
        return Pieces(self._encoder), adapted_session(graph, self._encoder, digest, quantised=True)


def coverage(problem: Floats, finding: Floats) -> float:
    """How near each of a finding's pieces is to one of the problem's. Longer states weigh more."""
    nearest = (finding @ problem.T / np.linalg.norm(problem, axis=1)).max(1)
    return float(nearest.sum() / np.linalg.norm(finding, axis=1).sum())


def key_of(text: str) -> int:
    digest = hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)
