"""The SHACL constraint that a value belongs to an OWL class expression or data range."""

import re
from collections.abc import Mapping
from typing import Any

from rdflib import OWL, RDF, RDFS, SH, XSD, BNode, Graph, Literal, URIRef
from rdflib.term import Node

from kg.owl import conjuncts, disjuncts

Constraint = Mapping[URIRef, Any]
"""Values are nodes, further constraints, or lists of those."""

_INTEGERS: dict[Node, tuple[int | None, int | None]] = {
    XSD.integer: (None, None),
    XSD.nonNegativeInteger: (0, None),
    XSD.positiveInteger: (1, None),
    XSD.nonPositiveInteger: (None, 0),
    XSD.negativeInteger: (None, -1),
    **{
        XSD[name]: bounds
        for kind, bits in [("byte", 8), ("short", 16), ("int", 32), ("long", 64)]
        for name, bounds in [
            (kind, (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)),
            (f"unsigned{kind.title()}", (0, 2**bits - 1)),
        ]
    },
}
_FACETS: dict[Node, URIRef] = {
    URIRef(f"{XSD}{name}"): SH[name]
    for name in "minInclusive maxInclusive minExclusive maxExclusive minLength maxLength".split()
}
_PATTERN, _LENGTH = URIRef(f"{XSD}pattern"), URIRef(f"{XSD}length")
_ANY_LITERAL = (RDFS.Literal, RDF.PlainLiteral, OWL.real, OWL.rational)


def within(expression: Node, graph: Graph) -> Constraint | None:
    """None where the expression holds anything, or where only a reasoner could tell."""
    if not isinstance(expression, BNode):
        return _within_named(expression, graph)
    for joint, parts_of in [(SH["or"], disjuncts), (SH["and"], conjuncts)]:
        if (parts := list(parts_of(expression, graph))) != [expression]:
            constraints = [within(part, graph) for part in parts]
            return {joint: constraints} if all(constraints) else None
    said = dict(graph.predicate_objects(expression))
    if OWL.oneOf in said:
        return {SH["in"]: list(graph.items(said[OWL.oneOf]))}
    if isinstance(opposite := said.get(OWL.complementOf), URIRef):
        return {SH["not"]: {SH["class"]: opposite}}
    if isinstance(datatype := said.get(OWL.onDatatype), URIRef):
        return _restricted(datatype, said.get(OWL.withRestrictions, RDF.nil), graph)
    return None


def is_datatype(term: Node, graph: Graph) -> bool:
    return _is_built_in(term) or term in _ANY_LITERAL or (term, RDF.type, RDFS.Datatype) in graph


def can_run(pattern: str) -> bool:
    """pySHACL runs patterns in Python, which lacks XML Schema's classes such as \\p{Lu}."""
    try:
        re.compile(pattern)
    except re.error:
        return False
    return True


def _within_named(term: Node, graph: Graph) -> Constraint | None:
    if term in (OWL.Thing, RDFS.Resource) or isinstance(term, Literal):
        return None
    # To OWL, 3 and "3"^^xsd:int are one value, and a decimal too. To SHACL they differ.
    if term in _INTEGERS or term == XSD.decimal:
        bounds = zip((SH.minInclusive, SH.maxInclusive), _INTEGERS.get(term, ()), strict=False)
        kinds = [{SH.datatype: each} for each in dict.fromkeys([term, *_INTEGERS])]
        return {SH["or"]: kinds, **{key: Literal(n) for key, n in bounds if n is not None}}
    definition = graph.value(term, OWL.equivalentClass)
    if not is_datatype(term, graph):
        members = graph.value(definition, OWL.oneOf) if definition else None
        if members is None:
            return {SH["class"]: term}
        return {SH["or"]: [{SH["class"]: term}, {SH["in"]: list(graph.items(members))}]}
    if isinstance(definition, BNode):
        return within(definition, graph)
    return {SH.datatype: term} if _is_built_in(term) else {SH.nodeKind: SH.Literal}


def _is_built_in(term: Node) -> bool:
    return str(term).startswith(str(XSD)) or term in (RDF.langString, RDF.XMLLiteral, RDF.HTML)


def _restricted(datatype: Node, facets: Node, graph: Graph) -> Constraint | None:
    parts = [_within_named(datatype, graph)]
    for facet, bound in (
        pair for each in graph.items(facets) for pair in graph.predicate_objects(each)
    ):
        if facet == _PATTERN:
            # A pattern of XML Schema matches the whole text, and one of SHACL any part.
            parts.append({SH.pattern: Literal(f"^({bound})$")} if can_run(str(bound)) else None)
        elif facet == _LENGTH:
            parts.append({SH.minLength: bound, SH.maxLength: bound})
        else:
            parts.append({_FACETS[facet]: bound} if facet in _FACETS else None)
    return {SH["and"]: parts} if all(parts) else None
