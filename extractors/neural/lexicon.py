"""What a model knows of words beside their spelling: the features that its recipe asks for."""

import json
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from extractors.labelled import Labelled
from extractors.mining.words import new_segmenter
from extractors.neural.card import LEXICON
from extractors.neural.recipe import Recipe
from kg.errors import OntokeelError
from kg.schema import Schema
from kg.scripts import HAN, Language

WORD = re.compile(rf"[^\W{HAN}]+|\S")
"""Words for learnt embeddings. A Chinese character is one."""

_FREQUENT = 20
_LONGEST_PHRASE = 8
_PARTS_OF_SPEECH = (
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()
)
_PIPELINES = {"en": "en_core_web_sm", "zh": "zh_core_web_sm"}

Spans = Sequence[tuple[int, int]]


@dataclass(frozen=True)
class Lexicon:
    """Index 0 of each feature stands for unknown, or none."""

    words: list[str] = field(default_factory=list)
    """The commonest first."""
    frequent: int = 0
    """How many of the words were seen more than 20 times."""
    phrases: list[str] = field(default_factory=list)
    """The domain's dictionary, with a space between the words of each entry."""
    segments: list[str] = field(default_factory=list)
    """The words that a segmenter finds with that dictionary."""

    @staticmethod
    def learn(texts: Sequence[Labelled], schema: Schema, recipe: Recipe) -> "Lexicon":
        """The dictionary is the ontology's terms, and the names that the text labels repeatedly."""
        if recipe.is_compiled:
            return Lexicon()
        counts = Counter(word for text in texts for word in split(text.text))
        names = Counter(
            text.words_of(at).lower() for text in texts for at in range(len(text.entities))
        )
        entries = [name for name, count in names.items() if count > 1]
        entries += [
            each for term in schema.terms for each in (*term.spellings, *term.abbreviations)
        ]
        lexicon = Lexicon(
            words=[word for word, _ in counts.most_common()],
            frequent=sum(count > _FREQUENT for count in counts.values()),
            phrases=sorted({" ".join(split(entry)) for entry in entries}),
        )
        if "words" in recipe.features:
            found = Counter(word for text in texts for word, *_ in lexicon.segment(text.text))
            lexicon.segments.extend(word for word, count in found.most_common() if count > 1)
        return lexicon

    @staticmethod
    def read(folder: Path) -> "Lexicon":
        path = folder / LEXICON
        return Lexicon(**json.loads(path.read_bytes())) if path.exists() else Lexicon()

    def write(self, folder: Path) -> None:
        content = {name: getattr(self, name) for name in self.__dataclass_fields__}
        (folder / LEXICON).write_text(json.dumps(content, ensure_ascii=False), encoding="utf-8")

    def sizes(self, recipe: Recipe) -> dict[str, int]:
        """How many values each of a recipe's features has."""
        sizes = {
            "case": 3,
            "pos": len(_PARTS_OF_SPEECH) + 1,
            "dictionary": 3,
            "frequency": 2,
            "words": len(self.segments) + 1,
        }
        return {name: sizes[name] for name in recipe.features if name in sizes}

    def index(self, word: str) -> int:
        return self._indexes.get(word.lower(), 0)

    def feature(self, name: str, text: str, spans: Spans, language: Language) -> list[int]:
        """One value for each word."""
        words = [text[start:end] for start, end in spans]
        match name:
            case "case":
                return [0] * len(words) if text.isupper() else list(map(_case, words))
            case "frequency":
                return [int(0 < self.index(word) <= self.frequent) for word in words]
            case "dictionary":
                return self._in_phrases([word.lower() for word in words])
            case "pos":
                tags = [token.pos_ for token in _tokens_at(text, spans, language)]
                return [_PARTS_OF_SPEECH.index(t) + 1 if t in _PARTS_OF_SPEECH else 0 for t in tags]
        by_letter = [
            self._segment_indexes.get(word, 0)
            for word, start, end in self.segment(text)
            for _ in range(start, end)
        ]
        return [by_letter[start] for start, _ in spans]

    def segment(self, text: str) -> list[tuple[str, int, int]]:
        return [(word.lower(), start, end) for word, start, end in self._segmenter.tokenize(text)]

    def _in_phrases(self, words: Sequence[str]) -> list[int]:
        """1 on the first word of the longest entry that starts there, and 2 on its other words."""
        marks: list[int] = []
        while (start := len(marks)) < len(words):
            ends = range(min(start + _LONGEST_PHRASE, len(words)), start, -1)
            end = next((e for e in ends if " ".join(words[start:e]) in self._phrase_set), None)
            marks += [0] if end is None else [1] + [2] * (end - start - 1)
        return marks

    @cached_property
    def _indexes(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.words, 1)}

    @cached_property
    def _segment_indexes(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.segments, 1)}

    @cached_property
    def _phrase_set(self) -> frozenset[str]:
        return frozenset(self.phrases)

    @cached_property
    def _segmenter(self) -> Any:
        segmenter = new_segmenter()
        for phrase in self.phrases:
            segmenter.add_word(phrase.replace(" ", ""))
        return segmenter


def split(text: str) -> list[str]:
    return WORD.findall(text.lower())


def parents(text: str, spans: Spans, language: Language) -> list[int]:
    """For each word, how many words on its head in the dependency tree stands; 0 for a root."""
    tokens = _tokens_at(text, spans, language)
    last_word = {token.i: index for index, token in enumerate(tokens)}
    # Where a token is several of our words, they all hang from the last.
    return [
        (last_word.get(token.head.i, index) if last_word[token.i] == index else last_word[token.i])
        - index
        for index, token in enumerate(tokens)
    ]


def _tokens_at(text: str, spans: Spans, language: Language) -> list[Any]:
    tokens = list(_pipeline(language)(text))
    return [
        tokens[max(bisect_right(tokens, start, key=lambda t: t.idx) - 1, 0)] for start, _ in spans
    ]


@cache
def _pipeline(language: Language) -> Any:
    import spacy

    try:
        return spacy.load(_PIPELINES[language], exclude=["ner", "lemmatizer"])
    except OSError as error:
        raise OntokeelError(
            f"This preset needs the spaCy pipeline {_PIPELINES[language]}. "
            f"Install it with `python -m spacy download {_PIPELINES[language]}`."
        ) from error


def _case(word: str) -> int:
    """0 for lower case, 1 for a capital first, 2 for capitals: an uncased encoder cannot see it."""
    if len(word) > 1 and word[:2].isupper():
        return 2
    return int(word[:1].isupper())
