"""Questions about a named entity: "What drives the rudder?"."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

import pyoxigraph as ox
from rdflib import URIRef

from kg.vocabulary import RDF
from ontokeel.asking.entities import Entities, Named
from ontokeel.asking.intents import Intent
from ontokeel.asking.lookup import Lookup, passages
from ontokeel.asking.replies import Answer, Question, Reply, nearest, reply
from ontokeel.asking.thesaurus import Token, keys_of, runs_into
from ontokeel.asking.words import NOT

_MOST_READ = 20
_ANY_KIND = frozenset("equipment part parts system systems item items function functions".split())
"""Labels of classes that people also use for anything."""


class RelationQuestions:
    def __init__(self, lookup: Lookup, entities: Entities) -> None:
        self._lookup, self._entities = lookup, entities

    def reply(self, question: Question, intent: Intent) -> Reply:
        """Every word must be accounted for, or the answer might be to another question."""
        tokens = question.tokens(without=intent.places)
        kind = _kind_asked_for(tokens)
        named = list(self._named([token for token in tokens if token not in kind]))
        if not named and kind:
            named, kind = list(self._named(tokens)), []
        cued = {
            at
            for each in question.intents
            if each.relation == intent.relation
            for at in each.places
        }
        rest = [
            t
            for t in tokens
            if not (t in kind or t.is_idle or cued.issuperset(range(t.start, t.end)))
        ]
        replies = [self._about(question, intent, each, named, kind, rest) for each in named]
        return nearest([*replies, reply(question, [], [])])

    def _about(
        self,
        question: Question,
        intent: Intent,
        own: Named,
        named: Sequence[Named],
        kind: Sequence[Token],
        rest: Sequence[Token],
    ) -> Reply:
        """The other things that are named must be the answer, or stand in its passage."""
        first, last, others = own.tokens[0], own.tokens[-1], [n for n in named if n is not own]
        rest = [token for token in rest if not any(token in each.tokens for each in named)]
        # Else the question is about something longer, such as the rudder pedal for the rudder.
        beside = [*rest, *(token for each in others for token in each.tokens)]
        if any(t.is_mark for t in rest) or any(
            runs_into(t, first) or runs_into(last, t) for t in beside
        ):
            return reply(question, [], [])
        about = [entity.label for entity in own.entities]
        if any(word.stem == NOT for word in question.words):
            return reply(question, [], about)

        is_subject = intent.has_as_subject(question.words, first.start, last.end)
        query, answers = self._answers(question, intent.relation, own, is_subject)
        is_open = any(token.is_asking for token in question.tokens())
        for other in others:
            answers = [
                a
                for a in answers
                if a.iri in other.iris or (is_open and self._has(a, other.tokens))
            ]
        answers = [each for each in answers if self._has(each, rest)]
        return reply(question, self._of_kind(answers, kind), about, query)

    def _named(self, tokens: Sequence[Token]) -> Iterator[Named]:
        if any(not token.is_idle for token in tokens):
            # A name can hold a preposition, as "angle of attack sensor" does.
            whole = self._entities.named([token for token in tokens if not token.is_idle])
            if whole and all(a.end + 1 >= b.start for a, b in pairwise(whole.tokens)):
                yield whole
                return
        for phrase in _phrases(tokens):
            core = [token for token in phrase if not token.is_idle]
            whole = self._entities.named(phrase) or self._entities.named(core, loosely=True)
            yield from [whole] if whole and core else self._entities.among(phrase)

    def _answers(
        self, question: Question, relation: str, named: Named, is_subject: bool
    ) -> tuple[str, list[Answer]]:
        lookup, label = self._lookup, self._lookup.listing.label
        name = "objects" if is_subject else "subjects"
        query, rows = lookup.select(name, entities=named.iris, relation=[relation])
        own = {entity.iri for entity in named.entities}
        verb = lookup.axioms.label(URIRef(relation), question.language)
        is_long_form = is_subject and lookup.axioms.is_short_form(relation)
        answers: dict[object, Answer] = {}
        for entity, other in sorted(
            rows, key=lambda row: (row[0].value not in own, label(row[1]), str(row[0]))
        ):
            if not question.is_about(scope := lookup.scope_of(entity.value)):
                continue
            subject, value = (entity, other) if is_subject else (other, entity)
            evidence = passages(lookup.facts_stating((subject, ox.NamedNode(relation), value)))
            # Whoever gives the short form asks for the long one.
            if is_long_form and other.value.casefold() in question.text.casefold():
                other = entity
            if known := answers.get(other):
                known.evidence.extend(each for each in evidence if each not in known.evidence)
            elif evidence:
                iri = other.value if isinstance(other, ox.NamedNode) else None
                text = label(other) if is_long_form else self._with_short_form(other)
                statement = f"{label(subject)} {verb} {label(value)}"
                answers[other] = Answer(
                    text, evidence, statement, iri, modality=evidence[0].modality, scope=scope
                )
        return query, list(answers.values())

    def _with_short_form(self, term: ox.NamedNode | ox.Literal) -> str:
        """People know an elevator aileron computer as an ELAC."""
        label, entity = self._lookup.listing.label(term), self._entities.all.get(term.value)
        short = [n for n in entity.names if n.isupper() and n not in label] if entity else []
        return f"{label} ({short[0]})" if short else label

    def _has(self, answer: Answer, tokens: Sequence[Token]) -> bool:
        """Whether one of its passages has such words as "in flight"."""
        texts = (f"{each.quote} {each.scenario or ''}" for each in answer.evidence[:_MOST_READ])
        found = map(self._lookup.thesaurus.keys, texts)
        return not tokens or any(all(token.is_in(keys) for token in tokens) for keys in found)

    def _of_kind(self, answers: list[Answer], kind: Sequence[Token]) -> list[Answer]:
        """ "Which computers" asks for computers. "Which units" and "which things" ask for any."""
        axioms, thesaurus = self._lookup.axioms, self._lookup.thesaurus
        wanted = [token for token in kind if not token.is_idle]

        def fits(answer: Answer) -> bool:
            kinds = (
                self._lookup.draft.objects(ox.NamedNode(answer.iri), RDF.type) if answer.iri else []
            )
            names = (name for each in kinds for name in axioms.wordings(URIRef(each.value)))
            keys = thesaurus.keys(" ; ".join([answer.text, *names]))
            return all(token.is_in(keys) for token in wanted)

        if fitting := [each for each in answers if wanted and fits(each)]:
            return fitting
        is_general = all(token.text in _ANY_KIND for token in wanted)
        is_specific = not is_general and (self._entities.named(wanted) or self._is_class(wanted))
        return [] if is_specific else answers

    def _is_class(self, tokens: Sequence[Token]) -> bool:
        axioms, keys = self._lookup.axioms, keys_of(tokens)
        labels = (self._lookup.thesaurus.tokens(words) for words, _ in axioms.labelled_things())
        return any(len(own) == len(tokens) and all(t.is_in(keys) for t in own) for own in labels)


def _kind_asked_for(tokens: Sequence[Token]) -> list[Token]:
    """The words right after "which"."""
    for at, token in enumerate(tokens):
        if token.is_asking:
            return list(takewhile(lambda each: not each.opens_phrase, tokens[at + 1 :]))
    return []


def _phrases(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    phrase: list[Token] = []
    for token in (token for token in tokens if not token.is_asking):
        if phrase and not runs_into(phrase[-1], token):
            yield phrase
            phrase = []
        phrase.append(token)
    if phrase:
        yield phrase
