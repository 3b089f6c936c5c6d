"""Running a SPARQL constraint once for all focus nodes, where that is sure to mean the same."""

import re
from collections.abc import Iterator
from typing import Any

import pyoxigraph as ox
from rdflib import SH, Graph, URIRef, Variable
from rdflib.plugins.sparql import algebra, prepareQuery
from rdflib.plugins.sparql.parserutils import CompValue
from rdflib.term import Node

from kg.literals import is_rewritten
from kg.shape_files import prefixes_for
from kg.triples import Triples

_PLAIN = frozenset(
    "SelectQuery Distinct Project Filter LeftJoin BGP TrueFilter RelationalExpression "
    "ConditionalAndExpression ConditionalOrExpression UnaryNot "
    "Builtin_COALESCE Builtin_BOUND".split()
)
"""In a query of these alone, to bind $this beforehand is to keep its rows afterwards."""
_THIS = Variable("this")


def selected_by(constraint: Node, shapes: Graph, data: Triples) -> set[Any] | None:
    """The nodes that get a result. None where the constraint must be run for each node."""
    text, prefixes = str(shapes.value(constraint, SH.select)), prefixes_for(constraint, shapes)
    try:
        query = prepareQuery(text, prefixes).algebra
    # rdflib raises a bare Exception for an undeclared prefix.
    except Exception:
        return None
    parts = list(_parts(query))
    patterns = [triple for part in parts if part.name == "BGP" for triple in part.triples]
    is_plain = (
        {part.name for part in parts} <= _PLAIN
        and all(map(_is_plain, parts))
        and not re.search(r"[?$](currentShape|shapesGraph|PATH)\b", text)
        and all(isinstance(predicate, URIRef) for _, predicate, _ in patterns)
        and query.p.name in ("Distinct", "Project")
        and sum(part.name == "Project" for part in parts) == 1
        and not query.datasetClause
        and _THIS in query.PV
        and _THIS in _bound_first(query)
    )
    if not is_plain:
        return None
    used = [t for p in {p for _, p, _ in patterns} for t in data.match(None, ox.NamedNode(p), None)]
    # The engines differ on which typed literals are equal.
    if any(is_rewritten(value) for *_, value in used):
        return None
    store = ox.Store()
    store.extend(ox.Quad(*each) for each in used)
    try:
        rows: Any = store.query(text, prefixes=prefixes)
    except SyntaxError:
        return None
    return {row["this"] for row in rows}


def _is_plain(part: Any) -> bool:
    """The engines differ on order, and on which bare terms are true."""
    if part.name == "RelationalExpression":
        return part.op in ("=", "!=")
    if part.name == "LeftJoin" and part.p2.name != "BGP":
        return False
    tests = [part.expr, *(part.other or ())] if "expr" in part else []
    return all(isinstance(each, CompValue) and each.name != "Builtin_COALESCE" for each in tests)


def _parts(query: Any) -> Iterator[Any]:
    found: list[Any] = []
    algebra.traverse(query, visitPre=lambda part: found.append(part))
    return (part for part in found if isinstance(part, CompValue))


def _bound_first(part: Any) -> set[Any]:
    while part.name != "BGP":
        part = part.p1 if part.name == "LeftJoin" else part.p
    return {term for triple in part.triples for term in triple}
