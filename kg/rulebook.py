"""All that a store's ontologies demand and entail."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import chain
from pathlib import Path

import pyoxigraph as ox
import rdflib
from rdflib import RDFS, SKOS, Graph

from kg.domains import Domain
from kg.draft import Statement
from kg.errors import OntokeelError, did_you_mean
from kg.facts import Result
from kg.imports import BASE
from kg.ontology import OK, Ontology, as_n_triples, digest_of, graph_from
from kg.schema import CLASSES, PROPERTIES, Axioms, Schema
from kg.shape_files import faults_of, read_shapes, slips_of
from kg.shapes import Shape, Shapes
from kg.shapes_from_owl import shapes_from_owl
from kg.spelling import declared_in
from kg.terms import is_ill_typed
from kg.vocabulary import PREFIXES, RDF, SH, local_name

_ALWAYS_DECLARED = (
    *(rdflib.RDF.type, RDFS.label, RDFS.comment, RDFS.seeAlso),
    *(SKOS.prefLabel, SKOS.altLabel, SKOS.definition, SKOS.note),
    *(OK.unitOf, OK.scope, OK.shortForm),
    # An export has these, entailed by the terms of a domain.
    *(OK.Case, OK.inCase, OK.kind, OK.modality, OK.position),
)


class Rulebook:
    def __init__(self, domains: Sequence[Domain]) -> None:
        self._domains = domains
        self.axioms = Axioms(_parsed(domain.ontology for domain in domains))
        self._declared = _declared(self.axioms.graph)
        self._types = cache(self._types_of)
        self._implied = cache(self._implied_by)
        self._preferred = cache(self._preferred_to)

    @cached_property
    def shapes_graph(self) -> Graph:
        files = {
            name: text
            for domain in self._domains
            for name, text in (domain.shapes | domain.extra_shapes).items()
        }
        return _parsed(files.values()) + shapes_from_owl(self.axioms)

    @cached_property
    def shapes(self) -> Shapes:
        return Shapes(self.shapes_graph, self.axioms.label)

    @cached_property
    def namespaces(self) -> set[str]:
        """Those in which the ontologies define their own terms."""
        return {each for domain in self._domains for each in domain.namespaces}

    @cached_property
    def schemas(self) -> dict[str, Schema]:
        """By the locations of their ontologies, as the store remembers them."""
        return {domain.location: schema_of(domain) for domain in self._domains}

    @cached_property
    def terms(self) -> frozenset[str]:
        """All that the accepted graph may use, apart from the headings of columns."""
        return self._declared | set(map(str, declared_in(self.axioms.graph)))

    def entailed(self, statement: Statement) -> Iterator[Statement]:
        """The statement, and its superclass, super-property, symmetric and inverse triples."""
        subject, predicate, value = statement
        if predicate == RDF.type and isinstance(value, ox.NamedNode):
            yield from ((subject, predicate, each) for each in self._types(value) or [value])
            return
        for implied, swapped in self._implied(predicate):
            if not swapped:
                yield subject, implied, value
            elif not isinstance(value, ox.Literal):
                yield value, implied, subject

    def entailing(self, statement: Statement) -> Iterator[Statement]:
        """Every statement of a declared property that would entail this one."""
        subject, predicate, value = statement
        for declared in map(ox.NamedNode, self._declared):
            for implied, swapped in self._implied(declared):
                if implied == predicate:
                    yield (value, declared, subject) if swapped else (subject, declared, value)

    def canonical(self, statement: Statement) -> Statement:
        """One wording for statements that say the same, by symmetry or by an inverse."""
        subject, predicate, value = statement
        if isinstance(value, ox.Literal):
            return statement
        wordings = [
            (value, preferred, subject) if swapped else (subject, preferred, value)
            for preferred, swapped in self._preferred(predicate)
        ]
        return min(wordings, key=lambda wording: wording[0].value)

    def is_preferred(self, predicate: ox.NamedNode) -> bool:
        """Whether facts are worded by this property, and not by its inverse or its equal."""
        return self._preferred(predicate)[0][0] == predicate

    def precedence(self, predicate: ox.NamedNode) -> int:
        """Classes come first, and then modalities, since a ban must not give way to a duty."""
        if predicate == RDF.type:
            return 2
        return int((ox.NamedNode(OK.modality), False) in self._implied(predicate))

    def uncheckable(self, statement: Statement) -> list[Result]:
        """No shape knows an undeclared term or a malformed value, and unchecked is not passed."""
        _, predicate, value = statement
        term = (value if predicate == RDF.type else predicate).value
        if term not in self._declared and not predicate.value.startswith(PREFIXES["column"]):
            hint = did_you_mean(local_name(term), map(local_name, self._declared))
            broken = SH.ClosedConstraintComponent, f"The ontology does not declare <{term}>.{hint}"
        elif predicate == RDF.type and isinstance(value, ox.Literal):
            broken = SH.NodeKindConstraintComponent, "A class is an IRI, not a literal."
        elif misuse := self.misuse(term, as_class=predicate == RDF.type):
            broken = SH.ClosedConstraintComponent, misuse
        elif is_ill_typed(value):
            return [ill_typed(statement)]
        else:
            return []
        return [_violation(statement, *broken)]

    def misuse(self, term: str, as_class: bool) -> str | None:
        """A class in a property's place would meet no shape, nor would the reverse."""
        classes, properties = self._kinds
        right, wrong = (classes, properties) if as_class else (properties, classes)
        if term in right or term not in wrong:
            return None
        kind = "a property, not a class" if as_class else "a class, not a property"
        return f"<{term}> is {kind}.{did_you_mean(local_name(term), map(local_name, right))}"

    @cached_property
    def _kinds(self) -> list[set[str]]:
        return [set(map(str, self.axioms.named(*kinds))) for kinds in (CLASSES, PROPERTIES)]

    def _types_of(self, class_node: ox.NamedNode) -> list[ox.NamedNode]:
        return [ox.NamedNode(iri) for iri in self.axioms.superclasses(class_node.value)]

    def _implied_by(self, predicate: ox.NamedNode) -> list[tuple[ox.NamedNode, bool]]:
        implied = self.axioms.implied_properties(predicate.value)
        return [(ox.NamedNode(iri), swapped) for iri, swapped in implied]

    def _preferred_to(self, predicate: ox.NamedNode) -> list[tuple[ox.NamedNode, bool]]:
        equals = [
            (other, swapped)
            for other, swapped in self._implied(predicate)
            if (predicate, swapped) in self._implied(other)
        ]
        marked = set(map(str, self.axioms.graph.subjects(OK.extract, rdflib.Literal(True))))
        best = min((other.value not in marked, other.value) for other, _ in equals)[1]
        return [(other, swapped) for other, swapped in equals if other.value == best]


