"""Choosing the extractor for a schema, and telling how well a model still fits it."""

import os
from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path

from extractors.hybrid import HybridExtractor, RulesExtractor
from extractors.labelled import Extractor
from extractors.languages import ByLanguage
from extractors.neural.card import CARD, SCREEN, Card
from extractors.neural.model import Model
from extractors.neural.screen import Screen
from kg.errors import OntokeelError
from kg.ontology import Ontology
from kg.schema import Schema
from kg.scripts import LANGUAGES
from kg.vocabulary import local_name

BUNDLED_MODELS = Path(__file__).parent / "models"


def open_extractor(
    schema: Schema,
    kind: str = "hybrid",
    model: str | Path | None = None,
    encoder: str | None = None,
    lang: str | None = None,
    only_relations: bool = False,
) -> Extractor:
    """The rules, or the hybrid with the given model or those bundled for the ontology.

    With `only_relations`, it may pass over a text that states none.
    """
    if kind not in ("hybrid", "rules"):
        raise OntokeelError(f"{kind}: there is no such extractor. Choose hybrid or rules.")
    if lang is not None and lang not in LANGUAGES:
        raise OntokeelError(f"--lang is {lang}. Choose {' or '.join(LANGUAGES)}.")
    if kind == "rules":
        if model:
            raise OntokeelError("The rules extractor uses no model. Leave out --model.")
        return RulesExtractor(schema)
    folders = [Path(model)] if model else bundled_models(schema.ontology)
    if not folders:
        raise OntokeelError(
            f"<{schema.ontology.iri}>: no model is bundled for this ontology. "
            "Name one with --model DIR, or use its labels and cue words with --extractor rules."
        )
    cards = {folder: Card.read(folder) for folder in folders}
    notes = [note for folder, card in cards.items() for note in _fit(folder, card, schema)]
    encoder = encoder or os.environ.get("ONTOKEEL_ENCODER")
    openers = {
        language: partial(_hybrid, folder, schema, encoder, only_relations)
        for folder, card in cards.items()
        for language in (card.recipe.language, *card.other_languages)
    }
    if lang and lang not in openers:
        raise OntokeelError(f"--lang is {lang}, and the model was not trained on that language.")
    name = folders[0].resolve().name if model else local_name(cards[folders[0]].ontology)
    extractor = ByLanguage(openers, f"model {name}", list(dict.fromkeys(notes)), lang)
    # A user's own model may be faulty, which should show before any work.
    if model:
        extractor.load()
    return extractor


def best_extractor(
    schema: Schema,
    kind: str | None = None,
    model: str | Path | None = None,
    encoder: str | None = None,
) -> Extractor:
    return open_extractor(schema, kind or best_kind(schema, model), model, encoder)


def best_kind(schema: Schema, model: str | Path | None) -> str:
    return "hybrid" if model or bundled_models(schema.ontology) else "rules"


def bundled_models(ontology: Ontology) -> list[Path]:
    cards = sorted(BUNDLED_MODELS.glob(f"*/{CARD}"))
    return [card.parent for card in cards if Card.read(card.parent).ontology in ontology.includes]


def _hybrid(folder: Path, schema: Schema, encoder: str | None, only_relations: bool) -> Extractor:
    model = Model.open(folder, schema, encoder)
    # A screen knows nothing of the terms and rules that an extension of its ontology adds.
    if only_relations and (folder / SCREEN).exists() and model.card.ontology == schema.ontology.iri:
        return HybridExtractor(schema, model, Screen(folder, str(model.card.recipe.encoder)))
    return HybridExtractor(schema, model)


def _fit(folder: Path, card: Card, schema: Schema) -> Iterator[str]:
    if schema.classes.keys().isdisjoint(card.classes):
        raise OntokeelError(
            f"{folder}: the model knows no class of this ontology. "
            f"It was trained for <{card.ontology}>."
        )
    yield from _drift("classes", schema.classes, card.classes)
    yield from _drift("relations", schema.relations, card.relations)


def _drift(kind: str, now: Collection[str], trained: Collection[str]) -> Iterator[str]:
    if new := ", ".join(name for name in now if name not in trained):
        yield f"The model was not trained on these {kind}, and cannot give them: {new}."
    if gone := ", ".join(name for name in trained if name not in now):
        yield f"The ontology no longer has these {kind}, so they are not given: {gone}."
