"""Is an ontology sound, and how far has it come in Noy and McGuinness's seven steps?"""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from rdflib import DC, DCTERMS, RDF, RDFS, SKOS, URIRef
from rdflib.term import Node

from kg.errors import OntokeelError
from kg.imports import BASE
from kg.ontology import OK, Ontology, read_ontology
from kg.schema import CLASSES, PROPERTIES, Axioms
from kg.spelling import short
from ontokeel.authoring.instances import Instances
from ontokeel.authoring.lint import Lint
from ontokeel.authoring.reasoner import NotCheckedError, reason
from ontokeel.authoring.remarks import SEVERITIES, Remark
from ontokeel.inputs import Paths, listed

_SCOPE = (DCTERMS.description, DCTERMS.abstract, DC.description, RDFS.comment)


@dataclass(frozen=True)
class Step:
    number: int
    name: str
    lacks: str | None
    """What is missing, or None if the step is complete."""


@dataclass(frozen=True)
class OntologyCheck:
    classes: int
    properties: int
    results: list[Remark]
    """The gravest first."""
    steps: list[Step]
    reasoner: str
    """`consistent`, `inconsistent`, `not checked` or `switched off`."""
    strict: bool = False

    @property
    def exit_code(self) -> int:
        failing = SEVERITIES[: 1 + self.strict]
        has_failed = any(each.severity in failing for each in self.results)
        return int(has_failed or self.reasoner == "not checked")

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if name != "strict"}


def check_ontology(
    domain: str | Path, *, instances: Paths = (), reasoner: bool = True, strict: bool = False
) -> OntologyCheck:
    """Lint an OWL file, reason over it, and run its competency questions on its instances.

    With `strict`, warnings fail the check too.
    """
    ontology = read_ontology(domain)
    if not ontology.graph:
        raise OntokeelError(f"{domain}: it is empty, so there is nothing to check.")
    axioms, lint = Axioms(ontology.graph), Lint(ontology)
    examples = Instances(ontology, listed(instances))
    steps = _steps(ontology, lint, examples)
    remarks = [*lint.remarks(), *_unfinished(ontology, steps)]
    try:
        remarks += examples.remarks()
    except OntokeelError as error:
        remarks.append(Remark(ontology.iri, "Violation", str(error)))
    verdict = "switched off"
    try:
        if reasoner:
            reasoned = list(reason(examples.graph, ontology.iri))
            verdict = (
                "inconsistent" if any(r.term == ontology.iri for r in reasoned) else "consistent"
            )
            remarks += reasoned
    except NotCheckedError as error:
        verdict = "not checked"
        cause = f"The reasoner is not checked, so this fails without --no-reasoner: {error}"
        remarks.append(Remark(ontology.iri, "Warning", cause))
    results = sorted(set(remarks), key=lambda r: (SEVERITIES.index(r.severity), r.term, r.message))
    classes, properties = (len(axioms.named(*kinds)) for kinds in (CLASSES, PROPERTIES))
    return OntologyCheck(classes, properties, results, steps, verdict, strict)


def _steps(ontology: Ontology, lint: Lint, examples: Instances) -> list[Step]:
    graph, header, axioms = ontology.graph, URIRef(ontology.iri), Axioms(ontology.graph)

    def any_of(terms: Iterable[Node]) -> bool:
        return any((term, OK.toDo, None) not in graph for term in terms)

    def says(*predicates: URIRef) -> bool:
        return any_of(header for each in predicates if (header, each, None) in graph)

    borrowed = ontology.includes - {ontology.iri, f"{BASE}core"}
    open_ended = lint.lacking_an_end()
    conditions = {
        "scope": [
            (says(*_SCOPE), "a dcterms:description of the ontology"),
            (any_of(graph.subjects(RDF.type, OK.CompetencyQuestion)), "an ok:CompetencyQuestion"),
        ],
        "reuse": [(bool(borrowed) or says(OK.reuse), "an import, or a note in ok:reuse")],
        "terms": [
            (any_of(axioms.named(OK.Term, SKOS.Concept)), "an ok:Term. See `ontology terms`")
        ],
        "hierarchy": [(any_of(filter(axioms.parents, lint.classes)), "a class with a superclass")],
        "properties": [(any_of(lint.properties), "a property")],
        "facets": [
            (
                any_of(lint.properties) and not open_ended,
                f"a domain and a range for each property ({len(open_ended)} without)",
            )
        ],
        "instances": [
            (any_of(map(URIRef, examples.members)), "an individual, here or in ok:instances")
        ],
    }
    return [
        Step(number, name, " and ".join(need for is_met, need in each if not is_met) or None)
        for number, (name, each) in enumerate(conditions.items(), 1)
    ]


def _unfinished(ontology: Ontology, steps: Iterable[Step]) -> Iterator[Remark]:
    tasks = list(ontology.graph.subject_objects(OK.toDo))
    own = ", with no ok:toDo on it" if tasks else ""
    for step in (step for step in steps if step.lacks):
        message = f"Step {step.number}, {step.name}, is incomplete: it needs {step.lacks}{own}."
        yield Remark(ontology.iri, "Warning", message)
    for term, task in tasks:
        yield Remark(
            str(term), "Warning", f"To do, at {short(str(term), ontology.prefixes)}: {task}"
        )
