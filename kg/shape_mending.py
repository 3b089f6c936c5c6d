"""Rewording what pySHACL reads otherwise than the specification does."""

from rdflib import OWL, RDF, SH, BNode, Graph, URIRef
from rdflib.collection import Collection
from rdflib.paths import MulPath
from rdflib.term import Node

from kg.shape_results import step_of


def bring_in_line(shapes: Graph) -> None:
    for holder in set(shapes.objects(None, SH.prefixes)):
        for declaration in list(shapes.objects(holder, MulPath(OWL.imports, "+") / SH.declare)):
            shapes.add((holder, SH.declare, declaration))
    for shape, value in list(shapes.subject_objects(SH.uniqueLang)):
        if str(value) == "1":
            shapes.remove((shape, SH.uniqueLang, value))
    # It follows the inverse of a sequence from the first step, and not from the last.
    for shape, path in list(shapes.subject_objects(SH.path)):
        inverted = shapes.cbd(path).objects(None, SH.inversePath) if type(path) is BNode else ()
        if any(
            (None, RDF.first, None) in shapes.cbd(each) for each in inverted if type(each) is BNode
        ):
            shapes.set((shape, SH.path, _inverted_last(path, shapes)))


def _inverted_last(path: Node, shapes: Graph, is_inverse: bool = False) -> Node:
    """The same path, with inverses of single properties only."""

    def listed(members: list[Node]) -> Node:
        return Collection(
            shapes, BNode(), [_inverted_last(m, shapes, is_inverse) for m in members]
        ).uri

    def of(kind: URIRef, inner: Node) -> Node:
        shapes.add((node := BNode(), kind, inner))
        return node

    if isinstance(path, URIRef):
        return of(SH.inversePath, path) if is_inverse else path
    if (path, RDF.first, None) in shapes:
        return listed(list(shapes.items(path))[:: -1 if is_inverse else 1])
    kind, inner = step_of(path, shapes)
    if kind == SH.inversePath:
        return _inverted_last(inner, shapes, not is_inverse)
    if kind == SH.alternativePath:
        return of(kind, listed(list(shapes.items(inner))))
    return of(kind, _inverted_last(inner, shapes, is_inverse))
