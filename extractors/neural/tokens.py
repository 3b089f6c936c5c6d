"""From a text to the network's input, in windows that it can take."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from string import ascii_letters, digits
from typing import Any

from tokenizers import Tokenizer

from extractors.labelled import Mention
from extractors.neural.checkpoint import TOKENIZER, encoder_file
from extractors.neural.lexicon import WORD, Lexicon, parents
from extractors.neural.recipe import Recipe
from kg.scripts import HAN

WINDOW_PIECES = 160
_WORD_PIECES = 16

_LETTERS = re.compile(rf"\s*[^\W{HAN}]*")

_NARROW = {ord(each) + 0xFEE0: each for each in ascii_letters + digits}
"""Full-width letters and digits, which encoders have hardly seen."""
_NARROW_LOWER = {code: each.lower() for wide, each in _NARROW.items() for code in (wide, ord(each))}

_Pieces = tuple[int, int, tuple[int, ...]]
"""A word's start, its end and its pieces."""


@dataclass(frozen=True)
class Word:
    start: int
    end: int
    pieces: tuple[int, ...]
    features: tuple[int, ...]
    parent: int = 0
    """How many words on its head in the dependency tree stands."""


class Vocabulary:
    def __init__(self, recipe: Recipe, lexicon: Lexicon) -> None:
        self.recipe, self.lexicon = recipe, lexicon
        self.features = lexicon.sizes(recipe)
        self._tokenizer = None
        self._frame = [0, 0]
        self._letters = _NARROW_LOWER if recipe.lowercase else _NARROW
        if recipe.encoder:
            self._tokenizer = tokenizer_of(recipe.encoder)
            self._frame = self._tokenizer.encode("").ids

    def words(self, text: str) -> list[Word]:
        split = list(self._split(text))
        spans, language = [(start, end) for start, end, _ in split], self.recipe.language
        features = [self.lexicon.feature(name, text, spans, language) for name in self.features]
        heads = (
            parents(text, spans, language) if self.recipe.relater == "tree" else [0] * len(spans)
        )
        return [
            Word(start, end, pieces, tuple(own), parent)
            for (start, end, pieces), parent, *own in zip(split, heads, *features, strict=True)
        ]

    def input(self, words: Sequence[Word]) -> dict[str, list[Any]]:
        """The pieces, their features, and where each word's first and last piece stand."""
        # The exporter cannot take an empty last axis, so a constant feature ends each row.
        blank = (0,) * (len(self.features) + 1)
        pieces, features, places = self._frame[:1], [blank], []
        for word in words:
            places.append((len(pieces), len(pieces) + len(word.pieces) - 1))
            pieces += word.pieces
            features += [(*word.features, 0)] * len(word.pieces)
        return {
            "pieces": pieces + self._frame[-1:],
            "features": [*features, blank],
            "places": places,
        }

    def _split(self, text: str) -> Iterator[_Pieces]:
        if self._tokenizer is None:
            yield from ((*m.span(), (self.lexicon.index(m[0]),)) for m in WORD.finditer(text))
            return
        encoding = self._tokenizer.encode(text.translate(self._letters), add_special_tokens=False)
        tokens = zip(encoding.word_ids, encoding.ids, encoding.offsets, strict=True)

        def word_of(token: Any) -> tuple[int, int]:
            # Some tokenizers take a whole Chinese clause, or a word and its comma, for one word.
            word, _, (start, end) = token
            return word, -1 if _LETTERS.fullmatch(text, start, end) else start

        for _, group in groupby(tokens, key=word_of):
            _, pieces, offsets = zip(*group, strict=True)
            start, end = offsets[0][0], offsets[-1][1]
            if word := text[start:end].lstrip():
                yield end - len(word), end, pieces[:_WORD_PIECES]


def tokenizer_of(encoder: str) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(encoder_file(encoder, TOKENIZER)))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer


def tree_of(words: Sequence[Word]) -> list[int]:
    """Each word's head. A root, and a word whose head lies outside these words, is its own."""
    heads = (index + word.parent for index, word in enumerate(words))
    return [head if 0 <= head < len(words) else index for index, head in enumerate(heads)]


def windows(words: Sequence[Word], overlap: float = 0.5) -> Iterator[range]:
    """Ranges of words that each fit the encoder."""
    start = end = 0
    while end < len(words):
        size, end = 0, start
        while end < len(words) and (size := size + len(words[end].pieces)) <= WINDOW_PIECES:
            end += 1
        yield range(start, end)
        start = end - int(overlap * (end - start))


def word_span(words: Sequence[Word], mention: Mention) -> tuple[int, int] | None:
    """The first and the last word of a mention, if it lies wholly among these words."""
    if mention.start < words[0].start or mention.end > words[-1].end:
        return None
    inside = [i for i, w in enumerate(words) if w.start < mention.end and mention.start < w.end]
    return (inside[0], inside[-1]) if inside else None
