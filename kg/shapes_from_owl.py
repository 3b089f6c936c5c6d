"""The SHACL shapes that follow from an ontology's axioms.

Domain, range, disjointness and upper bounds give Violations. Existential restrictions and lower
bounds give Warnings, since a text need not say everything.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from rdflib import OWL, RDF, RDFS, SH, BNode, Graph, Literal, URIRef
from rdflib.collection import Collection
from rdflib.term import Node

from kg.imports import BASE
from kg.ontology import OK
from kg.owl import AT_LEAST, AT_MOST, EXACTLY, Axiom, axioms_of, disjuncts, expression
from kg.schema import Axioms
from kg.scripts import LANGUAGES
from kg.value_constraints import Constraint, within
from kg.vocabulary import derived, local_name

GENERATED = f"{BASE}shapes/owl#"

_Demands = Iterator[tuple[Constraint, str | tuple[str, str]]]
"""Each with its message: in English, or also in Chinese."""
_ENTAILING = (RDFS.subClassOf, OWL.equivalentClass, RDFS.subPropertyOf, OWL.equivalentProperty)


@dataclass(frozen=True)
class GeneratedShape:
    iri: URIRef
    axiom: Axiom
    parts: Constraint


def shapes_from_owl(axioms: Axioms) -> Graph:
    graph = Graph(bind_namespaces="none")
    for shape in generated_shapes(axioms):
        _written(shape.parts, graph, shape.iri)
    return graph


def generated_shapes(axioms: Axioms) -> list[GeneratedShape]:
    # By IRI, as two ontologies of one store may share an import, and so an axiom.
    shapes = {}
    for axiom in _own_axioms(axioms):
        for parts, message in _shapes_of(axiom, axioms):
            constraints = sorted(map(str, parts))
            digest = local_name(derived("shape", axiom.key(axioms.graph), constraints).value)[-6:]
            iri = URIRef(f"{GENERATED}{local_name(str(axiom.subject))}-{digest}")
            kind = SH.PropertyShape if SH.path in parts else SH.NodeShape
            texts = zip(LANGUAGES, [message] if isinstance(message, str) else message, strict=False)
            messages = tuple(Literal(text, language) for language, text in texts)
            whole = {RDF.type: kind, **parts, SH.message: messages}
            shapes[iri] = GeneratedShape(iri, axiom, whole)
    return [shapes[iri] for iri in sorted(shapes)]


def unshaped_axioms(axioms: Axioms) -> list[Axiom]:
    """Those that neither give a shape nor add triples, so that only a reasoner heeds them."""
    return [
        axiom
        for axiom in _own_axioms(axioms)
        if not _needs_no_shape(axiom) and not any(_shapes_of(axiom, axioms))
    ]


def _own_axioms(axioms: Axioms) -> list[Axiom]:
    """The core's classes describe the store's own records, which do not pass the gate."""
    gated = (OK.shortForm, OK.scope, OK.unitOf)
    return [a for a in axioms_of(axioms.graph) if a.subject in gated or str(a.subject) not in OK]


def _needs_no_shape(axiom: Axiom) -> bool:
    if not isinstance(axiom.subject, URIRef) or not isinstance(axiom.value, URIRef):
        return False
    return axiom.predicate in (*_ENTAILING, OWL.inverseOf) or axiom.value in (
        *(OWL.SymmetricProperty, OWL.ObjectProperty, OWL.DatatypeProperty),
        *(OWL.Thing, RDFS.Resource),
    )


def _shapes_of(axiom: Axiom, axioms: Axioms) -> _Demands:
    term, value, graph = axiom.subject, axiom.value, axioms.graph
    if not isinstance(term, URIRef):
        return
    name, chinese = f"'{axioms.label(term)}'", f"“{axioms.label(term, 'zh')}”"
    its_values = {SH.targetSubjectsOf: term, SH.path: term}
    if axiom.predicate == RDFS.domain and (bound := within(value, graph)):
        demand = f"The subject of {name} must be {_words(axioms, value)}."
        in_chinese = f"{chinese}的主语必须是{_chinese(axioms, value)}。"
        yield {SH.targetSubjectsOf: term, **bound}, (demand, in_chinese)
    elif axiom.predicate == RDFS.range and (bound := within(value, graph)):
        demand = f"The object of {name} must be {_words(axioms, value)}."
        yield {**its_values, **bound}, (demand, f"{chinese}的宾语必须是{_chinese(axioms, value)}。")
    elif axiom.predicate == OWL.propertyDisjointWith and isinstance(value, URIRef):
        demand = f"{name} and '{axioms.label(value)}' never both hold."
        yield {**its_values, SH.disjoint: value}, demand
    elif axiom.predicate == RDF.type:
        yield from _of_characteristic(term, value, name, chinese, graph)
    elif axiom.predicate == OWL.disjointWith:
        yield from _of_disjointness(term, value, axioms)
    elif axiom.predicate == RDFS.subClassOf and isinstance(value, BNode):
        for opposite in graph.objects(value, OWL.complementOf):
            yield from _of_disjointness(term, opposite, axioms)
        for parts, demand in _of_restriction(value, axioms):
            yield {SH.targetClass: term, **parts}, f"For anything {_words(axioms, term)}, {demand}."


def _of_characteristic(term: URIRef, kind: Node, name: str, chinese: str, graph: Graph) -> _Demands:
    subjects, backwards = {SH.targetSubjectsOf: term}, {SH.path: {SH.inversePath: term}}
    its_values, one = {**subjects, SH.path: term}, {SH.maxCount: Literal(1)}
    has_range = any(within(bound, graph) for bound in graph.objects(term, RDFS.range))
    if kind == OWL.FunctionalProperty:
        yield (
            {**its_values, **one},
            (f"A subject has at most one value for {name}.", f"每个主语的{chinese}至多有一个值。"),
        )
    elif kind == OWL.InverseFunctionalProperty:
        parts = {SH.targetObjectsOf: term, **backwards, **one}
        yield parts, f"No two subjects share a value for {name}."
    elif kind == OWL.IrreflexiveProperty:
        yield (
            {**subjects, SH.disjoint: term},
            (f"{name} never joins an entity with itself.", f"{chinese}不能连接实体与其自身。"),
        )
    elif kind == OWL.AsymmetricProperty:
        yield {**subjects, **backwards, SH.disjoint: term}, f"{name} never holds both ways."
    elif kind == OWL.ObjectProperty and not has_range:
        parts = {**its_values, SH.nodeKind: SH.BlankNodeOrIRI}
        yield parts, f"The object of {name} must be an entity, not a literal."
    elif kind == OWL.DatatypeProperty and not has_range:
        parts = {**its_values, SH.nodeKind: SH.Literal}
        yield parts, f"The object of {name} must be a literal, not an entity."


def _of_disjointness(one: URIRef, other: Node, axioms: Axioms) -> _Demands:
    if bound := within(other, axioms.graph):
        demand = f"Nothing is both {_words(axioms, one)} and {_words(axioms, other)}."
        in_chinese = f"任何实体都不能既是{_chinese(axioms, one)}又是{_chinese(axioms, other)}。"
        yield {SH.targetClass: one, SH["not"]: bound}, (demand, in_chinese)


def _of_restriction(restriction: Node, axioms: Axioms) -> Iterator[tuple[Constraint, str]]:
    graph = axioms.graph
    said = dict(graph.predicate_objects(restriction))
    if (prop := said.get(OWL.onProperty)) is None:
        return
    inverse = graph.value(prop, OWL.inverseOf) if isinstance(prop, BNode) else None
    path = {SH.path: {SH.inversePath: inverse} if inverse else prop}
    name = expression(prop, graph, lambda term: f"'{axioms.label(term)}'")
    advice = {**path, SH.severity: SH.Warning}
    if (only := said.get(OWL.allValuesFrom)) and (bound := within(only, graph)):
        yield {**path, **bound}, f"{name} must be {_words(axioms, only)}"
    if (wanted := said.get(OWL.hasValue)) is not None:
        words = expression(wanted, graph, axioms.label)
        yield {**advice, SH.hasValue: wanted}, f"{name} should have the value {words}"

    kind = said.get(OWL.someValuesFrom) or said.get(OWL.onClass) or said.get(OWL.onDataRange)
    bound = within(kind, graph) if kind else None
    if kind and not bound and kind != OWL.Thing:
        return
    which = f", counting those that are {_words(axioms, kind)}" if kind and bound else ""
    qualified = {SH.qualifiedValueShape: bound} if bound else {}
    for most in _counts(said, (*AT_MOST, *EXACTLY)):
        count = {SH.qualifiedMaxCount if bound else SH.maxCount: Literal(most)}
        yield {**path, **qualified, **count}, f"{name} has at most {most} value(s){which}"
    lower_bounds = [1] if OWL.someValuesFrom in said else _counts(said, (*AT_LEAST, *EXACTLY))
    for least in filter(None, lower_bounds):
        count = {SH.qualifiedMinCount if bound else SH.minCount: Literal(least)}
        demand = f"{name} should have at least {least} value(s){which}"
        yield {**advice, **qualified, **count}, demand


def _counts(said: dict[Node, Node], bounds: Iterable[URIRef]) -> list[int]:
    return [int(count) for bound in bounds if (count := str(said.get(bound))).isdecimal()]


def _words(axioms: Axioms, bound: Node) -> str:
    graph = axioms.graph
    if graph.value(bound, OWL.oneOf):
        return expression(bound, graph, axioms.label)
    *others, last = (expression(each, graph, axioms.label) for each in disjuncts(bound, graph))
    return f"of the type {', '.join(others)} or {last}" if others else f"of the type {last}"


def _chinese(axioms: Axioms, bound: Node) -> str:
    kinds = disjuncts(bound, axioms.graph)
    return "或".join(expression(k, axioms.graph, lambda t: axioms.label(t, "zh")) for k in kinds)


def _written(value: Any, graph: Graph, node: Node | None = None) -> Node:
    if isinstance(value, Node):
        return value
    if isinstance(value, list):
        members = [_written(member, graph) for member in value]
        return Collection(graph, BNode(), members).uri if members else RDF.nil
    node = node or BNode()
    for predicate, part in value.items():
        for each in part if isinstance(part, tuple) else [part]:
            graph.add((node, predicate, _written(each, graph)))
    return node
