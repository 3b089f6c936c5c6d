"""Finding the graph's entities in an alarm message such as "F/CTL L+R ELEV FAULT"."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product

from kg import names
from kg.errors import OntokeelError
from kg.schema import Axioms

_LONGEST_ALARM = 2_000
_LONGEST_NAME = 8
_MOST_READINGS = 64
_TOKEN = re.compile(r"[^\W\d_]{3,}(?=\d\b)|[^\W_]+(?:/[^\W_]+)*|[+&,(]")
_JOINERS = frozenset({"+", "&", ",", "(", "/", "and", "or"})
_SIDES = {"l": "left", "lh": "left", "left": "left", "r": "right", "rh": "right", "right": "right"}
_NUMBER = re.compile(r"\d{1,3}[a-z]?|[a-d]")


@dataclass(frozen=True)
class Entity:
    iri: str
    label: str
    names: tuple[str, ...]
    """Its labels and its short forms."""
    general: str | None
    scope: str | None


@dataclass(frozen=True)
class Match:
    """One thing that the alarm names."""

    named: list[Entity]
    """The entities that it is: one for each scope, as a rule."""
    wider: list[Entity]
    """A unit's general term, or, where the alarm gives no side or number, the term's units."""


class AlarmReader:
    def __init__(self, entities: Sequence[Entity], axioms: Axioms) -> None:
        self._by_iri = {entity.iri: entity for entity in entities}
        self._by_term: dict[str, dict[str, list[Entity]]] = defaultdict(lambda: defaultdict(list))
        for entity in entities:
            general = self._by_iri.get(entity.general or "")
            unit = names.Name.of(entity.label).unit
            spellings = (*entity.names, *(general.names if general and unit else ()))
            for term in {names.Name.of(name).term for name in spellings} - axioms.vague_names:
                self._by_term[term][unit].append(entity)
        self._readings: dict[str, list[str]] = defaultdict(list)
        for entry in axioms.terms:
            for form in (*entry.spellings, *entry.abbreviations):
                self._readings[names.key(form)] += [*entry.spellings, *entry.abbreviations]

    def read(self, alarm: str) -> Iterator[Match]:
        if not alarm.strip() or len(alarm) > _LONGEST_ALARM:
            raise OntokeelError(f"Give one alarm message of up to {_LONGEST_ALARM:,} characters.")
        tokens = list(self._tokens(alarm))
        start = done = 0
        while start < len(tokens):
            for end in range(min(start + _LONGEST_NAME, len(tokens)), start, -1):
                if terms := self._terms(tokens[start:end]):
                    sides = _listed(reversed(tokens[done:start]), _SIDES.__contains__)
                    numbers = _listed(tokens[end:], _NUMBER.fullmatch)
                    yield from self._matches(terms, sides[::-1], numbers)
                    start = done = end
                    break
            else:
                start += 1

    def _tokens(self, alarm: str) -> Iterator[str]:
        for token in _TOKEN.findall(unicodedata.normalize("NFKC", alarm).casefold()):
            is_one_word = names.key(token) in self._readings or names.key(token) in self._by_term
            yield from [token] if is_one_word else re.split("(/)", token)

    def _terms(self, tokens: Sequence[str]) -> list[str]:
        """What the graph calls by these words, or else what the dictionary takes them for."""
        if {tokens[0], tokens[-1]} & _JOINERS:
            return []
        if (written := names.key(" ".join(tokens))) in self._by_term:
            return [written]
        each = ([token, *self._readings.get(names.key(token), ())] for token in tokens)
        readings = [
            *self._readings.get(written, ()),
            *map(" ".join, islice(product(*each), _MOST_READINGS)),
        ]
        return sorted({names.key(reading) for reading in readings} & self._by_term.keys())

    def _matches(
        self, terms: Sequence[str], sides: Sequence[str], numbers: Sequence[str]
    ) -> Iterator[Match]:
        def of_units(*units: str) -> list[Entity]:
            found = (
                e for term in terms for unit in units for e in self._by_term[term].get(unit, ())
            )
            return list(dict.fromkeys(found))

        for side, number in product([_SIDES[side] for side in sides] or [""], numbers or [""]):
            unit = "-".join(filter(None, (side, number)))
            if unit:
                own = of_units(unit)
                above = [self._by_iri[e.general] for e in own if e.general in self._by_iri]
                wider = [*of_units(side, number, ""), *above]
            else:
                own = of_units("")
                wider = of_units(*(each for term in terms for each in self._by_term[term]))
            wider = [entity for entity in dict.fromkeys(wider) if entity not in own]
            if own or wider:
                yield Match(own, wider) if own else Match(wider, [])


def _listed(tokens: Iterable[str], is_member: Callable[[str], object]) -> list[str]:
    """The members that the tokens start with, as in "1 + 2"."""
    members, expected = [], True
    for token in tokens:
        if expected and is_member(token):
            members.append(token)
        elif token not in (_JOINERS if members else ()) and token != "no":
            break
        expected = not is_member(token)
    return members
