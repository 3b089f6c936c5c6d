"""What an ontology says, in the form that extractors and the gate need it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from rdflib import OWL, RDF, RDFS, SKOS, Graph, Literal, URIRef
from rdflib.term import Node

from kg import names
from kg.errors import OntokeelError
from kg.ontology import BASE, OK, Ontology, bundled_domains, read_ontology
from kg.vocabulary import local_name


@dataclass(frozen=True)
class Relation:
    """A property to look for in text, and the classes that it may join, by local name."""

    iri: str
    heads: frozenset[str]
    tails: frozenset[str]
    symmetric: bool
    is_short_form: bool
    cues: tuple[str, ...]
    inverse_cues: tuple[str, ...]

    def allows(self, head: str, tail: str) -> bool:
        return head in self.heads and (head == tail if self.is_short_form else tail in self.tails)


@dataclass(frozen=True)
class Term:
    """An entry of the domain's dictionary."""

    spellings: tuple[str, ...]
    abbreviations: tuple[str, ...]
    class_iri: str | None


class Axioms:
    """The hierarchies and the dictionary of one or more ontologies."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.superclasses = cache(self._superclasses)
        self.implied_properties = cache(self._implied_properties)

    @cached_property
    def terms(self) -> list[Term]:
        return [
            Term(
                self.texts(term, SKOS.prefLabel) + self.texts(term, SKOS.altLabel),
                self.texts(term, OK.abbreviation),
                min(self.texts(term, OK.termClass), default=None),
            )
            for term in sorted(self.graph.subjects(RDF.type, OK.Term), key=str)
        ]

    @cached_property
    def head_words(self) -> dict[tuple[str, ...], str]:
        """The class that each head word implies."""
        pairs = sorted(self.graph.subject_objects(OK.headWord), key=str)
        return {tuple(names.words(str(word))): str(owner) for owner, word in pairs}

    @cached_property
    def vague_names(self) -> frozenset[str]:
        """The keys of words that name nothing by themselves."""
        return frozenset(names.key(str(word)) for word in self.graph.objects(None, OK.vagueWord))

    def labelled_things(self) -> Iterator[tuple[str, str]]:
        """Each label and synonym of a class or an individual, with the class that it names."""
        classes = {c for c in self.graph.subjects(RDF.type, OWL.Class) if isinstance(c, URIRef)}
        for owner in sorted(c for c in classes if c not in OK):
            for thing in (owner, *sorted(self.graph.subjects(RDF.type, owner), key=str)):
                labels = (RDFS.label, SKOS.prefLabel, SKOS.altLabel)
                for words in {
                    self.label(thing),
                    *(t for each in labels for t in self.texts(thing, each)),
                }:
                    yield words, str(owner)

    def class_by_head_word(self, name: str) -> str | None:
        words = tuple(names.words(names.split_unit(name)[0].lower()))
        endings = (words[start:] for start in range(len(words)))
        return next((self.head_words[end] for end in endings if end in self.head_words), None)

    def narrow(self, class_iri: str, name: str) -> str:
        """The subclass that the dictionary or a head word gives the name, else the class itself."""
        listed = self._term_classes.get(names.Name.of(name).term, [])
        for narrower in [*listed, self.class_by_head_word(name)]:
            if narrower and class_iri in self.superclasses(narrower) - {narrower}:
                return narrower
        return class_iri

    def is_short_form(self, property_iri: str) -> bool:
        return (str(OK.shortForm), False) in self.implied_properties(property_iri)

    def is_symmetric(self, property_iri: str) -> bool:
        return (property_iri, True) in self.implied_properties(property_iri)

    def label(self, term: Node) -> str:
        """The English label, else any label, else the words of the local name."""
        labels = [
            text for text in self.graph.objects(term, RDFS.label) if isinstance(text, Literal)
        ]
        labels.sort(key=lambda text: (not (text.language or "en").startswith("en"), str(text)))
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", local_name(str(term)))
        return str(labels[0]) if labels else spaced.lower()

    def texts(self, subject: Node, predicate: URIRef) -> tuple[str, ...]:
        return tuple(sorted(map(str, self.graph.objects(subject, predicate))))

    def members(self, expression: Node) -> list[Node]:
        """The classes of a union, or the one class given."""
        union = self.graph.value(expression, OWL.unionOf)
        if union is None or isinstance(expression, URIRef):
            return [expression]
        return [member for part in self.graph.items(union) for member in self.members(part)]

    @cached_property
    def _term_classes(self) -> dict[str, list[str]]:
        classes: dict[str, list[str]] = {}
        for term in self.terms:
            for spelling in term.spellings if term.class_iri else ():
                classes.setdefault(names.key(spelling), []).append(str(term.class_iri))
        return classes

    def _superclasses(self, class_iri: str) -> frozenset[str]:
        """The class itself and every named class above it."""
        step = RDFS.subClassOf | OWL.equivalentClass | ~OWL.equivalentClass
        above = self.graph.objects(URIRef(class_iri), step * "*")
        return frozenset(str(c) for c in above if isinstance(c, URIRef) and c != OWL.Thing)

    def _implied_properties(self, property_iri: str) -> frozenset[tuple[str, bool]]:
        """Each property that follows from this one, and whether subject and object swap."""
        found: set[tuple[Node, bool]] = set()
        waiting: list[tuple[Node, bool]] = [(URIRef(property_iri), False)]
        while waiting:
            if (step := waiting.pop()) not in found:
                found.add(step)
                waiting.extend(self._next_properties(*step))
        return frozenset((str(p), swapped) for p, swapped in found if isinstance(p, URIRef))

    def _next_properties(self, current: Node, swapped: bool) -> Iterator[tuple[Node, bool]]:
        same_way = RDFS.subPropertyOf | OWL.equivalentProperty | ~OWL.equivalentProperty
        for other in self.graph.objects(current, same_way):
            if other not in (OWL.topObjectProperty, OWL.topDataProperty):
                yield other, swapped
        for other in self.graph.objects(current, OWL.inverseOf | ~OWL.inverseOf):
            yield other, not swapped
        if (current, RDF.type, OWL.SymmetricProperty) in self.graph:
            yield current, not swapped


class Schema(Axioms):
    """One domain: the classes and relations to extract, by their local names or notations.

    >>> schema = Schema.load("flight-control")
    >>> schema.relations["drive"].allows("Power", "Equipment")
    True
    """

    def __init__(self, ontology: Ontology) -> None:
        super().__init__(ontology.graph)
        self.ontology = ontology
        self.classes = self._to_extract(OWL.Class, RDFS.Class)
        properties = self._to_extract(OWL.ObjectProperty, OWL.DatatypeProperty, RDF.Property)
        self.relations = {
            name: self._relation(URIRef(iri))
            for name, iri in properties.items()
            if self.is_short_form(iri)
            or (URIRef(iri), RDF.type, OWL.DatatypeProperty) not in self.graph
        }

    @staticmethod
    def load(domain: str | Path) -> "Schema":
        """Read a bundled domain by its name, or an OWL file."""
        schema = Schema(read_ontology(domain))
        if not schema.classes:
            raise OntokeelError(f"{domain}: it declares no class. Is it an OWL ontology?")
        return schema

    @cached_property
    def name(self) -> str:
        """Entities are named under it. An extension of a bundled domain shares that domain's."""
        extended = (name for name in bundled_domains() if BASE + name in self.ontology.includes)
        return next(extended, local_name(self.ontology.iri))

    def class_name(self, class_iri: str) -> str | None:
        """The name under which members of a class are extracted: its own, or the nearest above."""
        above = [name for name, iri in self.classes.items() if iri in self.superclasses(class_iri)]
        return max(above, key=lambda name: len(self.superclasses(self.classes[name])), default=None)

    def _to_extract(self, *kinds: URIRef) -> dict[str, str]:
        declared = {
            term
            for kind in kinds
            for term in self.graph.subjects(RDF.type, kind)
            if isinstance(term, URIRef)
        }
        marked = declared.intersection(self.graph.subjects(OK.extract, Literal(True)))
        by_name: dict[str, str] = {}
        for iri in sorted(map(str, marked or declared & self.ontology.own_terms)):
            name = min(self.texts(URIRef(iri), SKOS.notation), default=local_name(iri))
            if by_name.setdefault(name, iri) != iri:
                raise OntokeelError(
                    f"<{iri}> and <{by_name[name]}> share a name. "
                    "Rename one, or mark only one of them with ok:extract."
                )
        return by_name

    def _relation(self, iri: URIRef) -> Relation:
        return Relation(
            iri=str(iri),
            heads=self._classes_within(iri, RDFS.domain, RDFS.range),
            tails=self._classes_within(iri, RDFS.range, RDFS.domain),
            symmetric=self.is_symmetric(str(iri)),
            is_short_form=self.is_short_form(str(iri)),
            cues=self.texts(iri, OK.cue) or (self.label(iri),),
            inverse_cues=self.texts(iri, OK.inverseCue),
        )

    def _classes_within(self, iri: URIRef, end: URIRef, other_end: URIRef) -> frozenset[str]:
        bounds = [
            {str(member) for member in self.members(bound)}
            for implied, swapped in self.implied_properties(str(iri))
            for bound in self.graph.objects(URIRef(implied), other_end if swapped else end)
            if bound != OWL.Thing and all(isinstance(m, URIRef) for m in self.members(bound))
        ]
        return frozenset(
            name
            for name, class_iri in self.classes.items()
            if all(bound & self.superclasses(class_iri) for bound in bounds)
        )
