"""The trainable network, and its loss."""

import torch
from torch import Tensor, nn

from extractors.neural.batches import Batch
from extractors.neural.relater import Relater
from extractors.neural.tagger import Tagger, crf_loss


class Network(nn.Module):
    def __init__(self, encoder: str, classes: int, relations: int) -> None:
        super().__init__()
        self.tagger = Tagger(encoder, classes)
        self.relater = Relater(self.tagger.width, classes, relations)

    def forward(self, batch: Batch) -> Tensor:
        """The loss per text: of the tags, and of both relation stages on the gold mentions."""
        states, emissions, transitions = self.tagger(
            batch.pieces, batch.cases, batch.firsts, batch.is_piece
        )
        loss = crf_loss(emissions, transitions, batch.tags, batch.is_word.bool())
        if (rows := batch.allowed.flatten(1).any(1)).any():
            related, which = self.relater(
                states[rows],
                batch.tags[rows],
                batch.is_word[rows],
                batch.spans[rows],
                batch.is_mention[rows],
            )
            loss = loss + _relation_loss(related, which, batch.allowed[rows], batch.links[rows])
        return loss / len(batch.pieces)


def _relation_loss(related: Tensor, which: Tensor, allowed: Tensor, links: Tensor) -> Tensor:
    possible, linked = allowed.any(-1), links.any(-1)
    stage_one = nn.functional.binary_cross_entropy_with_logits(
        related[possible], linked[possible].float(), reduction="sum"
    )
    shares = which[linked].masked_fill(~allowed[linked], -torch.inf).log_softmax(-1)
    return stage_one - shares[links[linked]].sum()
