"""A domain's terms: the phrases that are whole, name something, and are rare in general text."""

import math
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from sys import intern

from extractors.mining.phrases import Gram, Phrase, phrases_in
from extractors.mining.words import (
    EDGE,
    chinese_tags,
    common_frequencies,
    is_joining,
    stem,
    words_of,
)
from kg import names
from kg.scripts import Language, language_of

_LEAST_INFORMATION = 1.5
_LEAST_FREEDOM = 0.9
_LEAST_CONTRAST = 3.0
"""In bits: a term is at least eight times as common in the domain as at large."""
_MOST_CONTRAST = 10.0
_RAREST = 1e-7
_ARTICLES = ("the", "a", "an", "each", "its")
_NO_NOUN = re.compile(r"(?<!e)ed$|(?<!semb|supp)ly$")
_PLACE_OR_PERSON = ("ns", "nr", "nrt", "nrfg", "nt")


@dataclass(frozen=True)
class MinedTerm:
    term: str
    score: float
    count: int
    language: Language
    sentences: list[int]
    """The indexes of the first few that hold it."""


class _Text:
    """Sentences of one language, as one run of words."""

    def __init__(self, sentences: Iterable[tuple[int, str]], language: Language) -> None:
        self.language, self.written, self._starts, self._indexes = language, [EDGE], [], []
        for index, sentence in sentences:
            self._starts.append(len(self.written))
            self._indexes.append(index)
            self.written += [*map(intern, words_of(sentence, language)), EDGE]
        self.stems = list(map(stem, self.written))

    def term(self, phrase: Phrase, score: float) -> MinedTerm:
        joint, size = "" if self.language == "zh" else " ", len(phrase.words)
        forms = Counter(
            names.label(joint.join(self.written[at : at + size])) for at in phrase.places[:50]
        )
        form = min(forms, key=lambda each: (size > 1 and each.isupper(), -forms[each], each))
        sentences = (self._indexes[bisect_right(self._starts, at) - 1] for at in phrase.places[:20])
        return MinedTerm(
            form, round(score, 2), len(phrase.places), self.language, list(dict.fromkeys(sentences))
        )


def mine_terms(sentences: Sequence[str], general: Sequence[str] = ()) -> list[MinedTerm]:
    """The best first. Without `general` text in a language, wordfreq's tables stand for it."""
    own, others = _by_language(sentences), _by_language(general)
    terms = (
        term
        for language, texts in own.items()
        for term in _terms(_Text(texts, language), _Text(others[language], language))
    )
    return sorted(terms, key=lambda term: (-term.score, term.term))


def _by_language(sentences: Sequence[str]) -> dict[Language, list[tuple[int, str]]]:
    """A sentence counts once, however often it is repeated, as stock sentences are."""
    groups: dict[Language, list[tuple[int, str]]] = defaultdict(list)
    seen = set()
    for index, sentence in enumerate(sentences):
        if sentence not in seen:
            seen.add(sentence)
            groups[language_of(sentence)].append((index, sentence))
    return groups


def _terms(text: _Text, general: _Text) -> Iterator[MinedTerm]:
    scored = dict(_scored(text, general))
    scored = _by_productivity(scored) if text.language == "zh" else scored
    return (text.term(phrase, score) for phrase, score in scored.items())


def _scored(text: _Text, general: _Text) -> Iterator[tuple[Phrase, float]]:
    total = len(text.stems)
    least = max(2, round(math.log10(total)) - 1)
    own_counts = Counter(text.stems)
    usual = _usual_share(general)
    for phrase in phrases_in(text.stems, least):
        count, words = len(phrase.places), phrase.words
        if phrase.information < _LEAST_INFORMATION or phrase.freedom < _LEAST_FREEDOM:
            continue
        content = [word for word in words if not is_joining(word)]
        peculiarity = fmean(
            min(math.log2(own_counts[word] / total / usual((word,))), _MOST_CONTRAST)
            for word in content
        )
        contrast = math.log2(count / total / usual(words))
        naming = _naming_zh(phrase) if text.language == "zh" else _naming_en(phrase)
        if naming and contrast >= _LEAST_CONTRAST and peculiarity > 0:
            unity = min(phrase.information, 8) / 4 if words[1:] else 0
            score = naming * math.log2(count) * (peculiarity + unity + min(phrase.freedom, 3) / 2)
            yield phrase, score


def _usual_share(general: _Text) -> Callable[[Gram], float]:
    """How common a phrase is at large. One not seen there is taken to meet by chance."""
    total = len(general.stems)
    seen = {
        phrase.words: len(phrase.places) / total
        for phrase in phrases_in(general.stems, 1 + (total > 1000))
    }
    common = common_frequencies(general.language) if total < 1000 else {}
    floor = _RAREST if common else 0.5 / total

    def share(words: Gram) -> float:
        return seen.get(words) or math.prod(seen.get((w,)) or common.get(w, floor) for w in words)

    return share


def _naming_en(phrase: Phrase) -> float:
    """From 0 to 1, how much it acts as a noun phrase: it ends one, and takes no object."""
    count, last = len(phrase.places), phrase.words[-1]
    if _NO_NOUN.search(last) or any(len(word) < 2 for word in phrase.words):
        return 0
    takes_object = sum(phrase.after[each] for each in _ARTICLES) / count
    ends = sum(n for word, n in phrase.after.items() if is_joining(word)) / count - takes_object
    is_verb = (
        sum(phrase.before[each] for each in ("to", "must", "be", "will", "can", "may", "is"))
        / count
    )
    return min(2 * ends, 1) * max(1 - 4 * takes_object, 0) * max(1 - 2 * is_verb, 0)


def _naming_zh(phrase: Phrase) -> float:
    """A term names no place, is more noun than verb, and is not the front of a longer name."""
    tags = [chinese_tags().get(word, "n") for word in phrase.words]
    if len("".join(phrase.words)) < 2 or tags[0] in _PLACE_OR_PERSON:
        return 0
    goes_on = sum(n for word, n in phrase.after.items() if chinese_tags().get(word, "x")[0] == "n")
    ends = 1 - goes_on / len(phrase.places)
    verbs = sum(tag == "v" for tag in {0: tags[0], len(tags) - 1: tags[-1]}.values())
    return min(2.5 * ends, 1) * 0.75**verbs


def _by_productivity(scored: Mapping[Phrase, float]) -> dict[Phrase, float]:
    """A domain builds its Chinese terms from a few characters. Stock phrases lack those."""
    uses: Counter[str] = Counter()
    for phrase in scored:
        uses.update(set("".join(phrase.words)))
    most = max(uses.values(), default=1)
    return {
        phrase: score * (max(uses[each] for each in "".join(phrase.words)) / most) ** 0.25
        for phrase, score in scored.items()
    }
