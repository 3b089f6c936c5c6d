"""The ways in which a validation could pass without having checked the data."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import pyoxigraph as ox
from rdflib import RDF, RDFS, Graph, URIRef

from kg import spelling
from kg.datasets import Dataset
from kg.rulebook import Rulebook
from kg.shape_files import queried_by, terms_of
from kg.shapes import Shape
from kg.spelling import Slip
from kg.terms import from_rdflib
from kg.triples import Triples
from kg.vocabulary import namespace


def doubts_of(
    data: Dataset, triples: Triples, rulebook: Rulebook | None, written: Graph, checked: set[Any]
) -> Iterator[str]:
    """What in the data has slipped past the shapes. `triples` are those that were validated."""
    for slip in _slips(triples, rulebook, written):
        yield slip.in_words(data.prefixes, data.files.values())
    if rulebook:
        for terms, as_class in zip(_used(triples), (False, True), strict=True):
            yield from filter(None, (rulebook.misuse(term, as_class) for term in sorted(terms)))
    else:
        yield from _unseen_subclasses(triples.for_rdflib(), written, data.prefixes)
    if checked:
        yield from _unchecked_files(data, checked)


def idleness(
    checked: Collection[Any], has_targets: Mapping[Shape, bool], files: Mapping[Path, Graph]
) -> Iterator[str]:
    if not checked:
        yield "No shape matches any node of the data, so nothing was checked."
        return
    for path, graph in files.items():
        own = [
            has_any
            for shape, has_any in has_targets.items()
            if (shape.engine.node, None, None) in graph
        ]
        # A file without targets may hold the parts of another's shapes.
        if (own or len(files) == 1) and not any(own):
            yield f"{path}: no shape in it matches any node of the data, so it checked nothing."


def _unchecked_files(data: Dataset, checked: set[Any]) -> Iterator[str]:
    """A file of classes has nothing to check, but one of instances has."""
    for name, subjects in data.instances.items():
        if subjects and checked.isdisjoint(subjects):
            yield f"{name}: no shape matches any of its instances, so they were not checked."


def _slips(data: Triples, rulebook: Rulebook | None, written: Graph) -> Iterator[Slip]:
    used, wanted = set[str]().union(*_used(data)), terms_of(written)
    declared = spelling.declared_in(rulebook.axioms.graph) if rulebook else set()
    closed = rulebook.namespaces if rulebook else set()
    yield from spelling.standard_slips(used - declared)
    unknown = (used | wanted) - spelling.standard_terms() - declared
    yield from spelling.slips(unknown, declared, closed)
    if queried := queried_by(written) - unknown - spelling.standard_terms():
        yield from spelling.slips(queried - used, declared, closed)
    # Shapes name only some terms of a namespace, so there a slip is one that leaves a term unused.
    spaces = set(map(namespace, wanted)) - closed
    for slip in spelling.slips(unknown - wanted, wanted - declared, spaces):
        is_typo = (
            slip.meant and slip.meant not in used and spelling.is_typo(slip.written, slip.meant)
        )
        if is_typo or namespace(slip.written) not in spaces:
            yield slip


def _used(data: Triples) -> tuple[set[str], set[str]]:
    """The properties and the classes."""
    predicates = (each for each, links in data.by_predicate.items() if links)
    return _iris(predicates), _iris(data.backward(from_rdflib(RDF.type)))


def _iris(terms: Iterable[Any]) -> set[str]:
    return {term.value for term in terms if type(term) is ox.NamedNode}


def _unseen_subclasses(graph: Graph, shapes: Graph, prefixes: Mapping[str, str]) -> Iterator[str]:
    """SHACL reads the class hierarchy from the data alone."""
    for below, above in sorted(shapes.subject_objects(RDFS.subClassOf)):
        is_seen = above in graph.transitive_objects(below, RDFS.subClassOf)
        unchecked = set(graph.subjects(RDF.type, below)) - set(graph.subjects(RDF.type, above))
        if isinstance(above, URIRef) and unchecked and not is_seen:
            one, other = (spelling.short(str(each), prefixes) for each in (below, above))
            yield (
                f"Only the shapes say that {one} is a kind of {other}, so its members were not "
                "checked as such. Give the ontology as --domain."
            )
