"""What "it", "该部件" or a name cut short stands for, within one case."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import starmap

from extractors.labelled import DOUBTED, Extractor, Labelled, Mention
from extractors.rules.wordlists import any_of
from kg import names
from kg.ontology import OK
from kg.schema import Schema
from kg.steering import Steering

_STANDS_FOR_NOTHING = r"(?!\s+(?:\w+\s+){1,4}(?:that|whether)\b|\s+(?:is|was)\s+\w+\s+to\b)"
_ANOTHER = re.compile(
    r"(?:\b(?:an?|another|other|second|opposite|adjacent|spare)\s+|(?:另一?[个台只侧]?|其他|其它)的?)$",
    re.I,
)
_LOOKS_BACK = 2
"""Sentences."""


class References:
    def __init__(self, schema: Schema, extractor: Extractor) -> None:
        steering, self._extractor = Steering(schema), extractor
        self._roles = steering.roles
        self._anaphors = {
            name: re.compile(f"(?<!其){any_of(words)}{_STANDS_FOR_NOTHING}", re.I)
            for name, iri in schema.classes.items()
            if (words := steering.words(iri, OK.anaphor))
        }

    def resolved(self, case: Sequence[Labelled]) -> list[Labelled]:
        """A sentence that refers back is labelled again, with the name in place of the pronoun."""
        done: list[Labelled] = []
        for text in case:
            for label, anaphor in self._anaphors.items():
                text = self._with_name(text, label, anaphor, done)
            done.append(self._with_full_names(text, done))
        return done

    def _with_name(
        self, text: Labelled, label: str, anaphor: re.Pattern[str], before: Sequence[Labelled]
    ) -> Labelled:
        found = anaphor.search(text.text)
        # Where its own sentence names one, the extractor has followed the reference already.
        if not found or any(m.label == label and m.start < found.end() for m in text.entities):
            return text
        candidates = next(
            filter(None, (_names(t, label) for t in reversed(before[-_LOOKS_BACK:]))), []
        )
        if not candidates:
            return text
        start, end = found.start(), found.start() + len(candidates[0])
        reworded = text.text[:start] + candidates[0] + text.text[found.end() :]
        [again] = self._extractor.label([reworded])
        trust = DOUBTED if candidates[1:] else 1
        referring = {i for i, m in enumerate(again.entities) if m.start < end and start < m.end}
        links = tuple(
            replace(k, confidence=round(k.confidence * trust, 3))
            if {k.head, k.tail} & referring
            else k
            for k in again.relations
        )
        return replace(text, text=reworded, entities=again.entities, relations=links)

    def _with_full_names(self, text: Labelled, before: Sequence[Labelled]) -> Labelled:
        """ "The pump" is the one pump that the case has named more fully."""

        owned = {k.tail for k in text.relations if text.entities[k.tail].label in self._anaphors}

        def full(index: int, mention: Mention) -> Mention:
            if index in owned or _ANOTHER.search(text.text, 0, mention.start):
                return mention
            short = names.words(text.text[mention.start : mention.end].lower())
            earlier = {
                names.Name.of(name): name
                for each in (before if mention.label in self._anaphors else ())
                for name in _names(each, mention.label, all_of_them=True)
                if names.words(name.lower())[-len(short) :] == short
            }
            return replace(mention, name=earlier.popitem()[1]) if len(earlier) == 1 else mention

        # A manual speaks of many pumps, one after the other.
        if not any(each.role in self._roles for each in (*before, text)):
            return text
        return replace(text, entities=tuple(starmap(full, enumerate(text.entities))))


def _names(text: Labelled, label: str, all_of_them: bool = False) -> list[str]:
    """The distinct names of a class. In "the seal of the pump" only the seal is spoken of."""
    own = [i for i, mention in enumerate(text.entities) if mention.label == label]
    wholes = {link.head for link in text.relations if link.tail in own and not all_of_them}
    by_name = {names.Name.of(text.name_of(i)): text.name_of(i) for i in own if i not in wholes}
    return list(by_name.values())
