"""Finding past cases by their problem, and answering from one case at a time."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pyoxigraph as ox
from rdflib import RDFS, URIRef

from kg import names
from kg.facts import Evidence
from kg.ontology import OK
from kg.schema import CLASSES, PROPERTIES
from kg.vocabulary import RDF, local_name
from ontokeel.asking.case_index import CaseIndex, Hit
from ontokeel.asking.lookup import Lookup, passages
from ontokeel.asking.replies import Answer, Question, Reply, reply

_MOST_CASES = 5
_MOST_LISTED = 50
_MOST_TRIED = 200
_ANY_FAULT = ("fault", "fail", "failed", "failure", "inop", "warning", "caution", "故障")
_NEARLY = 0.9
_ALIKE = 0.1


@dataclass(frozen=True)
class PastCase:
    case: str
    iri: str
    matched: str
    told: dict[str, list[Answer]]
    """Its causes, steps and so on, by the local names of the relations that lead to them."""


class Cases:
    def __init__(self, lookup: Lookup) -> None:
        self._lookup, steering = lookup, lookup.steering
        classes = [str(each) for each in lookup.axioms.named(*CLASSES) if each not in OK]
        members = [each for each in classes if steering.property_for(each, OK.inCase)]
        properties = [str(each) for each in lookup.axioms.named(*PROPERTIES) if each not in OK]

        def at_end(relation: str, end: URIRef) -> list[str]:
            is_bound = bool(lookup.axioms.bounds(relation, end))
            return [
                each for each in members if is_bound and lookup.axioms.admits(relation, end, each)
            ]

        self.answering = {each: found for each in properties if (found := at_end(each, RDFS.range))}
        """The relations that lead to members of cases, each with their classes."""
        self._across = across = steering.marked(OK.acrossCase)
        self._reporting = {each for relation in across for each in at_end(relation, RDFS.domain)}
        self.relations = {*self.answering, *steering.case_properties}

    def reply(self, question: Question, relation: str) -> Reply:
        steering = self._lookup.steering
        hits = self._index.find([token for token in question.tokens(relation) if not token.is_idle])
        if question.scope:
            hits = [hit for hit in hits if question.is_about(self._lookup.scope_of(hit.case.value))]
        is_ordered = any(
            steering.property_for(c, OK.position) for c in self.answering.get(relation, ())
        )
        most = 1 if is_ordered else _MOST_CASES if relation in self._across else _MOST_LISTED
        # A case that fits less well must not answer for one that fits and has no answer.
        best = [hit for hit in hits[:_MOST_TRIED] if hit.score > hits[0].score - _NEARLY]
        sizes = Counter(row[0] for row in self._select([hit.case for hit in best], relation)[1])
        chosen = [hit for hit in best if sizes[hit.case]]
        if is_ordered and chosen:
            # Of the cases that fit alike, the one that tells most.
            top = chosen[0].score
            chosen.sort(key=lambda hit: -sizes[hit.case] if hit.score > top - _ALIKE else 0)
        query, answers = self.answers(chosen[:most], relation, question.language)
        found = reply(question, answers, (hit.matched for hit in chosen[:most] or hits[:1]), query)
        others = [self._lookup.listing.label(hit.case) for hit in chosen[most:][:_MOST_LISTED]]
        return replace(found, other_cases=others)

    def like(self, alarm: str, scope: str = "") -> list[PastCase]:
        """The cases that report an alarm, or a problem of the unit that it names."""
        tokens = [token for token in self._lookup.thesaurus.tokens(alarm) if not token.is_idle]
        # An alarm may open with its system and close with a word like FAULT. A case may lack both.
        has_system = tokens[1:] and not tokens[0].is_mark and ("/" in tokens[0].text or tokens[3:])
        is_general = tokens[1:] and tokens[-1].text in _ANY_FAULT
        readings = (
            tokens[start:end]
            for start in range(1 + bool(has_system))
            for end in ([None, -1] if is_general else [None])
        )
        hits = next(filter(None, map(self._index.find, readings)), [])
        hits = [hit for hit in hits if not scope or self._lookup.scope_of(hit.case.value) == scope]
        told = [each for each in self._across if each in self.answering]
        return [
            PastCase(
                self._lookup.listing.label(hit.case),
                hit.case.value,
                hit.matched,
                {local_name(each): self.answers([hit], each, "en")[1] for each in told},
            )
            for hit in hits[:_MOST_CASES]
        ]

    def answers(
        self, hits: Sequence[Hit], relation: str, language: str
    ) -> tuple[str, list[Answer]]:
        """Case by case, and within one in order."""
        lookup, label = self._lookup, self._lookup.listing.label
        query, rows = self._select([hit.case for hit in hits], relation)
        verb, answers = lookup.axioms.label(URIRef(relation), language), []
        for hit in hits:
            own, scope = [], lookup.scope_of(hit.case.value)
            for case, member, *position in (row for row in map(tuple, rows) if row[0] == hit.case):
                if relation in self.answering:
                    facts = lookup.facts_about(member, RDF.object) or lookup.facts_about(member)
                else:
                    facts = lookup.facts_stating((case, ox.NamedNode(relation), member))
                place = int(position[0].value) if position and position[0] else None
                iri = member.value if isinstance(member, ox.NamedNode) else None
                statement = f"{hit.matched} — {verb}: {label(member)}"
                evidence = _naming_first(passages(facts), label(member))
                own.append(
                    Answer(label(member), evidence, statement, iri, label(case), place, scope=scope)
                )
            answers += sorted(
                own,
                key=lambda a: (a.position or 0, [(e.page, e.start or 0) for e in a.evidence[:1]]),
            )
        return query, answers

    def stems(self) -> Collection[str]:
        return self._index.stems

    def _select(self, cases: Sequence[ox.NamedNode], relation: str) -> tuple[str, list[Any]]:
        iris = [case.value for case in cases]
        if relation in self.answering:
            return self._lookup.select("members", cases=iris, classes=self.answering[relation])
        return self._lookup.select("objects", entities=iris, relation=[relation])

    @cached_property
    def _index(self) -> CaseIndex:
        return CaseIndex(self._lookup, self._reporting)


def _naming_first(evidence: list[Evidence], name: str) -> list[Evidence]:
    """A relation across a case has the sentences of both its ends. An answer shows its own."""
    return sorted(evidence, key=lambda each: names.key(name) not in names.key(each.quote))
