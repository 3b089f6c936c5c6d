"""The network's first half: the states of words, the sentence's role, and the mentions."""

import torch
from torch import Tensor, nn

from extractors.labelled import MODALITIES
from extractors.neural.card import Card
from extractors.neural.encoders import Embeddings, Pretrained
from extractors.neural.layers import BiLstm, ClassVectors, pick
from extractors.neural.lexicon import Lexicon
from extractors.neural.tags import Scheme, scheme_of
from extractors.neural.tokens import WINDOW_PIECES

_WIDTH = 192


class Tagger(nn.Module):
    def __init__(self, card: Card, lexicon: Lexicon, lineage: Tensor) -> None:
        super().__init__()
        recipe, features = card.recipe, lexicon.sizes(card.recipe)
        self.encoder = (
            Pretrained(recipe.encoder, features)
            if recipe.encoder
            else Embeddings(lexicon, features)
        )
        classifier = _Pooled if recipe.is_compiled else _Rcnn
        self.roles = classifier(self.encoder.width, len(card.roles)) if recipe.gate else None
        layers = {"bilstm": BiLstm, "transformer": _Transformer}.get(recipe.layers)
        self.layers = layers(self.encoder.width, _WIDTH) if layers else None
        width = _WIDTH if layers else self.encoder.width
        self.head = (
            _Spans(width, lineage, recipe.widest_span)
            if recipe.tags == "spans"
            else _Crf(width, scheme_of(recipe.tags, len(card.classes)))
        )
        self.modality = nn.Linear(width, len(MODALITIES)) if card.modal_classes else None
        # Paper 000's relation models are a pipeline's second step, and start from embeddings.
        self._shares_layers = recipe.relater != "bilstm"
        self.width = width if self._shares_layers else self.encoder.width

    def forward(
        self,
        pieces: Tensor,
        features: Tensor,
        places: Tensor,
        is_piece: Tensor | None = None,
    ) -> dict[str, Tensor]:
        states, firsts = self.encoder(pieces, features, is_piece), places[..., 0]
        embedded = words = (pick(states, firsts) + pick(states, places[..., 1])) / 2
        found = {}
        if self.roles:
            found["roles"] = self.roles(words, firsts > 0).float()
        if self.layers:
            words = self.layers(words, firsts > 0)
        if self.modality:
            found["modalities"] = self.modality(words).float()
        return {"states": words if self._shares_layers else embedded, **self.head(words), **found}


class _Crf(nn.Module):
    forbidden: Tensor

    def __init__(self, width: int, scheme: Scheme) -> None:
        super().__init__()
        self.emit = nn.Linear(width, scheme.size)
        self.steps = nn.Parameter(torch.zeros(scheme.size, scheme.size))
        self.register_buffer(
            "forbidden", torch.from_numpy(scheme.forbidden_steps()), persistent=False
        )

    def forward(self, words: Tensor) -> dict[str, Tensor]:
        transitions = self.steps.masked_fill(self.forbidden, -1e4)
        return {"scores": self.emit(words).float(), "transitions": transitions}


class _Spans(nn.Module):
    """Scores every span by its first word and its width, so that mentions can nest."""

    def __init__(self, width: int, lineage: Tensor, widest: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout(0.1)
        self.parts = nn.Linear(width, 3 * _WIDTH)
        self.widths = nn.Parameter(torch.zeros(widest, _WIDTH))
        self.classes = ClassVectors(lineage, _WIDTH)
        self.none = nn.Linear(_WIDTH, 1)
        nn.init.constant_(self.none.bias, 4.0)

    def forward(self, words: Tensor) -> dict[str, Tensor]:
        parts = self.parts(self.dropout(words))
        first, last, inner = (parts[..., n * _WIDTH : (n + 1) * _WIDTH] for n in range(3))
        widths = torch.arange(len(self.widths), device=words.device)
        starts = torch.arange(words.shape[1], device=words.device)
        ends = torch.minimum(starts[:, None] + widths, starts[-1])
        mean = inner[:, ends].cumsum(2) / (widths[:, None] + 1)
        first, last = first[:, :, None], last[:, ends]
        spans = nn.functional.gelu(first + last + first * last + mean + self.widths)
        return {"scores": torch.cat([spans @ self.classes().T, self.none(spans)], -1).float()}


class _Transformer(nn.Module):
    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.widen = nn.Linear(inputs, width)
        layer = nn.TransformerEncoderLayer(width, 4, 2 * width, batch_first=True, norm_first=True)
        self.layers = nn.TransformerEncoder(
            layer, 2, nn.LayerNorm(width), enable_nested_tensor=False
        )
        angles = torch.arange(WINDOW_PIECES)[:, None] / 100 ** torch.linspace(0, 1, width // 2)
        self.register_buffer(
            "positions", torch.cat([angles.sin(), angles.cos()], 1), persistent=False
        )

    def forward(self, words: Tensor, present: Tensor) -> Tensor:
        placed = self.widen(words) + self.get_buffer("positions")[: words.shape[1]]
        states: Tensor = self.layers(placed, src_key_padding_mask=~present)
        return states


class _Pooled(nn.Module):
    """A sentence classifier on the mean and the maximum of the words' states."""

    def __init__(self, inputs: int, roles: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout(0.1)
        self.classify = nn.Linear(2 * inputs, roles)

    def forward(self, words: Tensor, present: Tensor) -> Tensor:
        mean = (words * present[..., None]).sum(1) / present.sum(1, keepdim=True)
        peak = words.masked_fill(~present[..., None], -1e4).amax(1)
        scores: Tensor = self.classify(self.dropout(torch.cat([mean, peak], -1)))
        return scores


class _Rcnn(nn.Module):
    """Paper 001's sentence classifier: each word with its two contexts, max-pooled."""

    def __init__(self, inputs: int, roles: int) -> None:
        super().__init__()
        self.contexts = BiLstm(inputs, _WIDTH)
        self.mix = nn.Linear(inputs + _WIDTH, _WIDTH)
        self.classify = nn.Linear(_WIDTH, roles)

    def forward(self, words: Tensor, present: Tensor) -> Tensor:
        mixed = self.mix(torch.cat([words, self.contexts(words, present)], -1)).tanh()
        scores: Tensor = self.classify(mixed.masked_fill(~present[..., None], -1).amax(1))
        return scores
