"""What gives each word piece its state: a pretrained encoder, or learnt embeddings."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn
from transformers import AutoModel, logging

from extractors.neural.lexicon import Lexicon, split
from kg.errors import OntokeelError

RANK = 16
_WORD_WIDTH = 50
_FEATURE_WIDTHS = {"pos": 20, "dictionary": 30, "frequency": 10, "words": 50}


class Adapted(nn.Module):
    """A frozen linear layer plus a trained low-rank change to it (LoRA)."""

    def __init__(self, frozen: nn.Linear) -> None:
        super().__init__()
        self.weight = frozen.weight
        self.bias = (
            nn.Parameter(torch.zeros(frozen.out_features)) if frozen.bias is None else frozen.bias
        )
        self.bias.requires_grad_()
        self.down = nn.Parameter(torch.randn(RANK, frozen.in_features) * frozen.in_features**-0.5)
        self.up = nn.Parameter(torch.zeros(frozen.out_features, RANK))

    def forward(self, states: Tensor) -> Tensor:
        rows = states.flatten(0, -2)
        frozen = nn.functional.linear(rows, self.weight, self.bias)
        adapted = torch.addmm(frozen, rows @ self.down.T, self.up.T)
        return adapted.view(*states.shape[:-1], -1)


class Pretrained(nn.Module):
    """A frozen encoder with an adapter. Features are added to its embeddings."""

    def __init__(self, name: str, features: Mapping[str, int]) -> None:
        super().__init__()
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            self.model = AutoModel.from_pretrained(
                name,
                attention_probs_dropout_prob=0.0,
                # On sentences, the fused kernel's backward pass takes a third of all training time.
                attn_implementation="eager",
                dtype=torch.float32,
            ).requires_grad_(False)
        except (OSError, ValueError, TypeError) as error:
            cause = str(error).partition("\n")[0]
            raise OntokeelError(f"{name}: this is no BERT-like encoder: {cause}") from error
        self.model.pooler = None
        for path, module in list(self.model.named_modules()):
            if isinstance(module, nn.Linear):
                self.model.set_submodule(path, Adapted(module))
            elif isinstance(module, nn.LayerNorm):
                module.requires_grad_()
        self.width: int = self.model.config.hidden_size
        embedding_width = self.model.get_input_embeddings().embedding_dim
        self.features = nn.ParameterList(
            torch.zeros(size, embedding_width) for size in features.values()
        )

    def forward(self, pieces: Tensor, features: Tensor, present: Tensor | None) -> Tensor:
        embedded = self.model.get_input_embeddings()(pieces)
        for column, table in enumerate(self.features):
            embedded = embedded + 0.1 * nn.functional.embedding(features[..., column], table)
        states: Tensor = self.model(
            inputs_embeds=embedded, attention_mask=present
        ).last_hidden_state
        return states


class Embeddings(nn.Module):
    """A word's or a character's vector beside those of its features, as in papers 000 and 002."""

    def __init__(self, lexicon: Lexicon, features: Mapping[str, int]) -> None:
        super().__init__()
        self.words = nn.Embedding(len(lexicon.words) + 1, _WORD_WIDTH)
        self.features = nn.ModuleDict(
            {name: nn.Embedding(size, _FEATURE_WIDTHS[name]) for name, size in features.items()}
        )
        self.width = _WORD_WIDTH + sum(_FEATURE_WIDTHS[name] for name in features)
        self.dropout = nn.Dropout(0.2)

    def forward(self, pieces: Tensor, features: Tensor, present: Tensor | None) -> Tensor:
        columns = [pieces, *features.unbind(-1)[:-1]]
        if self.training:
            # Else no unknown word would be seen, nor a name that the dictionary lacks.
            kept = torch.rand(pieces.shape, device=pieces.device) > 0.1
            columns = [column * kept for column in columns]
        tables = [self.words, *self.features.values()]
        parts = [table(column) for table, column in zip(tables, columns, strict=True)]
        states: Tensor = self.dropout(torch.cat(parts, -1))
        return states

    def start_from_word2vec(self, texts: Sequence[str], lexicon: Lexicon, seed: int) -> None:
        _fill(self.words, [split(text) for text in texts], lexicon.words, seed)
        if "words" in self.features:
            segmented = [[word for word, *_ in lexicon.segment(text)] for text in texts]
            _fill(self.features["words"], segmented, lexicon.segments, seed)


def _fill(table: nn.Module, sentences: list[list[str]], words: Sequence[str], seed: int) -> None:
    from gensim.models import Word2Vec

    model = Word2Vec(
        sentences, vector_size=_WORD_WIDTH, sg=1, min_count=1, epochs=30, workers=1, seed=seed
    )
    vectors = torch.from_numpy(model.wv[words])
    table.get_parameter("weight").data[1:] = (vectors - vectors.mean(0)) / vectors.std()
