"""What reviewers have ruled on which entity a name means. A later ruling overrides an earlier."""

from collections.abc import Iterable, Mapping, Sequence

import pyoxigraph as ox

from kg.vocabulary import ID

Ruling = Sequence[str]
"""`merge`, `part` or `confirm`, and then a term's IRI and an entity's."""

_GENERAL_SEGMENTS = ID.count("/") + 3


class Rulings:
    def __init__(self, rulings: Iterable[Ruling] = ()) -> None:
        self._into: dict[str, str] = {}
        self._parted: dict[str, set[str]] = {}
        self._confirmed: dict[str, list[str]] = {}
        for kind, term, entity in rulings:
            {"merge": self._merge, "part": self._part, "confirm": self._confirm}[kind](term, entity)

    def merged(self, entity: ox.NamedNode) -> ox.NamedNode:
        """The entity that it has become a part of, or itself. A unit follows its general term."""
        return ox.NamedNode(self._merged(entity.value)) if self._into else entity

    def parts(self, term: ox.NamedNode, entity: str) -> bool:
        """Whether a term has been ruled not to mean an entity."""
        others = self._parted.get(term.value, ())
        return any(self._merged(other) == self._merged(entity) for other in others)

    def confirmed(self, term: ox.NamedNode) -> list[str]:
        """The long forms that were accepted for an acronym, the earliest first."""
        return self._confirmed.get(term.value, [])

    def differences(self, other: "Rulings") -> set[ox.NamedNode]:
        """The terms that may mean something else under the other rulings."""
        terms = {term for term, _ in self._into.items() ^ other._into.items()}
        terms |= {*self._parted, *other._parted} if terms else set()
        terms |= _differing(self._parted, other._parted)
        terms |= _differing(self._confirmed, other._confirmed)
        return set(map(ox.NamedNode, terms))

    def _merged(self, iri: str) -> str:
        general = "/".join(iri.split("/")[:_GENERAL_SEGMENTS])
        return self._into.get(general, general) + iri.removeprefix(general)

    def _merge(self, term: str, entity: str) -> None:
        term, entity = self._merged(term), self._merged(entity)
        if term != entity:
            self._into |= {each: entity for each, into in self._into.items() if into == term}
            self._into[term] = entity

    def _part(self, term: str, entity: str) -> None:
        if self._into.get(term) == self._merged(entity):
            del self._into[term]
        self._parted.setdefault(term, set()).add(entity)

    def _confirm(self, term: str, entity: str) -> None:
        others = self._parted.get(term, set())
        others -= {other for other in others if self._merged(other) == self._merged(entity)}
        self._confirmed.setdefault(term, []).append(entity)


def _differing(one: Mapping[str, object], other: Mapping[str, object]) -> set[str]:
    return {term for term in {*one, *other} if one.get(term) != other.get(term)}
