"""Finding the graph's entities in an alarm message such as "F/CTL L+R ELEV FAULT"."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise, product

from kg import names
from kg.errors import OntokeelError
from kg.schema import Axioms
from ontokeel.asking.entities import Entity

_LONGEST_ALARM = 2_000
_LONGEST_NAME = 8
_MOST_READINGS = 64
_TOKEN = re.compile(r"[^\W\d_]{3,}(?=\d\b)|[^\W_]+(?:/[^\W_]+)*|[+&,(]")
_JOINERS = frozenset({"+", "&", ",", "(", "/", "and", "or"})
_SIDES = {"l": "left", "lh": "left", "left": "left", "r": "right", "rh": "right", "right": "right"}
_HAND = re.compile(r"\b(left|right|l|r)(?:[- ]hand|/h)\b", re.I)
_NUMBER = re.compile(r"\d{1,3}[a-z]?|[a-d]")


@dataclass(frozen=True)
class Match:
    """One thing that the alarm names."""

    named: list[Entity]
    """The entities that it is: one for each scope, as a rule."""
    wider: list[Entity]
    """Its general term, and the units that it leaves open: "left spoiler 3" for "spoiler 3"."""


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
        found = list(self._names(tokens))
        edges = [0, *(edge for start, end, _ in found for edge in (start, end)), len(tokens)]
        # Where a side or a number may have been missed, a term's units could be the wrong ones.
        is_general = not any(token in _SIDES or _NUMBER.fullmatch(token) for token in tokens)
        gaps = [tokens[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
        sided = [
            any(
                unit.startswith(("left", "right")) for term in terms for unit in self._by_term[term]
            )
            for *_, terms in found
        ]
        for index, ((*_, terms), sides) in enumerate(zip(found, _sides(gaps, sided), strict=True)):
            before, after = gaps[index : index + 2]
            numbers = _listed(after, _NUMBER.fullmatch)
            numbers = numbers or (_listed(before[::-1], str.isdigit)[::-1] if index == 0 else [])
            yield from self._matches(terms, sides, numbers, is_general)

    def _tokens(self, alarm: str) -> Iterator[str]:
        plain = _HAND.sub(r"\1", unicodedata.normalize("NFKC", alarm))
        for token in _TOKEN.findall(plain.casefold()):
            if any(key in self._readings or key in self._by_term for key in _keys(token)):
                yield token
            else:
                yield from re.split("(/)", token)

    def _names(self, tokens: Sequence[str]) -> Iterator[tuple[int, int, list[str]]]:
        """From the left, the longest runs of tokens that name something."""
        start = 0
        while start < len(tokens):
            ends = range(min(start + _LONGEST_NAME, len(tokens)), start, -1)
            end = next((end for end in ends if self._terms(tokens[start:end])), start)
            if end > start:
                yield start, end, self._terms(tokens[start:end])
            start = max(end, start + 1)

    def _terms(self, tokens: Sequence[str]) -> list[str]:
        """What the graph calls by these words, or else what the dictionary takes them for."""
        if {tokens[0], tokens[-1]} & _JOINERS:
            return []
        written = _keys(" ".join(tokens))
        if own := [key for key in written if key in self._by_term]:
            return own[:1]
        each = ([token, *self._readings.get(names.key(token), ())] for token in tokens)
        readings = [
            *(reading for key in written for reading in self._readings.get(key, ())),
            *map(" ".join, islice(product(*each), _MOST_READINGS)),
        ]
        return sorted({names.key(reading) for reading in readings} & self._by_term.keys())

    def _matches(
        self, terms: Sequence[str], sides: Sequence[str], numbers: Sequence[str], is_general: bool
    ) -> Iterator[Match]:
        units = [
            (set(unit.split("-")) - {""}, entity)
            for term in terms
            for unit, entities in self._by_term[term].items()
            for entity in entities
        ]
        for pair in product([_SIDES[side] for side in sides] or [""], numbers or [""]):
            marks = {mark.lstrip("0") or mark for mark in pair} - {""}
            own = [entity for unit, entity in units if unit == marks]
            above = [entity for unit, entity in units if unit < marks]
            above += [self._by_iri[each.general] for each in own if each.general in self._by_iri]
            below = [entity for unit, entity in units if unit > marks and (marks or is_general)]
            wider = [entity for entity in dict.fromkeys(above + below) if entity not in own]
            if own or wider:
                yield Match(list(dict.fromkeys(own)), wider) if own else Match(wider, [])


def _sides(gaps: Sequence[Sequence[str]], sided: Sequence[bool]) -> Iterator[list[str]]:
    """For each name, from the tokens around the names: "L ELEV R AIL", or "ELEV L AIL R".

    In "RUDDER L, R ELEV" both are the elevators', since the graph's rudder is not `sided`.
    """
    trail = _listed(gaps[-1], _SIDES.__contains__) and _SIDES.keys().isdisjoint(gaps[0])
    taken: list[str] = []
    for index, (before, after) in enumerate(pairwise(gaps)):
        leading = [token for token in before if token in _SIDES][len(taken) :]
        comma = after.index(",") if "," in after and sided[index] else 0
        own = after if trail or index == len(sided) - 1 else after[:comma]
        taken = [] if leading else _listed(own, _SIDES.__contains__)
        yield leading or taken


def _keys(words: str) -> list[str]:
    """Case tells nothing in an alarm, so a last S may belong to an acronym or make a plural."""
    return [names.key(words.upper()), names.key(words), names.key(words.removesuffix("s").upper())]


def _listed(tokens: Iterable[str], is_member: Callable[[str], object]) -> list[str]:
    """The members that the tokens start with, as in "1 + 2"."""
    members, expected = [], True
    for token in tokens:
        if expected and is_member(token):
            members.append(token)
        elif token not in (_JOINERS if members else ("(",)) and token != "no":
            break
        expected = not is_member(token)
    return members
