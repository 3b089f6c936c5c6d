"""The IRIs that a SPARQL query names."""

from collections.abc import Mapping
from typing import Any

from rdflib import RDF, URIRef
from rdflib.plugins.sparql import algebra, parser

from kg.errors import OntokeelError


def iris_of_query(query: str, prefixes: Mapping[str, str]) -> set[str]:
    return _iris(_parsed(query, prefixes))


def terms_of_query(query: str, prefixes: Mapping[str, str]) -> set[str]:
    """Those that it uses as properties or classes."""
    terms: set[str] = set()

    def note(part: Any) -> None:
        for row in part.triples if getattr(part, "name", None) == "TriplesBlock" else ():
            for path, value in zip(row[1::3], row[2::3], strict=True):
                steps = _iris(path)
                terms.update(steps, _iris(value) if str(RDF.type) in steps else ())

    algebra.traverse(_parsed(query, prefixes), visitPost=note)
    return terms


def _parsed(query: str, prefixes: Mapping[str, str]) -> Any:
    """With whole IRIs for its prefixed names."""
    try:
        prologue, body = parser.parseQuery(query)
        known = algebra.translatePrologue(prologue, None, prefixes)
        return algebra.traverse(body, visitPost=lambda part: algebra.translatePName(part, known))
    # rdflib raises a bare Exception for an undeclared prefix.
    except Exception as error:
        raise OntokeelError(f"it cannot be parsed as a SPARQL query: {error}") from error


def _iris(tree: Any) -> set[str]:
    parts: list[Any] = []
    algebra.traverse(tree, visitPost=parts.append)
    return {str(part) for part in parts if isinstance(part, URIRef)}