def ill_typed(statement: Statement) -> Result:
    message = f"This is no valid {local_name(statement[2].datatype.value)}."
    return _violation(statement, SH.DatatypeConstraintComponent, message)


def _violation(statement: Statement, constraint: ox.NamedNode, message: str) -> Result:
    return Result(*map(str, (*statement, SH.Violation, constraint, "", message)))


def domain_of(ontology: Ontology, extra_shapes: Sequence[Path], location: str = "") -> Domain:
    """An ontology and further shapes for it, in the form that a store remembers."""
    declared = _declared(ontology.graph)
    # The bundled shapes are checked when they are built, which spares each run the time.
    for name in (name for name in ontology.shapes if not name.startswith(BASE)):
        own = ontology.shapes[name]
        for fault in chain(faults_of(own), slips_of(own, ontology)):
            raise OntokeelError(f"{ontology.files[0]}: the shapes of <{name}>: {fault}")
    extra = [read_shapes(path, ontology, declared) for path in extra_shapes]
    return Domain(
        iri=ontology.iri,
        digest=ontology.digest,
        ontology=as_n_triples(ontology.graph),
        shapes={name: as_n_triples(graph) for name, graph in ontology.shapes.items()},
        extra_shapes={digest_of(files): as_n_triples(graph) for graph, files in extra},
        extra_digest=digest_of(file for _, files in extra for file in files),
        prefixes=ontology.prefixes,
        namespaces=ontology.namespaces,
        queries={
            local_name(each.iri): [each.words, each.query]
            for each in Axioms(ontology.graph).competency_questions
            if each.query
        },
        includes=sorted(ontology.includes),
        own_terms=sorted(str(term) for term in ontology.own_terms if type(term) is rdflib.URIRef),
        location=location,
    )


def rulebook_of(domains: Iterable[Domain]) -> Rulebook:
    """The last few are kept, since making one takes longer than a small change does."""
    return _rulebook_of(json.dumps([vars(domain) for domain in domains]))


@lru_cache(maxsize=4)
def _rulebook_of(domains: str) -> Rulebook:
    return Rulebook([Domain(**fields) for fields in json.loads(domains)])


def extra_targets(domain: Domain) -> list[list[Shape]]:
    """For each file of shapes that a user added, the shapes in it that have targets."""
    return [Shapes(_parsed([text]), str).targeted for text in domain.extra_shapes.values()]


def schema_of(domain: Domain) -> Schema:
    """Made of what a store remembers, and of no file."""
    ontology = Ontology(
        iri=domain.iri,
        includes=frozenset(domain.includes),
        graph=_parsed([domain.ontology]),
        own_terms=frozenset(map(rdflib.URIRef, domain.own_terms)),
        shapes={},
        prefixes=domain.prefixes,
        digest=domain.digest,
        files=[],
        missing=[],
        namespaces=domain.namespaces,
    )
    return Schema(ontology)


def _declared(graph: Graph) -> frozenset[str]:
    named = [term for term in declared_in(graph) if term not in OK]
    return frozenset(map(str, [*named, *_ALWAYS_DECLARED]))


def _parsed(texts: Iterable[str]) -> Graph:
    return graph_from(quad.triple for quad in ox.parse("".join(texts), ox.RdfFormat.N_TRIPLES))
