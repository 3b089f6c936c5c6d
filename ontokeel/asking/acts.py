"""The acts of rules: who must, may or must not do what, and the questions about them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from rdflib import RDFS, URIRef

from extractors.labelled import FORBIDDEN, PERMITTED, REQUIRED
from kg.facts import Evidence, Fact
from kg.ontology import OK
from kg.schema import CLASSES, PROPERTIES
from kg.vocabulary import local_name
from ontokeel.asking.finder import Finder
from ontokeel.asking.intents import Intent
from ontokeel.asking.lookup import Lookup, passages
from ontokeel.asking.replies import Answer, Question, Reply, reply
from ontokeel.asking.thesaurus import Token

_MODAL_VERBS = {
    "en": {REQUIRED: "must", PERMITTED: "may", FORBIDDEN: "must not"},
    "zh": {REQUIRED: "应", PERMITTED: "可", FORBIDDEN: "不得"},
}
_VERB, _ACTOR, _SCENARIO, _QUOTE = "verb", "actor", "scenario", "quote"
_WEIGHTS = {_SCENARIO: 0.9, _QUOTE: 0.6}
_ADDRESSING = ("to", "向", "给", "与", "对")
_LEAST_SHARE = 0.74
_NEARLY = 0.06
_MOST_ACTS = 100


@dataclass(frozen=True)
class Act:
    iri: str
    verb: str
    modality: str
    position: int
    actors: list[str]
    relations: dict[str, list[str]]
    """By their local names, the labels that it leads to. Other acts are not among them."""
    evidence: list[Evidence]

    @property
    def place(self) -> tuple[str, int, int, int]:
        first = self.evidence[0]
        return first.document, first.page or 0, first.end or 0, self.position


class Acts:
    def __init__(self, lookup: Lookup) -> None:
        self._lookup, steering = lookup, lookup.steering
        classes = [
            str(c)
            for c in lookup.axioms.named(*CLASSES)
            if steering.property_for(str(c), OK.modality)
        ]
        self._relations = {
            local_name(each): str(each)
            for each in lookup.axioms.named(*PROPERTIES)
            for end in (RDFS.domain, RDFS.range)
            if each not in OK
            and lookup.axioms.bounds(str(each), end)
            and not lookup.axioms.is_symmetric(str(each))
            if any(steering.admits(str(each), end, kind) for kind in classes)
        }
        self._leading_to_acts = {
            iri
            for iri in self._relations.values()
            if any(steering.admits(iri, RDFS.range, c) for c in classes)
        }
        self._ordering = steering.marked(OK.orders)
        self._prohibiting = {
            steering.setting(iri, OK.ifForbidden) for iri in self._relations.values()
        }
        self.relations = set(self._relations.values())

    def among(self, facts: Iterable[Fact]) -> list[Act]:
        """Those that the facts are about, in the order in which they are to be done."""
        iris = {
            iri for fact in facts if fact.modality for iri in (fact.subject_iri, fact.object_iri)
        }
        return sorted(
            (self._all[iri] for iri in iris if iri in self._all), key=lambda act: act.place
        )

    def in_words(self, act: Act, language: str) -> str:
        joint = "、" if language == "zh" else ", "
        modal = _MODAL_VERBS[language].get(act.modality, act.modality)
        clause = " ".join(filter(None, [joint.join(act.actors), modal, act.verb]))
        label = self._lookup.axioms.label
        more = (
            f"{label(URIRef(self._relations[name]), language)}: {joint.join(labels)}"
            for name, labels in act.relations.items()
        )
        return f"{clause} ({'; '.join(more)})" if act.relations else clause

    def reply(self, question: Question) -> Reply:
        intents = _apart(each for each in question.intents if each.relation in self.relations)
        asked = next(
            (
                i
                for i in intents
                if i.relation not in self._leading_to_acts or i.cue.kind == "subject"
            ),
            None,
        )
        order = next((i for i in intents if i.relation in self._ordering), None)
        tokens = [
            t
            for t in question.tokens(without=(at for i in intents for at in i.places))
            if not t.is_idle
        ]
        field = None
        if asked:
            field = (
                _ACTOR if asked.relation in self._leading_to_acts else local_name(asked.relation)
            )
        doers = self._doers(question, tokens)
        # "Who does the operator notify?" has its actor, and asks for the addressee.
        field = None if doers and field == _ACTOR else field
        acts = [
            act
            for act in self._fitting(tokens, None if order else field)
            if all(
                act.iri in self._of(_ACTOR).holding(t) | self._of(_SCENARIO).holding(t)
                for t in doers
            )
        ]
        about = [act.verb for act in acts] or self._known(tokens)
        if order and any(
            not t.is_mark and act.iri in self._of(_VERB).holding(t) for act in acts for t in tokens
        ):
            acts = self._neighbours(acts, order, question, tokens)
        elif field and not order:
            acts = [
                act for act in acts if (act.actors if field == _ACTOR else field in act.relations)
            ]
        if any(each.relation in self._prohibiting for each in intents):
            acts = [act for act in acts if act.modality == FORBIDDEN]
        acts = acts[:_MOST_ACTS]
        query = self._lookup.select("facts-of-acts", acts=(act.iri for act in acts))[0]
        answers = [
            Answer(words, act.evidence, words, act.iri, position=number, modality=act.modality)
            for number, act in enumerate(acts, 1)
            if (words := self.in_words(act, question.language))
        ]
        return reply(question, answers, about, query if acts else None)

    def stems(self) -> Collection[str]:
        return self._of(_QUOTE).keys

    def _doers(self, question: Question, tokens: Sequence[Token]) -> list[Token]:
        """The tokens that name a party as the one who acts: before the verb, and not addressed."""
        doers: list[Token] = []
        for token in tokens:
            is_party = token.names_thing and token.is_in(self._party_keys)
            if not is_party and self._of(_VERB).holding(token) and token.names_thing:
                return [] if question.words[token.start].is_participle else doers
            if is_party and token.start and question.words[token.start - 1].text in _ADDRESSING:
                break
            doers += [token] if is_party else []
        return doers

    @cached_property
    def _party_keys(self) -> set[str]:
        """Those of whoever acts or is addressed."""
        steering, actors = self._lookup.steering, self._leading_to_acts - set(self._ordering)
        classes = {
            str(each) for iri in actors for each in self._lookup.axioms.bounds(iri, RDFS.domain)
        }
        fields = [
            name for name, iri in self._relations.items() if steering.range_of(iri) in classes
        ]
        names = {
            label
            for act in self._all.values()
            for f in fields
            for label in act.relations.get(f, ())
        }
        names.update(actor for act in self._all.values() for actor in act.actors)
        return {
            key
            for name in names
            for token in self._lookup.thesaurus.tokens(name)
            for key in token.keys
        }

    def _fitting(self, tokens: Sequence[Token], asked: str | None) -> list[Act]:
        """The acts that have the words: in their own relations, or at least in their passage."""
        scores: dict[str, list[float]] = defaultdict(lambda: [0.0] * len(tokens))
        for field, finder in self._finders.items():
            weight = 1.0 if field in (_VERB, _ACTOR) else _WEIGHTS.get(field, 0.9)
            for at, token in enumerate(tokens):
                for iri in finder.holding(token):
                    scores[iri][at] = max(
                        scores[iri][at], _WEIGHTS[_QUOTE] if field == asked else weight
                    )
        needed = [at for at, token in enumerate(tokens) if token.is_mark or token.names_thing]
        totals = {
            iri: sum(own) / len(tokens)
            for iri, own in scores.items()
            if all(own[at] for at in needed) and sum(map(bool, own)) >= _LEAST_SHARE * len(tokens)
        }
        best = max(totals.values(), default=0)
        return sorted(
            (self._all[i] for i, total in totals.items() if total > best - _NEARLY),
            key=lambda a: a.place,
        )

    def _neighbours(
        self, acts: Sequence[Act], order: Intent, question: Question, tokens: Sequence[Token]
    ) -> list[Act]:
        is_subject = order.has_as_subject(question.words, tokens[0].start, tokens[-1].end)
        name, iris = "objects" if is_subject else "subjects", (act.iri for act in acts)
        rows = self._lookup.select(name, entities=iris, relation=[order.relation])[1]
        return sorted(
            (self._all[iri] for iri in {row[1].value for row in rows}), key=lambda a: a.place
        )

    def _known(self, tokens: Sequence[Token]) -> list[str]:
        """The question's things, if the rules speak of each, though not together."""
        things = [token for token in tokens if token.names_thing or token.is_mark]
        is_known = things and all(
            self._of(_QUOTE).holding(token) for token in tokens if token in things
        )
        return [token.text for token in things if is_known]

    def _of(self, field: str) -> Finder[str]:
        return self._finders.get(field) or Finder()

    @cached_property
    def _all(self) -> dict[str, Act]:
        rows = self._lookup.select("acts")[1] if self.relations else []
        iris = {row[0].value for row in rows}
        acts = {}
        for node, verb, modality, position in rows:
            facts, relations = self._lookup.facts_about(node), defaultdict(list)
            linking = [
                f for f in facts if f.object_iri and not {f.subject_iri, f.object_iri} <= iris
            ]
            for fact in sorted(linking, key=lambda fact: (fact.predicate, fact.object)):
                if fact.subject_iri == node.value and fact.predicate in self._relations:
                    relations[fact.predicate].append(fact.object)
            actors = sorted(fact.subject for fact in linking if fact.object_iri == node.value)
            if facts:
                place = int(position.value) if position else 0
                acts[node.value] = Act(
                    node.value,
                    verb.value,
                    modality.value,
                    place,
                    actors,
                    dict(relations),
                    passages(facts),
                )
        return acts

    @cached_property
    def _finders(self) -> dict[str, Finder[str]]:
        finders: dict[str, Finder[str]] = defaultdict(Finder)
        keys = cache(self._lookup.thesaurus.keys)
        for act in self._all.values():
            first = act.evidence[0]
            fields = {
                _VERB: [act.verb],
                _ACTOR: act.actors,
                _SCENARIO: [first.scenario or "", first.article or ""],
                _QUOTE: [first.quote, first.section or "", first.scenario or ""],
            }
            for field, texts in (fields | act.relations).items():
                finders[field].add(act.iri, (key for text in texts for key in keys(text)))
        return dict(finders)


def _apart(intents: Iterable[Intent]) -> list[Intent]:
    """Without those whose words a longer one has taken."""
    kept: list[Intent] = []
    for intent in intents:
        if all(intent.places.isdisjoint(other.places) for other in kept):
            kept.append(intent)
    return kept
