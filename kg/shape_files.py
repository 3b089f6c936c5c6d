"""Reading users' shapes, and refusing those that would pass everything in silence."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

from pyshacl.entrypoints import meta_validate
from rdflib import OWL, RDF, RDFS, SH, Graph, URIRef
from rdflib.paths import MulPath
from rdflib.term import Node

from kg.errors import OntokeelError, did_you_mean
from kg.ontology import Ontology, read_whole
from kg.query_terms import iris_of_query, terms_of_query
from kg.spelling import iris_in, short, slips, standard_slips, standard_terms
from kg.value_constraints import can_run
from kg.vocabulary import local_name, namespace

_ADVANCED = (SH.target, SH.rule, SH.expression, SH.js, SH.entailment)


def read_shapes(
    path: Path, ontology: Ontology, declared: Collection[str]
) -> tuple[Graph, list[Path]]:
    """With the files that they came from. `declared` has the ontology's classes and properties."""
    graph, files = read_whole(path, ontology.includes)
    for fault in chain(faults_of(graph), _misfits(graph, declared), slips_of(graph, ontology)):
        raise OntokeelError(f"{path}: {fault}")
    return graph, files


def slips_of(shapes: Graph, ontology: Ontology) -> Iterator[str]:
    """The ontology's terms that shapes misspell, also in their SPARQL."""
    known = {str(term) for term in ontology.graph.subjects(RDF.type)}
    used = (terms_of(shapes) | queried_by(shapes)) - standard_terms()
    for slip in slips(used, known, ontology.namespaces):
        if slip.meant:
            yield slip.in_words(ontology.prefixes)


def terms_of(shapes: Graph) -> set[str]:
    """The classes and properties that shapes look for in data."""
    paths = (
        term
        for used in shapes.objects(None, SH.path | SH["class"] | SH.equals | SH.disjoint)
        for term in ([used] if isinstance(used, URIRef) else shapes.cbd(used).objects())
    )
    terms = (*_targets(shapes), *paths)
    return {str(term) for term in terms if isinstance(term, URIRef) and term != RDF.nil}


def queried_by(shapes: Graph) -> set[str]:
    """The classes and properties in their SPARQL."""
    iris: set[str] = set()
    for query, prefixes in _queries(shapes):
        with suppress(OntokeelError):
            iris |= terms_of_query(query, prefixes)
    return iris


def faults_of(graph: Graph) -> Iterator[str]:
    """What makes shapes ill-formed, or leaves a part of them unread."""
    for slip in standard_slips(iris_in(graph)):
        if str(SH) in (namespace(slip.written), namespace(slip.meant or "")):
            hint = f" Did you mean {short(slip.meant, {})}?" if slip.meant else ""
            yield f"{short(slip.written, {})} is no SHACL term, so it would check nothing.{hint}"
    for feature in _ADVANCED:
        if (None, feature, None) in graph:
            yield f"sh:{local_name(feature)} is beyond SHACL Core and SHACL-SPARQL."

    # pySHACL takes only a graph in rdflib's default store, which a sum is.
    conforms, report, _ = meta_validate(graph + Graph(), inference="none", max_validation_depth=200)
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
    listed = (SH["and"] | SH["or"] | SH.xone) / MulPath(RDF.rest, "*") / RDF.first
    parts = SH.node | SH.property | SH["not"] | SH.qualifiedValueShape | SH.sparql | listed
    for named in sorted(graph.objects(None, parts), key=str):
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
        if not can_run(str(pattern)):
            yield f"the sh:pattern {pattern} is no regular expression that Python can run."
    for query, prefixes in _queries(graph):
        try:
            iris_of_query(query, prefixes)
        except OntokeelError as error:
            yield f"a SPARQL constraint is faulty: {error}"


def prefixes_for(constraint: Node, graph: Graph) -> dict[str, str]:
    holders = list(graph.objects(constraint, SH.prefixes / MulPath(OWL.imports, "*")))
    holders += graph.subjects(RDF.type, OWL.Ontology) if holders else ()
    declarations = (each for holder in holders for each in graph.objects(holder, SH.declare))
    said = ((graph.value(d, SH.prefix), graph.value(d, SH.namespace)) for d in declarations)
    return {str(prefix): str(iri) for prefix, iri in said}


def _queries(graph: Graph) -> Iterator[tuple[str, dict[str, str]]]:
    for owner, query in graph.subject_objects(SH.select | SH.ask):
        yield str(query), prefixes_for(owner, graph)
