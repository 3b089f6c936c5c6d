"""From a document's labelled sentences to the facts that it proposes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from extractors.cases import Cases, Member
from extractors.columns import Cell, Cells, ColumnChoice, Columns
from extractors.labelled import MODALITIES, Extractor, Labelled
from extractors.naming import Naming, Place
from extractors.reading.document import Document, Sentence
from extractors.references import References
from extractors.rules.acronyms import abbreviates
from extractors.rules.coordination import statements
from extractors.rules.denial import is_ruled_out
from extractors.rules.modality import Modalities
from extractors.scenarios import Scenarios
from kg import names
from kg.facts import Evidence, Named, Proposal, Source, Value
from kg.schema import Schema
from kg.steering import Steering
from kg.vocabulary import derived, local_name


@dataclass(frozen=True)
class _Said:
    """A labelled sentence in its place."""

    text: Labelled
    sentence: Sentence
    evidence: Evidence
    threshold: float
    key: str

    def member(self, named: Named, confidence: float, modality: str | None = None) -> Member:
        evidence = replace(self.evidence, confidence=confidence, modality=modality)
        return Member(named, evidence, confidence >= self.threshold)


class Proposer:
    def __init__(
        self,
        schema: Schema,
        extractor: Extractor,
        min_confidence: float | None = None,
        scope: str = "",
        columns: ColumnChoice | None = None,
    ) -> None:
        """By default the minimum confidence is the extractor's."""
        self._schema, self._extractor, self._min_confidence = schema, extractor, min_confidence
        self._scope = scope
        self._steering, self._naming = Steering(schema), Naming(schema, scope)
        self._cases, self._scenarios = Cases(schema), Scenarios(schema)
        self._references, self._modalities = References(schema, extractor), Modalities(schema)
        self._columns = Columns(schema, self._naming, columns or ColumnChoice())

    def cells_of(self, document: Document) -> Cells:
        """Apart from `source`, so that a fault in a column shows before the slow work."""
        return self._columns.values(document.rows) if self._steering.case_class else {}

    def source(
        self, name: str, document: Document, labelled: Sequence[Labelled], cells: Cells
    ) -> Source:
        labelled = list(self._modalities.in_passages(document.sentences, labelled))
        scenarios = list(self._scenarios.of(document.sentences, labelled))
        proposals: list[Proposal] = []
        passages: list[tuple[Evidence, frozenset[str]]] = []
        seen: Counter[str] = Counter()

        def key(*words: object) -> str:
            content = "\0".join(map(str, (name, *words)))
            seen[content] += 1
            return local_name(derived("at", content, seen[content]).value)

        for run in self._cases.runs(document, labelled) if labelled else ():
            sentences = document.sentences[run.start : run.stop]
            first, texts = sentences[0], self._references.resolved(labelled[run.start : run.stop])
            row = document.rows.get(first.page)
            case_key = key([labelled[at].text for at in run], row and row.cells)
            said = [
                _Said(
                    text,
                    sentence,
                    self._evidence(name, document, sentence, scenarios[at]),
                    self._threshold(sentence.text),
                    key(sentence.section, sentence.article, sentence.text),
                )
                for at, text, sentence in zip(run, texts, sentences, strict=True)
            ]
            proposals += self._of_case(said, case_key, cells.get(first.page, ()) if row else None)
            passages += (
                (each.evidence, frozenset({self._scope, each.key, case_key})) for each in said
            )
        pages = set() if document.texts_are_the_file else {p.evidence.page or 1 for p in proposals}
        texts_of_pages = {number: document.texts[number] for number in pages}
        return Source(name, _with_long_forms(proposals), texts_of_pages, passages)

    def _of_case(
        self, said: Sequence[_Said], key: str, cells: Sequence[Cell] | None
    ) -> list[Proposal]:
        """A passage that tells of no problem is no case, unless it is a record."""
        opening, kind = said[0].evidence, self._steering.case_class
        case = None
        if kind and (
            cells is not None or any(each.text.role in self._steering.roles for each in said)
        ):
            title = (
                opening.place
                if cells is not None
                else f"{opening.place}: {said[0].sentence.section or said[0].sentence.text[:60]}"
            )
            case = self._naming.local(title, kind, key)
        proposals: list[Proposal] = []
        members: list[Member] = []
        positions: Counter[str] = Counter()
        for each in said:
            place = Place(each.key, key, case)
            stated = list(self._within(each, place))
            proposals += stated
            members += self._members(each, place, stated)
            if role := self._steering.roles.get(each.text.role or ""):
                positions[role] += 1
                words = each.sentence.text[each.sentence.lead_in :]
                named = self._naming.local(words, role, key, each.key, place, positions[role])
                members.append(each.member(named, each.text.role_confidence))
        if case:
            whole = Member(case, replace(opening, confidence=1.0), True)
            from_cells = [
                Proposal(
                    case, iri, value, replace(whole.evidence, start=0, end=len(text), quote=text)
                )
                for iri, value, text in cells or ()
            ]
            given = {each.predicate for each in from_cells}
            proposals += from_cells
            proposals += (
                p for p in self._cases.across([whole, *members]) if p.predicate not in given
            )
        return [*proposals, *_anchors(members, proposals)]

    def _within(self, said: _Said, place: Place) -> Iterator[Proposal]:
        text = said.text
        # A lead-in is a sentence of its own, so what it states alone is not counted again.
        links = [
            link
            for link in text.relations
            if max(text.entities[link.head].end, text.entities[link.tail].end)
            > said.sentence.lead_in
        ]
        for head, label, tail, confidence, is_clear in statements(text, links):
            relation = self._schema.relations[label]
            subject, other = (
                self._naming.of_mention(text, index, words, place, after)
                for (index, words), after in [(head, tail[0]), (tail, head[0])]
            )
            modalities = {text.entities[end].modality for end, _ in (head, tail)}
            modality = next((each for each in reversed(MODALITIES) if each in modalities), None)
            evidence = replace(said.evidence, confidence=confidence, modality=modality)
            certain = is_clear and confidence >= said.threshold
            if relation.is_short_form:
                long, short = _without_unit(subject.text, other.text)
                yield Proposal(
                    replace(subject, text=long), relation.iri, Value(short), evidence, certain
                )
            else:
                yield Proposal(subject, relation.iri, other, evidence, certain)

    def _members(self, said: _Said, place: Place, stated: Sequence[Proposal]) -> Iterator[Member]:
        """The entities that a sentence gives its case."""
        text = said.text
        for index, mention in enumerate(text.entities):
            traits = self._naming.traits(self._schema.classes[mention.label])
            if mention.end <= said.sentence.lead_in or not (traits.local_to or place.case):
                continue
            is_qualified = traits.local_to == "case" and traits.named_after
            if is_qualified and self._naming.qualifiers(text, index):
                continue
            # A fault of nothing may be only looked for or ruled out, unless it opens the report.
            is_reported = text.role in self._cases.opening_roles and not is_ruled_out(
                text.text, mention
            )
            if is_reported or not is_qualified:
                named = self._naming.of_mention(text, index, text.name_of(index), place)
                yield said.member(named, mention.confidence, mention.modality)
        for proposal in stated:
            for end in (proposal.subject, proposal.object):
                if (
                    isinstance(end, Named)
                    and self._naming.traits(end.class_iri).named_after == proposal.predicate
                ):
                    yield Member(end, proposal.evidence, proposal.certain)

    def _evidence(
        self, name: str, document: Document, sentence: Sentence, scenario: str | None
    ) -> Evidence:
        row = document.rows.get(sentence.page)
        return Evidence(
            document=name,
            page=sentence.page,
            start=sentence.start,
            end=sentence.end,
            quote=document.quote(sentence),
            scenario=scenario,
            extractor=self._extractor.name,
            confidence=1.0,
            section=sentence.section,
            article=sentence.article,
            row=row.number if row else None,
            sheet=row.sheet if row else None,
        )

    def _threshold(self, text: str) -> float:
        return (
            self._extractor.min_confidence(text)
            if self._min_confidence is None
            else self._min_confidence
        )


def _anchors(members: Sequence[Member], proposals: Sequence[Proposal]) -> Iterator[Proposal]:
    """An entity enters the graph with its facts. One that has none gets its first attribute as one.

    So an act is kept though it names no actor and no object, and a step though no fault is found.
    """
    ends = (end for each in proposals if each.certain for end in (each.subject, each.object))
    held = {end.key for end in ends if isinstance(end, Named)}
    for member in members:
        if member.named.attributes and member.named.key not in held:
            predicate, value = member.named.attributes[0]
            yield Proposal(member.named, predicate, value, member.evidence, member.is_certain)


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
        if (
            proposal.certain
            and isinstance(long, Named)
            and isinstance(short, Value)
            and not long.key
        ):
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
