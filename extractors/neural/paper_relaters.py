"""The relation models of papers 000 and 001. They take and give what `TableRelater` does."""

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from extractors.neural.layers import BiLstm

_WIDTH = 96
_POSITION_WIDTH = 10
_REACH = 30


class BiLstmRelater(nn.Module):
    """Reads the sentence once for each pair, and for each stage with a model of its own."""

    def __init__(self, inputs: int, relations: int, two_stages: bool) -> None:
        super().__init__()
        stages = {"which": relations} | ({"related": 1} if two_stages else {})
        self.stages = nn.ModuleDict({name: _Reader(inputs, size) for name, size in stages.items()})

    def forward(
        self,
        states: Tensor,
        tags: Tensor,
        is_word: Tensor,
        spans: Tensor,
        is_mention: Tensor,
        parents: Tensor,
    ) -> dict[str, Tensor]:
        rows, heads, tails = pairs = _pairs(is_mention)
        place = torch.arange(states.shape[1], device=states.device)
        offsets = (place - spans[..., 1:2]).clamp(min=0) + (place - spans[..., :1]).clamp(max=0)
        offsets = offsets.clamp(-_REACH, _REACH) + _REACH
        given = states[rows], is_word[rows], offsets[rows, heads], offsets[rows, tails]
        scores = {
            name: _table(stage(*given), pairs, is_mention) for name, stage in self.stages.items()
        }
        return {
            name: table[..., 0] if name == "related" else table for name, table in scores.items()
        }


class _Reader(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.from_head = nn.Embedding(2 * _REACH + 1, _POSITION_WIDTH)
        self.from_tail = nn.Embedding(2 * _REACH + 1, _POSITION_WIDTH)
        self.lstm = BiLstm(inputs + 2 * _POSITION_WIDTH, _WIDTH)
        self.attend = nn.Linear(_WIDTH, 1)
        self.classify = nn.Linear(_WIDTH, outputs)

    def forward(self, words: Tensor, present: Tensor, head: Tensor, tail: Tensor) -> Tensor:
        read = self.lstm(
            torch.cat([words, self.from_head(head), self.from_tail(tail)], -1), present
        )
        attention = (self.attend(read.tanh()) + 1e4 * (present[..., None] - 1)).softmax(1)
        scores: Tensor = self.classify((attention * read).sum(1).tanh())
        return scores


class TreeRelater(nn.Module):
    """A bidirectional Tree-LSTM on the dependency path between two mentions' last words.

    That path is two branches that meet at a common ancestor. Upwards, each branch is a chain and
    the ancestor sums its two children. Downwards, a chain runs from the ancestor to each mention.
    """

    def __init__(self, inputs: int, tags: int, relations: int) -> None:
        super().__init__()
        self.tag = nn.Embedding(tags, 24)
        self.narrow = nn.Linear(inputs + 24, _WIDTH)
        self.up, self.down = _TreeCell(), _TreeCell()
        self.classify = nn.Sequential(
            nn.Linear(5 * _WIDTH, _WIDTH), nn.Tanh(), nn.Dropout(0.1), nn.Linear(_WIDTH, relations)
        )

    def forward(
        self,
        states: Tensor,
        tags: Tensor,
        is_word: Tensor,
        spans: Tensor,
        is_mention: Tensor,
        parents: Tensor,
    ) -> dict[str, Tensor]:
        words = self.narrow(torch.cat([states, self.tag(tags)], -1)).float()
        rows, heads, tails = pairs = _pairs(is_mention)
        trees, ends = parents.tolist(), spans[..., 1].tolist()
        paths = [
            _path(trees[row], ends[row][head], ends[row][tail])
            for row, head, tail in zip(*(each.tolist() for each in pairs), strict=True)
        ]
        one, other = zip(*paths, strict=True)
        sentences = words[rows]
        children = [
            self.up.along(sentences, [branch[:-1] for branch in side]) for side in (one, other)
        ]
        ancestor = self.up(words[rows, [branch[-1] for branch in one]], children)[0]
        leaves = [
            self.down.along(sentences, [branch[::-1] for branch in side])[0]
            for side in (one, other)
        ]
        firsts = [words[rows, spans[rows, end, 0]] for end in (heads, tails)]
        return {
            "which": _table(
                self.classify(torch.cat([ancestor, *leaves, *firsts], -1)), pairs, is_mention
            )
        }


class _TreeCell(nn.Module):
    """A child-sum Tree-LSTM cell: one forget gate for each child."""

    def __init__(self) -> None:
        super().__init__()
        self.gates = nn.Linear(2 * _WIDTH, 3 * _WIDTH)
        self.forget = nn.Linear(2 * _WIDTH, _WIDTH)

    def forward(self, word: Tensor, children: list[tuple[Tensor, Tensor]]) -> tuple[Tensor, Tensor]:
        summed = torch.stack([hidden for hidden, _ in children]).sum(0)
        take, give, news = self.gates(torch.cat([word, summed], -1)).float().chunk(3, -1)
        memory = take.sigmoid() * news.tanh()
        for hidden, kept in children:
            memory = memory + self.forget(torch.cat([word, hidden], -1)).sigmoid() * kept
        return give.sigmoid() * memory.tanh(), memory

    def along(self, sentences: Tensor, chains: list[list[int]]) -> tuple[Tensor, Tensor]:
        """The state at the end of each chain of words; zero for an empty one."""
        steps = pad_sequence([torch.tensor(c, dtype=torch.long) for c in chains], padding_value=-1)
        hidden = memory = sentences.new_zeros(len(chains), _WIDTH)
        for at in steps.to(sentences.device):
            state = self(sentences[range(len(chains)), at], [(hidden, memory)])
            hidden, memory = (
                torch.where(at[:, None] < 0, old, new)
                for old, new in zip((hidden, memory), state, strict=True)
            )
        return hidden, memory


def _path(parents: list[int], one: int, other: int) -> tuple[list[int], list[int]]:
    """From each word up to their common ancestor, or to its root if they lie in two trees."""
    ways = [[one], [other]]
    for way in ways:
        while parents[way[-1]] not in way:
            way.append(parents[way[-1]])
    shared = next((word for word in ways[0] if word in ways[1]), None)
    if shared is None:
        return ways[0], ways[1]
    return ways[0][: ways[0].index(shared) + 1], ways[1][: ways[1].index(shared) + 1]


def _pairs(is_mention: Tensor) -> tuple[Tensor, ...]:
    others = 1 - torch.eye(is_mention.shape[1], device=is_mention.device)
    return (is_mention[:, :, None] * is_mention[:, None] * others).nonzero(as_tuple=True)


def _table(scores: Tensor, pairs: tuple[Tensor, ...], is_mention: Tensor) -> Tensor:
    shape = (*is_mention.shape, is_mention.shape[1], scores.shape[-1])
    return scores.float().new_zeros(shape).index_put(pairs, scores.float())
