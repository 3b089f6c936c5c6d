"""From what a reviewer points at and types, to a decision that the store can keep."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import pyoxigraph as ox
from rdflib import URIRef

from kg import names, sources
from kg.decisions import Decision
from kg.domains import stored_domains
from kg.draft import Draft, Snapshot
from kg.errors import OntokeelError, did_you_mean
from kg.facts import End, Evidence, Named, Proposal
from kg.ledger import Ledger
from kg.listing import Listing
from kg.rulebook import rulebook_of
from kg.schema import PROPERTIES, Schema
from kg.vocabulary import ID, OA, OK, RDF, RDFS, is_core, local_name
from ontokeel.review.ends import Ends


@dataclass(frozen=True)
class Wording:
    """A fact as a reviewer types it. What is left out stays as it is, or follows from the rest."""

    subject: str | None = None
    predicate: str | None = None
    object: str | None = None
    subject_class: str | None = None
    object_class: str | None = None
    modality: str | None = None

    def __post_init__(self) -> None:
        vars(self).update({name: typed(value or "") or None for name, value in vars(self).items()})


def typed(text: str) -> str:
    """On one line, and without the halves of characters that JSON and shells let through."""
    return " ".join(text.encode(errors="replace").decode().split())


class Bench:
    """One state of a store, as a reviewer sees it."""

    def __init__(self, store: Snapshot | None) -> None:
        self.store, self.draft = store, Draft(store)
        self.rulebook = rulebook_of(stored_domains(self.draft))
        self.ledger, self.listing = Ledger(self.draft, self.rulebook), Listing(self.draft)

    def accepting(self, fact: str) -> Decision:
        node = self.fact_node(fact)
        return Decision("accept", str(self.listing.fact(node)), accepted=self.wordings(node))

    def rejecting(self, fact: str) -> Decision:
        node = self.fact_node(fact)
        return Decision("reject", str(self.listing.fact(node)), rejected=self.wordings(node))

    def editing(self, fact: str, wording: Wording) -> Decision:
        if wording == Wording():
            raise OntokeelError("Say what to change: the subject, the predicate or the object.")
        node = self.fact_node(fact)
        passages = self._distinct(node, lambda each: each.evidence.order[1:])
        old = self.as_shown(passages[0])
        old = replace(
            old, evidence=replace(old.evidence, modality=self.listing.fact(node).modality)
        )
        new = self._reworded(old, wording, is_new=False)
        accepted = tuple(
            replace(new, evidence=replace(each.evidence, modality=new.evidence.modality))
            for each in passages
        )
        summary = f"{self.listing.fact(node)} → {self._in_words(new)}"
        rejected = () if self.ledger.fact_of(new) == node else {*passages, *self.wordings(node)}
        return Decision(
            "edit", summary, accepted=accepted, rejected=tuple(sorted(rejected, key=repr))
        )

    def adding(self, wording: Wording, beside: str | None, scope: str) -> Decision:
        if not (wording.subject and wording.predicate and wording.object):
            raise OntokeelError("A fact needs a subject, a relation and an object.")
        scope = names.scope(typed(scope))
        if beside:
            model = self.wordings(self.fact_node(beside))[0]
            if scope and scope not in model.homes:
                raise OntokeelError(
                    f"{beside} is not of the scope {scope}. Leave one of the two out."
                )
        else:
            nameless = Named("", "", "", scope)
            model = Proposal(
                nameless, "", nameless, Evidence("", None, None, None, "", None, "", 1)
            )
        new = self._reworded(model, wording, is_new=True)
        if not beside:
            new = replace(new, evidence=replace(new.evidence, quote=self._in_words(new)))
        return Decision("add", self._in_words(new), accepted=(new,))

    def fact_node(self, fact: str) -> ox.NamedNode:
        name = fact.strip().removeprefix(ID).removeprefix("fact-").lower()
        node = ox.NamedNode(f"{ID}fact-{name if name.isascii() and name.isalnum() else ''}")
        if not self.draft.objects(node, OK.status):
            raise OntokeelError(
                f"{fact}: the store has no such fact. `ontokeel review queue` gives their ids."
            )
        return node

    def proposals(self, fact: ox.NamedNode) -> list[Proposal]:
        """The surest first, and of those the ones that have a passage."""
        own = [sources.proposal_at(self.draft, e) for e in self.draft.objects(fact, OK.evidence)]
        return sorted(own, key=lambda p: (p.evidence.start is None, p.evidence.order, p.decision))

    def wordings(self, fact: ox.NamedNode) -> tuple[Proposal, ...]:
        """The best of its proposals for each way in which the texts word it."""
        return self._distinct(fact, lambda each: (each.subject, each.predicate, each.object))

    def as_corrected(self, proposal: Proposal) -> Proposal:
        """With its entities as reviewers have left them, so that no correction undoes another."""
        subject, value = map(self._latest, (proposal.subject, proposal.object))
        return replace(proposal, subject=subject, object=value)

    def as_shown(self, proposal: Proposal) -> Proposal:
        """The same way round as its fact, which has one wording for a relation and its inverse."""
        stated = self.ledger.statement(proposal)
        subject, predicate, _ = self.rulebook.canonical(stated)
        ends = (proposal.subject, proposal.object)[:: 1 if subject == stated[0] else -1]
        return replace(proposal, subject=ends[0], predicate=predicate.value, object=ends[1])

    def schema(self, domain: str | None) -> Schema:
        """One of the store's, by its name or its file's. There may be no need to name it."""
        schemas = self.rulebook.schemas
        for location, schema in schemas.items():
            if domain in (location, schema.ontology.iri) or (domain is None and len(schemas) == 1):
                return schema
        named = [schema for schema in schemas.values() if schema.name == domain]
        if len(named) == 1:
            return named[0]
        raise OntokeelError(
            f"Name one of the store's domains with --domain: {', '.join(schemas) or 'it has none'}."
        )

    def location_of(self, proposal: Proposal) -> str | None:
        """That of the ontology which a proposal was made under."""
        domain = proposal.subject.domain if isinstance(proposal.subject, Named) else None
        fitting = (
            location
            for location, schema in self.rulebook.schemas.items()
            if domain in (None, schema.name) and proposal.predicate in _properties(schema).values()
        )
        return next(fitting, next(iter(self.rulebook.schemas), None))

    def _distinct(
        self, fact: ox.NamedNode, key: Callable[[Proposal], object]
    ) -> tuple[Proposal, ...]:
        """A correction in one of them belongs to its own decision, and is not made again."""
        best: dict[object, Proposal] = {}
        for each in self.proposals(fact):
            subject, value = map(_uncorrected, (each.subject, each.object))
            plain = replace(each, subject=subject, object=value, decision=0)
            best.setdefault(key(plain), plain)
        return tuple(best.values())

    def _latest(self, end: End) -> End:
        if not isinstance(end, Named) or not end.text:
            return end
        identities = self.ledger.identities
        entity = identities.entity(end)
        if not end.key:
            return replace(end, class_iri=identities.description(entity).class_iri or end.class_iri)
        corrections = {
            proposal.decision: other
            for fact in self.ledger.facts_of(entity)
            for proposal in self.proposals(fact)
            for other in (proposal.subject, proposal.object)
            if isinstance(other, Named) and other.is_corrected and other.key == end.key
        }
        return _uncorrected(corrections[max(corrections)] if corrections else end)

    def _reworded(self, old: Proposal, wording: Wording, is_new: bool) -> Proposal:
        schema = self.schema(self.location_of(old))
        predicate = old.predicate
        if wording.predicate:
            schema, predicate = self._property(wording.predicate, schema)
        old = self.as_corrected(old)
        beside = [*map(self.as_corrected, self._of_passage(old.evidence)), old]
        ends = Ends(self, schema, predicate, old, beside, is_new)
        subject, value = ends.named(wording)
        modality = wording.modality or (None if is_new else old.evidence.modality)
        return Proposal(subject, predicate, value, replace(old.evidence, modality=modality))

    def _property(self, words: str, first: Schema) -> tuple[Schema, str]:
        known: list[str] = []
        for schema in (first, *self.rulebook.schemas.values()):
            for name, iri in _properties(schema).items():
                known.append(name)
                spellings = (name, iri, *schema.wordings(URIRef(iri)))
                if names.key(words) in map(names.key, spellings):
                    return schema, iri
        raise OntokeelError(
            f"{words}: the store's ontologies have no such relation.{did_you_mean(words, known)}"
        )

    def _of_passage(self, evidence: Evidence) -> Iterator[Proposal]:
        for node in self.draft.subjects(OA.exact, ox.Literal(evidence.quote)):
            other = sources.proposal_at(self.draft, node)
            if evidence.document and other.evidence.order[1:] == evidence.order[1:]:
                yield other

    def _in_words(self, proposal: Proposal) -> str:
        def words(end: End) -> Any:
            return self.listing.label(ox.NamedNode(end)) if isinstance(end, str) else end.text

        triple = words(proposal.subject), local_name(proposal.predicate), words(proposal.object)
        modality = proposal.evidence.modality
        return " ".join(triple) + (f" [{modality}]" if modality else "")


def _uncorrected(end: End) -> End:
    return replace(end, is_corrected=False) if isinstance(end, Named) else end


def _properties(schema: Schema) -> dict[str, str]:
    own = {local_name(iri): str(iri) for iri in schema.named(*PROPERTIES) if not is_core(iri)}
    extracted = {name: relation.iri for name, relation in schema.relations.items()}
    return own | extracted | {"type": RDF.type.value, "label": RDFS.label.value}
