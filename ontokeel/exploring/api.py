"""Looking around in a store, from any number of threads."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice
from typing import Any

from rdflib import URIRef

from kg.domains import prefixes_of
from kg.draft import Draft, Snapshot
from kg.errors import OntokeelError
from kg.facts import Fact, Status
from kg.listing import Listing
from kg.schema import Axioms, Schema
from kg.sources import document_names, origin_of
from kg.store import Standing, Store
from kg.vocabulary import OK, RDF, RDFS, local_name
from ontokeel.exploring.neighbours import Neighbourhood, Node, Surroundings
from ontokeel.exploring.overview import Overview, overview_of
from ontokeel.exploring.search import Index

MOST = 500


@dataclass(frozen=True)
class StoredDocument:
    name: str
    pages: int | None
    sentences: int | None
    statements: int
    """How many times it states a fact."""


@dataclass(frozen=True)
class Example:
    name: str
    question: str
    query: str


class Explorer:
    """A `KnowledgeGraph` has one as its `explore`."""

    def __init__(self, store: Store) -> None:
        self._place, self._index = Standing(store, Surroundings), Standing(store, Index)
        self._overviews = Standing(store, _overviews)

    def search(self, text: str, limit: int = 20) -> list[Node]:
        """The entities with these words in a name, the closest first."""
        _check(limit)
        with self._index.shared(may_lag=True) as index, self._place.shared() as place:
            nodes = map(place.node, index.matching(text))
            return list(islice((node for node in nodes if node.kind), limit))

    def neighbours(
        self,
        entity: str | None,
        *,
        scenario: str | None = None,
        relation: str | None = None,
        offset: int = 0,
        limit: int = 30,
    ) -> Neighbourhood:
        """A page of the facts about an entity, given by its IRI, or else of a scenario's."""
        _check(limit, offset)
        with self._place.shared() as place:
            return place.around(entity, scenario, relation, offset, limit)

    def facts(self, status: Status, limit: int = 100, offset: int = 0) -> list[Fact]:
        """A page of them, in an order that holds until the store changes."""
        _check(limit, offset)
        with self._place.shared() as place:
            quads: Any = place.draft.match(None, OK.status, getattr(OK, status.title()))
            listing = Listing(place.draft)
            return [listing.fact(quad.subject) for quad in islice(quads, offset, offset + limit)]

    def other_names(self, entity: str) -> list[str]:
        """Its acronyms, and the names that were merged into it."""
        with self._place.shared() as place:
            return place.other_names(entity)

    def relations_of(self, entity: str | None) -> list[str]:
        """The properties that lead to an entity or from it."""
        with self._place.shared() as place:
            return place.relations_of(entity) if entity else []

    def prefixes(self) -> dict[str, str]:
        with self._place.shared() as place:
            return prefixes_of(place.draft)

    def axioms(self) -> Axioms:
        """All that the store's ontologies say."""
        with self._place.shared() as place:
            return place.rulebook.axioms

    def scenario_names(self) -> list[str]:
        with self._place.shared() as place:
            nodes = place.draft.subjects(RDF.type, OK.Scenario)
            return sorted(x.value for n in nodes for x in place.draft.objects(n, RDFS.label))

    def overview(self, language: str = "en") -> Overview:
        with self._overviews.shared() as overviews:
            return overviews(language)

    def documents(self) -> list[StoredDocument]:
        with self._place.shared() as place:
            return [_document(place.draft, name) for name in document_names(place.draft)]

    def schemas(self) -> dict[str, Schema]:
        """The store's ontologies, by their bundled names or their files."""
        with self._place.shared() as place:
            return place.rulebook.schemas

    def examples(self, language: str = "en") -> list[Example]:
        """The competency questions."""
        with self._place.shared() as place:
            axioms = place.rulebook.axioms
            return [
                Example(local_name(each.iri), axioms.label(URIRef(each.iri), language), each.query)
                for each in axioms.competency_questions
                if each.query
            ]


def _document(draft: Draft, name: str) -> StoredDocument:
    origin = origin_of(draft, name)
    return StoredDocument(name, origin.get("pages"), origin.get("sentences"), origin["statements"])


def _overviews(store: Snapshot) -> Callable[[str], Overview]:
    return cache(partial(overview_of, Surroundings(store)))


def _check(limit: int, offset: int = 0) -> None:
    if not (1 <= limit <= MOST and 0 <= offset < 2**31):
        raise OntokeelError(f"The limit is from 1 to {MOST}, and the offset 0 or more.")
