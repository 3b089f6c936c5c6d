"""Mentions by the ontology's dictionary and head words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile

from extractors.labelled import Mention
from extractors.mining.words import chinese_tags, words_of
from extractors.rules.english import FUNCTION_WORDS, TOKEN, is_adverb
from kg import names
from kg.ontology import OK
from kg.schema import Schema
from kg.scripts import HAN, has_han
from kg.steering import Steering

_LONGEST_TERM = 14
_MODIFIERS = 3
_UNIT_MARK = re.compile(r"\d{1,3}[A-Z]?|[A-D]")

_JOINT = re.compile(r" (?:and|or) (?:the )?", re.I)

_Tokens = Sequence[re.Match[str]]


class Phrases:
    def __init__(self, schema: Schema, guess: bool = False) -> None:
        """With `guess`, an ontology that gives no head words has its labels taken for them."""
        self._schema, self._guess = schema, guess
        steering = Steering(schema)
        self._apart = {
            name
            for name, iri in schema.classes.items()
            if steering.setting(iri, OK.localTo) or steering.setting(iri, OK.namedAfter)
        }
        classes = {names.key(" ".join(words)): iri for words, iri in schema.head_words.items()}
        if guess and not classes:
            classes = {names.key(words.lower()): iri for words, iri in schema.labelled_things()}
        self._head_words = frozenset(classes)
        abbreviations: dict[str, str] = {}
        for term in schema.terms:
            if term.class_iri:
                written = (*term.spellings, *(each for each, _ in term.replacements))
                classes |= {names.key(each.lower()): term.class_iri for each in written}
                abbreviations |= dict.fromkeys(term.abbreviations, term.class_iri)
        self._classes, self._abbreviations = (
            {words: name for words, iri in table.items() if (name := schema.class_name(iri))}
            for table in (classes, abbreviations)
        )
        self._beginnings = {key[:length] for key in self._classes for length in range(len(key) + 1)}
        self._looked_up = lru_cache(1 << 16)(self._look_up)
        cues = [cue for relation in schema.relations.values() for cue in relation.cues]
        self._verbs = {word for cue in cues for word in names.words(cue)[:1]}

    def find(self, text: str) -> list[Mention]:
        """The longest terms, with the modifiers before a head word and a unit's side or number."""
        tokens = list(TOKEN.finditer(text))
        found: list[tuple[int, int, str]] = []
        for first, last, label, is_head_word in self._terms(text, tokens):
            floor = found[-1][1] + 1 if found else 0
            is_chinese = has_han(tokens[first][0])
            if is_chinese and is_head_word and self._guess:
                first = _chinese_start(text, tokens, first, floor)
            first = self._start(
                tokens, first, floor, _MODIFIERS * (is_head_word and not is_chinese)
            )
            if (
                found
                and first == floor
                and self._compounds(found[-1][2], label)
                and not tokens[floor - 1][0].endswith("s")
            ):
                first = found.pop()[0]
            if (
                not is_chinese
                and last + 1 < len(tokens)
                and _UNIT_MARK.fullmatch(tokens[last + 1][0])
            ):
                last += 1
            found.append((first, last, label))
        mentions = [Mention(tokens[a].start(), tokens[b].end(), label) for a, b, label in found]
        return [m for m in mentions if not self.is_vague(text[m.start : m.end])]

    def listed_terms(self, text: str) -> list[Mention]:
        """Those mentions that are a term of the dictionary, with no modifier guessed."""
        found = self.find(text)
        return [m for m in found if self._listed(names.split_unit(text[m.start : m.end])[0])]

    def parted(self, text: str, mention: Mention) -> list[Mention]:
        """Two mentions for a span that is just two terms and an "and", else the span itself."""
        words = text[mention.start : mention.end]
        for joint in _JOINT.finditer(words):
            one, other = words[: joint.start()], words[joint.end() :]
            if self._listed(one) and self._listed(other) and not self._listed(words):
                return [
                    replace(mention, end=mention.start + joint.start()),
                    replace(mention, start=mention.start + joint.end()),
                ]
        return [mention]

    def class_of(self, name: str) -> str | None:
        """The class that the dictionary or a head word gives a whole name."""
        general = names.split_unit(name)[0]
        if label := self._listed(general):
            return label
        iri = self._schema.class_by_head_word(general)
        return self._schema.class_name(iri) if iri else None

    def is_vague(self, name: str) -> bool:
        return names.key(name.lower()) in self._schema.vague_names

    def _compounds(self, one: str, other: str) -> bool:
        """Two terms in a row are one name, but not a fault or an act with what it concerns."""
        return self._apart.isdisjoint((one, other))

    def _listed(self, words: str) -> str | None:
        forms = (words, re.sub("[sS]$", "", words))
        abbreviation = next(filter(None, map(self._abbreviations.get, forms)), None)
        return abbreviation or self._classes.get(names.key(words.lower()))

    def _look_up(self, words: str) -> tuple[str, str | None]:
        return names.key(words.lower()), self._listed(words)

    def _terms(self, text: str, tokens: _Tokens) -> Iterator[tuple[int, int, str, bool]]:
        first = 0
        while first < len(tokens):
            longest = None
            for last in range(first, min(first + _LONGEST_TERM, len(tokens))):
                if not tokens[last][0][0].isalnum():
                    break
                words = text[tokens[first].start() : tokens[last].end()]
                is_verb = last > first and self._is_finite_verb(tokens, last)
                key, label = self._looked_up(words)
                if label and not is_verb:
                    longest = (first, last, label, key in self._head_words)
                if key not in self._beginnings:
                    break
            if longest:
                yield longest
            first = (longest[1] if longest else first) + 1

    def _start(self, tokens: _Tokens, first: int, floor: int, modifiers: int) -> int:
        while modifiers and first > floor and self._is_modifier(tokens, first - 1):
            first, modifiers = first - 1, modifiers - 1
        if (
            first > floor
            and not has_han(tokens[first - 1][0])
            and names.split_unit(f"{tokens[first - 1][0]} unit")[1]
        ):
            return first - 1
        if first > floor and (
            mark := names.CHINESE_UNIT_END.search(
                "".join(t[0] for t in tokens[max(floor, first - 5) : first])
            )
        ):
            return first - len(TOKEN.findall(mark[0]))
        if first - 1 > floor and tokens[first - 2][0].lower() == "no.":
            return first - 2
        return first

    def _is_modifier(self, tokens: _Tokens, index: int) -> bool:
        word = tokens[index][0].lower()
        return (
            word[0].isalpha()
            and word not in FUNCTION_WORDS
            and not is_adverb(word)
            and names.singular(word) == word
            and not re.search(r"(?<!e)ed$", word)
        )

    def _is_finite_verb(self, tokens: _Tokens, index: int) -> bool:
        """Tells "the yaw damper controls the rudder" from "the primary flight controls"."""
        following = tokens[index + 1][0].lower() if index + 1 < len(tokens) else ""
        word = tokens[index][0].lower()
        return word.endswith("s") and word[:-1] in self._verbs and following in ("the", "a", "an")


def _chinese_start(text: str, tokens: _Tokens, first: int, floor: int) -> int:
    """Where the nouns begin that stand right before a head word."""
    before = re.search(
        rf"[{HAN}]*$", text[tokens[max(floor, first - 8)].start() : tokens[first].start()]
    )
    words = words_of(before[0], "zh") if before else []
    modifiers = takewhile(
        lambda word: chinese_tags().get(word, "n")[0] in "nbaj" or chinese_tags()[word] == "vn",
        reversed(words[-2:]),
    )
    return first - sum(map(len, modifiers))
