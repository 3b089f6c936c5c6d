"""Choosing the extractor for a schema, and telling how well a model still fits it."""

import os
from collections.abc import Collection, Iterator
from pathlib import Path

from extractors.hybrid import HybridExtractor, RulesExtractor
from extractors.labelled import Extractor
from extractors.neural.card import CARD, Card
from extractors.neural.model import Model
from kg.errors import OntokeelError
from kg.schema import Schema

BUNDLED_MODELS = Path(__file__).parent / "models"


def open_extractor(
    schema: Schema,
    kind: str = "hybrid",
    model: str | Path | None = None,
    encoder: str | None = None,
) -> Extractor:
    """The rules, or the hybrid with the given model or the one bundled for the ontology."""
    if kind not in ("hybrid", "rules"):
        raise OntokeelError(f"{kind}: there is no such extractor. Choose hybrid or rules.")
    if kind == "rules":
        if model:
            raise OntokeelError("The rules extractor uses no model. Leave out --model.")
        return RulesExtractor(schema)
    folder = Path(model) if model else _bundled_model(schema)
    card = Card.read(folder)
    if schema.classes.keys().isdisjoint(card.classes):
        raise OntokeelError(
            f"{folder}: the model knows no class of this ontology. "
            f"It was trained for <{card.ontology}>."
        )
    notes = [
        *_drift("classes", schema.classes, card.classes),
        *_drift("relations", schema.relations, card.relations),
    ]
    opened = Model.open(folder, schema, encoder or os.environ.get("ONTOKEEL_ENCODER"))
    return HybridExtractor(schema, opened, f"model {folder.resolve().name}", notes)


def _bundled_model(schema: Schema) -> Path:
    for card in sorted(BUNDLED_MODELS.glob(f"*/{CARD}")):
        if Card.read(card.parent).ontology in schema.ontology.includes:
            return card.parent
    raise OntokeelError(
        f"<{schema.ontology.iri}>: no model is bundled for this ontology. "
        "Name one with --model DIR, or use its labels and cue words with --extractor rules."
    )


def _drift(kind: str, now: Collection[str], trained: Collection[str]) -> Iterator[str]:
    if new := ", ".join(name for name in now if name not in trained):
        yield f"The model was not trained on these {kind}, and cannot give them: {new}."
    if gone := ", ".join(name for name in trained if name not in now):
        yield f"The ontology no longer has these {kind}, so they are not given: {gone}."
