"""Train the models that `reuse` comes with: python corpora/train_reuse.py DATA [PART…]

The parts are keyphrases, encoder and weights. All learn from the NTSB's reports of 2008 to 2011.
The last half year is kept from the encoder, so that the weights are fitted on reports new to it.
"""

import json
import sys
from collections import Counter
from dataclasses import asdict, replace
from itertools import product
from pathlib import Path
from random import Random

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from extractors.reuse import embedding, keyphrases, ranking
from extractors.reuse.keyphrases import KeyphraseModel, phrases_in
from extractors.reuse.memory import Case, Memory
from extractors.reuse.ranking import Ranker, Signs, Weights
from extractors.reuse.words import long_words

ENCODER, EPOCHS = "sentence-transformers/all-MiniLM-L6-v2", 4


def train_keyphrases(cases: list[Case]) -> None:
    """A narrative's keyphrases are the longest phrases that its probable cause repeats."""
    shared = [phrases_in(case.problem) & phrases_in(case.findings[0]) for case in cases]
    counts = Counter(phrase for each in shared for phrase in each)
    longest = (
        [p for p in own if not any(p != q and f" {p} " in f" {q} " for q in own)] for own in shared
    )
    examples = [
        (case.problem, [phrase for phrase in own if counts[phrase] < 0.1 * len(cases)])
        for case, own in zip(cases, longest, strict=True)
    ]
    KeyphraseModel.learn(examples).write(keyphrases.BUNDLED)


def train_encoder(cases: list[Case]) -> None:
    from extractors.reuse.tuning import tune_embedder

    pairs = [(case.summary, case.findings[0]) for case in cases]
    tune_embedder(pairs, ENCODER, embedding.BUNDLED, EPOCHS, lambda *progress: print(*progress))


def fit_weights(known: list[Case], dev: list[Case]) -> None:
    memory, random = Memory.of(known, vectors := embedding.Vectors()), Random(0)
    ranker = Ranker(memory, vectors, Weights({}, {}))
    lists = [[case, *random.sample([c for c in dev if c is not case], 199)] for case in dev]
    signs = [ranker.match_signs(own[0].summary, [c.findings[0] for c in own]) for own in lists]
    in_library = [ranker.library_signs(case.summary) for case in dev]
    shared = fitted(signs, [name for name in signs[0] if name in in_library[0]])

    def overlap(weights: Weights) -> float:
        ranker.weights, total = weights, 0.0
        for case, own in zip(dev, in_library, strict=True):
            first, _ = next(ranker.covering(own))
            one, other = long_words(memory.texts[first]), long_words(case.findings[0])
            total += 2 * len(one & other) / (len(one) + len(other))
        print(weights.library, round(total / len(dev), 4))
        return total

    whole = Weights(fitted(signs, list(signs[0])), {})
    choices = (
        {name: round(share * weight, 3) for name, weight in shared.items()}
        | {"words of its problem": likeness, "sense of its problem": likeness}
        for share, likeness in product((0.35, 0.5, 0.7), (2, 4, 7))
    )
    chosen = max((replace(whole, library=each) for each in choices), key=overlap)
    ranking.WEIGHTS.write_text(json.dumps(asdict(chosen), indent=2) + "\n", encoding="utf-8")


def fitted(signs: list[Signs], names: list[str]) -> dict[str, float]:
    """The weights under which the first finding of each list is likeliest."""
    table = np.array([[own[name] for name in names] for own in signs])
    spreads = table.std((0, 2))

    def loss(weights: np.ndarray) -> float:
        return -log_softmax((weights / spreads) @ table, 1)[:, 0].mean()

    weights = minimize(loss, np.zeros(len(names))).x / spreads
    print(names, "first of 100:", ((weights @ table)[:, :100].argmax(1) == 0).mean())
    return dict(zip(names, weights.round(3).tolist(), strict=True))


def main(data: str, *parts: str) -> None:
    lines = Path(data, "reports/ntsb-2008-2012.jsonl").read_text(encoding="utf-8").splitlines()
    records = list(map(json.loads, lines))
    early, late = (
        [Case(r["problem"], r["problem"], [r["solution"]]) for r in records if a <= r["date"] < b]
        for a, b in [("2008", "2011-07"), ("2011-07", "2012")]
    )
    steps = {
        "keyphrases": lambda: train_keyphrases(early + late),
        "encoder": lambda: train_encoder(early),
        "weights": lambda: fit_weights(early, late),
    }
    for part in parts or steps:
        steps[part]()


if __name__ == "__main__":
    main(*sys.argv[1:])
