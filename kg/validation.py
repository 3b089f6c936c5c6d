"""Validating a whole graph by the letter of SHACL, with guards against passing it unchecked."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import pyoxigraph as ox
from rdflib import OWL, RDF, RDFS, BNode, Graph, Literal, URIRef
from rdflib.term import Node

from kg import spelling
from kg.datasets import Dataset
from kg.errors import OntokeelError
from kg.facts import Finding, Result
from kg.imports import locate
from kg.ontology import MissingImport, read_graph
from kg.rulebook import Rulebook
from kg.schema import Axioms
from kg.shape_files import faults_of, queried_by, terms_of
from kg.shapes import Shape, Shapes
from kg.sieve import Sieve
from kg.spelling import Slip
from kg.terms import from_rdflib, to_rdflib
from kg.triples import Triples
from kg.vocabulary import local_name, namespace


@dataclass(frozen=True)
class Validation:
    checked: int = 0
    """How many focus nodes there were."""
    findings: list[Finding] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    """Why the results cannot be relied on at all."""
    doubts: list[str] = field(default_factory=list)
    """What in the data has slipped past the shapes."""
    missing: list[MissingImport] = field(default_factory=list)


def validate(data: Dataset, rulebook: Rulebook | None, shape_files: Sequence[Path]) -> Validation:
    """Without a rulebook the data is taken as it stands, as the specification has it."""
    triples = data.entailed(rulebook) if rulebook else data.triples
    graph = triples.for_rdflib()
    files, missing = _with_imports(shape_files)
    written = sum(files.values(), Graph(bind_namespaces="none"))
    place = ", ".join(map(str, shape_files))
    faults = [f"{place}: {fault}" for fault in faults_of(written)] if files else []
    all_shapes = written + rulebook.shapes_graph if rulebook else written
    vocabulary = rulebook.axioms if rulebook else Axioms(written)
    try:
        shapes = Shapes(all_shapes, vocabulary.label)
        sieve, checked, busy = Sieve(all_shapes, triples), set[Any](), set[Shape]()
        results: list[Result] = []
        for shape in shapes.targeted:
            if nodes := sieve.focus_nodes(shape):
                checked |= nodes
                busy.add(shape)
                # With one node at the least, pySHACL gets to refuse a shape that it cannot run.
                suspects = sieve.suspects(shape, nodes) or [min(nodes, key=hash)]
                results += shape.validate_all(list(map(to_rdflib, suspects)), graph)
    # Given ill-formed shapes, pySHACL may fail in any way.
    except Exception as error:
        if faults:
            raise OntokeelError(faults[0]) from error
        raise
    doubts = [
        *(
            slip.in_words(data.prefixes, data.files.values())
            for slip in _slips(triples, rulebook, written)
        ),
        *(() if rulebook else _unseen_subclasses(graph, written, data.prefixes)),
    ]
    doubts += _unchecked_files(data, checked) if checked else ()
    # A sh:targetNode is a focus node even if the data has nothing on it.
    is_idle = not results and not any(
        (n, None, None) in graph or (None, None, n) in graph or type(n) is Literal
        for n in map(to_rdflib, checked)
    )
    activity = {shape: shape in busy for shape in shapes.targeted}
    faults += _idle(() if is_idle else checked, activity, {p: files[p] for p in shape_files})
    return Validation(len(checked), _findings(results, graph, data), faults, doubts, missing)


def _with_imports(paths: Sequence[Path]) -> tuple[dict[Path, Graph], list[MissingImport]]:
    files: dict[Path, Graph] = {}
    missing, waiting = [], list(paths)
    while waiting:
        path = waiting.pop(0)
        graph = files[path] = read_graph(path)[0]
        for wanted in sorted(
            set(graph.objects(None, OWL.imports)) - set(graph.subjects()), key=str
        ):
            if (found := locate(str(wanted), path)) is None:
                missing.append(MissingImport(str(wanted), path))
            elif not any(map(found.samefile, [*files, *waiting])):
                waiting.append(found)
    return files, missing


def _idle(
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
    predicates = (each for each, links in data.by_predicate.items() if links)
    used, wanted = _iris([*predicates, *data.backward(from_rdflib(RDF.type))]), terms_of(written)
    declared = spelling.declared_in(rulebook.axioms.graph) if rulebook else set()
    closed = rulebook.namespaces if rulebook else set()
    yield from spelling.standard_slips(used - declared)
    unknown = (used | wanted) - spelling.standard_terms() - declared
    yield from spelling.slips(unknown, declared, closed)
    if queried := queried_by(written) - unknown - spelling.standard_terms():
        yield from spelling.slips(queried - used - _iris(data.nodes()), declared, closed)
    # Shapes name only some terms of a namespace, so there a slip is one that leaves a term unused.
    spaces = set(map(namespace, wanted)) - closed
    for slip in spelling.slips(unknown - wanted, wanted - declared, spaces):
        is_typo = (
            slip.meant and slip.meant not in used and spelling.is_typo(slip.written, slip.meant)
        )
        if is_typo or namespace(slip.written) not in spaces:
            yield slip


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


def _findings(results: Sequence[Result], graph: Graph, data: Dataset) -> list[Finding]:
    labels = Axioms(graph)

    @cache
    def label(focus: str) -> str:
        node: Any = to_rdflib(_parsed(focus))
        if (node, RDFS.label, None) in graph:
            return labels.label(node)
        if isinstance(node, BNode):
            said = (pair for pair in graph.predicate_objects(node) if type(pair[1]) is not BNode)
            return f"[{'; '.join(sorted(f'{labels.label(p)} {_name(o)}' for p, o in said))}]"
        return _name(node)

    return [
        Finding(
            each,
            label(each.focus),
            data.fact_behind(each),
            data.home_of(_parsed(each.focus)),
        )
        for each in sorted(results)
    ]


def _parsed(term: str) -> Any:
    if term.startswith("<"):
        return ox.NamedNode(term[1:-1])
    return next(iter(ox.parse(f"_:s <urn:p> {term} .", ox.RdfFormat.N_TRIPLES))).object


def _name(node: Node) -> str:
    return local_name(node) if isinstance(node, URIRef) else str(from_rdflib(node))
