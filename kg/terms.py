"""RDF terms: the store speaks pyoxigraph's, OWL and SHACL tools speak rdflib's."""

import logging
import warnings
from functools import lru_cache
from typing import Any

import pyoxigraph as ox
import rdflib
from rdflib.term import Node

from kg.errors import OntokeelError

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
        return rdflib.Literal(term.value, datatype=term.datatype.value, normalize=False)


@lru_cache(maxsize=1 << 16)
def from_rdflib(node: Node) -> Term:
    if isinstance(node, rdflib.Literal):
        datatype = ox.NamedNode(node.datatype) if node.datatype else None
        return ox.Literal(str(node), language=node.language, datatype=datatype)
    if isinstance(node, rdflib.BNode):
        return ox.BlankNode(str(node))
    return ox.NamedNode(str(node))
