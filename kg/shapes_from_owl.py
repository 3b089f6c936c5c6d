"""The SHACL shapes that follow from an ontology's axioms.

Domain, range, disjointness and upper bounds give Violations. Existential restrictions and lower
bounds give Warnings, since a text need not say everything.
"""

from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import Any

from rdflib import OWL, RDF, RDFS, SH, XSD, BNode, Graph, Literal, URIRef
from rdflib.collection import Collection
from rdflib.term import Node

from kg.ontology import BASE, OK
from kg.schema import Axioms
from kg.vocabulary import derived, local_name

_Shape = Mapping[URIRef, Any]
"""Values are nodes, further shapes, or lists of those."""

_AT_MOST = (
    OWL.maxCardinality,
    OWL.maxQualifiedCardinality,
    OWL.cardinality,
    OWL.qualifiedCardinality,
)
_AT_LEAST = (
    OWL.minCardinality,
    OWL.minQualifiedCardinality,
    OWL.cardinality,
    OWL.qualifiedCardinality,
)


def shapes_from_owl(axioms: Axioms) -> Graph:
    graph = Graph(bind_namespaces="none")
    for term, shape in [*_of_properties(axioms), *_of_disjointness(axioms), *_of_classes(axioms)]:
        # The core's classes describe the store's own records, which do not pass the gate.
        if term not in OK or term in (OK.shortForm, OK.scope, OK.unitOf):
            digest = local_name(derived("shape", term, shape[SH.message]).value)[-6:]
            node = URIRef(f"{BASE}shapes/owl#{local_name(term)}-{digest}")
            # Two ontologies of one store may share an import, and so an axiom.
            if (node, None, None) not in graph:
                graph.add((node, RDF.type, SH.PropertyShape if SH.path in shape else SH.NodeShape))
                _written(shape, graph, node)
    return graph


def _of_properties(axioms: Axioms) -> Iterator[tuple[URIRef, _Shape]]:
    for end, axiom in [("subject", RDFS.domain), ("object", RDFS.range)]:
        for prop, bound in axioms.graph.subject_objects(axiom):
            if isinstance(prop, URIRef) and (within := _within(axioms, bound)):
                path: _Shape = {SH.path: prop} if end == "object" else {}
                message = f"The {end} of '{axioms.label(prop)}' must be {_words(axioms, bound)}."
                yield (
                    prop,
                    {SH.targetSubjectsOf: prop, **path, **within, SH.message: _text(message)},
                )

    for prop in _named(axioms, OWL.FunctionalProperty):
        message = _text(f"A subject has at most one value for '{axioms.label(prop)}'.")
        yield (
            prop,
            {
                SH.targetSubjectsOf: prop,
                SH.path: prop,
                SH.maxCount: Literal(1),
                SH.message: message,
            },
        )
    for prop in _named(axioms, OWL.InverseFunctionalProperty):
        message = _text(f"No two subjects share a value for '{axioms.label(prop)}'.")
        path = {SH.path: {SH.inversePath: prop}, SH.maxCount: Literal(1)}
        yield prop, {SH.targetObjectsOf: prop, **path, SH.message: message}
    for prop in _named(axioms, OWL.IrreflexiveProperty):
        message = _text(f"'{axioms.label(prop)}' never joins an entity with itself.")
        yield prop, {SH.targetSubjectsOf: prop, SH.disjoint: prop, SH.message: message}
    for prop in _named(axioms, OWL.AsymmetricProperty):
        message = _text(f"'{axioms.label(prop)}' never holds both ways.")
        path = {SH.path: {SH.inversePath: prop}, SH.disjoint: prop}
        yield prop, {SH.targetSubjectsOf: prop, **path, SH.message: message}
    for one, other in axioms.graph.subject_objects(OWL.propertyDisjointWith):
        if isinstance(one, URIRef):
            message = _text(f"'{axioms.label(one)}' and '{axioms.label(other)}' never both hold.")
            yield (
                one,
                {SH.targetSubjectsOf: one, SH.path: one, SH.disjoint: other, SH.message: message},
            )
    for kind, node_kind, what in [
        (OWL.ObjectProperty, SH.BlankNodeOrIRI, "an entity, not a literal"),
        (OWL.DatatypeProperty, SH.Literal, "a literal, not an entity"),
    ]:
        for prop in _named(axioms, kind):
            if not any(_within(axioms, bound) for bound in axioms.graph.objects(prop, RDFS.range)):
                message = _text(f"The object of '{axioms.label(prop)}' must be {what}.")
                path = {SH.path: prop, SH.nodeKind: node_kind}
                yield prop, {SH.targetSubjectsOf: prop, **path, SH.message: message}


