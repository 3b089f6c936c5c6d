"""What an ontology says, in the form that extractors and the gate need it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from rdflib import OWL, RDF, RDFS, SKOS, Graph, Literal, URIRef
from rdflib.term import Node

from kg import names
from kg.errors import OntokeelError
from kg.imports import BASE
from kg.ontology import OK, Ontology, bundled_domains, read_ontology
from kg.owl import axioms_of, conjuncts, disjuncts
from kg.reach import reachable
from kg.scripts import has_han
from kg.spelling import short, slips_of_ontology
from kg.vocabulary import local_name, namespace

_LABELS = (RDFS.label, SKOS.prefLabel)
CLASSES = (OWL.Class, RDFS.Class)
PROPERTIES = (OWL.ObjectProperty, OWL.DatatypeProperty, RDF.Property)

_DEFINING = re.compile(r"(?i)^(\w*natural\w*)?definition |IAO_0000115|IAO_0000600|elucidation")
_VERSION = re.compile(r"(?i)v\d[\d.]*|\d+(?:[.-]\d+)+|")
_COMMON_NAME = re.compile(r"(?i)(?:onto\w*|core|model|schema|vocab\w*|terms|def|ns)(?:\.\w+)?")
"""Many ontologies' IRIs end so, and that alone would make their entities one."""
_ANYTHING = (OWL.Thing, RDFS.Resource)


@dataclass(frozen=True)
class Relation:
    """A property to look for in text, and the classes that it may join, by local name."""

    iri: str
    heads: frozenset[str]
    tails: frozenset[str]
    symmetric: bool
    is_short_form: bool
    joins_like: bool
    """Whether it holds only between mentions of one class."""
    cues: tuple[str, ...]
    inverse_cues: tuple[str, ...]

    def allows(self, head: str, tail: str) -> bool:
        return head in self.heads and (head == tail if self.joins_like else tail in self.tails)


@dataclass(frozen=True)
class Term:
    """An entry of the domain's dictionary."""

    spellings: tuple[str, ...]
    abbreviations: tuple[str, ...]
    class_iri: str | None
    replacements: tuple[tuple[str, str], ...]
    """The words that always mean it, each with the spelling that takes their place."""


@dataclass(frozen=True)
class CompetencyQuestion:
    iri: str
    words: str
    query: str | None


