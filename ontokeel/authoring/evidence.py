"""What documents and the quarantine say that an ontology does not."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

import pyoxigraph as ox

from extractors.labelled import Extractor, Labelled
from extractors.mining import wordings
from extractors.mining.terms import MinedTerm
from extractors.rules.cues import essence
from kg import names
from kg.candidates import Candidate
from kg.draft import Draft, Snapshot
from kg.identity import Identities
from kg.listing import Listing
from kg.rulings import Rulings
from kg.schema import Schema
from kg.spelling import declared_in
from kg.vocabulary import OK, RDF, SH
from ontokeel.authoring.dictionary import Passages

_K = TypeVar("_K", bound=Hashable)
_LEAST_AGREEMENT = 0.6


class Tally(Generic[_K]):
    """How often each thing was seen, and a few of the passages that showed it."""

    def __init__(self) -> None:
        self.counts: Counter[_K] = Counter()
        self.quotes: dict[_K, list[str]] = defaultdict(list)

    def note(self, seen: _K, quote: str) -> None:
        self.counts[seen] += 1
        # Neither a heading nor a page-long sentence makes a good example.
        self.quotes[seen] = sorted(
            {*self.quotes[seen], quote}, key=lambda q: (abs(len(q) - 150), q)
        )[:2]


@dataclass
class Reading:
    """Classes and relations go by the names under which they are extracted."""

    classes: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """For the key of each name, the classes that its mentions were given."""
    names: Tally[tuple[str, str]] = field(default_factory=Tally)
    """Each general term with its class."""
    kinds: Tally[tuple[str, str]] = field(default_factory=Tally)
    """Each narrower term with its wider one."""
    cues: Tally[tuple[str, str, bool]] = field(default_factory=Tally)
    """Unlisted words that stated a known relation: the words, the relation, and if inversely."""
    links: Tally[str] = field(default_factory=Tally)
    """Verbs between mentions that no known relation joins."""
    ends: dict[str, Counter[tuple[str, str]]] = field(default_factory=lambda: defaultdict(Counter))
    with_mentions: int = 0
    with_relations: int = 0

    def class_of(self, term: str) -> str | None:
        votes = self.classes.get(names.key(term), Counter())
        best = min(votes, key=lambda name: (-votes[name], name), default=None)
        return best if best and votes[best] >= _LEAST_AGREEMENT * votes.total() else None


def read_with(
    extractor: Extractor, schema: Schema, passages: Passages, terms: Sequence[MinedTerm]
) -> Reading:
    reading = Reading()
    known = {essence(c) for r in schema.relations.values() for c in (*r.cues, *r.inverse_cues)}
    spans = _finder([*(term.term for term in terms), *(w for w, _ in schema.labelled_things())])
    for index, text in enumerate(extractor.label(passages.texts)):
        quote = passages.quote([index])
        reading.with_mentions += bool(text.entities)
        reading.with_relations += bool(text.relations)
        for at, mention in enumerate(text.entities):
            name = names.label(names.split_unit(text.words_of(at))[0])
            reading.classes[names.key(name)][mention.label] += 1
            reading.names.note((name, mention.label), quote)
        for narrower, wider in wordings.kinds(text.text, spans(text.text)):
            reading.kinds.note((names.label(narrower), names.label(wider)), quote)
        _note_cues(reading, text, known, quote)
    return reading


def _finder(terms: Sequence[str]) -> Callable[[str], list[tuple[int, int]]]:
    """Finds the longest of the terms at each place, in the singular or the plural."""
    longest_first = sorted(set(terms), key=lambda term: (-len(term), term))
    pattern = re.compile(
        rf"(?<![a-z])(?:{'|'.join(map(re.escape, longest_first))})(?:e?s)?(?![a-z])", re.I
    )
    return lambda text: [found.span() for found in pattern.finditer(text)]


def _note_cues(reading: Reading, text: Labelled, known: set[tuple[str, ...]], quote: str) -> None:
    related = {(link.head, link.tail): link.label for link in text.relations}
    for one, cue, other in wordings.cues(text):
        if essence(cue) in known:
            continue
        if relation := related.get((one, other)) or related.get((other, one)):
            reading.cues.note((cue, relation, (other, one) in related), quote)
        else:
            reading.links.note(cue, quote)
            reading.ends[cue][text.entities[one].label, text.entities[other].label] += 1


@dataclass
class Quarantine:
    """Terms go by their IRIs."""

    misfits: Tally[tuple[str, str, str]] = field(default_factory=Tally)
    """A head class, a declared property and a tail class that its domain or range rules out."""
    classes: Tally[str] = field(default_factory=Tally)
    properties: Tally[tuple[str, bool]] = field(default_factory=Tally)
    """Each undeclared one, and whether its values are literals."""
    ends: dict[str, Counter[tuple[str, str]]] = field(default_factory=lambda: defaultdict(Counter))


def read_quarantine(store: Snapshot, schema: Schema) -> Quarantine:
    draft, found, declared = Draft(store), Quarantine(), declared_in(schema.graph)
    listing = Listing(draft)
    of_classes = {str(SH.ClassConstraintComponent), str(SH.OrConstraintComponent)}
    nodes = sorted(draft.subjects(OK.status, OK.Quarantined), key=str)
    for fact in (fact for node in nodes if (fact := Candidate.at(draft, node)).results):
        (subject, predicate, value), quote = (
            fact.statement,
            str(listing.fact(fact.node).evidence[0]),
        )
        head, tail = (_class_of(end, draft, schema) for end in (subject, value))
        if predicate == RDF.type and isinstance(value, ox.NamedNode):
            if value.value not in declared:
                found.classes.note(value.value, quote)
        elif predicate.value not in declared:
            found.properties.note((predicate.value, isinstance(value, ox.Literal)), quote)
            found.ends[predicate.value][head, tail] += 1
        elif head and tail and any(each.constraint in of_classes for each in fact.results):
            found.misfits.note((head, predicate.value, tail), quote)
    return found


def _class_of(end: ox.NamedNode | ox.Literal, draft: Draft, schema: Schema) -> str:
    """A literal's datatype, or an entity's narrowest class. Empty where it has none."""
    if isinstance(end, ox.Literal):
        return end.datatype.value
    classes = [each.value for each in draft.objects(end, RDF.type)]
    classes = classes or Identities(draft, schema, Rulings()).classes(end)
    return schema.narrowest(classes) or ""
