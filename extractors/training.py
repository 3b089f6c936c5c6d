"""From labelled text to a model folder."""

import hashlib
import shutil
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import torch

from extractors.hybrid import HybridExtractor
from extractors.labelled import Labelled, labelled_anew
from extractors.neural.batches import Batches, role_of
from extractors.neural.calibration import Calibration, fit_curve
from extractors.neural.card import CARD, MODEL_FILES, Card
from extractors.neural.checkpoint import whole_digest
from extractors.neural.compiling import compile_network
from extractors.neural.encoders import Embeddings
from extractors.neural.fitting import Fitting
from extractors.neural.lexicon import Lexicon, split
from extractors.neural.model import Model
from extractors.neural.network import Network
from extractors.neural.recipe import Recipe, sized
from extractors.neural.roles import learn_order
from extractors.neural.sessions import encoder_digest
from extractors.neural.tokens import Vocabulary, word_span
from extractors.rules.denial import is_denied
from extractors.scoring import Scores, confidence_for_precision, outcomes, score
from kg.schema import Schema
from kg.scripts import language_of

_PRECISION = 0.9
_RARE = 0.01
"""The share of a corpus below which nesting, or a denied relation, is taken for a slip."""
_QUANTISING_LOSS = 0.005
_NOISE = 0.002


def train_model(
    train: Sequence[Labelled],
    dev: Sequence[Labelled],
    schema: Schema,
    recipe: Recipe,
    out: Path,
    facts: dict[str, Any],
    progress: Callable[[str, float], None],
) -> Card:
    """Work goes on in a hidden folder of `out`, where the same call finds it after a kill.

    `facts` is what the card should say of the data.
    """
    started = time.monotonic()
    lexicon = Lexicon.learn(train, schema, recipe)
    card = _card(train, schema, recipe, Vocabulary(recipe, lexicon))
    vocabulary = Vocabulary(card.recipe, lexicon)
    job = hashlib.sha256(repr((card, train, dev)).encode()).hexdigest()[:16]
    work = out / f".training-{job}"
    work.mkdir(exist_ok=True)

    torch.manual_seed(recipe.seed)
    network = Network(card, lexicon)
    if isinstance(network.tagger.encoder, Embeddings) and "word2vec" in recipe.features:
        network.tagger.encoder.start_from_word2vec([t.text for t in train], lexicon, recipe.seed)
    in_torch = Model(card, network, vocabulary, schema)
    fitting = Fitting(network, Batches(train, card, schema, vocabulary), work / "checkpoint")
    fitting.run(lambda: _scores(in_torch, dev, schema).mean_f1, progress)

    progress("compiling and calibrating", 1.0)
    card = _saved(network, card, lexicon, work, dev, schema)
    minutes = round((time.monotonic() - started) / 60, 1)
    ran = {"epochs": fitting.progress.epoch, "best_epoch": fitting.progress.best_epoch}
    card = replace(card, training=facts | ran | {"minutes": minutes} | card.training)
    card.write(work)
    _publish(work, out)
    return card


def _card(
    train: Sequence[Labelled], schema: Schema, recipe: Recipe, vocabulary: Vocabulary
) -> Card:
    """What the model will be, as far as the training text decides it."""
    classes = {mention.label for text in train for mention in text.entities}
    relations = {link.label for text in train for link in text.relations}
    recipe = sized(recipe, len(train), sum(len(split(text.text)) for text in train))
    nested = [t for t in train if any(a.end > b.start for a, b in pairwise(sorted(t.entities)))]
    if recipe.is_compiled and len(nested) > _RARE * len(train):
        recipe = replace(recipe, tags="spans", widest_span=_widest_span(train, vocabulary))
    denied = [
        is_denied(text.text, text.entities[link.head], text.entities[link.tail])
        for text in train
        for link in text.relations
    ]
    languages = Counter(language_of(text.text) for text in train)
    stating = {role_of(text) for text in train if text.relations}
    roles = sorted({text.role for text in train if text.role})
    if roles and recipe.is_compiled:
        recipe = replace(recipe, gate=True)
    gated = (roles or sorted(set(map(role_of, train)))) if recipe.gate else []
    return Card(
        ontology=schema.ontology.iri,
        classes={
            name: [iri, *sorted(schema.superclasses(iri) - {iri})]
            for name, iri in schema.classes.items()
            if name in classes
        },
        relations={name: each.iri for name, each in schema.relations.items() if name in relations},
        recipe=recipe,
        other_languages=[
            each
            for each, n in languages.items()
            if each != recipe.language and 10 * n >= len(train)
        ],
        roles={role: role in stating for role in gated},
        role_order=learn_order(train, roles) if recipe.gate else {},
        modal_classes=sorted({m.label for text in train for m in text.entities if m.modality}),
        drops_denials=sum(denied) <= _RARE * len(denied),
    )


