"""Laying out a class diagram: the hierarchy, then the relations, then the classes that they reach.

In three columns a union of classes is just several lines, and no box can cover another.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import mean

from rdflib import OWL, RDF, RDFS, URIRef
from rdflib.term import Node
from rich.cells import cell_len, set_cell_size

from kg.owl import Naming, disjuncts
from kg.schema import Axioms

_ROW, _INDENT, _LETTER, _GAP, _LONGEST = 28, 18, 7.4, 130, 40


@dataclass(frozen=True)
class Box:
    label: str
    anchor: str | None
    """None for a class of another ontology, which the page does not describe."""
    x: int
    y: int

    @property
    def width(self) -> int:
        return round(_LETTER * cell_len(self.label)) + 18

    @property
    def right(self) -> int:
        return self.x + self.width


@dataclass(frozen=True)
class Arrow:
    box: Box
    heads: list[Box]
    tails: list[Box]


@dataclass(frozen=True)
class Diagram:
    tree: list[Box]
    branches: list[tuple[Box, Box]]
    """Each class with one of its subclasses."""
    arrows: list[Arrow]
    ranges: list[Box]
    tree_width: int
    width: int
    height: int


def diagram_of(
    axioms: Axioms,
    classes: Sequence[URIRef],
    properties: Sequence[URIRef],
    label: Naming,
    anchor: Naming,
) -> Diagram:
    described = {*classes, *properties}

    def box(term: Node, x: int, y: int) -> Box:
        words = label(term)
        shown = words if cell_len(words) <= _LONGEST else f"{set_cell_size(words, _LONGEST - 1)}…"
        return Box(shown, anchor(term) if term in described else None, x, y)

    ends = {
        term: (_classes_at(axioms, term, RDFS.domain), _classes_at(axioms, term, RDFS.range))
        for term in properties
        if (term, RDF.type, OWL.DatatypeProperty) not in axioms.graph
    }
    shown = {*classes, *(each for heads, _ in ends.values() for each in heads)}
    shown |= {parent for each in classes for parent in axioms.parents(each)}
    tree: dict[Node, Box] = {}
    branches = []
    for term, parent, depth in _outline(axioms, sorted(shown, key=lambda c: (label(c), c))):
        tree[term] = box(term, _INDENT * depth, _ROW * len(tree))
        branches += [(tree[parent], tree[term])] if parent else []

    tree_width = max((each.right for each in tree.values()), default=0)
    wanted = {
        term: [tree[head].y for head in heads]
        for term, (heads, _) in ends.items()
        if any(ends[term])
    }
    middle = {term: box(term, tree_width + _GAP, y) for term, y in _stacked(wanted)}
    reached: dict[URIRef, list[int]] = {}
    for term, own in middle.items():
        for tail in ends[term][1]:
            reached.setdefault(tail, []).append(own.y)
    x = max((each.right for each in middle.values()), default=0) + _GAP
    ranges = {term: box(term, x, y) for term, y in _stacked(reached)}
    boxes = [*tree.values(), *middle.values(), *ranges.values()]
    return Diagram(
        list(tree.values()),
        branches,
        [
            Arrow(own, [tree[c] for c in ends[term][0]], [ranges[c] for c in ends[term][1]])
            for term, own in middle.items()
        ],
        list(ranges.values()),
        tree_width,
        max((each.right for each in boxes), default=0),
        max((each.y for each in boxes), default=0) + _ROW,
    )


def _classes_at(axioms: Axioms, term: URIRef, end: URIRef) -> list[URIRef]:
    """Its own domain or range, else the one that it inherits."""
    bounds = list(axioms.graph.objects(term, end)) or axioms.bounds(str(term), end)
    members = {member for bound in bounds for member in disjuncts(bound, axioms.graph)}
    return sorted(each for each in members if isinstance(each, URIRef))


def _outline(
    axioms: Axioms, classes: Sequence[URIRef]
) -> Iterator[tuple[URIRef, URIRef | None, int]]:
    """Each class once, under the first of its parents, with its depth."""
    children: dict[URIRef, list[URIRef]] = {term: [] for term in classes}
    for term in classes:
        for parent in (each for each in axioms.parents(term) if each in children):
            children[parent].append(term)
    below = {child for each in children.values() for child in each}
    # Classes in a cycle lie under no root, and come last.
    starts = sorted(classes, key=below.__contains__)
    waiting: list[tuple[URIRef, URIRef | None, int]] = [(term, None, 0) for term in starts[::-1]]
    while waiting:
        term, above, depth = waiting.pop()
        if term in children:
            yield term, above, depth
            waiting += [(child, term, depth + 1) for child in children.pop(term)[::-1]]


def _stacked(wanted: Mapping[URIRef, Sequence[int]]) -> Iterator[tuple[URIRef, int]]:
    """Each as near to the middle of its neighbours as those above it allow."""
    free = 0
    for height, term in sorted((round(mean(each or [0])), term) for term, each in wanted.items()):
        yield term, (y := max(height, free))
        free = y + _ROW + 6
