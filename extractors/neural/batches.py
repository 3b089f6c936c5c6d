"""Labelled text as training batches, varied anew for each epoch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from extractors.labelled import Labelled, Link
from extractors.neural.pairs import allowed_relations
from extractors.neural.tags import Span, tags_of
from extractors.neural.tokens import Vocabulary, Word, windows, without_case, word_span
from kg.schema import Schema

_SWAPPED = 0.15
"""The share of mentions that give way to another of their class, so that wording decides."""
_UNCASED = 0.15
_JOINED = 0.03
"""The share of texts that are run together with others, so that far positions are trained too."""


@dataclass(frozen=True)
class Example:
    words: list[Word]
    spans: list[Span]
    links: list[Link]


@dataclass(frozen=True)
class Batch:
    pieces: Tensor
    cases: Tensor
    is_piece: Tensor
    firsts: Tensor
    tags: Tensor
    is_word: Tensor
    spans: Tensor
    is_mention: Tensor
    allowed: Tensor
    """Whether the schema lets each pair have each relation."""
    links: Tensor


class Batches:
    def __init__(self, texts: Sequence[Labelled], schema: Schema, vocabulary: Vocabulary) -> None:
        self._schema = schema
        self._vocabulary = vocabulary
        self._relations = list(schema.relations)
        self._allowed = torch.from_numpy(
            allowed_relations(schema, list(schema.classes), self._relations)
        )
        self.examples = [example for text in texts for example in self._examples(text)]
        self._names: dict[int, list[list[Word]]] = {}
        for example in self.examples:
            for first, last, kind, _ in example.spans:
                self._names.setdefault(kind, []).append(example.words[first : last + 1])

    def epoch(self, size: int, random: Random) -> list[Batch]:
        examples = [self._varied(example, random) for example in self.examples]
        # Texts of about one length share a batch, so that little of it is padding.
        examples.sort(key=lambda e: sum(len(w.pieces) for w in e.words) + random.uniform(0, 3))
        batches = [self._batch(examples[at : at + size]) for at in range(0, len(examples), size)]
        random.shuffle(batches)
        return batches

    def _examples(self, text: Labelled) -> Iterator[Example]:
        all_words = self._vocabulary.words(text.text)
        classes = list(self._schema.classes)
        for window in windows(all_words):
            words = all_words[window.start : window.stop]
            spans: list[Span] = []
            places: dict[int, int] = {}
            for index, mention in sorted(enumerate(text.entities), key=lambda pair: pair[1]):
                span = word_span(words, mention)
                if span and (not spans or span[0] > spans[-1].last):
                    places[index] = len(spans)
                    spans.append(Span(*span, classes.index(mention.label)))
            links = [
                Link(places[link.head], places[link.tail], link.label)
                for link in text.relations
                if link.head in places and link.tail in places
            ]
            yield Example(words, spans, links)

    def _varied(self, example: Example, random: Random) -> Example:
        example = self._with_other_names(example, random)
        if random.random() < _JOINED:
            for other in random.choices(self.examples, k=3):
                if len(list(windows([*example.words, *other.words]))) == 1:
                    example = _joined(example, other)
        if random.random() < _UNCASED:
            example = replace(example, words=without_case(example.words))
        return example

    def _with_other_names(self, example: Example, random: Random) -> Example:
        fixed = {
            end
            for link in example.links
            if self._schema.relations[link.label].is_short_form
            for end in (link.head, link.tail)
        }
        words: list[Word] = []
        spans, done = [], 0
        for index, (first, last, kind, _) in enumerate(example.spans):
            name = example.words[first : last + 1]
            if index not in fixed and random.random() < _SWAPPED:
                name = random.choice(self._names[kind])
            words += example.words[done:first]
            spans.append(Span(len(words), len(words) + len(name) - 1, kind))
            words += name
            done = last + 1
        return Example(words + example.words[done:], spans, example.links)

    def _batch(self, examples: Sequence[Example]) -> Batch:
        inputs = [self._vocabulary.input(example.words) for example in examples]
        kinds = _padded([[span.kind for span in e.spans] or [0] for e in examples])
        is_mention = _padded([[1] * len(e.spans) or [0] for e in examples]).bool()
        is_pair = is_mention[:, :, None] & is_mention[:, None] & ~torch.eye(kinds.shape[1]).bool()
        allowed = self._allowed[kinds[:, :, None], kinds[:, None]] & is_pair[..., None]
        links = torch.zeros_like(allowed)
        for row, example in enumerate(examples):
            for link in example.links:
                relation = self._relations.index(link.label)
                links[row, link.head, link.tail, relation] = True
                if self._schema.relations[link.label].symmetric:
                    links[row, link.tail, link.head, relation] = True
        return Batch(
            pieces=_padded([each.pieces for each in inputs]),
            cases=_padded([each.cases for each in inputs]),
            is_piece=_padded([[1] * len(each.pieces) for each in inputs]),
            firsts=_padded([each.firsts for each in inputs]),
            tags=_padded([tags_of(e.spans, len(e.words)) for e in examples]),
            is_word=_padded([[1] * len(e.words) for e in examples]).float(),
            spans=_padded([[span[:2] for span in e.spans] or [(0, 0)] for e in examples]),
            is_mention=is_mention.float(),
            allowed=allowed,
            links=links & allowed,
        )


def _joined(one: Example, other: Example) -> Example:
    words, spans = len(one.words), len(one.spans)
    return Example(
        one.words + other.words,
        one.spans + [Span(s.first + words, s.last + words, s.kind) for s in other.spans],
        one.links + [Link(k.head + spans, k.tail + spans, k.label) for k in other.links],
    )


def _padded(rows: Sequence[Sequence[object]]) -> Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True)
