"""From a sentence's mentions to the entities that it names."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from extractors.labelled import Labelled
from extractors.rules.plurals import Plurals
from extractors.scenarios import Scenarios
from extractors.synonyms import Synonyms
from kg import names
from kg.facts import Attribute, Named, Value
from kg.ontology import OK
from kg.schema import Schema
from kg.steering import Steering
from kg.vocabulary import XSD


@dataclass(frozen=True)
class Place:
    """Where a sentence stands, as far as that tells entities apart."""

    passage: str
    """Stays the same while the words do, wherever in their document they move."""
    case_key: str
    case: Named | None


@dataclass(frozen=True)
class _Traits:
    """What an ontology says of the members of a class."""

    local_to: str | None
    named_after: str | None
    in_case: str | None
    kind: str | None
    modality: str | None
    position: str | None


class Naming:
    def __init__(self, schema: Schema, scope: str) -> None:
        self._schema, self._scope, self._steering = schema, scope, Steering(schema)
        self._plurals, self._synonyms = Plurals(schema), Synonyms(schema)
        self._scenarios = Scenarios(schema)
        self._ordering = self._steering.marked(OK.orders)
        self.traits = cache(self._traits)

    def shared(self, words: str, class_iri: str) -> Named:
        """An entity that is the same wherever it is named."""
        general = names.split_unit(words)[0]
        fused = self._synonyms.fused(general)
        return Named(
            words, class_iri, self._schema.name, self._scope, "" if fused == general else fused
        )

    def local(
        self,
        words: str,
        class_iri: str,
        within: str,
        key: str = "",
        place: Place | None = None,
        position: int = 0,
    ) -> Named:
        """An entity that is one with no other, unless that has the same key in the same place."""
        traits = self.traits(class_iri)
        attributes: list[Attribute] = []
        if traits.in_case and place and place.case:
            attributes.append((traits.in_case, place.case))
        if traits.position and position:
            attributes.append((traits.position, Value(str(position), XSD.integer.value)))
        named, key = Named(words, class_iri, self._schema.name, self._scope), f"{within} {key}"
        return replace(named, key=key.strip(), attributes=tuple(attributes), within=within)

    def of_mention(
        self, text: Labelled, index: int, words: str, place: Place, after: int | None = None
    ) -> Named:
        """`after` is the mention to name it after, where the sentence gives it several."""
        mention = text.entities[index]
        class_iri = self._schema.classes[mention.label]
        traits = self.traits(class_iri)
        if clause := self._scenarios.full_name(text, index):
            return self.local(clause, class_iri, "", names.key(clause.lower()))
        words = self._plurals.plain(words, text.text)
        qualifiers = self.qualifiers(text, index)
        if after not in qualifiers:
            after = qualifiers[0] if len(qualifiers) == 1 else None
        qualifier = "" if after is None else text.name_of(after)
        if traits.local_to is None:
            return self.shared(names.joined([qualifier, words]), class_iri)
        if traits.local_to == "mention":
            key, position = str(mention.start), self._position(text, index)
            named = self.local(names.plain(words), class_iri, place.passage, key, place, position)
            named = replace(named, column=mention.start + 1)
        else:
            key = f"{self._identity(qualifier)} {self._identity(words)}"
            label = names.joined([names.label(qualifier), names.plain(words)])
            named = self.local(label, class_iri, place.case_key, key, place)
        modality = (
            [(traits.modality, Value(mention.modality))]
            if traits.modality and mention.modality
            else []
        )
        return replace(named, attributes=(*modality, *named.attributes, *self._kind(traits, words)))

    def qualifiers(self, text: Labelled, index: int) -> list[int]:
        """The mentions that this one is named after."""
        relation = self.traits(self._schema.classes[text.entities[index].label]).named_after
        return [
            link.head + link.tail - index
            for link in text.relations
            if index in (link.head, link.tail)
            and self._schema.relations[link.label].iri == relation
        ]

    def _kind(self, traits: _Traits, words: str) -> Iterator[Attribute]:
        if traits.kind and (kind := self._steering.range_of(traits.kind)):
            fused = self._synonyms.fused(names.plain(words).lower())
            yield traits.kind, self.local(fused, kind, "", names.key(fused))

    def _identity(self, words: str) -> str:
        general = names.split_unit(words)[0]
        return f"{names.key(self._synonyms.fused(general).lower())}/{names.Name.of(words).unit}"

    def _position(self, text: Labelled, index: int) -> int:
        """Among its sentence's mentions of its class: by the stated order, else as they stand."""
        own = [
            i for i, each in enumerate(text.entities) if each.label == text.entities[index].label
        ]
        earlier: dict[int, list[int]] = {each: [] for each in own}
        for link in text.relations:
            if self._schema.relations[link.label].iri in self._ordering and link.tail in earlier:
                earlier[link.tail].append(link.head)
        return _in_order(own, earlier).index(index) + 1

    def _traits(self, class_iri: str) -> _Traits:
        steering = self._steering
        return _Traits(
            *(steering.setting(class_iri, each) for each in (OK.localTo, OK.namedAfter)),
            *(
                steering.property_for(class_iri, each)
                for each in (OK.inCase, OK.kind, OK.modality, OK.position)
            ),
        )


def _in_order(items: list[int], earlier: dict[int, list[int]]) -> list[int]:
    """Each item comes as soon as all that must come before it have."""
    ordered: list[int] = []
    entered = set()

    def enter(item: int) -> None:
        if item not in entered:
            entered.add(item)
            for each in sorted(earlier.get(item, ())):
                enter(each)
            ordered.append(item)

    for item in items:
        enter(item)
    return ordered
