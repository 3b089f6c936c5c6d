"""Strict precision, recall and F1 of predicted labels."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

from extractors.labelled import Labelled, Link
from kg.schema import Schema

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

    def to_json(self) -> dict[str, object]:
        return {
            "entities": self.entities.to_json(),
            "relations": self.relations.to_json(),
            "by_class": {name: each.to_json() for name, each in self.by_class.items()},
            "by_relation": {name: each.to_json() for name, each in self.by_relation.items()},
        }


def score(predicted: Sequence[Labelled], gold: Sequence[Labelled], schema: Schema) -> Scores:
    """An entity needs its exact span and class; a relation its label and both such entities."""
    pairs = list(zip(predicted, gold, strict=True))
    entities, by_class = _count((_entities(ours), _entities(theirs)) for ours, theirs in pairs)
    relations, by_relation = _count(
        (_relations(ours, schema), _relations(theirs, schema)) for ours, theirs in pairs
    )
    return Scores(entities, relations, by_class, by_relation)


def confidence_for_precision(
    precision: float, predicted: Sequence[Labelled], gold: Sequence[Labelled], schema: Schema
) -> float:
    """The lowest confidence from which up the relations reach a precision, or 1 if none does."""
    right: Counter[float] = Counter()
    total: Counter[float] = Counter()
    for ours, theirs in zip(predicted, gold, strict=True):
        true = _relations(theirs, schema)
        for link in ours.relations:
            total[link.confidence] += 1
            right[link.confidence] += _relation(ours, link, schema) in true
    lowest, right_so_far, so_far = 1.0, 0, 0
    for confidence in sorted(total, reverse=True):
        right_so_far += right[confidence]
        so_far += total[confidence]
        if right_so_far >= precision * so_far:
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
