"""The scenario of each sentence: the condition that leads its passage, else its heading."""

import re
from collections.abc import Iterator, Sequence

from extractors.labelled import Labelled, Mention
from extractors.reading.document import Sentence
from extractors.rules.wordlists import any_of
from kg import names
from kg.ontology import OK
from kg.schema import Schema
from kg.steering import Steering

_ARTICLE = re.compile(r"^(?:[Tt]he|[Aa]n|a) ")
_CLAUSE_END = re.compile("[,，;；:：]")


class Scenarios:
    def __init__(self, schema: Schema) -> None:
        steering = Steering(schema)
        self._conditions = {n for n, iri in schema.classes.items() if iri in steering.conditions}
        self._acts = {n for n, iri in schema.classes.items() if iri in steering.acts}
        markers, reversing, ending = (
            any_of(word for iri in steering.conditions for word in steering.words(iri, each))
            for each in (OK.marker, OK.reversingMarker, OK.endsScenario)
        )
        self._marker = re.compile(rf"^\W*(?:{markers}\s*)*", re.I)
        self._ending = re.compile(rf"\W*{ending}", re.I)
        self._reversing = re.compile(rf"{reversing}\s*(?:(?:the|an?)\s+)?$", re.I)

    def of(self, sentences: Sequence[Sentence], texts: Sequence[Labelled]) -> Iterator[str | None]:
        """A condition holds on to the end of its paragraph, or until another takes its place."""
        condition: str | None = None
        paragraph = None
        for sentence, text in zip(sentences, texts, strict=True):
            goes_on = sentence.paragraph == paragraph and not self._ending.match(text.text)
            carried = condition if goes_on else None
            condition, paragraph = self._leading(text) or carried, sentence.paragraph
            yield condition or sentence.section

    def full_name(self, text: Labelled, index: int) -> str | None:
        """A condition's name, with an "unless" before it: without that it says the opposite."""
        mention = text.entities[index]
        if mention.label not in self._conditions:
            return None
        turned = self._reversing.search(text.text, max(mention.start - 30, 0), mention.start)
        words = names.plain(text.text[turned.start() if turned else mention.start : mention.end])
        return _ARTICLE.sub("", words)

    def _leading(self, text: Labelled) -> str | None:
        first = next((m for m in text.entities if m.label in self._conditions | self._acts), None)
        if first is None or first.label in self._acts:
            return None
        commas = [each.end() for each in _CLAUSE_END.finditer(text.text, 0, first.start)]
        start = self._after_actors(text, commas[-1] if commas else 0, first)
        end = first.end
        for mention in (m for m in text.entities if m.start >= first.end):
            if mention.label not in self._conditions or mention.start - end > 8:
                break
            end = mention.end
        inside = text.text[start : first.start]
        marker = self._marker.match(inside)
        words = names.plain(text.text[start + (marker.end() if marker else 0) : end])
        return _ARTICLE.sub("", words)

    def _after_actors(self, text: Labelled, start: int, condition: Mention) -> int:
        """In "值班员发现母线失压时" the condition is not about whoever then acts."""
        acting = {
            link.head for link in text.relations if text.entities[link.tail].label in self._acts
        }
        ends = (
            m.end for i, m in enumerate(text.entities) if i in acting and m.end <= condition.start
        )
        return max([start, *ends])
