"""A text as runs of words within which a term can lie, and how common each word is at large."""

import re
import unicodedata
import warnings
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from typing import Any

from extractors.rules.english import FUNCTION_WORDS
from kg import names
from kg.scripts import HAN, Language, has_han

EDGE = "."
"""Stands for punctuation, and NUMBER for a number: neither is ever part of a term."""
NUMBER = "0"

_ENGLISH = re.compile(r"[A-Za-z][A-Za-z0-9]*(?:[-/][A-Za-z0-9]+)*|\d[\w.,]*|['’]s\b|\S")
_CHINESE = re.compile(f"[{HAN}]+|[A-Za-z][A-Za-z0-9]+|\\d[\\d.]*|\\S")
_MORE_FUNCTION_WORDS = frozenset(
    "'s ’s i he she his her our your them there here what how why being very more most less least "
    "many much few first second iaw thus however therefore used using shown unless due".split()
)
# The parts of speech, as jieba's dictionary has them, of words that only join others.
_JOINING_TAGS = frozenset("c p r d m q f t e y o ud uj ul uv uz ug u df rr rz mq".split())
_MORE_JOINING_WORDS = frozenset(
    "应当 应 必须 不得 可以 可 有权 是 有 为 由 及其 有关 相关 进行 予以 给予 按照 依照 依法 造成 "
    "发生 属于 以上 以下 下列 的 等 所 并 将 被 需要 负责 违反 符合 采取 使 经 未 无".split()
)


def words_of(text: str, language: Language) -> list[str]:
    """As they are written."""
    text = unicodedata.normalize("NFKC", text)
    return list(_chinese(text)) if language == "zh" else _ENGLISH.findall(text)


@lru_cache(maxsize=1 << 18)
def stem(word: str) -> str:
    """What a word is counted as."""
    if not word[0].isalpha():
        return NUMBER if word[0].isdigit() else word if word in _MORE_FUNCTION_WORDS else EDGE
    return word.lower() if is_joining(word.lower()) else names.singular(word.lower())


@lru_cache(maxsize=1 << 18)
def is_joining(word: str) -> bool:
    """Whether it is a function word, which no term starts or ends with."""
    if has_han(word):
        return word in _MORE_JOINING_WORDS or chinese_tags().get(word) in _JOINING_TAGS
    return word in FUNCTION_WORDS or word in _MORE_FUNCTION_WORDS or word in (EDGE, NUMBER)


@cache
def common_frequencies(language: Language) -> Mapping[str, float]:
    """The share of each word in general text, from wordfreq's own tables."""
    from wordfreq import get_frequency_dict

    return get_frequency_dict(language, "small" if language == "en" else "large")


def new_segmenter() -> Any:
    """It builds its dictionary anew, as jieba's cache is a file that any user can write."""
    with warnings.catch_warnings(action="ignore"):
        import jieba

    tokenizer = jieba.Tokenizer()
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    return tokenizer


_segmenter = cache(new_segmenter)


@cache
def chinese_tags() -> dict[str, str]:
    with _segmenter().get_dict_file() as entries:
        return {word: tag for word, _, tag in map(str.split, entries.read().decode().splitlines())}


def _chinese(text: str) -> Iterator[str]:
    for run in _CHINESE.findall(text):
        yield from _segmenter().cut(run, HMM=False) if has_han(run) else [run]
