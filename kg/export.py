"""Writing the graph, with its facts and evidence, as RDF."""

from collections.abc import Iterator
from typing import IO

import pyoxigraph as ox

from kg.domains import prefixes_of
from kg.draft import Draft
from kg.literals import is_rewritten, written_literals
from kg.vocabulary import is_record

RDF_FORMS = {
    "turtle": ox.RdfFormat.TURTLE,
    "nquads": ox.RdfFormat.N_QUADS,
    "jsonld": ox.RdfFormat.JSON_LD,
}


def export_rdf(store: ox.Store, form: str, output: IO[bytes]) -> None:
    draft = Draft(store)
    prefixes = {name: iri for name, iri in prefixes_of(draft).items() if name}
    ox.serialize(_triples(store, draft), output, RDF_FORMS[form], prefixes=prefixes)


def _triples(store: ox.Store, draft: Draft) -> Iterator[ox.Triple]:
    restored = None
    for quad in store.quads_for_pattern(None, None, None, ox.DefaultGraph()):
        subject, predicate, value = triple = quad.triple
        if not is_rewritten(value) or is_record(subject.value):
            yield triple
        elif restored != (subject, predicate):
            restored = subject, predicate
            for literal in written_literals(draft, subject, predicate):
                yield ox.Triple(subject, predicate, literal)
