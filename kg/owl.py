"""An ontology's logical axioms, one by one, and each in words."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations

from rdflib import OWL, RDF, RDFS, BNode, Graph, Literal, URIRef
from rdflib.term import Node

from kg.errors import OntokeelError
from kg.vocabulary import local_name

SWRL = "http://www.w3.org/2003/11/swrl#"

_STATEMENTS = {
    RDFS.subClassOf: "{} is a kind of {}",
    OWL.equivalentClass: "{} is the same as {}",
    OWL.disjointWith: "nothing is both {} and {}",
    RDFS.domain: "the subject of {} is {}",
    RDFS.range: "the object of {} is {}",
    RDFS.subPropertyOf: "{} implies {}",
    OWL.equivalentProperty: "{} says the same as {}",
    OWL.inverseOf: "{} is the inverse of {}",
    OWL.propertyDisjointWith: "{} and {} never both hold",
    OWL.propertyChainAxiom: "{} follows from the chain {}",
    OWL.hasKey: "{} has the key {}",
    OWL.disjointUnionOf: "{} is just one of {}",
    OWL.sameAs: "{} is the same individual as {}",
    OWL.differentFrom: "{} differs from {}",
}
_UNORDERED = {OWL.disjointWith, OWL.inverseOf, OWL.propertyDisjointWith, OWL.differentFrom}
_MUTUAL = {OWL.equivalentClass, OWL.equivalentProperty, OWL.sameAs}
_CHARACTERISTICS: dict[Node, str] = {
    OWL.FunctionalProperty: "functional",
    OWL.InverseFunctionalProperty: "inverse functional",
    OWL.SymmetricProperty: "symmetric",
    OWL.AsymmetricProperty: "asymmetric",
    OWL.ReflexiveProperty: "reflexive",
    OWL.IrreflexiveProperty: "irreflexive",
    OWL.TransitiveProperty: "transitive",
    OWL.ObjectProperty: "a relation between entities",
    OWL.DatatypeProperty: "an attribute with a literal value",
}
_GROUPS = {
    OWL.AllDisjointClasses: OWL.disjointWith,
    OWL.AllDisjointProperties: OWL.propertyDisjointWith,
}
_OTHERS: dict[Node, str] = {
    OWL.AllDifferent: "individuals all differ: {}",
    OWL.NegativePropertyAssertion: "a statement does not hold: {}",
    URIRef(f"{SWRL}Imp"): "a SWRL rule holds, on {}",
}
AT_MOST = (OWL.maxCardinality, OWL.maxQualifiedCardinality)
AT_LEAST = (OWL.minCardinality, OWL.minQualifiedCardinality)
EXACTLY = (OWL.cardinality, OWL.qualifiedCardinality)
_QUANTIFIERS = {
    OWL.someValuesFrom: "some",
    OWL.allValuesFrom: "only",
    OWL.hasValue: "value",
    OWL.hasSelf: "itself:",
    **dict.fromkeys(AT_MOST, "at most"),
    **dict.fromkeys(AT_LEAST, "at least"),
    **dict.fromkeys(EXACTLY, "exactly"),
}
_JOINTS = {OWL.unionOf: " or ", OWL.intersectionOf: " and ", OWL.oneOf: " or "}
_DEEPEST = 50

Naming = Callable[[Node], str]


@dataclass(frozen=True)
class Axiom:
    """As the triple that states it. Either end may be the blank node of an expression."""

    subject: Node
    predicate: URIRef
    value: Node

    def in_words(self, graph: Graph, name: Naming) -> str:
        if self.predicate != RDF.type:
            ends = (expression(end, graph, name) for end in (self.subject, self.value))
            return _STATEMENTS[self.predicate].format(*ends)
        if self.value in _CHARACTERISTICS:
            return f"{expression(self.subject, graph, name)} is {_CHARACTERISTICS[self.value]}"
        return _OTHERS[self.value].format(", ".join(sorted(map(name, self.terms(graph)))))

    def key(self, graph: Graph, name: Naming = str) -> str:
        """The same for axioms that say the same, whatever their blank nodes and labels."""
        is_rule = self.value == URIRef(f"{SWRL}Imp")
        return self.in_words(graph, name) + (
            structure(self.subject, graph, name) if is_rule else ""
        )

    def terms(self, graph: Graph) -> set[Node]:
        """The named things that it speaks of."""
        ends = [self.subject] if self.predicate == RDF.type else [self.subject, self.value]
        inner = (graph.cbd(end, include_reifications=False) for end in ends if type(end) is BNode)
        said = (value for part in inner for _, p, value in part if p != RDF.type)
        return {term for term in (*ends, *said) if isinstance(term, URIRef) and term != RDF.nil}


def axioms_of(graph: Graph) -> list[Axiom]:
    """Groups come as their pairs, and a superclass that is an intersection as its parts.

    So two files that say the same in different ways give the same axioms.
    """
    return list(dict.fromkeys(_axioms(graph)))


def is_logical(predicate: Node, value: Node) -> bool:
    """Whether a triple with these is an axiom, and not a declaration or an annotation."""
    return predicate in _STATEMENTS or (predicate == RDF.type and value in _CHARACTERISTICS)


def expression(node: Node, graph: Graph, name: Naming, depth: int = 0) -> str:
    """A class or property expression, much as Manchester syntax has it."""
    if not isinstance(node, BNode):
        return f'"{node}"' if isinstance(node, Literal) else name(node)
    _check_depth(depth)

    def inner(part: Node) -> str:
        return expression(part, graph, name, depth + 1)

    said = dict(graph.predicate_objects(node))
    if RDF.first in said:
        words = ", ".join(map(inner, graph.items(node)))
    elif joint := next((each for each in _JOINTS if each in said), None):
        words = _JOINTS[joint].join(sorted(map(inner, graph.items(said[joint]))))
    elif quantifier := next((each for each in _QUANTIFIERS if each in said), None):
        bound, kinds = said[quantifier], (OWL.onClass, OWL.onDataRange)
        is_count = quantifier in (*AT_MOST, *AT_LEAST, *EXACTLY)
        parts = [str(bound) if is_count else inner(bound)]
        parts += [inner(said[kind]) for kind in kinds if kind in said]
        which = " ".join([inner(said.get(OWL.onProperty, OWL.Nothing)), _QUANTIFIERS[quantifier]])
        words = f"what {which} {' '.join(parts)}"
    elif OWL.onDatatype in said:
        words = (
            f"{inner(said[OWL.onDatatype])} with {inner(said.get(OWL.withRestrictions, RDF.nil))}"
        )
    else:
        wording: dict[Node, str] = {OWL.complementOf: "not", OWL.inverseOf: "the inverse of"}
        return " ".join(
            f"{wording.get(key) or local_name(str(key))} {inner(value)}"
            for key, value in sorted(said.items())
            if key != RDF.type
        )
    return f"({words})" if depth and RDF.first not in said else words


def structure(node: Node, graph: Graph, name: Naming = str, depth: int = 0) -> str:
    """All that is said of a node, with its blank nodes spelt out."""
    _check_depth(depth)
    if (node, RDF.first, None) in graph:
        said: list[tuple[object, Node]] = list(enumerate(graph.items(node)))
    else:
        said = [pair for pair in graph.predicate_objects(node) if pair[0] != RDF.type]

    def spelt(each: Node) -> str:
        return structure(each, graph, name, depth + 1) if isinstance(each, BNode) else name(each)

    return f"[{'; '.join(sorted(f'{key} {spelt(each)}' for key, each in said))}]"


def conjuncts(node: Node, graph: Graph) -> Iterator[Node]:
    yield from _flattened(node, OWL.intersectionOf, graph, 0)


def disjuncts(node: Node, graph: Graph) -> Iterator[Node]:
    yield from _flattened(node, OWL.unionOf, graph, 0)


def _flattened(node: Node, joint: URIRef, graph: Graph, depth: int) -> Iterator[Node]:
    _check_depth(depth)
    if isinstance(node, BNode) and (members := graph.value(node, joint)):
        if (members, RDF.first, None) not in graph:
            raise OntokeelError(f"owl:{local_name(joint)} takes a list, such as ( :Pump :Tank ).")
        for member in graph.items(members):
            yield from _flattened(member, joint, graph, depth + 1)
    else:
        yield node


def _axioms(graph: Graph) -> Iterator[Axiom]:
    annotations = set(graph.subjects(RDF.type, OWL.AnnotationProperty))
    for predicate in _STATEMENTS:
        for subject, value in graph.subject_objects(predicate):
            is_expression = predicate == OWL.inverseOf and isinstance(subject, BNode)
            if subject not in annotations and not is_expression:
                yield from _stated(subject, predicate, value, graph)
    for kind in (*_CHARACTERISTICS, *_OTHERS):
        yield from (Axiom(each, RDF.type, kind) for each in graph.subjects(RDF.type, kind))
    for kind, predicate in _GROUPS.items():
        for group in graph.subjects(RDF.type, kind):
            for members in graph.objects(group, OWL.members):
                yield from _pairs(members, predicate, graph)


def _stated(subject: Node, predicate: URIRef, value: Node, graph: Graph) -> Iterator[Axiom]:
    if predicate == OWL.equivalentClass and isinstance(subject, BNode):
        subject, value = value, subject
    if predicate in (RDFS.subClassOf, RDFS.domain, RDFS.range):
        yield from (Axiom(subject, predicate, part) for part in conjuncts(value, graph))
        return
    is_unordered = predicate in _UNORDERED or (predicate in _MUTUAL and type(value) is URIRef)
    ends = _named_first((subject, value)) if is_unordered else (subject, value)
    yield Axiom(ends[0], predicate, ends[1])
    if predicate == OWL.disjointUnionOf:
        yield from _pairs(value, OWL.disjointWith, graph)
    elif predicate == OWL.equivalentClass and isinstance(value, BNode):
        yield from _stated(subject, RDFS.subClassOf, value, graph)


def _pairs(members: Node, predicate: URIRef, graph: Graph) -> Iterator[Axiom]:
    for one, other in combinations(_named_first(graph.items(members)), 2):
        yield Axiom(one, predicate, other)


def _named_first(nodes: Iterable[Node]) -> list[Node]:
    """A shape targets an axiom's subject, so that should be a class and no expression."""
    return sorted(nodes, key=lambda node: (isinstance(node, BNode), str(node)))


def _check_depth(depth: int) -> None:
    if depth > _DEEPEST:
        raise OntokeelError(f"A class expression holds itself, or nests deeper than {_DEEPEST}.")
