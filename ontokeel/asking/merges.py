"""Names that may be one entity's. They are proposed, and never merged unasked."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import combinations

import pyoxigraph as ox

from kg.vocabulary import RDF
from ontokeel.asking.entities import Entities, Entity
from ontokeel.asking.finder import Speller
from ontokeel.asking.lookup import Lookup
from ontokeel.asking.words import Word, words_in


@dataclass(frozen=True)
class DoubtfulMerge:
    one: str
    other: str
    one_iri: str
    other_iri: str
    reason: str


def doubtful_merges(lookup: Lookup, entities: Entities) -> list[DoubtfulMerge]:
    """Among general terms of one class and scope, so two units or two sides are never proposed."""
    terms = [entity for entity in entities.all.values() if not entity.general]
    words = {entity: words_in(entity.label) for entity in terms}
    uses = Counter(word.stem for own in words.values() for word in own)
    speller = Speller(
        stem for stem, count in uses.items() if count > 1 or lookup.thesaurus.knows(stem)
    )

    groups: dict[object, list[Entity]] = defaultdict(list)
    mistyped = set()
    for entity in terms:
        mended = [Word(speller.mended(w.stem, w.text), w.text) for w in words[entity]]
        mistyped |= (
            {entity} if [w.stem for w in mended] != [w.stem for w in words[entity]] else set()
        )
        meanings = tuple(
            min(token.keys, key=lambda k: (k[0] != "=", k))
            for token in lookup.thesaurus.read(mended)
        )
        classes = frozenset(lookup.draft.objects(ox.NamedNode(entity.iri), RDF.type))
        groups[meanings or entity.iri, classes, entity.scope].append(entity)
    return [
        DoubtfulMerge(one.label, other.label, one.iri, other.iri, _reason(one, other, mistyped))
        for group in groups.values()
        for one, other in combinations(group, 2)
    ]


def _reason(one: Entity, other: Entity, mistyped: set[Entity]) -> str:
    if mistyped.intersection((one, other)):
        return "They differ by what looks like a slip in typing."
    return "The dictionary has their words as near synonyms or translations."
