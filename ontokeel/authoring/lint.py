"""The faults of an ontology that show without a reasoner."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from rdflib import OWL, RDF, RDFS, SKOS, Literal, URIRef
from rdflib.paths import MulPath
from rdflib.term import Node

from kg import spelling
from kg.errors import OntokeelError
from kg.ontology import Ontology
from kg.owl import SWRL, axioms_of, disjuncts
from kg.schema import CLASSES, PROPERTIES, Axioms, Schema
from kg.shape_files import faults_of, slips_of, terms_of
from kg.shapes_from_owl import unshaped_axioms
from kg.value_constraints import is_datatype
from kg.vocabulary import namespace
from ontokeel.authoring.remarks import Remark, Severity


class Lint:
    """Labels, definitions and ends are asked only of the terms that the file itself defines."""

    def __init__(self, ontology: Ontology) -> None:
        self._ontology, self._graph = ontology, ontology.graph
        self._axioms = axioms = Axioms(ontology.graph)
        self._namespaces = ontology.namespaces[:1]
        self.classes, self.properties = (
            [term for term in axioms.named(*kinds) if self._is_own(term)]
            for kinds in (CLASSES, PROPERTIES)
        )

    def remarks(self) -> Iterator[Remark]:
        for missing in self._ontology.missing:
            yield Remark(missing.iri, "Violation", str(missing))
        yield from self._slips()
        yield from self._cycles()
        yield from self._wordings()
        for term in self.properties:
            yield from self._ends(term)
        yield from self._use_as_a_domain()
        for axiom in unshaped_axioms(self._axioms):
            if axiom.subject in self._ontology.own_terms or not isinstance(axiom.subject, URIRef):
                words = axiom.in_words(self._graph, self._name)
                owner = axiom.subject if isinstance(axiom.subject, URIRef) else self._ontology.iri
                yield Remark(str(owner), "Info", f"No shape checks the axiom that {words}.")

    def lacking_an_end(self) -> list[URIRef]:
        return [term for term in self.properties if self._open_ends(term)]

    def _is_own(self, term: URIRef) -> bool:
        """Protégé declares again, with nothing else, each foreign term that a file uses."""
        return term in self._ontology.own_terms and namespace(term) in self._namespaces

    def _slips(self) -> Iterator[Remark]:
        ontology = self._ontology
        slips = {slip.written: slip for slip in spelling.slips_of_ontology(ontology)}
        for slip in slips.values():
            is_own = namespace(slip.written) in self._namespaces
            severity: Severity = "Violation" if slip.meant or is_own else "Warning"
            yield Remark(slip.written, severity, slip.in_words(ontology.prefixes, ontology.files))
        used = {term for axiom in axioms_of(self._graph) for term in axiom.terms(self._graph)}
        for term in sorted(map(str, used - set(self._graph.subjects(RDF.type)))):
            if term not in {*slips, *spelling.standard_terms()} and not term.startswith(
                SWRL.rstrip("#")
            ):
                words = spelling.Slip(term, None).in_words(ontology.prefixes, ontology.files)
                yield Remark(term, "Warning", words)

    def _cycles(self) -> Iterator[Remark]:
        for link in (MulPath(each, "+") for each in (RDFS.subClassOf, RDFS.subPropertyOf)):
            looped = {one for one, other in self._graph.subject_objects(link) if one == other}
            rings = {
                frozenset(
                    t
                    for t in self._graph.objects(term, link)
                    if term in self._graph.objects(t, link)
                )
                for term in looped
            }
            for ring in (sorted(each, key=str) for each in rings):
                members = ", ".join(map(self._name, ring))
                message = f"The hierarchy has a cycle through {members}, so they are all the same."
                yield Remark(str(ring[0]), "Violation" if ring[1:] else "Warning", message)

    def _wordings(self) -> Iterator[Remark]:
        for terms in (self.classes, self.properties):
            owners: dict[tuple[str, str | None], list[URIRef]] = defaultdict(list)
            for term in terms:
                labels = set(self._graph.objects(term, RDFS.label | SKOS.prefLabel))
                for key in {(str(t).casefold(), t.language) for t in labels if type(t) is Literal}:
                    owners[key].append(term)
                if not labels:
                    yield Remark(str(term), "Warning", f"{self._short(term)} has no label.")
                if not self._axioms.definition(term):
                    yield Remark(str(term), "Warning", f"{self._name(term)} has no definition.")
            for (label, _), sharing in owners.items():
                if sharing[1:]:
                    message = (
                        f'{" and ".join(map(self._short, sharing))} share the label "{label}".'
                    )
                    yield Remark(str(sharing[0]), "Warning", message)

    def _open_ends(self, term: URIRef) -> list[str]:
        ends = {"domain": RDFS.domain, "range": RDFS.range}
        return [name for name, end in ends.items() if not self._axioms.bounds(str(term), end)]

    def _ends(self, term: URIRef) -> Iterator[Remark]:
        name, graph = self._name(term), self._graph
        if ends := self._open_ends(term):
            message = (
                f"{name} has no {' and no '.join(ends)}, so the gate lets anything stand there."
            )
            yield Remark(str(term), "Warning", message)
        is_relation, is_attribute = (
            (term, RDF.type, kind) in graph for kind in (OWL.ObjectProperty, OWL.DatatypeProperty)
        )
        for end, word in [(RDFS.domain, "domain"), (RDFS.range, "range")]:
            bounds = sorted(graph.objects(term, end), key=str)
            for member in (member for bound in bounds for member in disjuncts(bound, graph)):
                wants_datatype = is_attribute and end == RDFS.range
                if (is_relation or is_attribute) and self._is_wrong_kind(member, wants_datatype):
                    kind = "datatype" if wants_datatype else "class"
                    message = f"{name} has the {word} {self._short(member)}, which is not a {kind}."
                    yield Remark(str(term), "Violation", message)
            for one, other in combinations((b for b in bounds if isinstance(b, URIRef)), 2):
                if not self._are_kin(str(one), str(other)):
                    message = (
                        f"{name} has both {self._name(one)} and {self._name(other)} as its {word}, "
                        "which demands both at once. For either of them, use owl:unionOf."
                    )
                    yield Remark(str(term), "Warning", message)

    def _are_kin(self, one: str, other: str) -> bool:
        return one in self._axioms.superclasses(other) or other in self._axioms.superclasses(one)

    def _is_wrong_kind(self, bound: Node, wants_datatype: bool) -> bool:
        if isinstance(bound, Literal) or is_datatype(bound, self._graph):
            return isinstance(bound, Literal) or not wants_datatype
        kinds = set(self._graph.objects(bound, RDF.type)) if isinstance(bound, URIRef) else set()
        return bool(kinds) and (wants_datatype or kinds.isdisjoint(CLASSES))

    def _use_as_a_domain(self) -> Iterator[Remark]:
        iri, declared = self._ontology.iri, spelling.declared_in(self._graph)
        try:
            if not Schema(self._ontology).classes:
                yield Remark(iri, "Violation", "It declares no class to extract.")
        except OntokeelError as error:
            yield Remark(iri, "Violation", str(error))
        for name, shapes in self._ontology.shapes.items():
            yield from (Remark(name, "Violation", f"<{name}>: {f}") for f in faults_of(shapes))
            for term in sorted(terms_of(shapes) - declared - spelling.standard_terms()):
                yield Remark(term, "Violation", f"<{name}> checks <{term}>, which is not declared.")
            if terms_of(shapes) <= declared | spelling.standard_terms():
                slips = slips_of(shapes, self._ontology)
                yield from (Remark(name, "Violation", f"<{name}>: {each}") for each in slips)

    def _name(self, term: Node) -> str:
        """Opaque IRIs mean nothing to a reader, so those that have a label go by it."""
        return f"'{self._axioms.label(term)}'"

    def _short(self, term: Node) -> str:
        return spelling.short(str(term), self._ontology.prefixes)
