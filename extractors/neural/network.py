"""The trainable network that a card describes, and its loss."""

from collections.abc import Mapping
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from extractors.neural.batches import Batch
from extractors.neural.card import TORCH_WEIGHTS, Card
from extractors.neural.checkpoint import Arrays
from extractors.neural.lexicon import Lexicon
from extractors.neural.paper_relaters import BiLstmRelater, TreeRelater
from extractors.neural.relater import TableRelater
from extractors.neural.sessions import damage_reported
from extractors.neural.tagger import Tagger
from extractors.neural.tags import scheme_of


class Network(nn.Module):
    def __init__(self, card: Card, lexicon: Lexicon) -> None:
        super().__init__()
        self.card = card
        self.recipe = recipe = card.recipe
        lineage, relations = _lineage(card), max(len(card.relations), 1)
        tags = scheme_of(recipe.tags, len(card.classes)).size
        self.tagger = Tagger(card, lexicon, lineage)
        self.relater: nn.Module
        if recipe.relater == "table":
            self.relater = TableRelater(self.tagger.width, tags, lineage, relations)
        elif recipe.relater == "tree":
            self.relater = TreeRelater(self.tagger.width, tags, relations)
        else:
            self.relater = BiLstmRelater(self.tagger.width, relations, recipe.two_stages)

    def forward(self, batch: Batch) -> Tensor:
        """The loss per text: of the role, the mentions, and the relations of the gold mentions."""
        found = self.tagger(batch.pieces, batch.features, batch.places, batch.is_piece)
        if self.recipe.tags == "spans":
            loss = _span_loss(found["scores"], batch)
        else:
            loss = _crf_loss(
                found["scores"], found["transitions"], batch.tags, batch.is_word.bool()
            )
        if self.recipe.gate:
            loss = loss + _class_loss(found["roles"], batch.roles)
        if "modalities" in found:
            loss = loss + _class_loss(found["modalities"].flatten(0, 1), batch.modalities.flatten())
        if (rows := batch.allowed.flatten(1).any(1)).any():
            given = (
                found["states"],
                batch.tags,
                batch.is_word,
                batch.spans,
                batch.is_mention,
                batch.parents,
            )
            pairs = self.relater(*(part[rows] for part in given))
            loss = loss + self._relation_loss(pairs, batch.allowed[rows], batch.links[rows])
        return loss / len(batch.pieces)

    def trained(self) -> dict[str, Tensor]:
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}

    def save(self, folder: Path) -> None:
        save_file(
            {name: weight.detach().cpu() for name, weight in self.trained().items()},
            folder / TORCH_WEIGHTS,
        )

    def load(self, folder: Path) -> "Network":
        with damage_reported(folder):
            weights = load_file(folder / TORCH_WEIGHTS)
            for name, weight in self.trained().items():
                if weights[name].shape != weight.shape:
                    raise KeyError(name)
        self.load_state_dict(weights, strict=False)
        return self.eval()

    def tag(self, inputs: Arrays) -> Arrays:
        return self._run(self.tagger, inputs)

    def relate(self, inputs: Arrays) -> Arrays:
        return self._run(self.relater, inputs)

    def _run(self, half: nn.Module, inputs: Arrays) -> Arrays:
        device = next(self.parameters()).device
        is_halved = any(weight.dtype == torch.bfloat16 for weight in self.tagger.parameters())
        with torch.no_grad(), torch.autocast(device.type, torch.bfloat16, enabled=is_halved):
            outputs = half(
                **{name: torch.tensor(array, device=device) for name, array in inputs.items()}
            )
        return {name: tensor.float().cpu().numpy() for name, tensor in outputs.items()}

    def _relation_loss(self, pairs: Mapping[str, Tensor], allowed: Tensor, links: Tensor) -> Tensor:
        possible, linked = allowed.any(-1), links.any(-1)
        which = pairs["which"].masked_fill(~allowed, -torch.inf)
        if not self.recipe.two_stages:
            shares = nn.functional.pad(which[possible], (0, 1)).log_softmax(-1)
            return -shares[torch.cat([links, ~linked[..., None]], -1)[possible]].sum()
        stage_one = nn.functional.binary_cross_entropy_with_logits(
            pairs["related"][possible], linked[possible].float(), reduction="sum"
        )
        return stage_one - which[linked].log_softmax(-1)[links[linked]].sum()


def _lineage(card: Card) -> Tensor:
    """For each class, which classes it is or lies under."""
    lines = [line if card.recipe.hierarchy else line[:1] for line in card.classes.values()]
    known = sorted({iri for line in lines for iri in line})
    return torch.tensor([[float(iri in line) for iri in known] for line in lines])


def _class_loss(scores: Tensor, classes: Tensor) -> Tensor:
    """Classes count from 1, and 0 is unknown. Smoothing leaves room for the context to weigh in."""
    loss = nn.functional.cross_entropy(
        scores, classes - 1, ignore_index=-1, reduction="sum", label_smoothing=0.05
    )
    return 2 * loss


def _crf_loss(emissions: Tensor, transitions: Tensor, tags: Tensor, present: Tensor) -> Tensor:
    previous = nn.functional.pad(tags[:, :-1], (1, 0))
    gold = emissions.gather(2, tags[..., None])[..., 0] + transitions[previous, tags]
    paths = transitions[0] + emissions[:, 0]
    for emission, is_word in zip(emissions.unbind(1)[1:], present.unbind(1)[1:], strict=True):
        longer = (paths[..., None] + transitions).logsumexp(1) + emission
        paths = torch.where(is_word[:, None], longer, paths)
    return paths.logsumexp(1).sum() - (gold * present).sum()


def _span_loss(scores: Tensor, batch: Batch) -> Tensor:
    _, length, widest, classes = scores.shape
    gold = scores.new_full(scores.shape[:3], classes - 1, dtype=torch.long)
    first, last, kind = batch.spans.unbind(-1)
    rows, mentions = (batch.is_mention * (last - first < widest)).nonzero(as_tuple=True)
    gold[rows, first[rows, mentions], (last - first)[rows, mentions]] = kind[rows, mentions]
    ends = torch.arange(length)[:, None] + torch.arange(widest)
    fits = ends.to(scores.device) < batch.is_word.sum(1)[:, None, None]
    return nn.functional.cross_entropy(scores[fits], gold[fits], reduction="sum")
