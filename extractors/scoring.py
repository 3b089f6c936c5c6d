"""Strict precision, recall and F1 of predicted labels."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, product
from statistics import fmean
from typing import Any

from extractors.labelled import Labelled, Link
from kg.schema import Schema

Outcomes = list[tuple[float, bool]]
_Labels = set[tuple[str, Hashable]]


@dataclass(frozen=True)
class Score:
    right: int
    predicted: int
    gold: int

    @property
    def precision(self) -> float:
        return self.right / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return self.right / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 2 * self.right / max(self.predicted + self.gold, 1)

    def to_json(self) -> dict[str, float]:
        rates = {"precision": self.precision, "recall": self.recall, "f1": self.f1}
        return {name: round(rate, 4) for name, rate in rates.items()} | {"support": self.gold}


@dataclass(frozen=True)
class Scores:
    """Micro averages, and the score of each label."""

    entities: Score
    relations: Score
    by_class: dict[str, Score]
    by_relation: dict[str, Score]
    roles: Score
    """Every text that should have a role is given one, so its three rates are the accuracy."""
    modalities: Score
    """Of the acts whose span and class are right."""

    @property
    def mean_f1(self) -> float:
        return fmean([self.entities.f1, *(s.f1 for s in (self.relations, self.roles) if s.gold)])

    def to_json(self) -> dict[str, Any]:
        return {
            "entities": self.entities.to_json(),
            "relations": self.relations.to_json(),
            "by_class": {name: each.to_json() for name, each in self.by_class.items()},
            "by_relation": {name: each.to_json() for name, each in self.by_relation.items()},
        } | {
            name: {"accuracy": round(each.recall, 4), "support": each.gold}
            for name, each in [("roles", self.roles), ("modalities", self.modalities)]
            if each.gold
        }


def score(predicted: Sequence[Labelled], gold: Sequence[Labelled], schema: Schema) -> Scores:
    """An entity needs its exact span and class; a relation its label and both such entities."""
    pairs = list(zip(predicted, gold, strict=True))
    entities, by_class = _count((_entities(ours), _entities(theirs)) for ours, theirs in pairs)
    relations, by_relation = _count(
        (_relations(ours, schema), _relations(theirs, schema)) for ours, theirs in pairs
    )
    roles = [ours.role == theirs.role for ours, theirs in pairs if theirs.role]
    modalities = [
        found.modality == true.modality
        for ours, theirs in pairs
        for found, true in product(ours.entities, theirs.entities)
        if true.modality
        and (found.start, found.end, found.label) == (true.start, true.end, true.label)
    ]
    shares = (Score(sum(each), len(each), len(each)) for each in (roles, modalities))
    return Scores(entities, relations, by_class, by_relation, *shares)


def outcomes(
    predicted: Sequence[Labelled], gold: Sequence[Labelled], schema: Schema
) -> tuple[Outcomes, Outcomes]:
    """For the entities and for the relations: each one's confidence, and whether it is right."""
    entities: Outcomes = []
    relations: Outcomes = []
    for ours, theirs in zip(predicted, gold, strict=True):
        true_entities, true_relations = _entities(theirs), _relations(theirs, schema)
        entities += [
            (m.confidence, (m.label, (m.start, m.end)) in true_entities) for m in ours.entities
        ]
        relations += [
            (k.confidence, _relation(ours, k, schema) in true_relations) for k in ours.relations
        ]
    return entities, relations


def confidence_for_precision(precision: float, relations: Outcomes) -> float:
    """The lowest confidence from which up the relations reach a precision, or 1 if none does."""
    lowest, right, count = 1.0, 0, 0
    for confidence, alike in groupby(sorted(relations, reverse=True), key=lambda each: each[0]):
        verdicts = [is_right for _, is_right in alike]
        right, count = right + sum(verdicts), count + len(verdicts)
        if right >= precision * count:
            lowest = confidence
    return lowest


def _entities(text: Labelled) -> _Labels:
    return {(mention.label, (mention.start, mention.end)) for mention in text.entities}


def _relations(text: Labelled, schema: Schema) -> _Labels:
    return {_relation(text, link, schema) for link in text.relations}


def _relation(text: Labelled, link: Link, schema: Schema) -> tuple[str, Hashable]:
    ends = [(m.start, m.end, m.label) for m in (text.entities[link.head], text.entities[link.tail])]
    return link.label, tuple(sorted(ends) if schema.relations[link.label].symmetric else ends)


def _count(pairs: Iterable[tuple[_Labels, _Labels]]) -> tuple[Score, dict[str, Score]]:
    right: Counter[str] = Counter()
    predicted: Counter[str] = Counter()
    gold: Counter[str] = Counter()
    for ours, theirs in pairs:
        right.update(label for label, _ in ours & theirs)
        predicted.update(label for label, _ in ours)
        gold.update(label for label, _ in theirs)
    each = {
        name: Score(right[name], predicted[name], gold[name]) for name in sorted(predicted | gold)
    }
    return Score(right.total(), predicted.total(), gold.total()), each