def _of_disjointness(axioms: Axioms) -> Iterator[tuple[URIRef, _Shape]]:
    graph = axioms.graph
    lists = [
        *(
            graph.value(axiom, OWL.members)
            for axiom in graph.subjects(RDF.type, OWL.AllDisjointClasses)
        ),
        *graph.objects(None, OWL.disjointUnionOf),
    ]
    groups = [
        *graph.subject_objects(OWL.disjointWith | RDFS.subClassOf / OWL.complementOf),
        *(graph.items(head) for head in lists if head),
    ]
    for group in groups:
        for one, other in combinations(sorted(c for c in group if isinstance(c, URIRef)), 2):
            message = _text(f"Nothing is both {_words(axioms, one)} and {_words(axioms, other)}.")
            yield one, {SH.targetClass: one, SH["not"]: {SH["class"]: other}, SH.message: message}


def _of_classes(axioms: Axioms) -> Iterator[tuple[URIRef, _Shape]]:
    for owner, parent in axioms.graph.subject_objects(RDFS.subClassOf | OWL.equivalentClass):
        parts = axioms.graph.value(parent, OWL.intersectionOf)
        for restriction in axioms.graph.items(parts) if parts else [parent]:
            prop = axioms.graph.value(restriction, OWL.onProperty)
            if isinstance(owner, URIRef) and isinstance(prop, URIRef):
                for constraint, demand in _of_restriction(axioms, restriction):
                    message = (
                        f"For anything {_words(axioms, owner)}, '{axioms.label(prop)}' {demand}."
                    )
                    yield (
                        owner,
                        {
                            SH.targetClass: owner,
                            SH.path: prop,
                            **constraint,
                            SH.message: _text(message),
                        },
                    )


def _of_restriction(axioms: Axioms, restriction: Node) -> Iterator[tuple[_Shape, str]]:
    said = dict(axioms.graph.predicate_objects(restriction))
    if (only := said.get(OWL.allValuesFrom)) and (within := _within(axioms, only)):
        yield within, f"must be {_words(axioms, only)}"

    kind = said.get(OWL.someValuesFrom) or said.get(OWL.onClass) or said.get(OWL.onDataRange)
    within = _within(axioms, kind) if kind else None
    if kind and not within and kind != OWL.Thing:
        return
    which = f", counting those that are {_words(axioms, kind)}" if kind and within else ""
    qualified = {SH.qualifiedValueShape: within} if within else {}
    for most in (said[bound] for bound in _AT_MOST if bound in said):
        count = {SH.qualifiedMaxCount if within else SH.maxCount: Literal(int(str(most)))}
        yield qualified | count, f"has at most {most} value(s){which}"
    lower_bounds = [int(str(said[bound])) for bound in _AT_LEAST if bound in said]
    for least in filter(None, [1] if OWL.someValuesFrom in said else lower_bounds):
        count = {SH.qualifiedMinCount if within else SH.minCount: Literal(least)}
        yield (
            {**qualified, **count, SH.severity: SH.Warning},
            f"should have at least {least} value(s){which}",
        )


def _within(axioms: Axioms, expression: Node) -> _Shape | None:
    """The constraint that a node is of a class, a datatype or a union of them, if it is one."""
    members = axioms.members(expression)
    if not all(
        isinstance(member, URIRef) and member not in (OWL.Thing, RDFS.Resource)
        for member in members
    ):
        return None
    options = [option for member in members for option in _options(member)]
    return options[0] if len(options) == 1 else {SH["or"]: options}


def _options(member: Node) -> list[_Shape]:
    if member in (RDFS.Literal, RDF.PlainLiteral):
        return [{SH.nodeKind: SH.Literal}]
    if member == XSD.decimal:
        return [{SH.datatype: XSD.decimal}, {SH.datatype: XSD.integer}]
    is_datatype = str(member).startswith(str(XSD)) or member == RDF.langString
    return [{SH.datatype if is_datatype else SH["class"]: member}]


def _words(axioms: Axioms, expression: Node) -> str:
    *others, last = map(axioms.label, axioms.members(expression))
    return f"of the type {', '.join(others)} or {last}" if others else f"of the type {last}"


def _named(axioms: Axioms, kind: URIRef) -> list[URIRef]:
    return [term for term in axioms.graph.subjects(RDF.type, kind) if isinstance(term, URIRef)]


def _text(message: str) -> Literal:
    return Literal(message, lang="en")


def _written(value: Any, graph: Graph, node: Node | None = None) -> Node:
    if isinstance(value, Node):
        return value
    node = node or BNode()
    if isinstance(value, list):
        return Collection(graph, BNode(), [_written(member, graph) for member in value]).uri
    for predicate, part in value.items():
        graph.add((node, predicate, _written(part, graph)))
    return node
