"""The network's second half: is a pair of mentions related, and if so, how?"""

import torch
from torch import Tensor, nn

from extractors.neural.layers import ClassVectors, pick

_WIDTH = 128
_HEADS = 4
_REACH = 12
"""Distances in words or mentions beyond this are all alike."""


class TableRelater(nn.Module):
    """Scores all ordered pairs of a text's mentions at once.

    Stage one says whether a pair is related at all, so that stage two, which names the relation,
    is not drowned by the many pairs that are not.
    """

    def __init__(self, encoder_width: int, tags: int, lineage: Tensor, relations: int) -> None:
        super().__init__()
        self.narrow = nn.Linear(encoder_width, _WIDTH)
        self.tag = nn.Embedding(tags, _WIDTH)
        self.kinds = ClassVectors(lineage, 2 * _WIDTH)
        self.nearby = nn.Conv1d(_WIDTH, _WIDTH, 5, padding=2)
        self.word_norm = nn.LayerNorm(_WIDTH)
        self.ends = nn.Linear(2 * encoder_width, 2 * _WIDTH)
        self.ends_in_context = nn.Linear(2 * _WIDTH, 2 * _WIDTH)
        self.product = nn.Linear(_WIDTH, _WIDTH)
        self.distance = nn.Embedding(2 * _REACH + 1, _WIDTH)
        self.reading = _Reading()
        self.triangles = nn.ModuleList(_Triangles() for _ in range(2))
        self.pair_norm = nn.LayerNorm(_WIDTH)
        self.related = nn.Linear(_WIDTH, 1)
        self.which = nn.Linear(_WIDTH, relations)
        self.dropout = nn.Dropout(0.1)
        nn.init.normal_(self.tag.weight, std=0.3)
        nn.init.normal_(self.distance.weight, std=0.3)

    def forward(
        self,
        states: Tensor,
        tags: Tensor,
        is_word: Tensor,
        spans: Tensor,
        is_mention: Tensor,
        parents: Tensor | None = None,
    ) -> dict[str, Tensor]:
        """`spans` holds each mention's first word, last word and class."""
        states = self.dropout(states)
        words = (self.narrow(states) + self.tag(tags)) * is_word[..., None]
        nearby = self.nearby(words.transpose(1, 2)).transpose(1, 2)
        words = self.word_norm(words + nn.functional.gelu(nearby))

        first, last = spans[..., 0], spans[..., 1]
        ends = self.ends(torch.cat([pick(states, first), pick(states, last)], -1))
        ends = ends + self.ends_in_context(torch.cat([pick(words, first), pick(words, last)], -1))
        ends = ends + self.kinds()[spans[..., 2]]
        head, tail = ends[:, :, None, :_WIDTH], ends[:, None, :, _WIDTH:]
        order = torch.arange(spans.shape[1], device=spans.device)
        pairs = head + tail + self.product(head * tail)
        pairs = pairs + self.distance(_bucket(order[None, :] - order[:, None]))

        pairs = pairs + self.reading(pairs, words, is_word, first, last)
        for triangles in self.triangles:
            pairs = pairs + triangles(pairs, is_mention)
        pairs = self.pair_norm(pairs)
        return {"related": self.related(pairs)[..., 0].float(), "which": self.which(pairs).float()}


class _Reading(nn.Module):
    """Each pair attends to the words, knowing where they stand from its head and its tail."""

    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(_WIDTH)
        self.query, self.key, self.value, self.out = (nn.Linear(_WIDTH, _WIDTH) for _ in range(4))
        self.from_head = nn.Embedding(2 * _REACH + 1, _HEADS)
        self.from_tail = nn.Embedding(2 * _REACH + 1, _HEADS)
        # Half of the heads start by looking between the two mentions, where cue words mostly are.
        self.between = nn.Parameter(torch.tensor([4.0, 4.0, 0.0, 0.0]))

    def forward(
        self, pairs: Tensor, words: Tensor, is_word: Tensor, first: Tensor, last: Tensor
    ) -> Tensor:
        place = torch.arange(words.shape[1], device=words.device)
        offset = (place - last[..., None]).clamp(min=0) + (place - first[..., None]).clamp(max=0)
        between = offset[:, :, None] * offset[:, None, :] < 0
        bias = (
            self.from_head(_bucket(offset))[:, :, None]
            + self.from_tail(_bucket(offset))[:, None, :]
            + between[..., None] * self.between
            + (is_word[:, None, None, :, None] - 1) * 1e4
        )
        query, key, value = (
            layer(source).unflatten(-1, (_HEADS, -1)).transpose(1, 2)
            for layer, source in [
                (self.query, self.norm(pairs).flatten(1, 2)),
                (self.key, words),
                (self.value, words),
            ]
        )
        scores = query @ key.transpose(2, 3) * (_WIDTH // _HEADS) ** -0.5
        attention = (scores + bias.flatten(1, 2).permute(0, 3, 1, 2)).softmax(-1)
        read: Tensor = self.out((attention @ value).transpose(1, 2).flatten(2))
        return read.reshape(pairs.shape)


class _Triangles(nn.Module):
    """Informs the pair (a, c) by all pairs (a, b) and (b, c), and by (c, a).

    This is how a relation spreads over the members of a list, or from a short form to its name.
    """

    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(_WIDTH)
        self.sides = nn.Linear(_WIDTH, _WIDTH)
        self.mix = nn.Linear(2 * _WIDTH + _WIDTH // 2, _WIDTH)
        self.out = nn.Linear(_WIDTH, _WIDTH)

    def forward(self, pairs: Tensor, is_mention: Tensor) -> Tensor:
        pairs = self.norm(pairs)
        sides = self.sides(pairs).relu().permute(0, 3, 1, 2)
        left, right = sides[:, : _WIDTH // 2], sides[:, _WIDTH // 2 :]
        through = ((left * is_mention[:, None, None, :]) @ right + 1).log().permute(0, 2, 3, 1)
        mixed = self.mix(torch.cat([pairs, pairs.transpose(1, 2), through], -1))
        result: Tensor = self.out(nn.functional.gelu(mixed))
        return result


def _bucket(distance: Tensor) -> Tensor:
    return distance.clamp(-_REACH, _REACH) + _REACH
