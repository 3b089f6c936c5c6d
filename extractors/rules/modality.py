"""Whether an act is required, permitted or forbidden, by the ontology's cue words.

The network learns this too. A prohibition read as a duty is the worst error there is, so where
either takes an act for forbidden it is, and where the other disagrees it is doubted as well.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from rdflib import URIRef

from extractors.labelled import DOUBTED, FORBIDDEN, PERMITTED, REQUIRED, Labelled, Link, Mention
from extractors.reading.document import Sentence
from extractors.reading.sentences import is_lead_in
from extractors.rules.wordlists import any_of
from kg.ontology import OK
from kg.schema import Schema
from kg.steering import Steering

_STOP = re.compile(r"[;；。]|\bbut\b|但|否则", re.I)
_PAUSE = re.compile(r"[,，]|\b(?:before|after|until|unless|without|when|if)\b", re.I)
_ASIDE = re.compile(r"^\s*,[^,]*,")
_NEGATION = re.compile(r"\bnot\b|[不无]", re.I)
_UNCLEAR = 0.4
_COLON = re.compile("[:：]")


class Modalities:
    def __init__(self, schema: Schema) -> None:
        steering = Steering(schema)
        self._acts = {n for n, iri in schema.classes.items() if iri in steering.acts}
        self._conditions = {n for n, iri in schema.classes.items() if iri in steering.conditions}

        def cues(annotation: URIRef) -> list[str]:
            owners = set(steering.acts.values())
            return [cue for owner in owners for cue in steering.words(owner, annotation)]

        kinds = {REQUIRED: OK.requires, PERMITTED: OK.permits, FORBIDDEN: OK.forbids}
        self._kinds = {kind: re.compile(any_of(cues(each)), re.I) for kind, each in kinds.items()}
        self._cue = re.compile(any_of(c for each in kinds.values() for c in cues(each)), re.I)
        self._below = re.compile(any_of([*cues(OK.forbids), *cues(OK.forbidsBelow)]), re.I)
        self._afterwards = re.compile(any_of(cues(OK.forbidsAfterwards)), re.I)
        names = {each.iri: name for name, each in schema.relations.items()}
        self._if_forbidden = {
            name: names[banned]
            for iri, name in names.items()
            if (banned := steering.setting(iri, OK.ifForbidden)) in names
        }

    def decided(self, text: str, mentions: Sequence[Mention]) -> list[Mention]:
        """The mentions, each act with its modality."""
        if not any(mention.label in self._acts for mention in mentions):
            return [replace(mention, modality=None) for mention in mentions]
        # A "cannot" inside a condition or a name forbids nothing.
        cues = [
            cue
            for cue in self._cue.finditer(text)
            if not any(m.start <= cue.start() and cue.end() <= m.end for m in mentions)
        ]
        return [
            self._decided(text, mention, cues)
            if mention.label in self._acts
            else replace(mention, modality=None)
            for mention in mentions
        ]

    def in_passages(
        self, sentences: Sequence[Sentence], texts: Sequence[Labelled]
    ) -> Iterator[Labelled]:
        """Under a heading or after a lead-in that bans, an act with no cue is no duty.

        The layout does not show how far the ban reaches, so the act is doubted too.
        """
        section, is_led = None, False
        for sentence, text in zip(sentences, texts, strict=True):
            is_led &= sentence.section == section
            section, has_cue = sentence.section, bool(self._cue.search(text.text))
            is_banned = is_led or bool(section and self._below.search(section))
            yield self._banned(text) if is_banned and not has_cue else text
            if not sentence.lead_in and is_lead_in(text.text):
                is_led = bool(self._below.search(text.text))
            elif has_cue and not sentence.lead_in:
                is_led = False

    def _banned(self, text: Labelled) -> Labelled:
        acts = {at for at, m in enumerate(text.entities) if m.modality not in (None, FORBIDDEN)}
        mentions = tuple(
            replace(m, modality=FORBIDDEN, confidence=m.confidence * _UNCLEAR) if at in acts else m
            for at, m in enumerate(text.entities)
        )
        links = tuple(
            replace(k, confidence=k.confidence * _UNCLEAR) if acts & {k.head, k.tail} else k
            for k in self.agreeing(mentions, text.relations)
        )
        return replace(text, entities=mentions, relations=links)

    def agreeing(self, mentions: Sequence[Mention], links: Iterable[Link]) -> Iterator[Link]:
        """The links, with "performs" and "must not perform" as their acts' modalities have it."""
        duties = {banned: duty for duty, banned in self._if_forbidden.items()}
        for link in links:
            is_forbidden = mentions[link.tail].modality == FORBIDDEN
            labels = self._if_forbidden if is_forbidden else duties
            yield replace(link, label=labels.get(link.label, link.label))

    def _decided(self, text: str, act: Mention, cues: Sequence[re.Match[str]]) -> Mention:
        by_rule, is_direct = self._by_rule(text, act, cues)
        learnt, last = act.modality, [cue[0] for cue in cues if cue.end() <= act.start][-1:]
        # The network takes "need not" and "shall not fail to" for bans.
        if by_rule != FORBIDDEN and is_direct and last and _NEGATION.search(last[0]):
            learnt = None
        if learnt is None:
            is_sure, verdict = is_direct or by_rule != FORBIDDEN, by_rule
        elif by_rule == FORBIDDEN and is_direct:
            # The network has seen sentences only, and no list item after its lead-in.
            is_listed = bool(_COLON.search(text, 0, act.start))
            is_sure, verdict = learnt == FORBIDDEN or is_listed, FORBIDDEN
        elif learnt == FORBIDDEN:
            is_sure, verdict = by_rule == FORBIDDEN or not is_direct, FORBIDDEN
        else:
            is_sure, verdict = True, learnt
        return replace(
            act, modality=verdict, confidence=act.confidence * (1 if is_sure else DOUBTED)
        )

    def _by_rule(self, text: str, act: Mention, cues: Sequence[re.Match[str]]) -> tuple[str, bool]:
        """Also whether the cue stands in the act's own clause, or leads the list that it is in."""
        later = self._afterwards.search(text, act.end)
        if (
            later
            and not _STOP.search(gap := text[act.end : later.start()])
            and not self._cue.search(gap)
        ):
            return FORBIDDEN, not re.search("[,，]", gap)
        cue = next((each for each in reversed(cues) if each.end() <= act.start), None)
        colon = _COLON.search(text, 0, act.start)
        if (
            colon
            and self._afterwards.search(text, 0, colon.start())
            and not (cue and cue.start() > colon.start())
        ):
            return FORBIDDEN, True
        if cue is None:
            return REQUIRED, False
        kind = next(kind for kind, cues in reversed(self._kinds.items()) if cues.fullmatch(cue[0]))
        gap = _ASIDE.sub("", text[cue.end() : act.start])
        if _COLON.search(gap):
            return kind, True
        return (REQUIRED, False) if _STOP.search(gap) else (kind, not _PAUSE.search(gap))
