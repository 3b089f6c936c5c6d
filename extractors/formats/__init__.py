"""Labelled text in the forms of other tools, to and from our own JSON lines."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from extractors.formats import brat, columns, doccano, jsonl, label_studio, spert, spo_list, yedda
from extractors.formats.detection import form_of
from extractors.formats.records import Loss, Losses, Placed, Record, entities_of
from kg.errors import OntokeelError, did_you_mean

__all__ = ["FORMS", "Loss", "Losses", "form_named", "form_of", "read_records", "written"]


class Form(NamedTuple):
    read: Callable[[Path, Losses], Iterator[Placed]]
    write: Callable[[Sequence[Placed], Losses], str | dict[str, str]]
    """Gives a file's text, or a folder's files by name."""


FORMS = {
    "jsonl": Form(jsonl.read, jsonl.write),
    "label-studio": Form(label_studio.read, label_studio.write),
    "brat": Form(brat.read, brat.write),
    "doccano": Form(doccano.read, doccano.write),
    "yedda": Form(yedda.read, yedda.write),
    "bmes": Form(columns.read, columns.write_bmes),
    "bio": Form(columns.read, columns.write_bio),
    "spo-list": Form(spo_list.read, spo_list.write),
    "spert": Form(spert.read, spert.write),
}


def read_records(
    path: Path, form: str | None = None, losses: Losses | None = None, *, levels: int | None = None
) -> list[Placed]:
    """Each record's place, for messages, and the record as our JSON lines have it.

    What the file has and our form does not is added to `losses`.
    `levels` keeps that many parts of entity labels that are paths, such as `Object/Engine`.
    """
    if levels is not None and levels < 1:
        raise OntokeelError(f"--levels is {levels}, and must be 1 or more.")
    records = list(FORMS[form_named(form or form_of(path))].read(path, losses or Losses()))
    if not records:
        raise OntokeelError(f"{path}: it holds no labelled text.")
    return [(place, _cut(record, levels)) for place, record in records] if levels else records


def written(records: Sequence[Placed], form: str, losses: Losses) -> str | dict[str, str]:
    for place, record in records if form != "jsonl" else ():
        losses.add(place, "the modality of acts", sum("modality" in e for e in entities_of(record)))
    return FORMS[form].write(records, losses)


def form_named(spelling: str, *others: str) -> str:
    """The usual name of one of the forms, or of one of the others.

    >>> form_named("spo_list")
    'spo-list'
    """
    name, known = spelling.lower().replace("_", "-"), [*FORMS, *others]
    if name not in known:
        hint = did_you_mean(name, known) or f" Choose {', '.join(known)}."
        raise OntokeelError(f"{spelling}: there is no such form.{hint}")
    return name


def _cut(record: Record, levels: int) -> Record:
    spans = [s | {"label": "/".join(s["label"].split("/")[:levels])} for s in entities_of(record)]
    return record | {"entities": spans} if spans else record
