"""Tuning an encoder so that it tells each problem's own finding from the others of a batch."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, normalize
from torch.nn.utils.rnn import pad_sequence

from extractors.neural.card import ADAPTER
from extractors.neural.compiling import export, part_with_adapter
from extractors.neural.encoders import Pretrained
from extractors.neural.fitting import Optimiser, placed
from extractors.neural.sessions import encoder_digest
from extractors.reuse.bags import best, counted, numbered, tfidf
from extractors.reuse.embedding import EMBEDDER, TUNED_ON, EmbedderCard, Pieces, key_of
from extractors.reuse.words import stems_of

_BATCH = 32
_RIVALS = 100
"""Each problem brings one of this many findings that are most like its own into its batch."""
_SHARPNESS, _PIECE_SHARPNESS = 25, 40
_PIECE_WIDTH = 128
_LEARNING_RATE = 2e-3
_AT_ONCE = 16


class _Network(nn.Module):
    def __init__(self, encoder: str) -> None:
        super().__init__()
        self.encoder = Pretrained(encoder, {})
        self.narrow = nn.Linear(self.encoder.width, _PIECE_WIDTH, bias=False)
        nn.init.orthogonal_(self.narrow.weight)

    def forward(self, pieces: Tensor, present: Tensor | None = None) -> dict[str, Tensor]:
        states = self.encoder(pieces, pieces, present)
        states = states if present is None else states * present[..., None]
        return {"vectors": normalize(states.float().sum(1)), "states": self.narrow(states).float()}

    def of(self, texts: Sequence[list[int]], device: torch.device) -> tuple[Tensor, list[Tensor]]:
        """In groups of like length, since padding costs as much as text."""
        order = torch.tensor([len(text) for text in texts]).argsort()
        vectors, states = list[Tensor](), list[Tensor]()
        for group in order.split(_AT_ONCE):
            rows = [torch.tensor(texts[index]) for index in group]
            pieces = pad_sequence(rows, batch_first=True, padding_value=-1).to(device)
            found = self(pieces.clamp(min=0), pieces >= 0)
            vectors.append(found["vectors"])
            states += (own[: len(row)] for own, row in zip(found["states"], rows, strict=True))
        return torch.cat(vectors)[order.argsort()], [states[at] for at in order.argsort()]


def tune_embedder(
    pairs: Sequence[tuple[str, str]],
    encoder: str,
    out: Path,
    epochs: int,
    progress: Callable[[str, float], None],
) -> None:
    """`pairs` are problems, each with a finding."""
    torch.manual_seed(0)
    network, pieces = _Network(encoder), Pieces(encoder)
    device, in_bfloat16 = placed(network, is_pretrained=True)
    optimiser = Optimiser((w for w in network.parameters() if w.requires_grad), _LEARNING_RATE)
    examples = [(pieces(problem), pieces(finding)) for problem, finding in pairs]
    batches = list(_batches([finding for _, finding in pairs], epochs))
    for step, (batch, rivals) in enumerate(batches):
        done = (step + 0.5) / len(batches)
        with torch.autocast(device.type, torch.bfloat16, enabled=in_bfloat16):
            problems = network.of([examples[at][0] for at in batch], device)
            findings = network.of([examples[at][1] for at in (*batch, *rivals)], device)
        loss = _loss(_SHARPNESS * problems[0] @ findings[0].T)
        loss += _loss(_PIECE_SHARPNESS * _coverage(problems[1], findings[1]))
        optimiser.descend(loss, done)
        progress(f"loss {loss.item():5.2f}", done)

    network.eval().float().cpu()
    out.mkdir(parents=True, exist_ok=True)
    supplied = part_with_adapter(network, out, quantised=True)
    example = torch.zeros(1, 9, dtype=torch.long)
    export(network, {"pieces": (example, torch.export.Dim("pieces"))}, supplied, out / EMBEDDER)
    digest = encoder_digest(out, encoder)
    own = hashlib.sha256((out / ADAPTER).read_bytes()).hexdigest()
    EmbedderCard(encoder, digest, network.encoder.width, len(pairs), epochs, own).write(out)
    np.save(out / TUNED_ON, [key_of(problem) for problem, _ in pairs])


def _coverage(problems: Sequence[Tensor], findings: Sequence[Tensor]) -> Tensor:
    """`extractors.reuse.embedding.coverage`, for every pair."""
    pieces = torch.cat([each / each.norm(dim=1).sum() for each in findings])
    sizes = torch.tensor([len(each) for each in findings])
    owners = torch.eye(len(findings)).repeat_interleave(sizes, 0).to(pieces.device)
    return torch.stack([(pieces @ normalize(each).T).max(1).values for each in problems]) @ owners


def _loss(scores: Tensor) -> Tensor:
    own = torch.arange(len(scores), device=scores.device)
    return cross_entropy(scores, own) + 0.5 * cross_entropy(scores.T[: len(scores)], own)


def _batches(findings: Sequence[str], epochs: int) -> Iterator[tuple[list[int], list[int]]]:
    stems, random = list(map(stems_of, findings)), Random(0)
    counts = counted(stems, numbered(stems))
    weights = tfidf(counts, np.log(len(stems) / counts.sign().sum(0)))
    for _ in range(epochs):
        order = random.sample(range(len(findings)), len(findings))
        for batch in (order[at : at + _BATCH] for at in range(0, len(order), _BATCH)):
            alike = (weights[batch] @ weights.T).toarray()
            rivals = {int(random.choice(best(row, _RIVALS))) for row in alike}
            yield batch, sorted(rivals - set(batch))
