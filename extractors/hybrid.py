"""The two extractors: the rules alone, and the network joined with the rules."""

import os
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from extractors.labelled import Extractor, Labelled, Link, Mention
from extractors.neural.card import CARD, Card
from extractors.neural.model import Model
from extractors.rules.acronyms import abbreviates, bracketed
from extractors.rules.cues import Cues
from extractors.rules.denial import is_denied
from extractors.rules.english import is_jumble
from extractors.rules.phrases import Phrases
from kg.errors import OntokeelError
from kg.schema import Schema

BUNDLED_MODELS = Path(__file__).parent / "models"
_DOUBTED = 0.5
"""The factor on the confidence of what one side found and the other has reason to doubt."""


class RulesExtractor:
    """Serves an ontology that has no labelled text yet."""

    name = "rules"
    min_confidence = 0.0

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._phrases = Phrases(schema)
        self._cues = Cues(schema)

    def label(self, texts: Sequence[str]) -> Iterator[Labelled]:
        return map(self._label, texts)

    def _label(self, text: str) -> Labelled:
        mentions, acronyms = _with_acronyms(text, self._phrases.find(text), self._schema)
        links = self._cues.find(text, mentions, {link.tail for link in acronyms})
        return _finished(text, mentions, [*links, *acronyms], self._schema)


class HybridExtractor:
    """The network finds mentions, the rules complete them, and the network relates them."""

    def __init__(self, schema: Schema, folder: Path, encoder: str | None = None) -> None:
        self._schema = schema
        self._model = Model(folder, schema, encoder)
        self._phrases = Phrases(schema)
        self.name = f"model {folder.resolve().name}"
        self.min_confidence = self._model.card.min_confidence

    def label(self, texts: Sequence[str]) -> Iterator[Labelled]:
        pool = ThreadPoolExecutor(_cores())
        try:
            yield from pool.map(self._label, texts)
        finally:
            pool.shutdown(cancel_futures=True)

    def _label(self, text: str) -> Labelled:
        encoding = self._model.encode(text)
        mentions, acronyms = _with_acronyms(
            text, self._joined(text, encoding.mentions), self._schema
        )
        by_rule = {
            end for link in acronyms for end in ((link.head, link.tail), (link.tail, link.head))
        }
        links = [
            self._weighed(text, mentions, link)
            for link in self._model.relate(encoding, mentions)
            if (link.head, link.tail) not in by_rule
        ]
        return _finished(text, mentions, [*links, *acronyms], self._schema)

    def _joined(self, text: str, found: Sequence[Mention]) -> list[Mention]:
        """The network's mentions under the rules' classes, and the terms that it missed."""
        mentions = [
            replace(mention, label=self._phrases.class_of(words) or mention.label)
            for span in found
            for mention in self._phrases.parted(text, span)
            if not self._phrases.is_vague(words := text[mention.start : mention.end])
        ]
        missed = _clear_of(self._phrases.listed_terms(text), found)
        return sorted([*mentions, *(replace(term, confidence=_DOUBTED) for term in missed)])

    def _weighed(self, text: str, mentions: Sequence[Mention], link: Link) -> Link:
        """A short form joins two names for good, so its letters must bear it out."""
        long, short = (text[m.start : m.end] for m in (mentions[link.head], mentions[link.tail]))
        if self._schema.relations[link.label].is_short_form and not abbreviates(short, long):
            return replace(link, confidence=link.confidence * _DOUBTED)
        return link


def open_extractor(
    schema: Schema, kind: str = "hybrid", model: Path | None = None, encoder: str | None = None
) -> Extractor:
    """The rules, or the hybrid with the given model or the one bundled for the ontology."""
    if kind not in ("hybrid", "rules"):
        raise OntokeelError(f"{kind}: there is no such extractor. Choose hybrid or rules.")
    if kind == "rules":
        if model:
            raise OntokeelError("The rules extractor uses no model. Leave out --model.")
        return RulesExtractor(schema)
    folder = model or _bundled_model(schema)
    return HybridExtractor(schema, folder, encoder or os.environ.get("ONTOKEEL_ENCODER"))


def _bundled_model(schema: Schema) -> Path:
    for card in sorted(BUNDLED_MODELS.glob(f"*/{CARD}")):
        if Card.read(card.parent).ontology in schema.ontology.includes:
            return card.parent
    raise OntokeelError(
        f"<{schema.ontology.iri}>: no model is bundled for this ontology. "
        "Name one with --model DIR, or use its labels and cue words with --extractor rules."
    )


def _with_acronyms(
    text: str, mentions: Sequence[Mention], schema: Schema
) -> tuple[list[Mention], list[Link]]:
    relation = next((name for name, r in schema.relations.items() if r.is_short_form), None)
    if relation is None:
        return list(mentions), []
    pairs: list[tuple[Mention, Mention]] = []
    for pair in bracketed(text, mentions):
        if not pairs or max(pairs[-1]).end <= min(pair).start:
            pairs.append(pair)
    paired = [mention for pair in pairs for mention in pair]
    joined = sorted([*paired, *_clear_of(mentions, paired)])
    place = {mention: index for index, mention in enumerate(joined)}
    return joined, [Link(place[long], place[short], relation) for long, short in pairs]


def _clear_of(mentions: Iterable[Mention], taken: Iterable[Mention]) -> list[Mention]:
    covered = {place for mention in taken for place in range(mention.start, mention.end)}
    return [
        mention for mention in mentions if covered.isdisjoint(range(mention.start, mention.end))
    ]


def _finished(
    text: str, mentions: Sequence[Mention], links: Iterable[Link], schema: Schema
) -> Labelled:
    """Drop what the text denies, and make a relation no surer than its two mentions."""
    kept = []
    trust = _DOUBTED if is_jumble(text) else 1
    for link in links:
        head, tail = mentions[link.head], mentions[link.tail]
        if schema.relations[link.label].is_short_form or not is_denied(text, head, tail):
            confidence = trust * link.confidence * min(head.confidence, tail.confidence)
            kept.append(replace(link, confidence=round(confidence, 3)))
    rounded = (replace(mention, confidence=round(mention.confidence, 3)) for mention in mentions)
    return Labelled(text, tuple(rounded), tuple(sorted(kept)))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
