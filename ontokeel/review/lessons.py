"""Labelled text from what reviewers have annotated and decided."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from extractors.formats import records
from extractors.labelled import Extractor, Labelled, Link, Mention, parse_labelled
from extractors.opening import best_extractor
from extractors.reading.document import unwrapped
from extractors.rules.coordination import members
from kg.annotations import Annotation
from kg.decisions import Decision
from kg.errors import OntokeelError
from kg.facts import Named, Proposal
from kg.names import Name
from kg.schema import Schema
from kg.steering import Steering
from kg.vocabulary import derived, local_name
from ontokeel.review.bench import Bench
from ontokeel.review.spans import overlap, spans_of

_Record = dict[str, Any]


@dataclass(frozen=True)
class Lessons:
    text: str
    texts: int
    left_out: list[str]
    """What could not be put as labels, and why."""


def checked(labelled: Mapping[str, Any], schema: Schema) -> Annotation:
    """A line of labelled text that has only what the ontology allows."""
    with records.reading("The annotation", "it needs a text, and entities with their offsets."):
        text = parse_labelled(records.checked(dict(labelled)), schema, "The annotation")
    if not text.text.strip():
        raise OntokeelError("The annotation has no text.")
    for link in text.relations:
        head, tail = (text.entities[at].label for at in (link.head, link.tail))
        if link.head == link.tail or not schema.relations[link.label].allows(head, tail):
            raise OntokeelError(
                f"The ontology has no {link.label} from this {head} to this {tail}."
            )
    if text.role and text.role not in roles_of(schema):
        raise OntokeelError(f"{text.role}: the ontology has no such role for a sentence.")
    return _record(text) | {"domain": schema.ontology.iri}


def roles_of(schema: Schema) -> list[str]:
    own = list(Steering(schema).roles)
    return [*own, "Other"] if own else []


def lessons_of(
    bench: Bench,
    decisions: Sequence[Decision],
    annotations: Sequence[Annotation],
    domain: str | None,
    extracting: Mapping[str, Any],
) -> tuple[list[_Record], list[str]]:
    """A sentence that was annotated stands as that has it."""
    verdicts = [
        (bench.schema(bench.location_of(each)).ontology.iri, each)
        for decision in decisions
        if not decision.undone_at
        # What an edit rejects comes before what it accepts.
        for each in sorted(decision.verdicts(), key=lambda each: each.verdict != "rejected")
        if each.evidence.start is not None
    ]
    domains = {iri for iri, _ in verdicts} | {each["domain"] for each in annotations}
    if not domains:
        raise OntokeelError(
            "No sentence has been annotated or decided on, so none can be exported."
        )
    schema = bench.schema(domains.pop() if domain is None and len(domains) == 1 else domain)
    texts = {
        each["text"]: {name: value for name, value in each.items() if name != "domain"}
        for each in annotations
        if each["domain"] == schema.ontology.iri
    }
    by_text: dict[str, list[Proposal]] = {}
    for iri, each in verdicts:
        if iri == schema.ontology.iri and (text := unwrapped(each.evidence.quote)) not in texts:
            by_text.setdefault(text, []).append(
                bench.as_corrected(each) if each.verdict == "accepted" else each
            )
    left_out = []
    for guess in _guesses(best_extractor(schema, **extracting), list(by_text)) if by_text else ():
        if corrected := _corrected(guess, by_text[guess.text], schema):
            texts[guess.text] = _record(corrected)
        else:
            left_out.append(f"“{guess.text}”: what was decided cannot be put as spans of it.")
    if not texts:
        raise OntokeelError(" ".join(left_out) or "This domain has no reviewed sentence.")
    ids = (local_name(derived("text", text).value) for text in texts)
    return [{"id": id} | each for id, each in zip(ids, texts.values(), strict=True)], left_out


def _guesses(extractor: Extractor, texts: Sequence[str]) -> Iterator[Labelled]:
    """Without the links that would be quarantined as uncertain."""
    for text in extractor.label(texts):
        least = extractor.min_confidence(text.text)
        yield replace(text, relations=tuple(k for k in text.relations if k.confidence >= least))


def _corrected(text: Labelled, verdicts: Sequence[Proposal], schema: Schema) -> Labelled | None:
    relations = {relation.iri: name for name, relation in schema.relations.items()}
    roles = {iri: name for name, iri in Steering(schema).roles.items()}
    is_taught = False
    for each in verdicts:
        if label := relations.get(each.predicate):
            mend = _with if each.verdict == "accepted" else _without
            if (mended := mend(text, each, label, schema)) is None:
                return None
            text, is_taught = mended, True
        elif each.verdict == "accepted":
            ends = (end for end in (each.object, each.subject) if isinstance(end, Named))
            if role := next((roles[e.class_iri] for e in ends if e.class_iri in roles), None):
                text, is_taught = replace(text, role=role), True
    return text if is_taught else None


def _without(text: Labelled, verdict: Proposal, label: str, schema: Schema) -> Labelled | None:
    heads, tails = _places(text, verdict)
    ends = (verdict.subject, verdict.object)
    # A pronoun or a lead-in has given the name.
    if not all(own or isinstance(end, str) for own, end in zip((heads, tails), ends, strict=True)):
        return None
    pairs = set(product(heads, tails))
    pairs |= set(product(tails, heads)) if schema.relations[label].symmetric else set()
    spans = [(each.start, each.end) for each in text.entities]
    wrong = [
        k for k in text.relations if k.label == label and (spans[k.head], spans[k.tail]) in pairs
    ]
    # In "ELAC 1 and 2", one link stands for the facts of both units.
    if any(members(text, at)[1:] for link in wrong for at in (link.head, link.tail)):
        return None
    return replace(text, relations=tuple(k for k in text.relations if k not in wrong))


def _with(text: Labelled, verdict: Proposal, label: str, schema: Schema) -> Labelled | None:
    pairs = [pair for pair in product(*_places(text, verdict)) if not overlap(*pair)]
    if not pairs or not isinstance(subject := verdict.subject, Named):
        return None
    value = verdict.object if isinstance(verdict.object, Named) else subject
    one, other = min(pairs, key=lambda pair: abs(pair[0][0] - pair[1][0]))
    kind, other_kind = (schema.class_name(end.class_iri) for end in (subject, value))
    if kind is None or other_kind is None:
        return None
    head, tail = Mention(*one, kind), Mention(*other, other_kind)
    # A span that was mended keeps its other links.
    moved = [
        next((new for new in (head, tail) if overlap((m.start, m.end), (new.start, new.end))), m)
        for m in text.entities
    ]
    entities = sorted({*moved, head, tail})
    links = {(moved[k.head], moved[k.tail], k.label) for k in text.relations} | {
        (head, tail, label)
    }
    relations = (
        Link(entities.index(a), entities.index(b), name)
        for a, b, name in links
        if a != b and schema.relations[name].allows(a.label, b.label)
    )
    return replace(text, entities=tuple(entities), relations=tuple(sorted(relations)))


def _places(text: Labelled, verdict: Proposal) -> list[list[tuple[int, int]]]:
    """For each end, the extractor's mentions that stand for it, or else where its words are."""
    spans, places = [(each.start, each.end) for each in text.entities], []
    for end, other in [(verdict.subject, verdict.object), (verdict.object, verdict.subject)]:
        found = spans_of(text.text, end, other)
        name = Name.of(end.text) if isinstance(end, Named) and not end.key else None
        own = [
            span
            for at, span in enumerate(spans)
            if span in found or name in [Name.of(each) for each in members(text, at)]
        ]
        places.append(own or found[:50])
    return places


def _record(text: Labelled) -> _Record:
    """Without confidences, since it is now gold."""
    return {
        "text": text.text,
        "entities": [{"start": m.start, "end": m.end, "label": m.label} for m in text.entities],
        "relations": [{"head": k.head, "tail": k.tail, "label": k.label} for k in text.relations],
    } | ({"role": text.role} if text.role else {})
