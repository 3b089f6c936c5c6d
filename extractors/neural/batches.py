"""Labelled text as training batches, varied anew for each epoch."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from extractors.labelled import MODALITIES, Labelled, Link
from extractors.neural.card import SILENT, STATING, Card
from extractors.neural.pairs import allowed_relations
from extractors.neural.tags import Span, scheme_of
from extractors.neural.tokens import Vocabulary, Word, tree_of, windows, word_span
from kg.schema import Schema

_UNCASED = 0.15
_JOINED = 0.03
"""The share of texts that are run together with others, so that far positions are trained too."""
_OVERLAP = 0.15


@dataclass(frozen=True)
class Example:
    words: list[Word]
    spans: list[Span]
    links: list[Link]
    modalities: list[int]
    """For each span. These and the role count from 1, and 0 is none."""
    role: int = 0


@dataclass(frozen=True)
class Batch:
    pieces: Tensor
    features: Tensor
    places: Tensor
    is_piece: Tensor
    roles: Tensor
    modalities: Tensor
    tags: Tensor
    parents: Tensor
    is_word: Tensor
    spans: Tensor
    is_mention: Tensor
    allowed: Tensor
    """Whether the schema lets each pair have each relation."""
    links: Tensor

    def to(self, device: torch.device) -> "Batch":
        return Batch(**{name: tensor.to(device) for name, tensor in vars(self).items()})


class Batches:
    def __init__(
        self, texts: Sequence[Labelled], card: Card, schema: Schema, vocabulary: Vocabulary
    ) -> None:
        self._card, self._schema, self._vocabulary = card, schema, vocabulary
        self._scheme = scheme_of(card.recipe.tags, len(card.classes))
        self._allowed = torch.from_numpy(allowed_relations(schema, card))
        self.examples = [example for text in texts for example in self._examples(text)]
        self._names: dict[Hashable, list[list[Word]]] = {}
        for example in self.examples:
            for index, part in self._parts_played(example).items():
                first, last, *_ = example.spans[index]
                self._names.setdefault(part, []).append(example.words[first : last + 1])

    def epoch(self, size: int, random: Random) -> Iterator[Batch]:
        examples = [self._varied(example, random) for example in self.examples]
        # Texts of about one length share a batch, so that little of it is padding.
        examples.sort(key=lambda e: sum(len(w.pieces) for w in e.words) + random.uniform(0, 3))
        starts = list(range(0, len(examples), size))
        random.shuffle(starts)
        return (self._batch(examples[start : start + size]) for start in starts)

    def _examples(self, text: Labelled) -> Iterator[Example]:
        all_words = self._vocabulary.words(text.text)
        classes, roles = list(self._card.classes), list(self._card.roles)
        may_nest = self._card.recipe.tags == "spans"
        in_order = sorted(enumerate(text.entities), key=lambda pair: pair[1])
        for window in windows(all_words, _OVERLAP):
            words = all_words[window.start : window.stop]
            spans: list[Span] = []
            places: dict[int, int] = {}
            for index, mention in in_order:
                span = word_span(words, mention)
                if span and (may_nest or not spans or span[0] > spans[-1].last):
                    places[index] = len(spans)
                    spans.append(Span(*span, classes.index(mention.label)))
            links = [
                Link(places[link.head], places[link.tail], link.label)
                for link in text.relations
                if link.head in places and link.tail in places
            ]
            modalities = [(None, *MODALITIES).index(text.entities[at].modality) for at in places]
            role = roles.index(role_of(text)) + 1 if role_of(text) in roles else 0
            yield Example(words, spans, links, modalities, role)

    def _varied(self, example: Example, random: Random) -> Example:
        recipe = self._card.recipe
        if not recipe.swapped:
            return example
        example = self._with_other_names(example, random)
        if random.random() < _JOINED:
            for other in random.choices(self.examples, k=3):
                if len(list(windows([*example.words, *other.words]))) == 1:
                    example = _joined(example, other)
        if recipe.features == ("case",) and random.random() < _UNCASED:
            example = replace(example, words=[replace(w, features=(0,)) for w in example.words])
        return example

    def _parts_played(self, example: Example) -> dict[int, Hashable]:
        """For the mentions that another name could stand in for, what that name must be like."""
        ends: dict[int, set[tuple[str, bool]]] = {}
        for link in example.links:
            ends.setdefault(link.head, set()).add((link.label, True))
            ends.setdefault(link.tail, set()).add((link.label, False))
        covered = Counter(at for span in example.spans for at in range(span.first, span.last + 1))
        return {
            index: (kind, frozenset(ends.get(index, ())), example.role)
            for index, (first, last, kind, _) in enumerate(example.spans)
            if all(covered[at] == 1 for at in range(first, last + 1))
            and not any(self._schema.relations[r].is_short_form for r, _ in ends.get(index, ()))
        }

    def _with_other_names(self, example: Example, random: Random) -> Example:
        words, spans = list(example.words), example.spans
        for index, part in self._parts_played(example).items():
            if random.random() < self._card.recipe.swapped:
                first, last, *_ = spans[index]
                name = random.choice(self._names[part])
                words[first : last + 1] = name
                growth = len(name) - (last + 1 - first)
                spans = [
                    Span(
                        s.first + growth * (s.first > last),
                        s.last + growth * (s.last >= last),
                        s.kind,
                    )
                    for s in spans
                ]
        return replace(example, words=words, spans=spans)

    def _batch(self, examples: Sequence[Example]) -> Batch:
        inputs = [self._vocabulary.input(example.words) for example in examples]
        spans = _padded([[span[:3] for span in e.spans] or [(0, 0, 0)] for e in examples])
        is_mention = _padded([[1] * len(e.spans) or [0] for e in examples]).bool()
        kinds = spans[..., 2]
        is_pair = is_mention[:, :, None] & is_mention[:, None] & ~torch.eye(kinds.shape[1]).bool()
        allowed = self._allowed[kinds[:, :, None], kinds[:, None]] & is_pair[..., None]
        links = torch.zeros_like(allowed)
        for row, example in enumerate(examples):
            for link in example.links:
                relation = list(self._card.relations).index(link.label)
                links[row, link.head, link.tail, relation] = True
                if self._schema.relations[link.label].symmetric:
                    links[row, link.tail, link.head, relation] = True
        return Batch(
            **{name: _padded([each[name] for each in inputs]) for name in inputs[0]},
            is_piece=_padded([[1] * len(each["pieces"]) for each in inputs]),
            roles=torch.tensor([example.role for example in examples]),
            modalities=_padded([_modality_of_each_word(example) for example in examples]),
            tags=_padded([self._scheme.tags(e.spans, len(e.words)) for e in examples]),
            parents=_padded([tree_of(example.words) for example in examples]),
            is_word=_padded([[1] * len(e.words) for e in examples]).float(),
            spans=spans,
            is_mention=is_mention.float(),
            allowed=allowed,
            links=links & allowed,
        )


def role_of(text: Labelled) -> str:
    """A text without a role teaches the gate just whether it states a relation."""
    return text.role or (STATING if text.relations else SILENT)


def _joined(one: Example, other: Example) -> Example:
    words, spans = len(one.words), len(one.spans)
    return Example(
        one.words + other.words,
        one.spans + [Span(s.first + words, s.last + words, s.kind) for s in other.spans],
        one.links + [Link(k.head + spans, k.tail + spans, k.label) for k in other.links],
        one.modalities + other.modalities,
    )


def _modality_of_each_word(example: Example) -> list[int]:
    """Only the first word of an act has one."""
    by_word = {
        span.first: each for span, each in zip(example.spans, example.modalities, strict=True)
    }
    return [by_word.get(at, 0) for at in range(len(example.words))]


def _padded(rows: Sequence[Sequence[Any]]) -> Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True)
