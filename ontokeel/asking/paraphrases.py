"""Questions in words that no ontology lists: a model tells their intent from their content."""

import logging
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import cast

from extractors.labelled import Extractor, Labelled
from kg.errors import OntokeelError
from kg.ontology import OK
from kg.schema import PROPERTIES, Axioms, Schema
from ontokeel.asking.intents import Cue, Intent, Kind
from ontokeel.asking.words import MARK, NOT, stems_in

_LIKELY, _SURE = 0.6, 0.8


@dataclass(frozen=True)
class Paraphrase:
    content: str
    """The question without its wording: "which computer, slats, direct law"."""
    intents: list[Intent]
    is_sure: bool
    """Whether it outweighs a listed wording that fits loosely."""


class Paraphrases:
    def __init__(self, axioms: Axioms) -> None:
        self._relations: dict[str, list[str]] = defaultdict(list)
        for relation in sorted(axioms.named(*PROPERTIES)):
            for intent in axioms.texts(relation, OK.intent):
                self._relations[intent].append(str(relation))

    def knows(self, relation: str) -> bool:
        return any(relation in each for each in self._relations.values())

    def of(self, question: str) -> Paraphrase | None:
        """None unless the model finds it likely to ask for one of the ontologies' relations."""
        labelled = self._labelled(question)
        if labelled is None or not labelled.entities or labelled.role_confidence < _LIKELY:
            return None
        content = _content(labelled)
        # Without a number or a side it would be another question.
        if any(stem[0] == MARK for stem in set(stems_in(question)) - set(stems_in(content))):
            return None
        name, _, end = str(labelled.role).partition(":")
        cues = (Cue(each, cast(Kind, end), (), False, False) for each in self._relations[name])
        intents = [Intent(cue, frozenset()) for cue in cues]
        return Paraphrase(content, intents, labelled.role_confidence >= _SURE)

    def _labelled(self, question: str) -> Labelled | None:
        try:
            return next(_model().label([question])) if self._relations else None
        except OntokeelError as error:
            logging.getLogger("ontokeel").warning(f"Only listed wordings are understood. {error}")
            return None


def _content(question: Labelled) -> str:
    def said(*labels: str) -> list[str]:
        return [
            question.text[_word_start(question.text, each.start) : each.end]
            for label in labels
            for each in question.entities
            if each.label == label
        ]

    topics = said("Actor", "Topic", "Circumstance")
    # As in "why won't the APU start", where the negation belongs to a later word.
    is_inverted = bool(topics) and stems_in(topics[0])[:1] == (NOT,)
    opening = "why " if is_inverted else f"which {' '.join(said('Kind'))}, "
    return opening + ", ".join(topics)


def _word_start(text: str, start: int) -> int:
    """The encoder parts "wouldn't" at its apostrophe."""
    before = re.search(r"[A-Za-z'’]+$", text[:start])
    return before.start() if before else start


@cache
def _model() -> Extractor:
    from extractors.opening import open_extractor

    return open_extractor(Schema.load(Path(__file__).with_name("question.ttl")))
