"""Train the flight-control model's screen: python corpora/train_screen.py DATA CORPUS

It learns what the model itself finds, in the corpus and in the FAA text of the folder DATA. The
PDFs there, and the labelled set, are left out, and it is then scored on them.
"""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from random import Random

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as loss_of
from torch.nn.utils.rnn import pad_sequence

from extractors.labelled import Labelled
from extractors.neural.card import SCREEN, Card
from extractors.neural.checkpoint import read_tensors
from extractors.neural.screen import EMBEDDINGS, WINDOW, Screen, screen_input
from extractors.neural.tokens import WINDOW_PIECES, tokenizer_of
from extractors.opening import BUNDLED_MODELS, open_extractor
from extractors.reading.files import read_document
from kg.schema import Schema

FOLDER = BUNDLED_MODELS / "flight-control"
ENCODER = str(Card.read(FOLDER).recipe.encoder)
_WIDTH, _BATCH, _EPOCHS = 96, 64, 4


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        table = torch.from_numpy(read_tensors(ENCODER, [EMBEDDINGS])[EMBEDDINGS])
        self.mean, self.spread = table.mean(0), table.std()
        self.table, self.dropout = (table - self.mean) / self.spread, nn.Dropout(0.15)
        self.piece, self.capital = (
            nn.Linear(table.shape[1], _WIDTH),
            nn.Parameter(torch.zeros(_WIDTH)),
        )
        self.context = nn.Conv1d(_WIDTH, _WIDTH, WINDOW, padding="same")
        self.hidden, self.verdict = nn.Linear(2 * _WIDTH, _WIDTH), nn.Linear(_WIDTH, 1)
        self.mention = nn.Linear(_WIDTH, 1)

    def forward(self, pieces: Tensor, capitals: Tensor) -> tuple[Tensor, Tensor]:
        """The odds of a relation. Those of each piece being in a mention only help it learn."""
        present, embedded = (pieces > 0)[..., None], self.dropout(self.table[pieces])
        states = (self.piece(embedded) + capitals[..., None] * self.capital).relu() * present
        states = (states + self.context(states.transpose(1, 2)).transpose(1, 2).relu()) * present
        pooled = self.dropout(torch.cat([states.amax(1), states.sum(1).log1p()], -1))
        return self.verdict(self.hidden(pooled).relu())[:, 0], self.mention(states)[..., 0]

    def weights(self) -> dict[str, Tensor]:
        """For the embeddings as the checkpoint has them."""
        own = {name: value for name, value in self.state_dict().items() if "mention" not in name}
        own["piece.weight"] = own["piece.weight"] / self.spread
        own["piece.bias"] = own["piece.bias"] - own["piece.weight"] @ self.mean
        return own


def trained(texts: Iterable[Labelled]) -> Network:
    tokenizer, examples = tokenizer_of(ENCODER), []
    for text in texts:
        pieces, capitals = screen_input(text.text, tokenizer)
        spans = tokenizer.encode(text.text, add_special_tokens=False).offsets
        inside = [any(m.start < b and a < m.end for m in text.entities) for a, b in spans]
        if 0 < len(pieces) <= WINDOW_PIECES:
            examples.append(
                [*map(torch.tensor, (pieces, capitals, inside, [bool(text.relations)]))]
            )
    examples.sort(key=lambda each: len(each[0]))
    batches = [
        [
            pad_sequence(list(part), batch_first=True)
            for part in zip(*examples[at : at + _BATCH], strict=True)
        ]
        for at in range(0, len(examples), _BATCH)
    ]
    torch.manual_seed(0)
    network, random = Network(), Random(0)
    optimiser = torch.optim.AdamW(network.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, _EPOCHS * len(batches))
    for _ in range(_EPOCHS):
        for pieces, capitals, inside, related in random.sample(batches, len(batches)):
            verdicts, mentions = network(pieces, capitals)
            loss = loss_of(verdicts, related[:, 0].float())
            loss += 2 * loss_of(mentions[pieces > 0], inside[pieces > 0].float())
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
    return network


def sentences(files: Iterable[Path]) -> list[str]:
    return [each.text for file in sorted(files) for each in read_document(file).sentences]


def lines(path: Path) -> list[str]:
    return [json.loads(line)["text"] for line in path.read_text(encoding="utf-8").splitlines()]


def main(data: Path, corpus: Path) -> None:
    model = open_extractor(Schema.load("flight-control"), lang="en")
    held_out = {
        "dev": lines(corpus / "dev.jsonl"),
        "the PDFs": sentences(data.glob("pdf/*/*.pdf")),
        "the labelled set": lines(data / "labelled/flight-control.jsonl"),
    }
    known = {*lines(corpus / "train.jsonl"), *sentences(data.glob("faa-text/*"))}
    network = trained(model.label(sorted(known.difference(*held_out.values()))))
    save_file(network.weights(), FOLDER / SCREEN, {"format": "1"})

    screen, least = Screen(FOLDER, ENCODER), model.min_confidence("a")
    for name, texts in held_out.items():
        found = [sum(k.confidence >= least for k in each.relations) for each in model.label(texts)]
        lost = [count for text, count in zip(texts, found, strict=True) if not screen.passes(text)]
        print(f"{name}: {len(lost)} of {len(texts)} sentences are passed over,", end=" ")
        print(f"with {sum(lost)} of the model's {sum(found)} certain relations")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
