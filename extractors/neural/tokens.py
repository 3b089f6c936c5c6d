"""From a text to the encoder's input, in windows that it can take."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from tokenizers import Tokenizer

from extractors.labelled import Mention
from extractors.neural.checkpoint import TOKENIZER, encoder_file

WINDOW_PIECES = 160
_WORD_PIECES = 16
CASES = 3


@dataclass(frozen=True)
class Word:
    start: int
    end: int
    pieces: tuple[int, ...]
    case: int
    """0 for lower case, 1 for a capital first, 2 for capitals: an uncased encoder cannot see it."""


@dataclass(frozen=True)
class Input:
    pieces: list[int]
    cases: list[int]
    firsts: list[int]
    """The position of each word's first piece."""


class Vocabulary:
    def __init__(self, encoder: str) -> None:
        self._tokenizer = Tokenizer.from_file(str(encoder_file(encoder, TOKENIZER)))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._opening, self._closing = self._tokenizer.encode("").ids

    def words(self, text: str) -> list[Word]:
        encoding = self._tokenizer.encode(text, add_special_tokens=False)
        tokens = zip(encoding.word_ids, encoding.ids, encoding.offsets, strict=True)
        words = []
        for _, group in groupby(tokens, key=lambda token: token[0]):
            _, pieces, offsets = zip(*group, strict=True)
            start, end = offsets[0][0], offsets[-1][1]
            words.append(Word(start, end, pieces[:_WORD_PIECES], _case(text[start:end])))
        return without_case(words) if text.isupper() else words

    def input(self, words: Sequence[Word]) -> Input:
        pieces, cases, firsts = [self._opening], [0], []
        for word in words:
            firsts.append(len(pieces))
            pieces += word.pieces
            cases += [word.case] * len(word.pieces)
        return Input([*pieces, self._closing], [*cases, 0], firsts)


def without_case(words: Sequence[Word]) -> list[Word]:
    return [replace(word, case=0) for word in words]


def windows(words: Sequence[Word]) -> Iterator[range]:
    """Ranges of words that each fit the encoder and overlap by half."""
    start = end = 0
    while end < len(words):
        size, end = 0, start
        while end < len(words) and (size := size + len(words[end].pieces)) <= WINDOW_PIECES:
            end += 1
        yield range(start, end)
        start = (start + end) // 2


def word_span(words: Sequence[Word], mention: Mention) -> tuple[int, int] | None:
    """The first and the last word of a mention, if it lies wholly among these words."""
    if mention.start < words[0].start or mention.end > words[-1].end:
        return None
    inside = [i for i, w in enumerate(words) if w.start < mention.end and mention.start < w.end]
    return (inside[0], inside[-1]) if inside else None


def _case(word: str) -> int:
    if len(word) > 1 and word[:2].isupper():
        return 2
    return int(word[:1].isupper())
