"""One round of the cyclic method: propose what the documents call for, and say what is covered."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rdflib import OWL, RDF, RDFS, SKOS, Literal, URIRef

from extractors.mining.terms import MinedTerm, mine_terms
from extractors.mining.words import is_joining, words_of
from extractors.opening import best_extractor
from extractors.rules.phrases import Phrases
from kg import names
from kg.errors import OntokeelError
from kg.ontology import OK
from kg.places import Place, open_store
from kg.saving import write_new
from kg.schema import Schema
from kg.scripts import language_of
from ontokeel.authoring.dictionary import Passages, entry_of, term_iri
from ontokeel.authoring.evidence import Quarantine, Reading, Tally, read_quarantine, read_with
from ontokeel.authoring.turtle import Turtle
from ontokeel.inputs import Paths
from ontokeel.reports.verdict import Skipped

_LEAST_KIN = 4
"""How many names must share a head word for it to be proposed as a class."""
_LEAST_MENTIONED = 0.1
"""The share of a term's occurrences that must be mentions for their class to be its own."""
_MOST_OF_A_KIND = 25
_WORTH_A_ROUND = 0.05
_LEAST_COVERAGE = 0.25


@dataclass(frozen=True)
class Proposed:
    kind: str
    """`term`, `subclass`, `class`, `relation`, `cue` or `edit`."""
    label: str
    detail: str
    count: int
    quotes: Sequence[str]
    iri: URIRef
    said: Mapping[URIRef, Any]


@dataclass(frozen=True)
class Round:
    proposals: list[Proposed]
    coverage: dict[str, float]
    """Shares: of the mined terms' occurrences that have a class, now and with the proposals, and
    of the sentences that have a mention and a relation."""
    skipped: list[Skipped]

    @property
    def is_saturated(self) -> bool:
        """Whether another round is unlikely to repay its review."""
        now, then = self.coverage["terms"], self.coverage["terms_after"]
        return now >= _LEAST_COVERAGE and then - now < _WORTH_A_ROUND

    def to_json(self) -> dict[str, Any]:
        shown = ("kind", "label", "detail", "count", "quotes")
        return {
            "proposals": [{key: getattr(each, key) for key in shown} for each in self.proposals],
            "coverage": self.coverage,
            "saturated": self.is_saturated,
            "skipped": [vars(each) for each in self.skipped],
        }


def learn_ontology(
    paths: Paths,
    domain: str | Path,
    out: str | Path,
    *,
    store: Place | None = None,
    model: str | Path | None = None,
    text_column: str | Sequence[str] = (),
    top: int = 200,
    min_count: int = 2,
) -> Round:
    """Write proposals to `out`, a new Turtle file to prune and then import.

    The `top` mined terms are looked at. With a `store`, so is what its gate has quarantined.
    """
    if Path(out).exists():
        raise OntokeelError(f"{out}: it exists, and may hold your edits. Name a new file.")
    schema, passages, quarantine = (
        Schema.load(domain),
        Passages.read(paths, text_column),
        Quarantine(),
    )
    if store is not None:
        with open_store(store).snapshot() as snapshot:
            quarantine = read_quarantine(snapshot, schema)
    mined = mine_terms(passages.texts)[:top]
    reading = read_with(best_extractor(schema, model=model), schema, passages, mined)

    proposer = _Proposer(schema, reading, min_count)
    unknown = [term for term in mined if not proposer.knows(term.term)]
    terms = [proposer.term(term, passages) for term in unknown]
    proposals = [
        *terms,
        *proposer.subclasses(),
        *proposer.relations(),
        *proposer.lacking(quarantine),
    ]
    total = sum(term.count for term in mined) or 1
    open_now = sum(term.count for term in mined if not proposer.covers(term.term))
    open_then = open_now - sum(each.count for each in terms if each.said[OK.termClass])
    coverage = {
        "terms": 1 - open_now / total,
        "terms_after": 1 - open_then / total,
        "sentences_with_mentions": reading.with_mentions / len(passages.texts),
        "sentences_with_relations": reading.with_relations / len(passages.texts),
    }
    write_new(Path(out), _as_turtle(proposals, schema, Path(out).stem))
    return Round(proposals, {k: round(v, 3) for k, v in coverage.items()}, passages.skipped)


