"""What a file of reports proposes: each report with its sections, findings and keyphrases."""

import re
from collections.abc import Iterator
from dataclasses import replace

from extractors.reading.sentences import sentence_spans
from extractors.reuse.headings import RPT
from extractors.reuse.keyphrases import KeyphraseModel
from extractors.reuse.reading import Passage, PastReport, Reading, Section
from kg.facts import Evidence, Named, Proposal, Source, Value
from kg.vocabulary import XSD

_DOMAIN = "reports"


def source_of(document: str, reading: Reading, model: KeyphraseModel) -> Source:
    proposals = [each for report in reading.reports for each in _of_report(document, report, model)]
    return Source(document, proposals, reading.page_texts)


def _of_report(document: str, report: PastReport, model: KeyphraseModel) -> Iterator[Proposal]:
    whole = Named(report.id, str(RPT.Report), _DOMAIN, key=f"{document}\0{report.id}")
    for position, section in enumerate([*report.problems, *report.solutions], 1):
        own = _within(whole, section.heading, section.kind, position)
        opening = _evidence(document, section, _opening(section.passages[0]), "headings")
        yield Proposal(whole, str(RPT.hasSection), own, opening)
        if position <= len(report.problems):
            yield Proposal(own, str(RPT.text), Value(section.text), opening)
            continue
        for number, passage in enumerate(section.passages, 1):
            finding = _within(own, passage.text, str(RPT.Finding), number)
            evidence = _evidence(document, section, passage, "headings")
            yield Proposal(own, str(RPT.hasFinding), finding, evidence)

    for keyphrase in model.keyphrases(report.problem):
        evidence = _first_mention(document, report, keyphrase.text)
        named = Named(keyphrase.text, str(RPT.Keyphrase), _DOMAIN)
        evidence = replace(evidence, confidence=keyphrase.probability)
        yield Proposal(whole, str(RPT.hasKeyphrase), named, evidence)


def _within(parent: Named, label: str, kind: str, position: int) -> Named:
    attributes = ((str(RPT.position), Value(str(position), XSD.integer.value)),)
    return Named(label, kind, _DOMAIN, key=f"{parent.key}\0{position}", attributes=attributes)


def _opening(passage: Passage) -> Passage:
    _, end = next(sentence_spans(passage.quote))
    return replace(passage, quote=passage.quote[:end])


def _first_mention(document: str, report: PastReport, words: str) -> Evidence:
    """Where a line break or markup parts the words, their whole paragraph."""
    passages = [(section, each) for section in report.problems for each in section.passages]
    pattern = re.compile(rf"\b{re.escape(words)}\b", re.I)
    section, passage = next(
        (each for each in passages if pattern.search(each[1].text)), passages[0]
    )
    if found := pattern.search(passage.quote):
        passage = replace(passage, quote=found[0], start=passage.start + found.start())
    return _evidence(document, section, passage, "KEA")


def _evidence(document: str, section: Section, passage: Passage, extractor: str) -> Evidence:
    return Evidence(
        document=document,
        page=passage.page,
        start=passage.start,
        end=passage.start + len(passage.quote),
        quote=passage.quote,
        scenario=None,
        extractor=extractor,
        confidence=1.0,
        section=section.heading,
        row=passage.row,
        sheet=passage.sheet,
    )
