"""Sentences a second: bert_base.py ours|peer SENTENCES

The peer is our own network with BERT-base for its encoder, in torch and float32. Its heads are
untrained, which does not change their cost. It runs in batches of like length, on all the cores,
and is spared all decoding: each sentence is given four mentions to relate.
"""

import sys
import time
from dataclasses import replace
from pathlib import Path

from extractors.neural.card import Card
from extractors.neural.lexicon import Lexicon
from extractors.opening import BUNDLED_MODELS, open_extractor
from kg.schema import Schema

_BATCH, _MENTIONS = 16, 4


def ours(texts: list[str]) -> float:
    extractor = open_extractor(Schema.load("flight-control"))
    list(extractor.label(texts[:5]))
    started = time.perf_counter()
    list(extractor.label(texts))
    return time.perf_counter() - started


def peer(texts: list[str]) -> float:
    import torch
    from torch.nn.utils.rnn import pad_sequence

    from extractors.neural.network import Network
    from extractors.neural.tokens import Vocabulary

    folder = BUNDLED_MODELS / "flight-control"
    card, lexicon = Card.read(folder), Lexicon.read(folder)
    card = replace(card, recipe=replace(card.recipe, encoder="google-bert/bert-base-uncased"))
    network, vocabulary = Network(card, lexicon).eval(), Vocabulary(card.recipe, lexicon)
    started = time.perf_counter()
    given = [vocabulary.input(vocabulary.words(text)) for text in texts]
    given.sort(key=lambda each: len(each["pieces"]))
    with torch.inference_mode():
        for at in range(0, len(given), _BATCH):
            batch = given[at : at + _BATCH]
            padded = {
                name: pad_sequence([torch.tensor(each[name]) for each in batch], batch_first=True)
                for name in ("pieces", "features", "places")
            }
            states = network.tagger(**padded)["states"]
            tags = torch.zeros(states.shape[:2], dtype=torch.long)
            spans = torch.zeros(len(batch), _MENTIONS, 3, dtype=torch.long)
            network.relater(states, tags, tags + 1.0, spans, spans[..., 0] + 1.0)
    return time.perf_counter() - started


if __name__ == "__main__":
    sentences = Path(sys.argv[2]).read_text(encoding="utf-8").splitlines()
    print(len(sentences) / {"ours": ours, "peer": peer}[sys.argv[1]](sentences))
