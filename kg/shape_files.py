"""Reading users' shapes, and refusing those that would pass everything in silence."""

import re
from collections.abc import Collection, Iterator
from itertools import chain
from pathlib import Path

from pyshacl.entrypoints import meta_validate
from rdflib import OWL, RDF, RDFS, SH, Graph, URIRef
from rdflib.paths import MulPath
from rdflib.plugins.sparql import prepareQuery
from rdflib.term import Node

from kg.errors import OntokeelError, did_you_mean
from kg.ontology import read_graph
from kg.spelling import iris_in, namespace, short, standard_slips
from kg.vocabulary import local_name

_ADVANCED = (SH.target, SH.rule, SH.expression, SH.js, SH.entailment)


def read_shapes(path: Path, declared: Collection[str]) -> Graph:
    """`declared` holds the classes and properties of the ontologies that the shapes are for."""
    graph, _ = read_graph(path)
    for fault in chain(faults_of(graph), _misfits(graph, declared)):
        raise OntokeelError(f"{path}: {fault}")
    return graph


def terms_of(shapes: Graph) -> set[str]:
    """The classes and properties that shapes look for in data."""
    paths = (
        term
        for used in shapes.objects(None, SH.path | SH["class"] | SH.equals | SH.disjoint)
        for term in ([used] if isinstance(used, URIRef) else shapes.cbd(used).objects())
    )
    terms = (*_targets(shapes), *paths)
    return {str(term) for term in terms if isinstance(term, URIRef) and term != RDF.nil}


def faults_of(graph: Graph) -> Iterator[str]:
    """What makes shapes ill-formed, or leaves a part of them unread."""
    for slip in standard_slips(iris_in(graph)):
        if str(SH) in (namespace(slip.written), namespace(slip.meant or "")):
            hint = f" Did you mean {short(slip.meant, {})}?" if slip.meant else ""
            yield f"{short(slip.written, {})} is no SHACL term, so it would check nothing.{hint}"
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
    counting = graph.subjects(SH.qualifiedMinCount | SH.qualifiedMaxCount)
    if any(not graph.value(shape, SH.path) for shape in counting):
        yield "a qualified count stands on a shape without sh:path, so it would check nothing."
    for named in sorted(graph.objects(None, SH.node | SH.property | SH["not"]), key=str):
        if isinstance(named, URIRef) and (named, None, None) not in graph:
            yield f"<{named}> is used as a shape, but the file does not define it."


def _misfits(graph: Graph, declared: Collection[str]) -> Iterator[str]:
    if not _targets(graph) and (None, SH.targetNode, None) not in graph:
        yield "no shape in it has a target, such as sh:targetClass, so it would check nothing."
    for term in sorted(terms_of(graph).difference(declared)):
        hint = did_you_mean(term, declared)
        yield f"the ontology does not declare <{term}>, so no data can match it.{hint}"


def _targets(graph: Graph) -> set[Node]:
    return {
        *graph.objects(None, SH.targetClass | SH.targetSubjectsOf | SH.targetObjectsOf),
        *graph.subjects(RDF.type, RDFS.Class),
    }


def _faults_in_text(graph: Graph) -> Iterator[str]:
    for pattern in graph.objects(None, SH.pattern):
        try:
            re.compile(str(pattern))
        except re.error as error:
            yield f"the sh:pattern {pattern} is no regular expression: {error}."
    for owner, query in graph.subject_objects(SH.select | SH.ask):
        holders = list(graph.objects(owner, SH.prefixes / MulPath(OWL.imports, "*")))
        holders += graph.subjects(RDF.type, OWL.Ontology) if holders else ()
        prefixes = {
            str(graph.value(declaration, SH.prefix)): str(graph.value(declaration, SH.namespace))
            for holder in holders
            for declaration in graph.objects(holder, SH.declare)
        }
        try:
            prepareQuery(str(query), initNs=prefixes)
        # rdflib raises a bare Exception for an undeclared prefix.
        except Exception as error:
            yield f"a SPARQL constraint cannot be parsed: {error}"
