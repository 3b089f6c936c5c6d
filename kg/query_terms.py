"""The IRIs that a SPARQL query names."""

from collections.abc import Mapping
from typing import Any

from rdflib import URIRef
from rdflib.plugins.sparql import algebra, parser

from kg.errors import OntokeelError


def iris_of_query(query: str, prefixes: Mapping[str, str]) -> set[str]:
    iris: set[str] = set()
    try:
        prologue, body = parser.parseQuery(query)
        known = algebra.translatePrologue(prologue, None, prefixes)

        def note(part: Any) -> None:
            if isinstance(term := algebra.translatePName(part, known) or part, URIRef):
                iris.add(str(term))

        algebra.traverse(body, visitPost=note)
    # rdflib raises a bare Exception for an undeclared prefix.
    except Exception as error:
        raise OntokeelError(f"it cannot be parsed as a SPARQL query: {error}") from error
    return iris
