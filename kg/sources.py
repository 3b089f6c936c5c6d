"""Documents and their evidence in the store: the proposals from which all else follows."""

import json
from collections.abc import Iterable, Iterator, Mapping

import pyoxigraph as ox

from kg.candidates import decimal
from kg.draft import Draft, Record, tally
from kg.facts import EVIDENCE_DETAILS, Proposal, Source
from kg.vocabulary import LEDGER, OA, OK, PRIVATE, PROV, RDF, RDFS, decision_node, derived

Proposals = dict[ox.NamedNode, Proposal]
"""By the node of each one's evidence."""


def document_node(name: str) -> ox.NamedNode:
    return derived("document", name)


def document_names(draft: Draft) -> list[str]:
    documents = draft.subjects(RDF.type, OK.Document)
    return sorted(label.value for node in documents for label in draft.objects(node, RDFS.label))


def has_document(draft: Draft, name: str) -> bool:
    return bool(draft.objects(document_node(name), RDF.type))


def origin_of(draft: Draft, name: str) -> Record:
    return draft.record(document_node(name))


def evidence_of(draft: Draft, name: str) -> list[ox.NamedNode]:
    return draft.subjects(OA.hasSource, document_node(name))


def proposal_at(draft: Draft, evidence: ox.NamedNode) -> Proposal:
    return Proposal.from_json(draft.record(evidence))


def proposals_of_decision(draft: Draft, number: int) -> Proposals:
    nodes = draft.objects(decision_node(number), PRIVATE.gave, LEDGER)
    return {node: proposal_at(draft, node) for node in nodes}


def keyed(proposals: Iterable[Proposal]) -> Proposals:
    return {
        derived("evidence", json.dumps(proposal.to_json(), sort_keys=True)): proposal
        for proposal in proposals
    }


def stored_sources(draft: Draft) -> Iterator[Source]:
    for name in document_names(draft):
        proposals = [proposal_at(draft, evidence) for evidence in evidence_of(draft, name)]
        texts = _page_texts(draft, document_node(name))
        yield Source(name, proposals, texts, origin=dict(origin_of(draft, name)))


def write_document(draft: Draft, source: Source) -> None:
    document = document_node(source.document)
    stored = origin_of(draft, source.document), _page_texts(draft, document)
    origin = {**source.origin, "statements": sum(not each.decision for each in source.proposals)}
    if stored == (origin, source.page_texts):
        return
    delete_document(draft, source.document)
    draft.record(document).update(origin)
    draft.add(document, RDF.type, OK.Document)
    draft.add(document, RDFS.label, ox.Literal(source.document))
    for number, text in source.page_texts.items():
        page = derived("page", source.document, number)
        draft.add(page, RDF.type, OK.Page)
        draft.add(page, OK.pageOf, document)
        draft.add(page, OK.page, ox.Literal(number))
        draft.add(page, OK.text, ox.Literal(text))


def delete_document(draft: Draft, name: str) -> None:
    document = document_node(name)
    draft.record(document).clear()
    for node in [document, *draft.subjects(OK.pageOf, document)]:
        draft.discard(node, None, None)


def write_proposal(draft: Draft, node: ox.NamedNode, proposal: Proposal) -> None:
    draft.record(node).update(proposal.to_json())
    if proposal.decision:
        draft.add(decision_node(proposal.decision), PRIVATE.gave, node, LEDGER)
    if not proposal.verdict:
        _write_evidence(draft, node, proposal)


def delete_proposal(draft: Draft, node: ox.NamedNode, proposal: Proposal) -> None:
    draft.record(node).clear()
    if proposal.decision:
        draft.discard(decision_node(proposal.decision), PRIVATE.gave, node, LEDGER)
    if not proposal.verdict:
        draft.discard(node, None, None)
        _share_all(draft, proposal, -1)


def share_reviewer(draft: Draft, name: str, change: int) -> ox.NamedNode:
    return _share(draft, "reviewer", PROV.Person, name, change)


def _write_evidence(draft: Draft, node: ox.NamedNode, proposal: Proposal) -> None:
    evidence = proposal.evidence
    author, scenario = _share_all(draft, proposal, +1)
    for predicate, term in [
        (RDF.type, OK.Evidence),
        (OA.hasSource, document_node(evidence.document) if evidence.document else author),
        (OK.confidence, decimal(evidence.confidence)),
        (PROV.wasAttributedTo, author),
        (OK.scenario, scenario),
    ]:
        if term is not None:
            draft.add(node, predicate, term)
    for predicate, detail in [
        (OA.exact, evidence.quote),
        (OK.page, evidence.page),
        (OA.start, evidence.start),
        (OA.end, evidence.end),
        *((getattr(OK, name), getattr(evidence, name)) for name in EVIDENCE_DETAILS),
    ]:
        if detail is not None:
            draft.add(node, predicate, ox.Literal(detail))


def _share_all(
    draft: Draft, proposal: Proposal, change: int
) -> tuple[ox.NamedNode, ox.NamedNode | None]:
    """Gives the nodes of its author and its scenario."""
    author, scenario = proposal.evidence.extractor, proposal.evidence.scenario
    return (
        share_reviewer(draft, author, change)
        if proposal.decision
        else _share(draft, "extractor", PROV.SoftwareAgent, author, change),
        None if scenario is None else _share(draft, "scenario", OK.Scenario, scenario, change),
    )


def _share(draft: Draft, name: str, kind: ox.NamedNode, label: str, change: int) -> ox.NamedNode:
    """Count a use of a node that lasts while it is used."""
    node = derived(name, label)
    uses = tally(draft.record(node), "uses", change)
    if uses == 0:
        draft.discard(node, None, None)
    elif uses == change:
        draft.add(node, RDF.type, kind)
        draft.add(node, RDFS.label, ox.Literal(label))
    return node


def _page_texts(draft: Draft, document: ox.NamedNode) -> Mapping[int, str]:
    return {
        int(draft.objects(page, OK.page)[0].value): draft.objects(page, OK.text)[0].value
        for page in draft.subjects(OK.pageOf, document)
    }
