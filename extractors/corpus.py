"""Files of labelled text, checked before anything learns from them or is scored on them."""

import hashlib
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

from extractors.formats import Losses, read_records
from extractors.labelled import Labelled, parse_labelled
from kg.errors import OntokeelError
from kg.schema import Schema
from kg.scripts import Language, language_of

_HELD_OUT = 0.1


@dataclass(frozen=True)
class Corpus:
    train: list[Labelled]
    dev: list[Labelled]

    @staticmethod
    def read(train: Sequence[Path], dev: Path | None, schema: Schema) -> "Corpus":
        """Without a dev file, a tenth of the distinct training texts serves as one."""
        texts = [text for path in train for text in read_labelled(path, schema, strict=True)]
        if not any(text.entities for text in texts):
            raise OntokeelError(f"{train[0]}: no entity is labelled, so there is nothing to learn.")
        if dev is not None:
            return Corpus(texts, read_labelled(dev, schema))
        distinct = sorted({text.text for text in texts})
        if len(distinct) * _HELD_OUT < 1:
            raise OntokeelError(f"{train[0]}: too few texts to hold some out. Name a --dev file.")
        held = set(Random(0).sample(distinct, round(_HELD_OUT * len(distinct))))
        return Corpus(*([t for t in texts if (t.text in held) == side] for side in (False, True)))

    @property
    def shared(self) -> int:
        """How many dev texts are in the training text too, and so flatter the scores."""
        known = {_essence(text) for text in self.train}
        return sum(_essence(text) in known for text in self.dev)

    @property
    def language(self) -> Language:
        return language_of(" ".join(text.text for text in self.train))

    @property
    def is_cased(self) -> bool:
        """False for text that is mostly in lower case or in capitals, as work orders are."""
        mixed = sum(not (text.text.islower() or text.text.isupper()) for text in self.train)
        return 2 * mixed > len(self.train)

    def to_json(self) -> dict[str, Any]:
        return {
            "texts": len(self.train),
            "entities": sum(len(text.entities) for text in self.train),
            "relations": sum(len(text.relations) for text in self.train),
            "sha256": hashlib.sha256(repr(self.train).encode()).hexdigest(),
            "dev_texts": len(self.dev),
            "dev_texts_also_in_train": self.shared,
        }


def read_labelled(path: Path, schema: Schema | None, strict: bool = False) -> list[Labelled]:
    """Read any form of labelled text. With a schema, all its labels must belong to that.

    `strict` is for training: a relation that the ontology forbids could never be learnt.
    """
    texts, losses, is_predicted = [], Losses(), False
    for place, record in read_records(path, losses=losses):
        # Taken as a text that names nothing, it would teach and score wrongly.
        if "entities" not in record:
            raise OntokeelError(f'{place}: it is not labelled: it has no "entities".')
        if record.get("skipped"):
            losses.add(place, "texts that an extractor skipped")
            continue
        is_predicted |= any("confidence" in each for each in record["entities"])
        texts.append(text := parse_labelled(record, schema, place))
        for link in text.relations if schema and strict else ():
            head, tail = (text.entities[end].label for end in (link.head, link.tail))
            if schema and not schema.relations[link.label].allows(head, tail):
                raise OntokeelError(
                    f"{place}: the ontology does not allow {link.label} from {head} to {tail}."
                )
    if is_predicted and not strict:
        logging.getLogger("ontokeel").warning(
            f"{path}: its labels have confidences, so they are predictions. "
            "A score on them shows agreement, not what is right."
        )
    for loss in losses:
        logging.getLogger("ontokeel").warning(str(loss))
    return texts


def _essence(text: Labelled) -> str:
    return "".join(text.text.casefold().split())
