"""One state of a store, with what questions need of its ontologies."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import pyoxigraph as ox

from kg import names
from kg.candidates import fact_node
from kg.domains import prefixes_of, stored_domains
from kg.draft import Draft, Snapshot, Statement
from kg.errors import OntokeelError, did_you_mean
from kg.facts import Evidence, Fact
from kg.listing import Listing
from kg.rulebook import rulebook_of
from kg.sparql import query_in, run_query
from kg.spelling import short
from kg.steering import Steering
from kg.vocabulary import OK, RDF
from ontokeel.asking.thesaurus import Thesaurus


class Lookup:
    def __init__(self, store: Snapshot) -> None:
        self.store, self.draft = store, Draft(store)
        self.listing, self.prefixes = Listing(self.draft), prefixes_of(self.draft)
        self.rulebook = rulebook_of(stored_domains(self.draft))
        self.axioms, self.steering = self.rulebook.axioms, Steering(self.rulebook.axioms)

    @cached_property
    def thesaurus(self) -> Thesaurus:
        return Thesaurus(self.axioms)

    @cached_property
    def scopes(self) -> list[str]:
        stated: set[Any] = {quad.object for quad in self.draft.match(None, OK.scope, None)}
        return sorted({names.scope(each.value) for each in stated})

    def select(self, name: str, **terms: Iterable[str]) -> tuple[str, list[Any]]:
        """Run a query of this package, with IRIs for each `$name` in it. Also gives its text."""
        query = query_in(__package__, name)
        for place, iris in terms.items():
            query = query.replace(f"${place}", " ".join(map(self._written, sorted(iris))))
        solutions: Any = run_query(self.store, query, self.prefixes)
        return query, list(solutions)

    def facts_stating(self, statement: Statement) -> list[Fact]:
        """The accepted facts that put a triple in the graph, however they word it."""
        wordings = map(self.rulebook.canonical, self.rulebook.entailing(statement))
        return self._accepted(map(fact_node, wordings))

    def facts_about(self, entity: ox.NamedNode, *roles: ox.NamedNode) -> list[Fact]:
        ends = roles or (RDF.subject, RDF.object)
        return self._accepted(fact for role in ends for fact in self.draft.subjects(role, entity))

    def scope_of(self, iri: str) -> str | None:
        return min((s.value for s in self.draft.objects(ox.NamedNode(iri), OK.scope)), default=None)

    def known_scope(self, scope: str) -> str:
        if (wanted := names.scope(scope)) not in self.scopes:
            raise OntokeelError(
                f"{scope}: the store has no such scope. It has: {', '.join(self.scopes) or 'none'}."
                f"{did_you_mean(wanted, self.scopes)}"
            )
        return wanted

    def _accepted(self, nodes: Iterable[ox.NamedNode]) -> list[Fact]:
        own = (
            node
            for node in sorted(set(nodes), key=str)
            if self.draft.objects(node, OK.status) == [OK.Accepted]
        )
        return list(map(self.listing.fact, own))

    def _written(self, iri: str) -> str:
        name = short(iri, self.prefixes)
        return name if name.replace(":", "", 1).isalnum() else str(ox.NamedNode(iri))


def passages(facts: Iterable[Fact]) -> list[Evidence]:
    """Each passage of the facts once, the surest first."""
    every = sorted((e for fact in facts for e in fact.evidence), key=lambda e: -e.confidence)
    distinct: dict[tuple[object, ...], Evidence] = {}
    for each in every:
        distinct.setdefault((each.document, each.page, each.start, each.quote), each)
    return list(distinct.values())
