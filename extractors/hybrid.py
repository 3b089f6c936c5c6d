"""The two extractors: the rules alone, and the network joined with the rules."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from extractors.labelled import DOUBTED, Labelled, Link, Mention
from extractors.neural.calibration import calibrated
from extractors.neural.model import Encoding, Model
from extractors.neural.roles import with_roles
from extractors.neural.screen import Screen
from extractors.neural.sessions import cores, threads
from extractors.rules.acronyms import abbreviates, bracketed
from extractors.rules.cues import Cues
from extractors.rules.denial import is_denied
from extractors.rules.english import is_jumble
from extractors.rules.modality import Modalities
from extractors.rules.pairs import PairRules
from extractors.rules.phrases import Phrases
from kg.schema import Schema

_NO_RELATIONS = "The ontology has no relation of its own. Mark imported terms with ok:extract true."
_MOST_MENTIONS = 200
"""The facts of a sentence grow with the square of this."""
_TOO_MANY = f"it names over {_MOST_MENTIONS} entities in one sentence, so it needs full stops"
_RULES_ALONE = 0.15
"""The chance of a relation that the network has all but ruled out, before the rules weigh in."""
_RULES_ODDS = 3.0


class RulesExtractor:
    """Serves an ontology that has no labelled text yet."""

    name = "rules"

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self.notes: Sequence[str] = () if schema.relations else [_NO_RELATIONS]
        self._phrases = Phrases(schema, guess=True)
        self._cues, self._pairs, self._modalities = (
            Cues(schema),
            PairRules(schema),
            Modalities(schema),
        )

    def min_confidence(self, text: str) -> float:
        return 0.0

    def label(self, texts: Sequence[str], cases: Sequence[str | None] = ()) -> Iterator[Labelled]:
        return map(self._label, texts)

    def _label(self, text: str) -> Labelled:
        if len(found := self._phrases.find(text)) > _MOST_MENTIONS:
            return Labelled(text, unread=_TOO_MANY)
        mentions, acronyms = _with_acronyms(text, found, self._schema)
        mentions = self._modalities.decided(text, mentions)
        links = [
            *self._cues.find(text, mentions, {link.tail for link in acronyms}),
            *self._pairs.find(text, mentions),
        ]
        agreeing = {
            (k.head, k.tail, k.label): k for k in self._modalities.agreeing(mentions, links[::-1])
        }
        stated = _stated(text, mentions, [*agreeing.values(), *acronyms], self._schema)
        return Labelled(text, tuple(mentions), tuple(sorted(stated)))


class HybridExtractor:
    """The network finds mentions, the rules complete them, and the network relates them."""

    name = "model"
    notes: Sequence[str] = ()

    def __init__(self, schema: Schema, model: Model, screen: Screen | None = None) -> None:
        """With a screen, a text that is sure to state no relation gets no mentions either."""
        self._screen = screen
        self._schema, self._model, self._card = schema, model, model.card
        self._phrases, self._pairs, self._modalities = (
            Phrases(schema),
            PairRules(schema),
            Modalities(schema),
        )

    def min_confidence(self, text: str) -> float:
        return self._card.min_confidence

    def label(self, texts: Sequence[str], cases: Sequence[str | None] = ()) -> Iterator[Labelled]:
        with threads(cores() if self._model.is_compiled else 1) as pool:
            # Manuals and records repeat themselves.
            labelled = {text: pool.submit(self._label, text) for text in dict.fromkeys(texts)}
            yield from with_roles((labelled[t].result() for t in texts), cases, self._card)

    def _label(self, text: str) -> tuple[Labelled, list[float]]:
        if self._screen and not self._screen.passes(text):
            return Labelled(text), []
        encoding = self._model.encode(text)
        if len(found := self._joined(text, encoding.mentions)) > _MOST_MENTIONS:
            return Labelled(text, unread=_TOO_MANY), []
        mentions, acronyms = _with_acronyms(text, found, self._schema)
        mentions = self._modalities.decided(text, mentions)
        by_rule = {
            end for link in acronyms for end in ((link.head, link.tail), (link.tail, link.head))
        }
        links = [
            self._weighed(text, mentions, link)
            for link in self._related(text, encoding, mentions)
            if (link.head, link.tail) not in by_rule
        ]
        stated = _stated(
            text, mentions, [*links, *acronyms], self._schema, self._card.drops_denials
        )
        curves = self._card.calibration
        relations = (
            replace(k, confidence=calibrated(k.confidence, curves.relations)) for k in stated
        )
        labelled = Labelled(
            text,
            tuple(
                replace(m, confidence=calibrated(m.confidence, curves.entities)) for m in mentions
            ),
            tuple(sorted(link for link in relations if link.confidence >= curves.floor)),
        )
        return labelled, encoding.roles

    def _related(self, text: str, encoding: Encoding, mentions: Sequence[Mention]) -> list[Link]:
        """The network's relations. Each that a pair rule gives too has its odds raised."""
        agreeing = partial(self._modalities.agreeing, mentions)
        links = {(k.head, k.tail): k for k in agreeing(self._model.relate(encoding, mentions))}
        for link in agreeing(self._pairs.find(text, mentions)):
            learnt = links.get((link.head, link.tail), replace(link, confidence=_RULES_ALONE))
            if learnt.label == link.label and (link.tail, link.head) not in links:
                raised = _RULES_ODDS * learnt.confidence
                links[link.head, link.tail] = replace(
                    link, confidence=raised / (raised + 1 - learnt.confidence)
                )
        return list(links.values())

    def _joined(self, text: str, found: Sequence[Mention]) -> list[Mention]:
        """The network's mentions under the rules' classes, and the terms that it missed."""
        if not self._card.uses_terms:
            return [m for m in found if not self._phrases.is_vague(text[m.start : m.end])]
        mentions = [
            replace(mention, label=self._phrases.class_of(words) or mention.label)
            for span in found
            for mention in self._phrases.parted(text, span)
            if not self._phrases.is_vague(words := text[mention.start : mention.end])
        ]
        missed = _clear_of(self._phrases.listed_terms(text), found)
        return sorted([*mentions, *(replace(term, confidence=DOUBTED) for term in missed)])

    def _weighed(self, text: str, mentions: Sequence[Mention], link: Link) -> Link:
        """A short form joins two names for good, so its letters must bear it out."""
        long, short = (text[m.start : m.end] for m in (mentions[link.head], mentions[link.tail]))
        if self._schema.relations[link.label].is_short_form and not abbreviates(short, long):
            return replace(link, confidence=link.confidence * DOUBTED)
        return link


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


def _stated(
    text: str,
    mentions: Sequence[Mention],
    links: Iterable[Link],
    schema: Schema,
    drops_denials: bool = True,
) -> Iterator[Link]:
    """The relations that the text does not deny, each no surer than its two mentions."""
    trust = DOUBTED if is_jumble(text) else 1
    for link in links:
        head, tail = mentions[link.head], mentions[link.tail]
        # A forbidden act keeps its object and its condition: its modality says the rest.
        is_act = head.modality or tail.modality
        can_be_denied = drops_denials and not (is_act or schema.relations[link.label].is_short_form)
        if not (can_be_denied and is_denied(text, head, tail)):
            confidence = trust * link.confidence * min(head.confidence, tail.confidence)
            yield replace(link, confidence=confidence)
