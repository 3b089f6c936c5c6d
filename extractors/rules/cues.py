"""Relations by the ontology's cue words."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from extractors.labelled import Link, Mention
from extractors.rules.english import AUXILIARIES, CONJUNCTIONS, DETERMINERS, TOKEN, is_adverb
from kg import names
from kg.schema import Schema

_CONFIDENCE = 0.8
_IDLE = DETERMINERS | AUXILIARIES | set(":了该")


class Cues:
    """Relates two neighbouring lists of mentions when nothing but a cue stands between them."""

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._cues: dict[tuple[str, ...], list[tuple[str, bool]]] = {}
        for name, relation in schema.relations.items():
            for inverse, cues in enumerate([relation.cues, relation.inverse_cues]):
                for cue in () if relation.is_short_form else cues:
                    self._cues.setdefault(essence(cue), []).append((name, bool(inverse)))

    def find(self, text: str, mentions: Sequence[Mention], short_forms: set[int]) -> Iterator[Link]:
        lists = _lists(text, mentions, short_forms)
        was_object = False
        for before, after in pairwise(lists):
            words = essence(_between(text, mentions, before[-1], after[0]))
            # In "A drives B and C drives D", B closes one clause and is no subject of the next.
            subjects = before[-1:] if was_object else before
            if was_object and len(before) == 1:
                subjects = []
            was_object = words in self._cues or bool(
                words and words[-1] in ("of", "on", "in", "to")
            )
            objects = after[:-1] if len(after) > 1 and self._opens(text, mentions, after) else after
            for name, inverse in self._cues.get(words, ()):
                for pair in ((one, other) for one in subjects for other in objects):
                    head, tail = pair[::-1] if inverse else pair
                    relation = self._schema.relations[name]
                    if relation.allows(mentions[head].label, mentions[tail].label):
                        yield Link(head, tail, name, _CONFIDENCE)

    def _opens(self, text: str, mentions: Sequence[Mention], members: Sequence[int]) -> bool:
        following = essence(text[mentions[members[-1]].end :][:80])
        return any(following[:length] in self._cues for length in range(1, 4))


def _lists(text: str, mentions: Sequence[Mention], short_forms: set[int]) -> list[list[int]]:
    lists: list[list[int]] = []
    for index in (index for index in range(len(mentions)) if index not in short_forms):
        words = essence(_between(text, mentions, lists[-1][-1], index), True) if lists else ()
        if words and set(words) <= CONJUNCTIONS | set("、和及与或"):
            lists[-1].append(index)
        else:
            lists.append([index])
    return lists


def _between(text: str, mentions: Sequence[Mention], one: int, other: int) -> str:
    words = text[mentions[one].end : mentions[other].start]
    return words.partition(")")[2] if words.lstrip().startswith("(") else words


def essence(words: str, with_conjunctions: bool = False) -> tuple[str, ...]:
    """The words that carry a cue, with "drives" and "drive" alike."""
    tokens = [token.lower() for token in TOKEN.findall(words)]
    while (
        not with_conjunctions
        and len(tokens) > 1
        and tokens[0] in ("and", "or")
        and tokens[1].isdigit()
    ):
        del tokens[:2]
    return tuple(
        names.singular(token)
        for token in tokens
        if token not in _IDLE and not (is_adverb(token) or token.isdigit())
    )
