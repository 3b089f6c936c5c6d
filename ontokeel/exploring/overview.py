"""A graph at a glance. Its ontologies say which competency questions to show, and how."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from rdflib import DCTERMS, URIRef

from kg import names
from kg.domains import prefixes_of
from kg.errors import OntokeelError
from kg.ontology import OK
from kg.sources import document_names
from kg.sparql import query_in, run_query
from kg.vocabulary import PREFIXES, RDF, RDFS, local_name
from ontokeel.exploring.neighbours import Surroundings

FORMS = ("status", "bars", "line", "table", "tree")
_MOST_ROWS = 20_000


@dataclass(frozen=True)
class Panel:
    name: str
    title: str
    form: str
    columns: list[str]
    rows: list[list[str | None]]
    is_whole: bool


@dataclass(frozen=True)
class Overview:
    counts: dict[str, int]
    """Of documents, and of facts by their status."""
    relations: dict[str, int]
    """How many accepted facts each has, by its label."""
    panels: list[Panel]


def overview_of(place: Surroundings, language: str) -> Overview:
    def counted(name: str) -> Iterator[tuple[str, int]]:
        rows: Any = run_query(place.store, query_in(__package__, name), PREFIXES)
        return ((key.value, int(count.value)) for key, count in rows)

    counts = {"documents": len(document_names(place.draft))}
    counts |= dict.fromkeys(("accepted", "quarantined", "rejected"), 0)
    counts |= {local_name(status).lower(): count for status, count in counted("statuses")}
    relations: dict[str, int] = {}
    for iri, count in counted("relations"):
        if iri not in (RDF.type.value, RDFS.label.value):
            label = place.term_label(iri, language)
            relations[label] = relations.get(label, 0) + count
    panels = sorted(_panels(place, language), key=lambda each: (FORMS.index(each.form), each.name))
    return Overview(counts, relations, panels)


def _panels(place: Surroundings, language: str) -> Iterator[Panel]:
    axioms = place.rulebook.axioms
    for question in axioms.competency_questions:
        node = URIRef(question.iri)
        for form in axioms.texts(node, OK.shownAs) if question.query else ():
            results: Any = run_query(place.store, str(question.query), prefixes_of(place.draft))
            columns = [each.value for each in getattr(results, "variables", ())]
            if form not in FORMS or len(columns) < 2:
                raise OntokeelError(
                    f"<{node}>: ok:shownAs is one of {', '.join(FORMS)}, and takes a query that "
                    "selects two variables or more."
                )
            rows = [
                [term and term.value for term in row] for row in islice(results, _MOST_ROWS + 1)
            ]
            titles: Any = axioms.graph.objects(node, DCTERMS.title)
            title = names.preferred(((each.language, str(each)) for each in titles), language)
            yield Panel(
                local_name(question.iri),
                title or axioms.label(node, language),
                form,
                columns,
                rows[:_MOST_ROWS],
                len(rows) <= _MOST_ROWS,
            )
