"""The data that `validate` checks: RDF files or a store's accepted facts, with their sources."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyoxigraph as ox

from kg.candidates import Candidate
from kg.draft import Draft, Snapshot, Statement
from kg.errors import OntokeelError
from kg.facts import Fact, Result
from kg.listing import Listing
from kg.rdf_files import read_rdf
from kg.rulebook import Rulebook
from kg.vocabulary import OK, PREFIXES, RDF, RDFS, is_record

_W3C = tuple(f"<{PREFIXES[name]}" for name in ("owl", "rdf", "rdfs", "sh"))


@dataclass(frozen=True)
class Dataset:
    statements: list[Statement]
    records: Draft
    """Facts with their evidence, where the data has any."""
    files: Mapping[str, Path] = field(default_factory=dict)
    homes: Mapping[str, str] = field(default_factory=dict)
    """For each subject, the name of the first file that describes it."""
    prefixes: Mapping[str, str] = field(default_factory=dict)
    instances: Mapping[str, set[str]] = field(default_factory=dict)
    """For each file, the subjects that it gives a class other than RDF's and OWL's own."""

    @staticmethod
    def of_files(files: Mapping[str, Path]) -> "Dataset":
        statements: list[Statement] = []
        homes: dict[str, str] = {}
        prefixes: dict[str, str] = {}
        instances: dict[str, set[str]] = {}
        for name, path in files.items():
            triples, declared = read_rdf(path, name)
            if not triples:
                raise OntokeelError(f"{path}: it is empty, so there is nothing to validate.")
            statements += map(tuple, triples)
            homes = dict.fromkeys((str(triple.subject) for triple in triples), name) | homes
            prefixes |= declared
            typed = (each for each in triples if each.predicate == RDF.type)
            instances[name] = {str(t.subject) for t in typed if not str(t.object).startswith(_W3C)}
        records = ox.Store()
        if any(value == OK.Fact for *_, value in statements):
            records.extend(ox.Quad(*statement) for statement in statements)
        return Dataset(
            statements, Draft(records), files, homes, prefixes, instances if len(files) > 1 else {}
        )

    @staticmethod
    def of_store(store: Snapshot) -> "Dataset":
        """Without the entailed triples, which another ontology may not give."""
        draft = Draft(store)
        facts = (Candidate.at(draft, node) for node in draft.subjects(OK.status, OK.Accepted))
        statements = {each for fact in facts for each in (fact.statement, *fact.brings)}
        for entity in {subject for subject, _, _ in statements}:
            for caption in (RDFS.label, OK.scope):
                statements.update(
                    (entity, caption, each) for each in draft.objects(entity, caption)
                )
        return Dataset(list(statements), draft)

    def entailed(self, rulebook: Rulebook) -> Iterator[Statement]:
        """As the gate would see it. An export's records of facts are no data of the domain."""
        own = [each for each in self.statements if not is_record(each[0].value)]
        individuals = {end for s, _, o in own for end in (s, o) if isinstance(end, ox.NamedNode)}
        typed = (
            (each, RDF.type, ox.NamedNode(iri))
            for each in individuals
            for iri in rulebook.axioms.classes_of(each.value)
        )
        return (each for stated in (*own, *typed) for each in rulebook.entailed(stated))

    def fact_behind(self, result: Result) -> Fact | None:
        """The accepted fact that has most in common with a result."""
        if not result.focus.startswith("<"):
            return None
        wanted = {result.path, result.value} - {"", result.focus}
        shares = {
            fact: len(wanted.intersection(map(str, self._terms(fact))))
            for role in (RDF.subject, RDF.object)
            for fact in self.records.subjects(role, ox.NamedNode(result.focus[1:-1]))
            if self.records.objects(fact, OK.status) == [OK.Accepted]
            and self.records.objects(fact, OK.evidence)
        }
        best = min(shares, key=lambda fact: (-shares[fact], fact.value), default=None)
        return Listing(self.records).fact(best) if best else None

    def _terms(self, fact: ox.NamedNode) -> Iterable[Any]:
        return (quad.object for quad in self.records.match(fact, None, None))
