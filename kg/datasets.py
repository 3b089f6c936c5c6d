"""The data that `validate` checks: RDF files or a store's accepted facts, with their sources."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import pyoxigraph as ox
import rdflib

from kg.candidates import Candidate
from kg.draft import Draft, Snapshot
from kg.errors import OntokeelError
from kg.facts import Fact, Result
from kg.listing import Listing
from kg.rdf_files import read_rdf
from kg.rulebook import Rulebook
from kg.terms import from_rdflib, from_text
from kg.triples import Triples
from kg.vocabulary import CAPTIONS, OK, PREFIXES, RDF, is_record

_START, _END = ox.NamedNode("urn:ontokeel:start"), ox.NamedNode("urn:ontokeel:end")
_W3C = tuple(f"<{PREFIXES[name]}" for name in ("owl", "rdf", "rdfs", "sh"))


@dataclass(frozen=True)
class Dataset:
    triples: Triples
    store: Snapshot | None = None
    files: Mapping[str, Path] = field(default_factory=dict)
    prefixes: Mapping[str, str] = field(default_factory=dict)
    subjects: Mapping[str, set[Any]] = field(default_factory=dict)
    """What each file describes."""
    instances: Mapping[str, set[Any]] = field(default_factory=dict)
    """For each of several files, the subjects that it gives a class other than RDF's and OWL's."""

    @staticmethod
    def of_files(files: Mapping[str, Path]) -> "Dataset":
        graph, prefixes, subjects, instances = Triples(), dict[str, str](), {}, {}
        for name, path in files.items():
            triples, declared = read_rdf(path, name)
            if not triples:
                raise OntokeelError(f"{path}: it is empty, so there is nothing to validate.")
            subjects[name] = graph.extend(triples)
            prefixes |= declared
            if len(files) > 1:
                typed = (each for each in triples if each.predicate == RDF.type)
                instances[name] = {t.subject for t in typed if not str(t.object).startswith(_W3C)}
        return Dataset(graph, None, files, prefixes, subjects, instances)

    @staticmethod
    def of_store(store: Snapshot) -> "Dataset":
        """Without the entailed triples, which another ontology may not give."""
        draft, graph = Draft(store), Triples()
        facts = (Candidate(n, draft.read(n), draft) for n in draft.subjects(OK.status, OK.Accepted))
        entities = graph.extend({each for fact in facts for each in (fact.statement, *fact.brings)})
        for caption in CAPTIONS:
            quads = draft.match(None, caption, None)
            graph.extend(quad.triple for quad in quads if quad.subject in entities)
        return Dataset(graph, store)

    @cached_property
    def records(self) -> Draft:
        """Facts with their evidence, where the data has any."""
        if self.store is not None or OK.Fact not in self.triples.backward(RDF.type):
            return Draft(self.store)
        copy = ox.Store()
        copy.extend(ox.Quad(*statement) for statement in self.triples)
        return Draft(copy)

    def entailed(self, rulebook: Rulebook) -> Triples:
        """As the gate would see it. An export's records of facts are no data of the domain."""
        stated, graph = self.triples.by_predicate, Triples()
        subjects = set().union(*stated.values())
        records = {s for s in subjects if type(s) is ox.NamedNode and is_record(s.value)}
        for predicate in stated.keys() - {RDF.type}:
            for start, implied, _ in rulebook.entailed((_START, predicate, _END)):
                links = graph.by_predicate[implied]
                for subject in stated[predicate].keys() - records:
                    if start == _START:
                        links[subject] += stated[predicate][subject]
                        continue
                    for value in stated[predicate][subject]:
                        if type(value) is not ox.Literal:
                            links[value].append(subject)

        @cache
        def with_superclasses(*kinds: Any) -> list[Any]:
            return [
                each for kind in kinds for *_, each in rulebook.entailed((_START, RDF.type, kind))
            ]

        types, typed = graph.by_predicate[RDF.type], self.triples.forward(RDF.type)
        for subject in typed.keys() - records:
            types[subject] += with_superclasses(*typed[subject])
        listed = rulebook.axioms.graph.subjects(rdflib.RDF.type, unique=True)
        for each in graph.nodes().intersection(map(from_rdflib, listed)):
            if classes := rulebook.axioms.classes_of(each.value):
                types[each] += with_superclasses(*map(ox.NamedNode, classes))
        return graph

    def home_of(self, node: Any) -> str | None:
        """The first file that describes a node, or else the first of all."""
        homes = (name for name, subjects in self.subjects.items() if node in subjects)
        return next(homes, next(iter(self.files), None))

    def fact_behind(self, result: Result) -> Fact | None:
        """The accepted fact that has most in common with a result."""
        if not result.focus.startswith("<"):
            return None
        wanted = {result.path, result.value} - {"", result.focus}
        shares = {
            fact: len(wanted.intersection(map(str, self._terms(fact))))
            for role in (RDF.subject, RDF.object)
            for fact in self.records.subjects(role, from_text(result.focus))
            if self.records.objects(fact, OK.status) == [OK.Accepted]
            and self.records.objects(fact, OK.evidence)
        }
        best = min(shares, key=lambda fact: (-shares[fact], fact.value), default=None)
        return Listing(self.records).fact(best) if best else None

    def _terms(self, fact: ox.NamedNode) -> Iterable[Any]:
        return (quad.object for quad in self.records.match(fact, None, None))
