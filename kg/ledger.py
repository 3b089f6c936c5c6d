"""From proposals to candidate facts.

All that the ledger keeps is a sum over proposals, so the order in which they come and go leaves
no trace, and a change costs no more than the proposals that it moves.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import pyoxigraph as ox

from kg import sources
from kg.candidates import Candidate, decimal, fact_node
from kg.draft import Draft, Statement, tally
from kg.facts import Named, Proposal, Source, Value
from kg.identity import Identities, as_written, term_node
from kg.rulebook import Rulebook
from kg.sources import Proposals
from kg.vocabulary import LEDGER, OK, PRIVATE, RDF, RDFS


class Ledger:
    def __init__(self, draft: Draft, rulebook: Rulebook) -> None:
        self._draft = draft
        self._rulebook = rulebook
        self.identities = Identities(draft, rulebook.axioms)

    def replace(self, new: Iterable[Source], removed: Iterable[str]) -> set[ox.NamedNode]:
        """Put documents in and take others out. Gives the facts whose support has changed."""
        going, coming = self._differences(new, removed)
        moving = self._renamed(going, coming)

        losers = {self._enter(node, proposal, -1) for node, proposal in (going | moving).items()}
        self._count_short_forms(going, coming)
        for node, proposal in going.items():
            sources.delete_evidence(self._draft, node, proposal)
        for node, proposal in coming.items():
            sources.write_evidence(self._draft, node, proposal)
        for fact in losers:
            self._recount_confidence(fact)
        return losers | {
            self._enter(node, proposal, +1) for node, proposal in (coming | moving).items()
        }

    def facts_of(self, entity: Any) -> set[ox.NamedNode]:
        """The facts about an entity, or about a unit of it."""
        entities = [entity, *self._draft.subjects(OK.unitOf, entity)]
        roles = (RDF.subject, RDF.object)
        return {
            fact for end in entities for role in roles for fact in self._draft.subjects(role, end)
        }

    def _differences(
        self, new: Iterable[Source], removed: Iterable[str]
    ) -> tuple[Proposals, Proposals]:
        going: list[ox.NamedNode] = []
        coming: Proposals = {}
        for name in removed:
            going += sources.evidence_of(self._draft, name)
            sources.delete_document(self._draft, name)
        for source in new:
            before, after = (
                set(sources.evidence_of(self._draft, source.document)),
                sources.keyed(source),
            )
            going += before - after.keys()
            coming |= {node: proposal for node, proposal in after.items() if node not in before}
            sources.write_document(self._draft, source)
        return {node: sources.proposal_at(self._draft, node) for node in going}, coming

    def _renamed(self, going: Proposals, coming: Proposals) -> Proposals:
        """The proposals that stay, but hold an acronym whose meaning this change alters."""
        shorts = {short for short, *_ in self._short_forms([*going.values(), *coming.values()])}
        before = {short: self.identities.meaning(short) for short in shorts}
        self._count_short_forms(going, coming)
        altered = [short for short in shorts if self.identities.meaning(short) != before[short]]
        self._count_short_forms(coming, going)
        return {
            node: sources.proposal_at(self._draft, node)
            for short in altered
            for node in self._draft.objects(short, PRIVATE.namedIn, LEDGER)
            if node not in going
        }

    def _count_short_forms(self, going: Proposals, coming: Proposals) -> None:
        for proposals, sign in [(going, -1), (coming, +1)]:
            for short, long, fact, weight in self._short_forms(proposals.values()):
                self.identities.support(short, long, fact, sign * weight)

    def _short_forms(self, proposals: Iterable[Proposal]) -> Iterator[tuple[Any, Any, Any, int]]:
        for proposal in proposals:
            long, short = proposal.subject, proposal.object
            if isinstance(long, Named) and isinstance(short, Value) and self._defines(proposal):
                statement = self._statement(proposal)
                yield (
                    term_node(long, short.text),
                    statement[0],
                    fact_node(statement),
                    _weight(proposal),
                )

    def _enter(self, evidence: ox.NamedNode, proposal: Proposal, change: int) -> ox.NamedNode:
        """Count a proposal in (+1) or out (-1), under the meanings that its names have now."""
        link = self._draft.add if change > 0 else self._draft.discard
        subject, predicate, value = statement = self._statement(proposal)
        for end, entity in [(proposal.subject, subject), (proposal.object, value)]:
            if isinstance(end, Named):
                self.identities.vote(entity, end, change)
            if isinstance(end, Named) and not end.key:
                link(term_node(end, end.text), PRIVATE.namedIn, evidence, LEDGER)
        if predicate in (RDF.type, RDFS.label):
            self.identities.count(subject, predicate.value, change)

        statement = self._rulebook.canonical(statement)
        fact = Candidate.at(self._draft, fact_node(statement))
        if not fact.record:
            fact.create(statement, self._rulebook.is_basic(predicate))
        link(fact.node, OK.evidence, evidence)
        tally(fact.record, "evidence", change)
        tally(fact.record, "support", change * _weight(proposal))
        if change > 0 and proposal.evidence.confidence > fact.record.get("confidence", -1):
            self._set_confidence(fact, proposal.evidence.confidence)
        return fact.node

    def _recount_confidence(self, node: ox.NamedNode) -> None:
        confidences = [
            float(confidence.value)
            for evidence in self._draft.objects(node, OK.evidence)
            for confidence in self._draft.objects(evidence, OK.confidence)
        ]
        self._set_confidence(Candidate.at(self._draft, node), max(confidences, default=0))

    def _set_confidence(self, fact: Candidate, confidence: float) -> None:
        if "confidence" in fact.record:
            self._draft.discard(fact.node, OK.confidence, None)
        fact.record["confidence"] = float(confidence)
        self._draft.add(fact.node, OK.confidence, decimal(confidence))

    def _statement(self, proposal: Proposal) -> Statement:
        subject = proposal.subject
        # A long form stands for itself, whatever other documents say.
        if isinstance(subject, Named) and self._defines(proposal):
            subject = as_written(subject).value
        term = self.identities.term
        return term(subject), ox.NamedNode(proposal.predicate), term(proposal.object)

    def _defines(self, proposal: Proposal) -> bool:
        return self._rulebook.axioms.is_short_form(proposal.predicate)


def _weight(proposal: Proposal) -> int:
    """In thousandths, since a sum of floats would depend on its order."""
    return max(round(1000 * proposal.evidence.confidence), 1) if proposal.certain else 0
