"""What a question asks for: one of the ontologies' relations, and which end of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from rdflib import URIRef

from kg.ontology import OK
from kg.schema import PROPERTIES, Axioms
from kg.vocabulary import PREFIXES, namespace
from ontokeel.asking.words import Word, stems_in, words_in

Kind = Literal["forward", "inverse", "object", "subject"]
"""A verb with the subject before it or after it, or a word that names the end asked for."""

_KINDS: dict[URIRef, Kind] = {
    OK.cue: "forward",
    OK.askedBy: "forward",
    OK.inverseCue: "inverse",
    OK.askedInverselyBy: "inverse",
    OK.objectWord: "object",
    OK.subjectWord: "subject",
}
_AGENT_FOLLOWS = ("by", "由", "被", "受", "靠")
_PATIENT_FOLLOWS = ("向", "给", "对", "为")


@dataclass(frozen=True)
class Cue:
    relation: str
    kind: Kind
    pieces: tuple[tuple[str, ...], ...]
    """Runs of stems, with any words between them."""
    is_participle: bool
    is_bare: bool
    """Whether it is a mere preposition."""


@dataclass(frozen=True)
class Intent:
    """A cue where a question has it."""

    cue: Cue
    places: frozenset[int]

    @property
    def relation(self) -> str:
        return self.cue.relation

    @property
    def is_verb(self) -> bool:
        return self.cue.kind in ("forward", "inverse")

    def has_as_subject(self, words: Sequence[Word], start: int, end: int) -> bool:
        """Whether the thing that these words name is the relation's subject, not its object."""
        if not self.is_verb:
            return self.cue.kind == "object"
        verb = min(self.places)
        before, after = (words[at].text if 0 <= at < len(words) else "" for at in (start - 1, end))
        is_passive = words[verb].is_participle and not self.cue.is_participle
        if self.cue.is_participle:
            is_first = start < verb
        elif before in _AGENT_FOLLOWS or before in _PATIENT_FOLLOWS:
            is_first = before in _AGENT_FOLLOWS
        else:
            is_first = start < verb and not is_passive and after not in _AGENT_FOLLOWS
        return is_first == (self.cue.kind == "forward")


class Intents:
    def __init__(self, axioms: Axioms) -> None:
        self._cues = {cue for term in axioms.named(*PROPERTIES) for cue in _cues(term, axioms)}

    def stems(self) -> set[str]:
        return {stem for cue in self._cues for piece in cue.pieces for stem in piece}

    def in_question(self, words: Sequence[Word]) -> list[Intent]:
        """The longest first, then verbs before nouns, and those in the question's own form."""
        stems = tuple(word.stem for word in words)
        found = [
            Intent(cue, frozenset(places))
            for cue in self._cues
            for places in _placings(cue.pieces, stems, 0)
            # "Driven by" is not there in "what does it drive", though the stem is.
            if not cue.is_participle or words[places[0]].is_participle
        ]
        return sorted(
            found,
            key=lambda i: (
                i.cue.is_bare,
                -len(i.places),
                not i.is_verb,
                not i.cue.is_participle,
                i.relation,
                i.cue.kind,
                sorted(i.places),
            ),
        )


def _cues(term: URIRef, axioms: Axioms) -> Iterator[Cue]:
    if term in OK or namespace(term) in PREFIXES.values():
        return
    wordings = [(text, each) for each in _KINDS for text in axioms.texts(term, each)]
    wordings += [(text, OK.cue) for text in axioms.wordings(term)]
    nouns = {stems_in(text) for text, each in wordings if each in (OK.objectWord, OK.subjectWord)}
    for text, annotation in wordings:
        pieces, kind = (
            [words for part in text.split("…") if (words := words_in(part))],
            _KINDS[annotation],
        )
        is_bare = all(word.is_preposition or word.text == "的" for each in pieces for word in each)
        # A preposition tells too little of a question, though it may of a sentence.
        if not pieces or (is_bare and annotation in (OK.cue, OK.inverseCue)):
            continue
        stems = tuple(tuple(word.stem for word in piece) for piece in pieces)
        is_verb = kind in ("forward", "inverse")
        cue = Cue(str(term), kind, stems, is_verb and pieces[0][0].is_participle, is_bare)
        if not is_verb or stems[0] not in nouns or pieces[1:]:
            yield cue
        # The preposition may have gone to the front: "To what is it connected?"
        if (
            is_verb
            and pieces[-1][1:]
            and pieces[-1][-1].is_preposition
            and stems[-1][:-1] not in nouns
        ):
            yield replace(cue, pieces=(*stems[:-1], stems[-1][:-1]))


def _placings(
    pieces: Sequence[tuple[str, ...]], stems: tuple[str, ...], start: int
) -> Iterator[list[int]]:
    if not pieces:
        yield []
        return
    size = len(pieces[0])
    for at in range(start, len(stems) - size + 1):
        if stems[at : at + size] == pieces[0]:
            for rest in _placings(pieces[1:], stems, at + size):
                yield [*range(at, at + size), *rest]
