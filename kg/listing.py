"""Reading facts back, with labels and evidence."""

from functools import cache
from typing import Any

import pyoxigraph as ox

from kg import names
from kg.draft import Draft
from kg.facts import EVIDENCE_DETAILS, Evidence, Fact, Status
from kg.vocabulary import OA, OK, PROV, RDF, RDFS, local_name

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
        evidence.sort(key=lambda e: (-e.confidence, e.document, e.page or 0, e.start or 0, str(e)))
        return Fact(
            id=local_name(node.value),
            subject=self.label(subject),
            subject_iri=subject.value,
            predicate=local_name(said[RDF.predicate][0].value),
            object=self.label(value),
            object_iri=value.value if isinstance(value, ox.NamedNode) else None,
            status=_STATUSES[said[OK.status][0]],
            confidence=float(said[OK.confidence][0].value),
            modality=evidence[0].modality or self._modality(subject, value),
            reasons=sorted(reason.value for reason in said.get(OK.reason, ())),
            evidence=evidence,
        )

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
        """That of a loaded act, whose evidence gives none."""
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
