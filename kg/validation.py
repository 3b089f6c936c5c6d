"""Validating a whole graph by the letter of SHACL, with guards against passing it unchecked."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from rdflib import RDFS, BNode, Graph, Literal, URIRef
from rdflib.term import Node

from kg.datasets import Dataset
from kg.errors import OntokeelError
from kg.facts import Finding, Result
from kg.guards import doubts_of, idleness
from kg.literals import is_rewritten
from kg.ontology import MissingImport, with_imports
from kg.rulebook import Rulebook, ill_typed
from kg.schema import Axioms
from kg.shape_files import faults_of
from kg.shapes import Shape, Shapes
from kg.sieve import Sieve
from kg.terms import as_text, from_text, is_ill_typed, to_rdflib
from kg.triples import Triples
from kg.vocabulary import local_name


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
    files, missing = with_imports(shape_files)
    written = sum(files.values(), Graph(bind_namespaces="none"))
    place = ", ".join(map(str, shape_files))
    faults = [f"{place}: {fault}" for fault in faults_of(written)] if files else []
    try:
        targets, results = _results(triples, rulebook, written)
    # Given ill-formed shapes, pySHACL may fail in any way.
    except Exception as error:
        if faults:
            raise OntokeelError(faults[0]) from error
        raise
    checked = set[Any]().union(*targets.values())
    # A sh:targetNode is a focus node even if the data has nothing on it.
    is_idle = not results and not any(
        (n, None, None) in graph or (None, None, n) in graph or type(n) is Literal
        for n in map(to_rdflib, checked)
    )
    activity = {shape: bool(nodes) for shape, nodes in targets.items()}
    faults += idleness(() if is_idle else checked, activity, {p: files[p] for p in shape_files})
    results += _ill_typed(data.triples, triples, results) if rulebook else ()
    doubts = list(doubts_of(data, triples, rulebook, written, checked))
    return Validation(len(checked), _findings(results, graph, data), faults, doubts, missing)


def _results(
    triples: Triples, rulebook: Rulebook | None, written: Graph
) -> tuple[dict[Shape, set[Any]], list[Result]]:
    """Each shape's focus nodes, and what pySHACL says of those that the sieve cannot clear."""
    all_shapes = written + rulebook.shapes_graph if rulebook else written
    shapes = Shapes(all_shapes, (rulebook.axioms if rulebook else Axioms(written)).label)
    sieve, graph = Sieve(all_shapes, triples), triples.for_rdflib()
    targets = {shape: sieve.focus_nodes(shape) for shape in shapes.targeted}
    results: list[Result] = []
    for shape, nodes in targets.items():
        if nodes:
            # With one node at the least, pySHACL gets to refuse a shape that it cannot run.
            suspects = sieve.suspects(shape, nodes) or [min(nodes, key=hash)]
            results += shape.validate_all(list(map(to_rdflib, suspects)), graph)
    return targets, results


def _ill_typed(stated: Triples, triples: Triples, known: Sequence[Result]) -> list[Result]:
    """The gate refuses these whether or not a shape looks at them."""
    told = {(each.focus, each.value) for each in known}
    faulty = filter(is_ill_typed, filter(is_rewritten, stated.terms()))
    found = (ill_typed(each) for value in faulty for each in triples.match(None, None, value))
    return [each for each in found if (each.focus, each.value) not in told]


def _findings(results: Sequence[Result], graph: Graph, data: Dataset) -> list[Finding]:
    labels = Axioms(graph)

    @cache
    def label(focus: str) -> str:
        node: Any = to_rdflib(from_text(focus))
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
            data.home_of(from_text(each.focus)),
        )
        for each in sorted(results)
    ]


def _name(node: Node) -> str:
    return local_name(node) if isinstance(node, URIRef) else as_text(node)
