"""Which stored facts, saved queries and models each change to an ontology breaks."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from extractors.neural.card import Card
from extractors.opening import bundled_models
from kg.candidates import Candidate
from kg.domains import Domain, stored_domains, with_module
from kg.draft import Draft, Snapshot
from kg.errors import OntokeelError
from kg.listing import Listing, reading_order
from kg.ontology import OK, Ontology, read_ontology
from kg.places import Place, open_store
from kg.query_terms import iris_of_query
from kg.rulebook import domain_of
from kg.schema import Axioms, Schema, read_checked
from kg.sparql import run_query
from kg.text_files import read_text
from kg.update import regated
from kg.vocabulary import OK as STORED
from kg.vocabulary import PREFIXES, local_name
from ontokeel.answers import Answer
from ontokeel.authoring.changes import Change, changes_between
from ontokeel.inputs import Paths, find_files, listed


@dataclass(frozen=True)
class OntologyDiff:
    changes: list[Change]
    notes: list[str]
    """What was not looked at."""
    lacks_imports: bool

    @property
    def exit_code(self) -> int:
        return int(
            self.lacks_imports
            or any(each.facts or each.queries or each.models for each in self.changes)
        )

    def to_json(self) -> dict[str, Any]:
        changes = [
            {
                "kind": each.kind,
                "term": each.term,
                "description": each.description,
                "facts": [fact.to_json() for fact in each.facts],
                "queries": each.queries,
                "models": each.models,
            }
            for each in self.changes
        ]
        return {"changes": changes, "notes": self.notes}


def diff_ontologies(
    old: str | Path,
    new: str | Path,
    *,
    store: Place | None = None,
    queries: Paths = (),
    models: Paths = (),
) -> OntologyDiff:
    """The changes from one version to another, each with what it breaks. Nothing is written.

    `queries` are SPARQL files or folders of them, besides the ontology's own questions and rules.
    """
    before, after = read_ontology(old), read_checked(new)
    changes = changes_between(before, after)
    notes = [str(missing) for missing in (*before.missing, *after.missing)]
    lacks = bool(after.missing)
    saved = dict(_saved_queries(after, listed(queries)))
    prefixes = before.prefixes | after.prefixes | PREFIXES
    used = {name: _iris_of(name, query, prefixes) for name, query in saved.items()}
    for change in (change for change in changes if change.gone):
        change.queries += [name for name, iris in used.items() if change.term in iris]
    for folder in listed(models) or bundled_models(before):
        _blame_for_model(changes, folder, Schema(before), Schema(after))

    if store is None:
        return OntologyDiff(
            changes, [*notes, "No store was looked at. Name one with --store."], lacks
        )
    with open_store(store).snapshot() as snapshot:
        if (versions := _versions(snapshot, before, after)) is None:
            return OntologyDiff(
                changes, [*notes, f"{open_store(store)}: it has no facts of this ontology."], lacks
            )
        was, will_be = (regated(snapshot, each) for each in versions)
        _blame_for_facts(changes, Draft(was), Draft(will_be), Axioms(before.graph))
        for name, query in saved.items():
            is_blamed = any(name in change.queries for change in changes)
            if not is_blamed and (lost := _lost_rows(query, prefixes, was, will_be)):
                for change in _bearing_on(changes, used[name]):
                    change.queries.append(f"{name} (loses {lost} answer(s))")
    return OntologyDiff(changes, notes, lacks)


def _saved_queries(ontology: Ontology, paths: Sequence[Path]) -> Iterator[tuple[str, str]]:
    for owner, query in sorted(ontology.graph.subject_objects(OK.query)):
        yield local_name(str(owner)), str(query)
    files = find_files(paths, Path(), lambda path: path.suffix.lower() in (".rq", ".sparql"))
    yield from ((name, read_text(path)) for name, path in files.items())


def _iris_of(name: str, query: str, prefixes: Mapping[str, str]) -> set[str]:
    try:
        return iris_of_query(query, prefixes)
    except OntokeelError as error:
        raise OntokeelError(f"{name}: {error}") from error


def _versions(store: Snapshot, before: Ontology, after: Ontology) -> tuple[Domain, Domain] | None:
    """The store's domain with the ontology as it was and as it will be, if it has or imports it."""
    old, new = domain_of(before, ()), domain_of(after, ())
    stored = list(stored_domains(Draft(store)))
    for domain in stored:
        if domain.iri in (before.iri, after.iri):
            return replace(old, iri=domain.iri), replace(new, iri=domain.iri)
    terms = [
        f"<{term}> " for term in before.own_terms if str(term).startswith(before.namespaces[0])
    ]
    for domain in stored:
        if any(term in domain.ontology for term in terms):
            return with_module(domain, old, old), with_module(domain, old, new)
    return None


def _lost_rows(query: str, prefixes: Mapping[str, str], was: Snapshot, will_be: Snapshot) -> int:
    def rows(store: Snapshot) -> set[tuple[Any, ...]]:
        answer = Answer.of(run_query(store, query, prefixes))
        return {(True,)} if answer.boolean else {tuple(row.values()) for row in answer}

    return len(rows(was) - rows(will_be))


def _blame_for_model(changes: list[Change], folder: Path, before: Schema, after: Schema) -> None:
    card = Card.read(folder)
    trained = {lineage[0] for lineage in card.classes.values()} | set(card.relations.values())
    was, will_be = (
        {*schema.classes.values(), *(each.iri for each in schema.relations.values())}
        for schema in (before, after)
    )
    for terms, effect in [
        ((was - will_be) & trained, "can no longer give"),
        (will_be - was - trained, "was not trained on"),
    ]:
        for term in sorted(terms):
            for change in [each for each in changes if each.term == term][:1]:
                change.models.append(f"{folder.name} {effect} {local_name(term)}")


def _blame_for_facts(changes: list[Change], was: Draft, will_be: Draft, old: Axioms) -> None:
    gone = {change.term for change in changes if change.gone}
    listing = Listing(was)
    for node in was.subjects(STORED.status, STORED.Accepted):
        fact, now = Candidate.at(was, node), Candidate.at(will_be, node)
        said = {
            term.value for statement in (fact.statement, *fact.brings) for term in statement[1:]
        }
        # A fact that is worded the other way round, by a new inverse, has another node.
        is_kept = now.is_accepted if now.record else any(will_be.match(*fact.statement))
        if is_kept and not said & gone:
            continue
        shapes = {result.shape.strip("<>") for result in now.results}
        above = {each for iri in said for each in old.superclasses(iri)}
        causes = (
            [change for change in changes if change.gone and change.term in said]
            or [change for change in changes if change.shapes & shapes]
            or _bearing_on(changes, above)
        )
        for change in causes:
            change.facts.append(listing.fact(node))
    for change in changes:
        change.facts.sort(key=reading_order)


def _bearing_on(changes: list[Change], iris: Iterable[str]) -> list[Change]:
    """Where no change names the terms, the breakage is still listed, under the changes together."""
    named = set(iris)
    found = [each for each in changes if each.term in named and each.mentions]
    found = found or [each for each in changes if each.mentions & named or each.facts]
    if not found:
        changes.append(Change("changed", "", "The changes together."))
    return found or changes[-1:]