class _Proposer:
    def __init__(self, schema: Schema, reading: Reading, least: int) -> None:
        self._schema, self._reading, self._least = schema, reading, least
        self._space = schema.ontology.namespaces[0]
        self._phrases = Phrases(schema, guess=True)
        self._class_labels = {names.key(words): iri for words, iri in schema.labelled_things()}
        self._listed = {
            names.key(each) for t in schema.terms for each in (*t.spellings, *t.abbreviations)
        }

    def covers(self, term: str) -> bool:
        is_label = names.key(term) in self._class_labels
        return is_label or self._phrases.is_vague(term) or bool(self._phrases.class_of(term))

    def knows(self, term: str) -> bool:
        return self.covers(term) or names.key(term) in self._listed

    def term(self, term: MinedTerm, passages: Passages) -> Proposed:
        votes = self._reading.classes.get(names.key(term.term), Counter()).total()
        own = self._class_of(term.term) if votes >= _LEAST_MENTIONED * term.count else None
        wider = (w for (n, w), _ in self._reading.kinds.counts.most_common() if n == term.term)
        kind = own or next(filter(None, map(self._class_of, wider)), None)
        said = entry_of(term, passages) | {OK.termClass: kind}
        detail = self._schema.label(kind) if kind else "no class found"
        iri = term_iri(f"{self._space}term-", term.term)
        return Proposed(
            "term", term.term, detail, term.count, [passages.quote(term.sentences)], iri, said
        )

    def subclasses(self) -> Iterator[Proposed]:
        """A head word that many names share, or a term that the text calls others kinds of."""
        kin: dict[tuple[str, str], set[str]] = defaultdict(set)
        seen: Tally[tuple[str, str]] = Tally()
        for (name, label), count in self._reading.names.counts.items():
            head = words_of(name, language_of(name))[-1]
            head = names.label(head.lower() if name.isupper() else head)
            if head != name and head.isalpha() and not is_joining(head.lower()):
                kin[head, label].add(name)
                for _ in range(count):
                    seen.note((head, label), self._reading.names.quotes[name, label][0])
        named = {wider for _, wider in self._reading.kinds.counts}
        fresh = {
            (head, label): count
            for (head, label), count in seen.counts.items()
            if len(kin[head, label]) >= (2 if head in named else _LEAST_KIN)
            and count == max(seen.counts[head, each] for each in self._schema.classes)
            and not self._names_a_class(head)
        }
        for (head, label), count in Counter(fresh).most_common(_MOST_OF_A_KIND):
            parent, words = URIRef(self._schema.classes[label]), Literal(head, language_of(head))
            said = {
                RDF.type: OWL.Class,
                RDFS.subClassOf: parent,
                RDFS.label: words,
                OK.headWord: words if self._schema.head_words else None,
                RDFS.comment: Literal(f"Seen in: {', '.join(sorted(kin[head, label])[:8])}."),
            }
            detail, iri = self._schema.label(parent), self._iri(head.title())
            yield Proposed("subclass", head, detail, count, seen.quotes[head, label], iri, said)
        yield from self._stated_subclasses({head for head, _ in fresh})

    def relations(self) -> Iterator[Proposed]:
        reading, classes = self._reading, self._schema.classes
        stated: Counter[str] = Counter()
        for (cue, relation, is_inverse), count in self._frequent(reading.cues):
            if count > reading.links.counts[cue] and not stated[cue]:
                stated[cue] = count
                iri, quotes = (
                    self._schema.relations[relation].iri,
                    reading.cues.quotes[cue, relation, is_inverse],
                )
                words = (*map(Literal, self._default_cues(iri)), Literal(cue, language_of(cue)))
                said: dict[URIRef, Any] = (
                    {OK.inverseCue: words[-1]} if is_inverse else {OK.cue: words}
                )
                yield Proposed("cue", cue, relation, count, quotes, URIRef(iri), said)
        for cue, count in self._frequent(reading.links):
            if not stated[cue]:
                ends = Counter(
                    {(classes[a], classes[b]): n for (a, b), n in reading.ends[cue].items()}
                )
                first, *rest = cue.split()
                iri = self._iri(first + "".join(map(str.title, rest)))
                said = {
                    RDF.type: OWL.ObjectProperty,
                    RDFS.label: Literal(cue, language_of(cue)),
                    OK.extract: Literal(True),
                }
                yield self._property(cue, iri, said, ends, count, reading.links.quotes[cue])

    def lacking(self, quarantine: Quarantine) -> Iterator[Proposed]:
        """One fact is enough here, as somebody has stated it outright."""
        label = self._schema.label
        for kind, count in quarantine.classes.counts.most_common():
            said = {RDF.type: OWL.Class, RDFS.label: Literal(label(iri := URIRef(kind)))}
            yield Proposed(
                "class", label(iri), "undeclared", count, quarantine.classes.quotes[kind], iri, said
            )
        for (name, is_attribute), count in quarantine.properties.counts.most_common():
            iri, quotes = URIRef(name), quarantine.properties.quotes[name, is_attribute]
            declared = OWL.DatatypeProperty if is_attribute else OWL.ObjectProperty
            said = {RDF.type: declared, RDFS.label: Literal(label(iri))}
            yield self._property(label(iri), iri, said, quarantine.ends[name], count, quotes)
        for misfit, count in quarantine.misfits.counts.most_common():
            head, relation, tail = (label(URIRef(each)) for each in misfit)
            words = f"Widen '{relation}' so that it can lead from '{head}' to '{tail}'."
            iri = term_iri(f"{self._space}proposal-", f"{head} {relation} {tail}")
            said = {RDF.type: OK.Proposal, RDFS.label: Literal(words, "en")}
            yield Proposed(
                "edit", relation, words, count, quarantine.misfits.quotes[misfit], iri, said
            )

    def _stated_subclasses(self, proposed: set[str]) -> Iterator[Proposed]:
        for (narrower, wider), count in self._reading.kinds.counts.most_common(_MOST_OF_A_KIND):
            parent = self._class_labels.get(names.key(wider))
            if parent and narrower not in proposed and not self._names_a_class(narrower):
                words = Literal(narrower, language_of(narrower))
                said = {RDF.type: OWL.Class, RDFS.subClassOf: URIRef(parent), RDFS.label: words}
                quotes, iri = (
                    self._reading.kinds.quotes[narrower, wider],
                    self._iri(narrower.title()),
                )
                yield Proposed("subclass", narrower, wider, count, quotes, iri, said)

    def _property(
        self,
        label: str,
        iri: URIRef,
        said: Mapping[URIRef, Any],
        ends: Counter[tuple[str, str]],
        count: int,
        quotes: Sequence[str],
    ) -> Proposed:
        heads, tails = (sorted({URIRef(pair[end]) for pair in ends if pair[end]}) for end in (0, 1))
        detail = " → ".join(
            ", ".join(map(self._schema.label, each)) or "?" for each in (heads, tails)
        )
        bounds = {RDFS.domain: _union(heads), RDFS.range: _union(tails)}
        return Proposed("relation", label, detail, count, quotes, iri, {**said, **bounds})

    def _frequent(self, tally: Tally[Any]) -> list[tuple[Any, int]]:
        return [
            (key, n) for key, n in tally.counts.most_common(_MOST_OF_A_KIND) if n >= self._least
        ]

    def _default_cues(self, iri: str) -> tuple[str, ...]:
        """A relation's label is its cue only while it has no other, so that must be said too."""
        return () if self._schema.texts(URIRef(iri), OK.cue) else self._schema.wordings(URIRef(iri))

    def _class_of(self, term: str) -> URIRef | None:
        label = self._reading.class_of(term) or self._phrases.class_of(term)
        return URIRef(self._schema.narrow(self._schema.classes[label], term)) if label else None

    def _names_a_class(self, words: str) -> bool:
        is_head_word = tuple(names.words(words)) in self._schema.head_words
        return (
            is_head_word or names.key(words) in self._class_labels or self._phrases.is_vague(words)
        )

    def _iri(self, name: str) -> URIRef:
        iri = term_iri(self._space, name.replace(" ", ""))
        return self._iri(f"{name}2") if (iri, None, None) in self._schema.graph else iri


