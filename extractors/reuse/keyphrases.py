"""KEA (Witten and others, 1999): naive Bayes over a few features of each phrase.

They are its TF×IDF, its first occurrence, its length, and how often it is a keyphrase elsewhere.
"""

import json
import math
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from extractors.neural.card import versioned
from extractors.reuse.words import DATE, PLACE, stem_of, stems_of, with_roles
from extractors.rules.english import FUNCTION_WORDS
from kg.errors import OntokeelError
from kg.saving import write_text

BUNDLED = Path(__file__).with_name("models") / "keyphrases.json"
FORMAT = 1
FEWEST, MOST = 3, 30
_WORDS_FOR_EACH = 40
_WORDS_FOR_A_MENTION, _MOST_MENTIONS_ASKED = 500, 5
"""In a long text, what is mentioned once or twice is no topic."""
_LONGEST = 3
_BINS = 10
_MOST_COUNTED = 8000
_NO_TOPICS = FUNCTION_WORDS | frozenset(
    "due figure going number reported result resulted resulting results stated".split()
)
_RUN = re.compile(r"[^\W\d_]+(?:(?:[- ]|['’]s )[^\W\d_]+)*")


@dataclass(frozen=True)
class Keyphrase:
    text: str
    probability: float


@dataclass(frozen=True)
class _Candidate:
    text: str
    frequency: float
    first: float


@dataclass(frozen=True)
class KeyphraseModel:
    """It has its own document frequencies, so a report's keyphrases do not depend on the others."""

    texts: int
    counts: dict[str, list[int]]
    """By its stems, how many training texts have a phrase, and how many as a keyphrase."""
    edges: list[list[float]]
    """For each feature, where its bins part."""
    odds: list[list[float]]
    """The logarithm of the likelihood ratio of each bin."""
    prior_odds: float

    def keyphrases(self, text: str) -> list[Keyphrase]:
        """The best first: one for every 40 words, from 3 to 30. None repeats a better one."""
        most = min(max(1 + len(text.split()) // _WORDS_FOR_EACH, FEWEST), MOST)
        candidates = _candidates(text)
        features = {key: self._features(key, each) for key, each in candidates.items()}
        odds = {key: self._odds(each) for key, each in features.items()}
        chosen: list[str] = []
        for key in sorted(odds, key=lambda each: (-odds[each], -features[each][0], each)):
            if len(chosen) == most:
                break
            if not any(_repeats(key, other) for other in chosen):
                chosen.append(key)
        return [
            Keyphrase(candidates[key].text, round(1 / (1 + math.exp(-odds[key])), 3))
            for key in chosen
        ]

    def _features(self, key: str, own: _Candidate, as_key: bool | None = None) -> list[float]:
        """A training text, of which `as_key` is known, does not count itself."""
        texts, keyed = self.counts.get(key, (0, 0))
        if texts and as_key is not None:
            texts, keyed = texts - 1, keyed - as_key
        rarity = math.log2((self.texts + 1) / (texts + 1))
        return [own.frequency * rarity, own.first, key.count(" "), (keyed + 0.1) / (texts + 3)]

    def _odds(self, features: Sequence[float]) -> float:
        bins = map(bisect_right, self.edges, features)
        return self.prior_odds + sum(map(list.__getitem__, self.odds, bins))

    @staticmethod
    def learn(examples: Sequence[tuple[str, Collection[str]]]) -> "KeyphraseModel":
        """Each example is a text with its keyphrases."""
        texts = [
            (_candidates(text), {" ".join(stems_of(each)) for each in keyphrases})
            for text, keyphrases in examples
        ]
        seen = Counter(key for candidates, _ in texts for key in candidates)
        keyed = Counter(key for candidates, wanted in texts for key in wanted & candidates.keys())
        counts = {key: [n, keyed[key]] for key, n in seen.most_common(_MOST_COUNTED)}
        counted = KeyphraseModel(len(texts), counts, [], [], 0)
        is_key = [key in wanted for candidates, wanted in texts for key in candidates]
        features = [
            counted._features(key, each, key in wanted)
            for candidates, wanted in texts
            for key, each in candidates.items()
        ]
        if all(is_key) or not any(is_key):
            raise OntokeelError(
                f"No text has both a keyphrase of up to {_LONGEST} words in it and other words, "
                "so there is nothing to learn."
            )
        labels, edges, odds = np.array(is_key), [], []
        for values in np.array(features).T:
            own = np.unique(np.quantile(values[labels], np.arange(1, _BINS) / _BINS).round(4))
            bins = np.searchsorted(own, values, "right")
            yes, no = (np.bincount(bins, side, len(own) + 1) + 1 for side in (labels, ~labels))
            edges.append(own.tolist())
            odds.append(np.log(yes / yes.sum() / (no / no.sum())).round(3).tolist())
        prior = round(math.log(labels.sum() / (~labels).sum()), 3)
        return replace(counted, edges=edges, odds=odds, prior_odds=prior)

    @staticmethod
    def read(path: Path = BUNDLED) -> "KeyphraseModel":
        try:
            return KeyphraseModel(**versioned(path, FORMAT))
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise OntokeelError(
                f"{path}: this is no keyphrase model. Name one that `ontokeel reuse train` wrote."
            ) from error

    def write(self, path: Path) -> None:
        write_text(path, json.dumps({"format": FORMAT, **asdict(self)}, separators=(",", ":")))


def phrases_in(text: str) -> set[str]:
    """All that could be keyphrases, in lower case."""
    return {each.text.lower() for each in _candidates(text).values()}


def _candidates(text: str) -> dict[str, _Candidate]:
    """By their stems. A phrase has no function word, date, place or punctuation in it."""
    spellings: dict[str, Counter[str]] = {}
    firsts: dict[str, int] = {}
    size = 0
    for run in _RUN.findall(with_roles(text)):
        words = [each if each.isupper() else each.lower() for each in run.split()]
        stems = [_stems(word) for word in words]
        for start in range(len(words)):
            for end in range(start + 1, min(start + _LONGEST, len(words)) + 1):
                if not stems[end - 1]:
                    break
                key = " ".join(stems[start:end])
                firsts.setdefault(key, size + start)
                spelling = re.sub("['’]s$", "", " ".join(words[start:end]))
                spellings.setdefault(key, Counter())[spelling] += 1
        size += len(words)
    return {
        key: _Candidate(own.most_common(1)[0][0], own.total() / size**0.5, firsts[key] / size)
        for key, own in spellings.items()
        if own.total() >= min(1 + size // _WORDS_FOR_A_MENTION, _MOST_MENTIONS_ASKED)
    }


def _repeats(key: str, other: str) -> bool:
    one, two = key.split(), other.split()
    return f" {key} " in f" {other} " or not set(pairwise(one)).isdisjoint(pairwise(two))


def _stems(word: str) -> str:
    if word in (DATE, PLACE) or word.lower() in _NO_TOPICS:
        return ""
    parts = re.sub("['’]s$", "", word.lower()).split("-")
    return " ".join(filter(None, map(stem_of, parts)))
