"""Writing the graph, with its facts and evidence, as RDF."""

from collections.abc import Iterator
from pathlib import Path

import pyoxigraph as ox

from kg.domains import prefixes_of
from kg.draft import Draft, Snapshot
from kg.literals import is_rewritten, written_literals
from kg.saving import replacing
from kg.vocabulary import is_record

NEO4J_FORMS = ("cypher", "neo4j-csv", "neo4j")
RDF_FORMS = {
    "turtle": ox.RdfFormat.TURTLE,
    "nquads": ox.RdfFormat.N_QUADS,
    "jsonld": ox.RdfFormat.JSON_LD,
}


def export_rdf(store: Snapshot, form: str, path: Path) -> None:
    draft = Draft(store)
    prefixes = {name: iri for name, iri in prefixes_of(draft).items() if name}
    with replacing(path) as partial, partial.open("wb") as file:
        ox.serialize(_triples(store, draft), file, RDF_FORMS[form], prefixes=prefixes)


def _triples(store: Snapshot, draft: Draft) -> Iterator[ox.Triple]:
    restored = None
    for quad in store.quads_for_pattern(None, None, None, ox.DefaultGraph()):
        subject, predicate, value = triple = quad.triple
        if not is_rewritten(value) or is_record(subject.value):
            yield triple
        elif restored != (subject, predicate):
            # On a shared server, the ledger knows nothing of others' literals.
            written = written_literals(draft, subject, predicate)
            restored = (subject, predicate) if written else None
            yield from (ox.Triple(subject, predicate, each) for each in written or [value])
