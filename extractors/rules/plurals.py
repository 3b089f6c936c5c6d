"""Telling a plural in capitals (FLAPS, ELACS) from an acronym that ends in S (ADIRS)."""

import re

from kg import names
from kg.schema import Schema

_DOUBTFUL = re.compile(rf"\b[A-Za-z]{{2,{names.LONGEST_ACRONYM - 1}}}[sS]\b")


class Plurals:
    def __init__(self, schema: Schema) -> None:
        self._acronyms = {short for term in schema.terms for short in term.abbreviations}
        spellings = (spelling for term in schema.terms for spelling in term.spellings)
        self._nouns = {
            word for words in (*map(names.words, spellings), *schema.head_words) for word in words
        }

    def plain(self, name: str, sentence: str) -> str:
        """A name spelt so that `kg.names` takes each such word the right way."""

        def respelt(match: re.Match[str]) -> str:
            word = match[0]
            if word.upper() in self._acronyms and (word.islower() or word.isupper()):
                return word.upper()
            stem = names.singular(word.lower())
            is_plural = stem != word.lower() and (sentence.isupper() or stem in self._nouns)
            return stem.upper() if word.isupper() and is_plural else word

        return _DOUBTFUL.sub(respelt, name)
