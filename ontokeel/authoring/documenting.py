"""An ontology as one HTML page that needs nothing else."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rdflib import DC, DCTERMS, RDFS, SKOS, URIRef
from rdflib.term import Node

from kg.ontology import OK, read_ontology
from kg.owl import axioms_of, expression
from kg.schema import CLASSES, PROPERTIES, Axioms
from kg.spelling import short
from kg.vocabulary import derived, local_name
from ontokeel.authoring.diagram import diagram_of
from ontokeel.pages import render_page


@dataclass(frozen=True)
class _Entry:
    anchor: str
    iri: str
    name: str
    label: str
    other_labels: list[str]
    definition: str | None
    examples: tuple[str, ...]
    ends: dict[str, str]
    axioms: list[str]


def ontology_docs(domain: str | Path, language: str = "en") -> str:
    """A page with a class diagram, each term's definition and axioms, and the questions."""
    ontology = read_ontology(domain)
    axioms, header = Axioms(ontology.graph), URIRef(ontology.iri)
    classes, properties = (
        [term for term in axioms.named(*kinds) if term in ontology.own_terms and term not in OK]
        for kinds in (CLASSES, PROPERTIES)
    )

    def label(term: Node) -> str:
        return axioms.label(term, language)

    said: dict[Node, list[str]] = {}
    for axiom in axioms_of(ontology.graph):
        if axiom.predicate not in (RDFS.domain, RDFS.range):
            words = axiom.in_words(ontology.graph, lambda term: f"‘{label(term)}’")
            said.setdefault(axiom.subject, []).append(words)

    def entries(terms: list[URIRef]) -> Iterator[_Entry]:
        for term in sorted(terms, key=lambda term: (label(term).casefold(), term)):
            bounds = {"From": RDFS.domain, "To": RDFS.range} if term in properties else {}
            ends = {
                name: " and ".join(
                    sorted({expression(each, axioms.graph, label) for each in found})
                )
                for name, end in bounds.items()
                if (found := axioms.bounds(str(term), end))
            }
            yield _Entry(
                anchor=anchor_of(term),
                iri=str(term),
                name=short(term, ontology.prefixes),
                label=label(term),
                other_labels=[each for each in axioms.wordings(term) if each != label(term)],
                definition=axioms.definition(term),
                examples=axioms.texts(term, SKOS.example),
                ends=ends,
                axioms=sorted(said.get(term, ())),
            )

    def first(*predicates: URIRef) -> str | None:
        texts = (text for each in predicates for text in axioms.texts(header, each))
        return next(texts, None)

    return render_page(
        "ontokeel.authoring",
        "docs.html.j2",
        title=first(DCTERMS.title, DC.title, RDFS.label) or local_name(ontology.iri),
        description=first(DCTERMS.description, DCTERMS.abstract, DC.description, RDFS.comment),
        ontology=ontology,
        diagram=diagram_of(axioms, classes, properties, label, anchor_of),
        sections={"Classes": list(entries(classes)), "Properties": list(entries(properties))},
        questions=axioms.competency_questions,
    )


def anchor_of(term: Node) -> str:
    return local_name(derived("term", term).value)[:15]
