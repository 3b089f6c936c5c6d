"""RDF terms: the store speaks pyoxigraph's, OWL and SHACL tools speak rdflib's."""

import logging
import warnings
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

import pyoxigraph as ox
import rdflib
from rdflib.term import Node

from kg.errors import OntokeelError
from kg.lexical_forms import is_well_spelt

# rdflib logs a traceback for each ill-typed literal, which the gate reports in its own words.
logging.getLogger("rdflib.term").setLevel(logging.ERROR)

Term = ox.NamedNode | ox.BlankNode | ox.Literal


@lru_cache(maxsize=1 << 16)
def to_rdflib(term: Any) -> Node:
    if isinstance(term, ox.NamedNode):
        return rdflib.URIRef(term.value)
    if isinstance(term, ox.BlankNode):
        return rdflib.BNode(term.value)
    if not isinstance(term, ox.Literal):
        raise OntokeelError(f"{term}: triple terms are RDF 1.2, and SHACL validates RDF 1.1 only.")
    if term.language or term.datatype.value == str(rdflib.XSD.string):
        return rdflib.Literal(term.value, lang=term.language)
    with warnings.catch_warnings(action="ignore"):
        literal = rdflib.Literal(term.value, datatype=term.datatype.value, normalize=False)
    if not is_well_spelt(term) and not isinstance(literal.value, str):
        # rdflib has no way to say so in public, and pySHACL would compare a value such as NaN.
        literal._ill_typed, literal._value = True, None
    return literal


def is_ill_typed(term: Any) -> bool:
    literal = to_rdflib(term)
    return isinstance(literal, rdflib.Literal) and bool(
        literal.ill_typed or not is_well_spelt(term)
    )


def as_text(node: Node | None) -> str:
    """As N-Triples has it, and as results do."""
    return "" if node is None else str(from_rdflib(node))


def from_text(term: str) -> Any:
    if term.startswith("<"):
        return ox.NamedNode(term[1:-1])
    return next(iter(ox.parse(f"_:s <urn:p> {term} .", ox.RdfFormat.N_TRIPLES))).object


@lru_cache(maxsize=1 << 16)
def from_rdflib(node: Node) -> Term:
    if isinstance(node, rdflib.Literal):
        datatype = ox.NamedNode(node.datatype) if node.datatype else None
        return ox.Literal(str(node), language=node.language, datatype=datatype)
    if isinstance(node, rdflib.BNode):
        return ox.BlankNode(str(node))
    return ox.NamedNode(str(node))


def graph_of(triples: Iterable[tuple[Node, Node, Node]]) -> rdflib.Graph:
    graph = rdflib.Graph("SimpleMemory", bind_namespaces="none")
    for triple in triples:
        graph.add(triple)
    return graph


def for_rdflib(statements: Iterable[Iterable[Any]]) -> Iterator[tuple[Node, Node, Node]]:
    return ((to_rdflib(s), to_rdflib(p), to_rdflib(o)) for s, p, o in statements)
