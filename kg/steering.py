"""The general abilities that an ontology switches on, read from its annotations."""

from dataclasses import dataclass
from functools import cached_property

from rdflib import OWL, RDF, RDFS, URIRef
from rdflib.term import Node

from kg.errors import OntokeelError
from kg.ontology import OK
from kg.schema import CLASSES, PROPERTIES, Axioms
from kg.vocabulary import local_name

_ORDERS = ("head first", "tail first")
_REACHES = ("nearest", "neighbour", "each head")


@dataclass(frozen=True)
class PairRule:
    relation: str
    is_head_first: bool
    reach: str
    joined_by: tuple[str, ...]
    between: tuple[str, ...]
    tail_after: tuple[str, ...]
    not_after: tuple[str, ...]


class Steering:
    """Classes and properties go by their IRIs."""

    def __init__(self, axioms: Axioms) -> None:
        self._axioms, self._graph = axioms, axioms.graph

    @cached_property
    def case_class(self) -> str | None:
        own = (str(each) for each in self._axioms.named(*CLASSES) if each != OK.Case)
        return next((each for each in own if str(OK.Case) in self._axioms.superclasses(each)), None)

    @cached_property
    def roles(self) -> dict[str, str]:
        """The classes of whole sentences, by the roles that give them."""
        return {local_name(iri): iri for iri in self.marked(OK.wholeSentence)}

    @cached_property
    def acts(self) -> dict[str, str]:
        """The classes whose members are required, permitted or forbidden, with that property."""
        classes = map(str, self._axioms.named(*CLASSES))
        return {iri: owner for iri in classes if (owner := self.property_for(iri, OK.modality))}

    @cached_property
    def conditions(self) -> list[str]:
        """The classes whose members open a scenario."""
        classes = map(str, self._axioms.named(*CLASSES))
        return [iri for iri in classes if self.setting(iri, OK.opensScenario)]

    @cached_property
    def case_properties(self) -> list[str]:
        """Those that a column of a table can give."""
        return [
            str(each)
            for each in self._axioms.named(*PROPERTIES)
            if self.case_class and self._axioms.bounds(str(each), RDFS.domain)
            if self._axioms.admits(str(each), RDFS.domain, self.case_class)
            and self._is_about_cases(each)
        ]

    @cached_property
    def pair_rules(self) -> list[PairRule]:
        nodes = self._graph.subjects(RDF.type, OK.PairRule)
        return [self._pair_rule(node) for node in sorted(nodes, key=str)]

    def marked(self, annotation: URIRef) -> list[str]:
        subjects = self._graph.subjects(annotation, unique=True)
        return sorted(str(each) for each in subjects if self._axioms.is_marked(each, annotation))

    def words(self, iri: str, annotation: URIRef) -> tuple[str, ...]:
        """What a class or a property, or any class above it, is annotated with."""
        owners = sorted(self._axioms.superclasses(iri))
        return tuple(w for each in owners for w in self._axioms.texts(URIRef(each), annotation))

    def setting(self, iri: str, annotation: URIRef) -> str | None:
        return next(iter(self.words(iri, annotation)), None)

    def property_for(self, class_iri: str, ability: URIRef) -> str | None:
        """The sub-property of a core property whose domain has the class."""
        own = sorted(map(str, self._graph.subjects(RDFS.subPropertyOf, ability)))
        return next(
            (each for each in own if self._axioms.admits(each, RDFS.domain, class_iri)), None
        )

    def range_of(self, property_iri: str) -> str | None:
        """Its own, if that is one named class or datatype."""
        bounds = self._graph.objects(URIRef(property_iri), RDFS.range)
        return next((str(each) for each in bounds if isinstance(each, URIRef)), None)

    def is_functional(self, property_iri: str) -> bool:
        return (URIRef(property_iri), RDF.type, OWL.FunctionalProperty) in self._graph

    def _is_about_cases(self, term: URIRef) -> bool:
        return term not in OK and any(
            b != OWL.Thing for b in self._axioms.bounds(str(term), RDFS.domain)
        )

    def _pair_rule(self, node: Node) -> PairRule:
        relation, order, reach = (
            min(self._axioms.texts(node, each), default=default)
            for each, default in [
                (OK.relation, ""),
                (OK.order, _ORDERS[0]),
                (OK.reach, _REACHES[0]),
            ]
        )
        if not relation or order not in _ORDERS or reach not in _REACHES:
            raise OntokeelError(
                f"<{node}>: a pair rule needs an ok:relation. Its ok:order is one of "
                f"{', '.join(_ORDERS)}, and its ok:reach one of {', '.join(_REACHES)}."
            )
        cues = (OK.joinedBy, OK.between, OK.tailAfter, OK.notAfter)
        return PairRule(
            relation, order == _ORDERS[0], reach, *(self._axioms.texts(node, each) for each in cues)
        )
