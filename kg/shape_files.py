"""Reading users' shapes, and refusing those that would pass everything in silence."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

from pyshacl.entrypoints import meta_validate
from rdflib import RDF, RDFS, SH, Graph, URIRef
from rdflib.plugins.sparql import prepareQuery
from rdflib.term import Node

from kg.errors import OntokeelError, did_you_mean
from kg.ontology import read_graph
from kg.vocabulary import local_name

_SHACL_TERMS = frozenset(
    # rdflib leaves out the names that Python reserves.
    map(str, [*dir(SH), *(SH[name] for name in ("and", "class", "in", "not", "or"))])
)
_ADVANCED = (SH.target, SH.rule, SH.expression, SH.js)


def read_shapes(path: Path, declared: Collection[str]) -> Graph:
    """`declared` holds the classes and properties of the ontologies that the shapes are for."""
    graph, _ = read_graph(path)
    for fault in _faults(graph, declared):
        raise OntokeelError(f"{path}: {fault}")
    return graph


def _faults(graph: Graph, declared: Collection[str]) -> Iterator[str]:
    used = {str(term) for triple in graph for term in triple if isinstance(term, URIRef)}
    for term in sorted(used - _SHACL_TERMS - {str(SH)}):
        if term.startswith(str(SH)):
            hint = did_you_mean(local_name(term), map(local_name, _SHACL_TERMS))
            yield f"sh:{local_name(term)} is no SHACL term, so it would check nothing.{hint}"
    for feature in _ADVANCED:
        if (None, feature, None) in graph:
            yield f"sh:{local_name(feature)} is beyond SHACL Core and SHACL-SPARQL."

    conforms, report, _ = meta_validate(graph, inference="none")
    if not conforms:
        messages = sorted(map(str, report.objects(None, SH.resultMessage)))
        paths = sorted(
            local_name(str(p)) for p in report.objects(None, SH.resultPath) if isinstance(p, URIRef)
        )
        yield f"a shape is ill-formed{''.join(f' at sh:{p}' for p in paths[:1])}: {messages[0]}"
    yield from _faults_in_text(graph)

    targets: set[Node] = {
        *graph.objects(None, SH.targetClass | SH.targetSubjectsOf | SH.targetObjectsOf),
        *graph.subjects(RDF.type, RDFS.Class),
    }
    if not targets and (None, SH.targetNode, None) not in graph:
        yield "no shape in it has a target, such as sh:targetClass, so it would check nothing."
    for named in sorted(graph.objects(None, SH.node | SH.property | SH["not"]), key=str):
        if isinstance(named, URIRef) and (named, None, None) not in graph:
            yield f"<{named}> is used as a shape, but the file does not define it."
    paths_used = [
        term
        for used in graph.objects(None, SH.path | SH["class"] | SH.equals | SH.disjoint)
        for term in ([used] if isinstance(used, URIRef) else graph.cbd(used).objects())
        if term != RDF.nil
    ]
    for term in sorted({str(t) for t in (*targets, *paths_used) if isinstance(t, URIRef)}):
        if term not in declared:
            hint = did_you_mean(term, declared)
            yield f"the ontology does not declare <{term}>, so no data can match it.{hint}"


def _faults_in_text(graph: Graph) -> Iterator[str]:
    for pattern in graph.objects(None, SH.pattern):
        try:
            re.compile(str(pattern))
        except re.error as error:
            yield f"the sh:pattern {pattern} is no regular expression: {error}."
    prefixes = {
        str(prefix): str(graph.value(declaration, SH.namespace))
        for declaration, prefix in graph.subject_objects(SH.prefix)
    }
    for query in graph.objects(None, SH.select | SH.ask):
        try:
            prepareQuery(str(query), initNs=prefixes)
        # rdflib raises a bare Exception for an undeclared prefix.
        except Exception as error:
            yield f"a SPARQL constraint cannot be parsed: {error}"
