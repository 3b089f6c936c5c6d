"""The network's first half: a pretrained encoder with a small adapter, under a CRF."""

import torch
from torch import Tensor, nn
from transformers import AutoModel

from extractors.neural.tags import forbidden_steps, tag_count
from extractors.neural.tokens import CASES

RANK = 16


class Adapted(nn.Module):
    """A frozen linear layer plus a trained low-rank change to it (LoRA)."""

    def __init__(self, frozen: nn.Linear) -> None:
        super().__init__()
        self.weight = frozen.weight
        self.bias = frozen.bias.requires_grad_()
        self.down = nn.Parameter(torch.randn(RANK, frozen.in_features) * frozen.in_features**-0.5)
        self.up = nn.Parameter(torch.zeros(frozen.out_features, RANK))

    def forward(self, states: Tensor) -> Tensor:
        rows = states.flatten(0, -2)
        frozen = nn.functional.linear(rows, self.weight, self.bias)
        adapted = torch.addmm(frozen, rows @ self.down.T, self.up.T)
        return adapted.view(*states.shape[:-1], -1)


class Tagger(nn.Module):
    """Gives each word its state, and the CRF's score for each tag."""

    forbidden: Tensor

    def __init__(self, encoder: str, classes: int) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(
            encoder,
            add_pooling_layer=False,
            attention_probs_dropout_prob=0.0,
            # On sentences, the fused kernel's backward pass takes a third of all training time.
            attn_implementation="eager",
            dtype=torch.float32,
        ).requires_grad_(False)
        for name, module in list(self.encoder.named_modules()):
            if isinstance(module, nn.Linear):
                self.encoder.set_submodule(name, Adapted(module))
            elif isinstance(module, nn.LayerNorm):
                module.requires_grad_()
        self.width: int = self.encoder.config.hidden_size
        self.case = nn.Embedding(CASES, self.encoder.get_input_embeddings().embedding_dim)
        nn.init.zeros_(self.case.weight)
        self.emit = nn.Linear(self.width, tag_count(classes))
        self.steps = nn.Parameter(torch.zeros(tag_count(classes), tag_count(classes)))
        self.register_buffer("forbidden", torch.from_numpy(forbidden_steps(classes)))

    def forward(
        self, pieces: Tensor, cases: Tensor, firsts: Tensor, present: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        embedded = self.encoder.get_input_embeddings()(pieces) + 0.1 * self.case(cases)
        states = self.encoder(inputs_embeds=embedded, attention_mask=present).last_hidden_state
        words = pick(states, firsts)
        return words, self.emit(words).float(), self.steps.masked_fill(self.forbidden, -1e4)


def pick(states: Tensor, positions: Tensor) -> Tensor:
    """For each text of a batch, its states at the given positions."""
    return states.gather(1, positions[..., None].expand(-1, -1, states.shape[-1]))


def crf_loss(emissions: Tensor, transitions: Tensor, tags: Tensor, present: Tensor) -> Tensor:
    """The negative log-likelihood of the gold tags, summed over a batch."""
    previous = nn.functional.pad(tags[:, :-1], (1, 0))
    gold = emissions.gather(2, tags[..., None])[..., 0] + transitions[previous, tags]
    paths = transitions[0] + emissions[:, 0]
    for emission, is_word in zip(emissions.unbind(1)[1:], present.unbind(1)[1:], strict=True):
        longer = (paths[..., None] + transitions).logsumexp(1) + emission
        paths = torch.where(is_word[:, None], longer, paths)
    return paths.logsumexp(1).sum() - (gold * present).sum()
