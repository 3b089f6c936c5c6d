"""The acts of rules: who must, may or must not do what, and the questions about them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from rdflib import RDFS, URIRef

from extractors.labelled import FORBIDDEN, PERMITTED, REQUIRED
from kg.facts import Evidence, Fact
from kg.ontology import OK
from kg.schema import PROPERTIES
from kg.vocabulary import local_name
from ontokeel.asking.finder import Finder
from ontokeel.asking.intents import Intent
from ontokeel.asking.lookup import Lookup, passages
from ontokeel.asking.replies import Answer, Question, Reply, reply
from ontokeel.asking.thesaurus import Token, essential

_MODAL_VERBS = {
    "en": {REQUIRED: "must", PERMITTED: "may", FORBIDDEN: "must not"},
    "zh": {REQUIRED: "应", PERMITTED: "可", FORBIDDEN: "不得"},
}
_VERB, _ACTOR, _SCENARIO, _QUOTE = "verb", "actor", "scenario", "quote"
_WEIGHTS = {_VERB: 1.0, _ACTOR: 1.0, _QUOTE: 0.6}
_OTHER_WEIGHT = 0.9
_FRONTING = ("由", "被")
_ADDRESSING = ("to", "向", "给", "与", "对")
_NEARLY = 0.15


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
        classes = list(steering.acts)
        self._relations = {
            local_name(each): str(each)
            for each in lookup.axioms.named(*PROPERTIES)
            for end in (RDFS.domain, RDFS.range)
            if each not in OK
            and lookup.axioms.bounds(str(each), end)
            and not lookup.axioms.is_symmetric(str(each))
            if any(lookup.axioms.admits(str(each), end, kind) for kind in classes)
        }
        self._leading_to_acts = {
            iri
            for iri in self._relations.values()
            if any(lookup.axioms.admits(iri, RDFS.range, c) for c in classes)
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
        return self._in_order(filter(None, iris))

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
        cued = [at for each in intents for at in each.places]
        # "Issue" or "maintenance" may be mere wording, and may be the very thing.
        tokens = [t for t in question.tokens(without=cued) if t.names_thing or not t.is_idle]
        order = next((each for each in intents if each.relation in self._ordering), None)
        acts = self._beside(order, question, tokens) if order else None
        if acts is None:
            acts = self._asked_for(question, intents, tokens)
        if any(each.relation in self._prohibiting for each in intents):
            acts = acts if tokens else self._in_order(self._all)
            acts = [act for act in acts if act.modality == FORBIDDEN]
        acts = [act for act in acts if question.is_about(self._lookup.scope_of(act.iri))]
        query = self._lookup.select("facts-of-acts", acts=(act.iri for act in acts))[0]
        scope_of = self._lookup.scope_of
        answers = [
            Answer(
                words, act.evidence, words, act.iri, None, number, act.modality, scope_of(act.iri)
            )
            for number, act in enumerate(acts, 1)
            if (words := self.in_words(act, question.language))
        ]
        return reply(
            question,
            answers,
            self._known(tokens) or [a.verb for a in acts],
            query if acts else None,
        )

    def _asked_for(
        self, question: Question, intents: Sequence[Intent], tokens: Sequence[Token]
    ) -> list[Act]:
        doers, fields = self._doers(question, tokens), []
        for intent in intents:
            if intent.relation not in self._leading_to_acts:
                fields.append(local_name(intent.relation))
            # "Who does the operator notify?" has its actor, and asks for the addressee.
            elif intent.cue.kind == "subject" and not doers:
                fields.append(_ACTOR)
        done = [self._of(_ACTOR).holding(t) | self._of(_SCENARIO).holding(t) for t in doers]
        return [
            act
            for act in self._fitting(tokens, fields, self._under_other(question.condition))
            if all(act.iri in each for each in done)
            and all(act.actors if field == _ACTOR else field in act.relations for field in fields)
        ]

    def _beside(
        self, order: Intent, question: Question, tokens: Sequence[Token]
    ) -> list[Act] | None:
        """The acts before or after the one that is named. None if none is: "after a trip"."""
        is_first = question.language == "zh"
        named = [t for t in tokens if all((t.start < at) == is_first for at in order.places)]
        acts = [act.iri for act in self._fitting(named)]
        query = "subjects" if order.cue.kind in ("forward", "subject") else "objects"
        rows = self._lookup.select(query, entities=acts, relation=[order.relation])[1]
        has_verb = any(not self._of(_VERB).holding(token).isdisjoint(acts) for token in named)
        found = {row[1].value for row in rows} - (set() if has_verb else set(acts))
        return self._in_order(found) if found or has_verb else None

    def _in_order(self, iris: Iterable[str]) -> list[Act]:
        return sorted(
            (self._all[iri] for iri in iris if iri in self._all), key=lambda act: act.place
        )

    def stems(self) -> Collection[str]:
        return self._of(_QUOTE).keys

    def _doers(self, question: Question, tokens: Sequence[Token]) -> list[Token]:
        """The tokens that name a party as the one who acts: before the verb, and not addressed."""
        doers: list[Token] = []
        for token in tokens:
            is_party = token.names_thing and not token.is_idle and token.is_in(self._party_keys)
            if not is_party and token.names_thing and self._of(_VERB).holding(token):
                return [] if question.words[token.start].is_participle else doers
            if is_party and token.start and question.words[token.start - 1].text in _ADDRESSING:
                break
            is_fronted = any(word.text in _FRONTING for word in question.words[token.end :][:1])
            doers += [token] if is_party and not is_fronted else []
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

    def _fitting(
        self, tokens: Sequence[Token], asked: Collection[str] = (), ruled_out: Collection[str] = ()
    ) -> list[Act]:
        """Those that have the words best: in their own relations, or else in their passage."""
        weights: dict[str, dict[Token, float]] = defaultdict(dict)
        for field, finder in self._finders.items():
            weight = _WEIGHTS[_QUOTE] if field in asked else _WEIGHTS.get(field, _OTHER_WEIGHT)
            for token in tokens:
                for iri in finder.holding(token):
                    weights[iri][token] = max(weights[iri].get(token, 0), weight)
        needed = essential(tokens)
        totals = {
            iri: sum(own.values())
            for iri, own in weights.items()
            if all(t in own for t in needed) and iri not in ruled_out
        }
        best = max(totals.values(), default=0)
        return self._in_order(iri for iri, total in totals.items() if total > best - _NEARLY)

    def _under_other(self, condition: Sequence[Token]) -> set[str]:
        """The acts that stand under a condition, and not under this one."""
        things = (token for token in condition if token.names_thing or token.is_mark)
        needed = [token for token in things if not token.is_in(self._party_keys)]
        return self._conditional - self._of(_SCENARIO).holding_all(needed) if needed else set()

    @cached_property
    def _conditional(self) -> set[str]:
        firsts = {iri: act.evidence[0] for iri, act in self._all.items()}
        return {iri for iri, each in firsts.items() if each.scenario not in (None, each.section)}

    def _known(self, tokens: Sequence[Token]) -> list[str]:
        """The question's things, if the rules speak of each, though not together."""
        things = [t for t in essential(tokens) if t.names_thing or t.is_mark]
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
