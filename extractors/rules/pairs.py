"""Relations by class pair, order and cue words, as paper 002 finds them. The rules are data."""

import re
from collections.abc import Iterator, Sequence

from extractors.labelled import Link, Mention
from extractors.rules.english import AUXILIARIES, DETERMINERS
from extractors.rules.wordlists import any_of
from kg.schema import Relation, Schema
from kg.steering import PairRule, Steering

_CONFIDENCE = 0.7
_FILLERS = any_of(
    [*DETERMINERS, *AUXILIARIES, "该", "其", "各", "本", "所有", "有关", "相关", "相应"]
)
_LISTING = re.compile(
    rf"(?:\s|{_FILLERS}|{any_of([',', 'and', 'or', '、', '和', '或', '及', '的'])})*", re.I
)
_STOP = re.compile("[;；。]")


class PairRules:
    def __init__(self, schema: Schema) -> None:
        names = {relation.iri: name for name, relation in schema.relations.items()}
        self._rules = [
            _Rule(rule, names[rule.relation], schema.relations[names[rule.relation]])
            for rule in Steering(schema).pair_rules
            if rule.relation in names
        ]

    def find(self, text: str, mentions: Sequence[Mention]) -> list[Link]:
        """Of several rules for one pair, the first by name counts."""
        found: dict[tuple[int, int], Link] = {}
        for rule in self._rules:
            for link in rule.links(text, mentions):
                found.setdefault((link.head, link.tail), link)
        return list(found.values())


class _Rule:
    def __init__(self, rule: PairRule, name: str, relation: Relation) -> None:
        self._rule, self._name, self._relation = rule, name, relation
        self._joined = re.compile(rf"(?:\s|{_FILLERS}|{any_of(rule.joined_by)})*", re.I)
        self._between = re.compile(any_of(rule.between), re.I)
        self._tail_after, self._not_after = (
            re.compile(rf"{any_of(cues)}(?:\s|{_FILLERS})*$", re.I)
            for cues in (rule.tail_after, rule.not_after)
        )

    def links(self, text: str, mentions: Sequence[Mention]) -> Iterator[Link]:
        rule = self._rule
        from_head = rule.reach == "each head"
        step = 1 if rule.is_head_first == from_head else -1
        for anchor in range(len(mentions)):
            others = range(anchor + step, len(mentions) if step > 0 else -1, step)
            for other in others[:1] if rule.reach == "neighbour" else others:
                head, tail = (anchor, other) if from_head else (other, anchor)
                first, second = sorted((mentions[head], mentions[tail]))
                if _STOP.search(gap := text[first.end : second.start]):
                    break
                is_allowed = self._relation.allows(mentions[head].label, mentions[tail].label)
                if is_allowed and not self._follows(self._not_after, text, mentions, head):
                    if self._holds(gap, text, mentions, tail):
                        yield Link(head, tail, self._name, _CONFIDENCE)
                    break

    def _holds(self, gap: str, text: str, mentions: Sequence[Mention], tail: int) -> bool:
        rule = self._rule
        return (
            (not rule.joined_by or bool(self._joined.fullmatch(gap)))
            and (not rule.between or bool(self._between.search(gap)))
            and (not rule.tail_after or self._follows(self._tail_after, text, mentions, tail))
        )

    def _follows(
        self, cue: re.Pattern[str], text: str, mentions: Sequence[Mention], index: int
    ) -> bool:
        """Whether the cue stands before a mention, or before the list or the name that it is in."""
        while not cue.search(text, max(mentions[index].start - 40, 0), mentions[index].start):
            if not index or not _LISTING.fullmatch(
                text, mentions[index - 1].end, mentions[index].start
            ):
                return False
            index -= 1
        return True