def _union(classes: Sequence[URIRef]) -> Any:
    if len(classes) > 1:
        return {RDF.type: OWL.Class, OWL.unionOf: list(classes)}
    return next(iter(classes), None)


def _as_turtle(proposals: Iterable[Proposed], schema: Schema, name: str) -> str:
    turtle = Turtle(schema.ontology.prefixes)
    turtle.comment(
        [
            "Proposals, each with its count and quotes. Delete the wrong ones, give a class to the",
            "terms that lack one, and add this file to your ontology's owl:imports.",
        ]
    )
    turtle.add(term_iri(f"{schema.ontology.iri.rstrip('#/')}/", name), {RDF.type: OWL.Ontology})
    marks = False
    for each in proposals:
        support = {
            OK.occurrences: Literal(each.count),
            SKOS.example: tuple(map(Literal, each.quotes)),
        }
        if each.kind == "cue":
            turtle.comment([f"Seen {each.count} times, as in {each.quotes[0]}"])
        turtle.add(each.iri, {**each.said, **({} if each.kind == "cue" else support)})
        marks |= OK.extract in each.said
    relations = [URIRef(each.iri) for each in schema.relations.values()]
    if marks and not any((each, OK.extract, None) in schema.graph for each in relations):
        turtle.comment(["Once any relation is marked, only the marked ones are extracted."])
        for relation in relations:
            turtle.add(relation, {OK.extract: Literal(True)})
    return str(turtle)
