"""Documents and their evidence in the store: the proposals from which all else follows."""

import json
from collections.abc import Iterator, Mapping

import pyoxigraph as ox

from kg.candidates import decimal
from kg.draft import Draft, tally
from kg.facts import EVIDENCE_DETAILS, Proposal, Source
from kg.vocabulary import OA, OK, PROV, RDF, RDFS, derived

Proposals = dict[ox.NamedNode, Proposal]
"""By the node of each one's evidence."""


def document_node(name: str) -> ox.NamedNode:
    return derived("document", name)


def document_names(draft: Draft) -> list[str]:
    documents = draft.subjects(RDF.type, OK.Document)
    return sorted(label.value for node in documents for label in draft.objects(node, RDFS.label))


def evidence_of(draft: Draft, name: str) -> list[ox.NamedNode]:
    return draft.subjects(OA.hasSource, document_node(name))


def proposal_at(draft: Draft, evidence: ox.NamedNode) -> Proposal:
    return Proposal.from_json(draft.record(evidence))


def keyed(source: Source) -> Proposals:
    return {
        derived("evidence", json.dumps(proposal.to_json(), sort_keys=True)): proposal
        for proposal in source.proposals
    }


def stored_sources(draft: Draft) -> Iterator[Source]:
    for name in document_names(draft):
        proposals = [proposal_at(draft, evidence) for evidence in evidence_of(draft, name)]
        yield Source(name, proposals, _page_texts(draft, document_node(name)))


def write_document(draft: Draft, source: Source) -> None:
    document = document_node(source.document)
    if draft.objects(document, RDF.type) and _page_texts(draft, document) == source.page_texts:
        return
    delete_document(draft, source.document)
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
    for node in [document, *draft.subjects(OK.pageOf, document)]:
        draft.discard(node, None, None)


def write_evidence(draft: Draft, node: ox.NamedNode, proposal: Proposal) -> None:
    draft.record(node).update(proposal.to_json())
    evidence = proposal.evidence
    draft.add(node, RDF.type, OK.Evidence)
    draft.add(node, OA.hasSource, document_node(evidence.document))
    draft.add(node, OA.exact, ox.Literal(evidence.quote))
    draft.add(node, OK.confidence, decimal(evidence.confidence))
    for predicate, detail in [
        (OK.page, evidence.page),
        (OA.start, evidence.start),
        (OA.end, evidence.end),
        *((getattr(OK, name), getattr(evidence, name)) for name in EVIDENCE_DETAILS),
    ]:
        if detail is not None:
            draft.add(node, predicate, ox.Literal(detail))
    for predicate, shared in _share(draft, proposal, +1):
        draft.add(node, predicate, shared)


def delete_evidence(draft: Draft, node: ox.NamedNode, proposal: Proposal) -> None:
    draft.record(node).clear()
    draft.discard(node, None, None)
    _share(draft, proposal, -1)


def _share(
    draft: Draft, proposal: Proposal, change: int
) -> list[tuple[ox.NamedNode, ox.NamedNode]]:
    """Count a use of the extractor's and the scenario's nodes, which last while they are used."""
    links = []
    for predicate, kind, name, label in [
        (PROV.wasAttributedTo, PROV.SoftwareAgent, "extractor", proposal.evidence.extractor),
        (OK.scenario, OK.Scenario, "scenario", proposal.evidence.scenario),
    ]:
        if label is None:
            continue
        node = derived(name, label)
        uses = tally(draft.record(node), "uses", change)
        if uses == 0:
            draft.discard(node, None, None)
        elif uses == change:
            draft.add(node, RDF.type, kind)
            draft.add(node, RDFS.label, ox.Literal(label))
        links.append((predicate, node))
    return links


def _page_texts(draft: Draft, document: ox.NamedNode) -> Mapping[int, str]:
    return {
        int(draft.objects(page, OK.page)[0].value): draft.objects(page, OK.text)[0].value
        for page in draft.subjects(OK.pageOf, document)
    }
