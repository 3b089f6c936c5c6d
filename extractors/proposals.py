"""From a document's labelled sentences to the facts that it proposes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, product

from extractors.labelled import Labelled, Link
from extractors.reading.document import Document
from extractors.rules.acronyms import abbreviates
from extractors.rules.coordination import members
from extractors.rules.plurals import Plurals
from kg import names
from kg.facts import Evidence, Named, Proposal, Source, Value
from kg.schema import Schema

_RESPECTIVELY = re.compile(r"\brespectively\b", re.I)

_Member = tuple[int, str]
"""A mention's index, and one of the names that it stands for."""


@dataclass(frozen=True)
class Proposer:
    schema: Schema
    extractor: str
    min_confidence: float
    scope: str = ""

    @cached_property
    def _plurals(self) -> Plurals:
        return Plurals(self.schema)

    def source(self, name: str, document: Document, labelled: Sequence[Labelled]) -> Source:
        proposals = []
        for sentence, text in zip(document.sentences, labelled, strict=True):
            # A lead-in is a sentence of its own, so what it states alone is not counted again.
            links = [
                link
                for link in text.relations
                if max(text.entities[link.head].end, text.entities[link.tail].end)
                > sentence.lead_in
            ]
            for head, relation, tail, confidence, is_clear in _statements(text, links):
                evidence = Evidence(
                    document=name,
                    page=sentence.page,
                    start=sentence.start,
                    end=sentence.end,
                    quote=document.quote(sentence),
                    scenario=sentence.section,
                    extractor=self.extractor,
                    confidence=confidence,
                )
                proposal = self._proposal(text, head, relation, tail, evidence)
                proposals.append(proposal if is_clear else replace(proposal, certain=False))
        pages = set() if document.texts_are_the_file else {p.evidence.page or 1 for p in proposals}
        return Source(name, _with_long_forms(proposals), {n: document.texts[n] for n in pages})

    def _proposal(
        self, text: Labelled, head: _Member, label: str, tail: _Member, evidence: Evidence
    ) -> Proposal:
        relation = self.schema.relations[label]
        domain = self.schema.name
        subject, other = (
            Named(
                self._plurals.plain(words, text.text),
                self.schema.classes[text.entities[index].label],
                domain,
                self.scope,
            )
            for index, words in (head, tail)
        )
        certain = evidence.confidence >= self.min_confidence
        if not relation.is_short_form:
            return Proposal(subject, relation.iri, other, evidence, certain)
        long, short = _without_unit(subject.text, other.text)
        return Proposal(replace(subject, text=long), relation.iri, Value(short), evidence, certain)


def _statements(
    text: Labelled, links: Sequence[Link]
) -> Iterator[tuple[_Member, str, _Member, float, bool]]:
    """The last value is false where "respectively" pairs two lists of different lengths."""
    pairwise = _RESPECTIVELY.search(text.text)
    for label, group in groupby(
        sorted(links, key=lambda link: link.label), lambda link: link.label
    ):
        alike = list(group)
        heads = _members(text, {link.head for link in alike})
        tails = _members(text, {link.tail for link in alike})
        if pairwise and len(heads) == len(tails) > 1:
            confidence = min(link.confidence for link in alike)
            yield from (
                (head, label, tail, confidence, True)
                for head, tail in zip(heads, tails, strict=True)
            )
            continue
        for link in alike:
            pairs = list(product(_members(text, {link.head}), _members(text, {link.tail})))
            is_clear = not (pairwise and pairs[1:])
            yield from ((head, label, tail, link.confidence, is_clear) for head, tail in pairs)


def _members(text: Labelled, indexes: set[int]) -> list[_Member]:
    return [(index, name) for index in sorted(indexes) for name in members(text, index)]


def _without_unit(long: str, short: str) -> tuple[str, str]:
    """In "left power control unit (PCU)" the acronym is that of every such unit."""
    short = names.singular(names.split_unit(short)[0])
    general = names.split_unit(long)[0]
    return general if abbreviates(
        short, general
    ) else long, short.upper() if short.islower() else short


def _with_long_forms(proposals: Sequence[Proposal]) -> list[Proposal]:
    """A document's own word on an acronym holds within it, whatever other documents say."""
    stated: dict[str, dict[names.Name, str]] = {}
    for proposal in proposals:
        long, short = proposal.subject, proposal.object
        if proposal.certain and isinstance(long, Named) and isinstance(short, Value):
            stated.setdefault(names.key(short.text), {}).setdefault(
                names.Name.of(long.text), long.text
            )

    def resolved(end: Named) -> Named:
        long_forms = list(stated.get(names.Name.of(end.text).term, {}).values())
        return replace(end, long_form=long_forms[0]) if len(long_forms) == 1 else end

    return [
        replace(proposal, subject=resolved(proposal.subject), object=resolved(proposal.object))
        if isinstance(proposal.subject, Named) and isinstance(proposal.object, Named)
        else proposal
        for proposal in proposals
    ]
