"""Looking up the facts of a scenario, a chapter or an article."""

from collections import defaultdict
from dataclasses import dataclass

import pyoxigraph as ox

from kg import names
from kg.facts import Fact
from ontokeel.asking.acts import Act, Acts
from ontokeel.asking.lookup import Lookup
from ontokeel.asking.replies import Question
from ontokeel.asking.thesaurus import denies, keys_of

_LEAST_SHARE = 0.74
_NEARLY = 0.3


@dataclass(frozen=True)
class Scenario:
    names: list[str]
    """Those that were found, the closest first. None, if nothing is close."""
    facts: list[Fact]
    """In the order of their passages and acts."""
    acts: list[Act]


class Scenarios:
    def __init__(self, lookup: Lookup, acts: Acts) -> None:
        self._lookup, self._acts = lookup, acts
        self._facts: dict[str, set[ox.NamedNode]] = defaultdict(set)
        self._scenarios = set()
        for name, kind, fact in lookup.select("scenarios")[1]:
            self._facts[name.value].add(fact)
            self._scenarios |= {name.value} if kind.value == "scenario" else set()
        self._tokens = {name: lookup.thesaurus.tokens(name) for name in self._facts}

    def counts(self) -> dict[str, int]:
        """How many facts each scenario has."""
        return {name: len(self._facts[name]) for name in sorted(self._scenarios)}

    def closest(self, question: Question) -> Scenario:
        found = self._names_like(question)
        facts = [
            self._lookup.listing.fact(node)
            for node in set().union(*(self._facts[n] for n in found))
        ]
        acts = self._acts.among(facts)
        positions = {act.iri: act.position for act in acts}

        def order(fact: Fact) -> tuple[object, ...]:
            own = min(
                (e for e in fact.evidence if {e.scenario, e.section, e.article} & set(found)),
                key=lambda e: (e.document, e.page or 0, e.end or 0),
            )
            position = positions.get(fact.subject_iri) or positions.get(fact.object_iri or "", 0)
            return (
                own.document,
                own.page or 0,
                own.end or 0,
                position,
                fact.subject_iri in positions,
                str(fact),
                fact.id,
            )

        return Scenario(found, sorted(facts, key=order), acts)

    def _names_like(self, question: Question) -> list[str]:
        """A name must have each thing and number that is asked for, and few other words."""
        wanted = [
            t for t in question.tokens(*self._acts.relations) if not t.is_idle
        ] or question.tokens()
        wanted_keys, scores = keys_of(wanted), {}
        for name, tokens in self._tokens.items():
            keys, own = keys_of(tokens), [token for token in tokens if not token.is_idle] or tokens
            missed = [token for token in wanted if not token.is_in(keys)]
            if names.key(name) == names.key(question.text):
                scores[name] = 3.0
            elif (
                wanted
                and len(missed) <= (1 - _LEAST_SHARE) * len(wanted)
                and not any(t.is_mark or t.names_thing for t in missed)
                and not denies(tokens, wanted)
            ):
                shared = sum(token.is_in(wanted_keys) for token in own) / len(own)
                scores[name] = 2 * (1 - len(missed) / len(wanted)) + shared
        best = max(scores.values(), default=0)
        return sorted(
            (n for n in scores if scores[n] >= best - _NEARLY), key=lambda n: (-scores[n], n)
        )
