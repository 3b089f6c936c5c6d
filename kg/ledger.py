"""From proposals and decisions to candidate facts.

All that the ledger keeps is a sum over proposals, so the order in which they come and go leaves
no trace, and a change costs no more than the proposals that it moves.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import pyoxigraph as ox

from kg import decisions, sources
from kg.candidates import Candidate, decimal, fact_node
from kg.decisions import Decision
from kg.draft import Draft, Statement, tally
from kg.facts import Named, Proposal, Source, Value
from kg.identity import Identities, as_written, term_node
from kg.rulebook import Rulebook
from kg.rulings import Ruling, Rulings
from kg.sources import Proposals
from kg.vocabulary import LEDGER, OK, PRIVATE, RDF, RDFS


class Ledger:
    def __init__(self, draft: Draft, rulebook: Rulebook) -> None:
        self._draft = draft
        self._rulebook = rulebook
        self.identities = Identities(draft, rulebook.axioms, self._stored_rulings())

    def replace(
        self, new: Sequence[Source], removed: Collection[str], decided: Sequence[Decision] = ()
    ) -> set[ox.NamedNode]:
        """Put documents in, take others out, and make or undo decisions.

        Gives the facts whose support has changed.
        """
        going, coming = self._of_decisions(decided, {*removed, *(s.document for s in new)})
        leaving, entering = self._differences(new, removed)
        going, coming, rulings = going | leaving, coming | entering, self._stored_rulings()
        moving = self._renamed(going, coming, rulings)

        losers = {self._enter(node, proposal, -1) for node, proposal in (going | moving).items()}
        self._count_short_forms(going, coming)
        self.identities.rulings = rulings
        for node, proposal in going.items():
            sources.delete_proposal(self._draft, node, proposal)
        for node, proposal in coming.items():
            sources.write_proposal(self._draft, node, proposal)
        for fact in losers:
            self._recount_confidence(fact)
        return losers | {
            self._enter(node, proposal, +1) for node, proposal in (coming | moving).items()
        }

    def fact_of(self, proposal: Proposal) -> ox.NamedNode:
        """The fact that a proposal gives, under the meanings that its names have now."""
        return fact_node(self._rulebook.canonical(self.statement(proposal)))

    def facts_of(self, entity: Any) -> set[ox.NamedNode]:
        """The facts about an entity, or about a unit of it."""
        entities = [entity, *self._draft.subjects(OK.unitOf, entity)]
        roles = (RDF.subject, RDF.object)
        return {
            fact for end in entities for role in roles for fact in self._draft.subjects(role, end)
        }

    def statement(self, proposal: Proposal) -> Statement:
        subject, term = proposal.subject, self.identities.term
        # A long form stands for itself, whatever other documents say.
        if isinstance(subject, Named) and self._defines(proposal):
            subject = self.identities.rulings.merged(as_written(subject)).value
        return term(subject), ox.NamedNode(proposal.predicate), term(proposal.object)

    def _of_decisions(
        self, decided: Iterable[Decision], changing: Collection[str]
    ) -> tuple[Proposals, Proposals]:
        """Testimony on a document that is changing comes and goes with that document."""
        going: Proposals = {}
        coming: Proposals = {}
        rulings = self._draft.record(PRIVATE.rulings)
        for decision in decided:
            decisions.write_decision(self._draft, decision)
            if decision.undone_at:
                going |= sources.proposals_of_decision(self._draft, decision.number)
                rulings.pop(f"{decision.number:09}", None)
                continue
            coming |= sources.keyed(decision.verdicts())
            if own := list(self._rulings_of(decision)):
                rulings[f"{decision.number:09}"] = own
            for testimony in decision.testimony():
                name = testimony.evidence.document
                if not name or (name not in changing and sources.has_document(self._draft, name)):
                    coming |= sources.keyed([testimony])
        return going, coming

    def _rulings_of(self, decision: Decision) -> Iterator[Ruling]:
        for kind, wordings in [("part", decision.rejected), ("confirm", decision.accepted)]:
            for short, long, *_ in self._short_forms(wordings):
                yield kind, short.value, long.value
        for kind, pair in [("merge", decision.merged), ("part", decision.parted)]:
            yield from [(kind, *pair)] if pair else ()

    def _stored_rulings(self) -> Rulings:
        by_number = self._draft.record(PRIVATE.rulings)
        return Rulings(chain.from_iterable(by_number[number] for number in sorted(by_number)))

    def _differences(
        self, new: Iterable[Source], removed: Iterable[str]
    ) -> tuple[Proposals, Proposals]:
        going: list[ox.NamedNode] = []
        coming: Proposals = {}
        for name in removed:
            going += sources.evidence_of(self._draft, name)
            sources.delete_document(self._draft, name)
        for source in new:
            before = set(sources.evidence_of(self._draft, source.document))
            after = sources.keyed(decisions.with_testimony(self._draft, source).proposals)
            going += before - after.keys()
            coming |= {node: proposal for node, proposal in after.items() if node not in before}
            sources.write_document(self._draft, source)
        return {node: sources.proposal_at(self._draft, node) for node in going}, coming

    def _renamed(self, going: Proposals, coming: Proposals, rulings: Rulings) -> Proposals:
        """The proposals that stay, but hold a name whose meaning this change alters."""
        shorts = {short for short, *_ in self._short_forms([*going.values(), *coming.values()])}
        before = {short: self.identities.meaning(short) for short in shorts}
        self._count_short_forms(going, coming)
        altered = {short for short in shorts if self.identities.meaning(short) != before[short]}
        self._count_short_forms(coming, going)
        return {
            node: sources.proposal_at(self._draft, node)
            for term in altered | rulings.differences(self.identities.rulings)
            for node in self._draft.objects(term, PRIVATE.namedIn, LEDGER)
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
                entity, predicate = as_written(long), ox.NamedNode(proposal.predicate)
                fact = fact_node((entity, predicate, self.identities.term(short)))
                yield term_node(long, short.text), entity, fact, _weight(proposal)

    def _enter(self, node: ox.NamedNode, proposal: Proposal, change: int) -> ox.NamedNode:
        """Count a proposal in (+1) or out (-1), under the meanings that its names have now."""
        link = self._draft.add if change > 0 else self._draft.discard
        for end in (proposal.subject, proposal.object):
            for term in self.identities.terms_behind(end):
                link(term, PRIVATE.namedIn, node, LEDGER)
        if proposal.verdict:
            decisions.count_verdict(self._draft, self.fact_of(proposal), proposal, change)
            return self.fact_of(proposal)

        subject, predicate, value = statement = self.statement(proposal)
        for end, entity in [(proposal.subject, subject), (proposal.object, value)]:
            if isinstance(end, Named):
                self.identities.vote(entity, end, change, proposal.decision)
        if predicate in (RDF.type, RDFS.label):
            self.identities.count(subject, predicate.value, change)

        statement = self._rulebook.canonical(statement)
        fact = Candidate.at(self._draft, fact_node(statement))
        if not fact.exists:
            fact.create(statement, self._rulebook.precedence(predicate))
        link(fact.node, OK.evidence, node)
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
        if (fact := Candidate.at(self._draft, node)).exists:
            self._set_confidence(fact, max(confidences, default=0))

    def _set_confidence(self, fact: Candidate, confidence: float) -> None:
        if "confidence" in fact.record:
            self._draft.discard(fact.node, OK.confidence, None)
        fact.record["confidence"] = float(confidence)
        self._draft.add(fact.node, OK.confidence, decimal(confidence))

    def _defines(self, proposal: Proposal) -> bool:
        return self._rulebook.axioms.is_short_form(proposal.predicate)


def _weight(proposal: Proposal) -> int:
    """In thousandths, since a sum of floats would depend on its order."""
    return max(round(1000 * proposal.evidence.confidence), 1) if proposal.certain else 0
