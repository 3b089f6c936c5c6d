"""Running a trained model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from extractors.labelled import Link, Mention
from extractors.neural.card import Card
from extractors.neural.pairs import allowed_relations, relation_probabilities
from extractors.neural.sessions import open_sessions
from extractors.neural.tags import Span, decode, tags_of
from extractors.neural.tokens import Vocabulary, Word, windows, word_span
from kg.schema import Schema

_LIKELY = 0.5


@dataclass(frozen=True)
class Encoding:
    """A text as the encoder saw it: in one window, or in several if it is long."""

    mentions: list[Mention]
    windows: list[tuple[list[Word], NDArray[np.float32]]]


class Model:
    """Finds mentions, and then the relations between whichever mentions it is given.

    Each call takes one text: 8-bit arithmetic over a batch would let neighbours sway the result.
    """

    def __init__(self, folder: Path, schema: Schema, encoder: str | None = None) -> None:
        self.card = Card.read(folder)
        encoder = encoder or self.card.encoder
        self._tagger, self._relater = open_sessions(folder, encoder, self.card.encoder_digest)
        self._vocabulary = Vocabulary(encoder)
        self._classes = schema.classes
        self._allowed = allowed_relations(schema, self.card.classes, self.card.relations)
        symmetric = {name for name, relation in schema.relations.items() if relation.symmetric}
        self._symmetric = np.array([name in symmetric for name in self.card.relations])

    def encode(self, text: str) -> Encoding:
        words = self._vocabulary.words(text)
        if not words:
            return Encoding([], [])
        encoded, emissions = [], np.empty((len(words), 2 * len(self.card.classes) + 1))
        done = 0
        for window in windows(words):
            part = words[window.start : window.stop]
            given = vars(self._vocabulary.input(part))
            states, scores, transitions = self._tagger.run(
                None, {name: np.array([ids]) for name, ids in given.items()}
            )
            encoded.append((part, states))
            # Where windows overlap, each word is tagged by the one in which it is more central.
            start = (window.start + done) // 2
            emissions[start : window.stop] = scores[0, start - window.start :]
            done = window.stop
        mentions = [
            Mention(words[first].start, words[last].end, self.card.classes[kind], probability)
            for first, last, kind, probability in decode(emissions, transitions.astype(np.float64))
        ]
        return Encoding([m for m in mentions if m.label in self._classes], encoded)

    def relate(self, encoding: Encoding, mentions: Sequence[Mention]) -> list[Link]:
        best: dict[tuple[int, int], Link] = {}
        for words, states in encoding.windows:
            for link in self._links(words, states, mentions):
                if link.confidence >= best.get((link.head, link.tail), link).confidence:
                    best[link.head, link.tail] = link
        return list(best.values())

    def _links(
        self, words: Sequence[Word], states: NDArray[np.float32], mentions: Sequence[Mention]
    ) -> Iterator[Link]:
        spans = {
            index: Span(*span, self.card.classes.index(mention.label))
            for index, mention in enumerate(mentions)
            if mention.label in self.card.classes and (span := word_span(words, mention))
        }
        if len(spans) < 2:
            return
        related, which = self._relater.run(
            None,
            {
                "states": states,
                "tags": np.array([tags_of(spans.values(), len(words))]),
                "is_word": np.ones((1, len(words)), np.float32),
                "spans": np.array([[span[:2] for span in spans.values()]]),
                "is_mention": np.ones((1, len(spans)), np.float32),
            },
        )
        kinds, indexes = [span.kind for span in spans.values()], list(spans)
        allowed = self._allowed[np.ix_(kinds, kinds)]
        probabilities = relation_probabilities(related[0], which[0], allowed, self._symmetric)
        for head, tail, relation in np.argwhere(probabilities > _LIKELY):
            confidence = float(probabilities[head, tail, relation])
            yield Link(indexes[head], indexes[tail], self.card.relations[relation], confidence)