def _widest_span(train: Sequence[Labelled], vocabulary: Vocabulary) -> int:
    """In words. Time grows with it, so the widest few in a thousand are given up."""
    widths = sorted(
        span[1] - span[0] + 1
        for text in train
        if (words := vocabulary.words(text.text))
        for mention in text.entities
        if (span := word_span(words, mention))
    )
    return widths[int(0.997 * len(widths))] + 1


def _saved(
    network: Network,
    card: Card,
    lexicon: Lexicon,
    folder: Path,
    dev: Sequence[Labelled],
    schema: Schema,
) -> Card:
    """Write the model as users will run it, and calibrate and score that."""
    if not card.recipe.is_compiled:
        network.save(folder)
        lexicon.write(folder)
        if card.recipe.encoder:
            card = replace(card, encoder_digest=whole_digest(card.recipe.encoder))
        return calibrate(card, folder, dev, schema)

    compile_network(network, folder, card.recipe.quantised)
    card = replace(card, encoder_digest=encoder_digest(folder, str(card.recipe.encoder)))
    card = calibrate(card, folder, dev, schema)
    in_torch = _scores(Model(card, network, Vocabulary(card.recipe, lexicon), schema), dev, schema)
    torch_f1 = {name: in_torch.to_json()[name]["f1"] for name in ("entities", "relations")}
    loss = max(f1 - card.dev_scores[name]["f1"] for name, f1 in torch_f1.items())
    if card.recipe.quantised and loss > _QUANTISING_LOSS:
        exact = replace(card, recipe=replace(card.recipe, quantised=False))
        return _saved(network, exact, lexicon, folder, dev, schema)
    return replace(card, training={"dev_f1_in_torch": torch_f1})


def calibrate(card: Card, folder: Path, dev: Sequence[Labelled], schema: Schema) -> Card:
    """Give a card its calibration, its threshold and its scores, all from the dev text."""

    card.write(folder)
    model = Model.open(folder, schema)

    def predicted(card: Card) -> list[Labelled]:
        model.card = card
        return _predicted(model, dev, schema)

    card = replace(card, calibration=Calibration(), uses_terms=True)
    if schema.terms:
        without = replace(card, uses_terms=False)
        on, off = (score(predicted(each), dev, schema).mean_f1 for each in (card, without))
        card = without if off > on + _NOISE else card
    raw = predicted(replace(card, calibration=Calibration(floor=0)))
    entities, relations = outcomes(raw, dev, schema)
    card = replace(card, calibration=Calibration(fit_curve(entities), fit_curve(relations)))
    final = predicted(card)
    return replace(
        card,
        min_confidence=confidence_for_precision(_PRECISION, outcomes(final, dev, schema)[1]),
        dev_scores=score(final, dev, schema).to_json(),
    )


def _predicted(model: Model, texts: Sequence[Labelled], schema: Schema) -> list[Labelled]:
    return labelled_anew(HybridExtractor(schema, model), texts)


def _scores(model: Model, dev: Sequence[Labelled], schema: Schema) -> Scores:
    return score(_predicted(model, dev, schema), dev, schema)


def _publish(work: Path, out: Path) -> None:
    """The card goes first and comes last, so a kill leaves no mixture that passes for a model."""
    for name in (CARD, *MODEL_FILES):
        (out / name).unlink(missing_ok=True)
    for name in (*MODEL_FILES, CARD):
        if (work / name).exists():
            shutil.copyfile(work / name, out / name)
    for leftover in out.glob(".training-*"):
        shutil.rmtree(leftover)
