"""What differs between two versions of an ontology, in words."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from rdflib import OWL, RDF, SH, BNode, URIRef
from rdflib.term import Node

from kg.facts import Fact
from kg.ontology import OK, Ontology
from kg.owl import Axiom, axioms_of, is_logical, structure
from kg.schema import CLASSES, PROPERTIES, Axioms
from kg.shapes_from_owl import generated_shapes
from kg.spelling import short

_KINDS = {
    "class": CLASSES,
    "property": PROPERTIES,
    "individual": (OWL.NamedIndividual,),
    "competency question": (OK.CompetencyQuestion,),
    "diagnosis rule": (OK.DiagnosisRule,),
    "dictionary term": (OK.Term,),
}
_DECLARING = (OWL.ObjectProperty, OWL.DatatypeProperty)


@dataclass
class Change:
    kind: str
    """`added`, `removed`, `renamed` or `changed`."""
    term: str
    description: str
    gone: bool = False
    """Whether the term itself is no longer there."""
    shapes: frozenset[str] = frozenset()
    """The IRIs of the shapes that it brings."""
    mentions: frozenset[str] = frozenset()
    """The terms whose members or triples it bears on."""
    facts: list[Fact] = field(default_factory=list)
    queries: list[str] = field(default_factory=list)
    models: list[str] = field(default_factory=list)


class _Version:
    def __init__(self, ontology: Ontology) -> None:
        self.ontology, self.graph, self.axioms = ontology, ontology.graph, Axioms(ontology.graph)
        individuals = (t for t in self.graph.subjects(RDF.type) if self.axioms.classes_of(str(t)))
        self.terms = {term: "individual" for term in individuals if isinstance(term, URIRef)} | {
            term: kind for kind, types in _KINDS.items() for term in self.axioms.named(*types)
        }

    def name(self, term: Node) -> str:
        return f"'{self.axioms.label(term)}'"

    def short(self, term: Node) -> str:
        return short(str(term), self.ontology.prefixes)

    @cached_property
    def logic(self) -> dict[str, Axiom]:
        return {axiom.key(self.graph): axiom for axiom in axioms_of(self.graph)}

    @cached_property
    def shapes(self) -> dict[Axiom, set[str]]:
        shapes: dict[Axiom, set[str]] = {}
        for shape in generated_shapes(self.axioms):
            shapes.setdefault(shape.axiom, set()).add(str(shape.iri))
        return shapes

    @cached_property
    def written_shapes(self) -> dict[Node, str]:
        return {
            shape: structure(shape, graph)
            for graph in self.ontology.shapes.values()
            for shape in graph.subjects(unique=True)
            if isinstance(shape, URIRef) and any(str(p) in SH for p in graph.predicates(shape))
        }

    def annotations(self, term: Node) -> set[tuple[Node, Node]]:
        """All that is said of a term besides its axioms."""
        return {
            (predicate, value)
            for predicate, value in self.graph.predicate_objects(term)
            if not (isinstance(value, BNode) or is_logical(predicate, value))
        }


def changes_between(old_ontology: Ontology, new_ontology: Ontology) -> list[Change]:
    old, new = _Version(old_ontology), _Version(new_ontology)
    renamed = _renamed(old, new)
    return [
        *_of_imports(old_ontology, new_ontology),
        *_of_terms(old, new, renamed),
        *_of_axioms(old, new, renamed),
        *_of_annotations(old, new),
        *_of_written_shapes(old, new),
    ]


def _renamed(old: _Version, new: _Version) -> dict[Node, URIRef]:
    """A term that is gone, where just one new term of its kind has its label or its definition."""

    def marks(version: _Version, term: URIRef) -> set[tuple[str, str]]:
        texts = (version.axioms.label(term), version.axioms.definition(term))
        return {(version.terms[term], text) for text in texts if text}

    added = {term: marks(new, term) for term in new.terms.keys() - old.terms.keys()}
    heirs = {
        term: [heir for heir, its_marks in added.items() if its_marks & own]
        for term in old.terms.keys() - new.terms.keys()
        if (own := marks(old, term))
    }
    return {term: found[0] for term, found in heirs.items() if len(found) == 1}


def _of_imports(old: Ontology, new: Ontology) -> Iterator[Change]:
    before, after = (each.includes - {each.iri} for each in (old, new))
    for iri in sorted(each for each in before ^ after if not each.startswith("file:")):
        kind = "added" if iri in after else "removed"
        yield Change(kind, iri, f"The import <{iri}> is {kind}.")


def _of_terms(old: _Version, new: _Version, renamed: dict[Node, URIRef]) -> Iterator[Change]:
    for term in sorted(old.terms.keys() - new.terms.keys()):
        what = f"The {old.terms[term]} {old.short(term)}"
        if term in renamed:
            words = f"{what} is renamed {new.short(renamed[term])}."
            yield Change("renamed", str(term), words, gone=True)
        else:
            yield Change("removed", str(term), f"{what} ({old.name(term)}) is removed.", gone=True)
    for term in sorted(new.terms.keys() - old.terms.keys() - set(renamed.values())):
        words = f"The {new.terms[term]} {new.short(term)} ({new.name(term)}) is new."
        yield Change("added", str(term), words)


def _of_axioms(old: _Version, new: _Version, renamed: dict[Node, URIRef]) -> Iterator[Change]:
    def as_now(term: Node) -> str:
        return str(renamed.get(term, term))

    before = {axiom.key(old.graph, as_now): axiom for axiom in old.logic.values()}
    for kind, version, own, other, opening in [
        ("removed", old, before, new.logic, "It no longer holds that"),
        ("added", new, new.logic, before, "It now holds that"),
    ]:
        kept = old.terms.keys() & new.terms.keys()
        for axiom in (own[words] for words in sorted(own.keys() - other.keys())):
            if axiom.value not in _DECLARING or axiom.subject in kept:
                yield Change(
                    kind,
                    str(axiom.subject),
                    f"{opening} {axiom.in_words(version.graph, version.name)}.",
                    shapes=frozenset(new.shapes.get(axiom, ()) if kind == "added" else ()),
                    mentions=frozenset(map(str, axiom.terms(version.graph))),
                )


def _of_annotations(old: _Version, new: _Version) -> Iterator[Change]:
    for term in sorted(old.terms.keys() & new.terms.keys()):
        before, after = old.annotations(term), new.annotations(term)
        for predicate in sorted({predicate for predicate, _ in before ^ after}, key=str):
            lost, gained = (
                ", ".join(sorted(f'"{value}"' for each, value in side if each == predicate))
                for side in (before - after, after - before)
            )
            parts = [
                f"{verb} {what}" for verb, what in [("loses", lost), ("gains", gained)] if what
            ]
            words = f"The {new.short(predicate)} of {new.short(term)} {' and '.join(parts)}."
            yield Change("changed", str(term), words)


def _of_written_shapes(old: _Version, new: _Version) -> Iterator[Change]:
    before, after = old.written_shapes, new.written_shapes
    for shape in sorted(before.keys() | after.keys(), key=str):
        if before.get(shape) != after.get(shape):
            kind = "added" if shape not in before else "changed" if shape in after else "removed"
            words = f"The shape {new.short(shape)} is {kind}."
            yield Change(kind, str(shape), words, shapes=frozenset([str(shape)]))
