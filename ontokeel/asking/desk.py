"""The one place where a question is put. It keeps its indexes for as long as the store stands."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from kg.errors import OntokeelError
from kg.scripts import language_of
from ontokeel.alarms import AlarmReader
from ontokeel.asking.acts import Acts
from ontokeel.asking.cases import Cases
from ontokeel.asking.entities import Entities
from ontokeel.asking.finder import Speller
from ontokeel.asking.intents import Intents
from ontokeel.asking.lookup import Lookup
from ontokeel.asking.narrowing import without_exception, without_scope
from ontokeel.asking.paraphrases import Paraphrase, Paraphrases
from ontokeel.asking.relations import RelationQuestions
from ontokeel.asking.replies import Question, Reply, nearest, reply
from ontokeel.asking.scenarios import Scenarios
from ontokeel.asking.words import NOT, supposing, words_in

_LONGEST = 500


class Desk:
    def __init__(self, lookup: Lookup) -> None:
        self.lookup, self.acts, self.cases = lookup, Acts(lookup), Cases(lookup)
        self._intents, self._paraphrases = Intents(lookup.axioms), Paraphrases(lookup.axioms)
        self.alarm_readers: dict[str | None, AlarmReader] = {}
        """By scope."""

    @cached_property
    def entities(self) -> Entities:
        return Entities(self.lookup)

    @cached_property
    def scenarios(self) -> Scenarios:
        return Scenarios(self.lookup, self.acts)

    def understood(self, text: str) -> Question:
        _check(text)
        thesaurus = self.lookup.thesaurus
        words = [
            word
            if thesaurus.knows(word.stem)
            else replace(word, stem=self._speller.mended(word.stem, word.text))
            for word in thesaurus.with_negation_in_place(words_in(text))
        ]
        # The "control" of "flight control system" asks for nothing.
        things = [set(range(t.start, t.end)) for t in thesaurus.read(words) if t.names_thing]
        supposed = set(supposing(words))
        # Nor does the negation of a condition or a name ask for bans.
        inside = supposed | {at for at, word in enumerate(words) if word.text == "非"}
        intents = [
            i
            for i in self._intents.in_question(words)
            if not any(i.places < each for each in things)
            and not (i.places <= inside and i.cue.pieces == ((NOT,),))
        ]
        condition = thesaurus.read(words, set(range(len(words))) - supposed)
        return Question(text, language_of(text), words, intents, thesaurus, condition)

    def ask(self, text: str, scope: str | None = None) -> Reply:
        _check(text)
        text, named_scope = without_scope(text, self.lookup.scopes)
        text, excepted = without_exception(text, self._named_by)
        scope = scope and self.lookup.known_scope(scope)
        if scope and named_scope and scope != named_scope:
            raise OntokeelError(f"The question is about {named_scope}, and --scope is {scope}.")
        scope = scope or named_scope
        found = nearest(self._readings(replace(self.understood(text), scope=scope)))
        others = [answer for answer in found.answers if answer.iri not in excepted]
        is_emptied = found.answers and not others
        return replace(
            found, answers=others, outcome="no-relation" if is_emptied else found.outcome
        )

    def _named_by(self, words: str) -> set[str]:
        tokens = self.lookup.thesaurus.tokens(words)
        named = self.entities.named(tokens) if tokens else None
        if named is None:
            return set()
        own = {entity.iri for entity in named.entities}
        return own | {unit.iri for unit in named.kin if unit.general in own}

    def _readings(self, question: Question) -> Iterator[Reply]:
        paraphrase = None if self._is_plain(question) else self._paraphrases.of(question.text)
        if paraphrase and paraphrase.is_sure:
            yield from self._by_paraphrase(question, paraphrase)
        yield from self._by_intents(question)
        if self.acts.relations:
            yield self.acts.reply(question)
        yield reply(question, [], self._named_without_relation(question))
        if paraphrase and not paraphrase.is_sure:
            yield from self._by_paraphrase(question, paraphrase)

    def _is_plain(self, question: Question) -> bool:
        """Whether it is one listed wording and names, and so needs no model."""
        intents = [each for each in question.intents if not each.cue.is_bare]
        if not intents:
            return False
        first, *others = intents
        # The model would take the verb of a relation that it does not know for a near one.
        if first.is_verb and not self._paraphrases.knows(first.relation):
            return True
        rest = (t for t in question.tokens(without=first.places) if not (t.is_asking or t.is_mark))
        return (
            len(first.cue.pieces) == 1
            and all(each.relation == first.relation for each in others)
            and all(not t.is_idle and (t.names_thing or t.is_in(self._stems)) for t in rest)
        )

    def _by_paraphrase(self, asked: Question, paraphrase: Paraphrase) -> Iterator[Reply]:
        words = self.understood(paraphrase.content).words
        question = replace(asked, words=words, intents=paraphrase.intents)
        yield from self._by_intents(question)
        if any(each.relation in self.acts.relations for each in question.intents):
            yield self.acts.reply(question)

    def _by_intents(self, question: Question) -> Iterator[Reply]:
        about_entities = RelationQuestions(self.lookup, self.entities)
        tried = set()
        for intent in question.intents:
            relation = intent.relation
            if relation not in self.acts.relations:
                yield about_entities.reply(question, intent)
            if relation in self.cases.relations and relation not in tried:
                tried.add(relation)
                yield self.cases.reply(question, relation)

    def _named_without_relation(self, question: Question) -> list[str]:
        """What a question names whose verb is none of the ontologies': "What does it monitor?"."""
        stems = [word.stem for word in question.words]
        is_auxiliary = stems.count("do") == 1 and stems[-1] != "do"
        for intent in question.intents:
            if not (intent.cue.is_bare or (is_auxiliary and intent.cue.pieces[-1] == ("do",))):
                return []
        tokens = question.tokens()
        named = list(self.entities.among(tokens))
        rest = [t for t in tokens if not t.is_idle and not any(t in each.tokens for each in named)]
        if any(t.is_mark or t.names_thing for t in rest):
            return []
        return [entity.label for each in named for entity in each.entities]

    @cached_property
    def _stems(self) -> set[str]:
        """Those of all that the graph has."""
        return {*self.entities.stems(), *self.cases.stems(), *self.acts.stems()}

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self._intents.stems() | self._stems)


def _check(text: str) -> None:
    if not any(map(str.isalnum, text)) or len(text) > _LONGEST:
        raise OntokeelError(f"Give one question or name, of up to {_LONGEST} characters.")
