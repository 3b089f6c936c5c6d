"""Labelled text in the forms of other tools, to and from our own JSON lines."""

from pathlib import Path

from extractors.formats import jsonl, spert, spo_list
from extractors.formats.records import Losses, Placed, json_items

_FORMS = {"jsonl": jsonl, "spert": spert, "spo-list": spo_list}


def read_records(path: Path, form: str | None = None, losses: Losses | None = None) -> list[Placed]:
    """Each record's place, for messages, and the record as our JSON lines have it."""
    if form is None:
        first = next((item for _, item in json_items(path) if isinstance(item, dict)), {})
        form = "spert" if "tokens" in first else "spo-list" if "spo_list" in first else "jsonl"
    return list(_FORMS[form.replace("_", "-")].read(path, losses or Losses()))
