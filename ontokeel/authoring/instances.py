"""Trying an ontology on its instances: the shapes, and the competency questions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import pyoxigraph as ox
from rdflib import Graph, URIRef

from kg.datasets import Dataset
from kg.draft import Snapshot, Statement
from kg.errors import OntokeelError
from kg.ontology import OK, Ontology, graph_from
from kg.query_terms import iris_of_query
from kg.rulebook import Rulebook, domain_of
from kg.schema import CLASSES, CompetencyQuestion
from kg.shape_files import faults_of
from kg.sparql import run_query
from kg.spelling import iris_in, slips
from kg.terms import from_rdflib
from kg.triples import Triples
from kg.validation import validate
from kg.vocabulary import PREFIXES, RDF
from ontokeel.answers import Answer
from ontokeel.authoring.remarks import Remark

_NOT_INSTANCES = (str(OK), PREFIXES["skos"], PREFIXES["owl"], PREFIXES["rdfs"], PREFIXES["rdf"])


class Instances:
    """Those in the ontology itself, in the files that it names, and in any further files."""

    def __init__(self, ontology: Ontology, more: Sequence[Path]) -> None:
        self._ontology, self._rulebook = (
            ontology,
            Rulebook([domain_of(_with_sound_shapes(ontology), ())]),
        )
        named = ontology.graph.objects(URIRef(ontology.iri), OK.instances)
        files = [*(ontology.file_at(str(iri)) for iri in sorted(named, key=str)), *more]
        self._files = Dataset.of_files({str(file): file for file in files})

    @cached_property
    def members(self) -> set[str]:
        """The IRIs of the individuals of the ontology's classes."""
        classes = set(map(str, self._rulebook.axioms.named(*CLASSES)))
        return {
            subject.value
            for subject, predicate, value in self._statements
            if predicate == RDF.type and value.value in classes
            if not value.value.startswith(_NOT_INSTANCES)
        }

    @cached_property
    def graph(self) -> Graph:
        """The ontology with them."""
        return self._ontology.graph + graph_from(self._files.triples)

    def remarks(self) -> Iterator[Remark]:
        if self.members or self._files.files:
            yield from self._broken_shapes()
        for question in self._rulebook.axioms.competency_questions:
            yield self._tried(question)

    @cached_property
    def _statements(self) -> list[Statement]:
        graph, classes_of = self._ontology.graph, self._rulebook.axioms.classes_of
        own = [
            triple
            for subject in graph.subjects(unique=True)
            if any(not each.startswith(_NOT_INSTANCES) for each in classes_of(str(subject)))
            for triple in graph.triples((subject, None, None))
        ]
        stated = ((from_rdflib(s), from_rdflib(p), from_rdflib(o)) for s, p, o in own)
        return [*stated, *self._files.triples]

    def _broken_shapes(self) -> Iterator[Remark]:
        files = self._files
        data = Dataset(Triples(self._statements), None, files.files, files.prefixes)
        found = validate(data, self._rulebook, ())
        for doubt in found.doubts if files.files else ():
            yield Remark(self._ontology.iri, "Violation", doubt)
        for finding in found.findings:
            if finding.result.is_violation:
                # OWL would infer the missing class, where the gate quarantines.
                message = f"The gate would quarantine this about {finding}"
                yield Remark(finding.result.focus.strip("<>"), "Warning", message)

    @cached_property
    def _store(self) -> Snapshot:
        store = ox.Store()
        entailed = (each for stated in self._statements for each in self._rulebook.entailed(stated))
        schema = (tuple(map(from_rdflib, triple)) for triple in self._ontology.graph)
        store.extend(ox.Quad(*each) for each in (*entailed, *schema))
        return store

    def _tried(self, question: CompetencyQuestion) -> Remark:
        name = f'The competency question "{question.words}"'
        if question.query is None:
            return Remark(question.iri, "Warning", f"{name} has no ok:query, so it was not run.")
        try:
            prefixes = self._ontology.prefixes | PREFIXES
            iris, declared = iris_of_query(question.query, prefixes), iris_in(self.graph)
            for slip in slips(iris, declared, self._ontology.namespaces[:1]):
                raise OntokeelError(slip.in_words(self._ontology.prefixes))
            answer = Answer.of(run_query(self._store, question.query, prefixes))
        except OntokeelError as error:
            return Remark(question.iri, "Violation", f"{name} cannot be run. {error}")
        count = sum(any(row.values()) for row in answer) or int(bool(answer.boolean))
        if not count:
            return Remark(question.iri, "Violation", f"{name} has no answer on the instances.")
        return Remark(question.iri, "Info", f"{name} has {count} answer(s).")


def _with_sound_shapes(ontology: Ontology) -> Ontology:
    """The lint tells of the others."""
    sound = {name: shapes for name, shapes in ontology.shapes.items() if not any(faults_of(shapes))}
    return replace(ontology, shapes=sound)
