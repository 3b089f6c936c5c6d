"""Running a trained model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from extractors.labelled import MODALITIES, Link, Mention
from extractors.neural.card import SILENT, STATING, Card
from extractors.neural.checkpoint import Arrays, whole_digest
from extractors.neural.lexicon import Lexicon
from extractors.neural.pairs import allowed_relations, relation_probabilities
from extractors.neural.sessions import Sessions, check_encoder, damage_reported
from extractors.neural.tags import Span, decode_spans, scheme_of
from extractors.neural.tokens import Vocabulary, Word, tree_of, windows, word_span
from kg.errors import OntokeelError, needs_extra
from kg.schema import Schema

_POSSIBLE = 0.1


class Engine(Protocol):
    """The network's two halves, in onnxruntime or in torch."""

    def tag(self, inputs: Arrays) -> Arrays: ...

    def relate(self, inputs: Arrays) -> Arrays: ...


@dataclass(frozen=True)
class Encoding:
    """A text as the encoder saw it: in one window, or in several if it is long."""

    mentions: list[Mention]
    roles: list[float]
    """The log-probability of each of the card's roles, for a text that stands alone."""
    windows: list[tuple[list[Word], NDArray[np.float32]]]
    """Those that the gate lets through."""


class Model:
    """Finds mentions, and then the relations between whichever mentions it is given.

    Each call takes one text: 8-bit arithmetic over a batch would let neighbours sway the result.
    It gives only the classes and relations that the schema still has.
    """

    def __init__(self, card: Card, engine: Engine, vocabulary: Vocabulary, schema: Schema) -> None:
        self.card, self._engine, self._vocabulary, self._schema = card, engine, vocabulary, schema
        self._classes, self._relations = list(card.classes), list(card.relations)
        self._scheme = scheme_of(card.recipe.tags, len(card.classes))
        self._allowed = allowed_relations(schema, card)
        symmetric = {name for name, relation in schema.relations.items() if relation.symmetric}
        self._symmetric = np.array([name in symmetric for name in card.relations])

    @property
    def is_compiled(self) -> bool:
        return isinstance(self._engine, Sessions)

    @staticmethod
    def open(folder: Path, schema: Schema, encoder: str | None = None) -> "Model":
        with damage_reported(folder):
            card, lexicon = Card.read(folder), Lexicon.read(folder)
        if encoder and card.recipe.encoder:
            card = replace(card, recipe=replace(card.recipe, encoder=encoder))
        engine: Engine
        if card.recipe.is_compiled:
            engine = Sessions(folder, card)
        elif find_spec("torch"):
            from extractors.neural.network import Network

            if card.recipe.encoder:
                check_encoder(
                    card.recipe.encoder,
                    whole_digest(card.recipe.encoder),
                    card.encoder_digest,
                    folder,
                )
            engine = Network(card, lexicon).load(folder)
        else:
            raise OntokeelError(
                f"{folder}: this model runs in torch, and {needs_extra('train,papers')}"
            )
        return Model(card, engine, Vocabulary(card.recipe, lexicon), schema)

    def encode(self, text: str) -> Encoding:
        words = self._vocabulary.words(text)
        if not words:
            return Encoding([], [], [])
        scores: list[Any] = []
        modalities: list[Any] = []
        passed, roles = [], []
        for window in windows(words):
            part = words[window.start : window.stop]
            given = self._vocabulary.input(part)
            found = self._engine.tag({name: np.array([ids]) for name, ids in given.items()})
            if self.card.roles:
                roles.append(found["roles"][0] - np.logaddexp.reduce(found["roles"][0]))
            if not roles or list(self.card.roles.values())[roles[-1].argmax()]:
                passed.append((part, found["states"]))
            # Where windows overlap, each word is tagged by the one in which it is more central.
            start = (window.start + len(scores)) // 2
            scores[start:] = found["scores"][0, start - window.start :]
            if self.card.modal_classes:
                modalities[start:] = found["modalities"][0, start - window.start :].argmax(-1)
        mentions = [
            Mention(
                words[first].start,
                words[last].end,
                self._classes[kind],
                probability,
                MODALITIES[modalities[first]]
                if self._classes[kind] in self.card.modal_classes
                else None,
            )
            for first, last, kind, probability in self._spans(np.array(scores, np.float64), found)
            if self._classes[kind] in self._schema.classes
        ]
        has_role = roles and self.card.roles.keys().isdisjoint((STATING, SILENT))
        return Encoding(mentions, roles[0].tolist() if has_role else [], passed)

    def relate(self, encoding: Encoding, mentions: Sequence[Mention]) -> list[Link]:
        best: dict[tuple[int, int], Link] = {}
        for words, states in encoding.windows if self._relations else ():
            for link in self._links(words, states, mentions):
                if link.confidence >= best.get((link.head, link.tail), link).confidence:
                    best[link.head, link.tail] = link
        return [link for link in best.values() if link.label in self._schema.relations]

    def _spans(self, scores: NDArray[np.float64], found: Arrays) -> list[Span]:
        if self.card.recipe.tags == "spans":
            return decode_spans(scores)
        return self._scheme.decode(scores, found["transitions"].astype(np.float64))

    def _links(
        self, words: Sequence[Word], states: NDArray[np.float32], mentions: Sequence[Mention]
    ) -> Iterator[Link]:
        spans = {
            index: Span(*span, self._classes.index(mention.label))
            for index, mention in enumerate(mentions)
            if mention.label in self.card.classes and (span := word_span(words, mention))
        }
        if len(spans) < 2:
            return
        pairs = self._engine.relate(
            {
                "states": states,
                "tags": np.array([self._scheme.tags(spans.values(), len(words))]),
                "is_word": np.ones((1, len(words)), np.float32),
                "spans": np.array([[span[:3] for span in spans.values()]]),
                "is_mention": np.ones((1, len(spans)), np.float32),
                "parents": np.array([tree_of(words)]),
            }
        )
        kinds, indexes = [span.kind for span in spans.values()], list(spans)
        probabilities = relation_probabilities(
            pairs["related"][0] if self.card.recipe.two_stages else None,
            pairs["which"][0],
            self._allowed[np.ix_(kinds, kinds)],
            self._symmetric,
        )
        for head, tail, relation in np.argwhere(probabilities > _POSSIBLE):
            confidence = float(probabilities[head, tail, relation])
            yield Link(indexes[head], indexes[tail], self._relations[relation], confidence)
