"""Reading facts back, with labels and evidence."""

from functools import cache
from typing import Any

import pyoxigraph as ox

from kg import names
from kg.draft import Draft
from kg.facts import EVIDENCE_DETAILS, Evidence, Fact, Status
from kg.vocabulary import DCTERMS, OA, OK, PROV, RDF, RDFS, local_name

_STATUSES: dict[ox.NamedNode, Status] = {
    OK.Accepted: "accepted",
    OK.Quarantined: "quarantined",
    OK.Rejected: "rejected",
}


class Listing:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self.label = cache(self._label)

    def facts(self, status: Status) -> list[Fact]:
        """In the order of their subjects, predicates and objects."""
        nodes = self._draft.subjects(OK.status, getattr(OK, status.title()))
        return sorted(map(self.fact, nodes), key=reading_order)

    def fact(self, node: ox.NamedNode) -> Fact:
        said = self._said(node)
        subject, value = said[RDF.subject][0], said[RDF.object][0]
        evidence = [self._evidence(each) for each in said[OK.evidence]]
        evidence.sort(key=lambda e: (e.start is None, e.order, e.extractor))
        status, reasons = _STATUSES[said[OK.status][0]], said.get(OK.reason, ())
        reviewer, time = self._decided(node)
        return Fact(
            id=local_name(node.value),
            subject=self.label(subject),
            subject_iri=subject.value,
            predicate=local_name(said[RDF.predicate][0].value),
            object=self.label(value),
            object_iri=value.value if isinstance(value, ox.NamedNode) else None,
            status=status,
            confidence=float(said[OK.confidence][0].value),
            modality=self._modality(subject, value) or evidence[0].modality,
            reasons=[f"Rejected by {reviewer}."]
            if status == "rejected"
            else sorted(reason.value for reason in reasons),
            evidence=evidence,
            decided_by=reviewer,
            decided_at=time,
        )

    def _decided(self, fact: ox.NamedNode) -> tuple[str | None, str | None]:
        """Who made the latest decision on a fact, and when."""
        decisions = map(self._said, self._draft.subjects(OK.decides, fact))
        last = max(decisions, key=lambda said: int(said[DCTERMS.identifier][0].value), default=None)
        if last is None:
            return None, None
        return self.label(last[PROV.wasAssociatedWith][0]), last[PROV.endedAtTime][0].value

    def _evidence(self, node: ox.NamedNode) -> Evidence:
        said = {predicate: values[0] for predicate, values in self._said(node).items()}
        page, start, end = (
            int(said[place].value) if place in said else None
            for place in (OK.page, OA.start, OA.end)
        )
        details: dict[str, Any] = {
            name: int(detail.value) if name == "row" else detail.value
            for name in EVIDENCE_DETAILS
            if (detail := said.get(getattr(OK, name))) is not None
        }
        return Evidence(
            document=self.label(said[OA.hasSource]),
            page=page,
            start=start,
            end=end,
            quote=said[OA.exact].value,
            scenario=self.label(said[OK.scenario]) if OK.scenario in said else None,
            extractor=self.label(said[PROV.wasAttributedTo]),
            confidence=float(said[OK.confidence].value),
            **details,
        )

    def _modality(self, *ends: Any) -> str | None:
        """As the graph has it. An act with only quarantined facts has none there."""
        acts = (end for end in ends if isinstance(end, ox.NamedNode))
        return min(
            (m.value for act in acts for m in self._draft.objects(act, OK.modality)), default=None
        )

    def _said(self, node: ox.NamedNode) -> dict[Any, list[Any]]:
        said: dict[Any, list[Any]] = {}
        for quad in self._draft.match(node, None, None):
            said.setdefault(quad.predicate, []).append(quad.object)
        return said

    def _label(self, term: ox.NamedNode | ox.Literal) -> str:
        if isinstance(term, ox.Literal):
            return term.value
        labels = (
            (each.language, each.value)
            for each in self._draft.objects(term, RDFS.label)
            if isinstance(each, ox.Literal)
        )
        return names.preferred(labels) or local_name(term.value)


def reading_order(fact: Fact) -> tuple[str, ...]:
    return fact.subject.casefold(), fact.predicate, fact.object.casefold(), fact.id
