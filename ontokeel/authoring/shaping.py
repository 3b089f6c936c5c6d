"""The shapes that follow from an ontology, as users see them."""

from dataclasses import dataclass
from pathlib import Path

from kg.schema import Axioms, read_checked
from kg.shapes_from_owl import GENERATED, generated_shapes, unshaped_axioms
from ontokeel.authoring.turtle import Turtle


@dataclass(frozen=True)
class OntologyShapes:
    turtle: str
    shapes: int
    unshaped: list[str]
    """In words, the axioms that give no shape."""
    missing: list[str]
    """The imports that were not found, whose shapes are missing too."""


def ontology_shapes(domain: str | Path) -> OntologyShapes:
    """The SHACL that the gate generates from an ontology."""
    ontology = read_checked(domain)
    axioms, turtle = Axioms(ontology.graph), Turtle(ontology.prefixes | {"shape": GENERATED})
    shapes = generated_shapes(axioms)
    for shape in shapes:
        turtle.add(shape.iri, shape.parts)
    unshaped = sorted(
        axiom.in_words(axioms.graph, lambda term: f"'{axioms.label(term)}'")
        for axiom in unshaped_axioms(axioms)
    )
    if unshaped:
        turtle.comment(["These axioms give no shape:", *(f"- {each}" for each in unshaped)])
    return OntologyShapes(str(turtle), len(shapes), unshaped, list(map(str, ontology.missing)))
