"""The graph's entities by their names, and which of them some words name."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pyoxigraph as ox

from kg import names
from kg.vocabulary import is_record
from ontokeel.asking.finder import Finder
from ontokeel.asking.lookup import Lookup
from ontokeel.asking.thesaurus import Token, keys_of

_LONGEST_NAME = 14


@dataclass(frozen=True)
class Entity:
    iri: str
    label: str
    names: tuple[str, ...]
    """Its labels and its short forms."""
    general: str | None
    scope: str | None


@dataclass(frozen=True)
class Named:
    """What some of a question's tokens name."""

    tokens: Sequence[Token]
    entities: list[Entity]
    """Those of just that name."""
    kin: list[Entity]
    """Their general terms, and the units that the words leave open. Never a sibling."""

    @property
    def iris(self) -> set[str]:
        return {each.iri for each in (*self.entities, *self.kin)}


@dataclass(frozen=True)
class _Name:
    entity: Entity
    tokens: tuple[Token, ...]
    marks: frozenset[str]


class Entities:
    def __init__(self, lookup: Lookup) -> None:
        rows: dict[ox.NamedNode, list[Any]] = defaultdict(list)
        for row in lookup.select("names")[1]:
            if not is_record(row["entity"].value):
                rows[row["entity"]].append(row)
        self._thesaurus = lookup.thesaurus
        self.all = {
            node.value: Entity(
                node.value,
                lookup.listing.label(node),
                tuple(sorted({row["name"].value for row in own})),
                general=min((row["general"].value for row in own if row["general"]), default=None),
                scope=min((row["scope"].value for row in own if row["scope"]), default=None),
            )
            for node, own in sorted(rows.items(), key=lambda item: item[0].value)
        }

    def named(self, tokens: Sequence[Token], loosely: bool = False) -> Named | None:
        """The entities that all these tokens name together.

        `loosely`, they may leave out some first words of a name, if only one name ends in them.
        """
        marks, words = _parted(tokens)
        keys = keys_of(words)
        found = [self._names[index] for index in sorted(self._finder.holding_all(words))]
        whole = [name for name in found if all(token.is_in(keys) for token in name.tokens)]
        whole = whole or self._by_letters.get(_letters(words), [])
        if not whole and loosely:
            whole = [name for name in found if name.tokens[-1].keys & words[-1].keys]
            terms = {name.entity.general or name.entity.iri for name in whole}
            whole = whole if len(terms) == 1 else []
        # A synonym counts only where the graph does not have the very words.
        whole = [name for name in whole if _spelling(name.tokens) == _spelling(words)] or whole
        own = [name.entity for name in whole if name.marks == marks]
        below = [name.entity for name in whole if name.marks > marks]
        if not own and not below:
            return None
        above = [name.entity for name in whole if name.marks < marks]
        return Named(tokens, list(dict.fromkeys(own or below)), list(dict.fromkeys(above + below)))

    def among(self, tokens: Sequence[Token]) -> Iterator[Named]:
        """From the left, the longest runs of tokens that name something."""
        start = 0
        while start < len(tokens):
            ends = range(min(start + _LONGEST_NAME, len(tokens)), start, -1)
            runs = (
                tokens[start:end] for end in ends if not all(t.is_idle for t in tokens[start:end])
            )
            named = next(filter(None, map(self.named, runs)), None)
            if named:
                yield named
            start += len(named.tokens) if named else 1

    def stems(self) -> set[str]:
        return {key for name in self._names for key in keys_of(name.tokens)}

    @cached_property
    def _names(self) -> list[_Name]:
        found = []
        for entity in self.all.values():
            general = self.all.get(entity.general or "")
            marks = _parted(self._thesaurus.tokens(entity.label))[0]
            for spelling in (*entity.names, *(general.names if general else ())):
                own_marks, words = _parted(self._thesaurus.tokens(spelling))
                found += [_Name(entity, words, marks | own_marks)] if words else []
        return found

    @cached_property
    def _by_letters(self) -> dict[str, list[_Name]]:
        """So that a sidestick is a side stick."""
        by_letters: dict[str, list[_Name]] = defaultdict(list)
        for name in self._names:
            by_letters[_letters(name.tokens)].append(name)
        return by_letters

    @cached_property
    def _finder(self) -> Finder[int]:
        finder = Finder[int]()
        for index, name in enumerate(self._names):
            finder.add(index, keys_of(name.tokens))
        return finder


def _parted(tokens: Sequence[Token]) -> tuple[frozenset[str], tuple[Token, ...]]:
    """The sides and numbers, and the other words."""
    marks = frozenset(key for token in tokens if token.is_mark for key in token.keys)
    return marks, tuple(token for token in tokens if not token.is_mark)


def _letters(tokens: Sequence[Token]) -> str:
    return names.key(" ".join(token.text for token in tokens))


def _spelling(tokens: Sequence[Token]) -> set[str]:
    return {key for token in tokens for key in token.keys if not key.startswith("=")}
