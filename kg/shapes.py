"""SHACL shapes, run by pySHACL one node at a time."""

import logging
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from pyshacl.errors import ReportableRuntimeError
from pyshacl.pytypes import SHACLExecutor
from pyshacl.shapes_graph import ShapesGraph
from rdflib import RDF, RDFS, SH, BNode, Graph, Literal, URIRef
from rdflib.term import Node

from kg.errors import OntokeelError
from kg.facts import Result
from kg.owl import Naming
from kg.shape_mending import bring_in_line
from kg.shape_results import Wording
from kg.terms import as_text, graph_of

# What it would log about a shape is among the faults that shape_files gives.
logging.getLogger("pyshacl.shapes_graph").disabled = True

Triple = tuple[Node, Node, Node]
_Pattern = tuple[Node | None, Node, Node | None]

_TARGETS = (SH.targetClass, SH.targetSubjectsOf, SH.targetObjectsOf, SH.targetNode)
_DESCRIPTIVE = {
    RDF.type,
    RDFS.label,
    RDFS.comment,
    SH.message,
    SH.name,
    SH.description,
    SH.severity,
}
_ON_THE_NODE_ITSELF = {SH["class"], SH.datatype, SH.nodeKind, SH.minInclusive, SH.maxInclusive}
_LISTS = {SH["or"], SH["and"], SH.xone}
_FOCUS, _VALUE = URIRef("urn:ontokeel:focus"), URIRef("urn:ontokeel:value")


@dataclass(frozen=True, eq=False)
class Shape:
    """A shape that has targets."""

    engine: Any
    wording: Wording
    classes: frozenset[Node]
    subjects_of: frozenset[Node]
    objects_of: frozenset[Node]
    nodes: frozenset[Node]
    reads_only_types: bool

    def target_patterns(self, focus: Node | None) -> list[_Pattern]:
        return [*((focus, RDF.type, kind) for kind in self.classes), *self.link_patterns(focus)]

    def link_patterns(self, focus: Node | None) -> list[_Pattern]:
        return [
            *((focus, predicate, None) for predicate in self.subjects_of),
            *((None, predicate, focus) for predicate in self.objects_of),
        ]

    def targeting(self, focus: Node, graph: Graph) -> Iterator[Triple]:
        """The triples that make a node one of this shape's targets."""
        for pattern in self.target_patterns(focus):
            yield from graph.triples(pattern)

    def targets(self, focus: Node, graph: Graph) -> bool:
        return focus in self.nodes or any(self.targeting(focus, graph))

    def validate(self, focus: Node, graph: Graph) -> list[Result]:
        return sorted(set(self.validate_all([focus], graph)))

    def validate_all(self, nodes: Collection[Node], graph: Graph) -> list[Result]:
        try:
            _, reports = self.engine.validate(SHACLExecutor(), graph, focus=nodes)
        except ReportableRuntimeError as error:
            raise _faulty(error) from error
        except NotImplementedError as error:
            raise OntokeelError(f"A shape cannot be run: {error}") from error
        return [self.wording.result(node, triples) for _, node, triples in reports]


class Shapes:
    """Sorted by what they must see, so that the gate runs each no more often than it has to."""

    def __init__(self, graph: Graph, name: Naming) -> None:
        """`name` gives the words for a class or a property, in a result's message."""
        bring_in_line(graph)
        self._graph, self._wording = graph, Wording(graph, name)
        try:
            engines = sorted(ShapesGraph(graph).shapes, key=lambda engine: str(engine.node))
        except ReportableRuntimeError as error:
            raise _faulty(error) from error
        shapes = self.targeted = [shape for each in engines if (shape := self._shape(each))]
        self.advisory = [
            shape for shape in shapes if self._severities(shape) & {SH.Warning, SH.Info}
        ]
        strict = [shape for shape in shapes if self._severities(shape) - {SH.Warning, SH.Info}]
        self._of_one_triple = [shape for shape in strict if self._concerns_one_triple(shape)]
        self.contextual = [shape for shape in strict if shape not in self._of_one_triple]
        self.broken_by_types = cache(self._broken_by_types)
        self._by_signature = cache(self._of_triples)

    def validate_alone(
        self, triples: Collection[Triple], subject: Node, value: Node
    ) -> list[Result]:
        """What one fact breaks by itself, given its triples and the types of its two ends.

        Facts that differ only in which entities they join fare alike, and are validated once.
        """
        stand_ins: dict[Node, Node] = {} if isinstance(value, Literal) else {value: _VALUE}
        stand_ins[subject] = _FOCUS
        signature = frozenset((stand_ins.get(s, s), p, stand_ins.get(o, o)) for s, p, o in triples)
        real = {as_text(stand_in): as_text(node) for node, stand_in in stand_ins.items()}
        return [
            replace(
                each, focus=real.get(each.focus, each.focus), value=real.get(each.value, each.value)
            )
            for each in self._by_signature(signature)
        ]

    def _of_triples(self, triples: frozenset[Triple]) -> list[Result]:
        graph = graph_of(triples)
        nodes = {node for s, p, o in triples for node in ((s,) if p == RDF.type else (s, o))}
        return sorted(
            result
            for shape in self._of_one_triple
            for node in nodes
            if shape.targets(node, graph)
            for result in shape.validate(node, graph)
        )

    def _broken_by_types(self, types: frozenset[Node]) -> list[Shape]:
        graph = graph_of((_FOCUS, RDF.type, each) for each in types)
        return [
            shape
            for shape in self.contextual
            if shape.reads_only_types and shape.classes & types and shape.validate(_FOCUS, graph)
        ]

    def _shape(self, engine: Any) -> Shape | None:
        classes, subjects_of, objects_of, nodes = (
            frozenset(self._graph.objects(engine.node, target)) for target in _TARGETS
        )
        classes |= set(engine.implicit_class_targets())
        if engine.deactivated or not (classes or subjects_of or objects_of or nodes):
            return None
        only_types = not (subjects_of or objects_of or nodes) and self._is_local(
            engine.node, _TARGETS
        )
        return Shape(engine, self._wording, classes, subjects_of, objects_of, nodes, only_types)

    def _concerns_one_triple(self, shape: Shape) -> bool:
        node = shape.engine.node
        if shape.classes or shape.nodes:
            return False
        if (path := self._graph.value(node, SH.path)) is not None:
            is_own = shape.subjects_of == {path} and not shape.objects_of
            return is_own and self._is_local(node, {*_TARGETS, SH.path})
        loops = set(self._graph.objects(node, SH.disjoint))
        return loops <= shape.subjects_of and self._is_local(node, {*_TARGETS, SH.disjoint})

    def _is_local(self, node: Node, besides: Collection[Node] = ()) -> bool:
        """Whether a shape looks at nothing but a node and its types."""
        return all(
            predicate in besides
            or predicate in _DESCRIPTIVE | _ON_THE_NODE_ITSELF
            or (predicate == SH["not"] and self._is_local_part(value))
            or (predicate in _LISTS and all(map(self._is_local_part, self._graph.items(value))))
            for predicate, value in self._graph.predicate_objects(node)
        )

    def _is_local_part(self, node: Node) -> bool:
        return isinstance(node, BNode) and self._is_local(node)

    def _severities(self, shape: Shape) -> set[Node]:
        parts = self._graph.transitive_objects(shape.engine.node, SH.property)
        return {self._graph.value(part, SH.severity) or SH.Violation for part in parts}


def _faulty(error: ReportableRuntimeError) -> OntokeelError:
    return OntokeelError(f"A shape is ill-formed: {' '.join(str(error.message).split())}")