class Axioms:
    """The hierarchies and the dictionary of one or more ontologies."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.superclasses = cache(self._superclasses)
        self.implied_properties = cache(self._implied_properties)
        self._choices = cache(self._choices_of)

    @cached_property
    def terms(self) -> list[Term]:
        return [
            Term(
                self.texts(term, SKOS.prefLabel) + self.texts(term, SKOS.altLabel),
                self.texts(term, OK.abbreviation),
                min(self.texts(term, OK.termClass), default=None),
                tuple(self._replacements(term)),
            )
            for term in sorted(self.graph.subjects(RDF.type, OK.Term), key=str)
        ]

    @cached_property
    def competency_questions(self) -> list[CompetencyQuestion]:
        nodes = sorted(self.graph.subjects(RDF.type, OK.CompetencyQuestion), key=str)
        return [
            CompetencyQuestion(str(n), self.label(n), min(self.texts(n, OK.query), default=None))
            for n in nodes
        ]

    @cached_property
    def disjoint_pairs(self) -> list[tuple[Node, Node]]:
        stated = (each for each in axioms_of(self.graph) if each.predicate == OWL.disjointWith)
        return sorted((each.subject, each.value) for each in stated)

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
        for owner in (each for each in self.named(*CLASSES) if each not in OK):
            for thing in (owner, *sorted(self.graph.subjects(RDF.type, owner), key=str)):
                yield from ((words, str(owner)) for words in self.wordings(thing))

    def wordings(self, term: Node) -> tuple[str, ...]:
        """Its labels in all languages, and its synonyms."""
        labels = (text for each in (*_LABELS, SKOS.altLabel) for text in self.texts(term, each))
        return tuple(dict.fromkeys([self.label(term), *labels]))

    def definition(self, term: Node) -> str | None:
        """By whichever property the ontology's community uses, or else its comment."""
        for predicates in (self._defining, [RDFS.comment]):
            texts = (text for each in predicates for text in self.graph.objects(term, each))
            if found := names.preferred((getattr(t, "language", None), str(t)) for t in texts):
                return found
        return None

    def named(self, *kinds: URIRef) -> list[URIRef]:
        """The terms that are declared as any of these kinds."""
        terms = {term for kind in kinds for term in self.graph.subjects(RDF.type, kind)}
        return sorted(term for term in terms if isinstance(term, URIRef))

    def parents(self, term: Node) -> list[URIRef]:
        """The named classes directly above a class."""
        above = {each for each in self._parents(term) if isinstance(each, URIRef)}
        return sorted(above - {term, *_ANYTHING})

    def bounds(self, property_iri: str, end: URIRef) -> list[Node]:
        """What a property's `rdfs:domain` or `rdfs:range` is, also by inheritance and inverses."""
        other_end = RDFS.range if end == RDFS.domain else RDFS.domain
        return [
            part
            for implied, swapped in sorted(self.implied_properties(property_iri))
            for bound in self.graph.objects(URIRef(implied), other_end if swapped else end)
            for part in conjuncts(bound, self.graph)
        ]

    def admits(self, property_iri: str, end: URIRef, class_iri: str) -> bool:
        """Whether a property's `rdfs:domain` or `rdfs:range` may hold members of the class."""
        return all(
            any(self._may_hold(member, class_iri) for member in members)
            for members in self._choices(property_iri, end)
        )

    def narrowest(self, class_iris: Iterable[str]) -> str | None:
        return min(class_iris, key=lambda iri: (-len(self.superclasses(iri)), iri), default=None)

    def classes_of(self, individual: str) -> list[str]:
        """The classes that the ontology itself gives one of its individuals."""
        kinds = self.graph.objects(URIRef(individual), RDF.type)
        return sorted(
            str(c)
            for c in kinds
            if (c, RDF.type, OWL.Class) in self.graph and isinstance(c, URIRef)
        )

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

    def label(self, term: Node, language: str = "en") -> str:
        """The label in the language, else in English, else any, else the local name's words."""
        labels = (
            (text.language, str(text))
            for predicate in _LABELS
            for text in self.graph.objects(term, predicate)
            if isinstance(text, Literal)
        )
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", local_name(str(term)))
        return names.preferred(labels, language) or spaced.lower()

    def is_marked(self, term: Node, annotation: URIRef) -> bool:
        return (term, annotation, Literal(True)) in self.graph

    def texts(self, subject: Node, predicate: URIRef) -> tuple[str, ...]:
        return tuple(sorted(map(str, self.graph.objects(subject, predicate))))

    @cached_property
    def _term_classes(self) -> dict[str, list[str]]:
        classes: dict[str, list[str]] = {}
        for term in self.terms:
            for spelling in term.spellings if term.class_iri else ():
                classes.setdefault(names.key(spelling), []).append(str(term.class_iri))
        return classes

    def _choices_of(self, property_iri: str, end: URIRef) -> list[list[Node]]:
        return [list(disjuncts(bound, self.graph)) for bound in self.bounds(property_iri, end)]

    def _may_hold(self, bound: Node, class_iri: str) -> bool:
        if isinstance(bound, URIRef):
            return bound in _ANYTHING or str(bound) in self.superclasses(class_iri)
        is_excluded = str(self.graph.value(bound, OWL.complementOf)) in self.superclasses(class_iri)
        return not is_excluded and (bound, RDF.type, RDFS.Datatype) not in self.graph

    def _replacements(self, term: Node) -> Iterator[tuple[str, str]]:
        preferred = {has_han(each): each for each in self.texts(term, SKOS.prefLabel)}
        for written in self.texts(term, OK.replaces):
            if meant := preferred.get(has_han(written)) or min(preferred.values(), default=None):
                yield written, meant

    def _superclasses(self, class_iri: str) -> frozenset[str]:
        """The class itself and every named class above it."""
        found = reachable([URIRef(class_iri)], self.parents)
        return frozenset(map(str, found - set(_ANYTHING)))

    def _parents(self, term: Node) -> Iterator[Node]:
        same = OWL.equivalentClass | ~OWL.equivalentClass
        for parent in self.graph.objects(term, RDFS.subClassOf | same):
            yield from conjuncts(parent, self.graph)
        yield from self._unions.get(term, ())

    @cached_property
    def _defining(self) -> list[Node]:
        names_of = {
            each: f"{local_name(str(each))} {self.label(each)}"
            for each in self.graph.predicates(unique=True)
        }
        return [each for each, name in names_of.items() if _DEFINING.search(name)]

    @cached_property
    def _unions(self) -> dict[Node, list[Node]]:
        """For a class, those that are defined as a union of it with others."""
        unions: dict[Node, list[Node]] = {}
        lists = OWL.disjointUnionOf | OWL.unionOf | OWL.equivalentClass / OWL.unionOf
        for whole, members in self.graph.subject_objects(lists):
            for member in self.graph.items(members):
                unions.setdefault(member, []).append(whole)
        return unions

    def _implied_properties(self, property_iri: str) -> frozenset[tuple[str, bool]]:
        """Each property that follows from this one, and whether subject and object swap."""
        start: tuple[Node, bool] = URIRef(property_iri), False
        found = reachable([start], lambda step: self._next_properties(*step))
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
        self.classes = self._to_extract(*CLASSES)
        properties = self._to_extract(*PROPERTIES)
        self.relations = {
            name: self._relation(URIRef(iri))
            for name, iri in properties.items()
            if self.is_short_form(iri)
            or (URIRef(iri), RDF.type, OWL.DatatypeProperty) not in self.graph
        }

    @staticmethod
    def load(domain: str | Path) -> "Schema":
        """Read a bundled domain by its name, or an OWL file."""
        schema = Schema(read_checked(domain))
        if not schema.classes:
            raise OntokeelError(f"{domain}: it declares no class. Is it an OWL ontology?")
        return schema

    @cached_property
    def name(self) -> str:
        """Entities are named under it. An extension of a bundled domain shares that domain's."""
        extended = (name for name in bundled_domains() if BASE + name in self.ontology.includes)
        parts = [p for p in re.split(r"[#/:]", self.ontology.iri) if not _VERSION.fullmatch(p)]
        telling = (at for at, part in enumerate(parts) if not _COMMON_NAME.fullmatch(part))
        return next(extended, "-".join(parts[max(telling, default=0) :]))

    def class_name(self, class_iri: str) -> str | None:
        """The name under which members of a class are extracted: its own, or the nearest above."""
        above = [name for name, iri in self.classes.items() if iri in self.superclasses(class_iri)]
        return max(above, key=lambda name: len(self.superclasses(self.classes[name])), default=None)

    def _to_extract(self, *kinds: URIRef) -> dict[str, str]:
        declared = set(self.named(*kinds))
        marked = declared.intersection(self.graph.subjects(OK.extract, Literal(True)))
        imported = {term for term in declared if namespace(term) in self.ontology.namespaces[1:]}
        is_wrapper = self.ontology.own_terms.isdisjoint(self.named(*CLASSES, *PROPERTIES))
        own = imported if is_wrapper else declared & self.ontology.own_terms
        wanted = {
            str(term): min(self.texts(term, SKOS.notation), default=local_name(term))
            for term in sorted(marked or own)
            if term not in OK
        }
        uses = Counter(wanted.values())
        prefixes = self.ontology.prefixes
        return {
            name if uses[name] == 1 else short(iri, prefixes): iri for iri, name in wanted.items()
        }

    def _relation(self, iri: URIRef) -> Relation:
        return Relation(
            iri=str(iri),
            heads=self._classes_within(iri, RDFS.domain),
            tails=self._classes_within(iri, RDFS.range),
            symmetric=self.is_symmetric(str(iri)),
            is_short_form=self.is_short_form(str(iri)),
            joins_like=self.is_short_form(str(iri)) or self.is_marked(iri, OK.sameClass),
            cues=self.texts(iri, OK.cue) or self.wordings(iri),
            inverse_cues=self.texts(iri, OK.inverseCue),
        )

    def _classes_within(self, iri: URIRef, end: URIRef) -> frozenset[str]:
        return frozenset(n for n, each in self.classes.items() if self.admits(str(iri), end, each))


def read_checked(domain: str | Path) -> Ontology:
    """Read an ontology to work by. A mistyped term would switch a rule off, so it is refused."""
    ontology = read_ontology(domain)
    for slip in slips_of_ontology(ontology):
        if slip.meant:
            raise OntokeelError(slip.in_words(ontology.prefixes, ontology.files))
    return ontology
